include!("../robot.rs");

fn main() {
    let mut tree = bt! {
        for Robot {
            switch(|robot| robot.mode) {
                Some(level) if level > 3 => effect(|robot| robot.battery = level),
                Some(level) => effect(|robot| {
                    let level = 2;
                    robot.battery = level;
                }),
                None => failure,
            }
        }
    };
    tree.tick(&mut Robot::default());
}
