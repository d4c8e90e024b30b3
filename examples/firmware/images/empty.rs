//! The image with no controller, whose size is taken off that of the others.

#![no_std]
#![no_main]

mod image;

use firmware::chip::Pin;
use firmware::{Relays, Sensors};

struct Controller;

impl Controller {
    const IDLE: Self = Self;

    #[expect(clippy::unused_self, reason = "the other controllers take it")]
    fn step(&mut self, _: Sensors, _: &mut Relays<Pin>, millis: u32) {
        // The counter is common to all images, and would be optimized out of this one.
        core::hint::black_box(millis);
    }
}
