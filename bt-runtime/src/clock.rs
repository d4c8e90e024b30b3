use core::time::Duration;

/// The time, as a tree's context tells it. Only trees with a timed node need it.
///
/// A tree reads the clock during ticks and has no timers of its own, so a test or a simulation
/// can run it at any speed.
#[diagnostic::on_unimplemented(
    message = "this tree measures time, but its context `{Self}` has no clock",
    label = "this node needs to know the time",
    note = "implement `Clock` for `{Self}`; for a context written `impl Trait`, add `+ Clock`"
)]
pub trait Clock {
    /// The time since any fixed moment.
    ///
    /// It should not go back. While it reads less than when a wait began, no time has passed.
    fn now(&self) -> Duration;
}
