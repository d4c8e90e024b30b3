//! A goal that succeeds although a pause is cancelling it.

use bt_ros2::stand_in::Event;
use bt_ros2::{Stop, Timeouts};
use bt_runtime::prelude::*;
use serde::{Deserialize, Serialize};
use tokio::time::sleep;

use crate::bench::{Bench, secs, within, work};
use crate::robot::{End, Order, Robot, Work};

const PICK: i32 = 3000;

bt! {
    #[derive(Serialize, Deserialize)]
    tree Plain for Robot {
        pause_while(|r| r.is_paused) { action(Work::new(Order(PICK)), slow_stop) }
    }
}

bt! {
    /// The leaf is built for each run, may have to wait for a rival, and runs beside another node.
    #[derive(Serialize, Deserialize)]
    tree Awkward for Robot {
        pause_while(|r| r.is_paused) {
            race {
                sleep(1h),
                reactive_fallback {
                    guard(|_| true) { #[uses(base)] action(new = |_| -> Work { Work::new(Order(PICK)) }, slow_stop) },
                    #[uses(base)] action(Work::new(Order(1)), slow_stop),
                },
            }
        }
    }
}

fn stubborn() -> Bench {
    Bench::new(Timeouts::new(), |order| work(order).refuse_cancel())
}

/// Ticks for up to `seconds`, from a save each time, and gives the result if there is one.
async fn run<T>(tree: &mut T, bench: &mut Bench, is_paused: bool, seconds: u64) -> Status
where
    T: Behavior<Robot> + Serialize + for<'de> Deserialize<'de>,
{
    let mut status = Status::Running;
    bench.robot.is_paused = is_paused;
    within(seconds, || {
        *tree = serde_json::from_str(&serde_json::to_string(tree).unwrap()).unwrap();
        status = tree.tick(&mut bench.robot);
        status != Status::Running
    })
    .await;
    status
}

async fn assert_picked_once_in_each_run<T>(new: fn() -> T)
where
    T: Behavior<Robot> + Serialize + for<'de> Deserialize<'de>,
{
    // With no tick for 5 seconds, the goal has succeeded already when the pause begins.
    for (unticked, paused) in [(0, 10), (0, 1), (5, 10), (5, 0)] {
        let (mut tree, mut bench) = (new(), stubborn());
        for runs in 1..=2 {
            run(&mut tree, &mut bench, false, 1).await;
            sleep(secs(unticked)).await;
            assert_eq!(
                run(&mut tree, &mut bench, true, paused).await,
                Status::Running
            );
            assert_eq!(run(&mut tree, &mut bench, false, 2).await, Status::Success);
            assert_eq!(bench.server.count(Event::Requested), runs);
        }
        assert_eq!(
            bench.robot.ends,
            [End::Succeeded(PICK), End::Succeeded(PICK)]
        );
    }
}

#[tokio::test(start_paused = true)]
async fn it_is_the_success_of_the_leaf() {
    assert_picked_once_in_each_run(Plain::new).await;
    assert_picked_once_in_each_run(Awkward::new).await;
}

#[tokio::test(start_paused = true)]
async fn it_does_not_end_a_later_run_if_the_paused_one_is_halted() {
    for (paused, end) in [
        (10, End::Succeeded(PICK)),
        (0, End::Stopped(Stop::Succeeded, Some(PICK))),
    ] {
        let (mut tree, mut bench) = (Awkward::new(), stubborn());
        run(&mut tree, &mut bench, false, 1).await;
        run(&mut tree, &mut bench, true, paused).await;
        within(10, || {
            tree.halt(&mut bench.robot);
            !tree.is_running()
        })
        .await;
        assert_eq!(run(&mut tree, &mut bench, false, 10).await, Status::Success);
        assert_eq!(
            (bench.server.count(Event::Requested), bench.robot.ends),
            (2, vec![end, End::Succeeded(PICK)])
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_goal_that_the_pause_cancels_is_sent_again() {
    let (mut tree, mut bench) = (Plain::new(), Bench::new(Timeouts::new(), work));
    for (is_paused, seconds) in [(false, 1), (true, 1), (false, 10)] {
        run(&mut tree, &mut bench, is_paused, seconds).await;
    }
    assert_eq!(
        bench.robot.ends,
        [
            End::Stopped(Stop::Canceled, Some(PICK)),
            End::Succeeded(PICK)
        ]
    );
}

#[tokio::test(start_paused = true)]
async fn a_crash_before_or_during_the_pause_does_not_lose_it() {
    for is_paused_first in [false, true] {
        let (mut tree, mut bench) = (Plain::new(), stubborn());
        run(&mut tree, &mut bench, false, 1).await;
        run(&mut tree, &mut bench, is_paused_first, 0).await;
        bench.crash(secs(10)).await;
        tree.after_restart(&mut bench.robot, secs(0), secs(0));
        run(&mut tree, &mut bench, true, 1).await;
        assert_eq!(run(&mut tree, &mut bench, false, 1).await, Status::Success);
        assert_eq!(bench.server.count(Event::Requested), 1);
    }
}
