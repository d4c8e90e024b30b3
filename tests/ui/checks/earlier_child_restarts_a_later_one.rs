include!("../robot.rs");

fn take_spot(robot: &mut Robot) -> bool {
    robot.mode.take().is_some()
}

bt! {
    tree Beeps for Robot { reactive_sequence { effect(|r| r.battery -= 1), action(Grasp) } }

    tree Works for Robot { reactive_fallback { action(Retreat), action(Grasp) } }

    tree MayFail for Robot {
        reactive_fallback {
            sequence { cond(IsEmergency), effect(take_spot), action(Retreat) },
            sequence { cond(IsPathClear), let _mode: u8 = effect(|r| r.mode.take()), action(Calibrate) },
            action(Grasp),
        }
    }

    tree Flee for Robot { guard(IsEmergency) { action(Retreat) } }

    tree HidesItsGuard for Robot { reactive_fallback { subtree(Flee::new()), action(Grasp) } }

    tree BothWords for Robot { utility(halt_first, halt_after) { 1.0 => action(Grasp) } }
}

fn main() {
    let _ = bt! { for Robot { reactive_fallback { guard(IsEmergency) { effect(take_spot) }, action(Grasp) } } };
}
