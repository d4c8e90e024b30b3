//! `Runner`, on an executor whose time jumps to the next timer.

use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;

use bt_runtime::prelude::*;
use bt_runtime::{Due, Runner, TaskStorage};

thread_local! {
    static NOW: Cell<Duration> = const { Cell::new(Duration::ZERO) };
    static TIMERS: RefCell<Vec<(Duration, Waker)>> = const { RefCell::new(Vec::new()) };
}

const PERIOD: Duration = Duration::from_millis(10);

fn millis() -> u128 {
    NOW.get().as_millis()
}

fn sleep(wait: Duration) -> impl Future<Output = ()> {
    let end = NOW.get() + wait;
    poll_fn(move |context| {
        if NOW.get() >= end {
            return Poll::Ready(());
        }
        TIMERS.with_borrow_mut(|timers| timers.push((end, context.waker().clone())));
        Poll::Pending
    })
}

struct Woken(AtomicBool);

impl Wake for Woken {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Relaxed);
    }
}

/// Polls only when it is woken, and drops the future once that would be after `limit` ms.
fn block_on<T>(limit: u64, future: impl Future<Output = T>) -> Option<T> {
    let (mut future, woken) = (pin!(future), Arc::new(Woken(false.into())));
    let waker = Waker::from(woken.clone());
    loop {
        if let Poll::Ready(output) = future.as_mut().poll(&mut Context::from_waker(&waker)) {
            return Some(output);
        }
        let timers = TIMERS.take();
        if !woken.0.load(Relaxed) {
            let (end, waker) = timers.into_iter().min_by_key(|timer| timer.0)?;
            if end > Duration::from_millis(limit) {
                return None;
            }
            NOW.set(end);
            waker.wake();
        }
        assert!(woken.0.swap(false, Relaxed));
    }
}

#[derive(Default)]
struct Board {
    ticks: RefCell<Vec<u128>>,
    log: Vec<(&'static str, u128)>,
}

impl Board {
    fn count_tick(&self) -> bool {
        self.ticks.borrow_mut().push(millis());
        true
    }

    fn note(&mut self, what: &'static str) {
        self.log.push((what, millis()));
    }
}

impl Clock for Board {
    fn now(&self) -> Duration {
        NOW.get()
    }
}

#[test]
fn it_ticks_in_each_period_and_when_a_wait_ends() {
    let mut tree = bt! { for Board { guard(Board::count_tick) { sleep(35ms) } } };
    let (mut runner, mut board) = (Runner::new(PERIOD, sleep), Board::default());
    assert_eq!(
        block_on(99, runner.run(&mut tree, &mut board)),
        Some(Status::Success)
    );
    assert_eq!(board.ticks.take(), [0, 10, 20, 30, 35]);
}

#[test]
fn it_can_sleep_until_the_tree_is_due() {
    let mut tree = bt! { for Board { guard(Board::count_tick) { sleep(1h) } } };
    let mut runner = Runner::new(PERIOD, sleep).sleep_until_due();
    let mut board = Board::default();
    block_on(u64::MAX, runner.run(&mut tree, &mut board));
    assert_eq!(board.ticks.take(), [0, 10, 3_600_000]);
}

#[test]
fn a_task_wakes_it_and_does_not_move_the_beat() {
    let room = pin!(TaskStorage::<32>::new());
    let mut tree = bt! {
        for Board {
            guard(Board::count_tick) {
                sequence { task(|_| sleep(Duration::from_millis(13)), storage = room), running }
            }
        }
    };
    let mut board = Board::default();
    block_on(30, Runner::new(PERIOD, sleep).run(&mut tree, &mut board));
    assert_eq!(board.ticks.take(), [0, 10, 13, 20, 30]);
}

#[test]
fn a_slow_tick_does_not_lengthen_the_period() {
    let work = |_: &mut Board| {
        NOW.set(NOW.get() + Duration::from_millis(3));
        Status::Running
    };
    let mut tree = bt! { for Board { guard(Board::count_tick) { action(|b| work(b)) } } };
    let mut board = Board::default();
    block_on(30, Runner::new(PERIOD, sleep).run(&mut tree, &mut board));
    assert_eq!(board.ticks.take(), [0, 10, 20, 30]);
}

#[test]
fn a_tree_that_is_always_due_gets_one_tick_in_a_poll() {
    let mut tree = bt! {
        for Board {
            guard(Board::count_tick) { action(|_| Status::Running, due = |_| Due::After(Duration::ZERO)) }
        }
    };
    let (mut runner, mut board) = (Runner::new(PERIOD, sleep), Board::default());
    {
        let mut run = pin!(runner.run(&mut tree, &mut board));
        for _ in 0..3 {
            assert!(
                run.as_mut()
                    .poll(&mut Context::from_waker(Waker::noop()))
                    .is_pending()
            );
        }
    }
    assert_eq!(board.ticks.take(), [0, 0, 0]);
}

#[test]
fn a_dropped_run_halts_and_stop_waits() {
    let mut tree = bt! {
        for Board {
            finally(|b| b.note("off")) {
                action(|_| Status::Running, halt = |b| b.note("brake"), stopped = |_| millis() >= 45)
            }
        }
    };
    let (mut runner, mut board) = (Runner::new(PERIOD, sleep), Board::default());
    assert_eq!(block_on(20, runner.run(&mut tree, &mut board)), None);
    assert_eq!(board.log, [("brake", 20)]);
    block_on(99, runner.stop(&mut tree, &mut board));
    assert_eq!(board.log, [("brake", 20), ("off", 50)]);
}

#[test]
fn a_run_that_is_never_polled_halts() {
    let mut tree = bt! { for Board { action(|_| Status::Running, halt = |b| b.note("halt")) } };
    let mut board = Board::default();
    tree.tick(&mut board);
    drop(Runner::new(PERIOD, sleep).run(&mut tree, &mut board));
    assert_eq!(board.log, [("halt", 0)]);
}
