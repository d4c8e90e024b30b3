include!("../robot.rs");

fn main() {
    let mut tree = bt! {
        for Robot {
            sequnce { cond(IsPathClear), actoin(Grasp) }
        }
    };
    tree.tick(&mut Robot::default());
}
