//! When the driver ticks and halts, seen by a hand-written tree that answers what a test tells it.

use std::future::{pending, ready};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};
use std::task::{Context, Waker};
use std::time::Duration;

use bt_runtime::prelude::*;
use bt_runtime::{Due, Host};
use bt_tokio::{Driver, Outcome, TokioClock};
use tokio::time::{advance, sleep, timeout};

const PERIOD: Duration = ms(100);
const RUNNING: Status = Status::Running;
const DONE: (Status, Due) = (Status::Success, Due::NextTick);

const fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

/// The times of the calls, in milliseconds.
#[derive(Default)]
struct Log {
    clock: TokioClock,
    ticks: Vec<u128>,
    halts: Vec<u128>,
}

struct Scripted<F> {
    /// Gets the number of ticks before this one.
    answer: F,
    running: bool,
    stops_at: Duration,
    halt_panics: bool,
}

fn scripted<F: FnMut(usize) -> (Status, Due)>(answer: F) -> Scripted<F> {
    Scripted {
        answer,
        running: false,
        stops_at: Duration::ZERO,
        halt_panics: false,
    }
}

/// Runs for `ticks` ticks with the same answer, and succeeds on the one after.
fn running_for(ticks: usize, due: Due) -> Scripted<impl FnMut(usize) -> (Status, Due)> {
    scripted(move |tick| if tick < ticks { (RUNNING, due) } else { DONE })
}

fn stopping_at(stops_at: Duration) -> impl Behavior<Log> {
    Scripted {
        stops_at,
        ..running_for(usize::MAX, Due::OnChange)
    }
}

impl<F: FnMut(usize) -> (Status, Due)> Behavior<Log> for Scripted<F> {
    fn tick(&mut self, log: &mut Log) -> Status {
        self.tick_scheduled(log).0
    }

    fn tick_hosted(&mut self, log: &mut Log, _: Host<'_>) -> (Status, Due) {
        log.ticks.push(log.clock.now().as_millis());
        let answer = (self.answer)(log.ticks.len() - 1);
        self.running = answer.0 == RUNNING;
        answer
    }

    fn halt(&mut self, log: &mut Log) {
        log.halts.push(log.clock.now().as_millis());
        assert!(!self.halt_panics, "in the halt");
        self.running &= log.clock.now() < self.stops_at;
    }

    fn reset(&mut self, log: &mut Log) {
        self.halt(log);
    }

    fn is_running(&self) -> bool {
        self.running
    }
}

#[tokio::test(start_paused = true)]
async fn every_beat_has_a_tick_and_so_has_the_end_of_a_wait() {
    let dues = [
        Due::OnChange,
        Due::After(ms(130)),
        Due::After(ms(30)),
        Due::NextTick,
    ];
    let mut tree = scripted(|tick| dues.get(tick).map_or(DONE, |&due| (RUNNING, due)));
    let mut log = Log::default();
    Driver::new(PERIOD).run(&mut tree, &mut log).await;
    assert_eq!(log.ticks, [0, 100, 200, 230, 300]);
}

#[tokio::test(start_paused = true)]
async fn the_hook_follows_each_tick_and_no_halt() {
    let mut tree = running_for(2, Due::NextTick);
    let (mut log, mut seen) = (Log::default(), Vec::new());
    let mut driver = Driver::new(PERIOD).after_tick(|tree: &Scripted<_>, log: &mut Log| {
        seen.push((log.ticks.len(), tree.running));
    });
    driver.run(&mut tree, &mut log).await;
    assert!(driver.stop(&mut tree, &mut log, PERIOD).await);
    assert_eq!(seen, [(1, true), (2, true), (3, false)]);
}

#[tokio::test(start_paused = true)]
async fn a_hook_that_panics_halts_the_tree() {
    let (mut tree, mut log) = (stopping_at(ms(0)), Log::default());
    let mut driver = Driver::new(PERIOD).after_tick(|_, _| panic!("in the hook"));
    let mut run = Box::pin(driver.run(&mut tree, &mut log));
    let poll = || run.as_mut().poll(&mut Context::from_waker(Waker::noop()));
    assert!(catch_unwind(AssertUnwindSafe(poll)).is_err());
    std::mem::forget(run);
    assert_eq!(log.halts, [0]);
}

