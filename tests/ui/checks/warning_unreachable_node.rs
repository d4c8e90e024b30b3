#![deny(deprecated)]

include!("../robot.rs");

fn main() {
    let mut tree = bt! {
        for Robot {
            sequence {
                repeat(forever) { action(Grasp) },
                sequence { action(Retreat), action(Calibrate) },
                #[allow(unreachable_node)]
                action(Retreat),
            }
        }
    };
    tree.tick(&mut Robot::default());
}
