include!("../robot.rs");

fn main() {
    let mut tree = bt! {
        for Robot {
            if_then_else { skip_if(IsEmergency) { cond(IsPathClear) }, action(Grasp) }
        }
    };
    tree.tick(&mut Robot::default());
}
