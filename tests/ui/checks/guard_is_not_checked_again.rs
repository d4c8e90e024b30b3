include!("../robot.rs");

bt! {
    tree Pick for Robot {
        sequence {
            cond(IsPathClear),
            #[guarded_by(IsPathClear)]
            action(Grasp),
        }
    }
}

fn main() {
    let mut tree = Pick::new();
    tree.tick(&mut Robot::default());
    assert!(tree.is_running());
}
