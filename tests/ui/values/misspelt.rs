include!("../robot.rs");

bt! {
    tree Report for Robot {
        sequence {
            let charge: u8 = cond(|robot| Some(robot.battery)),
            cond(|_| *chrage > 20),
        }
    }
}

fn main() {}
