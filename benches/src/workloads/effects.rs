//! A sequence of eight effects, which runs from start to end on every tick.

use bt_runtime::prelude::*;

use crate::crowd::World;
use crate::{Contender, peers};

bt! {
    #[derive(Clone)]
    tree Effects for Filter {
        sequence {
            effect(integrate::<1>),
            effect(integrate::<2>),
            effect(integrate::<3>),
            effect(integrate::<4>),
            effect(integrate::<5>),
            effect(integrate::<6>),
            effect(integrate::<7>),
            effect(integrate::<8>),
        }
    }
}

pub(super) fn contenders() -> Vec<Contender> {
    let mut contenders = Contender::twins::<Effects, ByHand, Filter>();
    contenders.extend([with_bhv(), with_bonsai()]);
    contenders
}

/// An input and a cascade of integrators, whose result depends on the order of the effects.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Filter([u32; 9]);

impl World for Filter {
    fn seeded(seed: u32) -> Self {
        Self([seed + 1; 9])
    }
}

#[inline]
fn integrate<const STAGE: usize>(Filter(stages): &mut Filter) {
    stages[STAGE] = stages[STAGE].wrapping_add(stages[STAGE - 1]);
}

#[derive(Clone, Default)]
struct ByHand;

impl Behavior<Filter> for ByHand {
    #[inline]
    fn tick(&mut self, filter: &mut Filter) -> Status {
        integrate::<1>(filter);
        integrate::<2>(filter);
        integrate::<3>(filter);
        integrate::<4>(filter);
        integrate::<5>(filter);
        integrate::<6>(filter);
        integrate::<7>(filter);
        integrate::<8>(filter);
        Status::Success
    }

    fn halt(&mut self, _: &mut Filter) {}

    fn reset(&mut self, _: &mut Filter) {}

    fn is_running(&self) -> bool {
        false
    }
}

/// Over children that never run, `when_all` is a sequence that does not reset them at its end.
fn with_bhv() -> Contender {
    peers::bhv(|| {
        bhv::when_all![
            bhv::action(integrate::<1>),
            bhv::action(integrate::<2>),
            bhv::action(integrate::<3>),
            bhv::action(integrate::<4>),
            bhv::action(integrate::<5>),
            bhv::action(integrate::<6>),
            bhv::action(integrate::<7>),
            bhv::action(integrate::<8>),
        ]
    })
}

/// A `Sequence` clones each child that it reaches, and then needs a reset, which allocates. A race
/// of effects that all claim to be running calls them in the same order, and does neither.
fn with_bonsai() -> Contender {
    let tree = bonsai_bt::Race((1..=8).map(bonsai_bt::Action).collect());
    peers::bonsai(tree, |stage: u8, filter| {
        match stage {
            1 => integrate::<1>(filter),
            2 => integrate::<2>(filter),
            3 => integrate::<3>(filter),
            4 => integrate::<4>(filter),
            5 => integrate::<5>(filter),
            6 => integrate::<6>(filter),
            7 => integrate::<7>(filter),
            _ => integrate::<8>(filter),
        }
        Status::Running
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_machine_is_a_twin_and_nothing_allocates() {
        crate::twins::assert_twins::<Effects, ByHand, Filter>(|_, _| {});
    }

    #[test]
    fn a_tree_that_cannot_run_has_no_state() {
        assert_eq!(size_of::<Effects>(), 0);
    }
}
