//! Writing jumps in a language without `goto`.
//!
//! A jump forward to some code is a `break` out of a labelled block that ends just before it:
//!
//! ```text
//! 'target: {
//!     if done { break 'target; }
//!     ..
//! }
//! // The target.
//! ```
//!
//! The few jumps that go backward go round a `loop` with a `match` at its top, and a jump to another
//! function is a call whose argument picks an arm of that `match`. A block that is reached in
//! either way is a *landing*.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use proc_macro2::{Ident, Span, TokenStream};

use super::instructions::pattern;
use crate::arena::Arena;
use crate::emit::names::function_name;
use crate::emit::{Emitter, number};
use crate::outcome::Outcome;
use crate::plan::{self, Condition, Distance, ENTRY, Exit, Goal, KeyArray, Label, Name, Routine};
use crate::request::Request;

/// How each block of a routine is reached.
pub(super) struct Jumps<'a> {
    pub(crate) routine: &'a Routine,
    pub(super) units: Vec<Unit>,
    /// The blocks that are written inside the branch that leads to them, with no label.
    inlined: Arena<Label, bool>,
}

/// What can be called: a function, or a trampoline of several.
pub(crate) struct Unit {
    pub(crate) name: Ident,
    pub(crate) functions: Range<usize>,
    blocks: Range<usize>,
    /// In order. `at` is a position in this list.
    landings: Vec<Label>,
    /// Whether a caller must say where to land.
    pub(super) takes_at: bool,
    pub(crate) keys: KeyArray,
    pub(super) loops: bool,
}

impl Unit {
    pub(crate) fn is_trampoline(&self) -> bool {
        self.functions.len() > 1
    }

    /// The values of `at` for the landings among some blocks.
    pub(super) fn landings_in(&self, blocks: &Range<usize>) -> Range<usize> {
        let before = |end| self.landings.partition_point(|landing| landing.0 < end);
        before(blocks.start)..before(blocks.end)
    }
}

impl<'a> Jumps<'a> {
    pub(crate) fn of(routine: &'a Routine) -> Self {
        let blocks = &routine.blocks;
        let (mut landings, mut ways_in) = (BTreeSet::from([ENTRY]), blocks.map(|_| 0));
        let (mut called, mut looped_to) = (BTreeSet::new(), BTreeSet::new());
        let units = routine.units();
        for unit in &units {
            let in_unit = routine.blocks_of(unit);
            for function in &routine.functions[unit.clone()] {
                for source in function.blocks.clone() {
                    let targets = blocks[Label(source)].exit.targets();
                    // A hand-over is copied into whichever function needs it, so it is a call.
                    let is_hand_over = matches!(blocks[Label(source)].exit, Exit::HandOver(..));
                    for target in targets {
                        if blocks[target].only_returns() {
                            continue;
                        }
                        ways_in[target] += 1;
                        if is_hand_over || !in_unit.contains(&target.0) {
                            called.insert(target);
                        } else if !(source + 1..function.blocks.end).contains(&target.0) {
                            looped_to.insert(target);
                        }
                    }
                }
            }
        }
        landings.extend(called.iter().chain(&looped_to));

        let inlined = blocks.iter().map(|(label, block)| {
            let is_short = matches!(
                block.exit,
                Exit::Return(_) | Exit::HandOver(..) | Exit::Goto(_)
            );
            !landings.contains(&label) && (block.only_returns() || is_short && ways_in[label] == 1)
        });
        let inlined = inlined.collect();
        let units = units.into_iter().map(|functions| {
            let blocks = routine.blocks_of(&functions);
            let labels = Label(blocks.start)..Label(blocks.end);
            let landings: Vec<_> = landings.range(labels.clone()).copied().collect();
            Unit {
                name: function_name(routine.job, functions.start),
                takes_at: blocks.start > 0
                    && called.range(labels.clone()).any(|at| *at != landings[0]),
                keys: routine.functions[functions.start].keys,
                loops: looped_to.range(labels).next().is_some(),
                functions,
                blocks,
                landings,
            }
        });
        Self {
            routine,
            units: units.collect(),
            inlined,
        }
    }

    /// The body of the function with these blocks, which is entered at the landing numbered `at`.
    pub(crate) fn write(
        &self,
        emitter: &Emitter<'_>,
        unit: &Unit,
        blocks: Range<usize>,
    ) -> TokenStream {
        Writer {
            emitter,
            routine: self.routine,
            jumps: self,
            unit,
            blocks,
            breaks: HashMap::new(),
            next: None,
        }
        .function()
    }

