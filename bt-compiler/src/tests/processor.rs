//! Carries out planned code, as the Rust that is made of it and the runtime would.

use std::ops::Range;
use std::time::Duration;

use super::world::{Command, Due, Event, Interpreter, Leaves, Order, Request, World};
use crate::lower::{Machine, TimeOp, TimerId};
use crate::outcome::Outcome;
use crate::plan::{
    Cause, Code, Condition, Exit, Field, Instruction, Job, KeyArray, Label, Lead, Slot, Subject,
};
use crate::request;
use crate::resolve::{CallId, NodeId, Purpose, Tree};

const MAIN_BITS: usize = 16;
const TIMER_BITS: usize = 96;
/// A timer holds nanoseconds after a moment long ago, or 0 for a wait that is always over.
pub(super) const EPOCH: u128 = 1 << 80;
/// A frozen timer holds the time left plus this, which is far from any end, so that one that is
/// left frozen shows.
pub(super) const FROZEN: u128 = 4 * EPOCH;

pub(super) struct Processor<'a, L> {
    tree: &'a Tree,
    machine: &'a Machine,
    code: &'a Code,
    pub(super) world: World<L>,
    /// Kept as bits, so that fields and timers that wrongly share some spoil each other. The main
    /// place comes first.
    pub(super) state: Vec<bool>,
    /// `due` and `new_run` mirror the runtime's `Hosted`.
    due: Due,
    new_run: Option<NodeId>,
    /// The cause that the runtime's `Observed` would hold.
    cause: Option<Cause>,
}

/// What one call of a routine keeps.
struct Frame {
    argument: u32,
    locals: Vec<u32>,
    keys: Vec<u32>,
}

impl<L: Leaves> Interpreter<L> for Processor<'_, L> {
    fn world(&mut self) -> &mut World<L> {
        &mut self.world
    }

    fn obey(&mut self, command: Command) -> Option<Outcome> {
        self.cause = None;
        if command == Command::Tick {
            (self.due, self.new_run) = (Due::OnChange, None);
            let status = self.run(Job::Tick, 0);
            if status != Some(Outcome::Running) {
                self.due = Due::NextTick;
            }
            return status;
        }
        self.run(Job::Halt, 0);
        if command == Command::Reset {
            self.state[..MAIN_BITS].fill(false);
            self.state[MAIN_BITS + self.code.layout.kept_bits..].fill(false);
            self.world.reset_leaves(self.tree);
        }
        None
    }

    fn is_running(&self, node: NodeId) -> bool {
        let mut lineage = [node].into_iter().chain(self.tree.ancestors(node));
        self.any_is_set(&self.machine.nodes[node].slow_stops)
            || lineage.all(|node| {
                let places = self.code.places_in_a_run(node);
                places.is_some_and(|(field, interval)| {
                    interval.contains(self.read(field).try_into().unwrap())
                })
            })
    }

    fn due(&self) -> Option<Due> {
        Some(self.due)
    }
}

impl<'a, L: Leaves> Processor<'a, L> {
    pub(super) fn new(tree: &'a Tree, machine: &'a Machine, code: &'a Code, leaves: L) -> Self {
        Self {
            tree,
            machine,
            code,
            world: World::new(leaves),
            state: vec![false; MAIN_BITS + code.layout.bytes * 8],
            due: Due::NextTick,
            new_run: None,
            cause: None,
        }
    }

