use crate::{Observer, Status, Visit};

/// A tree that runs on the context `C`. Everything that [`bt!`](crate::bt) makes implements it.
///
/// Implement the four required methods to use a state machine of your own as a `subtree`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tree that runs on `{C}`",
    label = "this needs to implement `Behavior<{C}>`",
    note = "to give a subtree a part of the context, add `on = |ctx| &mut ctx.part`; \
            a `Box` needs the feature `alloc`"
)]
pub trait Behavior<C: ?Sized> {
    /// Makes one pass: starts a run if the tree is idle, and continues it otherwise.
    fn tick(&mut self, ctx: &mut C) -> Status;

    /// Halts each running action once, and leaves the tree idle. An idle tree does nothing.
    ///
    /// Call it before dropping a running tree, which has no context to halt with, and after
    /// catching a panic from a tick.
    fn halt(&mut self, ctx: &mut C);

    /// Halts, then forgets what nodes remember between runs, in every subtree and control too.
    /// Values and variables keep their contents.
    fn reset(&mut self, ctx: &mut C);

    /// Whether a run has started and not ended.
    fn is_running(&self) -> bool;

    /// [`tick`](Self::tick), telling `observer` of each run that starts or ends.
    ///
    /// The default reports nothing.
    fn tick_with(&mut self, ctx: &mut C, observer: &mut dyn Observer) -> Status {
        let _ = observer;
        self.tick(ctx)
    }

    /// [`halt`](Self::halt), telling `observer` of each run that ends.
    ///
    /// The default reports nothing.
    fn halt_with(&mut self, ctx: &mut C, observer: &mut dyn Observer) {
        let _ = observer;
        self.halt(ctx);
    }

    /// Calls `visit` for every node in source order, with a subtree's nodes straight after its
    /// `subtree` node.
    ///
    /// The default has no nodes to show.
    fn walk(&self, visit: &mut dyn FnMut(Visit<'_>)) {
        let _ = visit;
    }
}

macro_rules! forward_behavior {
    ($pointer:ty) => {
        #[diagnostic::do_not_recommend]
        impl<C: ?Sized, B: Behavior<C> + ?Sized> Behavior<C> for $pointer {
            #[inline]
            fn tick(&mut self, ctx: &mut C) -> Status {
                B::tick(self, ctx)
            }

            #[inline]
            fn halt(&mut self, ctx: &mut C) {
                B::halt(self, ctx);
            }

            #[inline]
            fn reset(&mut self, ctx: &mut C) {
                B::reset(self, ctx);
            }

            #[inline]
            fn is_running(&self) -> bool {
                B::is_running(self)
            }

            fn tick_with(&mut self, ctx: &mut C, observer: &mut dyn Observer) -> Status {
                B::tick_with(self, ctx, observer)
            }

            fn halt_with(&mut self, ctx: &mut C, observer: &mut dyn Observer) {
                B::halt_with(self, ctx, observer);
            }

            fn walk(&self, visit: &mut dyn FnMut(Visit<'_>)) {
                B::walk(self, visit);
            }
        }
    };
}

forward_behavior!(&mut B);
#[cfg(feature = "alloc")]
forward_behavior!(alloc::boxed::Box<B>);
