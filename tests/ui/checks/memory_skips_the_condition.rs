include!("../robot.rs");

bt! {
    tree Pick for Robot {
        sequence_with_memory {
            cond(IsCalibrated),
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
