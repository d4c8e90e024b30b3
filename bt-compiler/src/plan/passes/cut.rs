//! Cutting a routine into functions that end by calling one another, as one would by hand.
//!
//! A function begins at the target of each [`Exit::HandOver`], at each block that two functions
//! lead to, and wherever the last one has grown too long. Every other block stays with the one
//! function that leads to it. So nothing is copied, and each function saves only the registers
//! that it needs.
//!
//! A *stretch* is a run of neighbouring blocks that a loop, or the uses of a local, reach across.
//! It stays within one function: locals are not passed on, and Rust does not promise that a call
//! in last position takes no stack. The exception is a stretch that is too long by itself, whose
//! functions form a [trampoline](Routine::trampolines).

use std::collections::HashMap;
use std::ops::Range;

use super::keys;
use super::tidy::reorder;
use crate::plan::code::{
    Block, Blocks, Distance, ENTRY, Exit, Function, Job, KeyArray, Label, Routine, Slot,
};

/// A call costs a few instructions, so code up to this [size](Block::size) is not cut for length.
pub(super) const MAX_WHOLE: usize = 1500;
/// What longer code is cut into. The time that rustc and LLVM take grows faster than the size of a
/// function, and with the depth of its nested labels so does their stack.
const FUNCTION_SIZE: usize = 400;
/// In a routine above this size, seldom-used functions are joined, because thousands of small ones
/// take long to build.
const MAX_UNJOINED: usize = 6000;

/// The stretches that would make one function, if length did not matter.
type Group = Vec<Range<usize>>;

pub(crate) fn cut(job: Job, blocks: &Blocks) -> Routine {
    let size = |range: &Range<usize>| -> usize {
        let labels = range.clone().map(Label);
        labels.map(|label| blocks[label].size()).sum()
    };
    let mut groups = groups(blocks);
    let joined_from = (size(&(0..blocks.len())) > MAX_UNJOINED)
        .then(|| first_seldom_used(blocks, &groups))
        .flatten();
    if let Some(first) = joined_from {
        let joined = groups.split_off(first).concat();
        groups.push(joined);
    }

    let mut cutter = Cutter::default();
    for group in groups {
        let is_long = group.iter().map(size).sum::<usize>() > MAX_WHOLE;
        cutter.begin_function(!is_long);
        for stretch in group {
            let is_trampoline = size(&stretch) > MAX_WHOLE;
            let first = blocks[Label(stretch.start)].only_returns();
            if is_trampoline || is_long && cutter.filled >= FUNCTION_SIZE && !first {
                cutter.begin_function(false);
            }
            let first_function = cutter.functions.len() - 1;
            for label in stretch.map(Label) {
                if is_trampoline && cutter.filled >= FUNCTION_SIZE && !blocks[label].only_returns()
                {
                    cutter.begin_function(false);
                }
                cutter.add(label, &blocks[label]);
            }
            if is_trampoline {
                cutter
                    .trampolines
                    .push(first_function..cutter.functions.len());
                cutter.filled = FUNCTION_SIZE;
            }
        }
    }
    cutter.finish(job, blocks)
}

#[derive(Default)]
struct Cutter {
    order: Vec<Label>,
    functions: Vec<Function>,
    trampolines: Vec<Range<usize>>,
    /// The size of the last function so far.
    filled: usize,
}

impl Cutter {
    fn begin_function(&mut self, may_be_inlined: bool) {
        self.functions.pop_if(|last| last.blocks.is_empty());
        self.functions.push(Function {
            blocks: self.order.len()..self.order.len(),
            locals: 0,
            keys: KeyArray::Unused,
            may_be_inlined,
        });
        self.filled = 0;
    }

    fn add(&mut self, label: Label, block: &Block) {
        self.order.push(label);
        self.filled += block.size();
        self.functions.last_mut().expect("one was begun").blocks.end += 1;
    }

    fn finish(self, job: Job, blocks: &Blocks) -> Routine {
        let mut routine = Routine {
            job,
            blocks: reorder(blocks, &self.order),
            functions: self.functions,
            trampolines: self.trampolines,
            keys: 0,
        };
        // Each function numbers its locals from 0, so that it makes room for no others.
        for sharers in routine.units() {
            let mut numbers = HashMap::new();
            for label in routine.blocks_of(&sharers).map(Label) {
                for (_, slot) in routine.blocks[label].slots_mut() {
                    if let Slot::Local(local) = slot {
                        let next = numbers.len();
                        *local = *numbers.entry(*local).or_insert(next);
                    }
                }
            }
            for function in &mut routine.functions[sharers] {
                function.locals = numbers.len();
            }
        }
        keys::lend(&mut routine);
        routine
    }
}

/// In an order in which each group leads only to later ones.
fn groups(blocks: &Blocks) -> Vec<Group> {
    // The first and the last of the groups that lead to each block.
    let mut sources = blocks.map(|_| None::<(usize, usize)>);
    let mut is_handed_to = blocks.map(|_| false);
    let mut groups: Vec<Group> = Vec::new();
    for stretch in stretches(blocks) {
        let labels = || stretch.clone().map(Label);
        let from = labels().filter_map(|label| sources[label]).reduce(widen);
        let group = match from {
            // A block that only returns is copied into each function that needs it.
            Some((_, last)) if labels().all(|label| blocks[label].only_returns()) => last,
            Some((first, last)) if first == last && !labels().any(|at| is_handed_to[at]) => last,
            _ => {
                groups.push(Vec::new());
                groups.len() - 1
            }
        };
        for label in labels() {
            for target in blocks[label].exit.targets() {
                let known = sources[target].unwrap_or((group, group));
                sources[target] = Some(widen(known, (group, group)));
                is_handed_to[target] |= matches!(blocks[label].exit, Exit::HandOver(..));
            }
        }
        groups[group].push(stretch);
    }
    groups
}

fn widen(a: (usize, usize), b: (usize, usize)) -> (usize, usize) {
    (a.0.min(b.0), a.1.max(b.1))
}

/// The index of the first group that comes after the fast path.
fn first_seldom_used(blocks: &Blocks, groups: &[Group]) -> Option<usize> {
    let far = blocks.values().filter_map(|block| match block.exit {
        Exit::HandOver(target, Distance::Far) => Some(target.0),
        _ => None,
    });
    let first = far.min()?;
    (1..groups.len()).find(|&index| groups[index][0].end > first)
}

fn stretches(blocks: &Blocks) -> Vec<Range<usize>> {
    let mut reaches_to: Vec<usize> = (0..blocks.len()).collect();
    let mut first_uses = HashMap::new();
    for (label, block) in blocks.iter() {
        let first_uses = (block.locals()).map(|local| *first_uses.entry(local).or_insert(label));
        for other in first_uses.chain(block.exit.targets()) {
            reaches_to[other.0] = reaches_to[other.0].max(label.0);
        }
    }

    let (mut stretches, mut first, mut last) = (Vec::new(), ENTRY.0, ENTRY.0);
    for (index, &reach) in reaches_to.iter().enumerate() {
        last = last.max(reach);
        if index == last {
            stretches.push(first..index + 1);
            first = index + 1;
        }
    }
    stretches
}
