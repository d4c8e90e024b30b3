//! The builder in which a test says what can happen, and what it claims.

use std::hash::Hash;
use std::time::Duration;

use bt_runtime::Behavior;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::bounds::Bounds;
use crate::model::{Claim, Event, Model, State};
use crate::search::{KeyOf, Search};
use crate::time::Clock;
use crate::{Bound, Counterexample, Report, Step, story};

/// Explores a tree on a world, and visits each pair of their states once.
///
/// A `tree` item can derive the three traits. For a tree or a world that lacks one, see
/// [`explore_by`] and [`explore_anew`].
pub fn explore<'a, T, W>(tree: T, world: W) -> Explorer<'a, T, W>
where
    T: Behavior<W> + Clone + Eq + Hash + 'a,
    W: Clone + Eq + Hash + 'a,
{
    Explorer::cloning(tree, world, Box::new(|State { tree, world }| (tree, world)))
}

/// Explores a tree on a world, and takes two states to be the same if `key` gives the same for both.
///
/// The key must have all that can change what happens next. It may leave out a log, or have a
/// float's `to_bits()`. Where both are `Debug`, `|tree, world| format!("{tree:?} {world:?}")` serves.
///
/// A tree with a `task` is refused, since a clone would start its future again. Use [`explore_anew`].
pub fn explore_by<'a, T, W, K>(
    tree: T,
    world: W,
    key: impl Fn(&T, &W) -> K + 'a,
) -> Explorer<'a, T, W, K>
where
    T: Behavior<W> + Clone + 'a,
    W: Clone + 'a,
    K: Eq + Hash,
{
    let key = move |state: State<T, W>| key(&state.tree, &state.world);
    Explorer::cloning(tree, world, Box::new(key))
}

/// Explores a tree and a world that need no trait at all, by building them anew for each step and
/// playing the steps before it again.
///
/// Without a [`key`](Explorer::key) no two states are the same, so every path is followed to its
/// end, and each event happens at most once before a tick. The bounds begin at 100 ticks and 200,000
/// states.
pub fn explore_anew<'a, T, W>(build: impl Fn() -> (T, W) + 'a) -> Explorer<'a, T, W, ()>
where
    T: Behavior<W>,
{
    let build = move || {
        let (tree, world) = build();
        State { tree, world }
    };
    Explorer {
        model: Model::new(Box::new(build), None),
        key: None,
        bounds: Bounds {
            ticks: 100,
            states: 200_000,
            ..Bounds::default()
        },
    }
}

/// A search through all that can happen to a tree `T` on a world `W`, with states told apart by `K`.
///
/// Any of the events may happen before each tick, in any order and any number of times. After any
/// tick the host may halt the tree, and then goes on halting until it is at rest. A path ends when
/// the tree is idle again.
#[must_use = "nothing is explored until `run` or `check`"]
pub struct Explorer<'a, T, W, K = (T, W)> {
    pub(crate) model: Model<'a, T, W>,
    key: Option<KeyOf<'a, T, W, K>>,
    bounds: Bounds<'a>,
}

