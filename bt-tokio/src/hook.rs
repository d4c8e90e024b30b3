/// What a [`Driver`](crate::Driver) calls after each tick of a tree `B` on a context `C`: the
/// closure given to [`after_tick`](crate::Driver::after_tick), or [`NoHook`].
pub trait AfterTick<B: ?Sized, C: ?Sized> {
    /// Sees the tree and the context as the tick has left them.
    fn after_tick(&mut self, tree: &B, ctx: &mut C);
}

/// The hook's type in a [`Driver`](crate::Driver) that has none.
#[derive(Debug)]
pub struct NoHook;

impl<B: ?Sized, C: ?Sized> AfterTick<B, C> for NoHook {
    fn after_tick(&mut self, _: &B, _: &mut C) {}
}

impl<B: ?Sized, C: ?Sized, F: FnMut(&B, &mut C)> AfterTick<B, C> for F {
    fn after_tick(&mut self, tree: &B, ctx: &mut C) {
        self(tree, ctx);
    }
}
