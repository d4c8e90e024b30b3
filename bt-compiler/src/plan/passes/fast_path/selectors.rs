//! Jumping by the place, and not by a selector's answer.
//!
//! The general code jumps by the answer, and then checks that the tree rests in that arm, so a
//! steady tick would jump twice. Here it jumps by place, and only compares the answer with the one
//! that keeps the tree there.
//!
//! ```text
//! match selector { 0 => if at A { .. }, 1 => if at B { .. } }
//! match place { A => if selector == 0 { .. }, B => if selector == 1 { .. } }
//! ```

use crate::plan::code::{Block, Blocks, Condition, Exit, Instruction, Label, Name, Slot, Subject};
use crate::plan::layout::Interval;
use crate::plan::passes::tidy::{dispatch, tidy};

/// Each place gets a copy of the selector, whose `match` is as long as it has arms.
const MAX_COPIED_ARMS: usize = 16;

/// An arm that begins by testing whether the tree rests in it.
struct Resting {
    places: Interval,
    answers: Interval,
    target: Label,
}

pub(super) fn jump_by_place(general: &Blocks) -> Blocks {
    let (mut blocks, mut order) = (general.clone(), Vec::new());
    let locals = general.values().flat_map(Block::locals);
    let mut next_local = locals.max().map_or(0, |last| last + 1);
    for (label, block) in general.iter() {
        order.push(label);
        let Exit::Match(Subject::Arm(selector), ref arms, default) = block.exit else {
            continue;
        };
        let Some((place, resting)) = resting_arms(general, arms, default) else {
            continue;
        };

        let (answer, first_new) = (Slot::Local(next_local), blocks.len());
        next_local += 1;
        let mut push = |instructions, exit| {
            blocks.push(Block {
                name: Name::Other,
                instructions,
                exit,
            })
        };
        let elsewhere = push(Vec::new(), block.exit.clone());
        let by_answer = Exit::Match(Subject::Slot(answer), arms.clone(), default);
        let changed = push(Vec::new(), by_answer);
        let checks = resting.iter().map(|arm| {
            let is_same = Condition::Within(answer, vec![arm.answers]);
            let ask = vec![Instruction::Load(answer, selector)];
            (
                arm.places,
                push(ask, Exit::If(is_same, arm.target, changed)),
            )
        });
        let checks: Vec<_> = checks.collect();
        blocks[label].exit = dispatch(&mut blocks, Subject::Slot(place), &checks, elsewhere);
        order.extend((first_new..blocks.len()).map(Label));
    }
    tidy(blocks, &order)
}

/// The slot that the arms test, and those that do, in the order of their places.
fn resting_arms(
    general: &Blocks,
    arms: &[(Interval, Label)],
    default: Label,
) -> Option<(Slot, Vec<Resting>)> {
    if arms.len() > MAX_COPIED_ARMS {
        return None;
    }
    let others = Interval::at_least(arms.last()?.0.last + 1);
    let (mut tested, mut resting) = (None, Vec::<Resting>::new());
    for &(answers, target) in arms.iter().chain([&(others, default)]) {
        if let Exit::If(Condition::Within(slot @ Slot::Field(_), ref intervals), ..) =
            general[target].exit
            && let [places] = intervals[..]
            && *tested.get_or_insert(slot) == slot
            && (resting.last()).is_none_or(|before| before.places.last < places.first)
        {
            resting.push(Resting {
                places,
                answers,
                target,
            });
        }
    }
    Some((tested?, resting))
}
