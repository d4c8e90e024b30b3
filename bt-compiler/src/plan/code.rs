//! The planned code: routines made of blocks that jump to one another.

use std::ops::Range;

use super::Goal;
use super::layout::{Field, Interval, Layout, Places, RegionId};
use crate::arena::{Arena, id};
use crate::lower::{TimeOp, TimerId, WayId};
use crate::outcome::Outcome;
use crate::request::Request;
use crate::resolve::{Amount, CallId, NodeId};

id!(Label);

/// In order, with the entry first. Only a real loop jumps backwards.
pub(crate) type Blocks = Arena<Label, Block>;

pub(crate) const ENTRY: Label = Label(0);

pub(crate) struct Code {
    pub(crate) layout: Layout,
    pub(crate) routines: Vec<Routine>,
    pub(crate) place_type: PlaceType,
    pub(crate) goal: Goal,
    /// Whether the first function of the tick is worth inlining wherever the tree is ticked.
    pub(crate) forces_inlining: bool,
}

/// What holds [`Field::Main`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PlaceType {
    Nothing,
    /// The runtime's enum with this many variants, which a fast path jumps by without a check.
    Enum(u32),
    U8,
    U16,
}

impl PlaceType {
    pub(super) fn holding(last_place: u32, for_fast_path: bool) -> Self {
        match last_place {
            0 => Self::Nothing,
            1..256 if for_fast_path => Self::Enum((last_place + 1).next_power_of_two().max(8)),
            1..256 => Self::U8,
            _ => Self::U16,
        }
    }
}

impl Code {
    /// The field and the numbers that say that a node is in a run.
    pub(crate) fn places_in_a_run(&self, node: NodeId) -> Option<(Field, Interval)> {
        self.layout
            .places_in_a_run(node)
            .map(|places| self.field_and_interval(places))
    }

    pub(crate) fn field_and_interval(
        &self,
        Places { region, interval }: Places,
    ) -> (Field, Interval) {
        (self.layout.regions[region].field, interval)
    }
}

pub(crate) struct Routine {
    pub(crate) job: Job,
    pub(crate) blocks: Blocks,
    /// What it is written as, in the order of the blocks. A jump to another function is a call.
    pub(crate) functions: Vec<Function>,
    /// The runs of functions that share a loop or some locals. These do not call one another, but
    /// return where to go next to a small function that holds the loop and the locals.
    pub(crate) trampolines: Vec<Range<usize>>,
    /// The length of the array of [`Slot::Key`].
    pub(crate) keys: usize,
}

pub(crate) struct Function {
    pub(crate) blocks: Range<usize>,
    /// How many numbers it keeps for the length of one call.
    pub(crate) locals: usize,
    pub(crate) keys: KeyArray,
    /// Inlining would undo a cut that was made for length.
    pub(crate) may_be_inlined: bool,
}

/// Where a function gets the array of [`Slot::Key`] from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum KeyArray {
    Unused,
    Own,
    Borrowed,
}

impl Routine {
    /// What can be called: each trampoline, and each function that is in none.
    pub(crate) fn units(&self) -> Vec<Range<usize>> {
        let (mut units, mut trampolines) = (Vec::new(), self.trampolines.iter().peekable());
        let mut next = 0;
        while next < self.functions.len() {
            let trampoline = trampolines.next_if(|trampoline| trampoline.start == next);
            let end = trampoline.map_or(next + 1, |trampoline| trampoline.end);
            units.push(next..end);
            next = end;
        }
        units
    }

