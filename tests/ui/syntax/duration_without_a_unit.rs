include!("../robot.rs");

fn main() {
    let mut tree = bt! {
        for Robot {
            sequence {
                timeout(5) { action(Grasp) },
                sleep(2sec),
                sleep(250 ms),
                sleep(-1s),
            }
        }
    };
    tree.tick(&mut Robot::default());
}