    fn run(&mut self, job: Job, argument: usize) -> Option<Outcome> {
        let routine = self
            .code
            .routines
            .iter()
            .find(|routine| routine.job == job)
            .unwrap();
        let frame = &mut Frame {
            argument: argument.try_into().unwrap(),
            locals: Vec::new(),
            keys: Vec::new(),
        };
        let units = routine.units();
        let (mut at, mut unit) = (Label(0), 0..0);
        loop {
            // Each function, or trampoline of them, has locals of its own, and calls only later ones.
            if !unit.contains(&at.0) && !routine.blocks[at].only_returns() {
                assert!(at.0 >= unit.end, "a function calls an earlier one");
                let holds =
                    |functions: &&Range<usize>| routine.blocks_of(functions).contains(&at.0);
                let functions = units.iter().find(holds).unwrap();
                unit = routine.blocks_of(functions);
                let function = &routine.functions[functions.start];
                frame.locals = vec![0; function.locals];
                match function.keys {
                    KeyArray::Unused => frame.keys.clear(),
                    KeyArray::Own => frame.keys = vec![0; routine.keys],
                    KeyArray::Borrowed => frame.keys.resize(routine.keys, 0),
                }
            }
            let block = &routine.blocks[at];
            for &instruction in &block.instructions {
                self.execute(instruction, frame);
            }
            at = match block.exit {
                Exit::Goto(next) => next,
                Exit::If(ref condition, yes, _) if self.test(condition, frame) => yes,
                Exit::If(_, _, no) => no,
                Exit::Match(subject, ref arms, default) => {
                    let value = match subject {
                        Subject::Slot(slot) => self.get(slot, frame),
                        Subject::Arm(selector) => self.world.number(selector),
                    };
                    let arm = arms.iter().find(|(interval, _)| interval.contains(value));
                    arm.map_or(default, |(_, target)| *target)
                }
                // No action of this world finishes in a pause.
                Exit::Call {
                    request: request::Request::ResultInPause,
                    targets: [.., none],
                    ..
                } => none,
                Exit::Call {
                    call,
                    request,
                    targets,
                } => {
                    self.steer(call);
                    let status = self.world.work(call, request == request::Request::Start);
                    if status == Outcome::Running {
                        self.due = self.due.min(self.world.leaves.due(call));
                    }
                    targets[Outcome::STATUSES
                        .iter()
                        .position(|&each| each == status)
                        .unwrap()]
                }
                Exit::Pick {
                    ref keys,
                    favourite,
                    draw,
                    ref targets,
                } => {
                    let scores: Vec<_> = keys.iter().map(|&key| self.score(key, frame)).collect();
                    let favourite = favourite.map_or(0, |slot| self.get(slot, frame) as usize);
                    targets[self.pick(&scores, favourite, draw).unwrap_or(keys.len())]
                }
                Exit::Return(outcome) => return outcome,
                Exit::HandOver(next, _) => {
                    unit.start = unit.end;
                    next
                }
            };
        }
    }

    fn execute(&mut self, instruction: Instruction, frame: &mut Frame) {
        match instruction {
            Instruction::ReportStart(node) => {
                self.new_run.get_or_insert(node);
                self.world.events.push(Event::Started(node));
            }
            Instruction::ReportStopping(node) => {
                self.due = Due::NextTick;
                self.world.events.push(Event::Stopping(node));
                self.note_cause(node);
            }
            Instruction::ReportCause(cause) => self.cause = Some(cause),
            Instruction::TickAgain => self.due = Due::NextTick,
            Instruction::KeepOrder => {}
            Instruction::ReportEnd(node, outcome) => {
                if self.new_run.is_none() {
                    self.due = Due::NextTick;
                }
                self.new_run.take_if(|new| *new == node);
                self.world.events.push(Event::Returned(node, outcome));
            }
            Instruction::ReportHalt {
                node,
                from,
                from_argument,
            } => {
                self.due = Due::NextTick;
                let from = from.max(if from_argument {
                    frame.argument as usize
                } else {
                    0
                });
                let ancestors = self
                    .tree
                    .ancestors(node)
                    .take_while(|above| above.0 >= from);
                for halted in [node].into_iter().chain(ancestors) {
                    self.world.events.push(Event::Halted(halted));
                    self.note_cause(halted);
                }
            }
            Instruction::Set(slot, value) => self.set(slot, value, frame),
            Instruction::SetOpen(bit, is_open) => self.state[MAIN_BITS + bit] = is_open,
            Instruction::Copy { from, to } => self.set(to, self.get(from, frame), frame),
            Instruction::Load(slot, call) => {
                let value = self.world.number(call);
                self.set(slot, value, frame);
            }
            Instruction::Swap(a, b) => {
                let (in_a, in_b) = (self.read(a), self.read(b));
                self.write(a, in_b);
                self.write(b, in_a);
            }
            Instruction::Score(key, score) => {
                let score = self.world.score(score);
                self.set(key, score.to_bits(), frame);
            }
            Instruction::Favour(key, inertia) => {
                let score = self.score(key, frame) + self.world.score(inertia).max(0.0);
                self.set(key, score.to_bits(), frame);
            }
            Instruction::Time(timer, op) => self.time(timer, op),
            Instruction::Run(job) => drop(self.run(job, 0)),
            Instruction::Hook(effect) => drop(self.world.call(effect, Request::Run)),
            Instruction::Tell(call, request::Request::Release) => self.world.release(call),
            Instruction::Tell(call, _) => self.world.build(call),
            Instruction::Halt(call) => drop(self.world.call(call, Request::Halt)),
            Instruction::HaltRegion(region, from) => drop(self.run(Job::HaltRegion(region), from)),
        }
    }

