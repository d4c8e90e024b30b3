//! Stops that take time, in what the conformance cases leave out: closures, subtrees, controls,
//! observers and panics. A robot whose `alarm` is on has not stopped yet.

use std::panic::{AssertUnwindSafe, catch_unwind};

use bt_runtime::prelude::*;
use bt_runtime::{Children, Control, Event, Observer, SlowStop, StopsSlowly};

use crate::robot::{Robot, Say, Work, in_both_forms, ticks};

#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) struct Brake;

impl Action<Robot, StopsSlowly> for Brake {
    fn start(&mut self, robot: &mut Robot) -> Status {
        robot.say("drive");
        robot.alarm = true;
        Status::Running
    }

    fn tick(&mut self, _: &mut Robot) -> Status {
        Status::Running
    }

    fn halt(&mut self, robot: &mut Robot) {
        robot.say("brake");
    }
}

impl SlowStop<Robot> for Brake {
    fn has_stopped(&mut self, robot: &mut Robot) -> bool {
        robot.say(if robot.alarm { "moving" } else { "still" });
        !robot.alarm
    }
}

bt! {
    tree Drive for Robot { on_halted(Say("inner")) { action(Brake, slow_stop) } }
}

#[derive(Default)]
struct Log(Vec<String>);

impl Observer for Log {
    fn observe(&mut self, event: Event<'_>) {
        self.0
            .push(format!("{} {:?}", event.node().kind(), event.change));
    }
}

#[test]
fn a_closure_says_when_it_has_stopped() {
    in_both_forms!(for Robot {
        fallback {
            guard(|r| r.mode == 0) {
                action(|_| Status::Running, halt = |r| r.say("brake"), stopped = |r| !r.alarm)
            },
            effect(Say("next")),
        }
    } |tree| {
        let mut robot = Robot::default();
        tree.tick(&mut robot);
        (robot.mode, robot.alarm) = (1, true);
        assert_eq!(ticks(tree, &mut robot, 3), "RRR");
        robot.alarm = false;
        assert_eq!(ticks(tree, &mut robot, 1), "S");
        assert_eq!(robot.said(), "brake next");
    });
}

#[test]
fn a_slow_stop_sees_its_view() {
    in_both_forms!(for (Robot, u8) {
        parallel {
            action(Brake, slow_stop, on = |both| &mut both.0),
            action(|_| Status::Running, stopped = |left| *left == 0, on = |both| &mut both.1),
        }
    } |tree| {
        let mut both = (Robot::default(), 1);
        tree.tick(&mut both);
        tree.halt(&mut both);
        both.0.alarm = false;
        tree.halt(&mut both);
        assert!(tree.is_running());
        both.1 = 0;
        tree.halt(&mut both);
        assert!(!tree.is_running());
        assert_eq!(both.0.said(), "drive brake moving still");
    });
}

#[test]
fn a_subtree_is_asked_once_in_each_call_and_its_hooks_come_first() {
    in_both_forms!(for Robot {
        finally(Say("outer")) { subtree(Drive::new(), slow_stop) }
    } |tree| {
        let mut robot = Robot::default();
        tree.tick(&mut robot);
        tree.halt(&mut robot);
        tree.reset(&mut robot);
        assert_eq!(ticks(tree, &mut robot, 1), "R");
        assert_eq!(robot.said(), "drive brake moving moving moving");
        robot.alarm = false;
        assert_eq!(ticks(tree, &mut robot, 1), "R");
        assert_eq!(robot.said(), "still inner outer drive");
    });
}

#[test]
fn a_subtree_is_waited_for_whatever_hides_its_type() {
    /// A wrapper that knows nothing of slow stops.
    struct Wrapped<B>(B);

    impl<B: Behavior<Robot>> Behavior<Robot> for Wrapped<B> {
        fn tick(&mut self, robot: &mut Robot) -> Status {
            self.0.tick(robot)
        }
        fn halt(&mut self, robot: &mut Robot) {
            self.0.halt(robot);
        }
        fn reset(&mut self, robot: &mut Robot) {
            self.0.reset(robot);
        }
        fn is_running(&self) -> bool {
            self.0.is_running()
        }
    }

    fn stop(inner: impl Behavior<Robot>) -> String {
        let (mut tree, mut robot) = (bt! { race { subtree(inner), success } }, Robot::default());
        assert_eq!(tree.tick(&mut robot), Status::Running);
        robot.alarm = false;
        assert_eq!(tree.tick(&mut robot), Status::Success);
        robot.said()
    }
    let said = [
        stop(Drive::new()),
        stop(&mut Drive::new()),
        stop(Box::new(Drive::new()) as Box<dyn Behavior<Robot>>),
        stop(Wrapped(Drive::new())),
        stop(bt! { subtree(Drive::new(), on = |r: &mut Robot| r) }),
    ];
    assert_eq!(said, ["drive brake moving still inner"; 5]);
}

