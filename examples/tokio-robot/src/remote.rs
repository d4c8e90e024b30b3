//! The adapter that makes any goal an action, on any context. This is the file to copy.

use bt_runtime::prelude::*;

use crate::protocol::{Aborted, Goal, Handle};

/// How a goal is made from the context `C`, and where its answers go.
pub(crate) trait Ports<C>: Goal + Sized {
    fn send(ctx: &mut C) -> Handle<Self>;

    fn on_feedback(_ctx: &mut C, _feedback: Self::Feedback) {}

    fn on_output(_ctx: &mut C, _output: Self::Output) {}

    fn on_abort(_ctx: &mut C, _aborted: Aborted) {}
}

/// An action whose run is one goal `G` at a server. It holds the handle for as long as it runs.
pub(crate) struct Remote<G: Goal>(Option<Handle<G>>);

impl<G: Goal> Remote<G> {
    pub(crate) const fn new() -> Self {
        Self(None)
    }
}

impl<C, G: Ports<C>> Action<C> for Remote<G> {
    fn start(&mut self, ctx: &mut C) -> Status {
        self.0 = Some(G::send(ctx));
        Status::Running
    }

    fn tick(&mut self, ctx: &mut C) -> Status {
        let handle = self.0.as_mut().expect("a run begins with `start`");
        // In this order, no feedback is lost if the goal ends on another thread in between.
        let result = handle.try_result();
        while let Some(feedback) = handle.try_feedback() {
            G::on_feedback(ctx, feedback);
        }
        let Some(result) = result else {
            return Status::Running;
        };
        self.0 = None;
        match result {
            Ok(output) => {
                G::on_output(ctx, output);
                Status::Success
            }
            Err(aborted) => {
                G::on_abort(ctx, aborted);
                Status::Failure
            }
        }
    }

    fn halt(&mut self, _: &mut C) {
        if let Some(handle) = self.0.take() {
            handle.cancel();
        }
    }
}
