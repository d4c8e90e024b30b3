include!("../robot.rs");

fn main() {
    let mut tree = bt! {
        for Robot {
            sequence {
                #[guard_by(IsPathClear)]
                action(Grasp),
                #[allow(no_efect)]
                action(Grasp),
                /// Backs away.
                action(Retreat),
                #[uses]
                action(Retreat),
            }
        }
    };
    tree.tick(&mut Robot::default());
}
