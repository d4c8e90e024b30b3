//! Testing first for the places at which most ticks find a tree.
//!
//! LLVM compiles a short `match` to comparisons in the order of the numbers. That puts idle first, and
//! then a loop's wait between rounds, though each of those lasts for only one tick of a run.

use super::access::ways;
use super::fast_path::Greatest;
use super::tidy::tidy;
use crate::plan::code::{Block, Blocks, Exit, Instruction, Name, Slot, Subject};
use crate::plan::layout::Interval;

/// With more lasting places than this, a table is quicker than comparisons.
const MAX_COMPARED: u32 = 2;

pub(crate) fn order(mut blocks: Blocks, greatest: &Greatest) -> Blocks {
    let mut order = Vec::new();
    for label in blocks.ids() {
        order.push(label);
        let test = &blocks[label].exit;
        let &Exit::Match(subject @ Subject::Slot(slot @ Slot::Field(field)), ..) = test else {
            continue;
        };
        let Some(&last) = greatest.get(&field).filter(|&&last| last > 1) else {
            continue;
        };
        let idle = ways(test, Interval::only(0))[0].1;
        let (brief, lasting): (Vec<_>, Vec<_>) = ways(test, Interval { first: 1, last })
            .into_iter()
            .filter(|&(_, target)| target != idle)
            .partition(|&(_, target)| leaves_at_once(&blocks[target], slot));
        let count: u32 = lasting.iter().map(|(it, _)| it.last - it.first + 1).sum();
        if !(1..=MAX_COMPARED).contains(&count) {
            continue;
        }
        let mut otherwise = idle;
        if !brief.is_empty() {
            otherwise = blocks.push(Block {
                name: Name::Other,
                instructions: vec![Instruction::KeepOrder],
                exit: Exit::Match(subject, brief, idle),
            });
            order.push(otherwise);
        }
        blocks[label].exit = Exit::Match(subject, lasting, otherwise);
    }
    tidy(blocks, &order)
}

fn leaves_at_once(block: &Block, place: Slot) -> bool {
    (block.instructions.iter()).any(|it| matches!(*it, Instruction::Set(slot, _) if slot == place))
}
