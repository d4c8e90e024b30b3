include!("../robot.rs");

fn main() {
    let mut tree = bt! {
        for Robot {
            sequence {
                grasp: action(Grasp),
                "retreat" action(Retreat),
            }
        }
    };
    tree.tick(&mut Robot::default());
}