    fn note_cause(&mut self, halted: NodeId) {
        let cause = self.cause.map(|cause| match cause {
            Cause::Rival(node) => {
                let is_beside = |&above: &NodeId| !self.tree.extent(above).contains(&halted.0);
                let branch = self.tree.ancestors(node).take_while(is_beside).last();
                Cause::Rival(branch.unwrap_or(node))
            }
            cause => cause,
        });
        self.world.causes.extend(cause.map(|cause| (halted, cause)));
    }

    fn test(&mut self, condition: &Condition, frame: &mut Frame) -> bool {
        match *condition {
            Condition::Holds(call) => self.world.holds(call),
            Condition::Succeeds(call) => self.world.call(call, Request::Run) == Outcome::Success,
            Condition::HasStopped(call) => self.world.has_stopped(call),
            Condition::Answers(call, request::Request::HasNext) => self.world.has_next_item(call),
            Condition::Answers(call, request::Request::IsIntact) => self.world.is_intact(call),
            Condition::Answers(call, _) => self.world.take_item(call),
            Condition::Stopping(ref bits) | Condition::Open(ref bits) => self.any_is_set(bits),
            Condition::IsOver(timer) => {
                let left = self.read(self.timer(timer)).saturating_sub(self.now());
                if left > 0 {
                    self.due = self
                        .due
                        .min(Due::After(Duration::from_nanos(left.try_into().unwrap())));
                }
                left == 0
            }
            Condition::TakesNoPart(key) => self.score(key, frame) <= 0.0,
            Condition::Leads(ref lead) => self.leads(lead, frame),
            Condition::Spend(slot) => {
                let left = self.get(slot, frame);
                self.set(slot, left.saturating_sub(1), frame);
                left > 0
            }
            Condition::Within(slot, ref intervals) => intervals
                .iter()
                .any(|&interval| interval.contains(self.get(slot, frame))),
        }
    }

    /// If the call is of a control, carries out its orders.
    fn steer(&mut self, call: CallId) {
        if !matches!(self.tree.calls[call].purpose, Purpose::Control) {
            return;
        }
        let control = self.tree.calls[call].node;
        for (order, index) in self.world.leaves.orders(call) {
            let child = self.tree.nodes[control].children[index];
            let places = self.code.layout.places(child);
            let is_running = places
                .is_some_and(|places| self.read(self.code.field_and_interval(places).0) != 0)
                || self.any_is_set(&self.machine.nodes[child].slow_stops);
            self.world.events.push(Event::Running(child, is_running));
            let job = match order {
                Order::Tick => Job::TickChild(control),
                Order::Halt => Job::HaltChild(control),
            };
            let result = self.run(job, index);
            self.world
                .events
                .extend(result.map(|result| Event::Result(child, result)));
        }
    }

    /// 0 for a child that takes no part.
    fn score(&self, key: Slot, frame: &Frame) -> f32 {
        let score = f32::from_bits(self.get(key, frame));
        if score > 0.0 { score } else { 0.0 }
    }

