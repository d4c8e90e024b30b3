use std::ffi::OsString;
use std::sync::{Arc, Mutex, Weak};
use std::task::Waker;
use std::{env, fmt};

use serde::de::DeserializeOwned;

use crate::action::Cancellable;
use crate::parameters::Parameters;
use crate::rcl::Rcl;
use crate::worker::{Worker, lock};
use crate::{
    ActionClient, ActionServer, ActionType, Error, MessageType, Publisher, Qos, Queue, RosClock,
    ServiceClient, ServiceType, Subscription, Timeouts,
};

/// A ROS 2 node, which makes the clients that a tree's context holds.
///
/// A name that does not begin with `/` is relative to the node's namespace, and every name is
/// remapped. Dropping the last clone cancels the goals that are running. The clients go on working,
/// and the node leaves the network with the last of them.
#[derive(Clone)]
pub struct Ros(Arc<Node>);

struct Node {
    worker: Arc<Worker>,
    parameters: Parameters,
    action_clients: Mutex<Vec<Weak<dyn Cancellable>>>,
}

/// What [`Ros::with_options`] takes in place of the process's arguments and `ROS_DOMAIN_ID`.
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    pub(crate) args: Vec<OsString>,
    pub(crate) domain: Option<u8>,
}

impl Options {
    /// The process's own arguments and domain.
    pub fn new() -> Self {
        Self {
            args: env::args_os().collect(),
            domain: None,
        }
    }

    /// A command line. What comes before `--ros-args` in it is passed over.
    pub fn args(self, args: impl IntoIterator<Item: Into<OsString>>) -> Self {
        Self {
            args: args.into_iter().map(Into::into).collect(),
            ..self
        }
    }

    /// The domain to join.
    pub fn domain(self, domain: u8) -> Self {
        Self {
            domain: Some(domain),
            ..self
        }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}

impl Ros {
    /// Joins the network as any ROS 2 node does: it obeys `--ros-args` on the command line, and
    /// ROS 2's environment variables. `namespace` is `/`, or such as `/robot1`.
    ///
    /// # Errors
    ///
    /// If ROS 2 is not set up or is not a known release, or if a name or an argument is not valid.
    pub fn new(namespace: &str, name: &str) -> Result<Self, Error> {
        Self::with_options(namespace, name, &Options::new())
    }

    /// As [`new`](Self::new), with your own arguments or domain.
    ///
    /// # Errors
    ///
    /// As for [`new`](Self::new).
    pub fn with_options(namespace: &str, name: &str, options: &Options) -> Result<Self, Error> {
        let rcl = Arc::new(Rcl::new(namespace, name, options)?);
        let parameters = rcl.parameters()?;
        let worker = Worker::on_thread(rcl.clone(), move |alarm| rcl.sleep(alarm))?;
        Ok(Self::on(worker, parameters))
    }

    pub(crate) fn on(worker: Worker, parameters: Parameters) -> Self {
        Self(Arc::new(Node {
            worker: Arc::new(worker),
            parameters,
            action_clients: Mutex::default(),
        }))
    }

    pub(crate) fn worker(&self) -> &Arc<Worker> {
        &self.0.worker
    }

    /// The node's name with its namespace, after remapping.
    #[must_use]
    pub fn name(&self) -> &str {
        self.worker().transport().node_name()
    }

    /// The value that the command line or a parameter file gives to `name`, or else `default`.
    ///
    /// # Errors
    ///
    /// If the value is not a `T`.
    pub fn parameter<T: DeserializeOwned>(&self, name: &str, default: T) -> Result<T, Error> {
        Ok(self.0.parameters.get(name)?.unwrap_or(default))
    }

    /// Wakes `host` whenever something that a leaf reads from this node's clients has changed.
    ///
    /// The tree then need not wait for its next beat. Until this is called, a running
    /// [`ActionLeaf`](crate::ActionLeaf) asks for every tick.
    pub fn wake_on_change(&self, host: impl Into<Waker>) {
        self.worker().set_host(host.into());
    }

