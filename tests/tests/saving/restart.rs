//! `after_restart`.

use std::collections::HashSet;
use std::time::Duration;

use bt_runtime::WrappingClock;
use bt_runtime::prelude::*;
use serde::{Deserialize, Serialize};

use crate::trees::for_each_tree;
use crate::world::{Act, Call, Format, Slow, Subject, World};

fn goes_on_by_another_clock<T: Subject>(name: &str) {
    let mut started_again = 0;
    for seed in 0..20 {
        let (mut steady, mut restarted) = (T::default(), T::default());
        let [mut world, mut new_world] = [(); 2].map(|()| World::new(seed, 0));
        let (mut running, mut must_start) = (HashSet::new(), HashSet::new());
        for step in 0..100 {
            if step % 3 == 0 {
                let (save, then) = (Format::Json.save(&restarted), new_world.now());
                new_world.offset = Duration::from_millis(1000 + step * 7919 % 5000);
                let now = new_world.now();
                restarted = Format::Json.load(&save).unwrap();
                restarted.after_restart(&mut new_world, then, now);
                must_start.clone_from(&running);
            }
            let mut expected = world.advance(&mut steady);
            for (leaf, call) in &mut expected.0 {
                match *call {
                    Call::Start(Status::Running) | Call::Tick(Status::Running) => {
                        running.insert(*leaf)
                    }
                    Call::Start(_) | Call::Tick(_) | Call::Halt => running.remove(leaf),
                    _ => continue,
                };
                if let (true, Call::Tick(status)) = (must_start.remove(leaf), *call) {
                    *call = Call::Start(status);
                    started_again += 1;
                }
            }
            assert_eq!(
                new_world.advance(&mut restarted),
                expected,
                "{name} with seed {seed}"
            );
        }
    }
    assert!(
        started_again > 50,
        "{name} started only {started_again} again"
    );
}

#[test]
fn timers_move_and_each_running_action_starts_again() {
    for_each_tree!(goes_on_by_another_clock);
}

/// Ticks a new tree in each world in turn, until one leaves it as wanted.
fn first<T: Subject>(wanted: impl Fn(&mut T, &mut World) -> bool) -> (T, World) {
    let mut attempts = (0..).map(|seed| (T::default(), World::new(seed, 0)));
    let found = attempts.find_map(|(mut tree, mut world)| {
        (tree.tick(&mut world) == Status::Running && wanted(&mut tree, &mut world))
            .then_some((tree, world))
    });
    found
        .inspect(|(_, world)| drop(world.calls.take()))
        .unwrap()
}

#[test]
fn an_action_that_is_halted_first_gets_its_one_halt() {
    bt! { #[derive(Serialize, Deserialize)] tree One for World { action(Act::<1>) } }
    let (mut tree, mut world) = first::<One>(|_, _| true);
    tree.after_restart(&mut world, Duration::ZERO, Duration::ZERO);
    let mut tree: One = Format::Postcard
        .load(&Format::Postcard.save(&tree))
        .unwrap();
    assert_eq!(tree.running_nodes().count(), 1);
    tree.halt(&mut world);
    tree.halt(&mut world);
    assert_eq!(world.calls.take(), [(1, Call::Halt)]);
}

#[test]
fn an_action_that_was_stopping_is_still_asked() {
    bt! { #[derive(Serialize, Deserialize)] tree One for World { action(Slow::<1>::default(), slow_stop) } }
    let (mut tree, mut world) = first::<One>(|tree, world| {
        tree.halt(world);
        tree.is_running()
    });
    tree.after_restart(&mut world, Duration::ZERO, Duration::ZERO);
    tree.halt(&mut world);
    let has_stopped = !tree.is_running();
    assert_eq!(world.calls.take(), [(1, Call::HasStopped(has_stopped))]);
}

struct Watch(Duration);

impl Clock for Watch {
    fn now(&self) -> Duration {
        self.0
    }
}

struct Crystal(u32);

impl WrappingClock for Crystal {
    const HZ: u32 = 32_768;

    fn count(&self) -> u32 {
        self.0
    }
}

#[test]
fn an_idle_subtree_keeps_its_cooldown_without_its_on() {
    bt! {
        #[derive(Serialize, Deserialize)]
        tree Rare for Watch { cooldown(10s) { success } }

        #[derive(Serialize, Deserialize)]
        tree Outer for Option<Watch> { subtree(Rare::new(), on = |it| it.as_mut().unwrap()) }
    }
    let (mut tree, at) = (Outer::new(), |seconds| {
        Some(Watch(Duration::from_secs(seconds)))
    });
    assert_eq!(tree.tick(&mut at(500)), Status::Success);
    tree.after_restart(&mut None, Duration::from_secs(504), Duration::ZERO);
    assert_eq!(tree.tick(&mut at(5)), Status::Failure);
    assert_eq!(tree.tick(&mut at(6)), Status::Success);
}

#[test]
fn a_wrapping_timer_moves_by_whole_counts() {
    bt! {
        #[derive(Serialize, Deserialize)]
        #[wrapping_clock]
        tree Nap for Crystal { sleep(1s) }
    }
    let reading = |count| Duration::from_secs(1) * count / Crystal::HZ;
    let (mut tree, then) = (Nap::new(), u32::MAX - 6);
    assert_eq!(tree.tick(&mut Crystal(then - 1000)), Status::Running);
    tree.after_restart(&mut Crystal(3), reading(then), reading(3));
    assert_eq!(tree.tick(&mut Crystal(31_770)), Status::Running);
    assert_eq!(tree.tick(&mut Crystal(31_771)), Status::Success);
}

#[test]
fn an_action_that_new_has_built_is_started_again_and_not_built_again() {
    #[derive(Serialize, Deserialize)]
    struct GoTo(u8);

    impl Action<Vec<u8>> for GoTo {
        fn start(&mut self, jobs: &mut Vec<u8>) -> Status {
            jobs.push(self.0 + 100);
            Status::Running
        }

        fn tick(&mut self, _: &mut Vec<u8>) -> Status {
            Status::Success
        }
    }
    bt! {
        #[derive(Serialize, Deserialize)]
        tree Work for Vec<u8> { action(new = |jobs| GoTo(jobs.remove(0))) }
    }
    let (mut tree, mut jobs) = (Work::new(), vec![4, 9]);
    tree.tick(&mut jobs);
    let mut tree: Work = Format::Json.load(&Format::Json.save(&tree)).unwrap();
    tree.after_restart(&mut jobs, Duration::ZERO, Duration::ZERO);
    for _ in 0..3 {
        tree.tick(&mut jobs);
    }
    assert_eq!(jobs, [104, 104, 109]);
}
