//! What can happen to a tree and its world, and what is claimed of them.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use bt_runtime::{Behavior, Node, Observer, Status};

use crate::choices::Choices;
use crate::time::Clock;

#[derive(Clone)]
pub(crate) struct State<T, W> {
    pub(crate) tree: T,
    pub(crate) world: W,
}

/// One thing that happens to a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Move {
    /// The event at this position in the model's list.
    Event(usize),
    /// The clock moves on to the end of the next timer.
    Wait,
    Reload,
    Restart,
    Tick,
    Halt,
}

impl Move {
    /// Whether it counts towards the length of a story.
    pub(crate) fn is_call(self) -> bool {
        matches!(self, Self::Tick | Self::Halt)
    }
}

/// What the host may still do with a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Phase {
    Ticking,
    /// It has halted the tree, and only halts again.
    Halting,
    Ended,
}

pub(crate) type Build<'a, T, W> = Box<dyn Fn() -> State<T, W> + 'a>;
pub(crate) type Duplicate<T, W> = fn(&State<T, W>) -> State<T, W>;
pub(crate) type Change<'a, X> = Box<dyn Fn(&mut X) + 'a>;
pub(crate) type Reading<'a, W, R> = Box<dyn Fn(&W) -> R + 'a>;

pub(crate) struct Event<'a, T, W> {
    pub(crate) name: String,
    pub(crate) happen: Change<'a, State<T, W>>,
    /// It stands for time passing, and so goes on happening when events cease.
    pub(crate) is_time: bool,
}

pub(crate) struct Claim<'a, W> {
    pub(crate) name: String,
    pub(crate) holds: Reading<'a, W, bool>,
}

/// Saves a tree, and gives what loading that save makes.
pub(crate) type RoundTrip<T> = fn(&T) -> T;

pub(crate) struct Model<'a, T, W> {
    pub(crate) build: Build<'a, T, W>,
    /// Without it, the only way to a state is to build the first and make the same moves again.
    pub(crate) duplicate: Option<Duplicate<T, W>>,
    pub(crate) events: Vec<Event<'a, T, W>>,
    pub(crate) between_ticks: Vec<Change<'a, W>>,
    pub(crate) clock: Option<Clock<'a, W>>,
    pub(crate) reload: Option<RoundTrip<T>>,
    pub(crate) restart: Option<(RoundTrip<T>, Change<'a, W>)>,
    pub(crate) keeps_ticking: bool,
    pub(crate) always: Vec<Claim<'a, W>>,
    pub(crate) at_rest: Vec<Claim<'a, W>>,
    pub(crate) eventually: Vec<Claim<'a, W>>,
    pub(crate) describe: Option<Reading<'a, W, String>>,
    /// Shared with a world of scripted leaves, which may answer one tick in many ways.
    pub(crate) choices: Choices,
    pub(crate) is_scripted: bool,
}

/// What a move has done.
#[derive(Clone, Copy)]
pub(crate) struct Outcome {
    pub(crate) phase: Phase,
    /// The result of a tick.
    pub(crate) status: Option<Status>,
    /// How far a wait has moved the clock. It is zero if no timer was running.
    pub(crate) waited: Duration,
    /// A bit for each `eventually` that held after a tick or a halt.
    pub(crate) held: u64,
}

/// How a claim has failed. Each number is a position in the model's list for that sort of claim.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Breach {
    Always(usize),
    AtRest(usize),
    /// The tree gave its result while an `eventually` did not hold.
    EndsWithout(usize),
    /// A state came round again before an `eventually` held.
    LoopsWithout(usize),
    /// A halted tree came to the same state again, so `at_rest` would never be checked.
    NeverRests,
    Panic(String),
}

/// A breach, with what the move had done by then.
pub(crate) struct Broken {
    pub(crate) breach: Breach,
    pub(crate) status: Option<Status>,
}

impl<'a, T: Behavior<W>, W> Model<'a, T, W> {
    pub(crate) fn new(build: Build<'a, T, W>, duplicate: Option<Duplicate<T, W>>) -> Self {
        Self {
            build,
            duplicate,
            events: Vec::new(),
            between_ticks: Vec::new(),
            clock: None,
            reload: None,
            restart: None,
            keeps_ticking: false,
            always: Vec::new(),
            at_rest: Vec::new(),
            eventually: Vec::new(),
            describe: None,
            choices: Choices::default(),
            is_scripted: false,
        }
    }