#[tokio::test(start_paused = true)]
async fn asleep_until_due_each_answer_sets_the_time_of_the_next_tick() {
    let dues = [
        Due::NextTick,
        Due::After(ms(1030)),
        Due::NextTick,
        Due::After(ms(0)),
    ];
    let mut tree = scripted(|tick| dues.get(tick).map_or(DONE, |&due| (RUNNING, due)));
    let mut log = Log::default();
    assert_eq!(
        Driver::new(PERIOD)
            .sleep_until_due()
            .run(&mut tree, &mut log)
            .await,
        Status::Success
    );
    assert_eq!(log.ticks, [0, 100, 1130, 1200, 1200]);
    assert_eq!(log.halts, []);
}

#[tokio::test(start_paused = true)]
async fn missed_beats_are_not_made_up_for() {
    let (mut tree, mut log) = (running_for(3, Due::NextTick), Log::default());
    let mut driver = Driver::new(PERIOD);
    tokio::join!(driver.run(&mut tree, &mut log), advance(ms(450)));
    assert_eq!(log.ticks, [0, 450, 500, 600]);
}

#[tokio::test(start_paused = true)]
async fn a_notification_ticks_at_once_and_leaves_the_beat_alone() {
    let (mut tree, mut log) = (running_for(2, Due::NextTick), Log::default());
    let mut driver = Driver::new(PERIOD);
    let handle = driver.handle();
    handle.notify();
    tokio::join!(driver.run(&mut tree, &mut log), async {
        sleep(ms(30)).await;
        handle.notify();
        Waker::from(handle.clone()).wake();
    });
    assert_eq!(log.ticks, [0, 30, 100]);
}

#[tokio::test(start_paused = true)]
async fn waits_too_long_for_an_instant_never_end() {
    for due in [Due::OnChange, Due::After(Duration::MAX), Due::NextTick] {
        let (mut tree, mut log) = (running_for(1, due), Log::default());
        let mut driver = Driver::new(Duration::MAX);
        let run = driver.run(&mut tree, &mut log);
        assert!(timeout(Duration::from_secs(86_400), run).await.is_err());
        assert_eq!(log.ticks, [0]);
    }
}

/// The other thread makes each change as soon as a tick has seen the one before, so its
/// notifications land in every part of the driver's loop.
#[tokio::test]
async fn no_notification_from_another_thread_is_lost() {
    const CHANGES: u32 = 2000;
    let mut driver = Driver::new(PERIOD).sleep_until_due();
    let (handle, world) = (driver.handle(), Arc::new(AtomicU32::new(0)));
    let (report, seen) = std::sync::mpsc::channel();
    let mut tree = scripted({
        let world = Arc::clone(&world);
        move |_| match world.load(SeqCst) {
            CHANGES => DONE,
            value => {
                report.send(value).ok();
                (RUNNING, Due::OnChange)
            }
        }
    });
    std::thread::spawn(move || {
        for value in seen {
            if world
                .compare_exchange(value, value + 1, SeqCst, SeqCst)
                .is_ok()
            {
                handle.notify();
            }
        }
    });
    let mut log = Log::default();
    let run = timeout(Duration::from_secs(120), driver.run(&mut tree, &mut log));
    assert_eq!(run.await, Ok(Status::Success));
}

#[tokio::test(start_paused = true)]
async fn a_tree_that_wakes_itself_is_ticked_again_and_lets_other_tasks_run() {
    let other_ran = Arc::new(AtomicBool::new(false));
    let mut driver = Driver::new(PERIOD);
    let handle = driver.handle();
    let mut tree = scripted(|_| {
        handle.notify();
        if other_ran.load(SeqCst) {
            DONE
        } else {
            (RUNNING, Due::OnChange)
        }
    });
    let flag = Arc::clone(&other_ran);
    tokio::spawn(async move { flag.store(true, SeqCst) });
    let mut log = Log::default();
    driver.run(&mut tree, &mut log).await;
    assert_eq!(log.ticks, [0, 0]);
}

#[tokio::test(start_paused = true)]
async fn a_result_before_the_signal_is_returned() {
    let (mut tree, mut log) = (running_for(1, Due::NextTick), Log::default());
    let mut driver = Driver::new(PERIOD);
    let outcome = driver
        .run_until(&mut tree, &mut log, pending::<()>(), PERIOD)
        .await;
    assert_eq!(
        (outcome, log.halts),
        (Outcome::Finished(Status::Success), vec![])
    );
}

