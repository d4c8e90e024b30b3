//! One leaf, and servers that are slow, refuse, lose messages or vanish.

use bt_ros2::stand_in::{Event, Network, Plan};
use bt_ros2::{ActionClient, ActionLeaf, ActionType, Reason, RosAction, Stop, Timeouts};
use bt_runtime::prelude::*;
use bt_tokio::{Driver, Outcome};
use tokio::time::sleep;

use crate::bench::{BEAT, Bench, secs, within, work};
use crate::robot::{ENDLESS, End, Order, Robot, Work, ms};

const DEFAULTS: Timeouts = Timeouts::new();
const CANCELLED_ONCE: &str =
    "Requested 999999, Accepted 999999, CancelRequested 999999, Canceled 999999";

#[tokio::test(start_paused = true)]
async fn feedback_and_the_result_reach_the_context() {
    let mut bench = Bench::new(DEFAULTS, |order| work(order).feedback(secs(1), vec![7]));
    assert_eq!(bench.run(3000).await, Some(3));
    assert_eq!(
        (bench.robot.feedback, bench.robot.ends),
        (vec![(3000, 7)], vec![End::Succeeded(3000)])
    );
}

#[tokio::test(start_paused = true)]
async fn a_goal_goes_out_only_on_the_tick_after_the_one_that_made_it() {
    let mut bench = Bench::new(DEFAULTS, work);
    let mut leaf = Work::new(Order(1));
    leaf.start(&mut bench.robot);
    sleep(secs(60)).await;
    assert_eq!(bench.stop(&mut leaf, 0).await, Some(0));
    assert_eq!(
        (bench.story(), bench.robot.ends),
        (String::new(), vec![End::Stopped(Stop::NeverStarted, None)])
    );
}

#[tokio::test(start_paused = true)]
async fn a_halted_leaf_is_stopping_however_long_the_server_takes() {
    let mut bench = Bench::new(DEFAULTS, |order| work(order).stop_after(secs(120)));
    let mut leaf = bench.start(ENDLESS).await;
    assert_eq!(bench.stop(&mut leaf, 200).await, Some(120));
    assert_eq!(bench.story(), CANCELLED_ONCE);
}

#[tokio::test(start_paused = true)]
async fn a_shutdown_waits_for_a_goal_that_is_accepted_late() {
    let mut bench = Bench::new(DEFAULTS, |order| work(order).answer_after(secs(20)));
    let mut tree = bt! { for Robot { action(Work::new(Order(ENDLESS)), slow_stop) } };
    let outcome = Driver::new(BEAT)
        .run_until(&mut tree, &mut bench.robot, sleep(secs(1)), secs(60))
        .await;
    assert_eq!(
        (outcome, bench.story()),
        (Outcome::Stopped, CANCELLED_ONCE.into())
    );
}

#[tokio::test(start_paused = true)]
async fn a_goal_that_turns_up_after_it_was_given_up_is_cancelled() {
    let mut bench = Bench::new(DEFAULTS, |order| {
        work(order).answer_after(secs(60)).stop_after(secs(5))
    });
    assert_eq!(bench.run(ENDLESS).await, Some(25));
    assert_eq!(bench.robot.ends, [End::Failed(Reason::TimedOut, None)]);
    assert!(
        within(60, || bench.robot.client.has_unconfirmed_goal())
            .await
            .is_some()
    );
    assert!(
        within(60, || !bench.robot.client.has_unconfirmed_goal())
            .await
            .is_some()
    );
    assert_eq!(bench.story(), CANCELLED_ONCE);
}

#[tokio::test(start_paused = true)]
async fn a_lost_request_is_given_up_and_a_lost_acceptance_is_not_needed() {
    let plan = |order| {
        if order == 1 {
            Plan::lose_request()
        } else {
            work(order).lose_answer()
        }
    };
    let mut bench = Bench::new(DEFAULTS, plan);
    let mut leaf = bench.start(ENDLESS).await;
    assert_eq!(bench.stop(&mut leaf, 1).await, Some(0));
    assert_eq!(bench.story(), CANCELLED_ONCE);
    let mut leaf = bench.start(1).await;
    assert_eq!(bench.stop(&mut leaf, 60).await, Some(24));
    assert_eq!(bench.robot.ends[1], End::Stopped(Stop::NeverStarted, None));
    assert!(!bench.robot.client.has_unconfirmed_goal());
}

