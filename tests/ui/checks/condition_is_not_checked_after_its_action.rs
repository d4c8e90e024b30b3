include!("../robot.rs");

bt! {
    tree Pick for Robot {
        sequence {
            fallback { cond(IsCalibrated), action(Calibrate) },
            #[after(IsCalibrated)]
            action(Grasp),
        }
    }
}

fn main() {
    let mut tree = Pick::new();
    tree.tick(&mut Robot::default());
    assert!(tree.is_running());
}
