include!("../robot.rs");

bt! {
    tree Pick for Robot {
        parallel { #[uses(arm)] action(Grasp), #[uses(arm)] action(Retreat) }
    }
}

fn main() {
    let mut tree = Pick::new();
    tree.tick(&mut Robot::default());
    assert!(tree.is_running());
}
