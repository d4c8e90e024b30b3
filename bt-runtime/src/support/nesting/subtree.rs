//! Calling a `subtree`, also one that runs on a view whose type nobody has written down.

use crate::protocol::facts::Listener;
use crate::protocol::request::{Caller, Request, Upkeep, running_if};
use crate::support::observe::table::Visitor;
use crate::support::observe::watch::AnyObserver;
use crate::support::type_of::TypeOf;
use crate::{Behavior, Due, Host, Status};

/// Every call of a subtree goes through this one trait, so that rustc finds the same fault in each
/// and reports it once.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tree that runs on `{C}`",
    label = "this needs to implement `Behavior<{C}>`",
    note = "to give a subtree a part of the context, add `on = |ctx| &mut ctx.part`; \
            a `Box` needs the feature `alloc`"
)]
pub trait Subtree<C: ?Sized> {
    fn answer(&mut self, ctx: &mut C, request: Request, caller: Caller<'_>) -> Status;

    /// Answers the requests that need no context, and so no `on`.
    fn answer_alone(&mut self, context: TypeOf<C>, request: Request) -> Status;

    #[cfg_attr(optimized, inline(always))]
    #[cfg_attr(not(optimized), inline)]
    fn ask(&mut self, ctx: Option<&mut C>, request: Request) -> Status {
        match ctx {
            Some(ctx) => self.answer(ctx, request, Caller::plain()),
            None => self.answer_alone(TypeOf::UNKNOWN, request),
        }
    }

    fn walk(&self, context: TypeOf<C>, visit: &mut Visitor<'_>);

    fn tell<L: Listener>(&self, context: TypeOf<C>);

    /// Whether the subtree is running. A subtree that is only stopping counts if its node waits for slow stops.
    fn is_busy(&self, context: TypeOf<C>, is_slow: bool) -> bool;
}

impl<C: ?Sized, B: Behavior<C>> Subtree<C> for B {
    #[cfg_attr(optimized, inline(always))]
    #[cfg_attr(not(optimized), inline)]
    fn answer(&mut self, ctx: &mut C, request: Request, caller: Caller<'_>) -> Status {
        let Caller { host, due, .. } = caller;
        #[cfg(feature = "trace")]
        if let (Request::Start | Request::Tick | Request::Halt, Some(frame)) =
            (request, caller.trace)
        {
            let (is_halt, waker) = (matches!(request, Request::Halt), host.waker);
            let (status, wanted) = self.__traced(
                ctx,
                crate::protocol::trace::TracedCall {
                    is_halt,
                    waker,
                    frame,
                },
            );
            if let Some(due) = due {
                *due = Due::min(*due, wanted);
            }
            return status;
        }
        match (request, due) {
            (Request::Start | Request::Tick, Some(due)) => {
                let (status, wanted) = self.tick_hosted(ctx, host);
                *due = Due::min(*due, wanted);
                return status;
            }
            (Request::Start | Request::Tick, None) => {
                return match host.observer {
                    Some(observer) => self.tick_with(ctx, observer),
                    None => self.tick(ctx),
                };
            }
            (Request::Halt, _) => match host.observer {
                Some(observer) => self.halt_with(ctx, observer),
                None => self.halt(ctx),
            },
            (Request::KeepUp { through_pointers }, due) => {
                let wanted = self.__keep_up(ctx, through_pointers);
                if let Some(due) = due {
                    *due = Due::min(*due, wanted);
                }
            }
            (Request::Upkeep(upkeep), _) => self.__upkeep(Some(ctx), upkeep),
            _ => return self.answer_alone(TypeOf::UNKNOWN, request),
        }
        Status::Success
    }

    #[cfg_attr(optimized, inline(always))]
    #[cfg_attr(not(optimized), inline)]
    fn answer_alone(&mut self, _: TypeOf<C>, request: Request) -> Status {
        match request {
            Request::NeedsContext => running_if(self.__needs_context()),
            Request::MayStopSlowly => running_if(self.__may_stop_slowly()),
            Request::Upkeep(upkeep) => {
                self.__upkeep(None, upkeep);
                Status::Success
            }
            _ => {
                debug_assert!(
                    matches!(request, Request::HasStopped),
                    "a subtree was called without its context"
                );
                running_if(self.is_running())
            }
        }
    }

    fn walk(&self, _: TypeOf<C>, visit: &mut Visitor<'_>) {
        Behavior::walk(self, visit);
    }

    fn tell<L: Listener>(&self, _: TypeOf<C>) {
        self.__tell::<L>();
    }

    fn is_busy(&self, _: TypeOf<C>, is_slow: bool) -> bool {
        self.__has_a_place() || is_slow && self.is_running()
    }
}

/// A subtree of the expression form, with the closure that builds its view and calls it.
#[derive(Clone, Copy)]
pub struct Viewed<B, View, F> {
    pub tree: B,
    /// A [`TypeOf`].
    pub view: View,
    pub send: F,
}

/// Only generated code holds a `Viewed`, and calls it through [`Subtree`].
impl<C: ?Sized, V: ?Sized, B: Behavior<V>, F> Behavior<C> for Viewed<B, TypeOf<V>, F>
where
    F: FnMut(&mut C, &mut B, Request, Caller<'_>) -> Status,
{
    #[cfg_attr(optimized, inline(always))]
    #[cfg_attr(not(optimized), inline)]
    fn tick(&mut self, ctx: &mut C) -> Status {
        (self.send)(ctx, &mut self.tree, Request::Tick, Caller::plain())
    }

    #[cfg_attr(optimized, inline(always))]
    #[cfg_attr(not(optimized), inline)]
    fn halt(&mut self, ctx: &mut C) {
        (self.send)(ctx, &mut self.tree, Request::Halt, Caller::plain());
    }

    fn reset(&mut self, ctx: &mut C) {
        self.__upkeep(Some(ctx), Upkeep::Forget);
    }

    fn is_running(&self) -> bool {
        self.tree.is_running()
    }

    fn tick_with(&mut self, ctx: &mut C, observer: &mut AnyObserver<'_>) -> Status {
        (self.send)(
            ctx,
            &mut self.tree,
            Request::Tick,
            Caller::observed(observer),
        )
    }

    fn halt_with(&mut self, ctx: &mut C, observer: &mut AnyObserver<'_>) {
        (self.send)(
            ctx,
            &mut self.tree,
            Request::Halt,
            Caller::observed(observer),
        );
    }

    #[cfg_attr(optimized, inline(always))]
    #[cfg_attr(not(optimized), inline)]
    fn tick_hosted(&mut self, ctx: &mut C, host: Host<'_>) -> (Status, Due) {
        let mut due = Due::OnChange;
        let caller = Caller::hosted(host, &mut due);
        ((self.send)(ctx, &mut self.tree, Request::Tick, caller), due)
    }

    #[cfg(feature = "trace")]
    #[inline(always)]
    fn __traced(
        &mut self,
        ctx: &mut C,
        call: crate::protocol::trace::TracedCall<'_>,
    ) -> (Status, Due) {
        let (mut due, waker, observer) = (Due::OnChange, call.waker, None);
        let request = if call.is_halt {
            Request::Halt
        } else {
            Request::Tick
        };
        let caller = Caller {
            trace: Some(call.frame),
            ..Caller::hosted(Host { waker, observer }, &mut due)
        };
        ((self.send)(ctx, &mut self.tree, request, caller), due)
    }

    fn walk(&self, visit: &mut Visitor<'_>) {
        Behavior::walk(&self.tree, visit);
    }

    fn __needs_context(&mut self) -> bool {
        self.tree.__needs_context()
    }

    #[inline(always)]
    fn __may_stop_slowly(&mut self) -> bool {
        self.tree.__may_stop_slowly()
    }

    #[inline(always)]
    fn __keep_up(&mut self, ctx: &mut C, through_pointers: bool) -> Due {
        let mut due = Due::OnChange;
        let (request, caller) = (
            Request::KeepUp { through_pointers },
            Caller::hosted(Host::new(), &mut due),
        );
        (self.send)(ctx, &mut self.tree, request, caller);
        due
    }

    fn __tell<L: Listener>(&self) {
        self.tree.__tell::<L>();
    }

    fn __upkeep(&mut self, ctx: Option<&mut C>, upkeep: Upkeep) {
        match ctx {
            Some(ctx) => {
                (self.send)(
                    ctx,
                    &mut self.tree,
                    Request::Upkeep(upkeep),
                    Caller::plain(),
                );
            }
            None => self.tree.__upkeep(None, upkeep),
        }
    }
}

/// Does the upkeep of a subtree, and gives it the context only if it needs one.
#[inline]
pub fn keep_up<C: ?Sized>(
    ctx: &mut Option<&mut C>,
    upkeep: Upkeep,
    mut ask: impl FnMut(Option<&mut C>, Request) -> Status,
) {
    let is_needed = ask(None, Request::NeedsContext) == Status::Running;
    ask(
        ctx.as_deref_mut().filter(|_| is_needed),
        Request::Upkeep(upkeep),
    );
}
