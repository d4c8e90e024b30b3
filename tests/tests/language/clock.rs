//! Clocks that go back, or stand at the end of time.

use std::time::Duration;

use bt_runtime::prelude::*;

use crate::robot::{Robot, Say, ms, ticks_at};

bt! {
    /// Each timed node in one mode. It says "over" when its wait ends.
    tree Timed(wait: Duration) for Robot {
        switch(|r| r.mode) {
            0 => on_success(Say("over")) { sleep(wait) },
            1 => delay(wait) { effect(Say("over")) },
            2 => on_failure(Say("over")) { timeout(wait) { running } },
            3 => on_success(Say("over")) { repeat(2, pause = wait) { success } },
            4 => on_failure(Say("over")) { retry(2, pause = wait) { failure } },
            5 => cooldown(wait) { subtree(SecondTime::new()) },
            _ => pipeline_sequence { rate(wait) { subtree(SecondTime::new()) }, running },
        }
    }

    tree SecondTime for Robot {
        fallback { run_once { success }, effect(Say("over")) }
    }
}

/// Asserts, for every timed node, at which of these times its wait is first found to be over.
fn assert_over_at(wait: Duration, times: &[Duration], expected: Option<usize>) {
    for mode in 0..7 {
        let (mut tree, mut robot) = (Timed::new(wait), Robot::default());
        robot.mode = mode;
        let over = times.iter().position(|&now| {
            ticks_at(&mut tree, &mut robot, &[now]);
            robot.said() == "over"
        });
        assert_eq!(over, expected, "in mode {mode}");
    }
}

#[test]
fn no_time_passes_on_a_clock_that_goes_back() {
    assert_over_at(ms(10), &[100, 0, 50, 99, 109, 110].map(ms), Some(5));
    assert_over_at(ms(10), &[Duration::MAX, ms(0), ms(10), ms(99)], None);
}

#[test]
fn no_time_passes_on_a_clock_that_stands_at_its_end() {
    assert_over_at(Duration::from_nanos(1), &[Duration::MAX; 3], None);
    assert_over_at(Duration::MAX, &[Duration::MAX; 3], None);
}

#[test]
fn a_wait_may_end_at_the_very_end() {
    let before = |length| Duration::MAX.saturating_sub(length);
    let last_moment = before(Duration::from_nanos(1));
    assert_over_at(
        ms(10),
        &[before(ms(10)), last_moment, Duration::MAX],
        Some(2),
    );
    assert_over_at(Duration::MAX, &[ms(0), last_moment, Duration::MAX], Some(2));
}

#[test]
fn a_wait_that_would_end_later_never_does() {
    assert_over_at(Duration::MAX, &[ms(1), ms(2), Duration::MAX], None);
}

#[test]
fn a_wait_of_no_length_is_over_whatever_the_clock_does() {
    let mut tree = bt! { sequence { sleep(0ms), timeout(0ms) { running } } };
    let times = [Duration::MAX, ms(0), ms(5), ms(5)];
    assert_eq!(ticks_at(&mut tree, &mut Robot::default(), &times), "RFRF");
}
