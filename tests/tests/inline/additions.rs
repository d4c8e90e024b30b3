//! Slow stops, `Due`, pauses, choice and wrapping clocks work through inline trees.

use std::time::Duration;

use bt_runtime::prelude::*;
use bt_runtime::{Change, Due, Event, Host, Observer, SlowStop, WrappingClock};

use crate::robot::{Robot, Say, Work, in_both_forms, ms, ticks, ticks_at};

/// Has stopped once the battery is empty.
struct Brake;

impl Action<Robot, bt_runtime::StopsSlowly> for Brake {
    fn tick(&mut self, _: &mut Robot) -> Status {
        Status::Running
    }

    fn halt(&mut self, robot: &mut Robot) {
        robot.say("brake");
    }
}

impl SlowStop<Robot> for Brake {
    fn has_stopped(&mut self, robot: &mut Robot) -> bool {
        robot.battery == 0
    }
}

bt! {
    inline tree Drive for Robot { on_halted(Say("hook")) { #[uses(wheels)] action(Brake, slow_stop) } }
    inline tree Coast for Robot {
        action(|_| Status::Running, halt = |r| r.say("coast"), stopped = |r| r.battery == 0)
    }
    inline tree Flee for Robot { guard(|r| r.alarm) { #[uses(wheels)] action(Work::new("flee", 9)) } }
    tree Boxed for Robot { inline(Coast::new()) }
    inline tree Outer for Robot { subtree(Boxed::new(), slow_stop) }
}

#[test]
fn an_action_in_one_tree_waits_for_a_slow_stop_in_another() {
    in_both_forms!(for Robot {
        reactive_fallback(halt_first) { inline(Flee::new()), inline(Drive::new(), on = |r| r) }
    } |tree| {
        let mut robot = Robot::with_battery(1);
        tree.tick(&mut robot);
        robot.alarm = true;
        assert_eq!(ticks(tree, &mut robot, 2), "RR");
        assert_eq!(robot.said(), "brake");
        robot.battery = 0;
        tree.tick(&mut robot);
        assert_eq!(robot.said(), "hook flee.start");
    });
}

#[derive(Default)]
struct Changes(Vec<String>);

impl Observer for Changes {
    fn observe(&mut self, event: Event<'_>) {
        let path: Vec<_> = event.path.nodes().map(bt_runtime::Node::kind).collect();
        if event.change != Change::Started {
            self.0
                .push(format!("{} {:?}", path.join("/"), event.change));
        }
    }
}

#[test]
fn a_caller_is_a_slow_stop_without_a_word_and_observers_hear_the_stop() {
    let (mut tree, mut robot) = (Boxed::new(), Robot::with_battery(1));
    let mut changes = Changes::default();
    tree.tick(&mut robot);
    tree.halt_with(&mut robot, &mut changes);
    assert!(tree.is_running());
    robot.battery = 0;
    tree.halt_with(&mut robot, &mut changes);
    let expected = [
        "inline/action Stopping",
        "inline Stopping",
        "inline/action Halted",
        "inline Halted",
    ];
    assert_eq!(changes.0, expected);
    assert_eq!(robot.said(), "coast");
}

#[test]
fn a_subtree_inside_may_stop_slowly() {
    in_both_forms!(for Robot { inline(Outer::new(), on = |r| r) } |tree| {
        let mut robot = Robot::with_battery(1);
        tree.tick(&mut robot);
        tree.halt(&mut robot);
        assert!(tree.is_running());
        robot.battery = 0;
        tree.halt(&mut robot);
        assert!(!tree.is_running());
        assert_eq!(robot.said(), "coast");
    });
}

#[test]
fn what_is_due_inside_reaches_the_host() {
    bt! {
        tree Nap for Robot { sleep(30ms) }
        inline tree Waits for Robot {
            parallel {
                action(|_| Status::Running, due = |r| Due::After(ms(r.mode.into()))),
                timeout(50ms) { wait_until(|r| r.alarm) },
                subtree(Nap::new()),
            }
        }
    }
    in_both_forms!(for Robot { inline(Waits::new(), on = |r| r) } |tree| {
        let mut robot = Robot::default();
        let mut due_at = |now, wanted| {
            (robot.now, robot.mode) = (ms(now), wanted);
            tree.tick(&mut robot);
            tree.tick_scheduled(&mut robot).1
        };
        assert_eq!(due_at(0, 7), Due::After(ms(7)));
        assert_eq!(due_at(10, 99), Due::After(ms(20)));
        assert_eq!(due_at(35, 99), Due::After(ms(15)));

        let mut changes = Changes::default();
        robot.alarm = true;
        tree.tick_hosted(&mut robot, Host::new().observer(&mut changes));
        assert_eq!(changes.0, ["inline/wait_until Succeeded", "inline/timeout Succeeded"]);
    });
}

#[test]
fn under_a_pause_it_keeps_its_place_and_its_timers_stand_still() {
    bt! {
        inline tree Job for Robot {
            sequence { effect(Say("first")), timeout(10ms) { action(Work::new("w", 99)) } }
        }
    }
    in_both_forms!(for Robot { pause_while(|r| r.alarm) { inline(Job::new()) } } |tree| {
        let mut robot = Robot::default();
        ticks_at(tree, &mut robot, &[ms(0)]);
        robot.alarm = true;
        ticks_at(tree, &mut robot, &[ms(4), ms(50)]);
        robot.alarm = false;
        assert_eq!(ticks_at(tree, &mut robot, &[ms(100), ms(105), ms(106)]), "RRF");
        assert_eq!(robot.said(), "first w.start w.halt w.start w.tick w.halt");
    });
}

#[test]
fn scores_and_draws_are_made_inside_and_outside() {
    const EAGER: f32 = 0.5;
    bt! {
        inline tree Idle(weight: f32) for Robot {
            random_fallback(|r| r.mode) { weight => effect(Say("whistle")), |_| 1.0 => effect(Say("yawn")) }
        }
        inline tree Needs for Robot {
            utility(halt_first, inertia = EAGER) {
                |r| f32::from(r.battery) => action(Work::new("eat", 9)),
                1.0 => inline(Idle::new(3.0)),
            }
        }
    }
    in_both_forms!(for Robot {
        utility(halt_first) { |r| f32::from(r.alarm) => inline(Flee::new()), 0.5 => inline(Needs::new(), on = |r| r) }
    } |tree| {
        let mut robot = Robot::default();
        for (draw, battery, alarm) in [(0, 0, false), (u32::MAX, 0, false), (0, 2, false), (0, 2, true)] {
            (robot.mode, robot.battery, robot.alarm) = (draw, battery, alarm);
            tree.tick(&mut robot);
        }
        assert_eq!(robot.said(), "whistle yawn eat.start eat.halt flee.start");
    });
}

struct Chip {
    count: u32,
    robot: Robot,
}

impl WrappingClock for Chip {
    const HZ: u32 = 1000;

    fn count(&self) -> u32 {
        self.count
    }
}

#[test]
fn each_tree_has_its_own_sort_of_clock() {
    bt! {
        #[wrapping_clock]
        inline tree Blink for Chip { sleep(10ms) }
        inline tree Exact for Robot { sleep(10ms) }

        tree Plain for Chip { inline(Blink::new()) }
        #[wrapping_clock]
        tree Mixed for Chip { timeout(20ms) { inline(Exact::new(), on = |chip| &mut chip.robot) } }
    }
    assert_eq!(
        (size_of::<Plain>(), size_of::<Mixed>()),
        (1 + 4, 1 + 4 + 12)
    );

    let (count, robot) = (u32::MAX - 3, Robot::default());
    let (mut plain, mut mixed, mut chip) = (Plain::new(), Mixed::new(), Chip { count, robot });
    let mut expression = bt! { inline(Blink::new()) };
    let mut tick_all = |count, now: Duration| {
        (chip.count, chip.robot.now) = (count, now);
        let trees: [&mut dyn Behavior<Chip>; 3] = [&mut plain, &mut expression, &mut mixed];
        trees
            .map(|mut tree| ticks(&mut tree, &mut chip, 1))
            .concat()
    };
    assert_eq!(tick_all(count, ms(0)), "RRR");
    assert_eq!(tick_all(5, ms(9)), "RRR");
    assert_eq!(tick_all(6, ms(9)), "SSR");
    assert_eq!(tick_all(7, ms(10)), "RRS");
}
