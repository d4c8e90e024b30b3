include!("../robot.rs");

bt! {
    pub Pick for Robot { action(Grasp) }
}

fn main() {
    let mut tree = Pick::new();
    tree.tick(&mut Robot::default());
    assert!(tree.is_running());
}
