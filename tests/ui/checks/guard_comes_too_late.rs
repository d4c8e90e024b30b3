include!("../robot.rs");

bt! {
    tree Pick for Robot {
        reactive_sequence {
            #[guarded_by(!IsEmergency)]
            action(Grasp),
            inverter { cond(IsEmergency) },
        }
    }
}

fn main() {
    let mut tree = Pick::new();
    tree.tick(&mut Robot::default());
    assert!(tree.is_running());
}
