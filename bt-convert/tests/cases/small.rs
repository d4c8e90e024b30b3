// Translated from small.xml by bt-convert, and now yours to edit.
// The checksum 9ff990c0 tells bt-convert whether this file has been edited.

use bt_runtime::prelude::*;

bt! {
    /// The tree `Deliver`.
    pub tree Deliver for Robot {
        sequence {
            cond(IsCharged),
            cond(HasParcel),
            cond(IsDoorOpen),
            action(Drive),
        }
    }
}

/// What the nodes act on. Add your hardware, clients and state.
#[derive(Default)]
pub struct Robot {}

/// The condition `IsCharged`.
pub struct IsCharged;

impl Condition<Robot> for IsCharged {
    fn check(&mut self, _robot: &Robot) -> bool {
        todo!("IsCharged")
    }
}

/// The condition `HasParcel`.
pub struct HasParcel;

impl Condition<Robot> for HasParcel {
    fn check(&mut self, _robot: &Robot) -> bool {
        todo!("HasParcel")
    }
}

/// The condition `IsDoorOpen`.
pub struct IsDoorOpen;

impl Condition<Robot> for IsDoorOpen {
    fn check(&mut self, _robot: &Robot) -> bool {
        todo!("IsDoorOpen")
    }
}

/// The action `Drive`.
pub struct Drive;

impl Action<Robot> for Drive {
    fn tick(&mut self, _robot: &mut Robot) -> Status {
        todo!("Drive")
    }
}
