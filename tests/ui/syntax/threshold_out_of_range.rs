include!("../robot.rs");

fn main() {
    let mut tree = bt! {
        for Robot {
            sequence {
                parallel(success = 0) { action(Grasp), action(Retreat) },
                parallel(failure = 3) { action(Grasp), action(Retreat) },
                parallel(success = -1) { action(Grasp), action(Retreat) },
            }
        }
    };
    tree.tick(&mut Robot::default());
}
