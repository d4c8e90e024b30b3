//! Each fault is planted in a tree that passes without it.

use bt_runtime::prelude::*;
use bt_test::{Explorer, Step, explore};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct World {
    pub(crate) under_fire: bool,
    pub(crate) drivers: u8,
    pub(crate) held: u8,
    pub(crate) way: u8,
    pub(crate) called: bool,
    paid: u8,
}

impl World {
    fn advance(&mut self) {
        self.way = 3.min(self.way + self.drivers);
    }

    fn walk(&mut self) -> Status {
        if self.way < 3 {
            return Status::Running;
        }
        self.drivers -= 1;
        Status::Success
    }

    fn pay(&mut self) {
        self.paid += 1;
    }
}

bt! {
    #[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
    inline tree Walk for World {
        "walk": action(World::walk, start = |w| w.drivers += 1, halt = |w| w.drivers -= 1)
    }

    #[derive(Clone, PartialEq, Eq, Hash)]
    pub(crate) tree Fight for World {
        sequence {
            force_success {
                guard(|w| !w.under_fire) {
                    finally(|w| w.held -= 1) { sequence { effect(|w| w.held += 1), inline(Walk::new()) } }
                }
            },
            effect(|w| w.called = true),
        }
    }

    #[derive(Clone, PartialEq, Eq, Hash)]
    pub(crate) tree Leaks for World {
        sequence {
            "reserve": effect(|w| w.held += 1),
            on_halted(|w| w.held -= 1) { guard(|w| !w.under_fire || w.way == 0) { inline(Walk::new()) } },
            "free": effect(|w| w.held -= 1),
            effect(|w| w.called = true),
        }
    }

    #[derive(Clone, PartialEq, Eq, Hash)]
    tree TwoDrivers for World {
        sequence {
            parallel { inline(Walk::new()), sequence { wait_until(|w| w.under_fire || w.way == 3), inline(Walk::new()) } },
            effect(|w| w.called = true),
        }
    }

    #[derive(Clone, PartialEq, Eq, Hash)]
    pub(crate) tree Cowers for World {
        sequence { inline(Walk::new()), "hide": wait_until(|w| !w.under_fire), effect(|w| w.called = true) }
    }

    #[derive(Clone, PartialEq, Eq, Hash)]
    tree Order for World {
        sequence { effect(World::pay), inline(Walk::new()), running }
    }

    #[derive(Clone, PartialEq, Eq, Hash)]
    tree OrderWithMemory for World {
        sequence_with_memory { effect(World::pay), inline(Walk::new()), running }
    }

    #[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
    tree PaysOnStart for World {
        action(|_| Status::Running, start = World::pay)
    }

    #[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
    tree PaysFirst for World {
        sequence { effect(World::pay), inline(Walk::new()) }
    }

    #[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
    tree Forgets for World {
        action(PayOnce { has_paid: false })
    }

    #[derive(Clone, PartialEq, Eq, Hash)]
    tree Brakes for World {
        action(|_| Status::Running, halt = |w| w.drivers = 1, stopped = |w| {
            w.drivers -= u8::from(w.way == 3);
            w.drivers == 0
        })
    }
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct PayOnce {
    #[serde(skip)]
    has_paid: bool,
}

impl Action<World> for PayOnce {
    fn tick(&mut self, world: &mut World) -> Status {
        world.paid += u8::from(!std::mem::replace(&mut self.has_paid, true));
        Status::Running
    }
}

pub(crate) fn fight<T>(tree: T) -> Explorer<'static, T, World>
where
    T: Behavior<World> + Clone + Eq + std::hash::Hash + 'static,
{
    explore(tree, World::default())
        .between_ticks(World::advance)
        .event("shot at", |w| w.under_fire = true)
        .always("one driver", |w| w.drivers <= 1)
        .at_rest("spot is free", |w| w.held == 0)
        .eventually("call is made", |w| w.called)
        .max_ticks(500)
}

fn order<T>(tree: T) -> Explorer<'static, T, World>
where
    T: Behavior<World> + Clone + Eq + std::hash::Hash + 'static,
{
    let explorer = explore(tree, World::default()).between_ticks(World::advance);
    explorer.always("paid once", |w| w.paid <= 1)
}

#[test]
fn a_sound_tree_passes_whole() {
    let report = fight(Fight::new()).check();
    assert!(
        report.is_exhaustive() && report.never_ran().is_empty(),
        "{report}"
    );
}

#[test]
fn a_spot_stays_reserved_when_a_guard_fails() {
    let story = fight(Leaks::new()).run().unwrap_err();
    assert_eq!(story.claim(), Some("spot is free"));
    assert_eq!(story.steps(), [Step::event("shot at"), Step::Ticks(2)]);
}

#[test]
fn two_actions_drive_at_once() {
    let story = fight(TwoDrivers::new()).run().unwrap_err();
    assert_eq!((story.claim(), story.ticks()), (Some("one driver"), 1));
}

#[test]
fn a_branch_never_finishes() {
    let story = fight(Cowers::new()).run().unwrap_err();
    assert_eq!((story.claim(), story.ticks()), (Some("call is made"), 5));
}

#[test]
fn a_run_ends_without_what_should_eventually_hold() {
    let story = fight(PaysFirst::new()).run().unwrap_err();
    assert_eq!(story.steps(), [Step::Ticks(4)]);
    assert!(
        story
            .to_string()
            .starts_with("\"call is made\" does not hold when the run ends")
    );
}

#[test]
fn an_order_is_paid_twice_only_in_a_second_run() {
    order(Order::new()).check();
    let story = order(Order::new()).keep_ticking().run().unwrap_err();
    assert_eq!(story.steps(), [Step::Tick, Step::Halt, Step::Tick]);
    order(OrderWithMemory::new()).keep_ticking().check();
}

#[test]
fn an_order_is_paid_again_after_a_restart() {
    order(PaysOnStart::new()).reloads().check();
    let story = order(PaysOnStart::new())
        .restarts(|_| ())
        .run()
        .unwrap_err();
    assert_eq!(story.steps(), [Step::Tick, Step::Restart, Step::Tick]);
}

#[test]
fn a_halt_after_a_restart_meets_hardware_that_was_never_started() {
    let story = order(PaysFirst::new())
        .restarts(|w| w.drivers = 0)
        .run()
        .unwrap_err();
    assert_eq!(story.steps(), [Step::Tick, Step::Restart, Step::Halt]);
    assert_eq!(story.claim(), None);
    assert!(
        story
            .to_string()
            .contains("panics: attempt to subtract with overflow"),
        "{story}"
    );
}

#[test]
fn a_save_loses_a_field() {
    order(Forgets::new()).check();
    let story = order(Forgets::new()).reloads().run().unwrap_err();
    assert_eq!(story.steps(), [Step::Tick, Step::Reload, Step::Tick]);
}

#[test]
fn a_slow_stop_is_halted_until_it_is_at_rest() {
    let brakes = || explore(Brakes::new(), World::default()).at_rest("still", |w| w.drivers == 0);
    brakes().between_ticks(World::advance).check();

    let story = (brakes()
        .between_ticks(World::advance)
        .at_rest("near", |w| w.way < 3))
    .run();
    assert_eq!(story.unwrap_err().ticks(), 1 + 4);

    let story = brakes().run().unwrap_err();
    assert_eq!(story.steps(), [Step::Tick, Step::Halt, Step::Halt]);
    assert!(
        story.to_string().contains("the halted tree never stops"),
        "{story}"
    );
}
