//! Counts and durations, as literals, values and closures.

use std::time::Duration;

use bt_runtime::prelude::*;

use crate::robot::{Robot, Say, Work, in_both_forms, ms, ticks, ticks_at};

const NANO: Duration = Duration::from_nanos(1);

#[test]
fn duration_literals_are_exact() {
    in_both_forms!(for Robot {
        switch(|r| r.mode) {
            0 => sleep(7us),
            1 => sleep(250ms),
            2 => sleep(1.5s),
            3 => sleep(2min),
            4 => sleep(0.1s),
            5 => sleep(1_000.001ms),
            6 => sleep(0.25min),
            _ => sleep(5_000_000_000.000_001s),
        }
    } |tree| {
        let micros = [
            7, 250_000, 1_500_000, 120_000_000, 100_000, 1_000_001, 15_000_000,
            5_000_000_000_000_001,
        ];
        let mut robot = Robot::default();
        for (mode, length) in (0..).zip(micros.map(Duration::from_micros)) {
            robot.mode = mode;
            let times = [ms(0), length.saturating_sub(NANO), length];
            assert_eq!(ticks_at(tree, &mut robot, &times), "RRS", "{length:?}");
        }
    });
}

#[test]
fn a_count_or_a_duration_is_any_value_of_its_type() {
    const ROUNDS: u32 = 2;
    const PAUSE: Duration = ms(5);
    in_both_forms!(for Robot {
        sequence {
            repeat(ROUNDS + 1, pause = PAUSE * 2) { effect(Say("a")) },
            sleep(Duration::from_millis(3)),
            repeat(ROUNDS, pause = ms(1)) { effect(Say("b")) },
        }
    } |tree| {
        let mut robot = Robot::default();
        let times = [0, 9, 10, 20, 22, 23, 24].map(ms);
        assert_eq!(ticks_at(tree, &mut robot, &times), "RRRRRRS");
        assert_eq!(robot.said(), "a a a b b");
    });
}

#[test]
fn parameters_and_locals_are_counts_and_durations() {
    bt! {
        tree Knock(tries: u32, pause: Duration) for Robot {
            retry(tries, pause = pause) { timeout(pause) { running } }
        }
    }
    let (tries, pause) = (2, ms(5));
    let mut expression = bt! { retry(tries, pause = pause) { timeout(pause) { running } } };
    let (mut robot, times) = (Robot::default(), [0, 5, 10, 14, 15].map(ms));
    assert_eq!(
        ticks_at(&mut Knock::new(tries, pause), &mut robot, &times),
        "RRRRF"
    );
    assert_eq!(ticks_at(&mut expression, &mut robot, &times), "RRRRF");
}

#[test]
fn a_count_is_asked_once_when_a_run_begins() {
    in_both_forms!(for Robot {
        repeat(|r| { r.say("count"); r.mode }) { effect(Say("round")) }
    } |tree| {
        let mut robot = Robot::default();
        robot.mode = 3;
        assert_eq!(ticks(tree, &mut robot, 1), "R");
        robot.mode = 1;
        assert_eq!(ticks(tree, &mut robot, 3), "RSS");
        assert_eq!(robot.said(), "count round round round count round");
        robot.mode = 0;
        assert_eq!(ticks(tree, &mut robot, 1), "S");
        assert_eq!(robot.said(), "count");
    });
}

#[test]
fn retry_and_recovery_ask_once_too() {
    in_both_forms!(for Robot {
        fallback {
            retry(|r| { r.say("tries"); 2 }) { inverter { effect(Say("try")) } },
            recovery(|r| { r.say("repairs"); 2 }) { failure, effect(Say("repair")) },
        }
    } |tree| {
        let mut robot = Robot::default();
        assert_eq!(ticks(tree, &mut robot, 2), "RF");
        assert_eq!(robot.said(), "tries try try repairs repair repair");
    });
}

fn asked(robot: &mut Robot, node: &str) -> Duration {
    robot.say(format!("{node}@{}", robot.now.as_millis()));
    ms(10)
}

