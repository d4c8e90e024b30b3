include!("../robot.rs");

fn main() {
    let mut tree = bt! {
        for Robot {
            switch(|robot| robot.battery) { 0 => action(Retreat), action(Grasp) }
        }
    };
    tree.tick(&mut Robot::default());
}
