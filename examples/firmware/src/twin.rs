//! The controller as one would write it without a tree: an enum, and wrapping 32-bit time.

use crate::{Relay, Relays, Sensors};

#[derive(Clone, Copy)]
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
pub struct Controller {
    state: State,
    failures: u8,
    entered: u32,
}

impl Controller {
    /// At rest, with every relay taken to be open.
    pub const IDLE: Self = Self {
        state: State::Idle,
        failures: 0,
        entered: 0,
    };

    /// Makes one pass, at the time `millis` on a counter that may wrap.
    pub fn step(&mut self, sensors: Sensors, relays: &mut Relays<impl Relay>, millis: u32) {
        use State::{Beeping, BetweenBeeps, Draining, Idle, LockedOut, Pausing, Priming};

        let elapsed = millis.wrapping_sub(self.entered);
        let next = match self.state {
            Beeping if sensors.hot && elapsed >= 250 => BetweenBeeps,
            BetweenBeeps if sensors.hot && elapsed >= 750 => Beeping,
            Beeping | BetweenBeeps if sensors.hot => return,
            _ if sensors.hot => Beeping,
            Idle | Beeping | BetweenBeeps if sensors.full => {
                self.failures = 0;
                Priming
            }
            Beeping | BetweenBeeps => Idle,
            Priming if elapsed >= 500 => {
                if sensors.empty {
                    Idle
                } else {
                    Draining
                }
            }
            Draining if elapsed >= 10_000 => {
                self.failures += 1;
                match self.failures {
                    ..3 => Pausing,
                    _ if sensors.reset => Idle,
                    _ => LockedOut,
                }
            }
            Draining if sensors.empty => Idle,
            Pausing if elapsed >= 2_000 => Priming,
            LockedOut if sensors.reset => Idle,
            _ => return,
        };

        match self.state {
            Priming => relays.valve.off(),
            Draining => relays.motor.off(),
            LockedOut | Beeping => relays.alarm.off(),
            Idle | Pausing | BetweenBeeps => {}
        }
        match next {
            Priming => relays.valve.on(),
            Draining => relays.motor.on(),
            LockedOut | Beeping => relays.alarm.on(),
            Idle | Pausing | BetweenBeeps => {}
        }
        self.state = next;
        self.entered = millis;
    }
}
