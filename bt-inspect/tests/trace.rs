//! A trace, from the ring on a chip to the recorder on a PC.

use std::time::Duration;

use bt_inspect::{Recorder, State, TraceError, TraceReader};
use bt_runtime::prelude::*;
use bt_runtime::{Event, Observer, TraceRing, Traced};
use fastrand::Rng;

struct Chip {
    dice: Rng,
    now: Duration,
}

impl Chip {
    fn new(seed: u64) -> Self {
        Self {
            dice: Rng::with_seed(seed),
            now: Duration::ZERO,
        }
    }

    fn work(&mut self) -> Status {
        [
            Status::Running,
            Status::Running,
            Status::Success,
            Status::Failure,
        ][self.dice.usize(..4)]
    }
}

impl Clock for Chip {
    fn now(&self) -> Duration {
        self.now
    }
}

bt! {
    tree Move for Chip {
        timeout(3ms) { action(Chip::work, halt = |_| (), stopped = |c| c.dice.bool()) }
    }
}

bt! {
    inline tree Fetch for Chip {
        race { subtree(Move::new()), action(Chip::work) }
    }
}

bt! {
    tree Mission for Chip {
        reactive_fallback {
            guard(|c| c.now.as_millis() % 11 == 0) { action(Chip::work) },
            sequence {
                inline(Fetch::new()),
                subtree(Box::new(Move::new()) as Box<Move>, on = |c| c),
                subtree(new = |_| Rest::new()),
                inline(Fetch::new()),
            },
        }
    }
}

bt! {
    tree Rest for Chip { sleep(2ms) }
}

bt! {
    tree Hibernate for Chip { sleep(200ms) }
}

fn ring<const BYTES: usize>() -> &'static TraceRing<BYTES> {
    Box::leak(Box::default())
}

/// Makes a call in each millisecond, of which every 17th is a halt.
fn drive(tree: &mut impl Behavior<Chip>, seed: u64, mut after_call: impl FnMut(u64)) {
    let mut chip = Chip::new(seed);
    for call in 1..=100 {
        chip.now = Duration::from_millis(call);
        if call % 17 == 0 {
            tree.halt(&mut chip);
        } else {
            tree.tick(&mut chip);
        }
        after_call(call);
    }
}

/// The ring is emptied after the calls that `sends` picks.
fn trace_of<const BYTES: usize>(seed: u64, sends: impl Fn(u64) -> bool) -> Vec<u8> {
    let (ring, mut bytes) = (ring::<BYTES>(), Vec::new());
    drive(
        &mut Traced::new(Mission::new(), ring, Chip::now),
        seed,
        |call| {
            while sends(call)
                && let chunk @ [_, ..] = ring.read(&mut [0; 7])
            {
                bytes.extend(chunk);
            }
        },
    );
    bytes
}

fn reader() -> TraceReader {
    TraceReader::new(&Mission::new()).with_subtree(&Rest::new())
}

fn page(recorder: &Recorder) -> String {
    let mut page = Vec::new();
    recorder.replay().write_to(&mut page).unwrap();
    String::from_utf8(page).unwrap()
}

struct Heard(bool);

impl Observer for Heard {
    fn observe(&mut self, _: Event<'_>) {
        self.0 = true;
    }
}

/// Observes the tree directly. As in a trace, a tick without an event has no time.
struct Direct(Mission, Recorder);

impl Behavior<Chip> for Direct {
    fn tick(&mut self, chip: &mut Chip) -> Status {
        let mut observers = (self.1.tick(), Heard(false));
        let status = self.0.tick_with(chip, &mut observers);
        drop(observers.0.at(observers.1.0.then_some(chip.now)));
        status
    }

    fn halt(&mut self, chip: &mut Chip) {
        let mut recording = self.1.halt().at(chip.now);
        self.0.halt_with(chip, &mut recording);
    }

    fn reset(&mut self, _: &mut Chip) {
        unreachable!()
    }

    fn is_running(&self) -> bool {
        self.0.is_running()
    }
}

#[test]
fn a_trace_gives_the_page_that_an_observer_does() {
    for seed in 0..20 {
        let trace = reader().read(&trace_of::<128>(seed, |_| true)).unwrap();
        let mut direct = Direct(Mission::new(), Recorder::new(&Mission::new()));
        drive(&mut direct, seed, |_| ());
        // The last ticks may have had no events, and then no frame has told of them yet.
        let mut recorder = trace.recorder;
        let untold = direct.1.ticks() - recorder.ticks();
        (0..untold).for_each(|_| drop(recorder.tick()));
        assert_eq!(trace.gaps, []);
        assert!(page(&recorder) == page(&direct.1), "seed {seed}");
    }
}

