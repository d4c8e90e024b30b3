include!("../robot.rs");

bt! {
    tree Pick for Robot {
        sequence { timeout(1s) { action(Grasp) }, sleep(1s) }
    }
}

fn main() {
    let mut tree = Pick::new();
    tree.tick(&mut Robot::default());
    assert!(tree.is_running());
}
