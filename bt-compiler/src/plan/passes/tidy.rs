//! Making a routine short, and putting its blocks in an order that Rust can express.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use crate::plan::code::{Block, Blocks, Condition, ENTRY, Exit, Label, Name, Subject};
use crate::plan::layout::Interval;

/// rustc checks a `match` in time that grows with the square of its arms.
pub(crate) const MAX_ARMS: usize = 512;
/// A routine can be cut only between blocks, so no block grows far past this many instructions.
const MAX_JOINED: usize = 100;

/// Keeps the blocks that can be reached. They stay as near to the order of `begun` as they can; a
/// block that is in it twice takes the later position.
pub(crate) fn tidy(mut blocks: Blocks, begun: &[Label]) -> Blocks {
    skip_empty_blocks(&mut blocks);
    join_straight_lines(&mut blocks);
    reorder(&blocks, &forward_order(&blocks, begun))
}

pub(super) fn reorder(blocks: &Blocks, order: &[Label]) -> Blocks {
    let mut position = blocks.map(|_| ENTRY);
    for (index, &label) in order.iter().enumerate() {
        position[label] = Label(index);
    }
    let reordered = order.iter().map(|&label| {
        let mut block = blocks[label].clone();
        block.exit.redirect(|target| position[target]);
        block
    });
    reordered.collect()
}

/// A `match` with these arms, which are in order. Too many are divided among new blocks.
pub(crate) fn dispatch(
    blocks: &mut Blocks,
    subject: Subject,
    arms: &[(Interval, Label)],
    default: Label,
) -> Exit {
    if arms.len() <= MAX_ARMS {
        return Exit::Match(subject, arms.to_vec(), default);
    }
    let groups = arms.chunks(MAX_ARMS).map(|group| {
        let (first, last) = (group[0].0.first, group[group.len() - 1].0.last);
        let inner = blocks.push(Block {
            name: Name::Other,
            instructions: Vec::new(),
            exit: Exit::Match(subject, group.to_vec(), default),
        });
        (Interval { first, last }, inner)
    });
    Exit::Match(subject, groups.collect(), default)
}

fn skip_empty_blocks(blocks: &mut Blocks) {
    for label in blocks.ids().rev() {
        let mut exit = blocks[label].exit.clone();
        // Following the jumps comes to an end, because every loop in a routine calls something.
        exit.redirect(|mut target| {
            while let (Exit::Goto(next), []) =
                (&blocks[target].exit, &blocks[target].instructions[..])
            {
                let (name, next) = (blocks[target].name, *next);
                if blocks[next].name == Name::Other {
                    blocks[next].name = name;
                }
                target = next;
            }
            target
        });
        blocks[label].exit = match exit {
            Exit::If(Condition::Within(..) | Condition::Stopping(_), yes, no) if yes == no => {
                Exit::Goto(yes)
            }
            Exit::Match(Subject::Slot(_), arms, default)
                if arms.iter().all(|(_, target)| *target == default) =>
            {
                Exit::Goto(default)
            }
            exit => exit,
        };
    }
}

/// Appends to each block the one that it goes to, if nothing else goes there.
fn join_straight_lines(blocks: &mut Blocks) {
    let (reachable, _) = explore(blocks);
    let mut entrances = blocks.map(|_| 0);
    entrances[ENTRY] += 1;
    for target in reachable
        .iter()
        .flat_map(|&label| blocks[label].exit.targets())
    {
        entrances[target] += 1;
    }
    for label in reachable {
        while let Exit::Goto(next) = blocks[label].exit
            && entrances[next] == 1
            && blocks[label].measured().count() < MAX_JOINED
        {
            let instructions = std::mem::take(&mut blocks[next].instructions);
            blocks[label].instructions.extend(instructions);
            blocks[label].exit = std::mem::replace(&mut blocks[next].exit, Exit::Return(None));
        }
    }
}

/// The blocks that can be reached, and the jumps that close a loop.
fn explore(blocks: &Blocks) -> (Vec<Label>, HashSet<(Label, Label)>) {
    let (mut reachable, mut loops) = (vec![ENTRY], HashSet::new());
    let (mut seen, mut on_path) = (blocks.map(|_| false), blocks.map(|_| false));
    (seen[ENTRY], on_path[ENTRY]) = (true, true);
    // A stack of our own, because the path may be as long as the tree is wide.
    let mut path = vec![(ENTRY, blocks[ENTRY].exit.targets())];
    while let Some((label, untried)) = path.last_mut() {
        match untried.pop() {
            Some(target) if on_path[target] => drop(loops.insert((*label, target))),
            Some(target) if seen[target] => {}
            Some(target) => {
                (seen[target], on_path[target]) = (true, true);
                reachable.push(target);
                path.push((target, blocks[target].exit.targets()));
            }
            None => {
                on_path[*label] = false;
                path.pop();
            }
        }
    }
    (reachable, loops)
}

/// An order in which every jump goes forward unless it closes a loop, as near to `begun` as can be.
fn forward_order(blocks: &Blocks, begun: &[Label]) -> Vec<Label> {
    let (reachable, loops) = explore(blocks);
    let loops = &loops;
    let forward = |label: Label| {
        blocks[label]
            .exit
            .targets()
            .into_iter()
            .filter(move |&target| !loops.contains(&(label, target)))
    };

    let (mut rank, mut waiting_for) = (blocks.map(|_| usize::MAX), blocks.map(|_| 0));
    for (index, &label) in begun.iter().enumerate() {
        rank[label] = index;
    }
    for target in reachable.iter().flat_map(|&label| forward(label)) {
        waiting_for[target] += 1;
    }

    let (mut order, mut ready) = (Vec::new(), BinaryHeap::from([Reverse((0, ENTRY))]));
    while let Some(Reverse((_, label))) = ready.pop() {
        debug_assert_ne!(
            rank[label],
            usize::MAX,
            "a jump to a block that was never written"
        );
        order.push(label);
        for target in forward(label) {
            waiting_for[target] -= 1;
            if waiting_for[target] == 0 {
                ready.push(Reverse((rank[target], target)));
            }
        }
    }
    order
}
