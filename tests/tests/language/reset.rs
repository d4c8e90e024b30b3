//! What `reset` forgets, and what it keeps.

use bt_runtime::prelude::*;
use bt_runtime::{Children, Control};

use crate::robot::{Robot, Say, Work, in_both_forms, ticks};

bt! {
    tree Remembering for Robot {
        parallel_all {
            sequence_with_memory { effect(Say("memory")), cond(|r| r.alarm) },
            round_robin { effect(Say("first")), effect(Say("later")), effect(Say("later")) },
            run_once { effect(Say("once")) },
            run_once(remember) { effect(Say("remembered")) },
            cooldown(1min) { effect(Say("cool")) },
        }
    }
}

const AFRESH: &str = "memory first once remembered cool";

fn assert_only_reset_forgets(tree: &mut impl Behavior<Robot>) {
    let mut robot = Robot::default();
    tree.tick(&mut robot);
    assert_eq!(robot.said(), AFRESH);
    tree.halt(&mut robot);
    tree.tick(&mut robot);
    assert_eq!(robot.said(), "later");
    tree.reset(&mut robot);
    tree.tick(&mut robot);
    assert_eq!(robot.said(), AFRESH);
}

#[test]
fn it_clears_each_node_that_remembers() {
    assert_only_reset_forgets(&mut Remembering::new());
}

/// Passes the tick on, and sets the mode to the number of ticks since it was reset.
struct Counting(u32);

impl Control<Robot> for Counting {
    fn tick(&mut self, robot: &mut Robot, children: &mut impl Children<Robot>) -> Status {
        self.0 += 1;
        robot.mode = self.0;
        children.tick(0, robot)
    }

    fn reset(&mut self) {
        self.0 = 0;
    }
}

#[test]
fn it_reaches_idle_subtrees_at_any_depth() {
    bt! { tree Middle for Robot { control(Counting(0)) { subtree(Remembering::new()) } } }
    in_both_forms!(for Robot { inverter { subtree(Middle::new()) } } |tree| {
        assert_only_reset_forgets(tree);
    });
}

#[test]
fn it_reaches_idle_controls_and_the_nodes_below_them() {
    in_both_forms!(for Robot {
        control(Counting(0)) { run_once(remember) { effect(Say("once")) } }
    } |tree| {
        let mut robot = Robot::default();
        ticks(tree, &mut robot, 3);
        assert_eq!((robot.mode, &*robot.said()), (3, "once"));
        tree.reset(&mut robot);
        ticks(tree, &mut robot, 1);
        assert_eq!((robot.mode, &*robot.said()), (1, "once"));
    });
}

#[test]
fn it_halts_first_with_hooks_and_only_once() {
    bt! { tree Inner for Robot { finally(Say("inner")) { action(Work::new("a", 9)) } } }
    in_both_forms!(for Robot { on_halted(Say("outer")) { subtree(Inner::new()) } } |tree| {
        let mut robot = Robot::default();
        tree.tick(&mut robot);
        tree.reset(&mut robot);
        tree.reset(&mut robot);
        assert!(!tree.is_running());
        assert_eq!(robot.said(), "a.start a.halt inner outer");
    });
}

#[test]
fn it_leaves_values_and_variables_alone() {
    struct Tally(u32);
    impl Effect<Robot> for Tally {
        fn run(&mut self, robot: &mut Robot) -> bool {
            self.0 += 1;
            robot.say(self.0);
            true
        }
    }
    bt! {
        tree Keeper(total: u32) for Robot {
            let runs: u32 = 10;
            sequence {
                effect(Tally(0)),
                effect(|r| { self.runs += 1; self.total += 1; r.say(self.runs + self.total); }),
            }
        }
    }
    let (mut tree, mut robot) = (Keeper::new(100), Robot::default());
    tree.tick(&mut robot);
    tree.reset(&mut robot);
    tree.tick(&mut robot);
    assert_eq!(robot.said(), "1 112 2 114");
}
