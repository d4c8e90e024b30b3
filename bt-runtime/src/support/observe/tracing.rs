//! The [`Watch`] that writes each report into the frame of a trace.

use super::hosted::Hosted;
use super::watch::Watch;
use crate::protocol::request::Caller;
use crate::protocol::trace::format::{BECAUSE, CHANGES, HALTED, WHYS};
use crate::protocol::trace::{Frame, TracedCall};
use crate::protocol::why::Why;
use crate::{Change, Status};

impl<'a> TracedCall<'a> {
    /// Halts are hosted too, so that a program has one copy of the code that halts.
    #[inline]
    pub fn watch(self, tree_id: u32) -> Hosted<'a, Tracing<'a>> {
        self.frame.number(tree_id.into());
        Hosted::new(
            Tracing {
                frame: self.frame,
                halter: None,
            },
            self.waker,
        )
    }
}

pub struct Tracing<'a> {
    frame: &'a mut Frame,
    /// The node that is about to halt others, and why. The trace has it only if a halt follows.
    halter: Option<(u32, Why)>,
}

impl Tracing<'_> {
    fn write_halter(&mut self) {
        if let Some((node, why)) = self.halter.take() {
            self.frame.record(node, BECAUSE);
            self.frame.number(position(&WHYS, &why).into());
        }
    }
}

fn position<T: PartialEq>(all: &[T], one: &T) -> u32 {
    all.iter()
        .take_while(|other| *other != one)
        .fold(0, |count, _| count + 1)
}

impl Watch for Tracing<'_> {
    #[inline(never)]
    fn report(&mut self, node: u32, change: Change) {
        if change == Change::Stopping {
            self.write_halter();
        }
        self.frame.record(node, position(&CHANGES, &change));
        self.frame.has_events = true;
    }

    #[inline(never)]
    fn halted(&mut self, node: u32, from: u32) {
        self.write_halter();
        self.frame.record(node, HALTED);
        self.frame.number(from.into());
        self.frame.has_events = true;
    }

    #[inline]
    fn because(&mut self, node: u32, why: Why) {
        self.halter = Some((node, why));
    }

    // Only once this is inlined does the optimizer see that no observer reaches the subtree.
    #[inline(always)]
    fn enter(&mut self, subtree: u32, then: impl FnOnce(Caller<'_>) -> Status) -> Status {
        let before = self.frame.enter(subtree);
        let status = then(Caller {
            trace: Some(self.frame),
            ..Caller::plain()
        });
        self.frame.leave(&before);
        status
    }
}
