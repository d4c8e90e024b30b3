include!("../robot.rs");

bt! {
    tree Pick for Robot {
        sequence {
            fallback { cond(IsCalibrated), action(Calibrate) },
            #[after(IsCalibrated)]
            action(Grasp),
            timeout(5) { action(IsPathClear) },
            retyr(3) { action(Retreat) },
        }
    }
}

fn main() {
    let mut tree = Pick::new();
    tree.tick(&mut Robot::default());
    assert!(tree.is_running());
}
