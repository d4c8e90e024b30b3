//! Controls of the user's own, however they treat their children.

use std::panic::{AssertUnwindSafe, catch_unwind};

use bt_runtime::prelude::*;
use bt_runtime::{Children, Control};

use crate::robot::{Robot, Say, Work, in_both_forms, letter, ticks};

#[derive(Clone, Copy)]
enum Move {
    Tick(usize),
    Halt(usize),
    Ask(usize),
}
use Move::{Ask, Halt, Tick};

/// Makes the same moves on every tick and says what it learns. An alarm ends its run.
struct Scripted(&'static [Move]);

impl Control<Robot> for Scripted {
    fn tick(&mut self, robot: &mut Robot, children: &mut impl Children<Robot>) -> Status {
        for &step in self.0 {
            match step {
                Tick(child) => {
                    let status = children.tick(child, robot);
                    robot.say(letter(status));
                }
                Halt(child) => children.halt(child, robot),
                Ask(child) => robot.say(children.is_running(child)),
            }
        }
        if robot.alarm {
            Status::Failure
        } else {
            Status::Running
        }
    }

    fn halt(&mut self, robot: &mut Robot) {
        robot.say("control.halt");
    }
}

bt! {
    tree Three(moves: &'static [Move]) for Robot {
        control(Scripted(moves)) {
            action(Work::new("a", 2)),
            sequence { effect(Say("b0")), action(Work::new("b", 9)) },
            action(Work::new("c", 9)),
        }
    }
}

#[test]
fn children_ticked_in_any_order_are_halted_left_to_right_before_the_control() {
    let (mut tree, mut robot) = (Three::new(&[Tick(2), Tick(0), Tick(1)]), Robot::default());
    tree.tick(&mut robot);
    assert_eq!(robot.said(), "c.start R a.start R b0 b.start R");
    tree.halt(&mut robot);
    assert_eq!(robot.said(), "a.halt b.halt c.halt control.halt");
}

#[test]
fn a_child_ticked_again_resumes_or_starts_again() {
    let mut tree = Three::new(&[Tick(0), Ask(0), Tick(0), Ask(0), Tick(0)]);
    let mut robot = Robot::default();
    tree.tick(&mut robot);
    assert_eq!(robot.said(), "a.start R true a.tick S false a.start R");
}

#[test]
fn abandoned_children_are_halted_when_the_control_ends() {
    let (mut tree, mut robot) = (Three::new(&[Tick(2), Tick(1)]), Robot::default());
    robot.alarm = true;
    assert_eq!(tree.tick(&mut robot), Status::Failure);
    tree.halt(&mut robot);
    assert_eq!(robot.said(), "c.start R b0 b.start R b.halt c.halt");
}

#[test]
fn halting_a_child_reaches_it_only_while_it_runs() {
    let mut tree = Three::new(&[Halt(1), Tick(1), Halt(1), Halt(1), Ask(1), Tick(1)]);
    let mut robot = Robot::default();
    tree.tick(&mut robot);
    assert_eq!(robot.said(), "b0 b.start R b.halt false b0 b.start R");
}

#[test]
fn a_control_may_run_with_no_child_running() {
    let (mut tree, mut robot) = (Three::new(&[]), Robot::default());
    assert_eq!(ticks(&mut tree, &mut robot, 2), "RR");
    assert!(tree.is_running());
    tree.halt(&mut robot);
    assert_eq!(robot.said(), "control.halt");
}

#[test]
fn an_index_out_of_range_panics_and_the_tree_can_be_halted() {
    let scripts: [&[Move]; 4] = [
        &[Tick(2), Tick(3)],
        &[Tick(2), Halt(3)],
        &[Tick(2), Ask(3)],
        &[Tick(2), Tick(usize::MAX / 2 + 1)],
    ];
    for moves in scripts {
        let (mut tree, mut robot) = (Three::new(moves), Robot::default());
        let panic = catch_unwind(AssertUnwindSafe(|| tree.tick(&mut robot))).unwrap_err();
        let message: &String = panic.downcast_ref().unwrap();
        assert!(message.contains("out of range"), "{message}");
        tree.halt(&mut robot);
        assert_eq!(robot.said(), "c.start R c.halt control.halt");
    }
}

/// A sequence from the last child to the first, for any context.
struct Backwards {
    left: usize,
}

impl<C: ?Sized> Control<C> for Backwards {
    fn start(&mut self, ctx: &mut C, children: &mut impl Children<C>) -> Status {
        self.left = children.len();
        self.tick(ctx, children)
    }

    fn tick(&mut self, ctx: &mut C, children: &mut impl Children<C>) -> Status {
        while self.left > 0 {
            match children.tick(self.left - 1, ctx) {
                Status::Success => self.left -= 1,
                other => return other,
            }
        }
        Status::Success
    }
}

#[test]
fn start_begins_each_run_and_controls_nest() {
    in_both_forms!(for Robot {
        control(Backwards { left: 0 }) {
            effect(Say("a")),
            control(Backwards { left: 0 }) { action(Work::new("b", 2)), effect(|r| r.say("c")) },
        }
    } |tree| {
        let mut robot = Robot::default();
        assert_eq!(ticks(tree, &mut robot, 4), "RSRS");
        assert_eq!(robot.said(), "c b.start b.tick a c b.start b.tick a");
    });
}

#[test]
fn children_share_the_trees_variables_on_a_borrowed_unsized_context() {
    bt! {
        tree Swap for [&str] {
            let length: usize = 0;
            control(Backwards { left: 0 }) {
                cond(|words| words.len() == self.length),
                effect(|words| self.length = words[0].len()),
            }
        }
    }
    let mut tree = Swap::new();
    let results = [10, 100].map(|n| tree.tick(&mut [&*n.to_string(), ""][..]));
    assert_eq!(results, [Status::Success, Status::Failure]);
}

#[test]
fn under_halt_first_the_first_work_below_a_control_preempts() {
    in_both_forms!(for Robot {
        reactive_fallback(halt_first) {
            control(Backwards { left: 0 }) { effect(Say("siren")), cond(|r| r.alarm) },
            action(Work::new("a", 9)),
        }
    } |tree| {
        let mut robot = Robot::default();
        assert_eq!(ticks(tree, &mut robot, 2), "RR");
        robot.alarm = true;
        assert_eq!(ticks(tree, &mut robot, 1), "S");
        assert_eq!(robot.said(), "a.start a.tick a.halt siren");
    });
}
