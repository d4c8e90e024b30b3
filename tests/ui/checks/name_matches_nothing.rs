include!("../robot.rs");

bt! {
    tree Pick for Robot {
        reactive_sequence {
            cond(IsPathClear),
            cond(|robot| robot.battery > 20),
            #[guarded_by(IsPathClaer, "charged")]
            action(Grasp),
        }
    }
}

fn main() {
    let mut tree = Pick::new();
    tree.tick(&mut Robot::default());
    assert!(tree.is_running());
}
