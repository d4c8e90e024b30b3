//! A cell with two arms packs an order. For each item it finds the pose, hands that to `Pick` on the
//! nearer arm, and places the item. The compiler has proved that no arm grasps unless three guards
//! hold, across the modules.
//!
//! To see a proof fail, in `mission.rs` add `(halt_after)` or remove the second `cond(is_calibrated)`, or
//! in `pick.rs` change `reactive_sequence` to `sequence`.

mod cell;
#[cfg(test)]
mod interruptions;
mod mission;
mod pick;

use bt_runtime::prelude::*;

use self::cell::{Cell, Item};
use self::mission::Pack;

/// What the cell does on each tick of a morning in which a person comes by, and the air fails.
fn morning() -> (Vec<String>, Cell) {
    let (mut tree, mut cell) = (Pack::new(), Cell::new(&[Item::Bolt, Item::Gear]));
    let mut ticks = Vec::new();
    loop {
        cell.is_person_near = ticks.len() == 2;
        cell.right.pressure_bar = if ticks.len() == 7 { 2.0 } else { 6.0 };
        let status = tree.tick(&mut cell);
        ticks.push(cell.take_deeds());
        if status != Status::Running {
            assert_eq!(status, Status::Success);
            return (ticks, cell);
        }
    }
}

fn main() {
    let (ticks, cell) = morning();
    for (tick, deeds) in ticks.iter().enumerate() {
        println!("{tick:>2}  {deeds}");
    }
    println!("packed: {:?}", cell.packed);
}

#[test]
fn each_item_is_packed_once_whatever_interrupts() {
    let (ticks, cell) = morning();
    assert_eq!(cell.packed, [Item::Bolt, Item::Gear]);
    let expected = [
        "camera calibrates, looks for Bolt",
        "left grasps at (-120, 40)",
        "left lets go, retreats; right retreats",
        "camera looks for Bolt",
        "left grasps at (-120, 40)",
        "camera looks for Gear; left places",
        "right grasps at (200, 75)",
        "camera looks for Gear; right lets go",
        "right grasps at (200, 75)",
        "right places",
    ];
    assert_eq!(ticks, expected);
}
