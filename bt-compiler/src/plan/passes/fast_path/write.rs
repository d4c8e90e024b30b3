//! Making blocks of the copies that are worth keeping, and joining them to the general code.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::known::Point;
use super::survey::Survey;
use super::trace::{Arm, Copies, Onward, Worth};
use super::usual::Likely;
use crate::plan::code::{
    Block, Blocks, Condition, Distance, ENTRY, Exit, Instruction, Label, Name, PlaceType, Slot,
    Subject,
};
use crate::plan::layout::{Field, Interval};
use crate::plan::passes::access::Impact;
use crate::plan::passes::cut::MAX_WHOLE;
use crate::plan::passes::tidy::{dispatch, tidy};
use crate::resolve::CallId;

/// A tick that ends the tree's run stays on the fast path if it has no more than this left to do.
const MAX_CONCLUSION: usize = 8;
/// rustc makes a table of single numbers and compares for ranges, so a range up to this long is
/// written out.
const MAX_LISTED: u32 = 16;
/// In a long fast path, a jump with more arms than this has a function for each.
const FEW_ARMS: usize = 8;

pub(super) fn write(survey: &Survey<'_>, copies: &Copies, controls: &BTreeSet<CallId>) -> Blocks {
    let mut writer = Writer {
        survey,
        copies,
        controls,
        likely: Likely::find(survey),
        blocks: Blocks::default(),
        written: HashMap::new(),
        pending: Vec::new(),
        hand_overs: HashMap::new(),
        preludes: HashMap::new(),
    };
    // The first label is the entry, and the general code has the next ones.
    writer.push(Vec::new(), Exit::Return(None));
    for block in survey.general.values() {
        let label = writer.blocks.push(block.clone());
        writer.blocks[label].exit.redirect(moved);
    }
    let first_fast = writer.blocks.len();
    writer.blocks[ENTRY].exit = Exit::Goto(writer.block_for(ENTRY));
    let mut order = vec![ENTRY];
    while let Some((copy, label)) = writer.pending.pop() {
        let (first_new, first_pending) = (writer.blocks.len(), writer.pending.len());
        writer.blocks[label].exit = writer.exit_of(copy);
        writer.pending[first_pending..].reverse();
        order.push(label);
        order.extend((first_new..writer.blocks.len()).map(Label));
    }
    let last_traced = writer.blocks.len();
    writer.set_arms_apart(first_fast);
    order.extend((last_traced..writer.blocks.len()).map(Label));

    for label in survey.general.ids() {
        order.extend(writer.preludes.get(&label).into_iter().flatten());
        order.push(moved(label));
    }
    tidy(writer.blocks, &order)
}

/// The new label of a block of the general code.
fn moved(general: Label) -> Label {
    Label(general.0 + 1)
}

struct Writer<'a> {
    survey: &'a Survey<'a>,
    copies: &'a Copies,
    controls: &'a BTreeSet<CallId>,
    likely: Likely,
    blocks: Blocks,
    /// The block of each copy.
    written: HashMap<Label, Label>,
    /// The copies whose blocks have no exit yet.
    pending: Vec<(Label, Label)>,
    hand_overs: HashMap<Point, Label>,
    /// For a block of the general code, those that give its locals their values and then go to it.
    preludes: HashMap<Label, Vec<Label>>,
}

