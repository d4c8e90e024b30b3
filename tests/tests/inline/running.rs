//! An inline tree makes the calls that its nodes would make in place.

use std::panic::{AssertUnwindSafe, catch_unwind};

use bt_runtime::prelude::*;
use bt_runtime::{Children, Control};

use crate::robot::{Robot, Say, Work, in_both_forms, ms, ticks, ticks_at};

bt! {
    inline tree Flee for Robot {
        guard(|r| r.alarm) { action(Work::new("flee", 9)) }
    }

    inline tree Steps(name: &'static str) for Robot {
        finally(Say("done")) { sequence { action(Work::new(name, 2)), action(Work::new(name, 2)) } }
    }
}

#[test]
fn halt_first_waits_for_an_action_inside() {
    in_both_forms!(for Robot {
        reactive_fallback(halt_first) { inline(Flee::new()), action(Work::new("patrol", 9)) }
    } |tree| {
        let mut robot = Robot::default();
        assert_eq!(ticks(tree, &mut robot, 2), "RR");
        assert_eq!(robot.said(), "patrol.start patrol.tick");
        robot.alarm = true;
        tree.tick(&mut robot);
        assert_eq!(robot.said(), "patrol.halt flee.start");
    });
}

#[test]
fn each_use_has_its_own_leaves_and_is_halted_once() {
    in_both_forms!(for Robot {
        parallel { inline(Steps::new("a")), inline(Steps::new("b")) }
    } |tree| {
        let mut robot = Robot::default();
        assert_eq!(ticks(tree, &mut robot, 2), "RR");
        assert_eq!(robot.said(), "a.start b.start a.tick a.start b.tick b.start");
        tree.halt(&mut robot);
        tree.halt(&mut robot);
        assert_eq!(robot.said(), "a.halt done b.halt done");
    });
}

#[test]
fn it_is_an_ordinary_tree_too() {
    let (mut alone, mut robot) = (Steps::new("a"), Robot::default());
    assert_eq!(ticks(&mut alone, &mut robot, 3), "RRS");
    let calls = robot.said();
    assert_eq!(calls, "a.start a.tick a.start a.tick done");

    let mut outer = bt! { subtree(Steps::new("a")) };
    assert_eq!(ticks(&mut outer, &mut robot, 3), "RRS");
    assert_eq!(robot.said(), calls);
}

#[test]
fn a_rate_at_its_root_is_paced_by_the_callers_pipeline() {
    bt! { inline tree Replan for Robot { rate(10ms) { effect(Say("plan")) } } }
    in_both_forms!(for Robot { pipeline_sequence { inline(Replan::new()), running } } |tree| {
        let mut robot = Robot::default();
        assert_eq!(ticks_at(tree, &mut robot, &[ms(0), ms(5), ms(10)]), "RRR");
        assert_eq!(robot.said(), "plan plan");
    });
}

#[test]
fn places_counts_and_timers_share_the_callers_bits() {
    bt! {
        inline tree Try for Robot { retry(3) { timeout(1s) { action(|_| Status::Running) } } }
        tree Split for Robot { sequence { inline(Try::new()), inline(Try::new()) } }
        tree Flat for Robot {
            sequence {
                retry(3) { timeout(1s) { action(|_| Status::Running) } },
                retry(3) { timeout(1s) { action(|_| Status::Running) } },
            }
        }
    }
    assert_eq!(size_of::<Split>(), size_of::<Flat>());
    assert_eq!(size_of::<Split>(), size_of::<Try>());
}

/// Ticks its last child, and counts its runs until it is reset.
struct Last(u32);

impl Control<Robot> for Last {
    fn tick(&mut self, robot: &mut Robot, children: &mut impl Children<Robot>) -> Status {
        self.0 += 1;
        robot.say(self.0);
        children.tick(children.len() - 1, robot)
    }

    fn halt(&mut self, robot: &mut Robot) {
        robot.say("control.halt");
    }

    fn reset(&mut self) {
        self.0 = 0;
    }
}

#[test]
fn a_child_of_a_control_inside_preempts_the_callers_action() {
    bt! {
        inline tree Steered for Robot { control(Last(0)) { failure, inline(Flee::new()) } }
        inline tree Around for Robot { sequence { success, inline(Steered::new()) } }
    }
    in_both_forms!(for Robot {
        reactive_fallback(halt_first) { inline(Around::new()), action(Work::new("patrol", 9)) }
    } |tree| {
        let mut robot = Robot::default();
        tree.tick(&mut robot);
        robot.alarm = true;
        tree.tick(&mut robot);
        assert_eq!(robot.said(), "1 patrol.start 2 patrol.halt flee.start");
        tree.reset(&mut robot);
        tree.tick(&mut robot);
        assert_eq!(robot.said(), "flee.halt control.halt 1 flee.start");
    });
}

#[test]
fn reset_reaches_what_is_remembered_inside() {
    bt! {
        tree Once for Robot { run_once(remember) { effect(Say("subtree")) } }
        inline tree Both for Robot {
            sequence { run_once(remember) { effect(Say("own")) }, subtree(Once::new()) }
        }
    }
    in_both_forms!(for Robot { inline(Both::new()) } |tree| {
        let mut robot = Robot::default();
        ticks(tree, &mut robot, 2);
        assert_eq!(robot.said(), "own subtree");
        tree.reset(&mut robot);
        ticks(tree, &mut robot, 2);
        assert_eq!(robot.said(), "own subtree");
    });
}

#[test]
fn after_a_panic_halt_finds_both_actions() {
    bt! {
        inline tree Faulty for Robot {
            guard(|r| r.alarm) {
                action(|_| -> Status { std::panic::resume_unwind(Box::new(())) }, halt = |r| r.say("faulty.halt"))
            }
        }
    }
    in_both_forms!(for Robot {
        reactive_fallback(halt_after) { inline(Faulty::new()), action(Work::new("patrol", 9)) }
    } |tree| {
        let mut robot = Robot::default();
        tree.tick(&mut robot);
        robot.alarm = true;
        assert!(catch_unwind(AssertUnwindSafe(|| tree.tick(&mut robot))).is_err());
        tree.halt(&mut robot);
        assert_eq!(robot.said(), "patrol.start faulty.halt patrol.halt");
    });
}
