include!("../robot.rs");

fn main() {
    let mut tree = bt! {
        for Robot {
            sequence(cond(IsPathClear), action(Grasp))
        }
    };
    tree.tick(&mut Robot::default());
}
