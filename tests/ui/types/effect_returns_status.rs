include!("../robot.rs");

fn main() {
    let mut tree = bt! {
        for Robot {
            effect(|_| Status::Running)
        }
    };
    tree.tick(&mut Robot::default());
}
