include!("../robot.rs");

bt! {
    tree Pick for Robot {
        effect(|_| Status::Running)
    }
}

fn main() {
    let mut tree = Pick::new();
    tree.tick(&mut Robot::default());
    assert!(tree.is_running());
}
