// What the cases have in common. It is included, so that each case shows only its mistake.

#[allow(unused_imports)]
use bt_runtime::prelude::*;

#[derive(Default)]
#[allow(dead_code)]
struct Robot {
    battery: u8,
    mode: Option<u8>,
}

macro_rules! leaves {
    ($($condition:ident),*; $($action:ident),*) => {
        $(
            #[allow(dead_code)]
            struct $condition;

            impl Condition<Robot> for $condition {
                fn check(&mut self, _: &Robot) -> bool {
                    true
                }
            }
        )*
        $(
            #[allow(dead_code)]
            struct $action;

            impl Action<Robot> for $action {
                fn tick(&mut self, _: &mut Robot) -> Status {
                    Status::Running
                }
            }
        )*
    };
}

leaves!(IsCalibrated, IsPathClear, IsEmergency; Calibrate, Grasp, Retreat);