    pub(crate) fn blocks_of(&self, functions: &Range<usize>) -> Range<usize> {
        self.functions[functions.start].blocks.start..self.functions[functions.end - 1].blocks.end
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Job {
    Tick,
    Halt,
    /// Halts what rests in a region, and those of its ancestors whose number is the argument or more.
    HaltRegion(RegionId),
    /// For a control; the argument is the index of the child.
    TickChild(NodeId),
    HaltChild(NodeId),
    /// Asks each action that is stopping whether it has stopped.
    AskStopping,
    /// Does the clean-up that a panic has left undone below a node.
    Sweep(NodeId),
    /// Keeps every timer up with its wrapping clock, for a caller that may not tick this tree.
    KeepUp,
    MakeWay(WayId),
    /// For what runs below a `pause_while`.
    Pause(NodeId),
    Unpause(NodeId),
}

impl Job {
    pub(crate) fn takes_argument(self) -> bool {
        matches!(
            self,
            Self::HaltRegion(_) | Self::TickChild(_) | Self::HaltChild(_)
        )
    }
}

#[derive(Clone)]
pub(crate) struct Block {
    pub(crate) name: Name,
    pub(crate) instructions: Vec<Instruction>,
    pub(crate) exit: Exit,
}

impl Block {
    /// Whether the block does nothing but return. Such a block is copied to wherever it is needed, and
    /// is never jumped to.
    pub(crate) fn only_returns(&self) -> bool {
        self.instructions.is_empty() && matches!(self.exit, Exit::Return(_) | Exit::HandOver(..))
    }

    /// Whether it begins a new use of the array of keys.
    pub(crate) fn begins_scoring(&self) -> bool {
        (self.instructions.iter()).any(|each| matches!(each, Instruction::Score(Slot::Key(0), _)))
    }

    /// Roughly how many statements it becomes. One that only returns is counted in the jumps to it.
    pub(crate) fn size(&self) -> usize {
        if self.only_returns() {
            return 0;
        }
        self.measured().count() + self.exit.targets().len()
    }
}

/// What a block is for, which its label will say.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Name {
    Start(NodeId),
    Resume(NodeId),
    /// A later tick of the wait at this place.
    Wake(NodeId, u32),
    End(NodeId, Outcome),
    Halt,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Slot {
    Field(Field),
    Local(usize),
    /// A number that is passed from function to function. [`Job`] says what it is.
    Argument,
    /// A key that must outlast the tick of a child. These are an array, which functions lend to one
    /// another. Scoring the first one begins their use.
    Key(usize),
}

#[derive(Clone, Copy)]
pub(crate) enum Instruction {
    ReportStart(NodeId),
    ReportEnd(NodeId, Outcome),
    /// Reports a node, and its ancestors whose number is at least `from` and, if the routine takes
    /// one, at least its argument.
    ReportHalt {
        node: NodeId,
        from: usize,
        from_argument: bool,
    },
    ReportStopping(NodeId),
    /// Says why the halts that follow are made.
    ReportCause(Cause),
    /// Tells a host that sleeps between ticks that this one may have left more to do.
    TickAgain,
    /// Stands between two tests, so that the optimizer makes them in this order.
    KeepOrder,
    Set(Slot, u32),
    Copy {
        from: Slot,
        to: Slot,
    },
    Load(Slot, CallId),
    Swap(Field, Field),
    /// Sets or clears an open bit.
    SetOpen(usize, bool),
    /// Sets a *key*, which is the bits of a score.
    Score(Slot, Amount<f32>),
    /// Adds an inertia to a key.
    Favour(Slot, Amount<f32>),
    Time(TimerId, TimeOp),
    Hook(CallId),
    /// Asks a call to make or to drop its value.
    Tell(CallId, Request),
    Halt(CallId),
    HaltRegion(RegionId, usize),
    /// Calls a routine that takes no argument.
    Run(Job),
}

#[derive(Clone)]
pub(crate) enum Exit {
    Goto(Label),
    If(Condition, Label, Label),
    Match(Subject, Vec<(Interval, Label)>, Label),
    /// Starts or ticks an action, a subtree or a control. The targets are in the order of
    /// [`Outcome::STATUSES`].
    Call {
        call: CallId,
        request: Request,
        targets: [Label; 3],
    },
    /// Jumps by the highest key, or by one that is drawn. The last target is for when none is above 0.
    Pick {
        keys: Vec<Slot>,
        /// Holds the position, from 1, of the key that wins ties.
        favourite: Option<Slot>,
        draw: Option<CallId>,
        targets: Vec<Label>,
    },
    Return(Option<Outcome>),
    /// A jump to a block that begins a function, which is kept out of this one.
    HandOver(Label, Distance),
}

#[derive(Clone, Copy)]
pub(crate) enum Distance {
    /// Within the fast path.
    Apart,
    /// From the fast path to the general code, and so seldom taken.
    Far,
}

#[derive(Clone)]
pub(crate) enum Condition {
    Holds(CallId),
    Succeeds(CallId),
    HasStopped(CallId),
    Answers(CallId, Request),
    IsOver(TimerId),
    /// Whether any of these slow stops is under way.
    Stopping(Range<usize>),
    /// Whether any of these open bits is set.
    Open(Range<usize>),
    /// Whether a key is not above 0.
    TakesNoPart(Slot),
    Leads(Lead),
    Spend(Slot),
    Within(Slot, Vec<Interval>),
}

/// The test of whether a running child takes part, and with its inertia has no key above it.
#[derive(Clone)]
pub(crate) struct Lead {
    /// The others follow it.
    pub(crate) first_key: Slot,
    pub(crate) count: usize,
    pub(crate) inertia: Amount<f32>,
    pub(crate) place: Slot,
    /// The places of each child that can run, with its position.
    pub(crate) children: Vec<(Interval, usize)>,
}

#[derive(Clone, Copy)]
pub(crate) enum Subject {
    Slot(Slot),
    Arm(CallId),
}

impl Exit {
    pub(crate) fn targets(&self) -> Vec<Label> {
        let mut targets = Vec::new();
        self.clone().redirect(|target| {
            targets.push(target);
            target
        });
        targets
    }

    pub(super) fn redirect(&mut self, mut replacement: impl FnMut(Label) -> Label) {
        let mut replace = |target: &mut Label| *target = replacement(*target);
        match self {
            Self::Goto(target) | Self::HandOver(target, _) => replace(target),
            Self::If(_, yes, no) => [yes, no].into_iter().for_each(replace),
            Self::Match(_, arms, default) => arms
                .iter_mut()
                .map(|(_, target)| target)
                .chain([default])
                .for_each(replace),
            Self::Call { targets, .. } => targets.iter_mut().for_each(replace),
            Self::Pick { targets, .. } => targets.iter_mut().for_each(replace),
            Self::Return(_) => {}
        }
    }
}

/// The twin of the runtime's `Cause`, with the node that halts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    Caller,
    Ending(NodeId, Outcome),
    Choice(NodeId),
    /// A node that is about to act or to rest. An observer is told of the branch that holds it.
    Rival(NodeId),
    Pause(NodeId),
}