    pub(super) fn new_keys(&self) -> TokenStream {
        let length = number(self.routine.keys);
        code!(&mut [0u32; #length])
    }

    /// A call that goes on at a block of another unit.
    fn call(&self, from: &Unit, target: Label, distance: Option<Distance>) -> TokenStream {
        let unit = &self.units[(self.units).partition_point(|unit| unit.blocks.end <= target.0)];
        let at = number(unit.landings_in(&(target.0..target.0)).start);
        let at = unit.takes_at.then(|| code!(#at,));
        let index = self.routine.job.takes_argument().then(|| code!(index,));
        let keys = match (unit.keys, from.keys) {
            // The callee needs the keys only at its other landings.
            (KeyArray::Borrowed, KeyArray::Unused) => Some(self.new_keys()),
            (KeyArray::Borrowed, _) => Some(code!(&mut *keys)),
            _ => None,
        };
        let keys = keys.map(|keys| code!(#keys,));
        let (name, arguments) = (&unit.name, code!((#at #index #keys)));
        match distance {
            None => code!(self.#name(ctx, watch, #arguments)),
            Some(Distance::Apart) => code!(watch.apart(self, ctx, Self::#name, #arguments)),
            Some(Distance::Far) => code!(watch.far(self, ctx, Self::#name, #arguments)),
        }
    }
}

/// Writes one function.
struct Writer<'a> {
    emitter: &'a Emitter<'a>,
    routine: &'a Routine,
    jumps: &'a Jumps<'a>,
    unit: &'a Unit,
    blocks: Range<usize>,
    /// For each label in use, the first block that breaks to it.
    breaks: HashMap<Label, usize>,
    /// The block being written, and the one that comes after it.
    next: Option<(usize, Option<Label>)>,
}

impl Writer<'_> {
    fn function(&mut self) -> TokenStream {
        let labels = self.blocks.clone().map(Label);
        let labels: Vec<_> = labels.filter(|&label| !self.jumps.inlined[label]).collect();
        let landings = self.unit.landings_in(&self.blocks);
        let landings: Vec<_> = (landings.map(|at| (number(at), self.unit.landings[at])))
            .filter(|(_, landing)| Some(landing) != labels.first())
            .collect();

        // The code so far, as pieces that each begin with some block. A label wraps as many of the
        // last pieces as it takes to enclose every `break` to it.
        let mut pieces: Vec<(usize, TokenStream)> = Vec::new();
        if !landings.is_empty() {
            (self.breaks).extend(landings.iter().map(|&(_, landing)| (landing, 0)));
            let numbers = landings.iter().map(|(at, _)| at);
            let names = landings.iter().map(|&(_, landing)| self.label(landing));
            pieces.push((0, code!(match at { #(#numbers => break #names,)* _ => {} })));
        }
        for (index, &label) in labels.iter().enumerate() {
            if let Some(&first_break) = self.breaks.get(&label) {
                let enclosed = pieces
                    .split_off(pieces.partition_point(|(begins, _)| *begins <= first_break) - 1);
                let begins = enclosed[0].0;
                let name = self.label(label);
                let enclosed = enclosed.into_iter().map(|(_, piece)| piece);
                pieces.push((begins, code!(#name: { #(#enclosed)* })));
            }
            self.next = Some((label.0 + 1, labels.get(index + 1).copied()));
            pieces.push((label.0 + 1, self.block(label)));
        }
        pieces.into_iter().map(|(_, piece)| piece).collect()
    }

    fn block(&mut self, label: Label) -> TokenStream {
        let block = &self.routine.blocks[label];
        let instructions: TokenStream = block
            .instructions
            .iter()
            .map(|&instruction| self.emitter.instruction(instruction))
            .collect();
        let exit = match block.exit {
            Exit::Goto(target) => self.jump(target),
            Exit::If(ref condition, yes, no) => {
                let test = self.emitter.condition(condition, self.routine.job);
                let yes = self.jump(yes);
                let no = self.jump(no);
                match condition {
                    _ if no.is_empty() => code!(if #test { #yes }),
                    Condition::Within(..) => code!(if #test { #yes } else { #no }),
                    _ if yes.is_empty() => code!(if !#test { #no }),
                    _ => code!(if #test { #yes } else { #no }),
                }
            }
            Exit::Match(subject, ref arms, default) => {
                let (subject, arms) = (self.emitter.subject(subject), by_target(arms));
                let patterns = arms.iter().map(|(intervals, _)| pattern(intervals));
                let (arms, default): (Vec<_>, _) = (
                    arms.iter().map(|(_, target)| self.jump(*target)).collect(),
                    self.jump(default),
                );
                code!(match #subject { #(#patterns => { #arms })* _ => { #default } })
            }
            Exit::Call {
                call,
                request,
                targets,
            } => {
                let call = self.emitter.request(call, request);
                let [success, failure, running] = targets.map(|target| self.jump(target));
                let arms = if self.emitter.code.goal == Goal::Speed && request == Request::Tick {
                    code!(__bt::Running => { #running } result => if __bt::is_failure(result) { #failure } else { #success })
                } else {
                    code!(__bt::Success => { #success } __bt::Failure => { #failure } __bt::Running => { #running })
                };
                code!(match #call { #arms })
            }
            Exit::Pick {
                ref keys,
                favourite,
                draw,
                ref targets,
            } => {
                let picked = self.emitter.pick(keys, favourite, draw);
                let positions = (0..keys.len()).map(number);
                let mut arms: Vec<_> = targets.iter().map(|&target| self.jump(target)).collect();
                let none = arms.pop();
                code!(match #picked { #(#positions => { #arms })* _ => { #none } })
            }
            Exit::Return(outcome) => self.give(outcome.map(status)),
            Exit::HandOver(target, _) if self.routine.blocks[target].only_returns() => {
                self.block(target)
            }
            Exit::HandOver(target, distance) => {
                self.give(Some(self.jumps.call(self.unit, target, Some(distance))))
            }
        };
        let checkpoint = self.emitter.checkpoint(self.routine, self.unit, label);
        code!(#instructions #checkpoint #exit)
    }

    fn give(&self, result: Option<TokenStream>) -> TokenStream {
        match (result, self.unit.is_trampoline()) {
            (result, false) => code!(return #result;),
            (Some(result), _) => code!(return __bt::Break(#result);),
            (None, _) => code!(return __bt::Break(());),
        }
    }

    fn jump(&mut self, target: Label) -> TokenStream {
        let (position, following) = self.next.expect("a block is being written");
        let at = number(self.unit.landings_in(&(target.0..target.0)).start);
        if self.jumps.inlined[target] {
            self.block(target)
        } else if Some(target) == following {
            code!()
        } else if (position..self.blocks.end).contains(&target.0) {
            self.breaks.entry(target).or_insert(position);
            let name = self.label(target);
            code!(break #name;)
        } else if !self.unit.blocks.contains(&target.0) {
            self.give(Some(self.jumps.call(self.unit, target, None)))
        } else if self.unit.is_trampoline() {
            code!(return __bt::Continue(#at);)
        } else {
            let is_for_speed = self.emitter.code.goal == Goal::Speed;
            let barrier = is_for_speed.then(|| code!(__bt::goes_round(self, ctx);));
            code!(#barrier at = #at; continue 'again;)
        }
    }

    fn label(&self, label: Label) -> syn::Lifetime {
        let name = match self.routine.blocks[label].name {
            Name::Start(node) => format!("'start_{}", node.0),
            Name::Resume(node) => format!("'resume_{}", node.0),
            Name::Wake(node, place) => format!("'wake_{}_at_{place}", node.0),
            Name::End(node, outcome) => {
                format!("'{}_of_{}", format!("{outcome:?}").to_lowercase(), node.0)
            }
            // A routine may have several blocks of each name below, so their labels take the block's own number.
            Name::Halt => format!("'halt_{}", label.0),
            Name::Other => format!("'step_{}", label.0),
        };
        syn::Lifetime::new(&name, Span::mixed_site())
    }
}

/// The arms of a `match`, with one for all the numbers that go to the same block.
fn by_target(arms: &[(plan::Interval, Label)]) -> Vec<(Vec<plan::Interval>, Label)> {
    let (mut joined, mut positions) = (Vec::new(), HashMap::new());
    for &(interval, target) in arms {
        let position = *positions.entry(target).or_insert_with(|| {
            joined.push((Vec::new(), target));
            joined.len() - 1
        });
        joined[position].0.push(interval);
    }
    joined
}

fn status(outcome: Outcome) -> TokenStream {
    match outcome {
        Outcome::Success => code!(__bt::Success),
        Outcome::Running | Outcome::Waiting => code!(__bt::Running),
        Outcome::Failure | Outcome::Skipped => code!(__bt::Failure),
    }
}
