//! The server side of a ROS 2 action.
//!
//! | Module | Knows |
//! |---|---|
//! | `serve` | The trees, one for each goal, and the context. |
//! | `desk` | The goals and their states, and the replies that are owed. |
//! | `link` | The network. |

pub(crate) mod desk;
mod link;
mod serve;

use std::fmt;
use std::marker::PhantomData;
use std::sync::{Arc, Mutex, MutexGuard};

pub use serve::{GoalEnd, Serve, ServedTree};

use self::desk::Desk;
use self::link::Link;
use crate::action::protocol::Parts;
use crate::worker::{Worker, lock};
use crate::{ActionType, Error, Ros};

/// The server of an action, whose goals a [`Serve`] runs.
///
/// [`Ros::action_server`] makes one, and clones share it. Dropping the last clone aborts the goals
/// that have not ended.
pub struct ActionServer<A> {
    desk: Arc<Mutex<Desk>>,
    worker: Arc<Worker>,
    action: PhantomData<fn(A)>,
}

impl<A: ActionType> ActionServer<A> {
    pub(crate) fn new(ros: &Ros, name: &str) -> Result<Self, Error> {
        let worker = Arc::clone(ros.worker());
        let desk = open_desk::<A>(ros, name)?;
        Ok(Self {
            desk,
            worker,
            action: PhantomData,
        })
    }

    /// How many goals have been accepted and have not ended, the running one included.
    #[must_use]
    pub fn goal_count(&self) -> usize {
        self.desk().active_count()
    }

    fn desk(&self) -> MutexGuard<'_, Desk> {
        lock(&self.desk)
    }
}

/// A desk that the node's worker serves for as long as the caller keeps it.
pub(crate) fn open_desk<A: ActionType>(ros: &Ros, name: &str) -> Result<Arc<Mutex<Desk>>, Error> {
    let parts = Parts::checked::<A>(ros.worker(), name)?;
    let desk = Arc::new(Mutex::new(Desk::new(
        parts.name.clone(),
        parts.result_shape.clone(),
    )));
    let link = Link::new(ros, &parts, Arc::clone(&desk))?;
    ros.worker().adopt(link);
    Ok(desk)
}

impl<A> Clone for ActionServer<A> {
    fn clone(&self) -> Self {
        Self {
            desk: Arc::clone(&self.desk),
            worker: Arc::clone(&self.worker),
            action: PhantomData,
        }
    }
}

impl<A> fmt::Debug for ActionServer<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ActionServer")
            .field(&lock(&self.desk).name)
            .finish()
    }
}
