//! What one arm can do. These trees know nothing of the cell, and so serve for either arm.

use bt_runtime::prelude::*;

use crate::cell::{Arm, Pose};

bt! {
    /// Grasps what lies at `pose`.
    #[requires(!is_person_near)]
    pub(crate) inline tree Pick(pose: Pose) for Arm {
        reactive_sequence {
            cond(is_path_clear),
            cond(has_pressure),
            #[guarded_by(is_path_clear, has_pressure, !is_person_near)]
            #[uses(arm)]
            action(|arm| arm.grasp(self.pose), halt = Arm::let_go),
        }
    }

    /// Puts what the arm holds into the box.
    pub(crate) inline tree Place for Arm {
        #[uses(arm)]
        effect(Arm::place)
    }
}

fn is_path_clear(arm: &Arm) -> bool {
    !arm.is_obstructed
}

fn has_pressure(arm: &Arm) -> bool {
    arm.pressure_bar > 4.0
}
