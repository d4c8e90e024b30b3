//! A served tree, with this crate's own leaves as its clients.

use std::time::Duration;

use bt_ros2::stand_in::Network;
use bt_ros2::{GoalEnd, Reason, Ros, Serve, Stop, Timeouts};
use bt_runtime::prelude::*;
use bt_runtime::{Change, Event, Observer, SlowStop};
use bt_tokio::{Driver, Outcome};
use serde::{Deserialize, Serialize};
use tokio::time::sleep;

use crate::bench::{secs, within};
use crate::robot::{ENDLESS, End, Order, Robot, Work, ms};
use crate::served::{BRAKING, Belt, Convey};

struct Plant {
    network: Network,
    ros: Ros,
    belt: Belt,
    serve: Serve<Convey>,
    robot: Robot,
    leaves: Vec<Work>,
}

impl Plant {
    /// A client sends these orders, one after another.
    async fn with_orders(orders: &[i32]) -> Self {
        let network = Network::new();
        let ros = network.node("/", "belt").unwrap();
        let customer = network.node("/", "customer").unwrap();
        let mut robot = Robot::new(&customer, Timeouts::new());
        robot.client = customer.action_client("served", Timeouts::new()).unwrap();
        drop(customer);
        let mut plant = Self {
            belt: Belt::new(&ros),
            serve: Serve::new(),
            leaves: Vec::new(),
            network,
            ros,
            robot,
        };
        for &order in orders {
            let mut leaf = Work::new(Order(order));
            leaf.start(&mut plant.robot);
            plant.leaves.push(leaf);
            plant.run_for(ms(100)).await;
        }
        plant
    }

    async fn run_for(&mut self, time: Duration) {
        for _ in 0..time.as_millis() / 10 {
            self.serve.tick(&mut self.belt);
            self.hear_results();
            sleep(ms(10)).await;
        }
    }

    fn hear_results(&mut self) {
        self.leaves
            .retain_mut(|leaf| leaf.tick(&mut self.robot) == Status::Running);
    }
}

#[tokio::test(start_paused = true)]
async fn goals_run_in_the_order_that_they_came() {
    let mut plant = Plant::with_orders(&[2000, -1, 0, 10, 20]).await;
    plant.run_for(secs(5)).await;
    let rejected = || End::Failed(Reason::Rejected, None);
    let ends = [
        rejected(),
        rejected(),
        End::Succeeded(2000),
        End::Failed(Reason::Aborted, Some(0)),
        End::Succeeded(10),
    ];
    assert_eq!(plant.robot.ends, ends);
    assert!(plant.robot.feedback.contains(&(2000, 2000)));
}

#[tokio::test(start_paused = true)]
async fn a_cancelled_goal_ends_once_its_tree_is_at_rest_and_a_waiting_one_at_once() {
    struct Halts(u32);
    impl Observer for Halts {
        fn observe(&mut self, event: Event<'_>) {
            self.0 += u32::from(event.change == Change::Halted && event.node().kind() == "action");
        }
    }

    let Plant {
        mut belt,
        mut serve,
        mut robot,
        mut leaves,
        ..
    } = Plant::with_orders(&[ENDLESS, 5]).await;
    let mut halts = Halts(0);
    for (leaf, time) in leaves.iter_mut().rev().zip([Duration::ZERO, BRAKING]) {
        let began = belt.now();
        leaf.halt(&mut robot);
        within(5, || {
            serve.tick_with(&mut belt, &mut halts) == Status::Running
                && leaf.has_stopped(&mut robot)
        })
        .await;
        assert!((time..time + ms(50)).contains(&belt.now().saturating_sub(began)));
    }
    assert_eq!(
        robot.ends,
        [5, ENDLESS].map(|order| End::Stopped(Stop::Canceled, Some(order)))
    );
    assert_eq!(halts.0, 1);
}

