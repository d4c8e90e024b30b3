include!("../robot.rs");

bt! {
    tree Pick for Robot {
        sequence { subtree(Grasp), action(Retreat) }
    }
}

fn main() {
    let mut tree = Pick::new();
    tree.tick(&mut Robot::default());
    assert!(tree.is_running());
}
