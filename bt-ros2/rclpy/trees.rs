//! Real trees, run by `bt-tokio` with a beat so slow that only being woken gets them anywhere.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::time::Instant;

use bt_ros2::{Reason, RosClock, Stop, Subscription};
use bt_runtime::Due;
use bt_runtime::prelude::*;
use bt_tokio::{Driver, Outcome};
use tokio::time::timeout;

use crate::messages::BatteryState;
use crate::robot::{ENDLESS, End, Order, PATIENT, Robot, Work, ms};
use crate::server::{Domain, PATIENCE, wait_until};
use crate::topics::{Float32, Int32, order};

/// Two branches pre-empt each other. Some goals are short, so a halt also meets them as they end.
#[test]
#[ignore = "needs .ci/ros2"]
fn after_200_preemptions_no_goal_is_left_running_and_none_overlapped() {
    let domain = Domain::new();
    let server = domain.server("--answer-ms 5 --cancel-ms 10");
    let mut robot = Robot::new(&domain.node(), PATIENT);
    wait_until(|| robot.client.has_server());

    let turn = &AtomicU32::new(0);
    let mut tree = bt! {
        for Robot {
            reactive_fallback {
                guard(|_| turn.load(SeqCst) % 2 == 1) {
                    #[uses(base)]
                    action(Work::new(Order(25)), slow_stop)
                },
                #[uses(base)]
                action(Work::new(Order(ENDLESS)), slow_stop),
            }
        }
    };
    let preemptions = |robot: &Robot| {
        let was_sent = |end: &&End| matches!(end, End::Stopped(_, Some(_)));
        robot.ends.iter().filter(was_sent).count()
    };
    let mut rng = fastrand::Rng::with_seed(1);
    while preemptions(&robot) < 200 {
        let next_turn = Instant::now() + ms(rng.u64(..70));
        wait_until(|| tree.tick(&mut robot) == Status::Failure || Instant::now() >= next_turn);
        assert!(
            turn.fetch_add(1, SeqCst) < 2000,
            "hardly a goal is pre-empted"
        );
        assert_eq!(robot.client.last_failure(), None);
    }
    wait_until(|| {
        tree.halt(&mut robot);
        !tree.is_running()
    });

    let log = server.kill();
    let (mut running, mut cancelled) = (None, BTreeSet::new());
    for entry in &log {
        match entry.event.as_str() {
            "requested" => assert_eq!(running.replace(&entry.goal), None, "two goals overlap"),
            "accepted" => assert!(!cancelled.contains(&entry.goal), "a cancel came too early"),
            "cancel-requested" => assert!(cancelled.insert(&entry.goal), "a second cancel"),
            _ => assert_eq!(running.take(), Some(&entry.goal)),
        }
    }
    assert_eq!(running, None, "a goal was left running");
    let count = |event| log.iter().filter(|entry| entry.event == event).count();
    let stops = |stop| {
        robot
            .ends
            .iter()
            .filter(|end| matches!(end, End::Stopped(how, _) if *how == stop))
            .count()
    };
    assert_eq!(count("cancel"), stops(Stop::Canceled));
    println!(
        "{} goals; of those halted, {} were cancelled and {} succeeded",
        count("requested"),
        stops(Stop::Canceled),
        stops(Stop::Succeeded)
    );
}

#[tokio::test]
#[ignore = "needs .ci/ros2"]
async fn a_sleeping_host_is_woken_by_each_answer_and_the_tree_branches_on_the_reason() {
    let domain = Domain::new();
    let (server, ros) = (domain.server("--ending abort"), domain.node());
    let mut robot = Robot::new(&ros, PATIENT);
    let mut driver = Driver::new(2 * PATIENCE);
    ros.wake_on_change(driver.handle());
    let mut tree = bt! {
        for Robot {
            fallback {
                action(Work::new(Order(50)), slow_stop),
                sequence {
                    cond(|r| r.client.last_failure() == Some(Reason::Aborted)),
                    action(Work::new(Order(ENDLESS)), slow_stop),
                },
            }
        }
    };
    let signal = async {
        while server.count("accepted") < 2 {
            tokio::time::sleep(ms(5)).await;
        }
    };
    let run = driver.run_until(&mut tree, &mut robot, signal, 2 * PATIENCE);
    assert_eq!(timeout(PATIENCE, run).await, Ok(Outcome::Stopped));
    let ends = [
        End::Failed(Reason::Aborted, Some(50)),
        End::Stopped(Stop::Canceled, Some(ENDLESS)),
    ];
    assert_eq!(robot.ends, ends);
}

#[test]
#[ignore = "needs .ci/ros2"]
fn a_leaf_lets_the_host_sleep_only_if_the_node_can_wake_it() {
    let ros = Domain::new().node();
    let mut robot = Robot::new(&ros, PATIENT);
    let mut tree = bt! { for Robot { action(Work::new(Order(1)), slow_stop) } };
    tree.tick(&mut robot);
    assert_eq!(
        tree.tick_scheduled(&mut robot),
        (Status::Running, Due::NextTick)
    );
    ros.wake_on_change(Driver::new(PATIENCE).handle());
    assert_eq!(
        tree.tick_scheduled(&mut robot),
        (Status::Running, Due::OnChange)
    );
}

#[tokio::test]
#[ignore = "needs .ci/ros2"]
async fn a_guard_in_a_sleeping_tree_notices_that_a_topic_has_fallen_silent() {
    let domain = Domain::new();
    let (_server, ros) = (domain.server(""), domain.node());
    let mut battery = ros.subscription::<BatteryState>("battery").unwrap();
    let set_battery = ros.publisher("set_battery").unwrap();
    order(&set_battery, &Float32(1.0), || {
        battery.fresh(ms(500)).is_some()
    });

    let mut driver = Driver::new(2 * PATIENCE);
    ros.wake_on_change(driver.handle());
    let mut tree = bt! {
        for Subscription<BatteryState> { guard(|b| b.fresh(ms(2000)).is_some()) { running } }
    };
    assert_eq!(tree.tick(&mut battery), Status::Running);
    let run = driver.run(&mut tree, &mut battery);
    assert_eq!(timeout(PATIENCE, run).await, Ok(Status::Failure));
}

#[tokio::test]
#[ignore = "needs .ci/ros2"]
async fn a_wait_follows_simulated_time() {
    let domain = Domain::new();
    let (_server, ros) = (
        domain.server(""),
        domain.node_with("-p use_sim_time:=true").unwrap(),
    );
    let (mut clock, set_clock) = (ros.clock().unwrap(), ros.publisher("set_clock").unwrap());
    let mut driver = Driver::new(2 * PATIENCE);
    ros.wake_on_change(driver.handle());
    let mut tree = bt! { for RosClock { sleep(1h) } };

    // Ten simulated minutes go by in each step, from a start that is already past the hour.
    let simulate = async {
        for seconds in (10_000..).step_by(600) {
            set_clock.publish(Int32(seconds)).unwrap();
            tokio::time::sleep(ms(50)).await;
        }
    };
    let run = driver.run_until(&mut tree, &mut clock, simulate, PATIENCE);
    assert_eq!(
        timeout(PATIENCE, run).await,
        Ok(Outcome::Finished(Status::Success))
    );
    assert!(clock.stamp().sec >= 13_600);
}
