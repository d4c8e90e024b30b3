//! Sends the trace out on the first serial port, which QEMU needs no setting up for.

use core::ptr;

use bt_runtime::TraceRing;
use embassy_time::Timer;

const DATA: usize = 0x4000_c000;
const FLAGS: usize = 0x4000_c018;
const IS_FULL: u32 = 1 << 5;

pub static TRACE: TraceRing<128> = TraceRing::new();

#[embassy_executor::task]
pub async fn send_trace() {
    loop {
        flush();
        Timer::after_millis(20).await;
    }
}

pub fn flush() {
    while let &[byte] = TRACE.read(&mut [0]) {
        // SAFETY: these are the port's registers, and nothing else uses it.
        unsafe {
            while ptr::with_exposed_provenance::<u32>(FLAGS).read_volatile() & IS_FULL != 0 {}
            ptr::with_exposed_provenance_mut::<u32>(DATA).write_volatile(byte.into());
        }
    }
}
