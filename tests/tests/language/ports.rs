//! `on`: a leaf that runs on a part of the context, or on a view built for the call.

use bt_runtime::prelude::*;

use crate::robot::{IsCharged, Robot, Say, Work, in_both_forms, ticks};

#[derive(Default)]
struct Pair {
    left: Robot,
    right: Robot,
    goal: u32,
    path: Vec<u32>,
}

struct Plan<'a> {
    goal: &'a u32,
    path: &'a mut Vec<u32>,
}

struct Progress<'a> {
    goal: u32,
    path: &'a [u32],
}

/// Adds one step to the path on each tick, and a 0 when it is halted.
struct Extend;

impl Action<Plan<'_>> for Extend {
    fn tick(&mut self, plan: &mut Plan<'_>) -> Status {
        plan.path.push(*plan.goal);
        Status::Running
    }

    fn halt(&mut self, plan: &mut Plan<'_>) {
        plan.path.push(0);
    }
}

impl Effect<Plan<'_>> for Extend {
    fn run(&mut self, plan: &mut Plan<'_>) -> bool {
        plan.path.push(*plan.goal + 100);
        true
    }
}

struct Arrived;

impl Condition<Progress<'_>> for Arrived {
    fn check(&mut self, progress: &Progress<'_>) -> bool {
        progress.path.last() == Some(&progress.goal)
    }
}

bt! {
    tree Greet for Robot {
        sequence_with_memory { effect(Say("hello")), action(Work::new("wave", 9)) }
    }

    tree Planner for Plan<'_> {
        sequence_with_memory { effect(Extend), action(Extend) }
    }
}

#[test]
fn each_kind_of_value_runs_on_a_part() {
    in_both_forms!(for Pair {
        sequence {
            cond(IsCharged, on = |p| &p.right),
            effect(Say("left"), on = |p| &mut p.left),
            parallel {
                action(Work::new("lift", 9), on = |p| &mut p.right),
                subtree(Greet::new(), on = |p| &mut p.left),
            },
        }
    } |tree| {
        let mut pair = Pair::default();
        assert_eq!(tree.tick(&mut pair), Status::Failure);
        pair.right.battery = 99;
        assert_eq!(ticks(tree, &mut pair, 2), "RR");
        tree.halt(&mut pair);
        assert_eq!(pair.left.said(), "left hello wave.start wave.tick wave.halt");
        assert_eq!(pair.right.said(), "lift.start lift.tick lift.halt");
    });
}

#[test]
fn closures_and_functions_run_on_a_part() {
    in_both_forms!(for Pair {
        sequence {
            cond(|r| r.battery == 0, on = |p| &p.left),
            inverter { cond(Robot::is_charged, on = |p| &p.left) },
            effect(|r| r.say("closure"), on = |p| &mut p.right),
            effect(Robot::beep, on = |p| &mut p.right),
            action(Robot::beep, on = |p| &mut p.right),
            action(
                |r| { r.say("tick"); Status::Running },
                on = |p| &mut p.left,
                start = |r| r.say("start"),
                halt = |r| r.say("halt"),
            ),
        }
    } |tree| {
        let mut pair = Pair::default();
        assert_eq!(tree.tick(&mut pair), Status::Running);
        tree.halt(&mut pair);
        assert_eq!(pair.left.said(), "start tick halt");
        assert_eq!(pair.right.said(), "closure beep beep");
    });
}

#[test]
fn values_get_a_fresh_view_on_every_call() {
    in_both_forms!(for Pair {
        reactive_fallback {
            cond(Arrived, on = |p| &Progress { goal: p.goal + 1, path: &p.path }),
            sequence {
                effect(Extend, on = |p| &mut Plan { goal: &p.goal, path: &mut p.path }),
                action(Extend, on = |p| &mut Plan { goal: &p.goal, path: &mut p.path }),
            },
        }
    } |tree| {
        let mut pair = Pair::default();
        let mut results = String::new();
        for goal in [1, 5, 4] {
            pair.goal = goal;
            results += &ticks(tree, &mut pair, 1);
        }
        assert_eq!(results, "RRS");
        assert_eq!(pair.path, [101, 1, 5, 0]);
    });
}

