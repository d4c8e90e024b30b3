use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, Weak};

use super::ledger::Ledger;
use super::link::Link;
use super::protocol::Parts;
use crate::worker::{Worker, lock};
use crate::{ActionType, Error, Reason, Timeouts};

/// The connection to one action's server, for any number of [`ActionLeaf`](crate::ActionLeaf)s.
///
/// [`Ros::action_client`](crate::Ros::action_client) makes one, and clones share it. Dropping the
/// last clone cancels its goals, and waits up to a second for the server to answer.
pub struct ActionClient<A: ActionType>(Arc<Client<A>>);

struct Client<A: ActionType> {
    ledger: Arc<Mutex<Ledger<A>>>,
    name: String,
    worker: Arc<Worker>,
}

/// A client of any action, as the node that is dropped sees it.
pub(crate) trait Cancellable: Send + Sync {
    fn cancel_all(&self);
    fn owes_cancel(&self) -> bool;
}

impl<A: ActionType> ActionClient<A> {
    pub(crate) fn new(worker: &Arc<Worker>, name: &str, timeouts: Timeouts) -> Result<Self, Error> {
        let parts = Parts::checked::<A>(worker, name)?;
        let name = parts.name.clone();
        let ledger = Arc::new(Mutex::new(Ledger::new(timeouts, worker.now())));
        worker.adopt(Link::new(worker.transport(), parts, Arc::clone(&ledger))?);
        Ok(Self(Arc::new(Client {
            ledger,
            name,
            worker: Arc::clone(worker),
        })))
    }

    /// Whether a server has been found and has answered.
    #[must_use]
    pub fn has_server(&self) -> bool {
        self.ledger().is_connected()
    }

    /// Why the latest run on this client failed. It is `None` again once another run starts.
    ///
    /// Where leaves share the client and run at once, use
    /// [`RosAction::failed`](crate::RosAction::failed) to tell them apart.
    #[must_use]
    pub fn last_failure(&self) -> Option<Reason> {
        self.ledger().last_failure
    }

    /// Whether a goal may still be running although its leaf is done with it, as after
    /// [`Timeouts::stop`]. Meanwhile this client sends no new goal.
    ///
    /// It turns false when a server says that each such goal is over, or does not know it.
    #[must_use]
    pub fn has_unconfirmed_goal(&self) -> bool {
        self.ledger().has_strays()
    }

    pub(super) fn ledger(&self) -> MutexGuard<'_, Ledger<A>> {
        lock(&self.0.ledger)
    }

    pub(super) fn worker(&self) -> &Worker {
        &self.0.worker
    }

    pub(crate) fn downgrade(&self) -> Weak<dyn Cancellable> {
        Arc::<Client<A>>::downgrade(&self.0)
    }
}

impl<A: ActionType> Cancellable for Client<A> {
    fn cancel_all(&self) {
        lock(&self.ledger).call_off_all(self.worker.now());
    }

    fn owes_cancel(&self) -> bool {
        lock(&self.ledger).owes_cancel()
    }
}

impl<A: ActionType> Drop for Client<A> {
    fn drop(&mut self) {
        self.cancel_all();
        self.worker.wait_briefly(|| !self.owes_cancel());
    }
}

impl<A: ActionType> Clone for ActionClient<A> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<A: ActionType> fmt::Debug for ActionClient<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ActionClient").field(&self.0.name).finish()
    }
}