#[test]
fn ticks_without_events_are_counted_and_cost_next_to_nothing() {
    let (ring, mut chip) = (ring::<80>(), Chip::new(0));
    let mut tree = Traced::new(Hibernate::new(), ring, Chip::now);
    while tree.tick(&mut chip) == Status::Running {
        chip.now += Duration::from_millis(1);
    }
    let trace = TraceReader::new(&Hibernate::new())
        .read(ring.read(&mut [0; 80]))
        .unwrap();
    assert_eq!((trace.recorder.ticks(), trace.gaps.len()), (201, 0));
}

#[test]
fn an_overflow_is_told_with_the_number_of_ticks() {
    let (ring, mut chip) = (ring::<40>(), Chip::new(0));
    let mut tree = Traced::new(bt! { for Chip { success } }, ring, Chip::now);
    let mut bytes = Vec::new();
    for _ in 0..2 {
        (0..10).for_each(|_| _ = tree.tick(&mut chip));
        bytes.extend(ring.read(&mut [0; 40]));
    }
    let trace = TraceReader::new(&tree).read(&bytes).unwrap();
    let [middle, last] = trace.gaps[..] else {
        panic!("{:?}", trace.gaps)
    };
    assert_eq!(middle.tick - 1 + u64::from(middle.lost_calls.unwrap()), 10);
    assert!(
        middle
            .to_string()
            .ends_with("ticks were lost; the ring was full")
    );
    assert_eq!(
        last.to_string(),
        "the last events were lost; the ring was full"
    );
    assert!(
        trace
            .recorder
            .changes()
            .to_string()
            .contains(&last.to_string())
    );
}

#[test]
fn no_run_is_shown_to_outlast_a_gap() {
    let (ring, mut chip) = (ring::<32>(), Chip::new(0));
    let mut tree = Traced::new(Hibernate::new(), ring, Chip::now);
    (0..200).for_each(|_| _ = tree.tick(&mut chip));
    let trace = TraceReader::new(&tree)
        .read(ring.read(&mut [0; 32]))
        .unwrap();
    assert!(
        trace
            .recorder
            .view()
            .to_string()
            .contains(&State::Halted.to_string())
    );
}

#[test]
fn damage_to_any_byte_is_told() {
    let whole = &trace_of::<128>(1, |_| true)[..200];
    let end = whole.iter().rposition(|&byte| byte == 0x7e).unwrap();
    let whole = &whole[..=end];
    assert_eq!(reader().read(whole).unwrap().gaps, []);
    for position in 1..whole.len() {
        let (mut flipped, mut shortened) = (whole.to_vec(), whole.to_vec());
        flipped[position] ^= 4;
        shortened.remove(position);
        for bytes in [flipped, shortened] {
            let gaps = reader().read(&bytes).unwrap().gaps;
            assert!(
                matches!(gaps[..], [gap] if gap.damaged_bytes > 0),
                "at {position}: {gaps:?}"
            );
        }
    }
}

#[test]
fn a_late_start_and_a_restart_are_told() {
    let whole = trace_of::<128>(2, |_| true);
    let bytes = [&whole[300..], b"Booting.\r\n", &whole].concat();
    let [late, restart] = reader().read(&bytes).unwrap().gaps[..] else {
        panic!()
    };
    assert!(late.lost_calls > Some(0) && !late.is_restart);
    assert!(restart.is_restart);
}

#[test]
fn a_slow_sender_loses_only_whole_ticks() {
    let trace = reader()
        .read(&trace_of::<100>(3, |call| call % 10 == 0))
        .unwrap();
    assert!(trace.gaps.len() > 5);
    assert!(
        trace
            .gaps
            .iter()
            .all(|gap| gap.ring_was_full && gap.damaged_bytes == 0)
    );
}

#[test]
fn bytes_from_elsewhere_are_refused() {
    let bytes = trace_of::<128>(4, |_| true);
    let error = |reader: TraceReader, bytes: &[u8]| reader.read(bytes).unwrap_err();
    assert_eq!(
        error(TraceReader::new(&Move::new()), &bytes),
        TraceError::AnotherTree
    );
    let other_time = TraceReader::new(&Mission::new()).with_subtree(&Hibernate::new());
    assert!(
        error(other_time, &bytes)
            .to_string()
            .contains("`subtree(new = |_| Rest::new())`")
    );

    let mut noise = vec![0; 20_000];
    Rng::with_seed(5).fill(&mut noise);
    for bytes in [&noise[..], b"", b"~~}~"] {
        assert_eq!(error(reader(), bytes), TraceError::NoTicks);
    }
}
