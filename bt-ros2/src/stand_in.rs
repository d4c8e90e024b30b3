//! A network inside the process, for testing trees with no ROS.
//!
//! Its nodes are ordinary [`Ros`] nodes, and run the code that they would on a robot. They live on
//! tokio's time, so with that paused a test of an hour's mission is over at once.
//!
//! | To play | Use |
//! |---|---|
//! | An action's server | [`Network::action_server`], with a [`Plan`] for each goal |
//! | A service | [`Network::service`] |
//! | A sensor, or an operator | Another [`Network::node`] |
//! | An outage, or a crash | [`Network::cut_off`] or [`Server::vanish`] |

mod hub;
mod plan;
mod ports;
mod script;

use std::fmt;
use std::ops::ControlFlow::Continue;
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub use plan::{Event, Plan};

use self::hub::Hub;
use self::ports::Member;
use self::script::{ActionScript, Log, ServiceScript};
use crate::parameters::Parameters;
use crate::worker::{Worker, lock};
use crate::{ActionType, Error, Parameter, Ros, ServiceType};

/// The network. Clones share it.
///
/// There are no definitions to compare a type with, so the first use of a name defines it.
#[derive(Clone, Default)]
pub struct Network {
    hub: Arc<Mutex<Hub>>,
    parameters: Arc<Mutex<Parameters>>,
}

impl Network {
    /// One that has no nodes.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives a parameter to every node that is made from now on.
    pub fn set_parameter(&self, name: &str, value: impl Into<Parameter>) {
        lock(&self.parameters).0.insert(name.into(), value.into());
    }

    /// A node, which does its talking in a task of tokio's. So a test must await between ticks, as
    /// `bt-tokio` does.
    ///
    /// # Errors
    ///
    /// If a name is not valid, or there is no tokio runtime.
    pub fn node(&self, namespace: &str, name: &str) -> Result<Ros, Error> {
        let runtime = tokio::runtime::Handle::try_current().map_err(|_| {
            Error::Middleware("the stand-in network needs a tokio runtime, as in `#[tokio::test(start_paused = true)]`".into())
        })?;
        let member = Member::join(&self.hub, namespace, name)?;
        let bell = Arc::clone(&member.peer);
        let (worker, mut rounds) = Worker::new(Arc::new(member));
        runtime.spawn(async move {
            while let Continue(alarm) = rounds.serve() {
                match alarm {
                    Some(alarm) => drop(tokio::time::timeout_at(alarm.into(), bell.rung()).await),
                    None => bell.rung().await,
                }
            }
        });
        Ok(Ros::on(worker, lock(&self.parameters).clone()))
    }

    /// Parts `node` from the others, and loses whatever is sent meanwhile. To play a crash, do this
    /// before you drop the node, so that its cancels are lost.
    pub fn cut_off(&self, node: &Ros) {
        lock(&self.hub).set_reachable(&**node.worker().transport(), false);
    }

    /// Ends the outage of a node that was cut off.
    pub fn reconnect(&self, node: &Ros) {
        lock(&self.hub).set_reachable(&**node.worker().transport(), true);
    }

    /// A server of the action `name`, which asks `plan` what to do with each goal.
    ///
    /// # Errors
    ///
    /// As for [`node`](Self::node), or if the type differs from an earlier one of its name.
    pub fn action_server<A: ActionType>(
        &self,
        name: &str,
        plan: impl FnMut(&A::Goal) -> Plan<A> + Send + 'static,
    ) -> Result<Server<(Event, A::Goal)>, Error> {
        let server = self.server()?;
        let script = ActionScript::new(&server.node, name, Box::new(plan), &server.log)?;
        server.node.worker().adopt(script);
        Ok(server)
    }

    /// A server of the service `name`. `respond` gives each response, and the time that it takes.
    ///
    /// # Errors
    ///
    /// As for [`action_server`](Self::action_server).
    pub fn service<S: ServiceType>(
        &self,
        name: &str,
        respond: impl FnMut(&S::Request) -> (S::Response, Duration) + Send + 'static,
    ) -> Result<Server<S::Request>, Error> {
        let server = self.server()?;
        let script = ServiceScript::<S>::new(&server.node, name, Box::new(respond), &server.log)?;
        server.node.worker().adopt(script);
        Ok(server)
    }

    fn server<E>(&self) -> Result<Server<E>, Error> {
        Ok(Server {
            network: self.clone(),
            node: self.node("/", "stand_in")?,
            log: Log::default(),
        })
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Network").finish_non_exhaustive()
    }
}

/// A server on the network, whose log has entries of the type `E`. Dropping it kills it, and it
/// tells nobody.
#[derive(Debug)]
#[must_use = "a server that is dropped is gone"]
pub struct Server<E> {
    network: Network,
    node: Ros,
    log: Log<E>,
}

impl<E> Server<E> {
    /// What has happened so far, in order: to each goal of an action, or each request to a service.
    #[must_use]
    pub fn log(&self) -> Vec<E>
    where
        E: Clone,
    {
        lock(&self.log).clone()
    }

    /// Cuts the server off. It goes on with its goals, as a real one would in an outage.
    pub fn vanish(&self) {
        self.network.cut_off(&self.node);
    }

    /// Ends the outage.
    pub fn reappear(&self) {
        self.network.reconnect(&self.node);
    }
}

impl<G> Server<(Event, G)> {
    /// How many times `event` is in the log.
    #[must_use]
    pub fn count(&self, event: Event) -> usize {
        lock(&self.log)
            .iter()
            .filter(|(logged, _)| *logged == event)
            .count()
    }
}

impl<E> Drop for Server<E> {
    fn drop(&mut self) {
        self.vanish();
    }
}
