//! A robot that patrols a route, and leaves it to charge when its battery runs low.

use bt_runtime::prelude::*;

bt! {
    /// Drives the route for as long as that is safe, and otherwise charges.
    pub tree Patrol for Robot {
        fallback {
            "patrol": reactive_sequence {
                cond(IsBatteryAbove20),
                cond(|robot| !robot.emergency_stop),
                #[guarded_by(IsBatteryAbove20)]
                action(Navigate),
            },
            "recharge": sequence {
                cond(|robot| !robot.emergency_stop),
                effect(|robot| robot.say("docks")),
                action(Robot::charge),
            },
        }
    }
}

/// How many waypoints make a lap.
pub const WAYPOINTS: u32 = 6;

/// The context: all that the tree can see and change.
#[derive(Debug)]
pub struct Robot {
    /// The charge, in percent.
    pub battery: u8,
    /// Whether someone has pressed the red button.
    pub emergency_stop: bool,
    /// Whether the wheels are turning.
    pub motors_on: bool,
    /// How many waypoints of this lap it has passed.
    pub waypoint: u32,
    /// What it has done since someone last emptied this list.
    pub log: Vec<String>,
}

impl Default for Robot {
    fn default() -> Self {
        Self {
            battery: 50,
            emergency_stop: false,
            motors_on: false,
            waypoint: 0,
            log: Vec::new(),
        }
    }
}

impl Robot {
    fn say(&mut self, what: impl Into<String>) {
        self.log.push(what.into());
    }

    fn charge(&mut self) -> Status {
        self.battery = (self.battery + 40).min(100);
        self.say(format!("charges to {}%", self.battery));
        if self.battery == 100 {
            Status::Success
        } else {
            Status::Running
        }
    }
}

struct IsBatteryAbove20;

impl Condition<Robot> for IsBatteryAbove20 {
    fn check(&mut self, robot: &Robot) -> bool {
        robot.battery > 20
    }
}

struct Navigate;

impl Action<Robot> for Navigate {
    fn start(&mut self, robot: &mut Robot) -> Status {
        robot.motors_on = true;
        robot.say("starts its motors");
        self.tick(robot)
    }

    fn tick(&mut self, robot: &mut Robot) -> Status {
        robot.battery -= 10;
        robot.waypoint += 1;
        robot.say(format!("passes waypoint {}", robot.waypoint));
        if robot.waypoint < WAYPOINTS {
            return Status::Running;
        }
        (robot.motors_on, robot.waypoint) = (false, 0);
        robot.say("finishes the lap");
        Status::Success
    }

    fn halt(&mut self, robot: &mut Robot) {
        robot.motors_on = false;
        robot.say("is HALTED and stops its motors");
    }
}
