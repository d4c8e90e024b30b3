use std::time::Duration;
use std::{fmt, thread};

use bt_runtime::{Behavior, Event, Observer};

use crate::replay::Archive;
use crate::time::Time;
use crate::tracker::Tracker;
use crate::{Changes, Coverage, Detail, Failure, Outline, Replay, View, notes};

/// A record of what a tree has done, kept apart from the tree.
///
/// It gives all that an [`Inspector`](crate::Inspector) does, for a tree that cannot be wrapped,
/// such as one in an ECS component. Events do not say where a tick begins, so [`tick`](Self::tick)
/// and [`halt`](Self::halt) each give the observer for one call.
///
/// ```
/// use bt_inspect::Recorder;
/// use bt_runtime::prelude::*;
///
/// let mut tree = bt! { for bool { guard(|is_awake| *is_awake) { running } } };
/// let mut recorder = Recorder::new(&tree);
/// for mut is_awake in [true, false, true] {
///     tree.tick_with(&mut is_awake, &mut recorder.tick());
/// }
/// tree.halt_with(&mut true, &mut recorder.halt());
/// assert_eq!(recorder.last_failure().unwrap().tick(), 2);
/// ```
#[derive(Clone)]
pub struct Recorder {
    tracker: Tracker,
    archive: Archive,
    reads_wall: bool,
}

impl Recorder {
    /// Begins a record of `tree`, which may be running already.
    ///
    /// Name the context if the tree's leaves would run on more than one:
    /// `Recorder::new::<Robot>(&tree)`.
    #[must_use]
    pub fn new<C: ?Sized>(tree: &(impl Behavior<C> + ?Sized)) -> Self {
        let tracker = Tracker::new(tree);
        Self {
            archive: Archive::new(&tracker),
            tracker,
            reads_wall: false,
        }
    }

    /// Limits the memory that past ticks take, by dropping the oldest. The default is 32 MiB.
    ///
    /// The newest tick is always kept, and comes on top of the limit.
    #[must_use]
    pub fn keep_bytes(self, bytes: usize) -> Self {
        self.archive.history().limit_bytes(bytes);
        self
    }

    /// Limits the replay to the newest `ticks`, and at least one. By default only memory does.
    #[must_use]
    pub fn keep_ticks(self, ticks: u64) -> Self {
        self.archive.history().limit_ticks(ticks);
        self
    }

    /// Records the time of day of each tick. For any other clock, see [`Recording::at`].
    #[must_use]
    pub fn with_wall_time(self) -> Self {
        self.reading_wall(true)
    }

    pub(crate) fn reading_wall(self, reads_wall: bool) -> Self {
        self.archive.history().is_wall_time = reads_wall;
        Self { reads_wall, ..self }
    }

    /// Sets how much of each node's source is shown in text and diagrams. The page has it all.
    #[must_use]
    pub fn detail(mut self, detail: Detail) -> Self {
        self.tracker.outline.detail = detail;
        self
    }

    /// Begins the next tick, and gives the observer to pass to `tick_with`.
    pub fn tick(&mut self) -> Recording<'_> {
        self.tracker.begin_tick();
        Recording::new(self)
    }

    /// Gives the observer to pass to `halt_with`. A halt belongs to the tick before it.
    pub fn halt(&mut self) -> Recording<'_> {
        self.tracker.begin_halt();
        Recording::new(self)
    }

    /// Attaches a note to the last tick. A leaf calls the function [`note`](crate::note) instead.
    pub fn note(&mut self, text: impl fmt::Display) {
        self.tracker.note(notes::shortened(text));
        self.archive.update(&self.tracker);
    }

    /// How many ticks it has seen, which is the number of the last.
    #[must_use]
    pub fn ticks(&self) -> u64 {
        self.tracker.tick
    }

    /// The tree's shape, for diagrams.
    #[must_use]
    pub fn outline(&self) -> &Outline {
        &self.tracker.outline
    }

    /// The tree with each node's present state.
    #[must_use]
    pub fn view(&self) -> View<'_> {
        View::new(&self.tracker)
    }

    /// What the last tick or halt changed.
    #[must_use]
    pub fn changes(&self) -> Changes<'_> {
        Changes::new(&self.tracker)
    }

    /// Why the tree last returned `Failure`, if it ever has.
    #[must_use]
    pub fn last_failure(&self) -> Option<&Failure> {
        self.tracker.last_failure.as_ref()
    }

    /// What each node has done so far, and has never done.
    #[must_use]
    pub fn coverage(&self) -> Coverage {
        Coverage::new(&self.tracker)
    }

    /// The ticks that are kept, as a page to save.
    #[must_use]
    pub fn replay(&self) -> Replay<'_> {
        Replay::new(&self.archive)
    }

    /// Serves the replay's page, which follows the tree as it ticks, and returns the address.
    ///
    /// The server has a thread of its own, and stops when this recorder is dropped. That waits for
    /// the pages that are open to get the last ticks: see [`Live::linger`](crate::Live::linger).
    ///
    /// # Errors
    ///
    /// If it cannot listen at the address, as when another program does.
    #[cfg(feature = "live")]
    pub fn serve(&mut self, live: crate::Live) -> std::io::Result<std::net::SocketAddr> {
        self.archive.serve(live)
    }
}

impl fmt::Debug for Recorder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recorder")
            .field("ticks", &self.ticks())
            .finish_non_exhaustive()
    }
}

/// The [`Observer`] for one tick or halt. The [`Recorder`] has the whole of it when this is dropped.
#[derive(Debug)]
#[must_use = "pass it to `tick_with` or `halt_with`"]
pub struct Recording<'a> {
    recorder: &'a mut Recorder,
    notes: notes::Reader,
    /// A destructor may halt a tree while a panic that is none of the tree's goes by.
    began_in_a_panic: bool,
}

impl<'a> Recording<'a> {
    fn new(recorder: &'a mut Recorder) -> Self {
        if recorder.reads_wall {
            recorder.tracker.set_time(Time::of_wall());
        }
        #[cfg(feature = "live")]
        recorder.archive.history().pulse.begin_call();
        Self {
            recorder,
            notes: notes::Reader::new(),
            began_in_a_panic: thread::panicking(),
        }
    }

    /// Gives this call its time, such as the reading of the context's `Clock`. A recorder that
    /// [reads the wall](Recorder::with_wall_time) keeps to that.
    pub fn at(self, now: impl Into<Option<Duration>>) -> Self {
        if let Some(now) = now.into().filter(|_| !self.recorder.reads_wall) {
            self.recorder.tracker.set_time(Time::new(now));
        }
        self
    }

    /// The tracker, once it has the notes that leaves have written so far.
    pub(crate) fn tracker(&mut self) -> &mut Tracker {
        while let Some(text) = self.notes.unread() {
            self.recorder.tracker.note(text);
        }
        &mut self.recorder.tracker
    }
}

impl Observer for Recording<'_> {
    fn observe(&mut self, event: Event<'_>) {
        self.tracker().observe(event);
    }
}

impl Drop for Recording<'_> {
    fn drop(&mut self) {
        let has_panicked = thread::panicking() && !self.began_in_a_panic;
        let tracker = self.tracker();
        if has_panicked {
            tracker.panicked_at = Some(tracker.steps.len());
        } else if tracker.call.is_halt {
            tracker.end_halt();
        }
        self.recorder.archive.update(&self.recorder.tracker);
    }
}
