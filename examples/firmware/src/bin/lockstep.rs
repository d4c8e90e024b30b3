//! Shows that the twin is one: under random switches, its relays match the tree's at every step.

#![no_std]
#![no_main]

use core::convert::Infallible;

use cortex_m_rt::entry;
use cortex_m_semihosting::{debug, hprintln};
use embedded_hal::digital::{ErrorType, OutputPin};
use fastrand::Rng;
use firmware::{Relays, Sensors, tree, twin};
use panic_semihosting as _;

const STEPS: u32 = 200_000;

#[entry]
fn main() -> ! {
    let (mut tree, mut twin) = (tree::Controller::IDLE, twin::Controller::IDLE);
    let (mut of_tree, mut of_twin) = <(Relays<Level>, Relays<Level>)>::default();
    let mut random = Rng::with_seed(1);
    let (mut millis, mut hot) = (0u32, false);
    for step in 0..STEPS {
        // Quarters of a second land exactly on deadlines, and rare leaps make the counter wrap.
        millis = millis.wrapping_add(match random.u8(..) {
            0 => random.u32(..u32::MAX / 2),
            1..128 => 250 * random.u32(..8),
            _ => random.u32(..3000),
        });
        hot ^= random.u8(..) < if hot { 50 } else { 5 };
        let [full, empty, reset] = [100, 10, 40].map(|odds| random.u8(..) < odds);
        let sensors = Sensors {
            full,
            empty,
            hot,
            reset,
        };
        tree.step(sensors, &mut of_tree, millis);
        twin.step(sensors, &mut of_twin, millis);
        assert_eq!(of_tree, of_twin, "at step {step}, on {sensors:?}");
    }
    hprintln!("The tree and its twin agreed for {} random steps.", STEPS);
    debug::exit(debug::EXIT_SUCCESS);
    unreachable!("QEMU has exited")
}

#[derive(Debug, Default, PartialEq)]
struct Level(bool);

impl ErrorType for Level {
    type Error = Infallible;
}

impl OutputPin for Level {
    fn set_high(&mut self) -> Result<(), Infallible> {
        self.0 = true;
        Ok(())
    }

    fn set_low(&mut self) -> Result<(), Infallible> {
        self.0 = false;
        Ok(())
    }
}
