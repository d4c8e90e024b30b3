//! Finding the place, if there is one, that is worth a comparison of its own before a jump.
//!
//! A comparison takes two instructions, and a jump through a table five. Nothing says how long an
//! action will run, but it is fair to expect that actions and effects seldom fail. So a place is
//! *likely* if the tree can get there with no failure of theirs.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::survey::Survey;
use crate::outcome::Outcome;
use crate::plan::code::{Condition, ENTRY, Exit, Instruction, Label, Slot};
use crate::plan::layout::{Field, Interval};
use crate::plan::passes::access::ways;

/// With more likely places than this, none is usual.
const MAX_LIKELY: usize = 3;

/// The likely places of each field, up to one more than [`MAX_LIKELY`].
pub(super) struct Likely(HashMap<Field, BTreeSet<u32>>);

impl Likely {
    pub(super) fn find(survey: &Survey<'_>) -> Self {
        let mut likely = HashMap::<_, BTreeSet<_>>::new();
        // The tests of each field so far, which have a new way to go when it gains a likely place.
        let mut tests = HashMap::<_, Vec<_>>::new();
        let (mut seen, mut pending) = (HashSet::new(), vec![ENTRY]);
        while let Some(label) = pending.pop() {
            if !seen.insert(label) {
                continue;
            }
            let block = &survey.general[label];
            for &instruction in &block.instructions {
                if let Instruction::Set(Slot::Field(field), place @ 1..) = instruction
                    && let places = likely.entry(field).or_default()
                    && places.len() <= MAX_LIKELY
                    && places.insert(place)
                {
                    let tests = tests.get(&field).into_iter().flatten();
                    pending.extend(tests.flat_map(|&test| likely_ways(test, places)));
                }
            }
            match (&block.exit, survey.place_tested_by(&block.exit)) {
                (test, Some(field)) => {
                    tests.entry(field).or_default().push(test);
                    pending.extend(likely_ways(test, likely.entry(field).or_default()));
                }
                (Exit::If(Condition::Succeeds(_), yes, _), _) => pending.push(*yes),
                (Exit::Call { targets, .. }, _) => {
                    let results = Outcome::STATUSES.into_iter().zip(targets);
                    let good = results.filter(|(outcome, _)| *outcome != Outcome::Failure);
                    pending.extend(good.map(|(_, target)| target));
                }
                (exit, _) => pending.extend(exit.targets()),
            }
        }
        Self(likely)
    }

    /// Among the steady arms of a jump, the only one that is likely. Failing that, it is the only
    /// likely one that begins by reading a timer: a wait lasts for many ticks, which do so little
    /// that the jump would be much of their cost.
    pub(super) fn usual(&self, field: Field, arms: &[(Interval, &Exit)]) -> Option<usize> {
        let likely = (self.0.get(&field)).filter(|likely| likely.len() <= MAX_LIKELY)?;
        let mut candidates: Vec<_> = (0..arms.len())
            .filter(|&index| likely.iter().any(|&place| arms[index].0.contains(place)))
            .collect();
        if candidates.len() > 1 {
            candidates
                .retain(|&index| matches!(arms[index].1, Exit::If(Condition::IsOver(..), ..)));
        }
        (candidates.len() == 1).then(|| candidates[0])
    }
}

fn likely_ways(test: &Exit, likely: &BTreeSet<u32>) -> Vec<Label> {
    if likely.len() > MAX_LIKELY {
        return test.targets();
    }
    let places = [&0].into_iter().chain(likely);
    (places.map(|&place| ways(test, Interval::only(place))[0].1)).collect()
}
