//! Writing one routine, an instruction at a time.

use std::collections::HashMap;

use super::code::{Block, Condition, Exit, Instruction, Job, Label, Name, Routine, Slot, Subject};
use super::layout::{Layout, Span};
use crate::arena::Arena;
use crate::lower::{CounterId, Flows};
use crate::syntax::Tree;

/// rustc checks a `match` in time that grows with the square of its arms.
const MAX_ARMS: usize = 128;

pub(super) struct Assembler<'a> {
    pub(super) tree: &'a Tree,
    pub(super) flows: &'a Flows,
    pub(super) layout: &'a Layout,
    /// Routines that this one calls.
    pub(super) callees: Vec<Job>,
    blocks: Arena<Label, Block>,
    /// The order in which blocks were begun, which the routine keeps where it can.
    begun: Vec<Label>,
    named: HashMap<Name, Label>,
    locals: usize,
    local_counters: HashMap<CounterId, Slot>,
}

impl<'a> Assembler<'a> {
    /// Begins the entry block.
    pub(super) fn new(tree: &'a Tree, flows: &'a Flows, layout: &'a Layout) -> Self {
        let (blocks, begun, named, local_counters) = Default::default();
        let mut assembler = Self {
            tree,
            flows,
            layout,
            callees: Vec::new(),
            blocks,
            begun,
            named,
            locals: 0,
            local_counters,
        };
        let entry = assembler.label();
        assembler.begin(entry);
        assembler
    }

    pub(super) fn finish(self, job: Job) -> Routine {
        super::tidy::tidy(job, self.blocks, &self.begun)
    }

    pub(super) fn label(&mut self) -> Label {
        self.label_for(Name::Other)
    }

    pub(super) fn label_for(&mut self, name: Name) -> Label {
        self.blocks.push(Block {
            name,
            instructions: Vec::new(),
            exit: Exit::Return(None),
        })
    }

    /// The one label with this name, which can be jumped to before its block is written.
    pub(super) fn named(&mut self, name: Name) -> Label {
        let label = self
            .named
            .get(&name)
            .copied()
            .unwrap_or_else(|| self.label_for(name));
        self.named.insert(name, label);
        label
    }

    pub(super) fn begin(&mut self, label: Label) {
        self.begun.push(label);
    }

    fn current(&mut self) -> &mut Block {
        &mut self.blocks[*self.begun.last().expect("the entry was begun")]
    }

    pub(super) fn add(&mut self, instruction: Instruction) {
        self.current().instructions.push(instruction);
    }

    pub(super) fn exit(&mut self, exit: Exit) {
        self.current().exit = exit;
    }

    pub(super) fn write_block(&mut self, label: Label, instructions: Vec<Instruction>, exit: Exit) {
        self.begin(label);
        self.current().instructions = instructions;
        self.exit(exit);
    }

    pub(super) fn goto(&mut self, target: Label) {
        self.exit(Exit::Goto(target));
    }

    /// Writes what happens only if a condition holds, and carries on after it.
    pub(super) fn when(&mut self, condition: Condition, body: impl FnOnce(&mut Self)) {
        let (inside, after) = (self.label(), self.label());
        self.exit(Exit::If(condition, inside, after));
        self.begin(inside);
        body(self);
        self.goto(after);
        self.begin(after);
    }

    /// Jumps by a number. The arms are in order; with no default, the number is in one of them.
    pub(super) fn dispatch(
        &mut self,
        subject: Subject,
        mut arms: Vec<(Span, Label)>,
        default: Option<Label>,
    ) {
        if arms.len() > MAX_ARMS {
            return self.dispatch_in_two_steps(subject, &arms, default);
        }
        let default = default
            .or_else(|| arms.pop().map(|(_, last)| last))
            .expect("a dispatch has somewhere to go");
        self.exit(Exit::Match(subject, arms, default));
    }

    fn dispatch_in_two_steps(
        &mut self,
        subject: Subject,
        arms: &[(Span, Label)],
        default: Option<Label>,
    ) {
        let slot = match subject {
            Subject::Slot(slot) => slot,
            Subject::Arm(selector) => {
                let arm = self.local();
                self.add(Instruction::Load(arm, selector));
                arm
            }
        };
        let groups: Vec<_> = arms
            .chunks(MAX_ARMS)
            .map(|group| (group, self.label()))
            .collect();
        let outer = groups.iter().map(|(group, label)| {
            (
                Span {
                    first: group[0].0.first,
                    last: group[group.len() - 1].0.last,
                },
                *label,
            )
        });
        self.dispatch(Subject::Slot(slot), outer.collect(), default);
        for (group, label) in groups {
            self.begin(label);
            self.dispatch(Subject::Slot(slot), group.to_vec(), default);
        }
    }

    /// A number that is 0 when the routine is called.
    pub(super) fn local(&mut self) -> Slot {
        self.locals += 1;
        Slot::Local(self.locals - 1)
    }

    pub(super) fn slot(&mut self, counter: CounterId) -> Slot {
        if let Some(field) = self.layout.counters[counter] {
            return Slot::Field(field);
        }
        let slot = self
            .local_counters
            .get(&counter)
            .copied()
            .unwrap_or_else(|| self.local());
        self.local_counters.insert(counter, slot);
        slot
    }
}
