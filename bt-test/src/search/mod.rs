//! The search: every state in the order of the fewest ticks, and then of the fewest other moves.
//!
//! An event is a move of its own that costs no tick, so any number of them can come before one. The
//! first move that breaks a claim therefore ends a shortest story. A claim that fails by going round
//! in a circle is found afterwards, by [`loops`].

mod loops;
mod play;
mod queue;
mod seen;
mod trail;

use std::hash::Hash;
use std::time::Instant;

use bt_runtime::Behavior;

use self::loops::{Edge, Graph};
use self::queue::{Cost, Queue};
use self::seen::{Label, Moves, Seen, StateId};
pub(crate) use self::trail::Turn;
use self::trail::{Link, Trail};
use crate::bounds::Bounds;
use crate::coverage::Coverage;
use crate::model::{Breach, Model, Move, Outcome, Phase, State};
use crate::{Bound, Report};

pub(crate) type KeyOf<'a, T, W, K> = Box<dyn Fn(State<T, W>) -> K + 'a>;

/// How many moves are made between two looks at the time.
const MOVES_PER_LOOK: usize = 256;

/// The moves that lead to a breach.
pub(crate) struct Failure {
    pub(crate) breach: Breach,
    pub(crate) turns: Vec<Turn>,
    /// How many of the last ticks and halts would be repeated for ever.
    pub(crate) ticks_in_loop: usize,
}

impl Failure {
    fn ticks(&self) -> usize {
        self.turns.iter().filter(|it| it.next.is_call()).count()
    }
}

/// Why a search ends early.
enum Stop {
    Failed(Failure),
    Cut(Bound),
}

/// A state whose moves have yet to be tried.
struct Job<T, W> {
    /// `None` if states cannot be copied, and are played again from the first.
    state: Option<State<T, W>>,
    id: StateId,
    phase: Phase,
    /// A tick has led here, and no event has followed it.
    is_after_tick: bool,
    label: Label,
    /// The last move on the way here.
    link: Option<Link>,
}

pub(crate) struct Search<'m, 'a, T, W, K> {
    model: &'m Model<'a, T, W>,
    key: Option<&'m KeyOf<'a, T, W, K>>,
    bounds: &'m Bounds<'a>,
    seen: Seen<K>,
    queue: Queue<Job<T, W>>,
    trail: Trail,
    graph: Graph,
    coverage: Coverage,
    cuts: Vec<Bound>,
    /// For each event, whether it has ever changed a state.
    has_mattered: Vec<bool>,
    /// Events and halts have ceased, as they have after the steps of a story that is played.
    is_calm: bool,
    depth: usize,
    moves: usize,
    last_progress: Instant,
}

impl<'m, 'a, T: Behavior<W>, W, K: Eq + Hash> Search<'m, 'a, T, W, K> {
    pub(crate) fn new(
        model: &'m Model<'a, T, W>,
        key: Option<&'m KeyOf<'a, T, W, K>>,
        bounds: &'m Bounds<'a>,
    ) -> Self {
        model.choices.forget();
        let mut coverage = Coverage::new();
        coverage.catch_up(&(model.build)().tree, |node| model.check_node(node));
        Self {
            model,
            key,
            bounds,
            seen: Seen::new(),
            queue: Queue::new(),
            trail: Trail::default(),
            graph: Graph::default(),
            coverage,
            cuts: Vec::new(),
            has_mattered: vec![false; model.events.len()],
            is_calm: false,
            depth: 0,
            moves: 0,
            last_progress: Instant::now(),
        }
    }

    pub(crate) fn run(self) -> Result<Report, Failure> {
        let first = (self.model.build)();
        self.run_from(first, Phase::Ticking, None, Cost::default())
    }

    fn run_from(
        mut self,
        state: State<T, W>,
        phase: Phase,
        link: Option<Link>,
        cost: Cost,
    ) -> Result<Report, Failure> {
        let (key, state) = self.key_of(state);
        let (id, label) = (self.seen.id(key, phase), Label { cost, events: 0 });
        self.seen.improves(id, Moves::Any, label);
        let is_after_tick = false;
        (self.queue).push(
            cost,
            Job {
                state,
                id,
                phase,
                is_after_tick,
                label,
                link,
            },
        );

        let mut failure = None;
        while let Some(job) = self.queue.pop() {
            match self.work(&job) {
                Ok(()) => continue,
                Err(Stop::Failed(found)) => failure = Some(found),
                Err(Stop::Cut(bound)) => self.cut(bound),
            }
            break;
        }
        // A circle that is shorter than the failure has all its states before that in the queue.
        let circle = self.graph.shortest_loop(self.model, &self.trail);
        let failures = failure.into_iter().chain(circle);
        (failures.min_by_key(Failure::ticks)).map_or_else(|| Ok(self.report()), Err)
    }

