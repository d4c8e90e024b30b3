include!("../robot.rs");

fn main() {
    let mut tree = bt! {
        for Robot {
            retry(3) { cond(IsPathClear), action(Grasp) }
        }
    };
    tree.tick(&mut Robot::default());
}
