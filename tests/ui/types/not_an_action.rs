include!("../robot.rs");

fn main() {
    let mut tree = bt! {
        for Robot {
            sequence { action(Grasp), action(IsPathClear) }
        }
    };
    tree.tick(&mut Robot::default());
}