    /// Tries the moves from one state that no cheaper way to it has tried.
    fn work(&mut self, job: &Job<T, W>) -> Result<(), Stop> {
        let tries_any = self.seen.begins(job.id, Moves::Any, job.label);
        let tries_after_tick =
            job.is_after_tick && self.seen.begins(job.id, Moves::AfterTick, job.label);
        if !tries_any && !tries_after_tick {
            return Ok(());
        }
        self.depth = job.label.cost.ticks;
        if self.depth >= self.bounds.ticks {
            self.cut(Bound::Ticks(self.bounds.ticks));
            return Ok(());
        }
        let model = self.model;
        if tries_after_tick {
            self.try_if(model.reload.is_some(), job, Move::Reload)?;
            self.try_if(model.restart.is_some(), job, Move::Restart)?;
            self.try_move(job, Move::Halt)?;
        }
        if tries_any {
            if job.phase == Phase::Halting {
                self.try_move(job, Move::Halt)?;
            } else {
                self.try_move(job, Move::Tick)?;
                self.try_if(model.clock.is_some(), job, Move::Wait)?;
                for (index, event) in model.events.iter().enumerate() {
                    self.try_if(event.is_time || !self.is_calm, job, Move::Event(index))?;
                }
            }
            if self.keeps_edges_of(job.phase) {
                self.graph.complete(job.id, job.label.cost.ticks, job.link);
            }
        }
        Ok(())
    }

    fn try_if(&mut self, is_wanted: bool, job: &Job<T, W>, next: Move) -> Result<(), Stop> {
        // With no key to say that nothing has changed, one event would be followed by itself for ever.
        let is_repeated = || next != Move::Wait && self.trail.has_since_last_call(job.link, next);
        if !is_wanted || self.key.is_none() && is_repeated() {
            return Ok(());
        }
        self.try_move(job, next)
    }

    /// Makes a move once for each way in which scripted leaves can answer it.
    fn try_move(&mut self, job: &Job<T, W>, next: Move) -> Result<(), Stop> {
        // The graph needs each state's own edges, so it cannot leave any to another state's tick.
        let shares_work = self.model.eventually.is_empty();
        self.model.choices.begin(shares_work);
        loop {
            self.try_once(job, next)?;
            if !self.model.choices.advance() {
                return Ok(());
            }
        }
    }

    fn try_once(&mut self, job: &Job<T, W>, next: Move) -> Result<(), Stop> {
        let mut state = self.copy(job);
        if next == Move::Halt && !state.tree.is_running() {
            return Ok(());
        }
        let result = self.model.apply(&mut state, next, &mut self.coverage);
        let turn = Turn {
            next,
            answers: self.model.choices.picks(),
        };
        let is_over_limit = self.is_event(next) && Some(job.label.events) == self.bounds.events;
        match result {
            _ if is_over_limit => self.refuse(result.is_ok().then_some(state)),
            Ok(outcome) if next == Move::Wait && outcome.waited.is_zero() => {}
            Ok(outcome) => self.arrive(job, turn, state, outcome),
            Err(broken) => return Err(Stop::Failed(self.failure(job.link, turn, broken.breach))),
        }
        self.check_bounds()
    }

    /// Notes that `max_events` has cut the search, unless the event would have led nowhere new.
    fn refuse(&mut self, state: Option<State<T, W>>) {
        let key = state.and_then(|state| self.key_of(state).0);
        if !key.is_some_and(|key| self.seen.contains(key, Phase::Ticking)) {
            self.cut(Bound::Events(self.bounds.events.unwrap_or_default()));
        }
    }

