//! A test of the node, on the stand-in network and paused time: three orders meet a pause, a low
//! battery, a crash and a shutdown.

use std::future::pending;
use std::time::Duration;
use std::{env, fs, process};

use bt_ros2::stand_in::{Event, Network, Plan};
use bt_ros2::{ActionClient, ActionLeaf, Empty, Qos, Reason, RosAction, Timeouts};
use bt_runtime::prelude::*;
use bt_tokio::Driver;
use tokio::sync::watch;
use tokio::time::{Instant, sleep, sleep_until};

use crate::types::{BatteryState, Bool, Deliver, DockResult, DockRobot, Handle};
use crate::types::{NavigateResult, NavigateToPose, Order};
use crate::{Fallible, run};

const SECOND: Duration = Duration::from_secs(1);

pub(crate) async fn play() -> Fallible {
    tokio::time::pause();
    let (network, start) = (Network::new(), Instant::now());
    let say = move |what: &str| println!("{:3} s  {what}", start.elapsed().as_secs());
    let at = async |seconds: u32, what| {
        sleep_until(start + seconds * SECOND).await;
        say(what);
    };

    let (charge, level) = watch::channel(0.5);
    let dock = charge.clone();
    let navigator = network.action_server::<NavigateToPose>("navigate_to_pose", move |goal| {
        say(&format!("  drive to {} m", goal.pose.position[0]));
        Plan::succeed(NavigateResult::default())
            .after(10 * SECOND)
            .stop_after(SECOND)
    })?;
    let docker = network.action_server::<DockRobot>("dock_robot", move |_| {
        say("  dock");
        dock.send_replace(1.0);
        Plan::succeed(DockResult {
            success: true,
            ..DockResult::default()
        })
        .after(5 * SECOND)
    })?;
    let arm = network.action_server::<Handle>("handle", move |goal| {
        say(&format!(
            "  {} item {}",
            if goal.pick { "pick" } else { "put down" },
            goal.item
        ));
        Plan::succeed(Empty).after(4 * SECOND).refuse_cancel()
    })?;

    let world = network.node("/", "world")?;
    let pause = world.publisher_with("pause", Qos::reliable().latched().depth(1))?;
    pause.publish(Bool { data: false })?;
    let battery = world.publisher_with("battery_state", Qos::best_effort())?;
    tokio::spawn(async move {
        let state = || BatteryState {
            percentage: *level.borrow(),
            ..BatteryState::default()
        };
        while battery.publish(state()).is_ok() {
            sleep(SECOND).await;
        }
    });

    let mut customer = world.action_client("deliver", Timeouts::new())?;
    let mut orders = bt! {
        for ActionClient<Deliver> {
            sequence {
                action(ActionLeaf::new(Place(1)), slow_stop),
                action(ActionLeaf::new(Place(2)), slow_stop),
                action(ActionLeaf::new(Place(3)), slow_stop),
            }
        }
    };

    let file = env::temp_dir().join(format!("warehouse-{}.json", process::id()));
    let shift = async {
        let ros = network.node("/", "warehouse_robot")?;
        let mishaps = async {
            at(12, "the operator pauses the robot in mid-pick").await;
            pause.publish(Bool { data: true })?;
            at(20, "the operator lets it go on").await;
            pause.publish(Bool { data: false })?;
            at(25, "the battery runs low").await;
            charge.send_replace(0.1);
            at(58, "the node crashes in mid-pick").await;
            network.cut_off(&ros);
            Fallible::Ok(())
        };
        tokio::select! {
            ended = run(&ros, &file, pending::<()>()) => ended?,
            crashed = mishaps => crashed?,
        }
        at(70, "the node starts again").await;
        let ros = network.node("/", "warehouse_robot")?;
        run(&ros, &file, at(90, "the node is told to shut down")).await
    };
    let mut driver = Driver::new(SECOND / 10);
    let (shift, _) = tokio::join!(shift, driver.run(&mut orders, &mut customer));
    shift?;

    let handled = arm
        .log()
        .into_iter()
        .filter(|(event, _)| *event == Event::Requested);
    let handled: Vec<_> = handled.map(|(_, goal)| (goal.item, goal.pick)).collect();
    assert_eq!(handled, [(1, true), (1, false), (2, true), (2, false)]);
    assert_eq!(docker.count(Event::Succeeded), 1);
    assert_eq!(
        navigator.log().pop().map(|(event, _)| event),
        Some(Event::Canceled)
    );
    assert_eq!(customer.last_failure(), Some(Reason::Aborted));
    say("two orders are delivered, the third is aborted, and no item was handled twice");
    Ok(fs::remove_file(file)?)
}

/// The customer's leaf, which orders the item of this number.
struct Place(u32);

impl RosAction<ActionClient<Deliver>> for Place {
    type Type = Deliver;

    fn client<'c>(&self, client: &'c ActionClient<Deliver>) -> &'c ActionClient<Deliver> {
        client
    }

    fn goal(&mut self, _: &mut ActionClient<Deliver>) -> Order {
        Order {
            item: self.0,
            shelf: f64::from(10 * self.0),
        }
    }
}
