//! Giving each later round of a `for_each` a function of its own.
//!
//! Taking an item and looking for a shift needs many registers. In a tick that is one function, every
//! tick would save them, though most take no item.

use super::tidy::tidy;
use crate::plan::code::{Blocks, Condition, Distance, Exit};
use crate::request::Request;

pub(crate) fn set_apart(mut blocks: Blocks) -> Blocks {
    let mut order = Vec::new();
    for label in blocks.ids() {
        order.push(label);
        if let Exit::If(Condition::Answers(_, Request::Tick | Request::HasNext), ..) =
            blocks[label].exit
        {
            let moved = blocks.push(blocks[label].clone());
            blocks[label].instructions.clear();
            blocks[label].exit = Exit::HandOver(moved, Distance::Apart);
            order.push(moved);
        }
    }
    tidy(blocks, &order)
}
