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
    /// Asks an action that a pause is stopping for its result, which is `Running` if it has none.
    ResultInPause,
    /// A subtree answers `Running` if upkeep cannot be done without its context.
    NeedsContext,
    /// A subtree answers `Running` unless its `halt` is always over at once.
    MayStopSlowly,
    Upkeep(Upkeep),
    /// A task keeps the caller's waker for later ticks.
    KeepWaker,
    /// A `for_each`, which takes its first item on `Start` and the next on `Tick`, succeeds if
    /// there is a next one.
    HasNext,
    /// A `for_each` that has found no item succeeds if that is because the list has ended.
    IsIntact,
    /// An inline tree reads its clock.
    ReadClock,
    /// A subtree keeps its timers up with their wrapping clocks.
    KeepUp {
        through_pointers: bool,
    },
    /// Drops the value that the call has made.
    Release,
}
