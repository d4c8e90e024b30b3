//! The recorder's limit, checked against what is really allocated.

mod trees;

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use bt_inspect::Inspector;
use bt_runtime::prelude::*;
use trees::{Dice, Station};

struct Counting;

thread_local! {
    static LIVE: Cell<isize> = const { Cell::new(0) };
    static PEAK: Cell<isize> = const { Cell::new(0) };
}

// SAFETY: every call goes on to `System` unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LIVE.set(LIVE.get() + layout.size().cast_signed());
        PEAK.set(PEAK.get().max(LIVE.get()));
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE.set(LIVE.get() - layout.size().cast_signed());
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_long_run_stays_within_the_limit() {
    for limit in [30_000, 50_000, 100_000] {
        let mut tree = Inspector::new(Station::new()).keep_bytes(limit);
        let mut dice = Dice::seeded(1);
        let before = LIVE.get();
        PEAK.set(before);

        for _ in 0..20_000 {
            tree.tick(&mut dice);
        }

        let used = (PEAK.get() - before).cast_unsigned();
        assert!(
            (limit / 4..=limit).contains(&used),
            "{used} bytes of {limit}"
        );
        assert!(tree.replay().dropped_ticks() > 10_000);
    }
}
