use bt_runtime::{Action, Due, SlowStop, Status};
use serde::{Deserialize, Serialize};

use super::ending::{Ending, Outcome};
use super::run::Offer;
use super::ticket::Ticket;
use crate::{ActionClient, ActionType, Reason, Stop};

/// How a leaf makes its goal from the context `C`, and where the server's answers go.
///
/// Every method is called from a tick or a halt, on the tree's thread. A run ends in exactly one of
/// [`succeeded`](Self::succeeded), [`succeeded_without_result`](Self::succeeded_without_result),
/// [`failed`](Self::failed) and [`stopped`](Self::stopped).
pub trait RosAction<C: ?Sized> {
    /// The ROS 2 action.
    type Type: ActionType;

    /// The client, which must be the same one throughout a run.
    fn client<'c>(&self, ctx: &'c C) -> &'c ActionClient<Self::Type>;

    /// The goal that a run starts with.
    fn goal(&mut self, ctx: &mut C) -> GoalOf<Self, C>;

    /// A goal to take the place of the current one. It is asked for on each tick once the server has
    /// accepted that one, and must change nothing that other leaves read when it gives `None`.
    ///
    /// The new goal is sent first and the old one cancelled afterwards, so that a server such as
    /// Nav2's changes course without stopping.
    fn new_goal(&mut self, ctx: &mut C) -> Option<GoalOf<Self, C>> {
        let _ = ctx;
        None
    }

    /// The latest feedback on the current goal, if there has been any since the last tick.
    fn feedback(&mut self, ctx: &mut C, feedback: <Self::Type as ActionType>::Feedback) {
        let _ = (ctx, feedback);
    }

    /// The goal has succeeded. Returns whether the leaf does too.
    fn succeeded(&mut self, ctx: &mut C, result: ResultOf<Self, C>) -> bool {
        let _ = (ctx, result);
        true
    }

    /// The goal succeeded while this process was down or cut off, so long ago that the server no
    /// longer keeps the result. Returns whether the leaf succeeds.
    fn succeeded_without_result(&mut self, ctx: &mut C) -> bool {
        let _ = ctx;
        true
    }

    /// The leaf fails. A goal that was aborted or cancelled has a result, which is where Nav2 puts
    /// its error code.
    fn failed(&mut self, ctx: &mut C, reason: Reason, result: Option<ResultOf<Self, C>>) {
        let _ = (ctx, reason, result);
    }

    /// The leaf was halted, and is no longer stopping.
    fn stopped(&mut self, ctx: &mut C, stop: Stop, result: Option<ResultOf<Self, C>>) {
        let _ = (ctx, stop, result);
    }
}

type GoalOf<T, C> = <<T as RosAction<C>>::Type as ActionType>::Goal;
type ResultOf<T, C> = <<T as RosAction<C>>::Type as ActionType>::Result;

/// An action whose run is a goal on a ROS 2 server. Write it as `action(.., slow_stop)`.
///
/// A halt cancels the goal, and the leaf is stopping until the server says that the goal is over.
///
/// Beside `T`, the leaf holds only its goal's identifier, so it can be saved. A goal goes out on the
/// tick after the one that made it, so a host that saves after each tick never loses one. After a
/// restart the leaf cancels that goal, and sends a new one only if the old one has not succeeded.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct ActionLeaf<T> {
    action: T,
    goal: Option<Ticket>,
    /// Whether the last tick left the context as it was.
    #[serde(skip)]
    was_quiet: bool,
}

impl<T> ActionLeaf<T> {
    /// An idle leaf.
    pub const fn new(action: T) -> Self {
        Self {
            action,
            goal: None,
            was_quiet: false,
        }
    }
}

// By hand, so that a restored leaf equals the saved one although `was_quiet` is not saved.
impl<T: PartialEq> PartialEq for ActionLeaf<T> {
    fn eq(&self, other: &Self) -> bool {
        self.action == other.action && self.goal == other.goal
    }
}

impl<T: Eq> Eq for ActionLeaf<T> {}

impl<T> ActionLeaf<T> {
    /// The goal that the leaf now holds goes out on its next tick, which is asked for at once.
    fn hold<A: ActionType>(&mut self, ticket: Ticket, client: &ActionClient<A>) -> Status {
        self.goal = Some(ticket);
        self.was_quiet = false;
        client.worker().wake_host();
        Status::Running
    }

    fn send_new_goal<C: ?Sized>(&mut self, ctx: &mut C) -> Status
    where
        T: RosAction<C>,
    {
        let goal = self.action.goal(ctx);
        let client = self.action.client(ctx);
        let ticket = client
            .ledger()
            .start(Offer::new(goal, client.worker().now()));
        self.hold(ticket, client)
    }

    fn take_ending<A: ActionType>(&mut self, client: &ActionClient<A>) -> Option<Ending<A>> {
        let ending = client
            .ledger()
            .take_ending(self.goal?.id, client.worker().now())?;
        self.goal = None;
        Some(ending)
    }

