use crate::{Action, StopsSlowly};

/// An action that takes time to stop once it has been halted, as an arm does to brake.
///
/// Write `action(value, slow_stop)` to have the tree wait for it. It implements
/// `Action<C, StopsSlowly>` and not `Action<C>`, so leaving out `slow_stop` is an error, in generic
/// code too.
///
/// ```
/// use bt_runtime::prelude::*;
/// use bt_runtime::{SlowStop, StopsSlowly};
///
/// struct Arm { speed: u8, braking: bool }
/// struct Swing;
///
/// impl Action<Arm, StopsSlowly> for Swing {
///     fn tick(&mut self, arm: &mut Arm) -> Status {
///         arm.speed = 2;
///         Status::Running
///     }
///
///     fn halt(&mut self, arm: &mut Arm) {
///         arm.braking = true;
///     }
/// }
///
/// impl SlowStop<Arm> for Swing {
///     fn has_stopped(&mut self, arm: &mut Arm) -> bool {
///         arm.speed == 0
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not say when it has stopped",
    label = "this needs to implement `SlowStop<{C}>`",
    note = "if its `halt` is over at once, remove `slow_stop`"
)]
pub trait SlowStop<C: ?Sized>: SaysSo<C> {
    /// Whether the stop is over. It is asked straight after `halt`, and then at the beginning of
    /// each `tick`, `halt` and `reset` of the tree until it says yes.
    ///
    /// The tree sets no deadline, so an action that gives up on waiting must say yes itself.
    fn has_stopped(&mut self, ctx: &mut C) -> bool;
}

/// `Action<C, StopsSlowly>`, with a message for a `SlowStop` that lacks it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is a `SlowStop`, but is not an action that says so",
    label = "this needs to implement `Action<{C}, StopsSlowly>`",
    note = "write `impl Action<{C}, bt_runtime::StopsSlowly>`, so that no tree can take it without `slow_stop`",
    note = "a `Behavior` needs no `SlowStop`: it is stopping for as long as `is_running` says so"
)]
pub trait SaysSo<C: ?Sized> {}

#[diagnostic::do_not_recommend]
impl<C: ?Sized, A: Action<C, StopsSlowly> + ?Sized> SaysSo<C> for A {}
