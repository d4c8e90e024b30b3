include!("../robot.rs");

fn main() {
    let mut tree = bt! {
        for Robot {
            Sequence {
                selector { action(Grasp), action(Retreat) },
                RetryUntilSuccessful(3) { action(Grasp) },
                invert { cond(IsEmergency) },
                Shuffle { action(Grasp) },
            }
        }
    };
    tree.tick(&mut Robot::default());
}