    /// Makes a move, and checks the claims that one move can break.
    pub(crate) fn apply(
        &self,
        state: &mut State<T, W>,
        next: Move,
        observer: &mut dyn Observer,
    ) -> Result<Outcome, Broken> {
        let mut outcome = Outcome {
            phase: Phase::Ticking,
            status: None,
            waited: Duration::ZERO,
            held: 0,
        };
        // A state that has seen a panic is never used again.
        let judged = catch_unwind(AssertUnwindSafe(|| {
            self.make(state, next, observer, &mut outcome);
            if next.is_call() {
                self.judge(state, next, &mut outcome)?;
            }
            Ok(())
        }));
        match judged.unwrap_or_else(|panic| Err(Breach::Panic(message(&*panic)))) {
            Ok(()) => Ok(outcome),
            Err(breach) => Err(Broken {
                breach,
                status: outcome.status,
            }),
        }
    }

    fn make(
        &self,
        state: &mut State<T, W>,
        next: Move,
        observer: &mut dyn Observer,
        outcome: &mut Outcome,
    ) {
        let State { tree, world } = state;
        match next {
            Move::Event(index) => (self.events[index].happen)(state),
            Move::Tick => outcome.status = Some(tree.tick_with(world, observer)),
            Move::Halt => tree.halt_with(world, observer),
            Move::Wait => {
                let clock = self.clock.as_ref().expect("a wait needs `.clock(..)`");
                outcome.waited = clock.wait(tree, world);
            }
            Move::Reload => *tree = self.reload.expect("a reload needs `.reloads()`")(tree),
            Move::Restart => {
                let (round_trip, reboot) =
                    (self.restart.as_ref()).expect("a restart needs `.restarts(..)`");
                let then = self.now(world).unwrap_or_default();
                *tree = round_trip(tree);
                reboot(world);
                let now = self.now(world).unwrap_or_default();
                tree.after_restart(world, then, now);
            }
        }
    }

    /// All that follows a tick or a halt.
    fn judge(
        &self,
        State { tree, world }: &mut State<T, W>,
        call: Move,
        outcome: &mut Outcome,
    ) -> Result<(), Breach> {
        if let Some(claim) = first_broken(&self.always, world) {
            return Err(Breach::Always(claim));
        }
        outcome.held = self.held(world);
        self.pass_between_ticks(world);
        outcome.held |= self.held(world);

        if tree.is_running() {
            if call == Move::Halt {
                outcome.phase = Phase::Halting;
            }
            return Ok(());
        }
        if let Some(claim) = first_broken(&self.at_rest, world) {
            return Err(Breach::AtRest(claim));
        }
        if self.keeps_ticking {
            return Ok(());
        }
        outcome.phase = Phase::Ended;
        // A host that halts a run has given up on what that run was for.
        let missed = outcome.held.trailing_ones() as usize;
        if call == Move::Tick && missed < self.eventually.len() {
            return Err(Breach::EndsWithout(missed));
        }
        Ok(())
    }

    /// A clock that the explorer was given is put back. If it crept on with each tick, a wait of an
    /// hour would be a state for each of those.
    fn pass_between_ticks(&self, world: &mut W) {
        let pass = |world: &mut W| self.between_ticks.iter().for_each(|pass| pass(world));
        match &self.clock {
            Some(clock) => clock.standing_still(world, pass),
            None => pass(world),
        }
    }

    fn held(&self, world: &W) -> u64 {
        let claims = self.eventually.iter().rev();
        claims.fold(0, |bits, claim| bits << 1 | u64::from((claim.holds)(world)))
    }

    /// Refuses a node that would have the search give a wrong answer.
    pub(crate) fn check_node(&self, node: &Node) {
        let place = || format!("`{}` at {}:{}", node.kind(), node.file(), node.line());
        assert!(
            self.clock.is_none() || !node.__hides_a_timer(),
            "the explorer cannot see the timer of {}: write its tree as an item that derives `Hash` or `Debug`",
            place()
        );
        // The twin of a scripted tree has the node, and no future.
        assert!(
            self.duplicate.is_none() || self.is_scripted || node.kind() != "task",
            "a clone of this tree would start {} again: use `explore_anew(|| (tree, world))`",
            place()
        );
    }

    pub(crate) fn now(&self, world: &mut W) -> Option<Duration> {
        Some(self.clock.as_ref()?.now(world))
    }
}

fn first_broken<W>(claims: &[Claim<'_, W>], world: &W) -> Option<usize> {
    claims.iter().position(|claim| !(claim.holds)(world))
}

fn message(panic: &(dyn Any + Send)) -> String {
    let literal = panic.downcast_ref::<&str>().copied();
    let text = literal.or_else(|| panic.downcast_ref::<String>().map(String::as_str));
    text.unwrap_or("a value that is not text").to_owned()
}
