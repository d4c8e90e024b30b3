//! A sump pump controller, twice: as a tree in [`tree`], and written by hand in [`twin`].

#![no_std]

pub mod chip;
pub mod tree;
pub mod twin;

use core::convert::Infallible;

use embedded_hal::digital::{InputPin, OutputPin};

/// The four switches: as pins, or as one reading of them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sensors<T = bool> {
    /// The water is at the upper float.
    pub full: T,
    /// The water is below the lower float.
    pub empty: T,
    /// The motor's thermal switch has tripped.
    pub hot: T,
    /// The reset button is down.
    pub reset: T,
}

impl<P: InputPin<Error = Infallible>> Sensors<P> {
    /// Reads each pin once, so that a whole tick sees one picture. A condition could not read a
    /// pin itself: it gets a shared reference, and `InputPin` wants a mutable one.
    pub fn read(&mut self) -> Sensors {
        let Ok(full) = self.full.is_high();
        let Ok(empty) = self.empty.is_high();
        let Ok(hot) = self.hot.is_high();
        let Ok(reset) = self.reset.is_high();
        Sensors {
            full,
            empty,
            hot,
            reset,
        }
    }
}

/// The three relays: as pins, or as their levels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Relays<T = bool> {
    /// Fills the pump with water before it starts.
    pub valve: T,
    /// Runs the pump.
    pub motor: T,
    /// Sounds the alarm.
    pub alarm: T,
}

/// Any output pin that cannot fail, as those on a microcontroller's own ports cannot.
pub trait Relay: OutputPin<Error = Infallible> {
    /// Closes the relay.
    fn on(&mut self) {
        let Ok(()) = self.set_high();
    }

    /// Opens the relay.
    fn off(&mut self) {
        let Ok(()) = self.set_low();
    }
}

impl<P: OutputPin<Error = Infallible>> Relay for P {}
