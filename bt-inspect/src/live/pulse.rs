use std::time::{Duration, Instant};

/// The signs of life by which a page tells a tree at rest from a program that is stuck.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pulse {
    last_tick_ended: Instant,
    pub(super) is_in_a_call: bool,
}

impl Pulse {
    pub(crate) fn new() -> Self {
        Self {
            last_tick_ended: Instant::now(),
            is_in_a_call: false,
        }
    }

    pub(crate) fn begin_call(&mut self) {
        self.is_in_a_call = true;
    }

    pub(crate) fn end_call(&mut self, was_tick: bool) {
        self.is_in_a_call = false;
        if was_tick {
            self.last_tick_ended = Instant::now();
        }
    }

    pub(super) fn age(self) -> Duration {
        self.last_tick_ended.elapsed()
    }
}
