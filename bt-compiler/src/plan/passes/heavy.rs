//! Beginning a function at each block that needs many registers.
//!
//! A function saves the registers that any of its blocks needs. A threaded tick is one function, so
//! every tick would pay for work that few of them do.

use super::tidy::tidy;
use crate::lower::TimeOp;
use crate::plan::code::{Block, Blocks, Condition, Distance, Exit, Instruction, Job};
use crate::request::Request;

pub(crate) fn set_apart(mut blocks: Blocks) -> Blocks {
    // Locals are not passed from one function to the next.
    if blocks.values().flat_map(Block::locals).next().is_some() {
        return blocks;
    }
    let mut order = Vec::new();
    for label in blocks.ids() {
        order.push(label);
        if is_heavy(&blocks[label]) {
            let moved = blocks.push(blocks[label].clone());
            blocks[label].instructions.clear();
            blocks[label].exit = Exit::HandOver(moved, Distance::Apart);
            order.push(moved);
        }
    }
    tidy(blocks, &order)
}

/// Whether a block looks for a shift in a list, works out a beat, or freezes or thaws timers.
fn is_heavy(block: &Block) -> bool {
    let is_heavy = |instruction: &Instruction| {
        matches!(
            instruction,
            Instruction::Time(_, TimeOp::Advance(_))
                | Instruction::Run(Job::Pause(_) | Job::Unpause(_))
        )
    };
    let takes_a_later_item = matches!(
        block.exit,
        Exit::If(Condition::Answers(_, Request::Tick | Request::HasNext), ..)
    );
    takes_a_later_item || block.instructions.iter().any(is_heavy)
}
