include!("../robot.rs");

bt! {
    tree Pick for Robot {
        sequence { cond(|robot| robot.), action(IsPathClear) }
    }
}

fn main() {
    let mut tree = Pick::new();
    tree.tick(&mut Robot::default());
    assert!(tree.is_running());
}
