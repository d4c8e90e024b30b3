//! Keeps the workers out of ROS 2 once the process exits.
//!
//! A node can outlive `main`, as after `process::exit` or in a `static`. The middleware then frees
//! its own statics, and a worker that went on would use them.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::{Duration, Instant};

/// A worker notices within one sleep, but a busy machine may keep it waiting.
const LONGEST_WAIT: Duration = Duration::from_secs(10);

static IS_EXITING: AtomicBool = AtomicBool::new(false);
static WORKERS_AT_LARGE: AtomicUsize = AtomicUsize::new(0);

unsafe extern "C" {
    safe fn atexit(handler: extern "C" fn()) -> c_int;
}

/// Stands for the worker of one node.
pub(super) struct ExitGuard(());

impl ExitGuard {
    pub(super) fn new() -> Self {
        WORKERS_AT_LARGE.fetch_add(1, SeqCst);
        // Handlers run last first, so this comes before the end of the statics that the node has made.
        atexit(wait_for_workers);
        Self(())
    }

    /// Never returns if the process is exiting.
    #[expect(
        clippy::unused_self,
        reason = "only a worker that is counted may call it"
    )]
    pub(super) fn rest_if_exiting(&self) {
        if IS_EXITING.load(SeqCst) {
            WORKERS_AT_LARGE.fetch_sub(1, SeqCst);
            loop {
                thread::park();
            }
        }
    }
}

impl Drop for ExitGuard {
    fn drop(&mut self) {
        WORKERS_AT_LARGE.fetch_sub(1, SeqCst);
    }
}

extern "C" fn wait_for_workers() {
    let (began, is_first) = (Instant::now(), !IS_EXITING.swap(true, SeqCst));
    while is_first && WORKERS_AT_LARGE.load(SeqCst) > 0 && began.elapsed() < LONGEST_WAIT {
        thread::sleep(Duration::from_millis(1));
    }
}
