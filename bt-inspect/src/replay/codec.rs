//! The bytes of a recording, in memory and in the page. `recording.js` is the other reader.
//!
//! A step is one signed LEB128 number: eight times the distance from the node of the step before,
//! plus the state. A tick moves through its tree in small hops, so most steps take one byte.

use std::io::{self, Write};
use std::iter;

use crate::State;
use crate::tracker::Step;

const STATE_BITS: u32 = 3;

pub(super) fn encode(steps: &[Step]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(steps.len());
    let mut previous = 0;
    for step in steps {
        let hop = step.node.wrapping_sub(previous).cast_signed() as i64;
        let number = (hop << STATE_BITS) | step.state as i64;
        leb128::write::signed(&mut bytes, number).expect("a vector takes any bytes");
        previous = step.node;
    }
    bytes
}

pub(super) fn decode(mut bytes: &[u8]) -> impl Iterator<Item = Step> {
    let mut node = 0_usize;
    iter::from_fn(move || {
        let number = leb128::read::signed(&mut bytes).ok()?;
        node = node.checked_add_signed((number >> STATE_BITS).try_into().ok()?)?;
        let state = State::ALL[usize::try_from(number & ((1 << STATE_BITS) - 1)).ok()?];
        Some(Step { node, state })
    })
}

/// A stretch is its number of ticks, its number of bytes, and the steps of each of those ticks.
pub(super) fn write_stretch(out: &mut impl Write, ticks: u64, steps: &[u8]) -> io::Result<()> {
    leb128::write::unsigned(out, ticks)?;
    leb128::write::unsigned(out, steps.len() as u64)?;
    out.write_all(steps)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_come_back_as_they_went_in() {
        let mut random = fastrand::Rng::with_seed(1);
        for nodes in [1, 8, 9, 1_000, 3_000_000] {
            let step = |_| Step {
                node: random.usize(..nodes),
                state: State::ALL[random.usize(..State::ALL.len())],
            };
            let steps: Vec<_> = (0..200).map(step).collect();
            assert_eq!(decode(&encode(&steps)).collect::<Vec<_>>(), steps);
        }
    }
}
