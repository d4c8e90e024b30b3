use std::fmt;
use std::marker::PhantomData;
use std::time::Duration;

use bt_runtime::{Behavior, Due, Host, Observer, Status, Visit};

use crate::time::ReadClock;
use crate::{
    Changes, ContextClock, Coverage, Detail, Failure, NoClock, Outline, Recorder, Recording,
    Replay, View,
};

/// A tree, and a record of what it has done.
///
/// It is a [`Behavior`] itself, so the code that ticks the tree stays as it is. Its memory is
/// bounded: see [`keep_bytes`](Self::keep_bytes). `T` says whether it reads the context's clock.
#[derive(Clone)]
pub struct Inspector<B, T = NoClock> {
    tree: B,
    recorder: Recorder,
    clock: PhantomData<T>,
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
            recorder: Recorder::new(&tree),
            tree,
            clock: PhantomData,
        }
    }

    /// Records the time of each tick, by the context's [`Clock`](bt_runtime::Clock).
    #[must_use]
    pub fn with_clock(self) -> Inspector<B, ContextClock> {
        Inspector {
            tree: self.tree,
            recorder: self.recorder.reading_wall(false),
            clock: PhantomData,
        }
    }

    /// Records the time of day of each tick.
    #[must_use]
    pub fn with_wall_time(self) -> Self {
        self.with_recorder(Recorder::with_wall_time)
    }
}

impl<B, T> Inspector<B, T> {
    /// Limits the memory that past ticks take, by dropping the oldest. The default is 32 MiB.
    ///
    /// The newest tick is always kept, and comes on top of the limit.
    #[must_use]
    pub fn keep_bytes(self, bytes: usize) -> Self {
        self.with_recorder(|recorder| recorder.keep_bytes(bytes))
    }

    /// Limits the replay to the newest `ticks`, and at least one. By default only memory does.
    #[must_use]
    pub fn keep_ticks(self, ticks: u64) -> Self {
        self.with_recorder(|recorder| recorder.keep_ticks(ticks))
    }

    /// Sets how much of each node's source is shown in text and diagrams. The page has it all.
    #[must_use]
    pub fn detail(self, detail: Detail) -> Self {
        self.with_recorder(|recorder| recorder.detail(detail))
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

    /// Attaches a note to the last tick. A leaf calls the function [`note`](crate::note) instead.
    pub fn note(&mut self, text: impl fmt::Display) {
        self.recorder.note(text);
    }

    /// How many ticks it has seen, which is the number of the last.
    pub fn ticks(&self) -> u64 {
        self.recorder.ticks()
    }

    /// The tree's shape, for diagrams.
    pub fn outline(&self) -> &Outline {
        self.recorder.outline()
    }

    /// The tree with each node's present state.
    pub fn view(&self) -> View<'_> {
        self.recorder.view()
    }

    /// What the last tick or halt changed.
    pub fn changes(&self) -> Changes<'_> {
        self.recorder.changes()
    }

    /// Why the tree last returned `Failure`, if it ever has.
    pub fn last_failure(&self) -> Option<&Failure> {
        self.recorder.last_failure()
    }

    /// What each node has done so far, and has never done.
    pub fn coverage(&self) -> Coverage {
        self.recorder.coverage()
    }

    /// The ticks that are kept, as a page to save.
    pub fn replay(&self) -> Replay<'_> {
        self.recorder.replay()
    }

    /// Serves the replay's page, which follows the tree as it ticks, and returns the address.
    ///
    /// The server has a thread of its own, and stops when this inspector is dropped. That waits for
    /// the pages that are open to get the last ticks: see [`Live::linger`](crate::Live::linger).
    ///
    /// # Errors
    ///
    /// If it cannot listen at the address, as when another program does.
    #[cfg(feature = "live")]
    pub fn serve(&mut self, live: crate::Live) -> std::io::Result<std::net::SocketAddr> {
        self.recorder.serve(live)
    }

    fn with_recorder(mut self, change: impl FnOnce(Recorder) -> Recorder) -> Self {
        self.recorder = change(self.recorder);
        self
    }

    fn recorded_tick<C: ?Sized>(
        &mut self,
        ctx: &mut C,
        tick: impl FnOnce(&mut B, &mut C, &mut Recording<'_>) -> Status,
    ) -> Status
    where
        T: ReadClock<C>,
    {
        let mut recording = self.recorder.tick().at(T::read(ctx));
        let status = tick(&mut self.tree, ctx, &mut recording);
        if status != Status::Running {
            recording.tracker().tree_is_idle();
        }
        status
    }

    fn recorded_halt<C: ?Sized, R>(
        &mut self,
        ctx: &mut C,
        halt: impl FnOnce(&mut B, &mut C, &mut Recording<'_>) -> R,
    ) -> R
    where
        B: Behavior<C>,
        T: ReadClock<C>,
    {
        let mut recording = self.recorder.halt().at(T::read(ctx));
        let answer = halt(&mut self.tree, ctx, &mut recording);
        recording.tracker().settle(&self.tree);
        answer
    }
}

impl<C: ?Sized, B: Behavior<C>, T: ReadClock<C>> Behavior<C> for Inspector<B, T> {
    fn tick(&mut self, ctx: &mut C) -> Status {
        self.recorded_tick(ctx, |tree, ctx, recording| tree.tick_with(ctx, recording))
    }

    fn halt(&mut self, ctx: &mut C) {
        self.recorded_halt(ctx, |tree, ctx, recording| tree.halt_with(ctx, recording));
    }

    fn reset(&mut self, ctx: &mut C) {
        // `reset` takes no observer, so what it halted is read off the tree afterwards.
        self.recorded_halt(ctx, |tree, ctx, _| tree.reset(ctx));
    }

    fn is_running(&self) -> bool {
        self.tree.is_running()
    }

    fn tick_with(&mut self, ctx: &mut C, observer: &mut dyn Observer) -> Status {
        self.recorded_tick(ctx, |tree, ctx, recording| {
            tree.tick_with(ctx, &mut (recording, observer))
        })
    }

    fn halt_with(&mut self, ctx: &mut C, observer: &mut dyn Observer) {
        self.recorded_halt(ctx, |tree, ctx, recording| {
            tree.halt_with(ctx, &mut (recording, observer));
        });
    }

    fn tick_hosted(&mut self, ctx: &mut C, host: Host<'_>) -> (Status, Due) {
        let mut due = Due::NextTick;
        let status = self.recorded_tick(ctx, |tree, ctx, recording| {
            let answer = host.also_observed(recording, |host| tree.tick_hosted(ctx, host));
            due = answer.1;
            answer.0
        });
        (status, due)
    }

    fn after_restart(&mut self, ctx: &mut C, then: Duration, now: Duration) {
        self.tree.after_restart(ctx, then, now);
    }

    fn walk(&self, visit: &mut dyn FnMut(Visit<'_>)) {
        self.tree.walk(visit);
    }

    fn __keep_up(&mut self, ctx: &mut C, through_pointers: bool) -> Due {
        self.tree.__keep_up(ctx, through_pointers)
    }

    fn __tell<L: bt_runtime::__private::facts::Listener>(&self) {
        self.tree.__tell::<L>();
    }
}

impl<B: fmt::Debug, T> fmt::Debug for Inspector<B, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Inspector")
            .field("tree", &self.tree)
            .field("ticks", &self.ticks())
            .finish_non_exhaustive()
    }
}
