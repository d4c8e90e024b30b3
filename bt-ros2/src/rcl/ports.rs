//! Publishers, subscriptions, clients and services, and waiting for them.

use std::cell::UnsafeCell;
use std::ffi::{c_char, c_int};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};
use std::{mem, ptr, thread};

use super::exit::ExitGuard;
use super::layouts::{
    self, Opaque, rcl_client_t, rcl_node_t, rcl_service_t, rcl_subscription_t, rcl_wait_set_t,
    rmw_qos_profile_t,
};
use super::library::c_name;
use super::node::{LIFECYCLE, Node};
use super::traffic::{ServiceEnd, TopicEnd};
use super::types::{self, MessageKind};
use crate::interface::TypeName;
use crate::parameters::Parameters;
use crate::transport::{NameKind, Reader, Requester, Responder, Transport, Writer};
use crate::wire::Shape;
use crate::worker::{lock, logged};
use crate::{Error, Options, Qos};

/// No event says that a server or a subscriber has been matched, so the worker looks this often.
const LONGEST_SLEEP: Duration = Duration::from_millis(100);

/// A gap this long between two of the worker's sleeps may have let other nodes give up on this one.
const SUSPENSION: Duration = Duration::from_secs(5);

/// The history is deep because DDS sends each client the replies to all the others too.
const SERVICE_QOS: Qos = Qos::reliable().depth(256);

type Init<H, O> =
    unsafe extern "C" fn(*mut H, *mut rcl_node_t, Opaque, *const c_char, *const O) -> c_int;
type Fini<H> = unsafe extern "C" fn(*mut H, *mut rcl_node_t) -> c_int;

/// A publisher, a subscription, a client or a service, whose C struct is `H`.
pub(super) struct Port<H> {
    pub(super) handle: UnsafeCell<H>,
    fini: Fini<H>,
    pub(super) node: Arc<Node>,
}

// SAFETY: `rcl` lets any thread publish. The other ports are used by the worker alone.
unsafe impl<H> Send for Port<H> {}
// SAFETY: as above.
unsafe impl<H> Sync for Port<H> {}

impl<H> Drop for Port<H> {
    fn drop(&mut self) {
        let _turn = lock(&LIFECYCLE);
        // SAFETY: the port was made on this node, and no wait set holds it.
        self.node
            .api
            .went_well(unsafe { (self.fini)(self.handle.get(), self.node.handle.get()) });
    }
}

/// The ports of one kind that the worker waits for.
struct Watched<H>(Mutex<Vec<Weak<Port<H>>>>);

impl<H> Watched<H> {
    fn add(&self, port: Arc<Port<H>>) -> Arc<Port<H>> {
        lock(&self.0).push(Arc::downgrade(&port));
        port
    }

    fn alive(&self) -> Vec<Arc<Port<H>>> {
        let mut ports = lock(&self.0);
        ports.retain(|port| port.strong_count() > 0);
        ports.iter().filter_map(Weak::upgrade).collect()
    }
}

/// A node on a real network.
pub(crate) struct Rcl {
    node: Arc<Node>,
    name: String,
    options: Options,
    last_woken: Mutex<Instant>,
    suspensions: AtomicUsize,
    subscriptions: Watched<rcl_subscription_t>,
    clients: Watched<rcl_client_t>,
    services: Watched<rcl_service_t>,
    exit: ExitGuard,
}

impl Rcl {
    pub(crate) fn new(namespace: &str, name: &str, options: &Options) -> Result<Self, Error> {
        let node = Node::new(namespace, name, options)?;
        Ok(Self {
            name: node.name(),
            node,
            options: options.clone(),
            last_woken: Mutex::new(Instant::now()),
            suspensions: AtomicUsize::new(0),
            subscriptions: Watched(Mutex::default()),
            clients: Watched(Mutex::default()),
            services: Watched(Mutex::default()),
            exit: ExitGuard::new(),
        })
    }

