//! Just enough of a HAL for the LM3S6965 that QEMU emulates. Your chip's HAL takes its place.

use core::convert::Infallible;
use core::ptr;

use cortex_m::peripheral::{SYST, syst::SystClkSource};
use embedded_hal::digital::{ErrorType, InputPin, OutputPin};

use crate::{Relays, Sensors};

const CORE_HZ: u32 = 12_500_000;
const PORT_B: usize = 0x4000_5000;

/// How the switches are wired.
pub const SENSORS: Sensors<Pin> = Sensors {
    full: Pin(0),
    empty: Pin(1),
    hot: Pin(2),
    reset: Pin(3),
};

/// How the relays are wired.
pub const RELAYS: Relays<Pin> = Relays {
    valve: Pin(4),
    motor: Pin(5),
    alarm: Pin(6),
};

/// Sets up the pins, and raises `SysTick` once a millisecond from now on.
pub fn start(mut timer: SYST) {
    // Nothing is wired to an emulator, so the switches are outputs too, for the firmware to set.
    // SAFETY: this is the port's direction register.
    unsafe { register(0x400).write_volatile(0x7f) };

    timer.set_clock_source(SystClkSource::Core);
    timer.set_reload(CORE_HZ / 1000 - 1);
    timer.clear_current();
    timer.enable_interrupt();
    timer.enable_counter();
}

fn register(offset: usize) -> *mut u32 {
    ptr::with_exposed_provenance_mut(PORT_B + offset)
}

/// A pin of port B.
pub struct Pin(u8);

impl Pin {
    /// The address of the data register selects the pins that an access touches.
    fn data(&self) -> *mut u32 {
        register(4 << self.0)
    }
}

impl ErrorType for Pin {
    type Error = Infallible;
}

impl InputPin for Pin {
    fn is_high(&mut self) -> Result<bool, Infallible> {
        // SAFETY: this is the port's data register.
        Ok(unsafe { self.data().read_volatile() } != 0)
    }

    fn is_low(&mut self) -> Result<bool, Infallible> {
        self.is_high().map(|high| !high)
    }
}

impl OutputPin for Pin {
    fn set_high(&mut self) -> Result<(), Infallible> {
        // SAFETY: this is the port's data register, and the write leaves other pins alone.
        unsafe { self.data().write_volatile(0xff) };
        Ok(())
    }

    fn set_low(&mut self) -> Result<(), Infallible> {
        // SAFETY: as above.
        unsafe { self.data().write_volatile(0) };
        Ok(())
    }
}