#[tokio::test(start_paused = true)]
async fn after_a_deadline_the_client_sends_nothing_until_the_old_goal_is_over() {
    let mut bench = Bench::new(DEFAULTS.stop(secs(2)), |order| work(order).refuse_cancel());
    let mut leaf = bench.start(10_000).await;
    assert_eq!(bench.stop(&mut leaf, 60).await, Some(2));
    assert_eq!((bench.run(1).await, bench.run(2).await), (Some(5), Some(2)));
    let ends = [
        End::Stopped(Stop::DeadlinePassed, None),
        End::Failed(Reason::Unconfirmed, None),
        End::Succeeded(2),
    ];
    assert_eq!(bench.robot.ends, ends);
    assert!(
        bench
            .story()
            .ends_with("Succeeded 10000, Requested 2, Accepted 2, Succeeded 2")
    );
}

#[tokio::test(start_paused = true)]
async fn a_goal_lasts_through_an_outage_and_a_halt_waits_for_its_end() {
    let mut bench = Bench::new(DEFAULTS, work);
    let (mut running, mut halted) = (bench.start(30_000).await, bench.start(ENDLESS).await);
    bench.server.vanish();
    assert_eq!(
        (
            bench.stop(&mut halted, 60).await,
            bench.finish(&mut running, 60).await
        ),
        (None, None)
    );
    bench.server.reappear();
    assert_eq!(
        (
            bench.stop(&mut halted, 1).await,
            bench.finish(&mut running, 1).await
        ),
        (Some(0), Some(0))
    );
    assert_eq!(
        bench.robot.ends,
        [
            End::Stopped(Stop::Canceled, Some(ENDLESS)),
            End::Succeeded(30_000)
        ]
    );
}

#[tokio::test(start_paused = true)]
async fn with_a_deadline_a_lost_server_fails_the_leaf_and_is_told_when_it_is_back() {
    let mut bench = Bench::new(DEFAULTS.stop(secs(8)), work);
    let mut leaf = bench.start(ENDLESS).await;
    bench.server.vanish();
    assert_eq!(bench.finish(&mut leaf, 60).await, Some(8));
    assert_eq!(
        (
            bench.run(1).await,
            bench.robot.client.has_unconfirmed_goal()
        ),
        (Some(5), true)
    );
    assert_eq!(
        bench.robot.ends,
        [
            End::Failed(Reason::ServerLost, None),
            End::Failed(Reason::NoServer, None)
        ]
    );
    bench.server.reappear();
    assert_eq!(
        within(1, || !bench.robot.client.has_unconfirmed_goal()).await,
        Some(0)
    );
    assert_eq!(bench.story(), CANCELLED_ONCE);
}

#[tokio::test(start_paused = true)]
async fn a_server_that_is_replaced_unnoticed_is_found_to_have_lost_the_goal() {
    let mut bench = Bench::new(DEFAULTS, work);
    let mut leaf = bench.start(ENDLESS).await;
    bench.restart_server();
    assert!(bench.finish(&mut leaf, 60).await.is_some());
    assert_eq!(bench.robot.ends, [End::Failed(Reason::ServerLost, None)]);
}

#[tokio::test(start_paused = true)]
async fn dropping_the_node_or_the_client_cancels() {
    for drops_node in [true, false] {
        let mut bench = Bench::new(DEFAULTS, |order| work(order).answer_after(ms(300)));
        bench.start(ENDLESS).await;
        if drops_node {
            drop(bench.ros);
        } else {
            drop(bench.robot);
        }
        sleep(secs(1)).await;
        assert_eq!(crate::bench::story(&bench.server), CANCELLED_ONCE);
    }
}