impl Writer<'_> {
    fn push(&mut self, instructions: Vec<Instruction>, exit: Exit) -> Label {
        self.blocks.push(Block {
            name: Name::Other,
            instructions,
            exit,
        })
    }

    /// The block that deals with a copy's point, one way or another.
    fn block_for(&mut self, label: Label) -> Label {
        if let Some(&known) = self.written.get(&label) {
            return known;
        }
        let copy = &self.copies[label];
        let block = if copy.worth > Worth::Nothing {
            let block = self.push(copy.instructions.clone(), Exit::Return(None));
            self.pending.push((label, block));
            if self.belongs_apart(label, block) {
                self.push(Vec::new(), Exit::HandOver(block, Distance::Apart))
            } else {
                block
            }
        } else if let Some((instructions, exit)) = self.conclusion(copy.point.clone()) {
            self.push(instructions, exit)
        } else {
            self.hand_over(&copy.point)
        };
        self.written.insert(label, block);
        block
    }

    /// Whether a copy begins a function, so that the stack frame it needs is not paid for at the other
    /// places. There a control's code has one caller, and so is inlined however long it is.
    fn belongs_apart(&self, copy: Label, block: Label) -> bool {
        let copy = &self.copies[copy];
        match copy.onward {
            Onward::Exit(Exit::Call { call, .. }) if self.controls.contains(&call) => true,
            _ => self.blocks[block].begins_scoring() && !copy.point.places.is_empty(),
        }
    }

    fn exit_of(&mut self, copy: Label) -> Exit {
        match &self.copies[copy].onward {
            Onward::Unfollowed => unreachable!("it would be worth nothing"),
            Onward::Exit(exit) => {
                let mut exit = exit.clone();
                exit.redirect(|target| self.block_for(target));
                exit
            }
            Onward::ByPlace(field, arms) => self.jump_by_place(*field, arms),
        }
    }

    /// What is left to do from a point, if that is only a little bookkeeping and a `return`.
    fn conclusion(&self, mut point: Point) -> Option<(Vec<Instruction>, Exit)> {
        let mut instructions = Vec::new();
        for _ in 0..4 * MAX_CONCLUSION {
            let block = &self.survey.general[point.block];
            let is_bookkeeping = |instruction: &Instruction| {
                matches!(instruction, Instruction::Set(..) | Instruction::SetOpen(..))
                    || instruction.impact() == Impact::Report
            };
            instructions.extend(point.absorb(&block.instructions, self.survey));
            if instructions.len() > MAX_CONCLUSION || !instructions.iter().all(is_bookkeeping) {
                return None;
            }
            if let Exit::Return(_) = block.exit {
                return Some((instructions, block.exit.clone()));
            }
            point.block = point.decides(&block.exit, self.survey)?;
        }
        None
    }

    fn hand_over(&mut self, point: &Point) -> Label {
        let key = Point {
            places: BTreeMap::new(),
            nothing_is_stopping: false,
            ..point.clone()
        };
        if let Some(&known) = self.hand_overs.get(&key) {
            return known;
        }
        let mut target = moved(point.block);
        let prelude = point.restoring_locals();
        if !prelude.is_empty() {
            target = self.push(prelude, Exit::Goto(target));
            self.preludes.entry(point.block).or_default().push(target);
        }
        let label = self.push(Vec::new(), Exit::HandOver(target, Distance::Far));
        self.hand_overs.insert(key, label);
        label
    }

    fn jump_by_place(&mut self, field: Field, arms: &[Arm]) -> Exit {
        let copies = self.copies;
        let worth = |arm: &Arm| copies[arm.copy].worth;
        // Arms that the fast path has no use for, and that the general code treats alike, are one.
        let mut unused = HashMap::<_, usize>::new();
        for arm in arms.iter().filter(|arm| worth(arm) == Worth::Nothing) {
            *unused.entry(arm.general.block).or_default() += 1;
        }
        let mut targets = Vec::new();
        for arm in arms {
            let target = if worth(arm) == Worth::Nothing && unused[&arm.general.block] > 1 {
                self.hand_over(&arm.general.clone().advanced(self.survey))
            } else {
                self.block_for(arm.copy)
            };
            targets.push((arm.places, target));
        }

        let steady: Vec<_> = (0..arms.len())
            .filter(|&index| worth(&arms[index]) == Worth::Steady)
            .collect();
        let beginnings = steady.iter().map(|&index| {
            let first = copies[arms[index].copy].point.block;
            (arms[index].places, &self.survey.general[first].exit)
        });
        let usual = match steady[..] {
            [only] => Some(only),
            _ => (self.likely.usual(field, &beginnings.collect::<Vec<_>>())).map(|at| steady[at]),
        };
        let Some(usual) = usual else {
            return self.table(field, &targets);
        };

        let (places, target) = targets.remove(usual);
        let table = self.table(field, &targets);
        let mut elsewhere = self.push(Vec::new(), table);
        // Out of line, the other places cannot make the usual one save registers.
        let is_another_place = |&index: &usize| index != usual && arms[index].places.last > 0;
        if steady.iter().any(is_another_place) {
            elsewhere = self.push(Vec::new(), Exit::HandOver(elsewhere, Distance::Apart));
        }
        // Where 1 is the only place, "not idle" is the quicker test.
        let is_last = places.last == self.survey.greatest[&field] && places.first == 1;
        let places = if is_last {
            Interval::at_least(1)
        } else {
            places
        };
        let is_there = Condition::Within(Slot::Field(field), vec![places]);
        Exit::If(is_there, target, elsewhere)
    }

    /// A `match` in the form that compiles to a table, and if it can to one with no range check.
    fn table(&mut self, field: Field, arms: &[(Interval, Label)]) -> Exit {
        let length = |interval: Interval| interval.last - interval.first + 1;
        let widest = arms.iter().max_by_key(|(interval, _)| length(*interval));
        let (widest, default) = *widest.expect("a test has at least two ways");
        let mut listed = Vec::new();
        for &(interval, target) in arms.iter().filter(|(_, target)| *target != default) {
            if length(interval) <= MAX_LISTED {
                listed.extend(
                    (interval.first..=interval.last).map(|place| (Interval::only(place), target)),
                );
            } else {
                listed.push((interval, target));
            }
        }

        // The check can go only if every variant has an arm, also those that are never used.
        let last = self.survey.greatest[&field];
        if let (Field::Main, PlaceType::Enum(variants)) = (field, PlaceType::holding(last, true))
            && let Some(&(_, other)) = listed.first().filter(|_| listed.len() > 2)
            && length(widest) == 1
            && arms[0].0.first <= 1
            && arms[arms.len() - 1].0.last == last
        {
            listed.extend((last + 1..variants).map(|unused| (Interval::only(unused), other)));
        }
        dispatch(
            &mut self.blocks,
            Subject::Slot(Slot::Field(field)),
            &listed,
            default,
        )
    }

    /// A long fast path must be cut, and the cheapest place for that is at the beginning of each arm
    /// of a wide jump.
    fn set_arms_apart(&mut self, first_fast: usize) {
        let fast: Vec<_> = self.blocks.ids().skip(first_fast).collect();
        let size: usize = fast.iter().map(|&label| self.blocks[label].size()).sum();
        if size <= MAX_WHOLE {
            return;
        }
        let mut ways_in = HashMap::new();
        for source in fast {
            let mut exit = self.blocks[source].exit.clone();
            let Exit::Match(_, arms, _) = &mut exit else {
                continue;
            };
            if arms.len() <= FEW_ARMS {
                continue;
            }
            for (_, target) in arms {
                if !self.blocks[*target].only_returns() {
                    let hand_over = Exit::HandOver(*target, Distance::Apart);
                    *target = *(ways_in.entry(*target))
                        .or_insert_with(|| self.push(Vec::new(), hand_over));
                }
            }
            self.blocks[source].exit = exit;
        }
    }
}
