#![deny(deprecated)]

include!("../robot.rs");

fn main() {
    let mut tree = bt! {
        for Robot {
            reactive_sequence(halt_first) { action(Calibrate), action(Grasp) }
        }
    };
    tree.tick(&mut Robot::default());
}
