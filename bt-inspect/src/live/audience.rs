//! The pages that are open, which a program that ends must not leave without its last ticks.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tokio::time;

const MAX_VIEWERS: usize = 64;

pub(super) struct Audience {
    /// When each page last asked for something, by the number that it was given.
    viewers: Mutex<HashMap<u64, Instant>>,
    /// The longest that the end waits for pages, and the silence after which a page counts as closed.
    linger: Duration,
}

impl Audience {
    pub(super) fn new(linger: Duration) -> Self {
        let viewers = Mutex::default();
        Self { viewers, linger }
    }

    pub(super) fn hear_from(&self, viewer: u64) {
        let mut viewers = self.present();
        if viewers.len() < MAX_VIEWERS || viewers.contains_key(&viewer) {
            viewers.insert(viewer, Instant::now());
        }
    }

    pub(super) fn forget(&self, viewer: u64) {
        self.present().remove(&viewer);
    }

    /// Returns once every page has left, which each does when it has all of a program that has ended.
    pub(super) async fn see_off(&self) {
        let began = Instant::now();
        while !self.present().is_empty() && began.elapsed() < self.linger {
            time::sleep(Duration::from_millis(5)).await;
        }
    }

    fn present(&self) -> MutexGuard<'_, HashMap<u64, Instant>> {
        let mut viewers = self.viewers.lock().unwrap_or_else(PoisonError::into_inner);
        viewers.retain(|_, heard| heard.elapsed() < self.linger);
        viewers
    }
}