#[test]
fn a_duration_is_asked_once_when_its_wait_begins() {
    in_both_forms!(for Robot {
        sequence {
            sleep(|r| asked(r, "sleep")),
            delay(|r| asked(r, "delay")) { success },
            timeout(|r| asked(r, "timeout")) { running },
        }
    } |tree| {
        let mut robot = Robot::default();
        let times = [0, 9, 10, 19, 20, 29, 30].map(ms);
        assert_eq!(ticks_at(tree, &mut robot, &times), "RRRRRRF");
        assert_eq!(robot.said(), "sleep@0 delay@10 timeout@20");
    });
}

#[test]
fn a_cooldown_is_asked_when_its_child_finishes() {
    in_both_forms!(for Robot {
        cooldown(|r| asked(r, "cooldown")) { action(Work::new("a", 2)) }
    } |tree| {
        let mut robot = Robot::default();
        assert_eq!(ticks_at(tree, &mut robot, &[0, 5, 14, 15].map(ms)), "RSFR");
        assert_eq!(robot.said(), "a.start a.tick cooldown@5 a.start");
    });
}

#[test]
fn a_rate_is_asked_when_its_child_succeeds() {
    in_both_forms!(for Robot {
        pipeline_sequence { rate(|r| asked(r, "rate")) { effect(Say("plan")) }, running }
    } |tree| {
        let mut robot = Robot::default();
        assert_eq!(ticks_at(tree, &mut robot, &[0, 9, 10].map(ms)), "RRR");
        assert_eq!(robot.said(), "plan rate@0 plan rate@10");
    });
}

#[test]
fn each_pause_is_asked_anew_so_that_it_can_grow() {
    bt! {
        tree BackOff for Robot {
            let pause: Duration = ms(5);
            retry(3, pause = |r| { r.say("pause"); self.pause *= 2; self.pause }) {
                effect(|r| { r.say(r.now.as_millis()); false })
            }
        }
    }
    let mut robot = Robot::default();
    let times = [0, 9, 10, 29, 30].map(ms);
    assert_eq!(ticks_at(&mut BackOff::new(), &mut robot, &times), "RRRRF");
    assert_eq!(robot.said(), "0 pause 10 pause 30");
}

#[test]
fn counts_are_exact_on_both_sides_of_each_integer_width() {
    fn rounds(tree: &mut impl Behavior<u32>) -> u32 {
        let mut rounds = 0;
        while tree.tick(&mut rounds) == Status::Running && rounds < 100_000 {}
        rounds
    }
    macro_rules! assert_exact {
        ($($count:tt)*) => {$(
            let mut tree = bt! { for u32 { repeat($count) { effect(|n| *n += 1) } } };
            assert_eq!([rounds(&mut tree), rounds(&mut tree)], [$count; 2]);
            let mut tree = bt! { for u32 { recovery($count) { failure, effect(|n| *n += 1) } } };
            assert_eq!([rounds(&mut tree), rounds(&mut tree)], [$count; 2]);
        )*};
    }
    assert_exact!(1 2 4 5 255 256 257 65_535 65_536 65_537);
}

#[test]
fn a_million_repairs_in_one_tick_take_no_stack() {
    fn fail(calls: &mut u32) -> Status {
        *calls += 1;
        Status::Failure
    }
    // With this many actions, a tick is several functions.
    in_both_forms!(for u32 {
        recovery(1_000_000) {
            fallback { action(fail), action(fail) },
            inverter { fallback { action(fail), action(fail) } },
        }
    } |tree| {
        let mut calls = 0;
        assert_eq!(tree.tick(&mut calls), Status::Failure);
        assert_eq!(calls, 4_000_002);
    });
}

#[test]
fn the_largest_counts_and_endless_loops_overflow_nothing() {
    in_both_forms!(for u32 {
        parallel {
            repeat(4_294_967_295) { effect(|n| *n += 1) },
            repeat(u32::MAX) { effect(|n| *n += 1) },
            retry(|_| u32::MAX) { effect(|n| { *n += 1; false }) },
            repeat(forever) { effect(|n| *n += 1) },
            retry(forever) { effect(|n| { *n += 1; false }) },
            recovery(u32::MAX) { cond(|n| *n == 0), sequence(stepwise) { success, success } },
        }
    } |tree| {
        let mut rounds = 0;
        assert!((0..70_000).all(|_| tree.tick(&mut rounds) == Status::Running));
        assert_eq!(rounds, 5 * 70_000);
    });
}
