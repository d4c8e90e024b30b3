//! Two branches that pre-empt each other at random, on a server that does all that a plan allows.

use bt_ros2::Timeouts;
use bt_ros2::stand_in::{Event, Plan};
use bt_runtime::prelude::*;
use tokio::time::sleep;

use crate::bench::{Bench, within, work};
use crate::robot::{Order, Robot, Work, ms};

#[tokio::test(start_paused = true)]
async fn no_two_goals_overlap_and_none_is_left_running() {
    for seed in 0..20 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut dice = rng.fork();
        let mut bench = Bench::new(Timeouts::new(), move |order| {
            let plan = match dice.u8(..12) {
                0 => Plan::reject(),
                1 => Plan::lose_request(),
                2 => Plan::abort(vec![order]),
                3 => work(order).refuse_cancel(),
                4 => work(order).lose_answer(),
                _ => work(order).stop_after(ms(dice.u64(..9000))),
            };
            plan.answer_after(ms(dice.u64(..90).pow(2)))
        });
        let mut tree = bt! {
            for Robot {
                reactive_fallback {
                    guard(|r| r.is_paused) { #[uses(base)] action(Work::new(Order(1000)), slow_stop) },
                    #[uses(base)] action(Work::new(Order(20_000)), slow_stop),
                }
            }
        };
        for _ in 0..1500 {
            match rng.u8(..60) {
                0..4 => bench.robot.is_paused ^= true,
                4 => bench.server.vanish(),
                5..9 => bench.server.reappear(),
                _ => {}
            }
            tree.tick(&mut bench.robot);
            sleep(ms(rng.u64(..500))).await;
        }
        bench.server.reappear();
        let is_at_rest = || {
            tree.halt(&mut bench.robot);
            !tree.is_running()
        };
        assert!(within(60, is_at_rest).await.is_some(), "seed {seed}");

        let mut is_running = false;
        for (event, _) in bench.server.log() {
            match event {
                Event::Requested | Event::Rejected => assert!(!is_running, "seed {seed}"),
                Event::Accepted => {
                    assert!(!std::mem::replace(&mut is_running, true), "seed {seed}");
                }
                Event::CancelRequested => assert!(is_running, "seed {seed}"),
                _ => is_running = false,
            }
        }
        assert!(
            !is_running && bench.server.count(Event::Accepted) > 10,
            "seed {seed}"
        );
    }
}
