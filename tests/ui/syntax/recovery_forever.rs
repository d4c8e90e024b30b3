include!("../robot.rs");

fn main() {
    let mut tree = bt! {
        for Robot {
            recovery(forever) { action(Grasp), action(Retreat) }
        }
    };
    tree.tick(&mut Robot::default());
}
