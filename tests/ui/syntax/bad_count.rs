include!("../robot.rs");

fn main() {
    let mut tree = bt! {
        for Robot {
            sequence {
                retry(-1) { action(Grasp) },
                repeat(5_000_000_000) { action(Grasp) },
                repeat { action(Grasp) },
            }
        }
    };
    tree.tick(&mut Robot::default());
}