    pub(crate) fn parameters(&self) -> Result<Parameters, Error> {
        self.node.parameters()
    }

    /// Sleeps until something arrives, the bell rings or the alarm is due. Only the worker may.
    pub(crate) fn sleep(&self, alarm: Option<Instant>) {
        let left = alarm.map_or(LONGEST_SLEEP, |at| {
            at.saturating_duration_since(Instant::now())
        });
        if logged("rcl", self.wait(left.min(LONGEST_SLEEP))).is_none() {
            thread::sleep(LONGEST_SLEEP);
        }
        self.exit.rest_if_exiting();
        let before = mem::replace(&mut *lock(&self.last_woken), Instant::now());
        if before.elapsed() > SUSPENSION {
            self.suspensions.fetch_add(1, Relaxed);
        }
    }

    fn wait(&self, time: Duration) -> Result<(), Error> {
        let (node, api, no_index) = (&self.node, self.node.api, ptr::null_mut());
        let (subscriptions, clients, services) = (
            self.subscriptions.alive(),
            self.clients.alive(),
            self.services.alive(),
        );
        // SAFETY: the set starts zeroed, has room for all, and ends before the ports are let go.
        unsafe {
            let mut set: rcl_wait_set_t = mem::zeroed();
            let set = &raw mut set;
            api.check((api.rcl_wait_set_init)(
                set,
                subscriptions.len(),
                1,
                0,
                clients.len(),
                services.len(),
                0,
                node.context.get(),
                api.allocator(),
            ))?;
            api.went_well((api.rcl_wait_set_add_guard_condition)(
                set,
                node.bell.get(),
                no_index,
            ));
            for port in &subscriptions {
                api.went_well((api.rcl_wait_set_add_subscription)(
                    set,
                    port.handle.get(),
                    no_index,
                ));
            }
            for port in &clients {
                api.went_well((api.rcl_wait_set_add_client)(
                    set,
                    port.handle.get(),
                    no_index,
                ));
            }
            for port in &services {
                api.went_well((api.rcl_wait_set_add_service)(
                    set,
                    port.handle.get(),
                    no_index,
                ));
            }
            let waited = match (api.rcl_wait)(set, time.subsec_nanos().into()) {
                layouts::RCL_RET_TIMEOUT => Ok(()),
                code => api.check(code),
            };
            api.went_well((api.rcl_wait_set_fini)(set));
            waited
        }
    }

    /// `support` must be of the kind that `init` takes, and `H` must be valid when zeroed.
    unsafe fn open<H, O>(
        &self,
        init: Init<H, O>,
        fini: Fini<H>,
        support: Opaque,
        name: &str,
        options: &O,
    ) -> Result<Arc<Port<H>>, Error> {
        let name = c_name(name)?;
        // SAFETY: the caller vouches for the rest. The `fini` of a port that is zeroed does nothing.
        unsafe {
            let port = Arc::new(Port {
                handle: mem::zeroed(),
                fini,
                node: Arc::clone(&self.node),
            });
            let turn = lock(&LIFECYCLE);
            let code = init(
                port.handle.get(),
                self.node.handle.get(),
                support,
                name.as_ptr(),
                options,
            );
            drop(turn);
            self.node.api.check(code).map(|()| port)
        }
    }

    fn service_ends<H>(&self, ty: &TypeName, port: Arc<Port<H>>) -> Result<ServiceEnd<H>, Error> {
        let load = |part| MessageKind::load(self.node.api, &ty.part(part));
        Ok(ServiceEnd {
            port,
            request: load("Request")?,
            response: load("Response")?,
        })
    }
}