#[test]
fn a_generic_action_can_be_waited_for() {
    bt! { tree Any<A>(arm: A) for Robot where A: Action<Robot, StopsSlowly> + SlowStop<Robot> { action(arm, slow_stop) } }
    let (mut tree, mut robot) = (Any::new(Brake), Robot::default());
    tree.tick(&mut robot);
    tree.halt(&mut robot);
    assert!(tree.is_running());
    assert_eq!(robot.said(), "drive brake moving");
}

#[test]
fn an_observer_hears_stopping_and_then_halted() {
    in_both_forms!(for Robot { inverter { subtree(Drive::new(), slow_stop) } } |tree| {
        let (mut robot, mut log) = (Robot::default(), Log::default());
        tree.tick(&mut robot);
        for _ in 0..2 {
            tree.halt_with(&mut robot, &mut log);
            assert_eq!(tree.running_nodes().count(), 2);
        }
        robot.alarm = false;
        tree.halt_with(&mut robot, &mut log);
        let heard = ["Stopping", "Halted"].map(|change| {
            ["action", "on_halted", "subtree", "inverter"].map(|kind| format!("{kind} {change}"))
        });
        assert_eq!(log.0, heard.as_flattened());
        assert_eq!(tree.running_nodes().count(), 0);
    });
}

/// Ticks its child in mode 0, halts it in mode 1, and succeeds in mode 2.
struct ByMode;

impl Control<Robot> for ByMode {
    fn tick(&mut self, robot: &mut Robot, children: &mut impl Children<Robot>) -> Status {
        match robot.mode {
            0 => return children.tick(0, robot),
            1 => children.halt(0, robot),
            _ => return Status::Success,
        }
        robot.say(children.is_running(0));
        Status::Running
    }

    fn halt(&mut self, robot: &mut Robot) {
        robot.say("control");
    }
}

/// Ticks once in each mode.
fn in_modes(tree: &mut impl Behavior<Robot>, robot: &mut Robot, modes: &[u32]) -> String {
    let tick = |&mode| {
        robot.mode = mode;
        ticks(tree, robot, 1)
    };
    modes.iter().map(tick).collect()
}

#[test]
fn a_control_sees_a_stopping_child_as_running_and_is_halted_after_it() {
    in_both_forms!(for Robot { control(ByMode) { action(Brake, slow_stop) } } |tree| {
        let mut robot = Robot::default();
        assert_eq!(in_modes(tree, &mut robot, &[0, 1, 0]), "RRR");
        tree.halt(&mut robot);
        assert_eq!(robot.said(), "drive brake moving true moving moving");
        robot.alarm = false;
        tree.halt(&mut robot);
        assert_eq!(robot.said(), "still control");
    });
}

#[test]
fn a_control_that_has_given_its_result_is_neither_ticked_nor_halted() {
    in_both_forms!(for Robot { control(ByMode) { action(Brake, slow_stop) } } |tree| {
        let mut robot = Robot::default();
        assert_eq!(in_modes(tree, &mut robot, &[0, 2, 1]), "RRR");
        robot.alarm = false;
        assert_eq!(in_modes(tree, &mut robot, &[1, 0, 2]), "SRR");
        tree.reset(&mut robot);
        robot.alarm = false;
        tree.halt(&mut robot);
        assert_eq!(robot.said(), "drive brake moving moving still drive brake moving moving still");
    });
}

#[test]
fn a_leaf_that_waits_is_not_in_a_run() {
    in_both_forms!(for Robot {
        reactive_fallback(halt_first) {
            guard(|r| r.mode == 1) { action(Work::new("dock", 9)) },
            "old": action(Brake, slow_stop),
        }
    } |tree| {
        let mut robot = Robot::default();
        assert_eq!(in_modes(tree, &mut robot, &[0, 1, 1]), "RRR");
        let running: Vec<_> = tree.running_nodes().map(|node| node.label().unwrap_or(node.kind())).collect();
        assert_eq!(running, ["reactive_fallback", "guard", "old"]);
        robot.alarm = false;
        tree.halt(&mut robot);
        assert_eq!(robot.said(), "drive brake moving moving still");
    });
}

#[test]
fn an_action_whose_halt_panicked_is_asked_and_not_halted_again() {
    in_both_forms!(for Robot {
        finally(Say("hook")) {
            action(|_| Status::Running, halt = |r| assert!(r.said().is_empty() && r.alarm), stopped = |r| r.mode == 1)
        }
    } |tree| {
        let mut robot = Robot::default();
        tree.tick(&mut robot);
        catch_unwind(AssertUnwindSafe(|| tree.halt(&mut robot))).unwrap_err();
        tree.halt(&mut robot);
        assert!(tree.is_running());
        robot.mode = 1;
        tree.halt(&mut robot);
        assert!(!tree.is_running());
        assert_eq!(robot.said(), "hook");
    });
}

#[test]
fn eight_slow_stops_take_one_byte() {
    macro_rules! sequence_of {
        ($($leaf:ident)*) => { bt! { for Robot { sequence { $(action($leaf, slow_stop)),* } } } };
    }
    assert_eq!(
        size_of_val(&sequence_of!(Brake Brake Brake Brake Brake Brake Brake Brake)),
        2
    );
}
