//! The controller as one would write it without a tree, tuned for size.
//!
//! It uses what a macro cannot know: each state closes at most one relay and has at most one wait,
//! so all changes of state share their code.

use crate::{Relay, Relays, Sensors};

#[derive(Clone, Copy, PartialEq)]
enum State {
    Idle,
    Priming,
    Draining,
    Pausing,
    LockedOut,
    Beeping,
    BetweenBeeps,
}

/// The state machine.
#[derive(Clone, Copy)]
pub struct Controller {
    state: State,
    attempts_left: u8,
    wait_ends: u32,
}

impl Controller {
    /// At rest, with every relay taken to be open.
    pub const IDLE: Self = Self {
        state: State::Idle,
        attempts_left: 0,
        wait_ends: 0,
    };

    /// Makes one pass, at the time `millis` on a counter that may wrap.
    #[expect(clippy::match_same_arms, reason = "joined, they take more flash")]
    pub fn step(&mut self, sensors: Sensors, relays: &mut Relays<impl Relay>, millis: u32) {
        use State::{Beeping, BetweenBeeps, Draining, Idle, LockedOut, Pausing, Priming};

        let is_over = millis.wrapping_sub(self.wait_ends) < 1 << 31;
        let mut attempts_left = self.attempts_left;
        let (next, wait) = if sensors.hot {
            match self.state {
                Beeping | BetweenBeeps if !is_over => return,
                Beeping => (BetweenBeeps, 750),
                _ => (Beeping, 250),
            }
        } else {
            match self.state {
                Idle | Beeping | BetweenBeeps if sensors.full => {
                    attempts_left = 2;
                    (Priming, 500)
                }
                Idle | Beeping | BetweenBeeps => (Idle, 0),
                Draining if is_over && attempts_left > 0 => {
                    attempts_left -= 1;
                    (Pausing, 2_000)
                }
                Priming | Pausing if !is_over => return,
                Pausing => (Priming, 500),
                Draining if !is_over && !sensors.empty => return,
                Priming if !sensors.empty => (Draining, 10_000),
                Draining if is_over && !sensors.reset => (LockedOut, 0),
                LockedOut if !sensors.reset => return,
                _ => (Idle, 0),
            }
        };

        *self = Self {
            state: next,
            attempts_left,
            wait_ends: millis.wrapping_add(wait),
        };
        relays.valve.off();
        relays.motor.off();
        relays.alarm.off();
        match next {
            Priming => relays.valve.on(),
            Draining => relays.motor.on(),
            LockedOut | Beeping => relays.alarm.on(),
            Idle | Pausing | BetweenBeeps => {}
        }
    }
}
