//! The shape of a tick that has a fast path.

use super::parse;
use crate::lower;
use crate::plan::{self, Goal, PlaceType};

#[test]
fn the_type_of_the_place_has_room_for_each_action_and_for_idle() {
    for (actions, expected) in [
        (3, PlaceType::U8),
        (7, PlaceType::Enum(8)),
        (8, PlaceType::Enum(16)),
        (127, PlaceType::Enum(128)),
        (128, PlaceType::Enum(256)),
        (255, PlaceType::Enum(256)),
        (256, PlaceType::U16),
    ] {
        let tree = parse(&format!("sequence {{ {} }}", "action(A),".repeat(actions)));
        let code = plan::plan(&tree, &lower::lower(&tree), Goal::Speed);
        assert_eq!(code.place_type, expected, "{actions} actions");
    }
}
