include!("../robot.rs");

bt! {
    tree Pick(reserve: u8) for Robot {
        sequence {
            cond(|robot| robot.battery > reserve),
            cond(|robot| robot.mode.is_some_and(|reserve| reserve > 0)),
        }
    }
}

fn main() {
    Pick::new(20).tick(&mut Robot::default());
}
