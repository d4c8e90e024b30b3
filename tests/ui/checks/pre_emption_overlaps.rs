include!("../robot.rs");

bt! {
    tree Pick for Robot {
        reactive_fallback(halt_after) {
            sequence { cond(IsEmergency), #[uses(arm)] action(Retreat) },
            #[uses(arm)]
            action(Grasp),
        }
    }
}

fn main() {
    let mut tree = Pick::new();
    tree.tick(&mut Robot::default());
    assert!(tree.is_running());
}