#[tokio::test(start_paused = true)]
async fn a_shutdown_aborts_every_goal() {
    let mut plant = Plant::with_orders(&[ENDLESS, 5]).await;
    let mut driver = Driver::new(ms(10));
    let outcome = driver.run_until(&mut plant.serve, &mut plant.belt, sleep(secs(1)), secs(5));
    assert_eq!(outcome.await, Outcome::Stopped);
    assert_eq!(
        plant.belt.ends,
        [(5, GoalEnd::Halted), (ENDLESS, GoalEnd::Halted)]
    );
    sleep(ms(10)).await;
    plant.hear_results();
    assert_eq!(
        plant.robot.ends,
        [ENDLESS, 5].map(|order| End::Failed(Reason::Aborted, Some(order)))
    );
}

#[tokio::test(start_paused = true)]
async fn dropping_the_server_aborts_its_goals() {
    let Plant {
        ros,
        belt,
        mut robot,
        mut leaves,
        ..
    } = Plant::with_orders(&[ENDLESS]).await;
    drop((ros, belt));
    within(1, || leaves[0].tick(&mut robot) == Status::Failure).await;
    assert_eq!(robot.ends, [End::Failed(Reason::Aborted, None)]);
}

#[tokio::test(start_paused = true)]
async fn after_a_crash_the_saved_goals_go_on_for_their_client() {
    let mut plant = Plant::with_orders(&[60_000, 5]).await;
    plant.run_for(secs(45)).await;
    let save = serde_json::to_string(&(plant.belt.now(), &plant.serve)).unwrap();
    plant.network.cut_off(&plant.ros);

    plant.belt = Belt::new(&plant.network.node("/", "belt").unwrap());
    // Nobody may be told meanwhile that their goal is unknown.
    sleep(secs(30)).await;
    let then;
    (then, plant.serve) = serde_json::from_str(&save).unwrap();
    let now = plant.belt.now();
    plant.serve.after_restart(&mut plant.belt, then, now);
    plant.run_for(secs(14)).await;
    assert_eq!(plant.robot.ends, []);
    plant.run_for(secs(3)).await;
    assert_eq!(
        plant.robot.ends,
        [End::Succeeded(60_000), End::Succeeded(5)]
    );
}

#[tokio::test(start_paused = true)]
async fn a_sleeping_host_is_woken_by_a_goal_and_by_a_cancel() {
    let Plant {
        ros,
        mut belt,
        mut serve,
        mut robot,
        ..
    } = Plant::with_orders(&[]).await;
    let mut host = Driver::new(ms(10)).sleep_until_due();
    ros.wake_on_change(host.handle());
    let mut tree =
        bt! { for Robot { timeout(5s) { action(Work::new(Order(ENDLESS)), slow_stop) } } };
    let mut driver = Driver::new(ms(10));
    let customer = async {
        sleep(secs(1)).await;
        driver.run(&mut tree, &mut robot).await
    };
    assert_eq!(
        host.run_until(&mut serve, &mut belt, customer, secs(1))
            .await,
        Outcome::Stopped
    );
    assert_eq!(belt.ends, [(ENDLESS, GoalEnd::Canceled)]);
}

bt! {
    #[derive(Serialize, Deserialize)]
    tree Shift for Belt { timeout(2s) { subtree(Serve::<Convey>::new()) } }
}

#[tokio::test(start_paused = true)]
async fn as_a_subtree_it_is_waited_for_and_can_be_saved_at_any_tick() {
    let Plant {
        mut belt,
        mut robot,
        ..
    } = Plant::with_orders(&[]).await;
    let (mut shift, mut leaf) = (Shift::new(), Work::new(Order(ENDLESS)));
    let is_over = || {
        shift = serde_json::from_str(&serde_json::to_string(&shift).unwrap()).unwrap();
        leaf.tick(&mut robot);
        shift.tick(&mut belt) == Status::Failure
    };
    assert_eq!(within(5, is_over).await, Some(2));
    assert_eq!(belt.ends, [(ENDLESS, GoalEnd::Halted)]);
    assert!(belt.now() >= secs(2) + BRAKING);
}