#[tokio::test(start_paused = true)]
async fn a_signal_that_has_come_already_starts_nothing() {
    let (mut tree, mut log) = (running_for(1, Due::NextTick), Log::default());
    let mut driver = Driver::new(PERIOD);
    let outcome = driver
        .run_until(&mut tree, &mut log, ready(()), PERIOD)
        .await;
    assert_eq!((outcome, log.ticks), (Outcome::Stopped, vec![]));
}

#[tokio::test(start_paused = true)]
async fn a_shutdown_halts_on_each_beat_and_wake_up_until_the_tree_has_stopped() {
    let (mut tree, mut log) = (stopping_at(ms(260)), Log::default());
    let mut driver = Driver::new(PERIOD);
    let handle = driver.handle();
    let run = driver.run_until(&mut tree, &mut log, sleep(ms(50)), Duration::MAX);
    let (outcome, ()) = tokio::join!(run, async {
        sleep(ms(270)).await;
        handle.notify();
    });
    assert_eq!(outcome, Outcome::Stopped);
    assert_eq!((log.ticks, log.halts), (vec![0], vec![50, 150, 250, 270]));
}

#[tokio::test(start_paused = true)]
async fn after_the_deadline_the_caller_can_go_on_halting() {
    let (mut tree, mut log) = (stopping_at(ms(260)), Log::default());
    let mut driver = Driver::new(PERIOD);
    let outcome = driver
        .run_until(&mut tree, &mut log, sleep(ms(50)), ms(130))
        .await;
    assert_eq!(outcome, Outcome::StillStopping);
    assert_eq!(log.halts, [50, 150, 180]);

    assert!(driver.stop(&mut tree, &mut log, ms(80)).await);
    assert_eq!(log.halts[3..], [180, 260]);
}

#[tokio::test(start_paused = true)]
async fn dropping_the_future_halts_once_even_if_it_was_never_polled() {
    let (mut tree, mut log) = (stopping_at(Duration::MAX), Log::default());
    let mut driver = Driver::new(PERIOD);
    assert!(
        timeout(ms(70), driver.run(&mut tree, &mut log))
            .await
            .is_err()
    );
    assert_eq!(log.halts, [70]);

    drop(driver.run(&mut tree, &mut log));
    assert_eq!(log.halts, [70, 70]);
}

#[tokio::test(start_paused = true)]
async fn a_tick_that_panics_halts_the_tree_before_the_panic_arrives() {
    for halt_panics in [false, true] {
        let mut tree = Scripted {
            halt_panics,
            ..scripted(|_| panic!("in the tick"))
        };
        let (mut driver, mut log) = (Driver::new(PERIOD), Log::default());
        let mut run = Box::pin(driver.run(&mut tree, &mut log));
        let poll = || run.as_mut().poll(&mut Context::from_waker(Waker::noop()));
        let panic = catch_unwind(AssertUnwindSafe(poll)).unwrap_err();
        // Leaked, so that it is not the drop of the future that halts.
        std::mem::forget(run);
        assert_eq!(panic.downcast_ref(), Some(&"in the tick"));
        assert_eq!(log.halts, [0]);
    }
}

#[tokio::test(start_paused = true)]
async fn the_futures_can_be_spawned_with_a_tree_that_is_send_but_not_sync() {
    let spawned = tokio::spawn(async {
        let tree: &mut (dyn Behavior<Log> + Send) = &mut running_for(1, Due::NextTick);
        let (mut driver, mut log) = (Driver::new(PERIOD), Log::default());
        let outcome = driver
            .run_until(tree, &mut log, sleep(ms(10)), PERIOD)
            .await;
        (
            outcome,
            driver.run(tree, &mut log).await,
            driver.stop(tree, &mut log, PERIOD).await,
        )
    });
    assert_eq!(
        spawned.await.unwrap(),
        (Outcome::Stopped, Status::Success, true)
    );
}

#[test]
#[should_panic = "period must be above zero"]
fn a_period_of_zero_is_refused() {
    let _ = Driver::new(Duration::ZERO);
}
