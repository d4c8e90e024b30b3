//! What the proofs leave open, tried for every interruption.

use bt_runtime::Status::{Running, Success};
use bt_test::AnyOf;

use crate::cell::{Cell, Item};
use crate::mission::Pack;

const ORDER: [Item; 2] = [Item::Bolt, Item::Gear];

#[test]
fn any_two_mishaps_still_pack_each_item_once() {
    let report = bt_test::explore_anew(|| (Pack::new(), Cell::new(&ORDER)))
        .event("a person walks by", |cell| cell.is_person_near = true)
        .event("the air fails", |cell| cell.right.pressure_bar = 2.0)
        .between_ticks(|cell| (cell.is_person_near, cell.right.pressure_bar) = (false, 6.0))
        .max_events(2)
        .always("nothing is packed twice", |cell| {
            ORDER.starts_with(&cell.packed)
        })
        .eventually("the order is complete", |cell| cell.packed == ORDER)
        .check();
    assert!(report.never_ran().is_empty(), "{report}");
}

#[test]
fn a_person_makes_an_arm_let_go_before_it_retreats() {
    let mut script = bt_test::script::<Pack>();
    script
        .set("order", 1)
        .set("is_on_the_left", "true")
        .set("is_person_near", [false, true]);
    for name in [
        "is_calibrated",
        "locate",
        "is_path_clear",
        "has_pressure",
        "retreat",
    ] {
        script.set(name, true);
    }
    script.set("grasp", Running).tick();
    script.tick();
    assert_eq!(
        script.calls(),
        ["check is_person_near", "halt grasp", "start retreat"]
    );
}

#[test]
fn whatever_the_leaves_answer_nothing_is_placed_that_was_not_grasped() {
    let mut script = bt_test::script::<Pack>();
    script
        .set("order", AnyOf([0, 2]))
        .anything()
        .remember("grasp")
        .count("place", 1)
        .count("grasp", 1);
    let explorer = script
        .explore()
        .always("a packed order ends with a good grasp", |leaves| {
            leaves.result() != Some(Success) || leaves.last("grasp").is_none_or(|it| it == Success)
        });
    explorer
        .always("a grasp comes first", |leaves| {
            leaves.starts("place") <= leaves.starts("grasp")
        })
        .check();
}
