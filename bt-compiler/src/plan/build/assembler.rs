//! Writing one routine, an instruction at a time.

use std::collections::HashMap;

use crate::lower::{CounterId, Machine};
use crate::plan::Goal;
use crate::plan::code::{
    Block, Blocks, Cause, Condition, Exit, Instruction, Job, Label, Name, Slot, Subject,
};
use crate::plan::layout::{Interval, Layout};
use crate::plan::passes::tidy::{MAX_ARMS, dispatch, tidy};
use crate::resolve::{NodeId, Tree};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Scratch {
    IsFirstTick,
    /// The position, from 1, of the child that wins ties.
    Favourite,
}

pub(crate) struct Assembler<'a> {
    pub(crate) tree: &'a Tree,
    pub(crate) machine: &'a Machine,
    pub(crate) layout: &'a Layout,
    pub(super) goal: Goal,
    /// Routines that this one calls.
    pub(crate) callees: Vec<Job>,
    /// The cause of the halts that are being written.
    pub(crate) cause: Option<Cause>,
    blocks: Blocks,
    /// The order in which blocks were begun, which the routine keeps where it can.
    begun: Vec<Label>,
    named: HashMap<Name, Label>,
    locals: usize,
    local_counters: HashMap<CounterId, Slot>,
    node_locals: HashMap<(NodeId, Scratch), Slot>,
}

impl<'a> Assembler<'a> {
    /// Begins the entry block.
    pub(crate) fn new(
        tree: &'a Tree,
        machine: &'a Machine,
        layout: &'a Layout,
        goal: Goal,
    ) -> Self {
        let (blocks, begun, named, local_counters, node_locals) = Default::default();
        let mut assembler = Self {
            tree,
            machine,
            layout,
            goal,
            callees: Vec::new(),
            cause: None,
            blocks,
            begun,
            named,
            locals: 0,
            local_counters,
            node_locals,
        };
        let entry = assembler.label();
        assembler.begin(entry);
        assembler
    }

    pub(crate) fn finish(self) -> Blocks {
        tidy(self.blocks, &self.begun)
    }

    pub(crate) fn label(&mut self) -> Label {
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

    pub(crate) fn begin(&mut self, label: Label) {
        self.begun.push(label);
    }

    fn current(&mut self) -> &mut Block {
        &mut self.blocks[*self.begun.last().expect("the entry was begun")]
    }

    pub(crate) fn add(&mut self, instruction: Instruction) {
        self.current().instructions.push(instruction);
    }

    pub(crate) fn exit(&mut self, exit: Exit) {
        self.current().exit = exit;
    }

    pub(crate) fn goto(&mut self, target: Label) {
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
    pub(crate) fn dispatch(
        &mut self,
        subject: Subject,
        mut arms: Vec<(Interval, Label)>,
        default: Option<Label>,
    ) {
        let default = default
            .or_else(|| arms.pop().map(|(_, last)| last))
            .expect("a dispatch has somewhere to go");
        // A wide jump takes two steps, and a selector must be asked only once.
        let subject = match subject {
            Subject::Arm(selector) if arms.len() > MAX_ARMS => {
                let arm = self.local();
                self.add(Instruction::Load(arm, selector));
                Subject::Slot(arm)
            }
            subject => subject,
        };
        let first_new = self.blocks.len();
        let exit = dispatch(&mut self.blocks, subject, &arms, default);
        self.exit(exit);
        self.begun.extend((first_new..self.blocks.len()).map(Label));
    }

    /// A number that is 0 when the routine is called.
    pub(crate) fn local(&mut self) -> Slot {
        self.locals += 1;
        Slot::Local(self.locals - 1)
    }

    /// A local that a node's code uses besides its counters.
    pub(super) fn local_of(&mut self, node: NodeId, scratch: Scratch) -> Slot {
        let known = self.node_locals.get(&(node, scratch)).copied();
        let slot = known.unwrap_or_else(|| self.local());
        self.node_locals.insert((node, scratch), slot);
        slot
    }

    pub(crate) fn slot(&mut self, counter: CounterId) -> Slot {
        if let Some(field) = self.layout.counters[counter] {
            return Slot::Field(field);
        }
        if let Some(key) = self.lasting_key(counter) {
            return key;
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
