//! The world around the emulated chip: it works the switches, and judges the relays.

use cortex_m_semihosting::{debug, hprintln};
use embedded_hal::digital::{InputPin, OutputPin};
use firmware::chip::{Pin, RELAYS, SENSORS};

/// The counter's first value. It wraps 10 s in, while a timeout is running.
pub const START: u32 = 0u32.wrapping_sub(10_000);

/// When each switch is closed, in milliseconds from the start.
fn switches(time: u32) -> [(Pin, bool); 4] {
    [
        (SENSORS.full, matches!(time, 1_000..2_000 | 4_000..44_000)),
        (SENSORS.empty, matches!(time, 3_000..3_500 | 45_000..)),
        (SENSORS.hot, matches!(time, 41_000..42_100)),
        (SENSORS.reset, matches!(time, 40_000..40_100)),
    ]
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Closed {
    Nothing,
    Valve,
    Motor,
    Alarm,
}

/// Every change of the relays, to the millisecond.
const EXPECTED: &[(u32, Closed)] = &[
    // The sump drains.
    (1_000, Closed::Valve),
    (1_500, Closed::Motor),
    (3_000, Closed::Nothing),
    // The outlet is blocked, and three attempts time out.
    (4_000, Closed::Valve),
    (4_500, Closed::Motor),
    (14_500, Closed::Nothing),
    (16_500, Closed::Valve),
    (17_000, Closed::Motor),
    (27_000, Closed::Nothing),
    (29_000, Closed::Valve),
    (29_500, Closed::Motor),
    (39_500, Closed::Alarm),
    // After a reset it tries again, until the motor is hot.
    (40_000, Closed::Nothing),
    (40_001, Closed::Valve),
    (40_501, Closed::Motor),
    (41_000, Closed::Alarm),
    (41_250, Closed::Nothing),
    (42_000, Closed::Alarm),
    // The motor cools in the middle of a beep.
    (42_100, Closed::Valve),
    (42_600, Closed::Motor),
    (45_000, Closed::Nothing),
];
const END: u32 = 50_000;

pub struct Script {
    changes: usize,
    closed: Closed,
}

impl Script {
    pub const NEW: Self = Self {
        changes: 0,
        closed: Closed::Nothing,
    };

    /// Panics at the first departure from the script, and exits with success at its end.
    pub fn check_relays(&mut self, millis: u32) {
        let (time, closed) = (millis.wrapping_sub(START), closed_relay());
        if closed != self.closed {
            hprintln!("{:5} ms, counter {:10}: {:?}", time, millis, closed);
            assert_eq!(Some(&(time, closed)), EXPECTED.get(self.changes));
            self.changes += 1;
            self.closed = closed;
        }
        if time == END {
            assert_eq!(self.changes, EXPECTED.len());
            hprintln!(
                "All {} changes came on time, across the wrap.",
                self.changes
            );
            debug::exit(debug::EXIT_SUCCESS);
        }
    }
}

pub fn set_switches(millis: u32) {
    for (mut pin, closed) in switches(millis.wrapping_sub(START)) {
        let Ok(()) = pin.set_state(closed.into());
    }
}

fn closed_relay() -> Closed {
    match [RELAYS.valve, RELAYS.motor, RELAYS.alarm].map(|mut pin| pin.is_high() == Ok(true)) {
        [false, false, false] => Closed::Nothing,
        [true, false, false] => Closed::Valve,
        [false, true, false] => Closed::Motor,
        [false, false, true] => Closed::Alarm,
        several => panic!("several relays are closed: {several:?}"),
    }
}