    fn conclude<C: ?Sized>(&mut self, ending: Ending<T::Type>, ctx: &mut C) -> Status
    where
        T: RosAction<C>,
    {
        let client = self.action.client(ctx);
        let server_is_new = client.ledger().server_is_new();
        let succeeds = match ending.into_outcome(server_is_new) {
            Outcome::StartAfresh => return self.send_new_goal(ctx),
            Outcome::OfferAgain(offer) => {
                let ticket = client.ledger().start(offer);
                return self.hold(ticket, client);
            }
            Outcome::Fail(reason, result) => {
                client.ledger().last_failure = Some(reason);
                self.action.failed(ctx, reason, result);
                false
            }
            Outcome::Succeed(result) => {
                client.ledger().last_failure = None;
                match result {
                    Some(result) => self.action.succeeded(ctx, result),
                    None => self.action.succeeded_without_result(ctx),
                }
            }
        };
        if succeeds {
            Status::Success
        } else {
            Status::Failure
        }
    }
}

impl<C: ?Sized, T: RosAction<C>> Action<C, bt_runtime::StopsSlowly> for ActionLeaf<T> {
    fn start(&mut self, ctx: &mut C) -> Status {
        let client = self.action.client(ctx);
        client.ledger().last_failure = None;
        // A leaf that still holds a goal has been restored from a save.
        let Some(ticket) = self.goal else {
            return self.send_new_goal(ctx);
        };
        let now = client.worker().now();
        client.ledger().run(ticket, now).put_in_doubt(now);
        client.worker().ring();
        self.hold(ticket, client)
    }

    fn tick(&mut self, ctx: &mut C) -> Status {
        let client = self.action.client(ctx);
        // The client does not know the run if the tree was restored without `after_restart`.
        let Some(ticket) = self
            .goal
            .as_mut()
            .filter(|ticket| client.ledger().has_run(ticket.id))
        else {
            return self.start(ctx);
        };
        let mut ledger = client.ledger();
        let run = ledger.run(*ticket, client.worker().now());
        ticket.is_unanswered = !run.current.was_accepted;
        let (id, feedback) = (ticket.id, run.feedback.take());
        let (takes_replacement, is_over) = (run.takes_replacement(), run.is_over());
        let was_held = std::mem::take(&mut run.is_held);
        drop(ledger);
        if was_held {
            client.worker().ring();
        }

        self.was_quiet = feedback.is_none();
        if let Some(feedback) = feedback {
            self.action.feedback(ctx, feedback);
        }
        if takes_replacement && let Some(goal) = self.action.new_goal(ctx) {
            let client = self.action.client(ctx);
            let ticket = client.ledger().replace(id, goal, client.worker().now());
            return self.hold(ticket, client);
        }

        // A run that has ended only since the look above is left to the next tick, so that neither
        // its last feedback nor a new goal is passed over.
        let client = self.action.client(ctx);
        match is_over.then(|| self.take_ending(client)).flatten() {
            Some(ending) => self.conclude(ending, ctx),
            None => Status::Running,
        }
    }

    fn halt(&mut self, ctx: &mut C) {
        let client = self.action.client(ctx);
        let Some(ticket) = self.goal else { return };
        let (mut ledger, now) = (client.ledger(), client.worker().now());
        let is_restored = !ledger.has_run(ticket.id);
        if ledger.run(ticket, now).wind_down(now) || is_restored {
            client.worker().ring();
        }
    }

    fn result_in_pause(&mut self, ctx: &mut C) -> Status {
        self.halt(ctx);
        let client = self.action.client(ctx);
        let is_final = |ticket: Ticket| client.ledger().must_not_repeat(ticket.id);
        match self
            .goal
            .is_some_and(is_final)
            .then(|| self.take_ending(client))
            .flatten()
        {
            Some(ending) => self.conclude(ending, ctx),
            None => Status::Running,
        }
    }

    fn next_tick_due(&self, ctx: &C) -> Due {
        if self.was_quiet && self.action.client(ctx).worker().wakes_host() {
            Due::OnChange
        } else {
            Due::NextTick
        }
    }
}

impl<C: ?Sized, T: RosAction<C>> SlowStop<C> for ActionLeaf<T> {
    fn has_stopped(&mut self, ctx: &mut C) -> bool {
        // This does nothing unless the halt was before a restart, and so is news to the client.
        self.halt(ctx);
        let client = self.action.client(ctx);
        let Some(Ticket { id, .. }) = self.goal else {
            return true;
        };
        let ending = client.ledger().take_stop(id, client.worker().now());
        if let Some(ending) = ending {
            self.goal = None;
            self.action.stopped(ctx, ending.stop(), ending.result);
        }
        self.goal.is_none()
    }
}