    fn leads(&mut self, lead: &Lead, frame: &Frame) -> bool {
        let place = self.get(lead.place, frame);
        let running = lead
            .children
            .iter()
            .find(|(interval, _)| interval.contains(place));
        let (Some(&(_, running)), Slot::Key(first)) = (running, lead.first_key) else {
            return false;
        };
        let inertia = self.world.score(lead.inertia).max(0.0);
        let score = |position| self.score(Slot::Key(first + position), frame);
        score(running) > 0.0
            && (0..lead.count).all(|other| score(other) <= score(running) + inertia)
    }

    fn pick(&mut self, scores: &[f32], favourite: usize, draw: Option<CallId>) -> Option<usize> {
        let highest = scores
            .iter()
            .copied()
            .reduce(f32::max)
            .filter(|&score| score > 0.0)?;
        let Some(draw) = draw else {
            let mut positions = favourite.checked_sub(1).into_iter().chain(0..scores.len());
            return positions.find(|&position| scores[position] >= highest);
        };
        self.due = Due::NextTick;
        Some(self.world.draw(draw, scores))
    }

    pub(super) fn any_is_set(&self, bits: &Range<usize>) -> bool {
        self.state[MAIN_BITS..][bits.clone()].contains(&true)
    }

    fn now(&self) -> u128 {
        EPOCH + self.world.now.as_nanos()
    }

    fn timer(&self, timer: TimerId) -> Field {
        timer_at(self.code.layout.timers[timer].unwrap())
    }

    fn time(&mut self, timer: TimerId, op: TimeOp) {
        let (field, now) = (self.timer(timer), self.now());
        let end = self.read(field);
        let end = match op {
            TimeOp::Begin(length) | TimeOp::Advance(length) => {
                match self.world.duration(length).as_nanos() {
                    0 => 0,
                    period if matches!(op, TimeOp::Advance(_)) && end != 0 => {
                        now - now.saturating_sub(end) % period + period
                    }
                    length => now + length,
                }
            }
            TimeOp::KeepUp(_) | TimeOp::Expire => unreachable!("these trees have an exact clock"),
            _ if end == 0 => 0,
            TimeOp::End => 0,
            TimeOp::Freeze => end + FROZEN - now,
            TimeOp::Thaw => (end + now).saturating_sub(FROZEN),
        };
        self.write(field, end % (1 << TIMER_BITS));
    }

    fn get(&self, slot: Slot, frame: &Frame) -> u32 {
        match slot {
            Slot::Field(field) => self.read(field).try_into().unwrap(),
            Slot::Local(index) => frame.locals[index],
            Slot::Argument => frame.argument,
            Slot::Key(index) => frame.keys[index],
        }
    }

    fn set(&mut self, slot: Slot, value: u32, frame: &mut Frame) {
        match slot {
            Slot::Field(field) => self.write(field, value.into()),
            Slot::Local(index) => frame.locals[index] = value,
            Slot::Argument => frame.argument = value,
            Slot::Key(index) => frame.keys[index] = value,
        }
    }

    pub(super) fn read(&self, field: Field) -> u128 {
        self.state[bits(field)]
            .iter()
            .rfold(0, |value, &bit| value << 1 | u128::from(bit))
    }

    pub(super) fn write(&mut self, field: Field, value: u128) {
        assert_eq!(
            value >> bits(field).len(),
            0,
            "{value} does not fit {field:?}"
        );
        for (index, bit) in self.state[bits(field)].iter_mut().enumerate() {
            *bit = value >> index & 1 == 1;
        }
    }
}

pub(super) fn timer_at(byte: usize) -> Field {
    crate::plan::bits(byte * 8, TIMER_BITS)
}

fn bits(field: Field) -> Range<usize> {
    let (bit, width) = match field {
        Field::Empty => return 0..0,
        Field::Main => return 0..MAIN_BITS,
        Field::Bits(bit, width) => (MAIN_BITS + bit as usize, usize::from(width)),
    };
    let is_addressable = match width {
        16 | 32 | TIMER_BITS => bit % 8 == 0,
        _ => bit % 8 + width <= 8,
    };
    assert!(
        is_addressable,
        "the runtime cannot reach {width} bits at {bit}"
    );
    bit..bit + width
}
