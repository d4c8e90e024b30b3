//! Saves a running tree into a buffer, without an allocator, and goes on from that save.

#![no_std]
#![no_main]

mod mission;

use cortex_m_rt::entry;
use cortex_m_semihosting::{debug, hprintln};
use panic_semihosting as _;

#[entry]
fn main() -> ! {
    let (mission, _) = mission::until_the_save();
    let mut buffer = [0; 128];
    let save = postcard::to_slice(&mission, &mut buffer).expect("the save fits");
    mission::assert_goes_on(postcard::from_bytes(save).expect("the save opens"));
    hprintln!("The mission went on from these bytes: {:?}", save);
    debug::exit(debug::EXIT_SUCCESS);
    unreachable!("QEMU has exited")
}
