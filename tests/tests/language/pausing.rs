//! `pause_while`, in what the conformance cases leave out. The alarm pauses.

use bt_runtime::prelude::*;
use bt_runtime::{Children, Control, Event, Observer, SlowStop, StopsSlowly};

use crate::robot::{Robot, Say, Work, in_both_forms, ticks};

/// What is said in a tick, a tick of a pause, another, and a tick after it.
fn around_a_pause(tree: &mut impl Behavior<Robot>) -> [String; 4] {
    let mut robot = Robot::default();
    [false, true, true, false].map(|alarm| {
        robot.alarm = alarm;
        assert_eq!(ticks(tree, &mut robot, 1), "R");
        robot.said()
    })
}

#[test]
fn a_subtree_is_halted_whole_and_starts_afresh() {
    bt! {
        tree Inner for Robot {
            sequence { effect(Say("first")), finally(Say("hook")) { action(Work::new("a", 9)) } }
        }
    }
    in_both_forms!(for Robot {
        pause_while(|r| r.alarm) { sequence { effect(Say("once")), subtree(Inner::new(), restart_after_pause) } }
    } |tree| {
        assert_eq!(around_a_pause(tree), ["once first a.start", "a.halt hook", "", "first a.start"]);
    });
}

#[test]
fn so_is_a_control() {
    struct Only;
    impl Control<Robot> for Only {
        fn start(&mut self, robot: &mut Robot, children: &mut impl Children<Robot>) -> Status {
            robot.say("control.start");
            self.tick(robot, children)
        }
        fn tick(&mut self, robot: &mut Robot, children: &mut impl Children<Robot>) -> Status {
            children.tick(0, robot)
        }
        fn halt(&mut self, robot: &mut Robot) {
            robot.say("control.halt");
        }
    }
    in_both_forms!(for Robot {
        pause_while(|r| r.alarm) { control(Only, restart_after_pause) { finally(Say("hook")) { action(Work::new("a", 9)) } } }
    } |tree| {
        let start = "control.start a.start";
        assert_eq!(around_a_pause(tree), [start, "a.halt hook control.halt", "", start]);
    });
}

#[test]
fn an_observer_hears_only_of_the_leaf() {
    struct Log(Vec<String>);
    impl Observer for Log {
        fn observe(&mut self, event: Event<'_>) {
            self.0
                .push(format!("{} {:?}", event.node().kind(), event.change));
        }
    }
    in_both_forms!(for Robot {
        pause_while(|r| r.alarm) { retry(2) { action(Work::new("a", 9)) } }
    } |tree| {
        let (mut robot, mut log) = (Robot::default(), Log(Vec::new()));
        tree.tick(&mut robot);
        for alarm in [true, false, true] {
            robot.alarm = alarm;
            tree.tick_with(&mut robot, &mut log);
            assert_eq!(tree.running_nodes().count(), if alarm { 2 } else { 3 });
        }
        tree.halt_with(&mut robot, &mut log);
        let heard = "action Halted, action Started, action Halted, retry Halted, pause_while Halted";
        assert_eq!(log.0.join(", "), heard);
        assert_eq!(robot.said(), "a.start a.halt a.start a.halt");
    });
}

/// Stops on the second ask, by when its work has come to this result.
struct Finishing(Status, u8);

impl Action<Robot, StopsSlowly> for Finishing {
    fn start(&mut self, robot: &mut Robot) -> Status {
        self.1 = 0;
        Say("start").run(robot);
        Status::Running
    }

    fn tick(&mut self, _: &mut Robot) -> Status {
        Status::Running
    }

    fn result_in_pause(&mut self, robot: &mut Robot) -> Status {
        Say("asked").run(robot);
        self.0
    }
}

impl SlowStop<Robot> for Finishing {
    fn has_stopped(&mut self, _: &mut Robot) -> bool {
        self.1 += 1;
        self.1 > 1
    }
}

#[test]
fn work_that_finishes_as_a_pause_stops_it_is_not_started_again() {
    in_both_forms!(for Robot {
        pause_while(|r| r.alarm) {
            sequence {
                action(Finishing(Status::Success, 0), slow_stop),
                inverter { action(Finishing(Status::Failure, 0), slow_stop) },
                effect(Say("last")),
                action(Finishing(Status::Running, 0), slow_stop),
            }
        }
    } |tree| {
        assert_eq!(around_a_pause(tree), ["start", "", "asked", "start"]);
        assert_eq!(around_a_pause(tree), ["", "", "asked", "last start"]);
        assert_eq!(around_a_pause(tree), ["", "", "asked", "start"]);

        let mut robot = Robot::default();
        (0..2).for_each(|_| tree.halt(&mut robot));
        assert_eq!((robot.said().as_str(), tree.is_running()), ("", false));
    });
}