#[test]
fn closures_run_on_a_view() {
    in_both_forms!(for Pair {
        sequence {
            cond(|v| v.path.is_empty(), on = |p| &Progress { goal: p.goal, path: &p.path }),
            effect(|v| v.path.push(*v.goal), on = |p| &mut Plan { goal: &7, path: &mut p.path }),
            action(
                |(path, goal)| { path.push(**goal); Status::Running },
                halt = |(path, _)| path.push(9),
                on = |p| &mut (&mut p.path, &p.goal),
            ),
        }
    } |tree| {
        let mut pair = Pair::default();
        assert_eq!(tree.tick(&mut pair), Status::Running);
        tree.halt(&mut pair);
        assert_eq!(pair.path, [7, 0, 9]);
    });
}

#[test]
fn a_subtree_on_a_view_is_ticked_halted_reset_and_walked() {
    in_both_forms!(for Pair {
        subtree(Planner::new(), on = |p| &mut Plan { goal: &p.goal, path: &mut p.path })
    } |tree| {
        let mut pair = Pair { goal: 1, ..Pair::default() };
        tree.tick(&mut pair);
        let mut running = Vec::new();
        tree.walk(&mut |visit| running.push(visit.running));
        assert_eq!(running, [true, true, false, true]);
        tree.halt(&mut pair);
        tree.tick(&mut pair);
        tree.reset(&mut pair);
        tree.tick(&mut pair);
        assert_eq!(pair.path, [101, 1, 0, 1, 0, 101, 1]);
    });
}

#[test]
fn a_view_may_come_from_a_borrowed_context() {
    in_both_forms!(for (&u32, &mut Vec<u32>) {
        parallel {
            action(Extend, on = |c| &mut Plan { goal: c.0, path: c.1 }),
            subtree(Planner::new(), on = |(goal, path)| &mut Plan { goal, path }),
        }
    } |tree| {
        for (goal, expected) in [(1, &[1, 101, 1][..]), (2, &[2, 2])] {
            let mut path = Vec::new();
            tree.tick(&mut (&goal, &mut path));
            assert_eq!(path, expected);
        }
    });
}

#[test]
fn a_part_may_be_chosen_by_a_block_or_have_no_size() {
    in_both_forms!(for Pair {
        sequence {
            effect(Say("me"), on = |p| { let Pair { left, right, goal, .. } = p; if *goal == 0 { left } else { right } }),
            effect(<[u32]>::reverse, on = |p| &mut p.path[1..]),
        }
    } |tree| {
        let mut pair = Pair { goal: 1, path: vec![1, 2, 3], ..Pair::default() };
        assert_eq!(tree.tick(&mut pair), Status::Success);
        assert_eq!((&*pair.left.said(), &*pair.right.said()), ("", "me"));
        assert_eq!(pair.path, [1, 3, 2]);
    });
}

#[test]
fn an_items_view_reads_and_lends_its_variables() {
    bt! {
        tree Private(goal: u32) for Robot {
            let path: Vec<u32> = Vec::new();
            parallel {
                action(Extend, on = |_| &mut Plan { goal: &self.goal, path: &mut self.path }),
                subtree(Planner::new(), on = |r| &mut Plan { goal: &r.mode, path: &mut self.path }),
                effect(|r| r.say(format!("{:?}", self.path))),
            }
        }
    }
    let mut robot = Robot::default();
    assert_eq!(Private::new(3).tick(&mut robot), Status::Running);
    assert_eq!(robot.said(), "[3, 100, 0]");
}

#[test]
fn an_annotated_view_needs_no_for() {
    let mut tree = bt! {
        sequence {
            inverter { cond(IsCharged, on = |p: &Pair| &p.left) },
            effect(Extend, on = |p: &mut Pair| &mut Plan { goal: &p.goal, path: &mut p.path }),
            action(Work::new("lift", 1), on = |p: &mut Pair| &mut p.right),
            subtree(Greet::new(), on = |p: &mut Pair| &mut p.right),
        }
    };
    let mut pair = Pair::default();
    assert_eq!(tree.tick(&mut pair), Status::Running);
    assert_eq!(pair.path, [100]);
    assert_eq!(pair.right.said(), "lift.start hello wave.start");
}

#[test]
fn a_context_known_by_its_traits_has_parts_too() {
    bt! {
        tree Host for impl std::borrow::BorrowMut<Robot> {
            subtree(Greet::new(), on = |host| host.borrow_mut())
        }
    }
    let mut robot = Box::new(Robot::default());
    assert_eq!(Host::new().tick(&mut robot), Status::Running);
    assert_eq!(robot.said(), "hello wave.start");
}
