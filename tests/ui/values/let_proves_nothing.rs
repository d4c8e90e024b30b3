include!("../robot.rs");

type Flag = bool;

fn is_charged(robot: &Robot) -> bool {
    robot.battery > 20
}

fn mode(robot: &Robot) -> Option<u8> {
    robot.mode
}

bt! {
    tree Plain for Robot { sequence { let _ok: bool = cond(is_charged), #[after(is_charged)] action(Grasp) } }

    tree Alias for Robot { sequence { let _ok: Flag = cond(is_charged), #[after(is_charged)] action(Grasp) } }

    tree Whole for Robot { sequence { let _mode: Option<u8> = cond(mode), #[after(mode)] action(Grasp) } }

    tree Unwrapped for Robot { sequence { let _mode: u8 = cond(mode), #[after(mode)] action(Grasp) } }
}

fn main() {}
