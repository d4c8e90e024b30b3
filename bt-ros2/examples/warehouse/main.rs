//! A warehouse robot's node. With `--ros-args` it joins ROS 2, and without it plays a shift on the
//! stand-in network.

mod mission;
mod shift;
mod types;

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, io};

use bt_ros2::{Ros, Serve};
use bt_runtime::Behavior;
use bt_tokio::Driver;

use mission::{Delivery, Robot};

type Fallible<T = ()> = Result<T, Box<dyn std::error::Error>>;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Fallible {
    if !env::args().any(|arg| arg == "--ros-args") {
        return shift::play().await;
    }
    let ros = Ros::new("/", "warehouse_robot")?;
    let file = ros.parameter("save", PathBuf::from("orders.json"))?;
    run(&ros, &file, tokio::signal::ctrl_c()).await
}

/// Serves orders until `shutdown`, and goes on with those that a crash has left in `file`.
async fn run(ros: &Ros, file: &Path, shutdown: impl Future) -> Fallible {
    let (mut robot, mut saved) = (Robot::new(ros)?, Vec::new());
    let mut orders: Serve<Delivery> = match fs::read(file) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Serve::new(),
        save => serde_json::from_slice(&save?)?,
    };
    // The tree has no timers, so the times do not matter.
    orders.after_restart(&mut robot, Duration::ZERO, Duration::ZERO);

    let mut driver = Driver::new(Duration::from_millis(100)).after_tick(|orders, _| {
        save(orders, file, &mut saved).expect("no goal may go out unsaved");
    });
    ros.wake_on_change(driver.handle());
    let outcome = driver.run_until(&mut orders, &mut robot, shutdown, Duration::MAX);
    println!("node: {:?}", outcome.await);
    drop(driver);
    save(&orders, file, &mut saved)
}

fn save(orders: &Serve<Delivery>, file: &Path, saved: &mut Vec<u8>) -> Fallible {
    let bytes = serde_json::to_vec(orders)?;
    if bytes != *saved {
        // A crash in mid-write must leave the old save whole.
        fs::write(file.with_extension("new"), &bytes)?;
        fs::rename(file.with_extension("new"), file)?;
        *saved = bytes;
    }
    Ok(())
}
