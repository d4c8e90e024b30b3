//! Runs the patrol in `examples/src/patrol.rs` until it is interrupted, for a browser to watch.
//!
//! `cargo run -p live-patrol`, or `cargo run -p live-patrol -- 127.0.0.1:8000`

use std::net::SocketAddr;
use std::process::ExitCode;
use std::time::Duration;
use std::{env, thread};

use bt_examples::patrol::{Patrol, Robot};
use bt_inspect::{Inspector, Live};
use bt_runtime::prelude::*;

fn main() -> ExitCode {
    let live = Live::new().title("Patrol");
    let arguments = env::args_os().skip(1);
    let addresses: Vec<Option<SocketAddr>> =
        arguments.map(|text| text.to_str()?.parse().ok()).collect();
    let live = match addresses[..] {
        [] => live,
        [Some(address)] => live.address(address),
        _ => {
            eprintln!("usage: cargo run -p live-patrol [-- IP:PORT]");
            return ExitCode::from(2);
        }
    };

    let mut tree = Inspector::new(Patrol::new()).with_wall_time();
    match tree.serve(live) {
        Ok(address) => println!("Watch the patrol at http://{address}. Ctrl+C ends it."),
        Err(error) => {
            eprintln!("{error}");
            return ExitCode::FAILURE;
        }
    }

    let mut robot = Robot::default();
    loop {
        tick(&mut tree, &mut robot);
        thread::sleep(Duration::from_millis(250));
    }
}

/// Now and then, someone holds the emergency stop down for three ticks.
fn tick(tree: &mut Inspector<Patrol>, robot: &mut Robot) {
    robot.emergency_stop = (29..32).contains(&(tree.ticks() % 60));
    tree.tick(robot);
    for line in robot.log.drain(..) {
        tree.note(line);
    }
}

#[test]
fn what_the_robot_says_is_noted_on_its_tick() {
    let (mut tree, mut robot) = (Inspector::new(Patrol::new()), Robot::default());
    tick(&mut tree, &mut robot);
    let notes: Vec<_> = tree.changes().notes().collect();
    assert_eq!(notes, ["starts its motors", "passes waypoint 1"]);
}
