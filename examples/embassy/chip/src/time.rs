//! Embassy's time, on `SysTick`. A HAL brings this, and the LM3S6965 has none.

use core::cell::RefCell;
use core::task::Waker;

use cortex_m::peripheral::syst::SystClkSource;
use cortex_m_rt::exception;
use embassy_sync::blocking_mutex::CriticalSectionMutex;
use embassy_time_driver::{Driver, time_driver_impl};
use embassy_time_queue_utils::Queue;

const CORE_HZ: u32 = 12_500_000;

/// The milliseconds so far, and the tasks that wait for a later one.
struct Millis(CriticalSectionMutex<RefCell<(u64, Queue)>>);

time_driver_impl!(static MILLIS: Millis = Millis(CriticalSectionMutex::new(RefCell::new((0, Queue::new())))));

impl Driver for Millis {
    fn now(&self) -> u64 {
        self.0.lock(|state| state.borrow().0)
    }

    fn schedule_wake(&self, at: u64, waker: &Waker) {
        self.0
            .lock(|state| state.borrow_mut().1.schedule_wake(at, waker));
    }
}

pub fn start() {
    let mut timer = cortex_m::Peripherals::take()
        .expect("this is the only call")
        .SYST;
    timer.set_clock_source(SystClkSource::Core);
    timer.set_reload(CORE_HZ / 1000 - 1);
    timer.clear_current();
    timer.enable_interrupt();
    timer.enable_counter();
}

#[exception]
fn SysTick() {
    MILLIS.0.lock(|state| {
        let (now, queue) = &mut *state.borrow_mut();
        *now += 1;
        queue.next_expiration(*now);
    });
}