impl<'a, T: Behavior<W>, W> Explorer<'a, T, W, ()> {
    /// Takes two states to be the same if `key` gives the same for both, as [`explore_by`] does.
    ///
    /// Nothing can see into a future, so the world must show how far each `task` has come.
    pub fn key<K: Eq + Hash>(self, key: impl Fn(&T, &W) -> K + 'a) -> Explorer<'a, T, W, K> {
        Explorer {
            model: self.model,
            key: Some(Box::new(move |state| key(&state.tree, &state.world))),
            bounds: self.bounds,
        }
    }
}

impl<'a, T: Behavior<W>, W, K: Eq + Hash> Explorer<'a, T, W, K> {
    fn cloning(tree: T, world: W, key: KeyOf<'a, T, W, K>) -> Self
    where
        T: Clone + 'a,
        W: Clone + 'a,
    {
        let first = State { tree, world };
        Self {
            model: Model::new(Box::new(move || first.clone()), Some(State::clone)),
            key: Some(key),
            bounds: Bounds::default(),
        }
    }

    /// Adds what the world does by itself after each tick and halt, such as a step of its physics.
    pub fn between_ticks(mut self, pass: impl Fn(&mut W) + 'a) -> Self {
        self.model.between_ticks.push(Box::new(pass));
        self
    }

    /// Adds something that may happen before any tick.
    pub fn event(self, name: impl Into<String>, happen: impl Fn(&mut W) + 'a) -> Self {
        self.with_event(Event {
            name: name.into(),
            happen: Box::new(move |state| happen(&mut state.world)),
            is_time: false,
        })
    }

    /// A story names its events, so one whose name is taken gets a number.
    pub(crate) fn with_event(mut self, mut event: Event<'a, T, W>) -> Self {
        let (events, wanted, mut number) = (&mut self.model.events, event.name.clone(), 1);
        while events.iter().any(|other| other.name == event.name) {
            number += 1;
            event.name = format!("{wanted} ({number})");
        }
        events.push(event);
        self
    }

    /// Claims that this holds straight after each tick and halt, before `between_ticks`.
    pub fn always(mut self, name: impl Into<String>, holds: impl Fn(&W) -> bool + 'a) -> Self {
        self.model.always.push(claim(name, holds));
        self
    }

    /// Claims that this holds whenever a tick or a halt has left the tree idle, after `between_ticks`.
    ///
    /// It also fails if a halted tree never comes to rest.
    pub fn at_rest(mut self, name: impl Into<String>, holds: impl Fn(&W) -> bool + 'a) -> Self {
        self.model.at_rest.push(claim(name, holds));
        self
    }

    /// Claims that this comes to hold from every state, once events and halts cease.
    ///
    /// It fails if the tree gives its result while this does not hold, or goes round in a circle
    /// without it. A run that the host has halted need only come to rest.
    ///
    /// # Panics
    ///
    /// If there are 64 such claims already.
    #[track_caller]
    pub fn eventually(mut self, name: impl Into<String>, holds: impl Fn(&W) -> bool + 'a) -> Self {
        let claims = &mut self.model.eventually;
        assert!(
            claims.len() < 64,
            "a search takes at most 64 claims of `eventually`"
        );
        claims.push(claim(name, holds));
        self
    }

    /// Hands over the field that the world's [`Clock`](bt_runtime::Clock) reads.
    ///
    /// Before any tick, the clock may then jump to the end of the next timer. Events may move it
    /// too, and what `between_ticks` does to it is undone. States are compared by the time that
    /// their timers have left, so nothing but the tree's timed nodes may depend on the clock.
    ///
    /// Each tree with a timed node must be an item that derives `Hash` or `Debug`.
    pub fn clock(mut self, time: impl Fn(&mut W) -> &mut Duration + 'a) -> Self {
        self.model.clock = Some(Clock::Exact(Box::new(time)));
        self
    }

    /// [`clock`](Self::clock), for a [`WrappingClock`](bt_runtime::WrappingClock) with this `HZ`.
    ///
    /// # Panics
    ///
    /// If `hz` is 0.
    #[track_caller]
    pub fn wrapping_clock(mut self, hz: u32, count: impl Fn(&mut W) -> &mut u32 + 'a) -> Self {
        assert!(hz > 0, "a wrapping clock counts at least once a second");
        let count = Box::new(count);
        self.model.clock = Some(Clock::Wrapping { count, hz });
        self
    }

    /// After any tick the tree may also be saved and loaded, as in a game that keeps its world.
    pub fn reloads(mut self) -> Self
    where
        T: Serialize + DeserializeOwned,
    {
        self.model.reload = Some(round_trip);
        self
    }

    /// After any tick the program may also restart: the tree is saved, `reboot` does to the world
    /// what a restart would, and the loaded tree gets `after_restart`.
    ///
    /// If `reboot` sets the clock back, the explorer needs that [`clock`](Self::clock).
    pub fn restarts(mut self, reboot: impl Fn(&mut W) + 'a) -> Self
    where
        T: Serialize + DeserializeOwned,
    {
        self.model.restart = Some((round_trip, Box::new(reboot)));
        self
    }

    /// Ticks on past a result or a halt, so that each run meets what the last one has left.
    ///
    /// `at_rest` is checked after each run, and `eventually` may take any number of runs.
    pub fn keep_ticking(mut self) -> Self {
        self.model.keeps_ticking = true;
        self
    }

    /// Has a story show this text about the world, after each step that changes it.
    pub fn describe(mut self, describe: impl Fn(&W) -> String + 'a) -> Self {
        self.model.describe = Some(Box::new(describe));
        self
    }

    /// Follows no path beyond this many ticks and halts.
    pub fn max_ticks(mut self, ticks: usize) -> Self {
        self.bounds.ticks = ticks;
        self
    }

    /// Lets at most this many events, reloads and restarts happen on one path.
    pub fn max_events(mut self, events: usize) -> Self {
        self.bounds.events = Some(events);
        self
    }

    /// Stops at this many states. The default is five million.
    pub fn max_states(mut self, states: usize) -> Self {
        self.bounds.states = states;
        self
    }

    /// Stops at about this much memory. The default is 1 GiB.
    ///
    /// What a state keeps on the heap is estimated by the bytes that its key hashes.
    pub fn max_bytes(mut self, bytes: usize) -> Self {
        self.bounds.bytes = bytes;
        self
    }

    /// Gives `show` a line about a long search this often. By default one goes to standard error
    /// every five seconds.
    pub fn progress(mut self, every: Duration, show: impl Fn(&str) + 'a) -> Self {
        (self.bounds.progress_every, self.bounds.show_progress) = (every, Box::new(show));
        self
    }

    /// Searches, and reports how far it came.
    ///
    /// # Errors
    ///
    /// With the shortest story in which a claim fails or your code panics.
    ///
    /// # Panics
    ///
    /// If that story does not happen again when it is replayed, as when clones share an `Rc`. Also
    /// if the tree has a `task` that would be cloned, or a timer that [`clock`](Self::clock) cannot see.
    pub fn run(&self) -> Result<Report, Counterexample> {
        let found = self.search().run();
        found.map_err(|failure| story::tell(&self.model, &failure))
    }

    /// [`run`](Self::run), for a `#[test]`.
    ///
    /// # Panics
    ///
    /// With the counterexample, or if a bound other than `max_events` has cut the search.
    #[track_caller]
    #[expect(clippy::must_use_candidate, reason = "it is called for its panic")]
    pub fn check(&self) -> Report {
        match self.run() {
            Err(story) => panic!("{story}"),
            Ok(report) if (report.cuts.iter()).all(|cut| matches!(cut, Bound::Events(_))) => report,
            Ok(report) => panic!("{report}\n{ADVICE_ON_A_CUT}"),
        }
    }

    /// Plays one story, and checks the claims on the way. If there is an `eventually`, or the tree is
    /// left stopping, it then goes on with no more events. Steps after the end of the path are left out.
    ///
    /// # Errors
    ///
    /// If a claim fails or your code panics.
    ///
    /// # Panics
    ///
    /// If a step names no event, or a bound cuts what comes after the steps.
    #[track_caller]
    pub fn play(&self, steps: &[Step]) -> Result<(), Counterexample> {
        match self.search().play(steps) {
            Err(failure) => Err(story::tell(&self.model, &failure)),
            Ok(report) if report.is_exhaustive() => Ok(()),
            Ok(report) => panic!("after the last step, {report}\n{ADVICE_ON_A_CUT}"),
        }
    }

    fn search(&self) -> Search<'_, 'a, T, W, K> {
        Search::new(&self.model, self.key.as_ref(), &self.bounds)
    }
}

const ADVICE_ON_A_CUT: &str = "help: a world has no end if something in it only grows. Hand over \
    its clock with `clock`, leave a log out of the key of `explore_by`, or limit an event that adds \
    up with `max_events`. Otherwise raise the bound, or accept a cut search with `run`.";

fn claim<'a, W>(name: impl Into<String>, holds: impl Fn(&W) -> bool + 'a) -> Claim<'a, W> {
    Claim {
        name: name.into(),
        holds: Box::new(holds),
    }
}

/// A failure is a panic, which the search turns into a story.
fn round_trip<T: Serialize + DeserializeOwned>(tree: &T) -> T {
    let save = postcard::to_allocvec(tree).expect("the tree cannot be saved");
    postcard::from_bytes(&save).expect("the tree's own save cannot be loaded")
}
