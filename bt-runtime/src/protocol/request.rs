//! What a tree asks of an action, a subtree or a control, and on whose behalf.

use core::time::Duration;

use crate::{Due, Host, Observer, Status};

pub type Request = bt_common::request::Request<Upkeep>;

/// Work that reaches every subtree, also the idle ones. A tree made by `bt!` does it without a
/// context, so that no `on` is evaluated outside of the guards that make it valid.
#[derive(Clone, Copy)]
pub enum Upkeep {
    /// What `reset` does after halting.
    Forget,
    /// `after_restart`, with the clock's reading at the save and its reading now.
    Restart { then: Duration, now: Duration },
    /// Shows `bt-test` each timer that is in use.
    VisitTimers(crate::protocol::timers::Visitor),
}

/// The answer to a request that is a question.
#[inline(always)]
pub fn running_if(yes: bool) -> Status {
    if yes {
        Status::Running
    } else {
        Status::Success
    }
}

/// Whether a status that is not `Running` is `Failure`.
///
/// LLVM would join this comparison with the one before it into a three-way jump, and then work out
/// the whole status on every tick.
#[inline(always)]
pub fn is_failure(status: Status) -> bool {
    keep_order();
    matches!(status, Status::Failure)
}

/// Keeps the work after it behind the test before it, and is no instruction itself.
///
/// LLVM would otherwise sort tests by number, or do the work of a rare branch on every tick.
#[inline(always)]
pub fn keep_order() {
    core::hint::black_box(());
}

/// Comes before each jump backwards in a tick.
///
/// Such a loop seldom goes round, but LLVM would work out all that it can ahead of it, on every tick.
/// It cannot if the tree and the context may have changed here.
#[inline(always)]
pub fn goes_round<T, C: ?Sized>(tree: &mut T, ctx: &mut C) {
    core::hint::black_box((tree, ctx));
}

#[inline(always)]
pub fn succeeded_if(yes: bool) -> Status {
    if yes {
        Status::Success
    } else {
        Status::Failure
    }
}

#[inline(always)]
pub fn is_success(answer: Status) -> bool {
    matches!(answer, Status::Success)
}

/// What the caller of a tree lends to a leaf.
pub struct Caller<'a> {
    pub host: Host<'a>,
    /// In a hosted tick, the soonest that anything so far has wanted the next one.
    pub due: Option<&'a mut Due>,
    /// Where a subtree writes its events, in place of telling an observer.
    #[cfg(feature = "trace")]
    pub trace: Option<&'a mut crate::protocol::trace::Frame>,
}

impl<'a> Caller<'a> {
    #[inline(always)]
    pub const fn plain() -> Self {
        Self {
            host: Host::new(),
            due: None,
            #[cfg(feature = "trace")]
            trace: None,
        }
    }

    #[inline(always)]
    pub fn observed(observer: &'a mut dyn Observer) -> Self {
        Self {
            host: Host::new().observer(observer),
            ..Self::plain()
        }
    }

    #[inline(always)]
    pub fn hosted<'b: 'a>(Host { waker, observer }: Host<'b>, due: &'a mut Due) -> Self {
        // Only a coercion can shorten the lifetime inside `&mut dyn Observer`.
        let observer = observer.map(|observer| observer as &mut dyn Observer);
        Self {
            host: Host { waker, observer },
            due: Some(due),
            #[cfg(feature = "trace")]
            trace: None,
        }
    }

    /// Passes on the result of an action that wants every tick.
    #[inline(always)]
    pub fn polls(mut self, status: Status) -> Status {
        if let Some(wish) = self.listens_after(status) {
            wish.wants(Due::NextTick);
        }
        status
    }

    /// Where to note what a leaf wants, if it is running and the tick is hosted.
    #[inline(always)]
    pub fn listens_after(&mut self, status: Status) -> Option<Wish<'_>> {
        match (status, &mut self.due) {
            (Status::Running, Some(due)) => Some(Wish(due)),
            _ => None,
        }
    }
}

pub struct Wish<'a>(&'a mut Due);

impl Wish<'_> {
    #[inline(always)]
    pub fn wants(self, due: Due) {
        *self.0 = sooner(*self.0, due);
    }
}

/// `Ord::min`, in a form that comes to nothing for the first wish of a tick, which is often the only one.
#[inline(always)]
pub(crate) fn sooner(so_far: Due, wish: Due) -> Due {
    match so_far {
        Due::OnChange => wish,
        _ => so_far.min(wish),
    }
}
