//! A tree for each goal, run one after another.

use std::collections::VecDeque;
use std::time::Duration;

use bt_runtime::{Behavior, Due, Host, Observer, Status, Visit};
use serde::{Deserialize, Serialize};

use crate::action::protocol::{GoalId, State};
use crate::{ActionServer, ActionType};

/// How a tree is made from a goal, and what its client is told. A [`Serve`] calls these.
pub trait ServedTree<C: ?Sized>: Behavior<C> + Sized {
    /// The ROS 2 action.
    type Type: ActionType;

    /// The server, which must always be the same one.
    fn server(ctx: &C) -> &ActionServer<Self::Type>;

    /// The tree that will carry out `goal`, or `None` to reject it.
    ///
    /// An earlier goal may still be running, so keep what this one needs in the tree's parameters.
    fn accept(ctx: &mut C, goal: <Self::Type as ActionType>::Goal) -> Option<Self>;

    /// What to tell the client, after each tick that leaves the tree running.
    fn feedback(&self, ctx: &mut C) -> Option<<Self::Type as ActionType>::Feedback> {
        let _ = ctx;
        None
    }

    /// The goal's result. The tree is at rest by now, and may never have been ticked.
    fn result(&self, ctx: &mut C, end: GoalEnd) -> <Self::Type as ActionType>::Result;
}

/// How a served goal ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum GoalEnd {
    /// Its tree succeeded or was skipped, and so the goal succeeds.
    Succeeded,
    /// Its tree failed, and so the goal is aborted.
    Failed,
    /// A client cancelled it.
    Canceled,
    /// The [`Serve`] was halted, as for a shutdown, and so the goal is aborted.
    Halted,
}

/// Serves an action: it makes a tree `T` for each goal, and runs them in the order that they came.
///
/// It is a tree that never has a result. A cancel halts that goal's tree, and the goal ends once the
/// tree is at rest. Halting the `Serve` does that to all. It can be saved if `T` can, and then goes
/// on with its goals after a restart.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Serve<T> {
    /// Only the first has been ticked.
    jobs: VecDeque<Job<T>>,
    is_serving: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Job<T> {
    goal: GoalId,
    tree: T,
    /// How the goal ends once its tree is at rest.
    end: Option<GoalEnd>,
}

impl<T> Serve<T> {
    /// One that has no goals.
    #[must_use]
    pub const fn new() -> Self {
        Self {
            jobs: VecDeque::new(),
            is_serving: false,
        }
    }

    /// Tells the server of each goal, which is news after a restart, and learns of cancels.
    fn compare_notes<A: ActionType>(&mut self, server: &ActionServer<A>) {
        let mut desk = server.desk();
        desk.is_open = true;
        for job in &mut self.jobs {
            if desk.admit(job.goal).state == State::Canceling {
                job.end.get_or_insert(GoalEnd::Canceled);
            }
        }
    }

    fn accept_goals<C: ?Sized>(&mut self, server: &ActionServer<T::Type>, ctx: &mut C)
    where
        T: ServedTree<C>,
    {
        // The desk is not kept locked, since `accept` may ask the server how many goals it has.
        let next_application = || server.desk().next_application();
        while let Some((application, goal)) = next_application() {
            let tree = T::accept(ctx, goal);
            server.desk().decide(&application, tree.is_some());
            self.jobs.extend(tree.map(|tree| Job {
                goal: application.id,
                tree,
                end: None,
            }));
        }
    }

    /// Halts the tree of each goal that is to end, and ends those that are at rest.
    fn wind_down<C: ?Sized>(
        &mut self,
        server: &ActionServer<T::Type>,
        ctx: &mut C,
        mut halt: impl FnMut(&mut T, &mut C),
    ) where
        T: ServedTree<C>,
    {
        self.jobs.retain_mut(|job| {
            let Some(end) = job.end else { return true };
            halt(&mut job.tree, ctx);
            if job.tree.is_running() {
                return true;
            }
            job.report(server, ctx, end);
            false
        });
    }

