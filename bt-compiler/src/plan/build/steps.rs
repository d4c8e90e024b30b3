//! The code for each sort of step.

use super::assembler::Assembler;
use super::frame::{Exits, Frame};
use super::resting::Tick;
use crate::lower::{
    Chooser, CounterId, CounterName, Lifetime, Next, Op, Place, Step, StepId, Test, TimeOp, Trace,
    Until, number,
};
use crate::outcome::{ByOutcome, Outcome};
use crate::plan::code::{Cause, Condition, Exit, Instruction, Job, Label, Name, Subject};
use crate::plan::layout::{Interval, is_told_by_a_place};
use crate::request::Request;
use crate::resolve::{CallId, NodeId};

impl Assembler<'_> {
    pub(super) fn step(&mut self, frame: &Frame, id: StepId, step: &Step) {
        let (node, flow) = (frame.node, &self.machine.nodes[frame.node]);
        let then = match *step {
            Step::Begin(then) => {
                self.add(Instruction::ReportStart(node));
                self.set_open(node, true);
                self.claim(node, Place::Working, Tick::First);
                self.note_first_tick(node);
                then
            }
            Step::Do { op, then } => {
                self.op(node, op);
                then
            }
            Step::Halt { ref halt, then } => {
                self.halt_all(
                    node,
                    std::slice::from_ref(halt),
                    self.cause_of_step(node, id),
                );
                then
            }
            Step::MakeWay {
                ref halts, then, ..
            } => {
                self.halt_all(node, halts, Cause::Rival(node));
                self.add(Instruction::TickAgain);
                then
            }
            Step::Goto(then) => then,
            Step::Branch {
                test: Test::Revisits(_),
                yes,
                no,
            } if !flow.possible.contains(yes) => no,
            Step::Branch { test, no, .. } if self.cannot_pass(test) => no,
            Step::Branch { test, yes, no } => {
                return self.branch(node, test, frame.label(yes), frame.label(no));
            }
            Step::Child { child, on, at_once } => {
                let exits = Exits::from_fn(|outcome| frame.label(on[outcome]));
                let at_once = at_once.map(|(outcome, next)| (outcome, frame.label(next)));
                return self.child(child, frame.revisited[id], exits, at_once);
            }
            Step::Choose { by, ref targets } => return self.choose(frame, by, targets),
            Step::Wait {
                place,
                until,
                gives,
                then,
            } => return self.wait(frame, place, until, gives, then),
            Step::Work(call) => return self.work(frame, call),
            Step::Control { call, on, .. } => return self.control(frame, call, on),
        };
        self.goto(frame.label(then));
    }

    /// Whether a test is about a node that nothing leads to.
    fn cannot_pass(&self, test: Test) -> bool {
        matches!(test, Test::IsRunning(child) | Test::Revisits(Trace::IsRunning(child)) if self.layout.places(child).is_none())
    }

    fn branch(&mut self, node: NodeId, test: Test, yes: Label, no: Label) {
        let condition = match test {
            Test::Holds(condition) => {
                // To replace its value, the condition calls a `release`, which may change the context.
                if self.tree.calls[condition].release.is_some() {
                    self.add(Instruction::TickAgain);
                }
                Condition::Holds(condition)
            }
            Test::Succeeds(effect) => Condition::Succeeds(effect),
            Test::Answers(call, request) => Condition::Answers(call, request),
            Test::IsOver(timer) => Condition::IsOver(timer),
            Test::Spend(counter) => {
                if self.is_remembered(counter) {
                    self.add(Instruction::TickAgain);
                }
                Condition::Spend(self.slot(counter))
            }
            Test::Equals(counter, value) => self.equals(counter, value),
            Test::Revisits(Trace::AtLeast(counter, value)) => {
                if let CounterName::Finished(position) = self.machine.counters[counter].name {
                    return self.if_finished(counter, position, yes, no);
                }
                Condition::Within(self.slot(counter), vec![Interval::at_least(value)])
            }
            Test::IsRunning(child) | Test::Revisits(Trace::IsRunning(child)) => {
                self.rests_within(self.places(child))
            }
            Test::IsStopping(top) => self.is_stopping(top),
            Test::RivalIsStopping => {
                for slow_stops in &self.machine.nodes[node].waits_for {
                    let next = self.label();
                    self.exit(Exit::If(Condition::Stopping(slow_stops.clone()), yes, next));
                    self.begin(next);
                }
                return self.goto(no);
            }
        };
        self.exit(Exit::If(condition, yes, no));
    }

    fn choose(&mut self, frame: &Frame, by: Chooser, targets: &[Next]) {
        let node = frame.node;
        let subject = match by {
            Chooser::Arm(selector) => {
                if self.tree.calls[selector].purpose.signature().writes {
                    self.add(Instruction::TickAgain);
                }
                Subject::Arm(selector)
            }
            Chooser::Memory(counter) => Subject::Slot(self.slot(counter)),
            Chooser::RunningChild => {
                if let Some(favourite) = self.favourite(node) {
                    self.add(Instruction::Set(favourite, 0));
                }
                self.confirm_lead(frame);
                let otherwise = frame.label(targets[targets.len() - 1]);
                let arms = self.tree.nodes[node].children.iter().zip(targets);
                let arms = arms.filter_map(|(&child, &next)| {
                    Some((self.layout.places(child)?.interval, frame.label(next)))
                });
                let arms: Vec<_> = arms.collect();
                if arms.is_empty() {
                    return self.goto(otherwise);
                }
                return self.dispatch_on_place(node, arms, Some(otherwise));
            }
            Chooser::Highest(keys) | Chooser::Drawn(keys, _) => {
                let (slots, favourite) = (self.key_slots(keys), self.favourite(node));
                let draw = if let Chooser::Drawn(_, draw) = by {
                    Some(draw)
                } else {
                    None
                };
                return self.exit(Exit::Pick {
                    keys: slots,
                    favourite,
                    draw,
                    targets: targets.iter().map(|&next| frame.label(next)).collect(),
                });
            }
        };
        let possible = &self.machine.nodes[node].possible;
        let arms = targets
            .iter()
            .enumerate()
            .filter(|(_, next)| possible.contains(**next));
        let arms = arms.map(|(value, &next)| (Interval::only(number(value)), frame.label(next)));
        self.dispatch(subject, arms.collect(), None);
    }

    fn child(
        &mut self,
        child: NodeId,
        may_be_running: bool,
        mut exits: Exits,
        at_once: Option<(Outcome, Label)>,
    ) {
        let mut exits_at_once = exits;
        let mut flag = None;
        let flow = &self.machine.nodes[child];
        match at_once {
            // A leaf that is called in the tick that first comes to it can tell the two apart itself.
            Some((outcome, instead))
                if !flow.forks
                    && flow.graph.work.is_some()
                    && matches!(
                        flow.places()[..],
                        [Place::Working] | [Place::Working, Place::Restarting]
                    ) =>
            {
                exits_at_once[outcome] = instead;
            }
            // A later tick jumps straight into the child, past the setting of this flag.
            Some((outcome, instead)) => {
                let (started, fork) = (self.local(), self.label());
                self.add(Instruction::Set(started, 1));
                let is_later = Condition::Within(started, vec![Interval::only(0)]);
                flag = Some((fork, Exit::If(is_later, exits[outcome], instead)));
                exits[outcome] = fork;
                exits_at_once = exits;
            }
            None => {}
        }

        if may_be_running {
            self.start_or_resume(child);
        } else {
            let start = self.named(Name::Start(child));
            self.goto(start);
        }
        self.node(child, exits, exits_at_once);
        if let Some((fork, exit)) = flag {
            self.begin(fork);
            self.exit(exit);
        }
    }

    /// An action or a subtree, just after it has claimed its place.
    fn work(&mut self, frame: &Frame, call: CallId) {
        // The two calls share their endings unless they have something different to do there.
        let node = frame.node;
        let later = Outcome::STATUSES.map(|status| frame.ends[status]);
        let differs = |status| frame.exits_at_once[status] != frame.exits[status];
        let is_preemptor = self.preemptor(node).is_some();
        let own =
            Outcome::STATUSES.map(|status| (is_preemptor || differs(status)).then(|| self.label()));
        let targets: [_; 3] = std::array::from_fn(|index| own[index].unwrap_or(later[index]));
        self.give_a_result_from_a_pause(node, targets[0], targets[1]);
        self.exit(Exit::Call {
            call,
            request: Request::Start,
            targets,
        });
        for (label, status) in own.into_iter().zip(Outcome::STATUSES) {
            if let Some(label) = label {
                self.ending(node, label, status, Tick::First, frame.exits_at_once);
            }
        }

        // To every other node, the `start` after a restart is one more tick of the same run.
        if let Some(number) = self.layout.number_of(node, Place::Restarting) {
            let again = self.named(Name::Wake(node, number));
            self.begin(again);
            self.claim(node, Place::Working, Tick::Later);
            self.add(Instruction::TickAgain);
            self.exit(Exit::Call {
                call,
                request: Request::Start,
                targets: later,
            });
        }

        let resume = self.named(Name::Resume(node));
        self.begin(resume);
        self.exit(Exit::Call {
            call,
            request: Request::Tick,
            targets: later,
        });
    }

    fn control(&mut self, frame: &Frame, call: CallId, on: ByOutcome<Next>) {
        let node = frame.node;
        self.callees
            .extend([Job::TickChild(node), Job::HaltChild(node)]);
        self.add(Instruction::TickAgain);
        for (tick, request) in [(Tick::First, Request::Start), (Tick::Later, Request::Tick)] {
            if tick == Tick::Later {
                let resume = self.named(Name::Resume(node));
                self.begin(resume);
            }
            let targets = [
                self.label(),
                self.label(),
                frame.label(on[Outcome::Running]),
            ];
            self.exit(Exit::Call {
                call,
                request,
                targets,
            });
            for (label, outcome) in targets
                .into_iter()
                .zip([Outcome::Success, Outcome::Failure])
            {
                self.begin(label);
                self.claim(node, Place::Finishing, tick);
                self.goto(frame.label(on[outcome]));
            }
        }
    }

    fn wait(&mut self, frame: &Frame, place: Place, until: Until, gives: Outcome, then: Next) {
        let (node, running) = (frame.node, frame.exits[Outcome::Running]);
        self.come_to_rest(node, place);
        self.add(Instruction::TickAgain);
        self.goto(frame.exits[gives]);

        let number = self
            .layout
            .number_of(node, place)
            .expect("each wait has a place");
        let (wake, over) = (self.named(Name::Wake(node, number)), self.label());
        self.begin(wake);
        match until {
            Until::NextTick => self.goto(over),
            Until::Gives(test, true) => self.branch(node, test, over, running),
            Until::Gives(test, false) => self.branch(node, test, running, over),
            Until::Never => self.goto(running),
        }
        self.begin(over);
        if self.machine.nodes[node].forks && place > Place::Working {
            self.claim(node, Place::Working, Tick::Later);
        } else {
            self.add(Instruction::Set(
                self.place_slot(self.places(node).region),
                0,
            ));
        }
        self.goto(frame.label(then));
    }

    pub(crate) fn op(&mut self, node: NodeId, op: Op) {
        let (instruction, ticks_again) = match op {
            Op::Set(counter, _) if is_told_by_a_place(counter, self.tree, self.machine) => return,
            Op::Set(counter, value) => (
                Instruction::Set(self.slot(counter), value),
                self.is_remembered(counter),
            ),
            Op::Copy { from, to } => {
                let (from, to) = (self.slot(from), self.slot(to));
                (Instruction::Copy { from, to }, false)
            }
            Op::Load(counter, count) => (Instruction::Load(self.slot(counter), count), true),
            Op::Score(key, score) => (Instruction::Score(self.slot(key), score), false),
            Op::Favour(key, inertia) => return self.favour(node, key, inertia),
            Op::Time(timer, op) => (
                Instruction::Time(timer, op),
                matches!(op, TimeOp::Begin(_) | TimeOp::Advance(_)),
            ),
            Op::Hook(effect) => {
                self.set_open(node, false);
                (Instruction::Hook(effect), false)
            }
            Op::Tell(call, request) => {
                (Instruction::Tell(call, request), request == Request::Start)
            }
            Op::Pause => {
                self.add(Instruction::ReportCause(Cause::Pause(node)));
                (self.call_of(Job::Pause(node)), true)
            }
            Op::Unpause => (self.call_of(Job::Unpause(node)), true),
        };
        self.add(instruction);
        if ticks_again {
            self.add(Instruction::TickAgain);
        }
    }

    /// Whether a change to a counter can change what the next tick does, with every place as it was.
    fn is_remembered(&self, counter: CounterId) -> bool {
        self.machine.counters[counter].lifetime == Lifetime::Tree
    }

    pub(super) fn call_of(&mut self, job: Job) -> Instruction {
        self.callees.push(job);
        Instruction::Run(job)
    }
}
