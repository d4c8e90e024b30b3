//! The bytes of a recording, in memory and in the page. `page/codec.js` is the other reader.
//!
//! Every number is in LEB128, and a time is its microseconds plus one, or 0 for none. The *body* of
//! a tick holds:
//!
//! 1. The number of steps, and then each step as one signed number: eight times the distance from
//!    the node of the step before, plus the state. A tick moves through its tree in small hops, so
//!    most steps take one byte.
//! 2. The number of reasons, and for each: how many steps its own is after that of the reason
//!    before, and as one signed number, 16 times the distance to the node that it names plus its kind.
//! 3. If the host halted the tree or there are notes: how many of the steps came from the halt, and
//!    its time if that is not the tick's.
//! 4. For each note: the number of steps before it, its length, and its UTF-8. A panic leaves one.
//!
//! A *stretch* is ticks in a row that have the same body. It is written as their number, the time
//! of the first, that of the last if there are several, the length of the body, and the body.

use std::iter;

use crate::State;
use crate::blame::Reason;
use crate::outline::NodeId;
use crate::time::Time;
use crate::tracker::{Step, Tracker};

const STATE_BITS: u32 = 3;
const KIND_BITS: u32 = 4;
const NEVER_FULL: &str = "a vector takes any bytes";

fn write_number(bytes: &mut Vec<u8>, number: u64) {
    leb128::write::unsigned(bytes, number).expect(NEVER_FULL);
}

fn write_counted(bytes: &mut Vec<u8>, content: &[u8]) {
    write_number(bytes, content.len() as u64);
    bytes.extend_from_slice(content);
}

/// Writes the distance between two nodes, with `tag` in the `bits` below it.
fn write_hop(bytes: &mut Vec<u8>, [from, to]: [NodeId; 2], bits: u32, tag: i64) {
    let hop = to.wrapping_sub(from).cast_signed() as i64;
    leb128::write::signed(bytes, (hop << bits) | tag).expect(NEVER_FULL);
}

fn write_reasons(bytes: &mut Vec<u8>, steps: &[Step], reasons: &[(usize, Reason)]) {
    write_number(bytes, reasons.len() as u64);
    let mut previous = 0;
    for &(position, reason) in reasons {
        let own = steps[position].node;
        // `KINDS` in `codec.js` is in this order.
        let (kind, node) = match reason {
            Reason::Decided(child) => (0, child),
            Reason::AlsoFailed(child) => (1, child),
            Reason::Caller => (2, own),
            Reason::Ending(node, State::Succeeded) => (3, node),
            Reason::Ending(node, State::Failed) => (4, node),
            Reason::Ending(node, _) => (5, node),
            Reason::Choice(node) => (6, node),
            Reason::Rival(node) => (7, node),
            Reason::Pause(node) => (8, node),
        };
        write_number(bytes, (position - previous) as u64);
        write_hop(bytes, [own, node], KIND_BITS, kind);
        previous = position;
    }
}

fn write_steps(bytes: &mut Vec<u8>, steps: &[Step]) {
    write_number(bytes, steps.len() as u64);
    let mut previous = 0;
    for step in steps {
        write_hop(bytes, [previous, step.node], STATE_BITS, step.state as i64);
        previous = step.node;
    }
}

/// Writes the body of the tracker's last tick.
pub(super) fn write_body(bytes: &mut Vec<u8>, tracker: &Tracker) {
    let Tracker {
        steps, notes, halt, ..
    } = tracker;
    write_steps(bytes, steps);
    write_reasons(bytes, steps, &tracker.reasons);
    let panic = tracker
        .panicked_at
        .map(|position| (position, "a panic cut this tick short"));
    if halt.is_some() || !notes.is_empty() || panic.is_some() {
        let halt_steps = halt.map_or(0, |halt| steps.len() - halt.first_step);
        let halt_time = halt.and_then(|halt| halt.time);
        write_number(bytes, halt_steps as u64);
        write_number(
            bytes,
            Time::to_number(halt_time.filter(|_| halt_time != tracker.time)),
        );
    }
    let notes = notes.iter().map(|note| (note.steps_before, &*note.text));
    for (steps_before, text) in notes.chain(panic) {
        write_number(bytes, steps_before as u64);
        write_counted(bytes, text.as_bytes());
    }
}

pub(super) fn read_steps(mut body: &[u8]) -> impl Iterator<Item = Step> {
    let mut left = leb128::read::unsigned(&mut body).unwrap_or_default();
    let mut node = 0_usize;
    iter::from_fn(move || {
        left = left.checked_sub(1)?;
        let number = leb128::read::signed(&mut body).ok()?;
        node = node.checked_add_signed((number >> STATE_BITS).try_into().ok()?)?;
        let state = State::ALL[usize::try_from(number & ((1 << STATE_BITS) - 1)).ok()?];
        Some(Step { node, state })
    })
}

pub(super) fn write_stretch(
    bytes: &mut Vec<u8>,
    ticks: u64,
    [first_time, last_time]: [Option<Time>; 2],
    body: &[u8],
) {
    write_number(bytes, ticks);
    write_number(bytes, Time::to_number(first_time));
    if ticks > 1 {
        write_number(bytes, Time::to_number(last_time));
    }
    write_counted(bytes, body);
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
            let mut body = Vec::new();
            write_steps(&mut body, &steps);
            write_counted(&mut body, b"what follows is no step");
            assert_eq!(read_steps(&body).collect::<Vec<_>>(), steps);
        }
    }
}
