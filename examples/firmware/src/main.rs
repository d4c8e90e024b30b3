//! Ticks the tree from a timer interrupt, through a scripted day that spans the counter's wrap.

#![no_std]
#![no_main]

mod script;

use cortex_m_rt::{entry, exception};
use firmware::chip::{self, Pin, RELAYS, SENSORS};
use firmware::tree::Controller;
use panic_semihosting as _;

use script::Script;

#[entry]
fn main() -> ! {
    let core = cortex_m::Peripherals::take().expect("this is the only call");
    chip::start(core.SYST);
    loop {
        cortex_m::asm::wfi();
    }
}

#[exception]
fn SysTick() {
    // cortex-m-rt turns each of these into a safe `&mut`, as a handler is never entered twice.
    static mut CONTROLLER: Controller<Pin> = Controller::IDLE;
    static mut MILLIS: u32 = script::START;
    static mut SCRIPT: Script = Script::NEW;

    let (mut sensors, mut relays) = (SENSORS, RELAYS);
    script::set_switches(*MILLIS);
    CONTROLLER.step(sensors.read(), &mut relays, *MILLIS);
    SCRIPT.check_relays(*MILLIS);
    *MILLIS = MILLIS.wrapping_add(1);
}
