//! `release = ..` is called exactly once for each value that was made.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::task::Poll;

use bt_runtime::prelude::*;

use crate::world::World;

fn free(world: &mut World, spot: u8) {
    world.note("free", spot);
}

bt! {
    inline tree Hide for World {
        sequence {
            let first: u8 = effect(|w| w.list.pop(), release = |w| free(w, *first)),
            let second: u8 = effect(|w| w.list.pop(), release = |w| free(w, *first * 10 + *second)),
            action(|w| w.work(*second), halt = |w| w.note("halt", *second), stopped = |w| w.is_still),
        }
    }

    tree Viewed for Option<World> {
        guard(|maybe| maybe.is_some()) { inline(new = |_| Hide::new(), on = |maybe| maybe.as_mut().unwrap()) }
    }
}

#[test]
fn values_are_released_last_first_however_the_run_ends() {
    let (mut tree, mut world) = (Hide::new(), World::with(&[2, 1]));
    world.is_done = true;
    assert_eq!(tree.tick(&mut world), Status::Success);
    assert_eq!(world.log.take(), "work 2, free 12, free 1");

    world.list = vec![3];
    assert_eq!(tree.tick(&mut world), Status::Failure);
    assert_eq!(world.log.take(), "free 3");

    world.list = vec![5, 4];
    tree.tick(&mut world);
    tree.halt(&mut world);
    assert_eq!(world.log.take(), "work 5, halt 5");
    world.is_still = true;
    tree.halt(&mut world);
    tree.reset(&mut world);
    assert_eq!(world.log.take(), "free 45, free 4");
}

#[test]
fn no_on_is_evaluated_for_a_value_that_is_not_there() {
    let (mut tree, mut maybe) = (Viewed::new(), Some(World::with(&[1])));
    assert_eq!(tree.tick(&mut maybe), Status::Failure);
    assert_eq!(maybe.take().unwrap().log.take(), "free 1");
    tree.halt(&mut maybe);
    assert!(!tree.is_running());
}

#[test]
fn a_value_is_released_when_the_next_has_replaced_it() {
    bt! {
        tree Again for World {
            reactive_sequence(halt_after) {
                let spot: u8 = action(|w| Poll::Ready(w.list.pop()), release = |w| free(w, *spot)),
                let near: u8 = cond(|w| w.list.last().copied(), release = |w| w.note("leave", *near)),
                running,
            }
        }
    }
    let (mut tree, mut world) = (Again::new(), World::with(&[3, 2, 1]));
    let ticks = [(); 3].map(|()| (tree.tick(&mut world), world.log.take()));
    assert_eq!(
        ticks,
        [
            (Status::Running, String::new()),
            (Status::Running, "free 1, leave 2".into()),
            (Status::Failure, "free 2, leave 3, free 3".into()),
        ]
    );
}

#[test]
fn a_task_releases_what_it_gave_through_its_view() {
    bt! {
        tree Later for World {
            sequence {
                let spot: u8 = task(|_| async { 7 }, on = |w| &mut w.list, release = |list| list.push(*spot)),
                success,
            }
        }
    }
    let mut world = World::default();
    assert_eq!(Later::new().tick(&mut world), Status::Success);
    assert_eq!(world.list, [7]);
}

#[test]
fn a_release_that_panics_is_not_repeated_and_stops_no_other() {
    bt! {
        tree Brittle for World {
            sequence {
                let first: u8 = effect(|_| 1, release = |w| free(w, *first)),
                let second: u8 = effect(|_| 2, release = |w| -> () { free(w, *second); resume_unwind(Box::new(())) }),
                success,
            }
        }
    }
    let (mut tree, mut world) = (Brittle::new(), World::default());
    assert!(catch_unwind(AssertUnwindSafe(|| tree.tick(&mut world))).is_err());
    assert!(tree.is_running());
    tree.halt(&mut world);
    assert_eq!(
        (world.log.take().as_str(), tree.is_running()),
        ("free 2, free 1", false)
    );
}
