use crate::{Cause, Change, Node, Path};

/// Hears when the run of a node starts and how it ends, through subtrees and controls too.
///
/// Pass one to [`tick_with`](crate::Behavior::tick_with) and
/// [`halt_with`](crate::Behavior::halt_with). A parent starts before its children and ends after
/// them, and a tick that only resumes reports nothing. A pair of observers is an observer.
///
/// ```
/// use bt_runtime::prelude::*;
/// use bt_runtime::{Event, Observer};
///
/// struct Log(Vec<String>);
///
/// impl Observer for Log {
///     fn observe(&mut self, event: Event<'_>) {
///         self.0.push(format!("{} {:?}", event.node(), event.change));
///     }
/// }
///
/// let mut log = Log(Vec::new());
/// let mut tree = bt! { inverter { "never": failure } };
/// tree.tick_with(&mut (), &mut log);
/// assert_eq!(log.0[2..], ["\"never\": failure Failed", "inverter Succeeded"]);
/// ```
pub trait Observer {
    /// Takes one event.
    fn observe(&mut self, event: Event<'_>);
}

/// The start of one run of one node, its end, or the moment that it begins to stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event<'a> {
    /// Which node it is.
    pub path: Path<'a>,
    /// What happened to it.
    pub change: Change,
    /// Why the run was interrupted, with `Stopping`, or with a `Halted` that no `Stopping` came
    /// before. Every other event has none.
    pub cause: Option<Cause>,
}

impl Event<'_> {
    /// The node, without the way to it.
    #[must_use]
    pub fn node(&self) -> &'static Node {
        self.path.node()
    }
}

impl<O: Observer + ?Sized> Observer for &mut O {
    fn observe(&mut self, event: Event<'_>) {
        O::observe(self, event);
    }
}

#[cfg(feature = "alloc")]
impl<O: Observer + ?Sized> Observer for alloc::boxed::Box<O> {
    fn observe(&mut self, event: Event<'_>) {
        O::observe(self, event);
    }
}

impl<A: Observer, B: Observer> Observer for (A, B) {
    fn observe(&mut self, event: Event<'_>) {
        self.0.observe(event);
        self.1.observe(event);
    }
}
