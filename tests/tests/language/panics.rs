//! The halt contract after a caught panic, also one from a clock or an observer.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use bt_runtime::prelude::*;
use bt_runtime::{Children, Control, Event, Observer};

use crate::robot::{Robot, Work, in_both_forms};

#[test]
fn an_action_whose_start_closure_panicked_is_halted() {
    in_both_forms!(for Robot {
        parallel {
            action(Work::new("a", 9)),
            action(|r| r.say("tick"), start = |r| assert!(r.alarm), halt = |r| r.say("halt")),
        }
    } |tree| {
        let mut robot = Robot::default();
        catch_unwind(AssertUnwindSafe(|| tree.tick(&mut robot))).unwrap_err();
        tree.halt(&mut robot);
        assert!(!tree.is_running());
        assert_eq!(robot.said(), "a.start a.halt halt");
    });
}

#[test]
fn a_panic_while_a_subtree_halts_loses_none_of_its_actions() {
    bt! {
        tree Inner for Robot {
            parallel {
                action(|_| Status::Running, halt = |r| assert!(!r.alarm)),
                action(Work::new("b", 9)),
            }
        }
    }
    in_both_forms!(for Robot { guard(|r| !r.alarm) { subtree(Inner::new()) } } |tree| {
        let mut robot = Robot::default();
        tree.tick(&mut robot);
        robot.alarm = true;
        catch_unwind(AssertUnwindSafe(|| tree.tick(&mut robot))).unwrap_err();
        tree.halt(&mut robot);
        assert_eq!(robot.said(), "b.start b.halt");
    });
}

#[test]
fn a_control_that_has_finished_is_not_halted_after_a_panic() {
    struct Abandon;
    impl Control<Robot> for Abandon {
        fn tick(&mut self, robot: &mut Robot, children: &mut impl Children<Robot>) -> Status {
            children.tick(0, robot);
            children.tick(1, robot);
            Status::Success
        }

        fn halt(&mut self, robot: &mut Robot) {
            robot.say("control.halt");
        }
    }
    in_both_forms!(for Robot {
        control(Abandon) {
            action(|_| Status::Running, halt = |r| assert!(r.alarm)),
            action(Work::new("b", 9)),
        }
    } |tree| {
        let mut robot = Robot::default();
        catch_unwind(AssertUnwindSafe(|| tree.tick(&mut robot))).unwrap_err();
        tree.halt(&mut robot);
        assert_eq!(robot.said(), "b.start b.halt");
    });
}

#[test]
fn a_control_is_halted_after_the_hook_that_a_panic_has_left_below_it() {
    struct Forward;
    impl Control<Robot> for Forward {
        fn tick(&mut self, robot: &mut Robot, children: &mut impl Children<Robot>) -> Status {
            children.tick(0, robot)
        }

        fn halt(&mut self, robot: &mut Robot) {
            robot.say("control.halt");
        }
    }
    in_both_forms!(for Robot {
        control(Forward) {
            finally(|r| r.say("finally")) { sequence { effect(|r| assert!(r.alarm)), running } }
        }
    } |tree| {
        let mut robot = Robot::default();
        catch_unwind(AssertUnwindSafe(|| tree.tick(&mut robot))).unwrap_err();
        tree.halt(&mut robot);
        assert_eq!(robot.said(), "finally control.halt");
    });
}

#[test]
fn a_clock_that_panics_loses_no_action() {
    struct Broken(Robot);
    impl Clock for Broken {
        fn now(&self) -> Duration {
            assert!(!self.0.alarm);
            Duration::ZERO
        }
    }
    in_both_forms!(for Broken {
        timeout(1s) { action(Work::new("a", 9), on = |broken| &mut broken.0) }
    } |tree| {
        let mut broken = Broken(Robot::default());
        tree.tick(&mut broken);
        broken.0.alarm = true;
        catch_unwind(AssertUnwindSafe(|| tree.tick(&mut broken))).unwrap_err();
        tree.halt(&mut broken);
        assert_eq!(broken.0.said(), "a.start a.halt");
    });
}

/// Panics at an event, counted from 0.
struct Fuse(usize);

impl Observer for Fuse {
    fn observe(&mut self, _: Event<'_>) {
        self.0 = self.0.checked_sub(1).expect("the fuse blows");
    }
}

#[test]
fn an_observer_that_panics_loses_no_action_and_halts_none_that_is_idle() {
    in_both_forms!(for Robot {
        race { action(Work::new("a", 9)), action(Work::new("b", 2)), action(Work::new("c", 9)) }
    } |tree| {
        for event in 0..8 {
            let (mut robot, mut fuse) = (Robot::default(), Fuse(event));
            let run = || [(); 2].map(|()| tree.tick_with(&mut robot, &mut fuse));
            catch_unwind(AssertUnwindSafe(run)).unwrap_err();
            tree.halt(&mut robot);
            let said = robot.said();
            let count = |call| said.matches(call).count();
            let ends = [count("a.halt"), count("b.halt") + count("b.tick"), count("c.halt")];
            let starts = ["a.start", "b.start", "c.start"].map(count);
            assert_eq!(starts, ends, "at event {event}: {said}");
        }
    });
}
