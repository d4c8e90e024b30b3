include!("../robot.rs");

bt! {
    tree Pick for (Robot, Robot) {
        action(Grasp, on = |pair| pair.0)
    }
}

fn main() {}