    /// A client of the action `name`.
    ///
    /// # Errors
    ///
    /// If `name` is not valid, or the type is not installed or differs from its definition. So it is
    /// for the methods below.
    pub fn action_client<A: ActionType>(
        &self,
        name: &str,
        timeouts: Timeouts,
    ) -> Result<ActionClient<A>, Error> {
        let client = ActionClient::new(self.worker(), name, timeouts)?;
        let mut clients = lock(&self.0.action_clients);
        clients.retain(|client| client.strong_count() > 0);
        clients.push(client.downgrade());
        Ok(client)
    }

    /// The server of the action `name`, for a [`Serve`](crate::Serve).
    ///
    /// # Errors
    ///
    /// As for [`action_client`](Self::action_client).
    pub fn action_server<A: ActionType>(&self, name: &str) -> Result<ActionServer<A>, Error> {
        ActionServer::new(self, name)
    }

    /// A client of the service `name`.
    ///
    /// # Errors
    ///
    /// As for [`action_client`](Self::action_client).
    pub fn service_client<S: ServiceType>(
        &self,
        name: &str,
        timeouts: Timeouts,
    ) -> Result<ServiceClient<S>, Error> {
        ServiceClient::new(self.worker(), name, timeouts)
    }

    /// A reliable publisher with a history of 10, which is ROS 2's default.
    ///
    /// # Errors
    ///
    /// As for [`action_client`](Self::action_client).
    pub fn publisher<M: MessageType>(&self, topic: &str) -> Result<Publisher<M>, Error> {
        self.publisher_with(topic, Qos::reliable())
    }

    /// A publisher with this quality of service.
    ///
    /// # Errors
    ///
    /// As for [`action_client`](Self::action_client).
    pub fn publisher_with<M: MessageType>(
        &self,
        topic: &str,
        qos: Qos,
    ) -> Result<Publisher<M>, Error> {
        Publisher::new(self.worker(), topic, qos)
    }

    /// A subscription that hears a reliable publisher reliably, and a best-effort one too.
    ///
    /// # Errors
    ///
    /// As for [`action_client`](Self::action_client).
    pub fn subscription<M: MessageType>(&self, topic: &str) -> Result<Subscription<M>, Error> {
        Subscription::new(self.worker(), topic, None)
    }

    /// A subscription with this quality of service, as a latched topic needs.
    ///
    /// # Errors
    ///
    /// As for [`action_client`](Self::action_client).
    pub fn subscription_with<M: MessageType>(
        &self,
        topic: &str,
        qos: Qos,
    ) -> Result<Subscription<M>, Error> {
        Subscription::new(self.worker(), topic, Some(qos))
    }

    /// A subscription that keeps every message of the topic's reliable publishers until it is taken.
    ///
    /// # Errors
    ///
    /// As for [`action_client`](Self::action_client).
    pub fn queue<M: MessageType>(&self, topic: &str) -> Result<Queue<M>, Error> {
        Queue::new(self.worker(), topic)
    }

    /// A clock that follows the topic `/clock` if the parameter `use_sim_time` is true, and the
    /// machine's otherwise.
    ///
    /// # Errors
    ///
    /// If `use_sim_time` is not a `bool`, or ROS 2 fails.
    pub fn clock(&self) -> Result<RosClock, Error> {
        RosClock::new(self.worker(), self.parameter("use_sim_time", false)?)
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        let clients: Vec<_> = lock(&self.action_clients)
            .iter()
            .filter_map(Weak::upgrade)
            .collect();
        for client in &clients {
            client.cancel_all();
        }
        self.worker
            .wait_briefly(|| !clients.iter().any(|client| client.owes_cancel()));
    }
}

impl fmt::Debug for Ros {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Ros").field(&self.name()).finish()
    }
}
