include!("../robot.rs");

fn main() {
    let mut tree = bt! {
        sequence { action(Grasp), action(IsPathClear) }
    };
    tree.tick(&mut Robot::default());
}
