//! The kinds that go through their children in order.

/// Runs its children in order, and fails as soon as one does. It succeeds after the last.
///
/// A tick resumes at the running child, so earlier children are not checked again. In
/// `sequence(stepwise)`, a child that starts and finishes in one tick leaves the next child for the
/// next tick.
///
/// ```text
/// sequence { action(Reach), action(Grip) }
/// ```
pub mod sequence {}

/// Tries its children in order, and succeeds as soon as one does. It fails after the last.
///
/// It resumes at the running child, and takes `stepwise`, as [`sequence`](crate::kinds::sequence)
/// does.
///
/// ```text
/// fallback { cond(IsOpen), action(Open) }
/// ```
pub mod fallback {}

/// A sequence that begins every tick at its first child.
///
/// An earlier child that fails or runs pre-empts the later one that was running, which is halted
/// before the earlier child does any work. The options `halt_first` and `halt_after` state that
/// order or the opposite.
///
/// ```text
/// reactive_sequence { cond(IsClear), action(Drive) }
/// ```
pub mod reactive_sequence {}

/// A fallback that begins every tick at its first child.
///
/// An earlier child that succeeds or runs pre-empts the later one that was running, as in
/// [`reactive_sequence`](crate::kinds::reactive_sequence) and with the same options.
///
/// ```text
/// reactive_fallback { guard(IsLow) { action(Dock) }, action(Patrol) }
/// ```
pub mod reactive_fallback {}

/// A sequence that keeps its place through a failure or a halt.
///
/// It starts over only once it has succeeded, or the tree is reset.
///
/// ```text
/// sequence_with_memory { action(Load), action(Deliver) }
/// ```
pub mod sequence_with_memory {}

/// Ticks every child up to the furthest that it has reached, so that several may run at once.
///
/// An earlier child that runs holds up nothing. It fails when any child does, and succeeds when the
/// last does.
///
/// ```text
/// pipeline_sequence { rate(1s) { action(Plan) }, action(Follow) }
/// ```
pub mod pipeline_sequence {}

/// A fallback that begins each run at the child after the last one that finished, and wraps around.
///
/// It fails once every child has failed in a row. A failure or a halt sends it back to the first
/// child. `round_robin(no_wrap)` fails when the last child's run ends, even in success.
///
/// ```text
/// round_robin { action(Spin), action(BackUp) }
/// ```
pub mod round_robin {}
