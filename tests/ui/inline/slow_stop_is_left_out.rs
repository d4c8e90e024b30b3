include!("../robot.rs");

struct Swing;

impl Action<Robot, bt_runtime::StopsSlowly> for Swing {
    fn tick(&mut self, _: &mut Robot) -> Status {
        Status::Running
    }
}

impl bt_runtime::SlowStop<Robot> for Swing {
    fn has_stopped(&mut self, _: &mut Robot) -> bool {
        true
    }
}

bt! {
    inline tree Hasty for Robot { action(Swing) }
}

fn main() {}
