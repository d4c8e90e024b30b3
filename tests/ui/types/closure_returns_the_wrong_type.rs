include!("../robot.rs");

bt! {
    tree Pick for Robot {
        sequence {
            cond(|robot| robot.battery),
            action(|robot| robot.battery),
            retry(|robot| robot.battery) { action(Grasp) },
        }
    }
}

fn main() {
    let mut tree = Pick::new();
    tree.tick(&mut Robot::default());
    assert!(tree.is_running());
}
