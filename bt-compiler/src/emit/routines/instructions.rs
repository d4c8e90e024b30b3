//! The instructions and conditions of a routine, as statements and expressions.

use proc_macro2::{Literal, TokenStream};
use quote::ToTokens;

use super::state::{any_is_open, any_is_stopping, field};
use crate::emit::names::routine_name;
use crate::emit::{Emitter, number};
use crate::outcome::Outcome;
use crate::plan::{Cause, Condition, Instruction, Interval, Job, Lead, Slot, Subject};
use crate::request::Request;
use crate::resolve::{Amount, CallId, ROOT};

impl Emitter<'_> {
    pub(super) fn instruction(&self, instruction: Instruction) -> TokenStream {
        let expression = match instruction {
            Instruction::ReportStart(node) => {
                let node = number(node.0);
                code!(watch.started(#node))
            }
            Instruction::ReportEnd(node, outcome) => {
                let node = number(node.0);
                match outcome {
                    Outcome::Success => code!(watch.succeeded(#node)),
                    Outcome::Failure => code!(watch.failed(#node)),
                    _ => code!(watch.skipped(#node)),
                }
            }
            Instruction::ReportCause(cause) => report_cause(cause),
            Instruction::ReportHalt {
                node,
                from,
                from_argument,
            } => {
                let (node, from) = (number(node.0), number(from));
                if from_argument {
                    code!(watch.halted(#node, __bt::Ord::max(index, #from)))
                } else {
                    code!(watch.halted(#node, #from))
                }
            }
            Instruction::Set(slot, value) => self.set(slot, value),
            Instruction::SetOpen(bit, is_open) => {
                let bit = number(bit);
                code!(self.__state.set_open(#bit, #is_open))
            }
            Instruction::Copy { from, to } => match from {
                Slot::Field(from) => {
                    let from = field(from);
                    self.write(to, &code!(self.__state.get(#from)))
                }
                _ => self.write(to, &self.read(from)),
            },
            Instruction::Load(slot, call) => {
                let (value, store) = (self.evaluate(call), self.write(slot, &code!(value)));
                code!(let value = #value; #store)
            }
            Instruction::Swap(a, b) => {
                let (a, b) = (field(a), field(b));
                code!(self.__state.swap(#a, #b))
            }
            Instruction::ReportStopping(node) => {
                let node = number(node.0);
                code!(watch.stopping(#node))
            }
            Instruction::TickAgain => code!(watch.tick_again()),
            Instruction::KeepOrder => code!(__bt::keep_order()),
            Instruction::Score(key, score) => {
                let (score, key) = (self.score(score), self.read(key));
                code!(#key = __bt::key(#score))
            }
            Instruction::Favour(key, inertia) => {
                let (inertia, key) = (self.score(inertia), self.read(key));
                code!(#key = __bt::favoured(#key, #inertia))
            }
            Instruction::Time(timer, op) => self.time(timer, op),
            Instruction::Run(job) => {
                let routine = routine_name(job);
                code!(self.#routine(ctx, watch))
            }
            Instruction::Hook(effect) => self.evaluate(effect),
            Instruction::Tell(call, request) => return self.tell(call, request),
            Instruction::Halt(call) => self.request(call, Request::Halt),
            Instruction::HaltRegion(region, from) => {
                let (routine, from) = (routine_name(Job::HaltRegion(region)), number(from));
                code!(self.#routine(ctx, watch, #from))
            }
        };
        code!(#expression;)
    }

    pub(crate) fn condition(&self, condition: &Condition, job: Job) -> TokenStream {
        match *condition {
            Condition::Holds(call) | Condition::Succeeds(call) => self.evaluate(call),
            Condition::HasStopped(call) => {
                let answer = self.request(call, Request::HasStopped);
                code!(__bt::is_success(#answer))
            }
            Condition::Answers(call, request) => {
                let answer = self.request(call, request);
                code!(__bt::is_success(#answer))
            }
            Condition::IsOver(timer) => self.is_over(timer),
            // A `halt` must see the bit of any subtree, which a panic in its halt leaves set.
            Condition::Stopping(ref slow_stops)
                if job == Job::Tick && self.only_subtrees_stop_slowly =>
            {
                let (any, context) = (any_is_stopping(slow_stops), self.context());
                code!((#any && self.__any_subtree_is_slow(__bt::TypeOf::<#context>::UNKNOWN)))
            }
            Condition::Stopping(ref slow_stops) => any_is_stopping(slow_stops),
            Condition::Open(ref bits) => any_is_open(bits),
            Condition::TakesNoPart(key) => {
                let key = self.read(key);
                code!(__bt::takes_no_part(#key))
            }
            Condition::Leads(ref lead) => self.leads(lead),
            Condition::Spend(Slot::Field(counter)) => {
                let counter = field(counter);
                code!(self.__state.spend(#counter))
            }
            Condition::Spend(local) => {
                let counter = self.read(local);
                code!(__bt::spend(&mut #counter))
            }
            Condition::Within(slot, ref intervals) => {
                let (value, pattern) = (self.read(slot), pattern(intervals));
                code!(let #pattern = #value)
            }
        }
    }

    fn leads(&self, lead: &Lead) -> TokenStream {
        let Slot::Key(first) = lead.first_key else {
            unreachable!("a node with a running child to favour has lasting keys");
        };
        let (place, inertia) = (self.read(lead.place), self.score(lead.inertia));
        let (first_place, positions) = positions_by_place(lead);
        let first_place = number(first_place as usize);
        let mut running = code!(__bt::offset(#place, #first_place));
        // Where each child has one place, the offset is its position.
        if !positions.iter().copied().eq(0..lead.count) {
            let positions = positions.into_iter().map(number);
            running = code!(__bt::position_in(&[#(#positions),*], #running));
        }
        let [first, end] = [first, first + lead.count].map(number);
        code!(__bt::leads(&keys[#first..#end], #running, || #inertia))
    }

    fn score(&self, score: Amount<f32>) -> TokenStream {
        match score {
            Amount::Literal(score) => Literal::f32_suffixed(score).into_token_stream(),
            Amount::Computed(call) => self.evaluate(call),
        }
    }

    /// The position of the child that some keys choose.
    pub(super) fn pick(
        &self,
        keys: &[Slot],
        favourite: Option<Slot>,
        draw: Option<CallId>,
    ) -> TokenStream {
        let each = keys.iter().map(|&key| self.read(key));
        if let Some(draw) = draw.map(|draw| self.evaluate(draw)) {
            return code!(__bt::drawn([#(#each),*], || { watch.tick_again(); #draw }));
        }
        let favourite = favourite.map_or(code!(0), |slot| self.read(slot));
        // Keys that are in the array lie side by side, and need no copy.
        let keys = if let Slot::Key(first) = keys[0] {
            let [first, end] = [first, first + keys.len()].map(number);
            code!(keys[#first..#end])
        } else {
            code!([#(#each),*])
        };
        code!(__bt::highest(&#keys, #favourite))
    }

    pub(super) fn subject(&self, subject: Subject) -> TokenStream {
        match subject {
            Subject::Slot(slot) => self.read(slot),
            Subject::Arm(selector) => self.evaluate(selector),
        }
    }
}

fn change(outcome: Outcome) -> TokenStream {
    match outcome {
        Outcome::Success => code!(__bt::Succeeded),
        Outcome::Failure => code!(__bt::Failed),
        _ => code!(__bt::Skipped),
    }
}

fn report_cause(cause: Cause) -> TokenStream {
    let (node, why) = match cause {
        Cause::Caller => (ROOT, code!(Caller)),
        Cause::Ending(node, outcome) => {
            let change = change(outcome);
            (node, code!(Ending(#change)))
        }
        Cause::Choice(node) => (node, code!(Choice)),
        Cause::Rival(node) => (node, code!(Rival)),
        Cause::Pause(node) => (node, code!(Pause)),
    };
    let node = number(node.0);
    code!(watch.because(#node, __bt::Why::#why))
}

pub(crate) fn pattern(intervals: &[Interval]) -> TokenStream {
    let alternatives = intervals.iter().map(|interval| {
        let first = number(interval.first as usize);
        let last = number(interval.last as usize);
        match interval.last {
            u32::MAX => code!(#first..),
            _ if interval.first == interval.last => code!(#first),
            _ => code!(#first..=#last),
        }
    });
    code!(#(#alternatives)|*)
}

/// The first place of any child, and for each place from there on the position of its child. A
/// `match` would say the same, but compiles to a jump.
fn positions_by_place(lead: &Lead) -> (u32, Vec<usize>) {
    let (first, mut positions) = (lead.children[0].0.first, Vec::new());
    for &(places, position) in &lead.children {
        positions.resize((places.first - first) as usize, lead.count);
        positions.resize((places.last + 1 - first) as usize, position);
    }
    (first, positions)
}
