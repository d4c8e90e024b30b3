include!("../robot.rs");

fn main() {
    let mut tree = bt! {
        for Robot {
            sequence {
                Grasp,
                Retreat::new(1),
                |robot| robot.battery > 20,
                !cond(IsEmergency),
            }
        }
    };
    tree.tick(&mut Robot::default());
}
