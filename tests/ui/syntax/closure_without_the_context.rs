include!("../robot.rs");

fn main() {
    let mut tree = bt! {
        for Robot {
            cond(|| true)
        }
    };
    tree.tick(&mut Robot::default());
}
