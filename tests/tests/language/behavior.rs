//! Trees behind pointers, and any `Behavior` as a subtree.

use bt_runtime::prelude::*;

use crate::robot::{Robot, Say, Work, in_both_forms, ticks};

bt! {
    tree Job(name: &'static str) for Robot {
        sequence_with_memory { effect(Say(name)), action(Work::new(name, 2)) }
    }
}

fn exercise(mut tree: impl Behavior<Robot>) {
    let mut robot = Robot::default();
    assert_eq!(tree.tick(&mut robot), Status::Running);
    assert!(tree.is_running());
    tree.halt(&mut robot);
    assert!(!tree.is_running());
    tree.tick(&mut robot);
    tree.reset(&mut robot);
    assert_eq!(ticks(&mut tree, &mut robot, 2), "RS");
    assert_eq!(
        robot.said(),
        "a a.start a.halt a.start a.halt a a.start a.tick"
    );
    let mut last = "";
    tree.walk(&mut |visit| last = visit.path.node().kind());
    assert_eq!(last, "action");
}

#[test]
fn references_boxes_and_trait_objects_are_trees() {
    exercise(&mut Job::new("a"));
    exercise(Box::new(Job::new("a")));
    exercise(&mut Job::new("a") as &mut dyn Behavior<Robot>);
    exercise(Box::new(Job::new("a")) as Box<dyn Behavior<Robot> + Send>);
}

#[test]
fn each_of_them_is_a_subtree() {
    bt! {
        tree Boxed(inner: Box<dyn Behavior<Robot>>) for Robot { subtree(inner) }
        tree Lent<'a>(inner: &'a mut dyn Behavior<Robot>) for Robot { subtree(inner) }
        tree Generic<B: Behavior<Robot>>(inner: B) for Robot { subtree(inner) }
    }
    exercise(Boxed::new(Box::new(Job::new("a"))));
    exercise(Lent::new(&mut Job::new("a")));
    exercise(Generic::new(bt! { subtree(Job::new("a")) }));
    let mut job = Job::new("a");
    exercise(bt! { subtree(&mut job) });
}

#[test]
fn trees_of_different_types_share_a_list() {
    let mut trees: [Box<dyn Behavior<Robot>>; 3] = [
        Box::new(Job::new("a")),
        Box::new(bt! { failure }),
        Box::new(bt! { for Robot { cond(|r| !r.alarm) } }),
    ];
    let results = trees
        .each_mut()
        .map(|tree| tree.tick(&mut Robot::default()));
    assert_eq!(results, [Status::Running, Status::Failure, Status::Success]);
}

#[test]
fn a_boxed_tree_may_hold_itself() {
    fn nest(depth: u32) -> Box<dyn Behavior<Robot>> {
        if depth == 0 {
            return Box::new(bt! { action(Work::new("core", 9)) });
        }
        Box::new(bt! { for Robot { on_halted(|r| r.say(depth)) { subtree(nest(depth - 1)) } } })
    }
    let (mut tree, mut robot) = (nest(3), Robot::default());
    tree.tick(&mut robot);
    tree.halt(&mut robot);
    assert_eq!(robot.said(), "core.start core.halt 1 2 3");
}

#[test]
fn each_use_of_a_subtree_has_its_own_state() {
    in_both_forms!(for Robot {
        parallel { subtree(Job::new("a")), sequence(stepwise) { success, subtree(Job::new("b")) } }
    } |tree| {
        let mut robot = Robot::default();
        assert_eq!(ticks(tree, &mut robot, 3), "RRS");
        assert_eq!(robot.said(), "a a.start a.tick b b.start b.tick");
    });
}

/// A state machine written by hand, which says each call.
struct Manual(bool);

impl Behavior<Robot> for Manual {
    fn tick(&mut self, robot: &mut Robot) -> Status {
        robot.say("tick");
        self.0 = !robot.alarm;
        if self.0 {
            Status::Running
        } else {
            Status::Failure
        }
    }

    fn halt(&mut self, robot: &mut Robot) {
        robot.say("halt");
        self.0 = false;
    }

    fn reset(&mut self, robot: &mut Robot) {
        robot.say("reset");
        self.0 = false;
    }

    fn is_running(&self) -> bool {
        self.0
    }
}

#[test]
fn a_handwritten_subtree_is_halted_only_while_it_runs() {
    in_both_forms!(for Robot { subtree(Manual(false)) } |tree| {
        let mut robot = Robot::default();
        tree.halt(&mut robot);
        tree.tick(&mut robot);
        tree.halt(&mut robot);
        tree.halt(&mut robot);
        robot.alarm = true;
        tree.tick(&mut robot);
        tree.halt(&mut robot);
        tree.reset(&mut robot);
        assert_eq!(robot.said(), "tick halt tick reset");
    });
}

#[test]
fn under_halt_first_a_subtree_preempts_even_if_it_only_checks() {
    bt! { tree Alarmed for Robot { cond(|r| r.alarm) } }
    in_both_forms!(for Robot {
        #[allow(always_restarts)]
        reactive_fallback(halt_first) { subtree(Alarmed::new()), action(Work::new("a", 9)) }
    } |tree| {
        let mut robot = Robot::default();
        assert_eq!(ticks(tree, &mut robot, 2), "RR");
        assert_eq!(robot.said(), "a.start a.halt a.start");
    });
}

#[test]
fn a_status_displays_as_its_name() {
    let text = format!(
        "{} {} {:>8}",
        Status::Success,
        Status::Failure,
        Status::Running
    );
    assert_eq!(text, "Success Failure  Running");
}
