//! The tree that fills a tank. It knows no chip, so a PC can compile it too.

#![no_std]

use core::pin::Pin;
use core::time::Duration;

use bt_runtime::TaskStorage;
use bt_runtime::prelude::*;

/// The hardware.
pub trait Plant: 'static {
    /// The level of the water, in percent. A probe that has a fault never answers.
    fn measure(&self) -> impl Future<Output = u8>;

    /// Opens or closes the inlet.
    fn set_valve(&self, is_open: bool);

    /// The time since the start.
    fn now(&self) -> Duration;
}

/// The context.
pub struct Tank<P: Plant> {
    /// A future outlives the tick, so what it borrows must be `'static`.
    pub plant: &'static P,
    /// The last measurement.
    pub level: u8,
}

impl<P: Plant> Clock for Tank<P> {
    fn now(&self) -> Duration {
        self.plant.now()
    }
}

/// Where the future of a measurement is kept.
pub type Reading<'a> = Pin<&'a mut TaskStorage<48, u8>>;

bt! {
    /// Fills the tank, and fails if the probe does.
    pub tree Fill<'a, P: Plant>(reading: Reading<'a>) for Tank<P> {
        sequence {
            effect(|t| t.plant.set_valve(true)),
            "while the valve is open": finally(|t| t.plant.set_valve(false)) {
                reactive_fallback {
                    "full enough": cond(|t| t.level >= 80),
                    repeat(forever, pause = 500ms) { subtree(Measure::<'a, P>::new(reading)) },
                }
            },
        }
    }
}

bt! {
    tree Measure<'a, P: Plant>(reading: Reading<'a>) for Tank<P> {
        retry(3, pause = 100ms) {
            "wait for the echo": timeout(50ms) {
                sequence {
                    let level: u8 = task(|t| t.plant.measure(), storage = reading),
                    effect(|t| t.level = *level),
                }
            }
        }
    }
}
