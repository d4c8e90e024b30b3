//! Ticks the tree in `src/patrol.rs` for one lap, and tells what the robot does.

use bt_examples::patrol::{Patrol, Robot, WAYPOINTS};
use bt_runtime::prelude::*;

fn main() {
    println!(
        "A lap of {WAYPOINTS} waypoints. The whole tree takes {} byte.\n",
        size_of::<Patrol>()
    );
    println!("tick  battery  result   the robot");
    for line in one_lap() {
        println!("{line}");
    }
}

fn one_lap() -> Vec<String> {
    let (mut tree, mut robot) = (Patrol::new(), Robot::default());
    let mut story = Vec::new();
    loop {
        let battery = robot.battery;
        let status = tree.tick(&mut robot);
        let deeds = std::mem::take(&mut robot.log).join(", ");
        story.push(format!(
            "{:>4}  {battery:>6}%  {status}  {deeds}",
            story.len() + 1
        ));
        if status != Status::Running && robot.waypoint == 0 {
            return story;
        }
    }
}

#[test]
fn navigation_is_halted_once_before_docking_and_then_resumes() {
    let story = one_lap().join("\n");
    assert_eq!(story.matches("HALTED").count(), 1);
    assert!(story.contains("stops its motors, docks"));
    assert!(story.contains("starts its motors, passes waypoint 4"));
    assert!(story.ends_with("finishes the lap"));
}

#[test]
fn the_motors_are_off_whenever_the_button_is_down_or_the_tree_is_idle() {
    // The log is left out of the key, since it only grows. This tree has no counter or timer, so its
    // running nodes are all of its state.
    let key = |tree: &Patrol, robot: &Robot| {
        let running: Vec<_> = tree.running_nodes().collect();
        (
            running,
            robot.battery,
            robot.emergency_stop,
            robot.motors_on,
            robot.waypoint,
        )
    };
    let report = bt_test::explore_anew(|| (Patrol::new(), Robot::default()))
        .key(key)
        .keep_ticking()
        .event("the button is pressed or released", |robot| {
            robot.emergency_stop ^= true;
        })
        .always("the button stops it", |robot| {
            !(robot.emergency_stop && robot.motors_on)
        })
        .at_rest("the motors are off", |robot| !robot.motors_on)
        .eventually("it ends a lap, unless it is stopped", |robot| {
            robot.waypoint == 0 || robot.emergency_stop
        })
        .check();
    assert!(report.never_ran().is_empty(), "{report}");
}
