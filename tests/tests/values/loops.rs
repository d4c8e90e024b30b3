//! `for_each`.

use bt_runtime::Status::{Failure, Running, Success};
use bt_runtime::prelude::*;

use crate::world::{Token, World};

bt! {
    tree Visit for World {
        for_each(n: u8 in |w| &w.list) { skip_if(|_| *n == 0) { effect(|w| { w.note("visit", *n); *n != 9 }) } }
    }
}

fn statuses(mut tree: impl Behavior<World>, world: &mut World) -> Vec<Status> {
    let mut statuses = vec![tree.tick(world)];
    while tree.is_running() {
        statuses.push(tree.tick(world));
    }
    statuses
}

#[test]
fn rounds_are_paced_as_those_of_repeat() {
    for count in 0..4 {
        let mut world = World::with(&vec![1; count as usize]);
        let repeat = bt! { for World { repeat(count) { success } } };
        assert_eq!(
            statuses(Visit::new(), &mut world),
            statuses(repeat, &mut world)
        );
    }
}

#[test]
fn it_goes_past_a_skip_and_ends_at_a_failure() {
    let mut world = World::with(&[1, 0, 9, 2]);
    assert_eq!(
        statuses(Visit::new(), &mut world),
        [Running, Running, Failure]
    );
    assert_eq!(world.log.take(), "visit 1, visit 9");
    assert_eq!(statuses(Visit::new(), &mut World::with(&[0])), [Success]);
}

#[test]
fn the_list_is_read_again_for_each_round() {
    let (mut tree, mut world) = (Visit::new(), World::with(&[1, 2, 3]));
    tree.tick(&mut world);
    world.list[1] = 5;
    world.list.push(4);
    assert_eq!(statuses(tree, &mut world), [Running, Running, Success]);
    assert_eq!(world.log.take(), "visit 1, visit 5, visit 3, visit 4");
}

#[test]
fn a_round_that_took_time_is_followed_at_once_and_a_halt_starts_over() {
    bt! {
        tree Work for World {
            for_each(token: Token in |w| w.list.iter().skip(1).take(1).map(|&n| w.token(n))) {
                for_each(n: u8 in |_| token.number..) {
                    skip_if(|w| w.flag && *n == 6, every_tick) { action(|w| w.work(*n), halt = |w| w.note("halt", *n)) }
                }
            }
        }
    }
    let (mut tree, mut world) = (Work::new(), World::with(&[0, 5]));
    tree.tick(&mut world);
    world.is_done = true;
    tree.tick(&mut world);
    assert_eq!(world.log.take(), "work 5, work 5, work 6");
    world.flag = true;
    tree.tick(&mut world);
    tree.halt(&mut world);
    tree.tick(&mut world);
    assert_eq!(world.log.take(), "halt 6, work 7, halt 7, drop 5, work 5");
}

#[test]
fn it_iterates_over_a_value_or_a_parameter() {
    bt! {
        tree Pairs(names: [&'static str; 2]) for World {
            sequence {
                let list: Vec<u8> = effect(|w| std::mem::take(&mut w.list)),
                for_each(n: u8 in |_| list) {
                    for_each(name: &'static str in |_| &self.names) { effect(|w| w.note(name, *n)) }
                },
            }
        }
    }
    let mut world = World::with(&[1, 2]);
    statuses(Pairs::new(["a", "b"]), &mut world);
    assert_eq!(world.log.take(), "a 1, b 1, a 2, b 2");
}

#[test]
fn the_closure_may_be_a_fragment_of_a_macro() {
    macro_rules! each {
        ($list:expr) => {
            bt! { tree Each for [u8; 1] { for_each(n: u8 in $list) { cond(|_| *n > 0) } } }
        };
    }
    each!(|list| list.iter());
    assert_eq!(Each::new().tick(&mut [1]), Success);
    assert_eq!(Each::new().tick(&mut [0]), Failure);
}