    fn stop_serving<C: ?Sized>(&mut self, ctx: &mut C, halt: impl FnMut(&mut T, &mut C))
    where
        T: ServedTree<C>,
    {
        if !self.is_serving && self.jobs.is_empty() {
            return;
        }
        let server = T::server(ctx).clone();
        self.is_serving = false;
        self.compare_notes(&server);
        server.desk().reject_applications();
        for job in &mut self.jobs {
            job.end.get_or_insert(GoalEnd::Halted);
        }
        self.wind_down(&server, ctx, halt);
        server.worker.ring();
    }
}

impl<T> Job<T> {
    fn report<C: ?Sized>(&self, server: &ActionServer<T::Type>, ctx: &mut C, end: GoalEnd)
    where
        T: ServedTree<C>,
    {
        let state = match end {
            GoalEnd::Succeeded => State::Succeeded,
            GoalEnd::Canceled => State::Canceled,
            GoalEnd::Failed | GoalEnd::Halted => State::Aborted,
        };
        let result = self.tree.result(ctx, end);
        server
            .desk()
            .end(self.goal, state, &result, server.worker.now());
    }
}

impl<T> Default for Serve<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<C: ?Sized, T: ServedTree<C>> Behavior<C> for Serve<T> {
    fn tick(&mut self, ctx: &mut C) -> Status {
        self.tick_hosted(ctx, Host::new()).0
    }

    fn tick_with(&mut self, ctx: &mut C, observer: &mut dyn Observer) -> Status {
        self.tick_hosted(ctx, Host::new().observer(observer)).0
    }

    fn tick_hosted(&mut self, ctx: &mut C, mut host: Host<'_>) -> (Status, Due) {
        let server = T::server(ctx).clone();
        self.is_serving = true;
        self.compare_notes(&server);
        self.accept_goals(&server, ctx);
        self.wind_down(&server, ctx, |tree, ctx| match host.given_observer() {
            Some(observer) => tree.halt_with(ctx, observer),
            None => tree.halt(ctx),
        });

        let mut due = if self.jobs.is_empty() {
            Due::OnChange
        } else {
            Due::NextTick
        };
        if let Some(job) = self.jobs.front_mut().filter(|job| job.end.is_none()) {
            server.desk().execute(job.goal);
            let (status, wanted) = job.tree.tick_hosted(ctx, host);
            if status == Status::Running {
                due = wanted;
                if let Some(feedback) = job.tree.feedback(ctx) {
                    server.desk().feedback(job.goal, &feedback);
                }
            } else {
                job.report(
                    &server,
                    ctx,
                    if status == Status::Failure {
                        GoalEnd::Failed
                    } else {
                        GoalEnd::Succeeded
                    },
                );
                self.jobs.pop_front();
            }
        }
        if server.desk().has_mail() {
            server.worker.ring();
        }
        (
            Status::Running,
            if server.worker.wakes_host() {
                due
            } else {
                Due::NextTick
            },
        )
    }

    fn halt(&mut self, ctx: &mut C) {
        self.stop_serving(ctx, T::halt);
    }

    fn halt_with(&mut self, ctx: &mut C, observer: &mut dyn Observer) {
        self.stop_serving(ctx, |tree, ctx| tree.halt_with(ctx, observer));
    }

    /// Each goal has a new tree, so there is nothing to forget.
    fn reset(&mut self, ctx: &mut C) {
        self.halt(ctx);
    }

    fn is_running(&self) -> bool {
        self.is_serving || !self.jobs.is_empty()
    }

    fn after_restart(&mut self, ctx: &mut C, then: Duration, now: Duration) {
        for job in &mut self.jobs {
            job.tree.after_restart(ctx, then, now);
        }
    }

    fn walk(&self, visit: &mut dyn FnMut(Visit<'_>)) {
        if let Some(job) = self.jobs.front() {
            job.tree.walk(visit);
        }
    }

    fn __tell<L: bt_runtime::__private::facts::Listener>(&self) {
        if let Some(job) = self.jobs.front() {
            job.tree.__tell::<L>();
        }
    }

    fn __keep_up(&mut self, ctx: &mut C, through_pointers: bool) -> Due {
        let first = self.jobs.front_mut();
        first.map_or(Due::OnChange, |job| {
            job.tree.__keep_up(ctx, through_pointers)
        })
    }
}
