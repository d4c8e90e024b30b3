//! A leaf that is saved, and restored in another process.

use bt_ros2::stand_in::Event;
use bt_ros2::{Reason, Timeouts};
use bt_runtime::prelude::*;

use crate::bench::{Bench, secs, work};
use crate::robot::{ENDLESS, End, Order, Work};

const DEFAULTS: Timeouts = Timeouts::new();

fn copy(leaf: &Work) -> Work {
    let loaded = postcard::from_bytes(&postcard::to_allocvec(leaf).unwrap()).unwrap();
    assert_eq!(leaf, &loaded);
    loaded
}

#[test]
fn the_saves_of_the_first_release_open() {
    let id = [9, 9, 9, 9, 9, 9, 0x49, 9, 0x89, 9, 9, 9, 9, 9, 9, 9];
    let json = serde_json::json!({ "action": 3, "goal": { "uuid": id } });
    let leaf: Work = serde_json::from_value(json.clone()).unwrap();
    assert_eq!(serde_json::to_value(&leaf).unwrap(), json);
    assert_eq!(postcard::from_bytes(&[&[6, 1], &id[..]].concat()), Ok(leaf));
    assert_eq!(postcard::from_bytes(&[6, 0]), Ok(Work::new(Order(3))));
}

#[test]
fn a_save_cannot_name_the_identifier_that_cancels_every_goal() {
    let save = serde_json::json!({ "action": 3, "goal": { "uuid": vec![0; 16] } });
    let error = serde_json::from_value::<Work>(save).unwrap_err();
    assert_eq!(error.to_string(), "a goal's identifier cannot be zero");
}

#[tokio::test(start_paused = true)]
async fn a_goal_that_succeeded_meanwhile_is_the_success_of_the_leaf() {
    for (down, end) in [(5, End::Succeeded(2000)), (60, End::SucceededWithoutResult)] {
        let mut bench = Bench::new(DEFAULTS, |order| work(order).forget_after(secs(10)));
        let mut leaf = copy(&bench.start(2000).await);
        bench.crash(secs(down)).await;
        bench.finish(&mut leaf, 60).await;
        assert_eq!(
            (bench.server.count(Event::Requested), bench.robot.ends),
            (1, vec![end])
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_goal_of_which_no_trace_is_left_is_repeated_only_on_a_new_server() {
    let mut bench = Bench::new(DEFAULTS, |order| work(order).forget_after(secs(10)));
    let leaf = bench.start(2000).await;
    bench.crash(secs(60)).await;
    bench.run(1).await;
    bench.finish(&mut copy(&leaf), 60).await;
    assert_eq!(bench.robot.ends[1], End::Failed(Reason::ServerLost, None));

    bench.restart_server();
    bench.crash(secs(60)).await;
    bench.finish(&mut copy(&leaf), 60).await;
    assert_eq!(bench.robot.ends, [End::Succeeded(2000)]);
}

#[tokio::test(start_paused = true)]
async fn a_second_crash_does_not_lose_the_first_goal() {
    let mut bench = Bench::new(DEFAULTS, |order| work(order).stop_after(secs(30)));
    let mut leaf = bench.start(ENDLESS).await;
    for _ in 0..2 {
        leaf = copy(&leaf);
        bench.crash(secs(1)).await;
        assert_eq!(leaf.start(&mut bench.robot), Status::Running);
        assert_eq!(bench.finish(&mut leaf, 10).await, None);
    }
    bench.finish(&mut leaf, 20).await;
    assert!(
        bench.story().ends_with(
            "CancelRequested 999999, Canceled 999999, Requested 999999, Accepted 999999"
        )
    );
    assert_eq!(bench.server.count(Event::Requested), 2);
}

#[tokio::test(start_paused = true)]
async fn whenever_the_process_dies_a_short_goal_is_done_once() {
    for ticks in 0..4 {
        let mut bench = Bench::new(DEFAULTS, work);
        bench.run(1).await;
        let mut leaf = Work::new(Order(100));
        leaf.start(&mut bench.robot);
        let mut save = copy(&leaf);
        for _ in 0..ticks {
            // The process dies in the next tick, or just after it, and so with the save before it.
            save = copy(&leaf);
            leaf.tick(&mut bench.robot);
            tokio::time::sleep(crate::bench::BEAT).await;
        }
        bench.crash(secs(1)).await;
        bench.finish(&mut save, 60).await;
        assert_eq!(bench.robot.ends, [End::Succeeded(100)]);
        assert_eq!(bench.story().matches("Requested 100").count(), 1);
    }
}
