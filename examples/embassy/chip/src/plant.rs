//! A scripted tank, since nothing is wired to an emulator. Your drivers take its place.

use core::future::pending;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
use core::time::Duration;

use embassy_sync::blocking_mutex::raw::CriticalSectionRawMutex;
use embassy_sync::mutex::Mutex;
use embassy_time::{Instant, Timer};
use tank_tree::Plant;

pub static PLANT: Scripted = Scripted {
    probe: Mutex::new(Probe { pings: 0 }),
    is_valve_open: AtomicBool::new(false),
};

pub struct Scripted {
    /// The driver needs `&mut`, as most do. A future that times out is dropped, and its lock with it.
    probe: Mutex<CriticalSectionRawMutex, Probe>,
    is_valve_open: AtomicBool,
}

struct Probe {
    pings: u8,
}

impl Probe {
    /// The third ping gets no echo.
    async fn ping(&mut self) -> u8 {
        self.pings += 1;
        if self.pings == 3 {
            pending::<()>().await;
        }
        Timer::after_millis(12).await;
        self.pings * 16
    }
}

impl Plant for Scripted {
    async fn measure(&self) -> u8 {
        self.probe.lock().await.ping().await
    }

    fn set_valve(&self, is_open: bool) {
        self.is_valve_open.store(is_open, Relaxed);
    }

    fn now(&self) -> Duration {
        Duration::from_millis(Instant::now().as_millis())
    }
}

impl Scripted {
    pub fn went_by_the_script(&self) -> bool {
        let pings = self.probe.try_lock().map(|probe| probe.pings);
        matches!(pings, Ok(5)) && !self.is_valve_open.load(Relaxed)
    }
}
