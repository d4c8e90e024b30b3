use std::fmt;

use bt_runtime::{Behavior, Observer, Status, Visit};

use crate::replay::Recorder;
use crate::tracker::Tracker;
use crate::{Changes, Coverage, Failure, Outline, Replay, View};

/// A tree, and a record of what it has done.
///
/// It is a [`Behavior`] itself, so the code that ticks the tree stays as it is. Its memory is
/// bounded: see [`keep_bytes`](Self::keep_bytes).
#[derive(Clone)]
pub struct Inspector<B> {
    tree: B,
    tracker: Tracker,
    recorder: Recorder,
}

impl<B> Inspector<B> {
    /// Begins to watch `tree`, which may be running already. Pass `&mut tree` to keep it.
    ///
    /// Name the context if the tree's leaves would run on more than one:
    /// `Inspector::new::<Robot>(tree)`.
    pub fn new<C: ?Sized>(tree: B) -> Self
    where
        B: Behavior<C>,
    {
        Self {
            tracker: Tracker::new(&tree),
            recorder: Recorder::default(),
            tree,
        }
    }

    /// Limits the memory that past ticks take, by dropping the oldest. The default is 32 MiB.
    ///
    /// The newest tick is always kept, and comes on top of the limit.
    #[must_use]
    pub fn keep_bytes(mut self, bytes: usize) -> Self {
        self.recorder.limit_bytes(bytes);
        self
    }

    /// Limits the replay to the newest `ticks`, and at least one. By default only memory does.
    #[must_use]
    pub fn keep_ticks(mut self, ticks: u64) -> Self {
        // The recorder gets a tick only when the next one begins.
        self.recorder.limit_ticks(ticks.saturating_sub(1));
        self
    }

    /// The tree.
    pub fn tree(&self) -> &B {
        &self.tree
    }

    /// The tree. Ticks and halts that go through this reference are not seen.
    pub fn tree_mut(&mut self) -> &mut B {
        &mut self.tree
    }

    /// Gives the tree back.
    pub fn into_tree(self) -> B {
        self.tree
    }

    /// How many ticks it has seen, which is the number of the last.
    pub fn ticks(&self) -> u64 {
        self.tracker.tick
    }

    /// The tree's shape, for diagrams.
    pub fn outline(&self) -> &Outline {
        &self.tracker.outline
    }

    /// The tree with each node's present state.
    pub fn view(&self) -> View<'_> {
        View::new(&self.tracker)
    }

    /// What the last tick or halt changed.
    pub fn changes(&self) -> Changes<'_> {
        Changes::new(&self.tracker)
    }

    /// Why the tree last returned `Failure`, if it ever has.
    pub fn last_failure(&self) -> Option<&Failure> {
        self.tracker.last_failure.as_ref()
    }

    /// What each node has done so far, and has never done.
    pub fn coverage(&self) -> Coverage {
        Coverage::new(&self.tracker)
    }

    /// The ticks that are kept, as a page to save.
    pub fn replay(&self) -> Replay<'_> {
        Replay::new(&self.tracker, &self.recorder)
    }

    fn observed_tick(&mut self, tick: impl FnOnce(&mut B, &mut Tracker) -> Status) -> Status {
        self.recorder.push(self.tracker.tick, &self.tracker.steps);
        self.tracker.begin_tick();
        let status = tick(&mut self.tree, &mut self.tracker);
        if status != Status::Running {
            self.tracker.tree_is_idle();
        }
        status
    }

    fn observed_halt(&mut self, halt: impl FnOnce(&mut B, &mut Tracker)) {
        self.tracker.begin_halt();
        halt(&mut self.tree, &mut self.tracker);
        self.tracker.tree_is_idle();
    }
}

impl<C: ?Sized, B: Behavior<C>> Behavior<C> for Inspector<B> {
    fn tick(&mut self, ctx: &mut C) -> Status {
        self.observed_tick(|tree, tracker| tree.tick_with(ctx, tracker))
    }

    fn halt(&mut self, ctx: &mut C) {
        self.observed_halt(|tree, tracker| tree.halt_with(ctx, tracker));
    }

    fn reset(&mut self, ctx: &mut C) {
        // `reset` has no observed twin, so the halt in it would go unheard.
        self.halt(ctx);
        self.tree.reset(ctx);
    }

    fn is_running(&self) -> bool {
        self.tree.is_running()
    }

    fn tick_with(&mut self, ctx: &mut C, observer: &mut dyn Observer) -> Status {
        self.observed_tick(|tree, tracker| tree.tick_with(ctx, &mut (tracker, observer)))
    }

    fn halt_with(&mut self, ctx: &mut C, observer: &mut dyn Observer) {
        self.observed_halt(|tree, tracker| tree.halt_with(ctx, &mut (tracker, observer)));
    }

    fn walk(&self, visit: &mut dyn FnMut(Visit<'_>)) {
        self.tree.walk(visit);
    }
}

impl<B: fmt::Debug> fmt::Debug for Inspector<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Inspector")
            .field("tree", &self.tree)
            .field("ticks", &self.ticks())
            .finish_non_exhaustive()
    }
}
