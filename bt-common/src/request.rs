//! What a tree asks of an action, a subtree or a control.

/// The answer to each request is a `Status`, which means something only where that is said.
///
/// Only the runtime has a type for the `Upkeep`, since no step of a machine asks for any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request<Upkeep> {
    /// The first tick of a run. Answers with the result.
    Start,
    /// Any later tick. Answers with the result.
    Tick,
    Halt,
    /// Answers `Running` until the stop is over.
    HasStopped,
    /// Of an action that a pause is stopping. Answers `Running` unless it has a result.
    ResultInPause,
    /// Of a subtree: answers `Running` if upkeep cannot be done without its context.
    NeedsContext,
    /// Of a subtree: answers `Running` unless its `halt` is always over at once.
    MayStopSlowly,
    Upkeep(Upkeep),
    /// Of a task: keeps the caller's waker for later ticks.
    KeepWaker,
    /// Of a `for_each`, which takes its first item on `Start` and the next on `Tick`: succeeds if
    /// there is a next one.
    HasNext,
    /// Of a `for_each` that has found no item: succeeds if that is because the list has ended.
    IsIntact,
    /// Of an inline tree.
    ReadClock,
    /// Of a subtree: keeps its timers up with their wrapping clocks.
    KeepUp {
        through_pointers: bool,
    },
    /// Drops the value that the call has made.
    Release,
}
