//! Closures, functions and values as leaves.

use std::num::ParseIntError;
use std::panic::{AssertUnwindSafe, catch_unwind};

use bt_runtime::prelude::*;

use crate::robot::{Robot, Say, in_both_forms, letter, ticks};

/// The result of a tick in each mode from 0, for a tree that switches on it.
fn by_mode(tree: &mut impl Behavior<Robot>, modes: u32) -> String {
    let mut robot = Robot::default();
    let tick = |mode| {
        robot.mode = mode;
        letter(tree.tick(&mut robot))
    };
    (0..modes).map(tick).collect()
}

#[test]
fn an_effect_closure_returns_unit_bool_or_a_result_of_those() {
    in_both_forms!(for Robot {
        switch(|r| r.mode) {
            0 => effect(|_| ()),
            1 => effect(|_| true),
            2 => effect(|_| false),
            3 => effect(|_| Ok::<(), String>(())),
            4 => effect(|_| Ok::<bool, String>(true)),
            5 => effect(|_| Ok::<bool, String>(false)),
            6 => effect(|_| Err::<(), u8>(1)),
            _ => effect(|_| Err::<bool, u8>(1)),
        }
    } |tree| { assert_eq!(by_mode(tree, 8), "SSFSSFFF"); });
}

#[test]
fn an_action_closure_returns_those_or_a_status() {
    in_both_forms!(for Robot {
        switch(|r| r.mode) {
            0 => action(|_| ()),
            1 => action(|_| true),
            2 => action(|_| false),
            3 => action(|_| Status::Running),
            4 => action(|_| Status::Success),
            5 => action(|_| Status::Failure),
            6 => action(|_| Ok::<(), u8>(())),
            7 => action(|_| Ok::<bool, u8>(false)),
            8 => action(|_| Ok::<Status, u8>(Status::Running), halt = |_| ()),
            9 => action(|_| false, start = |_| ()),
            _ => action(|_| Err::<Status, u8>(1)),
        }
    } |tree| { assert_eq!(by_mode(tree, 11), "SSFRSFSFRFF"); });
}

mod steps {
    use super::{Robot, Status};

    pub(super) fn is_quiet(robot: &Robot) -> bool {
        !robot.alarm
    }

    pub(super) fn refuse(_: &mut Robot) -> bool {
        false
    }

    pub(super) fn wait(_: &mut Robot) -> Status {
        Status::Running
    }

    pub(super) fn check<const MODE: u32>(robot: &mut Robot) -> Result<Status, String> {
        let running = (robot.mode == MODE).then_some(Status::Running);
        running.ok_or_else(|| "wrong mode".to_owned())
    }
}

#[test]
fn functions_and_methods_are_leaves() {
    use steps::refuse;
    in_both_forms!(for Robot {
        switch(|r| r.mode) {
            0 => cond(Robot::is_charged),
            1 => cond(steps::is_quiet),
            2 => effect(Robot::beep),
            3 => effect(refuse),
            4 => action(Robot::beep),
            5 => action(steps::wait),
            6 => action(steps::check::<6>),
            7 => action(steps::check::<0>),
            8 => guard(<Robot>::is_charged) { success },
            _ => on_success(refuse) { success },
        }
    } |tree| { assert_eq!(by_mode(tree, 10), "FSSFSRRFFS"); });
}

#[test]
fn return_and_the_question_mark_leave_only_the_closure() {
    in_both_forms!(for Robot {
        sequence {
            cond(|r| { if r.battery == 0 { return true; } r.alarm }),
            action(|r| { if r.battery == 0 { return Status::Success; } Status::Failure }, halt = |_| ()),
            inverter {
                effect(|r| -> Result<(), ParseIntError> { r.mode = "x".parse()?; Ok(()) })
            },
            effect(Say("end")),
        }
    } |tree| {
        let mut robot = Robot::default();
        assert_eq!(tree.tick(&mut robot), Status::Success);
        assert_eq!(robot.said(), "end");
    });
}

