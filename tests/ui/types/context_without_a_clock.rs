include!("../robot.rs");

fn main() {
    let mut tree = bt! {
        for Robot {
            sequence { timeout(1s) { action(Grasp) }, sleep(1s) }
        }
    };
    tree.tick(&mut Robot::default());
}
