//! The driver with real trees, on paused time.

use std::time::Duration;

use bt_runtime::prelude::*;
use bt_runtime::{Change, Event, Observer};
use bt_tokio::{Driver, Outcome, TokioClock};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

const PERIOD: Duration = Duration::from_millis(100);
const SECOND: Duration = Duration::from_secs(1);

#[derive(Default)]
struct Arm {
    clock: TokioClock,
    ticks: std::cell::Cell<u32>,
    still_at: Duration,
    powered: bool,
}

impl Arm {
    /// A condition that always holds, and so is checked once in each tick of the tree below it.
    fn count_tick(&self) -> bool {
        self.ticks.set(self.ticks.get() + 1);
        true
    }
}

impl Clock for Arm {
    fn now(&self) -> Duration {
        self.clock.now()
    }
}

bt! {
    /// Takes a second to brake, and is switched off after that.
    tree Swing for Arm {
        finally(|arm| arm.powered = false) {
            action(
                |arm| { arm.powered = true; Status::Running },
                halt = |arm| arm.still_at = arm.now() + SECOND,
                stopped = |arm| arm.now() >= arm.still_at,
            )
        }
    }
}

#[tokio::test(start_paused = true)]
async fn asleep_until_due_an_hour_takes_at_most_three_ticks() {
    let mut tree = bt! { for Arm { guard(Arm::count_tick) { sleep(1h) } } };
    let mut arm = Arm::default();
    assert_eq!(
        Driver::new(PERIOD)
            .sleep_until_due()
            .run(&mut tree, &mut arm)
            .await,
        Status::Success
    );
    assert_eq!(arm.now(), 3600 * SECOND);
    assert!(arm.ticks.get() <= 3, "{} ticks", arm.ticks.get());
}

#[tokio::test(start_paused = true)]
async fn a_shutdown_waits_for_the_brake_and_an_observer_hears_it() {
    struct Changes(Vec<Change>);
    impl Observer for Changes {
        fn observe(&mut self, event: Event<'_>) {
            if event.node().kind() == "action" {
                self.0.push(event.change);
            }
        }
    }

    let (mut tree, mut arm, mut changes) = (Swing::new(), Arm::default(), Changes(Vec::new()));
    let mut driver = Driver::new(PERIOD).observer(&mut changes);
    let outcome = driver
        .run_until(&mut tree, &mut arm, sleep(SECOND), 5 * SECOND)
        .await;
    assert_eq!(
        (outcome, arm.now(), arm.powered),
        (Outcome::Stopped, 2 * SECOND, false)
    );
    assert_eq!(
        changes.0,
        [Change::Started, Change::Stopping, Change::Halted]
    );
}

#[tokio::test(start_paused = true)]
async fn after_a_dropped_future_the_hooks_wait_for_the_caller_to_go_on_halting() {
    let (mut tree, mut arm, mut driver) = (Swing::new(), Arm::default(), Driver::new(PERIOD));
    assert!(
        timeout(SECOND, driver.run(&mut tree, &mut arm))
            .await
            .is_err()
    );
    assert_eq!((arm.still_at, arm.powered), (2 * SECOND, true));

    assert!(driver.stop(&mut tree, &mut arm, 5 * SECOND).await);
    assert_eq!((arm.now(), arm.powered), (2 * SECOND, false));
}

#[tokio::test(start_paused = true)]
async fn a_task_wakes_the_driver_between_beats() {
    let mut tree = bt! {
        for Arm { guard(Arm::count_tick) { task(|_| sleep(Duration::from_millis(60_030))) } }
    };
    let spawned = tokio::spawn(async move {
        let mut arm = Arm::default();
        let status = Driver::new(PERIOD)
            .sleep_until_due()
            .run(&mut tree, &mut arm)
            .await;
        (status, arm.now().as_millis(), arm.ticks.get())
    });
    let (status, millis, ticks) = spawned.await.unwrap();
    assert_eq!((status, millis), (Status::Success, 60_030));
    assert!(ticks <= 3, "{ticks} ticks");
}

#[tokio::test(start_paused = true)]
async fn a_guard_is_checked_without_a_notification() {
    struct Oven {
        clock: TokioClock,
        closed: watch::Receiver<bool>,
    }

    impl Clock for Oven {
        fn now(&self) -> Duration {
            self.clock.now()
        }
    }

    let mut tree = bt! { for Oven { guard(|o| *o.closed.borrow()) { sleep(60min) } } };
    let (door, closed) = watch::channel(true);
    let mut oven = Oven {
        clock: TokioClock::new(),
        closed,
    };
    tokio::spawn(async move {
        sleep(600 * SECOND).await;
        door.send_replace(false);
    });
    let status = Driver::new(PERIOD).run(&mut tree, &mut oven).await;
    assert_eq!(status, Status::Failure);
    assert!(oven.now() <= 600 * SECOND + PERIOD, "{:?}", oven.now());
}