    fn arrive(&mut self, from: &Job<T, W>, turn: Turn, state: State<T, W>, outcome: Outcome) {
        let model = self.model;
        (self.coverage).catch_up(&state.tree, |node| model.check_node(node));
        let (next, phase) = (turn.next, outcome.phase);
        let (key, state) = self.key_of(state);
        let id = self.seen.id(key, phase);
        if let Move::Event(index) = next {
            self.has_mattered[index] |= id != from.id;
        }
        if self.keeps_edges_of(from.phase) && self.goes_on_when_calm(from.phase, next) {
            let (from, held, turn) = (from.id, outcome.held, turn.clone());
            self.graph.add(Edge {
                from,
                to: id,
                phase,
                held,
                turn,
            });
        }
        if phase == Phase::Ended {
            return;
        }

        let is_counted = self.bounds.events.is_some() && self.is_event(next);
        let label = Label {
            cost: from.label.cost.after(next),
            events: from.label.events + usize::from(is_counted),
        };
        let is_after_tick = !self.is_calm
            && matches!(next, Move::Tick | Move::Reload | Move::Restart)
            && self.seen.improves(id, Moves::AfterTick, label);
        if self.seen.improves(id, Moves::Any, label) || is_after_tick {
            let link = Some(self.trail.push(from.link, turn));
            (self.queue).push(
                label.cost,
                Job {
                    state,
                    id,
                    phase,
                    is_after_tick,
                    label,
                    link,
                },
            );
        }
    }

    /// Whether `max_events` counts a move.
    fn is_event(&self, next: Move) -> bool {
        match next {
            Move::Event(index) => !self.model.events[index].is_time,
            Move::Reload | Move::Restart => true,
            Move::Wait | Move::Tick | Move::Halt => false,
        }
    }

    /// Whether a move is still made once events and halts have ceased.
    fn goes_on_when_calm(&self, phase: Phase, next: Move) -> bool {
        !self.is_event(next) && (next != Move::Halt || phase == Phase::Halting)
    }

    /// Whether a claim could fail by a circle through the states of a phase.
    fn keeps_edges_of(&self, phase: Phase) -> bool {
        !self.model.eventually.is_empty()
            || phase == Phase::Halting && !self.model.at_rest.is_empty()
    }

    /// Gives the key of a state, and the state itself if it can be kept.
    fn key_of(&self, mut state: State<T, W>) -> (Option<K>, Option<State<T, W>>) {
        let kept = self.model.duplicate.map(|duplicate| duplicate(&state));
        let key = self.key.map(|key| {
            if let Some(clock) = &self.model.clock {
                clock.rewind(&mut state.tree, &mut state.world);
            }
            key(state)
        });
        (key, kept)
    }

    fn copy(&mut self, job: &Job<T, W>) -> State<T, W> {
        if let (Some(state), Some(duplicate)) = (&job.state, self.model.duplicate) {
            return duplicate(state);
        }
        let mut state = (self.model.build)();
        for turn in self.trail.up_to(job.link) {
            let result = self.model.apply(&mut state, turn.next, &mut self.coverage);
            assert!(result.is_ok(), "{}", crate::story::NOT_REPEATABLE);
        }
        state
    }

    fn failure(&self, link: Option<Link>, last: Turn, breach: Breach) -> Failure {
        let mut turns = self.trail.up_to(link);
        turns.push(last);
        Failure {
            breach,
            turns,
            ticks_in_loop: 0,
        }
    }

    fn cut(&mut self, bound: Bound) {
        if !self.cuts.contains(&bound) {
            self.cuts.push(bound);
        }
    }

    fn check_bounds(&mut self) -> Result<(), Stop> {
        let (bounds, states) = (self.bounds, self.seen.len());
        let waiting = self.queue.len() * (size_of::<Job<T, W>>() + self.seen.heap_of_last());
        let bytes = self.seen.bytes()
            + self.trail.bytes()
            + self.graph.bytes()
            + self.model.choices.bytes()
            + waiting;
        if states > bounds.states {
            return Err(Stop::Cut(Bound::States(bounds.states)));
        }
        if bytes > bounds.bytes {
            return Err(Stop::Cut(Bound::Bytes(bounds.bytes)));
        }
        self.moves += 1;
        if self.moves.is_multiple_of(MOVES_PER_LOOK)
            && self.last_progress.elapsed() >= bounds.progress_every
        {
            (bounds.show_progress)(&format!(
                "exploring: {states} states, {} waiting, {} ticks deep, about {} MiB",
                self.queue.len(),
                self.depth,
                bytes >> 20
            ));
            self.last_progress = Instant::now();
        }
        Ok(())
    }

    fn report(&self) -> Report {
        let events = self.model.events.iter().zip(&self.has_mattered);
        let idle = events.filter(|&(event, &has_mattered)| !has_mattered && !event.is_time);
        Report {
            // The state that passed the bound was never looked at.
            states: self.seen.len().min(self.bounds.states),
            depth: self.depth,
            cuts: self.cuts.clone(),
            nodes: self.coverage.nodes(),
            idle_events: idle.map(|(event, _)| event.name.clone()).collect(),
        }
    }
}
