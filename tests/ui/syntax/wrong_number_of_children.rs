include!("../robot.rs");

fn main() {
    let mut tree = bt! {
        for Robot {
            sequence {
                while_do_else { cond(IsPathClear) },
                recovery(2) { action(Grasp), action(Retreat), action(Calibrate) },
                fallback {},
                inverter,
                cond(IsPathClear) { action(Grasp) },
            }
        }
    };
    tree.tick(&mut Robot::default());
}
