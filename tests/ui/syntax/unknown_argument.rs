include!("../robot.rs");

fn main() {
    let mut tree = bt! {
        for Robot {
            reactive_sequence(halt_frist) {
                effect(|robot| robot.battery = 0, halt = |_| ()),
                action(Grasp, halt = |_| ()),
                action(|_| true, halt = |_| (), halt = |_| ()),
                action(Grasp, on = part),
                inverter(3) { cond(IsEmergency) },
            }
        }
    };
    tree.tick(&mut Robot::default());
}
