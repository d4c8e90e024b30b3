include!("../robot.rs");

bt! {
    tree Pick for Robot {
        sequence {
            action(make_grasp()),
            action(Grasp::with_force(3)),
            action(DEFAULT_GRASP),
        }
    }
}

fn main() {
    let mut tree = Pick::new();
    tree.tick(&mut Robot::default());
    assert!(tree.is_running());
}
