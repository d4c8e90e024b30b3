//! The controller as a tree.

use bt_runtime::WrappingClock;
use bt_runtime::prelude::*;

use crate::{Relay, Relays, Sensors};

bt! {
    /// Drains a full sump, in up to three attempts, and else sounds the alarm until it is reset.
    /// A hot motor interrupts all of that, and beeps until it has cooled.
    #[wrapping_clock]
    const tree Sump<R: Relay> for Frame<'_, R> {
        reactive_fallback {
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
    millis: u32,
}

impl<R> WrappingClock for Frame<'_, R> {
    const HZ: u32 = 1000;

    fn count(&self) -> u32 {
        self.millis
    }
}

/// The tree, behind the same interface as its twin.
pub struct Controller<R: Relay>(Sump<R>);

impl<R: Relay> Controller<R> {
    /// At rest, with every relay taken to be open.
    pub const IDLE: Self = Self(Sump::new());

    /// Makes one pass, at the time `millis` on a counter that may wrap.
    pub fn step(&mut self, sensors: Sensors, relays: &mut Relays<R>, millis: u32) {
        self.0.tick(&mut Frame {
            sensors,
            relays,
            millis,
        });
    }
}