#[tokio::test(start_paused = true)]
async fn a_retry_for_an_abort_does_not_follow_a_timeout() {
    let mut plans = vec![work(ENDLESS), Plan::abort(vec![0])];
    let mut bench = Bench::new(DEFAULTS, move |order| plans.pop().unwrap_or(work(order)));
    let mut tree = bt! {
        for Robot {
            recovery(2) {
                timeout(30s) { action(Work::new(Order(1)), slow_stop) },
                cond(|r| r.client.last_failure() == Some(Reason::Aborted)),
            }
        }
    };
    assert_eq!(
        Driver::new(BEAT).run(&mut tree, &mut bench.robot).await,
        Status::Failure
    );
    assert_eq!(bench.server.count(Event::Requested), 2);
}

#[tokio::test(start_paused = true)]
async fn a_replacement_is_sent_again_only_if_it_is_aborted_with_the_old_goal() {
    for (aborts_after, requests, end) in [
        (0, 3, End::Succeeded(2)),
        (3, 2, End::Failed(Reason::Aborted, Some(0))),
    ] {
        let mut plans = vec![
            Plan::abort(vec![0])
                .after(secs(aborts_after))
                .abort_earlier(),
            work(ENDLESS),
        ];
        let mut bench = Bench::new(DEFAULTS, move |order| plans.pop().unwrap_or(work(order)));
        let mut leaf = bench.start(1).await;
        bench.robot.new_order = Some(2);
        bench.finish(&mut leaf, 60).await;
        assert_eq!(
            (bench.server.count(Event::Requested), bench.robot.ends),
            (requests, vec![end])
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_rejected_replacement_fails_the_leaf_once_the_old_goal_is_over() {
    let mut bench = Bench::new(DEFAULTS, |order| {
        if order == 2 {
            Plan::reject()
        } else {
            work(order).stop_after(secs(3))
        }
    });
    let mut leaf = bench.start(ENDLESS).await;
    bench.robot.new_order = Some(2);
    assert_eq!(bench.finish(&mut leaf, 60).await, Some(3));
    assert_eq!(
        (bench.server.count(Event::Requested), bench.robot.ends),
        (2, vec![End::Failed(Reason::Rejected, None)])
    );
}

#[tokio::test(start_paused = true)]
async fn a_goal_that_has_just_succeeded_can_still_be_replaced() {
    let mut bench = Bench::new(DEFAULTS, work);
    let mut leaf = bench.start(500).await;
    sleep(secs(1)).await;
    bench.robot.new_order = Some(2);
    bench.finish(&mut leaf, 60).await;
    assert_eq!(bench.robot.ends, [End::Succeeded(2)]);
}

#[tokio::test(start_paused = true)]
async fn a_server_of_nav2_is_given_time_to_become_active() {
    struct Wait;
    impl ActionType for Wait {
        const NAME: &'static str = "nav2_msgs/action/Wait";
        type Goal = ();
        type Result = ();
        type Feedback = ();
    }
    impl RosAction<ActionClient<Self>> for Wait {
        type Type = Self;
        fn client<'c>(&self, client: &'c ActionClient<Self>) -> &'c ActionClient<Self> {
            client
        }
        fn goal(&mut self, _: &mut ActionClient<Self>) {}
    }

    for (inactive_for, failure) in [(3, None), (8, Some(Reason::Rejected))] {
        let (network, began) = (Network::new(), tokio::time::Instant::now());
        let plan = move |(): &()| {
            if began.elapsed() < secs(inactive_for) {
                Plan::reject()
            } else {
                Plan::succeed(())
            }
        };
        let _server = network.action_server::<Wait>("wait", plan).unwrap();
        let mut client = network
            .node("/", "tree")
            .unwrap()
            .action_client("wait", DEFAULTS)
            .unwrap();
        let mut tree = bt! { for ActionClient<Wait> { action(ActionLeaf::new(Wait), slow_stop) } };
        Driver::new(BEAT).run(&mut tree, &mut client).await;
        assert_eq!(
            (client.last_failure(), began.elapsed().as_secs()),
            (failure, inactive_for.min(5))
        );
    }
}
