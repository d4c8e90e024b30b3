//! A whole firmware around its parent's `Controller`, with no script, no printing and no panics.

use cortex_m_rt::{entry, exception};
use firmware::chip::{self, RELAYS, SENSORS};

use crate::Controller;

#[entry]
fn main() -> ! {
    if let Some(core) = cortex_m::Peripherals::take() {
        chip::start(core.SYST);
    }
    loop {
        cortex_m::asm::wfi();
    }
}

#[exception]
fn SysTick() {
    static mut CONTROLLER: Controller = Controller::IDLE;
    static mut MILLIS: u32 = 0;

    let (mut sensors, mut relays) = (SENSORS, RELAYS);
    CONTROLLER.step(sensors.read(), &mut relays, *MILLIS);
    *MILLIS = MILLIS.wrapping_add(1);
}

/// Calls a function that does not exist, so the image links only if no path leads to a panic.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    unsafe extern "C" {
        safe fn this_image_can_panic() -> !;
    }
    this_image_can_panic()
}
