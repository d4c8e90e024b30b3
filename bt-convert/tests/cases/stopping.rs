// Translated from stopping.xml by bt-convert, and now yours to edit.
// The checksum eb01ceff tells bt-convert whether this file has been edited.

use bt_runtime::prelude::*;

bt! {
    /// The tree `Stopping`.
    pub tree Stopping for Robot {
        sequence {
            race { subtree(Moving::new()), success },
            action(
                Do,
                slow_stop,
                on = |c| &mut DoPorts {
                    robot: c,
                    it: "next",
                },
            ),
        }
    }
}

bt! {
    /// The tree `Moving`.
    pub tree Moving for Robot {
        action(
            Do,
            slow_stop,
            on = |c| &mut DoPorts {
                robot: c,
                it: "move",
            },
        )
    }
}

/// The action `Do`. Kind guessed: it may be a condition.
pub struct Do;

pub struct DoPorts<'a> {
    pub robot: &'a mut Robot,
    /// Input. Direction and type guessed.
    pub it: &'a str,
}
