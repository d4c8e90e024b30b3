use crate::{Change, Node};

/// Why a run was interrupted, as an [`Event`](crate::Event) tells it.
///
/// All the runs that one halt interrupts in one tree have the same cause.
///
/// ```
/// use bt_runtime::prelude::*;
/// use bt_runtime::{Cause, Event, Observer};
///
/// struct Culprit(Option<&'static str>);
///
/// impl Observer for Culprit {
///     fn observe(&mut self, event: Event<'_>) {
///         if let Some(Cause::Ending(node, _)) = event.cause {
///             self.0 = node.label();
///         }
///     }
/// }
///
/// let mut tree = bt! { for bool { "safe": guard(|is_safe| *is_safe) { running } } };
/// let mut culprit = Culprit(None);
/// for mut is_safe in [true, false] {
///     tree.tick_with(&mut is_safe, &mut culprit);
/// }
/// assert_eq!(culprit.0, Some("safe"));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cause {
    /// The node's tree was halted. If that is a subtree, the event of its `subtree` node
    /// follows, and says why.
    Caller,
    /// An ancestor has come to a result, which it gives once all below it has stopped.
    Ending(&'static Node, Change),
    /// An ancestor has turned from the branch and runs on, as a `switch` or a `control` does.
    Choice(&'static Node),
    /// Another branch takes over: a sibling of the highest node that is halted.
    Rival(&'static Node),
    /// A `pause_while` has begun to pause.
    Pause(&'static Node),
}
