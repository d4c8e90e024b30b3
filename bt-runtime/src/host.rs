use core::fmt;
use core::task::Waker;
use core::time::Duration;

use crate::Observer;

/// When a tree next needs a tick, as [`tick_scheduled`](crate::Behavior::tick_scheduled) tells it.
///
/// Whatever the answer, tick also whenever you have changed something that the leaves read. A
/// host that does both sees the same effects, starts, halts and results, at the same times, as one
/// that ticks all the time.
///
/// The soonest is the least, so `min` combines the answers of several trees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Due {
    /// On the host's next beat.
    NextTick,
    /// Once this much time has passed, counted from what the clock read during the tick.
    After(Duration),
    /// Not until something changes, or a task wakes the host.
    OnChange,
}

/// What the caller of [`tick_hosted`](crate::Behavior::tick_hosted) lends the tree for one tick.
///
/// ```
/// use bt_runtime::prelude::*;
/// use bt_runtime::{Due, Host};
/// use core::task::Waker;
///
/// let mut tree = bt! { success };
/// let answer = tree.tick_hosted(&mut (), Host::new().waker(Waker::noop()));
/// assert_eq!(answer, (Status::Success, Due::NextTick));
/// ```
#[derive(Default)]
#[must_use]
pub struct Host<'a> {
    pub(crate) waker: Option<&'a Waker>,
    pub(crate) observer: Option<&'a mut dyn Observer>,
}

impl<'a> Host<'a> {
    /// A host with no waker and no observer.
    #[inline]
    pub const fn new() -> Self {
        Self {
            waker: None,
            observer: None,
        }
    }

    /// Has each `task` wake this when its future can go on.
    #[inline]
    pub fn waker(mut self, waker: &'a Waker) -> Self {
        self.waker = Some(waker);
        self
    }

    /// Tells this of each run that starts or ends, as [`tick_with`](crate::Behavior::tick_with) does.
    #[inline]
    pub fn observer(mut self, observer: &'a mut dyn Observer) -> Self {
        self.observer = Some(observer);
        self
    }

    /// The waker, for a `Behavior` of your own that polls futures.
    #[inline]
    #[must_use]
    pub const fn given_waker(&self) -> Option<&'a Waker> {
        self.waker
    }

    /// The observer, for a `Behavior` of your own that halts a tree in the course of a tick.
    #[inline]
    pub fn given_observer(&mut self) -> Option<&mut (dyn Observer + 'a)> {
        self.observer.as_deref_mut()
    }

    /// Calls `tick` with a host that tells `extra` of each event, and then its own observer. This is
    /// how a wrapper listens to a tree without keeping the events from its caller.
    pub fn also_observed<R>(self, extra: &mut dyn Observer, tick: impl FnOnce(Host<'_>) -> R) -> R {
        let waker = self.waker;
        match self.observer {
            Some(own) => tick(Host {
                waker,
                observer: Some(&mut (extra, own)),
            }),
            None => tick(Host {
                waker,
                observer: Some(extra),
            }),
        }
    }
}

impl fmt::Debug for Host<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Host")
            .field("waker", &self.waker)
            .field("is_observed", &self.observer.is_some())
            .finish()
    }
}
