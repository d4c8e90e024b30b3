include!("../robot.rs");

fn main() {
    let mut tree = bt! {
        sequence < cond(IsPathClear), action(Grasp)
    };
    tree.tick(&mut Robot::default());
}
