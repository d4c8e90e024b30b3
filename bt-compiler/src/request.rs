//! What a tree asks of an action, a subtree or a control; the twin of the runtime's `Request`.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Request {
    /// The first tick of a run.
    Start,
    /// Any later one.
    Tick,
    Halt,
    HasStopped,
    /// Of an action that a pause is stopping: the result that its work has come to all the same.
    ResultInPause,
    KeepWaker,
    /// Of a `for_each`, which takes its first item on `Start` and the next on `Tick`.
    HasNext,
    /// Of a `for_each` that has found no item: whether that is because the list has ended.
    IsIntact,
    /// Of an inline tree.
    ReadClock,
    /// Drops the value that the call has made.
    Release,
}