#[test]
fn a_closure_may_be_annotated_moved_or_take_a_pattern() {
    in_both_forms!(for Robot {
        sequence {
            cond(|r: &Robot| -> bool { r.battery == 3 }),
            cond(|&Robot { battery, .. }| battery == 3),
            effect(|Robot { battery, mode, .. }| *mode = u32::from(*battery)),
            effect(move |r: &mut Robot| r.mode += 1),
            effect(|r: &mut _| Robot::beep(r)),
        }
    } |tree| {
        let mut robot = Robot::with_battery(3);
        assert_eq!(tree.tick(&mut robot), Status::Success);
        assert_eq!((robot.mode, &*robot.said()), (4, "beep"));
    });
}

#[test]
fn todo_stands_in_for_any_closures_body() {
    in_both_forms!(for Robot {
        switch(|r| r.mode) {
            0 => cond(|_| todo!()),
            1 => effect(|_| todo!()),
            2 => action(|_| todo!()),
            3 => action(|_| todo!(), start = |_| todo!(), halt = |_| todo!()),
            4 => finally(|_| todo!()) { success },
            5 => guard(|_| todo!()) { success },
            6 => repeat(|_| todo!()) { success },
            _ => sleep(|_| todo!()),
        }
    } |tree| {
        let mut robot = Robot::default();
        for mode in 0..8 {
            robot.mode = mode;
            let panic = catch_unwind(AssertUnwindSafe(|| tree.tick(&mut robot))).unwrap_err();
            assert_eq!(panic.downcast_ref(), Some(&"not yet implemented"));
        }
    });
}

#[test]
fn start_runs_before_each_run_and_halt_only_on_interruption() {
    in_both_forms!(for Robot {
        action(
            |r| { r.say("tick"); if r.alarm { Status::Success } else { Status::Running } },
            start = |r| r.say("start"),
            halt = |r| r.say("halt"),
        )
    } |tree| {
        let mut robot = Robot::default();
        assert_eq!(ticks(tree, &mut robot, 2), "RR");
        tree.halt(&mut robot);
        tree.halt(&mut robot);
        assert_eq!(robot.said(), "start tick tick halt");
        robot.alarm = true;
        assert_eq!(ticks(tree, &mut robot, 2), "SS");
        tree.halt(&mut robot);
        assert_eq!(robot.said(), "start tick start tick");
    });
}

#[test]
fn an_action_that_defines_only_tick_starts_with_it() {
    struct Countdown(u8);
    impl Action<()> for Countdown {
        fn tick(&mut self, (): &mut ()) -> Status {
            self.0 = self.0.saturating_sub(1);
            if self.0 == 0 {
                Status::Success
            } else {
                Status::Running
            }
        }
    }
    in_both_forms!(for () { action(Countdown(4)) } |tree| {
        assert_eq!(ticks(tree, &mut (), 2), "RR");
        tree.halt(&mut ());
        assert_eq!(ticks(tree, &mut (), 2), "RS");
    });
}

#[test]
fn a_condition_keeps_its_own_state() {
    struct Toggle(bool);
    impl Condition<()> for Toggle {
        fn check(&mut self, (): &()) -> bool {
            self.0 = !self.0;
            self.0
        }
    }
    in_both_forms!(for () { sequence { cond(Toggle(false)), cond(Toggle(false)) } } |tree| {
        assert_eq!(ticks(tree, &mut (), 5), "SFFFS");
    });
}

#[test]
fn a_leafs_inherent_methods_do_not_stand_in_for_the_traits() {
    struct Both;
    #[expect(
        dead_code,
        clippy::trivially_copy_pass_by_ref,
        clippy::unused_self,
        reason = "the tree must not call these"
    )]
    impl Both {
        fn start(&mut self, (): &mut ()) -> Status {
            Status::Failure
        }

        fn check(&mut self, (): &()) -> bool {
            false
        }
    }
    impl Action<()> for Both {
        fn tick(&mut self, (): &mut ()) -> Status {
            Status::Success
        }
    }
    impl Condition<()> for Both {
        fn check(&mut self, (): &()) -> bool {
            true
        }
    }
    in_both_forms!(for () { sequence { cond(Both), action(Both) } } |tree| {
        assert_eq!(tree.tick(&mut ()), Status::Success);
    });
}
