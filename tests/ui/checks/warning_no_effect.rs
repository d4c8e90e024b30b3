#![deny(deprecated)]

include!("../robot.rs");

impl Clock for Robot {
    fn now(&self) -> std::time::Duration {
        std::time::Duration::ZERO
    }
}

fn main() {
    let mut tree = bt! {
        for Robot {
            sequence {
                rate(1s) { action(Grasp) },
                timeout(1s) { cond(IsPathClear) },
                on_halted(|robot| robot.battery = 0) { cond(IsPathClear) },
                parallel(failure = 2) { action(Grasp), action(Retreat) },
                #[uses(arm)]
                action(Grasp),
            }
        }
    };
    tree.tick(&mut Robot::default());
}
