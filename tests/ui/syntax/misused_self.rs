include!("../robot.rs");

bt! {
    tree Pick for Robot {
        let tries: u32 = 0;
        sequence {
            effect(|_| self.treis += 1),
            effect(|_| drop(self)),
            retry(tries) { action(Grasp) },
            retry(self.tries + 1) { action(Grasp) },
        }
    }
}

fn main() {
    let mut tree = Pick::new();
    tree.tick(&mut Robot::default());
    assert!(tree.is_running());
}
