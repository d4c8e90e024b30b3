include!("../robot.rs");

bt! {
    tree Pick for Robot {
        switch(|robot| robot.battery) {
            0 => { action(Retreat) },
            _ => action(Grasp),
        }
    }
}

fn main() {
    Pick::new().tick(&mut Robot::default());
}