fn apply(qos: Qos, profile: &mut rmw_qos_profile_t) {
    (profile.history, profile.depth) = match qos.depth {
        Some(depth) => (layouts::RMW_QOS_POLICY_HISTORY_KEEP_LAST, depth),
        None => (layouts::RMW_QOS_POLICY_HISTORY_KEEP_ALL, 0),
    };
    profile.reliability = if qos.is_reliable {
        layouts::RMW_QOS_POLICY_RELIABILITY_RELIABLE
    } else {
        layouts::RMW_QOS_POLICY_RELIABILITY_BEST_EFFORT
    };
    profile.durability = if qos.is_latched {
        layouts::RMW_QOS_POLICY_DURABILITY_TRANSIENT_LOCAL
    } else {
        layouts::RMW_QOS_POLICY_DURABILITY_VOLATILE
    };
}

impl Transport for Rcl {
    fn node_name(&self) -> &str {
        &self.name
    }

    fn now(&self) -> Instant {
        Instant::now()
    }

    fn resolve(&self, name: &str, kind: NameKind) -> Result<String, Error> {
        self.node.resolve(name, kind)
    }

    fn definition(&self, ty: &TypeName, _: &Shape) -> Result<Shape, Error> {
        // The first look at a type links it to those that it nests, without a lock of its own.
        let _turn = lock(&LIFECYCLE);
        types::definition(ty)
    }

    fn ring(&self) {
        let api = self.node.api;
        // SAFETY: the bell is ready.
        api.went_well(unsafe { (api.rcl_trigger_guard_condition)(self.node.bell.get()) });
    }

    fn suspensions(&self) -> usize {
        self.suspensions.load(Relaxed)
    }

    fn rejoin(&self) -> Result<Box<dyn Transport>, Error> {
        // ROS 2's tools hide a node whose name begins with an underscore.
        Ok(Box::new(Self::new("/", "_rejoined", &self.options)?))
    }

    fn writer(&self, topic: &str, ty: &TypeName, qos: Qos) -> Result<Box<dyn Writer>, Error> {
        let (api, kind) = (self.node.api, MessageKind::load(self.node.api, ty)?);
        // SAFETY: the support is a message's.
        let port = unsafe {
            let mut options = (api.rcl_publisher_get_default_options)();
            apply(qos, &mut options.qos);
            self.open(
                api.rcl_publisher_init,
                api.rcl_publisher_fini,
                kind.support,
                topic,
                &options,
            )?
        };
        Ok(Box::new(TopicEnd { port, kind }))
    }

    fn reader(&self, topic: &str, ty: &TypeName, qos: Qos) -> Result<Box<dyn Reader>, Error> {
        let (api, kind) = (self.node.api, MessageKind::load(self.node.api, ty)?);
        // SAFETY: the support is a message's.
        let port = unsafe {
            let mut options = (api.rcl_subscription_get_default_options)();
            apply(qos, &mut options.qos);
            self.open(
                api.rcl_subscription_init,
                api.rcl_subscription_fini,
                kind.support,
                topic,
                &options,
            )?
        };
        Ok(Box::new(TopicEnd {
            port: self.subscriptions.add(port),
            kind,
        }))
    }

    fn requester(&self, service: &str, ty: &TypeName) -> Result<Box<dyn Requester>, Error> {
        let (api, support) = (self.node.api, types::service_support(ty)?);
        // SAFETY: the support is a service's.
        let port = unsafe {
            let mut options = (api.rcl_client_get_default_options)();
            apply(SERVICE_QOS, &mut options.qos);
            self.open(
                api.rcl_client_init,
                api.rcl_client_fini,
                support,
                service,
                &options,
            )?
        };
        Ok(Box::new(self.service_ends(ty, self.clients.add(port))?))
    }

    fn responder(&self, service: &str, ty: &TypeName) -> Result<Box<dyn Responder>, Error> {
        let (api, support) = (self.node.api, types::service_support(ty)?);
        // SAFETY: the support is a service's.
        let port = unsafe {
            let mut options = (api.rcl_service_get_default_options)();
            apply(SERVICE_QOS, &mut options.qos);
            self.open(
                api.rcl_service_init,
                api.rcl_service_fini,
                support,
                service,
                &options,
            )?
        };
        Ok(Box::new(self.service_ends(ty, self.services.add(port))?))
    }
}
