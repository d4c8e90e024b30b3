//! The shape of a tick that has a fast path.

use std::collections::BTreeMap;

use super::{parse, random, seeds};
use crate::lower;
use crate::plan::{self, Exit, Goal, Job, PlaceType, Routine};

/// A call in last position may still take stack, so a loop must never go from piece to piece.
#[test]
fn no_piece_of_a_tick_leads_back_to_itself() {
    let mut calls = 0;
    for seed in seeds(200) {
        let tree = parse(&random::tree(seed, 10..=60));
        let machine = plan::plan(&tree, &lower::lower(&tree), Goal::Speed);
        let callees = |routine: &Routine| -> Vec<Job> {
            let blocks = routine.blocks.values();
            let handovers = blocks.filter_map(|block| match block.exit {
                Exit::HandOver(entrance, _) => Some(Job::Piece(entrance.piece)),
                _ => None,
            });
            handovers.collect()
        };
        let mut left: BTreeMap<_, _> = (machine.routines.iter())
            .map(|routine| (routine.job, callees(routine)))
            .collect();
        calls += left.values().flatten().count();
        while let Some((&last, _)) = (left.iter())
            .find(|(_, callees)| callees.iter().all(|callee| !left.contains_key(callee)))
        {
            left.remove(&last);
        }
        assert!(left.is_empty(), "seed {seed}: {left:?}");
    }
    assert!(calls > 1000, "only {calls} calls were looked at");
}

#[test]
fn the_type_of_the_place_has_room_for_each_action_and_for_idle() {
    for (actions, expected) in [
        (3, PlaceType::U8),
        (7, PlaceType::Enum(8)),
        (8, PlaceType::Enum(16)),
        (127, PlaceType::Enum(128)),
        (128, PlaceType::U8),
        (255, PlaceType::U8),
        (256, PlaceType::U16),
    ] {
        let tree = parse(&format!("sequence {{ {} }}", "action(A),".repeat(actions)));
        let machine = plan::plan(&tree, &lower::lower(&tree), Goal::Speed);
        assert_eq!(machine.place_type, expected, "{actions} actions");
    }
}
