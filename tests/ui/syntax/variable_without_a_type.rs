include!("../robot.rs");

bt! {
    tree Pick for Robot {
        let tries = 0;
        effect(|_| self.tries += 1)
    }
}

fn main() {
    let mut tree = Pick::new();
    tree.tick(&mut Robot::default());
    assert!(tree.is_running());
}
