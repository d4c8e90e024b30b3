//! A search that a bound has cut never passes for a whole one.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use bt_runtime::prelude::*;
use bt_test::{Bound, Explorer, Step, explore};

use crate::faults::{Fight, fight};
use crate::panic_of;

bt! {
    #[derive(Clone, PartialEq, Eq, Hash)]
    tree Idle<W> for W { running }
}

fn counting() -> Explorer<'static, Idle<u64>, u64> {
    explore(Idle::new(), 0).between_ticks(|ticks| *ticks += 1)
}

#[test]
fn each_bound_is_reported() {
    for (explorer, bound) in [
        (counting().max_ticks(50), Bound::Ticks(50)),
        (counting().max_states(50), Bound::States(50)),
        (counting().max_bytes(5000), Bound::Bytes(5000)),
    ] {
        let report = explorer.run().unwrap();
        assert_eq!(
            (report.is_exhaustive(), report.cut_by()),
            (false, &[bound][..])
        );
        assert!(panic_of(|| explorer.check()).starts_with(&format!("NOT EXHAUSTIVE: {bound}")));
    }
}

#[test]
fn a_bound_that_just_fits_cuts_nothing() {
    let states = fight(Fight::new()).check().states();
    let is_whole = |explorer: Explorer<'_, _, _>| explorer.run().unwrap().is_exhaustive();
    assert!(is_whole(
        fight(Fight::new())
            .max_states(states)
            .max_ticks(4)
            .max_events(1)
    ));
    assert!(!is_whole(fight(Fight::new()).max_states(states - 1)));
    assert!(!is_whole(fight(Fight::new()).max_ticks(3)));
    assert!(!is_whole(fight(Fight::new()).max_ticks(0)));
    assert!(!is_whole(fight(Fight::new()).max_events(0)));
}

#[test]
fn a_fault_is_found_within_the_bound_and_not_beyond() {
    let explorer = |ticks| {
        counting()
            .always("early", |&ticks| ticks < 9)
            .max_ticks(ticks)
    };
    assert_eq!(explorer(10).run().unwrap_err().ticks(), 10);
    assert!(!explorer(9).run().unwrap().is_exhaustive());
}

#[test]
fn a_cut_leaves_eventually_open() {
    let explorer = counting()
        .eventually("late", |&ticks| ticks > 99)
        .max_ticks(20);
    assert!(!explorer.run().unwrap().is_exhaustive());
    assert!(panic_of(|| explorer.play(&[Step::Tick])).contains("NOT EXHAUSTIVE"));
}

#[test]
fn memory_counts_what_a_world_keeps_on_the_heap() {
    let explorer = explore(Idle::new(), vec![0_u8; 100_000]).between_ticks(|log| log.push(0));
    let report = explorer.max_bytes(1_000_000).run().unwrap();
    assert!(!report.is_exhaustive() && report.states() <= 10, "{report}");
}

#[test]
fn events_can_be_limited() {
    let hits = |limit| {
        let explorer = explore(Idle::new(), 0_u32).event("hit", |hits| *hits += 1);
        explorer.always("alive", |&hits| hits < 3).max_events(limit)
    };
    assert_eq!(hits(2).check().cut_by(), [Bound::Events(2)]);
    assert_eq!(hits(3).run().unwrap_err().ticks(), 1);
}

#[test]
fn each_state_is_ticked_once() {
    let steps = Cell::new(0);
    let report = explore(Idle::new(), 0_u8)
        .event("up", |floor| *floor = (*floor + 1) % 10)
        .event("down", |floor| *floor = (*floor + 9) % 10)
        .between_ticks(|_| steps.set(steps.get() + 1))
        .check();
    // On each floor it is yet to start, running or halted. The first two tick, and the second halts.
    assert_eq!((report.states(), steps.get()), (30, 30));
}

#[test]
fn a_long_search_shows_progress() {
    let lines = RefCell::new(Vec::new());
    let explorer = explore(Idle::new(), 0)
        .between_ticks(|ticks| *ticks += 1)
        .max_states(1000);
    let explorer = explorer.progress(Duration::ZERO, |line| {
        lines.borrow_mut().push(line.to_owned());
    });
    explorer.run().unwrap();
    assert_eq!(
        lines.borrow()[0],
        "exploring: 257 states, 0 waiting, 128 ticks deep, about 0 MiB"
    );
}
