//! Which places get a copy of their guards, and which share one.
//!
//! In a list of n priorities, the last is below n guards, so a copy for each place would take n²
//! blocks. A place therefore gets its own only if that is short. The others share their first
//! guards, knowing no more than the range that they are in, and the place is asked for again when
//! that range no longer decides a test. So each place costs a bounded amount of code, and each
//! further question comes after a long run of guards, beside which it is cheap.

use std::collections::{BTreeMap, HashSet};
use std::iter::repeat_n;

use super::survey::Survey;
use crate::plan::code::{Block, Condition, Exit, Label, Slot};
use crate::plan::layout::{Field, Interval};
use crate::plan::passes::access::{Impact, ways};

/// The weight of a test or a call. A report weighs 1, since only the compiler spends time on it.
const WORK: i64 = 8;
/// The most that is copied for one place: 28 guards, each with the reports of two nodes.
const MAX_COPY: i64 = 28 * (WORK + 4);

/// Divides the places that come to a test into the ranges that go on together, each with the block
/// that the test sends it to.
pub(super) fn divide(
    survey: &Survey<'_>,
    test: &Exit,
    field: Field,
    places: Interval,
) -> Vec<(Interval, Label)> {
    let mut ranges: Vec<(Interval, Label)> = Vec::new();
    for (interval, target) in ways(test, places) {
        let changes = weigh(survey, field, interval, target);
        let (mut weight, mut sharing) = (0, false);
        for ((&first, change), &end) in changes.iter().zip(changes.keys().skip(1)) {
            weight += change;
            let last = end - 1;
            match ranges.last_mut() {
                Some((shared, _)) if sharing && weight > MAX_COPY => shared.last = last,
                _ => ranges.push((Interval { first, last }, target)),
            }
            sharing = weight > MAX_COPY;
        }
    }
    ranges
}

/// How much would be copied for each of some places, from a block until tests have told it from
/// its neighbours. There is a key wherever a test parts two places, and its value is by how much
/// the weight differs from that of the place before.
fn weigh(survey: &Survey<'_>, field: Field, places: Interval, from: Label) -> BTreeMap<u32, i64> {
    let mut changes = BTreeMap::new();
    let mut add = |interval: Interval, weight| {
        *changes.entry(interval.first).or_insert(0) += weight;
        *changes.entry(interval.last + 1).or_insert(0) -= weight;
    };
    add(places, 0);

    let (mut seen, mut pending) = (HashSet::new(), vec![(from, places, 0)]);
    while let Some((label, interval, so_far)) = pending.pop() {
        let is_shared = interval.first < interval.last && survey.needs(label, Slot::Field(field));
        if !is_shared || !seen.insert((label, interval)) {
            continue;
        }
        let block = &survey.general[label];
        let (onward, branches) = match block.exit {
            Exit::If(Condition::Stopping(_), _, no) => (vec![(interval, no)], 0),
            ref test if survey.place_tested_by(test) == Some(field) => (ways(test, interval), 0),
            ref exit => {
                let targets = exit.targets();
                let branches = targets.len().saturating_sub(1);
                (
                    targets
                        .into_iter()
                        .map(|target| (interval, target))
                        .collect(),
                    branches,
                )
            }
        };
        let weight = weight(block, branches);
        add(interval, weight);
        if so_far + weight > MAX_COPY {
            continue;
        }
        for (interval, target) in onward {
            add(interval, 0);
            pending.extend((target > label).then_some((target, interval, so_far + weight)));
        }
    }
    changes
}

/// `branches` is how many tests its exit comes to in a copy.
fn weight(block: &Block, branches: usize) -> i64 {
    let instructions = block
        .measured()
        .map(|instruction| match instruction.impact() {
            Impact::Report => 1,
            _ => WORK,
        });
    instructions.chain(repeat_n(WORK, branches)).sum()
}
