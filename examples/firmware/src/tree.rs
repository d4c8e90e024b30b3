//! The controller as a tree.

use core::time::Duration;

use bt_runtime::prelude::*;

use crate::{Relay, Relays, Sensors};

bt! {
    /// Drains a full sump, in up to three attempts, and else sounds the alarm until it is reset.
    /// A hot motor interrupts all of that, and beeps until it has cooled.
    const tree Sump<R: Relay> for Frame<'_, R> {
        reactive_fallback(halt_first) {
            "cool down": guard(|f| f.sensors.hot) {
                repeat(forever, pause = 750ms) {
                    sequence {
                        effect(|f| f.relays.alarm.on()),
                        finally(|f| f.relays.alarm.off()) { sleep(250ms) },
                    }
                }
            },
            sequence {
                cond(|f| f.sensors.full),
                fallback {
                    retry(3, pause = 2s) {
                        sequence {
                            effect(|f| f.relays.valve.on()),
                            "prime": finally(|f| f.relays.valve.off()) { sleep(500ms) },
                            effect(|f| f.relays.motor.on()),
                            "drain": finally(|f| f.relays.motor.off()) {
                                timeout(10s) { action(|f| until(f.sensors.empty)) }
                            },
                        }
                    },
                    sequence {
                        effect(|f| f.relays.alarm.on()),
                        "lock out": finally(|f| f.relays.alarm.off()) {
                            action(|f| until(f.sensors.reset))
                        },
                    },
                },
            },
        }
    }
}

fn until(done: bool) -> Status {
    if done {
        Status::Success
    } else {
        Status::Running
    }
}

/// The context of one tick.
struct Frame<'a, R> {
    sensors: Sensors,
    relays: &'a mut Relays<R>,
    now: Duration,
}

impl<R> Clock for Frame<'_, R> {
    fn now(&self) -> Duration {
        self.now
    }
}

/// Widens a millisecond counter that wraps after 49.7 days into a time that never goes back.
struct Uptime {
    millis: u32,
    total: Duration,
}

impl Uptime {
    /// Has to be called at least once per wrap.
    fn advance_to(&mut self, millis: u32) -> Duration {
        // Converting only the step keeps the division in 32 bits, which this core has in hardware.
        let step = Duration::from_millis(millis.wrapping_sub(self.millis).into());
        self.millis = millis;
        self.total = self.total.saturating_add(step);
        self.total
    }
}

/// The tree and its clock.
pub struct Controller<R: Relay> {
    tree: Sump<R>,
    uptime: Uptime,
}

impl<R: Relay> Controller<R> {
    /// At rest, with every relay taken to be open.
    pub const IDLE: Self = Self {
        tree: Sump::new(),
        uptime: Uptime {
            millis: 0,
            total: Duration::ZERO,
        },
    };

    /// Makes one pass, at the time `millis` on a counter that may wrap.
    pub fn step(&mut self, sensors: Sensors, relays: &mut Relays<R>, millis: u32) {
        let now = self.uptime.advance_to(millis);
        self.tree.tick(&mut Frame {
            sensors,
            relays,
            now,
        });
    }
}
