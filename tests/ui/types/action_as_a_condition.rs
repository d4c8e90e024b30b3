include!("../robot.rs");

fn main() {
    let mut tree = bt! {
        for Robot {
            sequence { cond(Grasp), action(Retreat) }
        }
    };
    tree.tick(&mut Robot::default());
}
