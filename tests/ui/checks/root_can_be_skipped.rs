include!("../robot.rs");

fn main() {
    let mut tree = bt! {
        for Robot {
            inverter { run_once { action(Calibrate) } }
        }
    };
    tree.tick(&mut Robot::default());
}
