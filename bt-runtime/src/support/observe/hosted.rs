//! Working out, in the course of a tick, when the next one is due.
//!
//! A tick that has started, ended or moved anything may have left more to do, so it calls `tick_again`,
//! and wants the next tick. Any other tick would only be repeated, until a wait ends or an action
//! wants it.

use core::task::Waker;

use super::watch::{AnyObserver, Watch};
use crate::protocol::request::{Caller, sooner};
use crate::protocol::why::Why;
use crate::{Change, Due, Host, Status};

/// Wraps the [`Watch`] that does the reporting.
pub struct Hosted<'a, W> {
    reporter: W,
    waker: Option<&'a Waker>,
    due: Due,
    /// The outermost node that has started in this tick and has not ended.
    new_run: Option<u32>,
}

/// The waker and the observer of a host.
#[inline(always)]
pub fn lent_by(host: Host<'_>) -> (Option<&Waker>, Option<&mut AnyObserver<'_>>) {
    (host.waker, host.observer)
}

impl<'a, W> Hosted<'a, W> {
    #[inline(always)]
    pub fn new(reporter: W, waker: Option<&'a Waker>) -> Self {
        Self {
            reporter,
            waker,
            due: Due::OnChange,
            new_run: None,
        }
    }

    #[inline(always)]
    pub fn due_after(self, status: Status) -> Due {
        match status {
            Status::Running => self.due,
            _ => Due::NextTick,
        }
    }
}

impl<W: Watch> Watch for Hosted<'_, W> {
    /// A run that starts and ends within the tick, as that of a condition does, changes nothing.
    #[cfg_attr(optimized, inline(always))]
    #[cfg_attr(not(optimized), inline)]
    fn report(&mut self, node: u32, change: Change) {
        match (change, self.new_run) {
            (Change::Started, None) => self.new_run = Some(node),
            (Change::Started, Some(_)) => {}
            (Change::Stopping, _) | (_, None) => self.tick_again(),
            (_, Some(new)) => self.new_run = Some(new).filter(|&new| new != node),
        }
        self.reporter.report(node, change);
    }

    #[cfg_attr(optimized, inline(always))]
    #[cfg_attr(not(optimized), inline)]
    fn halted(&mut self, node: u32, from: u32) {
        self.tick_again();
        self.reporter.halted(node, from);
    }

    #[cfg_attr(optimized, inline(always))]
    #[cfg_attr(not(optimized), inline)]
    fn enter(&mut self, subtree: u32, then: impl FnOnce(Caller<'_>) -> Status) -> Status {
        let (waker, due) = (self.waker, &mut self.due);
        self.reporter.enter(
            subtree,
            #[cfg_attr(optimized, inline(always))]
            |caller| {
                let observer =
                    (caller.host.observer).map(|observer| observer as &mut AnyObserver<'_>);
                then(Caller {
                    #[cfg(feature = "trace")]
                    trace: caller.trace,
                    ..Caller::hosted(Host { waker, observer }, due)
                })
            },
        )
    }

    #[cfg_attr(optimized, inline(always))]
    #[cfg_attr(not(optimized), inline)]
    fn caller(&mut self) -> Caller<'_> {
        let host = Host {
            waker: self.waker,
            observer: None,
        };
        Caller::hosted(host, &mut self.due)
    }

    #[inline(always)]
    fn because(&mut self, node: u32, why: Why) {
        self.reporter.because(node, why);
    }

    #[inline(always)]
    fn tick_again(&mut self) {
        self.due = Due::NextTick;
    }

    #[inline(always)]
    fn wants(&mut self, due: impl FnOnce() -> Due) {
        self.due = sooner(self.due, due());
    }
}
