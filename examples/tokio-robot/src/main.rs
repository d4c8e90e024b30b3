//! Navigation with replanning and recovery, against a goal server in the style of ROS 2 actions.
//!
//! The tree is in `navigate.rs`, the adapter from goals to actions in `remote.rs`, and the loop in
//! `mission.rs`. The scenarios here run on tokio's paused clock, so they take no real time.

mod base;
mod mission;
mod navigate;
mod protocol;
mod remote;

use std::future::pending;
use std::time::Duration;

use bt_runtime::Status::{Failure, Success};
use tokio::sync::watch;
use tokio::time::sleep;

use base::{Base, Cell, DOCK, FAR_DOOR, NEAR_DOOR, SHELF};
use mission::{RESERVE, Report};
use protocol::Aborted;

#[tokio::main(flavor = "current_thread", start_paused = true)]
async fn main() {
    println!("scenario         result    seconds  goals  cancels  remedies");
    print("arrival", &arrival().await);
    print("detour", &detour().await);
    print("blocked", &blocked().await);
    print("blocked for good", &blocked_for_good().await);
    print("called back", &called_back().await);
    print("low battery", &low_battery().await);
    print("shutdown", &shutdown().await);
    println!("No goal was left live, and each halted goal got exactly one cancel.");
}

async fn arrival() -> Report {
    let base = Base::docked();
    let report = mission::run(&base, to(SHELF), pending()).await;
    assert_eq!((report.status, base.state().at), (Some(Success), SHELF));
    assert_eq!((report.steps_left, report.last_abort), (Some(0), None));
    report
}

/// The first plan leads through a door that turns out to be blocked, and a later one around it.
async fn detour() -> Report {
    let base = Base::docked();
    base.state().obstacles.insert(NEAR_DOOR);
    let report = mission::run(&base, to(SHELF), pending()).await;
    assert_eq!((report.status, base.state().at), (Some(Success), SHELF));
    assert!(report.remedies.is_empty());
    report
}

/// Both doors are blocked until the robot has worked its way to waiting.
async fn blocked() -> Report {
    let base = behind_blocked_doors();
    let clear_the_way = async {
        sleep(Duration::from_secs(10)).await;
        base.state().obstacles.clear();
    };
    let (report, ()) = tokio::join!(mission::run(&base, to(SHELF), pending()), clear_the_way);
    assert_eq!((report.status, base.state().at), (Some(Success), SHELF));
    assert_eq!(report.remedies, ["clear", "spin", "wait"]);
    report
}

async fn blocked_for_good() -> Report {
    let report = mission::run(&behind_blocked_doors(), to(SHELF), pending()).await;
    assert_eq!(
        (report.status, report.last_abort),
        (Some(Failure), Some(Aborted("no path")))
    );
    assert_eq!(
        report.remedies,
        ["clear", "spin", "wait", "back up", "clear", "spin"]
    );
    report
}

/// A new destination cuts a remedy short.
async fn called_back() -> Report {
    let base = behind_blocked_doors();
    let (operator, destination) = watch::channel(SHELF);
    let call_back = async {
        sleep(Duration::from_secs(4)).await;
        operator.send_replace(DOCK);
    };
    let (report, ()) = tokio::join!(mission::run(&base, destination, pending()), call_back);
    assert_eq!((report.status, base.state().at), (Some(Success), DOCK));
    assert_eq!(report.remedies, ["clear", "spin"]);
    assert_eq!(
        report.cancels, 2,
        "the drive when planning failed, and the spin"
    );
    report
}

async fn low_battery() -> Report {
    let base = Base::docked();
    base.state().battery = RESERVE + 4;
    let report = mission::run(&base, to(SHELF), pending()).await;
    // A goal that was still live would drive on.
    sleep(Duration::from_secs(60)).await;
    assert_eq!(
        (report.status, base.state().battery),
        (Some(Failure), RESERVE)
    );
    assert_ne!(report.cancels, 0);
    report
}

/// The signal comes while the planner and the controller both have a goal.
async fn shutdown() -> Report {
    let base = Base::docked();
    let report = mission::run(&base, to(SHELF), sleep(Duration::from_millis(1250))).await;
    assert_eq!((report.status, report.cancels), (None, 2));
    report
}

fn to(destination: Cell) -> watch::Receiver<Cell> {
    watch::channel(destination).1
}

fn behind_blocked_doors() -> Base {
    let base = Base::docked();
    base.state().obstacles.extend([NEAR_DOOR, FAR_DOOR]);
    base
}

fn print(scenario: &str, report: &Report) {
    let result = report
        .status
        .map_or("shut down".into(), |status| status.to_string());
    let (seconds, remedies) = (report.took.as_secs_f32(), report.remedies.join(", "));
    let Report { goals, cancels, .. } = report;
    println!("{scenario:16} {result:9} {seconds:7.1} {goals:6} {cancels:8}  {remedies}");
}
