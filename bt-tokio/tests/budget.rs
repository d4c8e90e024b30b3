//! A `task` that is always busy must leave tokio's cooperative budget to the tasks after it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::time::Duration;

use bt_runtime::prelude::*;
use bt_tokio::Driver;
use tokio::sync::mpsc;
use tokio::task::yield_now;
use tokio::time::{advance, sleep};

const BACKLOG: u32 = 100_000;
const ALARM: Duration = Duration::from_millis(50);

/// How many messages of the backlog have been worked off.
type Done = Arc<AtomicU32>;

async fn work_off_backlog(done: Done) {
    let (sender, mut backlog) = mpsc::unbounded_channel();
    (0..BACKLOG).for_each(|_| sender.send(()).unwrap());
    drop(sender);
    while backlog.recv().await.is_some() {
        done.fetch_add(1, SeqCst);
    }
}

bt! {
    tree BacklogOrAlarm for Done {
        race { task(|done| work_off_backlog(Arc::clone(done))), task(|_| sleep(ALARM)) }
    }
}

/// Paused time stands still while a task is busy, so it is moved by hand.
async fn assert_the_alarm_wins(run: impl AsyncFnOnce(&mut Done)) {
    let mut done = Done::default();
    tokio::join!(biased; run(&mut done), advance(ALARM));
    let done = done.load(SeqCst);
    assert!((1..1000).contains(&done), "{done} messages came first");
}

#[tokio::test(start_paused = true)]
async fn under_the_driver() {
    assert_the_alarm_wins(async |done| {
        Driver::new(ALARM)
            .run(&mut BacklogOrAlarm::new(), done)
            .await;
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn with_plain_ticks() {
    assert_the_alarm_wins(async |done| {
        let mut tree = BacklogOrAlarm::new();
        while tree.tick(done) == Status::Running {
            yield_now().await;
        }
    })
    .await;
}
