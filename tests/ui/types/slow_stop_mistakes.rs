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

impl bt_runtime::SlowStop<Robot> for Grasp {
    fn has_stopped(&mut self, _: &mut Robot) -> bool {
        true
    }
}

bt! {
    tree Forgotten for Robot { action(Swing) }

    tree Generic<A>(arm: A) for Robot where A: Action<Robot> { action(arm) }

    tree NotSlow for Robot { action(Retreat, slow_stop) }
}

fn main() {
    let _ = Generic::new(Swing);
    let _ = bt! { for Robot { action(Swing) } };
    let _ = bt! { for Robot { action(Retreat, slow_stop) } };
}
