//! The C functions, and loading them.

use std::error::Error as _;
use std::ffi::{CStr, CString, OsStr, c_char, c_int};
use std::mem::ManuallyDrop;
use std::sync::OnceLock;
use std::{env, slice};

use libloading::Library;

#[allow(clippy::wildcard_imports, reason = "the signatures name nearly all")]
use super::layouts::*;
use crate::Error;
use crate::installation::find_rcl;

macro_rules! functions {
    ($(fn $name:ident($($argument:ty),*) $(-> $result:ty)?;)*) => {
        pub(super) struct Api { $(pub(super) $name: unsafe extern "C" fn($($argument),*) $(-> $result)?),* }

        impl Api {
            /// `rcl` must be of a known release.
            unsafe fn load(rcl: &Library) -> Result<Self, String> {
                // SAFETY: in such a release, these are the signatures.
                unsafe { Ok(Self { $($name: symbol(rcl, stringify!($name))?),* }) }
            }
        }
    };
}

type Text = *const c_char;
type Context = *mut rcl_context_t;
type Node = *mut rcl_node_t;
type Guard = *mut rcl_guard_condition_t;
type WaitSet = *mut rcl_wait_set_t;
type TypeSupport = Opaque;
type Message = Opaque;

functions! {
    fn rcutils_get_default_allocator() -> rcutils_allocator_t;
    fn rcutils_get_error_string() -> rcutils_error_string_t;
    fn rcutils_reset_error();
    fn rcutils_uint8_array_fini(*mut rcutils_uint8_array_t) -> c_int;
    fn rmw_serialize(Message, TypeSupport, *mut rcutils_uint8_array_t) -> c_int;
    fn rmw_deserialize(*const rcutils_uint8_array_t, TypeSupport, Message) -> c_int;

    fn rcl_init_options_init(*mut rcl_init_options_t, rcutils_allocator_t) -> c_int;
    fn rcl_init_options_set_domain_id(*mut rcl_init_options_t, usize) -> c_int;
    fn rcl_init_options_fini(*mut rcl_init_options_t) -> c_int;
    fn rcl_init(c_int, *const Text, *const rcl_init_options_t, Context) -> c_int;
    fn rcl_shutdown(Context) -> c_int;
    fn rcl_context_fini(Context) -> c_int;
    fn rcl_arguments_get_param_overrides(*const rcl_arguments_t, *mut *mut rcl_params_t) -> c_int;
    fn rcl_yaml_node_struct_fini(*mut rcl_params_t);

    fn rcl_node_get_default_options() -> rcl_node_options_t;
    fn rcl_node_init(Node, Text, Text, Context, *const rcl_node_options_t) -> c_int;
    fn rcl_node_fini(Node) -> c_int;
    fn rcl_node_get_fully_qualified_name(Node) -> Text;
    fn rcl_node_resolve_name(Node, Text, rcutils_allocator_t, bool, bool, *mut *mut c_char) -> c_int;
    fn rcl_count_services(Node, Text, *mut usize) -> c_int;

    fn rcl_guard_condition_init(Guard, Context, rcl_guard_condition_options_t) -> c_int;
    fn rcl_trigger_guard_condition(Guard) -> c_int;
    fn rcl_guard_condition_fini(Guard) -> c_int;
    fn rcl_wait_set_init(WaitSet, usize, usize, usize, usize, usize, usize, Context, rcutils_allocator_t) -> c_int;
    fn rcl_wait_set_add_guard_condition(WaitSet, Guard, *mut usize) -> c_int;
    fn rcl_wait_set_add_subscription(WaitSet, *mut rcl_subscription_t, *mut usize) -> c_int;
    fn rcl_wait_set_add_client(WaitSet, *mut rcl_client_t, *mut usize) -> c_int;
    fn rcl_wait_set_add_service(WaitSet, *mut rcl_service_t, *mut usize) -> c_int;
    fn rcl_wait(WaitSet, i64) -> c_int;
    fn rcl_wait_set_fini(WaitSet) -> c_int;

    fn rcl_publisher_get_default_options() -> rcl_publisher_options_t;
    fn rcl_publisher_init(*mut rcl_publisher_t, Node, TypeSupport, Text, *const rcl_publisher_options_t) -> c_int;
    fn rcl_publish(*mut rcl_publisher_t, Message, Opaque) -> c_int;
    fn rcl_publisher_get_subscription_count(*mut rcl_publisher_t, *mut usize) -> c_int;
    fn rcl_publisher_fini(*mut rcl_publisher_t, Node) -> c_int;

    fn rcl_subscription_get_default_options() -> rcl_subscription_options_t;
    fn rcl_subscription_init(*mut rcl_subscription_t, Node, TypeSupport, Text, *const rcl_subscription_options_t) -> c_int;
    fn rcl_take(*mut rcl_subscription_t, Message, *mut rmw_message_info_t, Opaque) -> c_int;
    fn rcl_subscription_fini(*mut rcl_subscription_t, Node) -> c_int;

    fn rcl_client_get_default_options() -> rcl_client_options_t;
    fn rcl_client_init(*mut rcl_client_t, Node, TypeSupport, Text, *const rcl_client_options_t) -> c_int;
    fn rcl_client_get_service_name(*mut rcl_client_t) -> Text;
    fn rcl_service_server_is_available(Node, *mut rcl_client_t, *mut bool) -> c_int;
    fn rcl_send_request(*mut rcl_client_t, Message, *mut i64) -> c_int;
    fn rcl_take_response(*mut rcl_client_t, *mut rmw_request_id_t, Message) -> c_int;
    fn rcl_client_fini(*mut rcl_client_t, Node) -> c_int;

    fn rcl_service_get_default_options() -> rcl_service_options_t;
    fn rcl_service_init(*mut rcl_service_t, Node, TypeSupport, Text, *const rcl_service_options_t) -> c_int;
    fn rcl_take_request(*mut rcl_service_t, *mut rmw_request_id_t, Message) -> c_int;
    fn rcl_send_response(*mut rcl_service_t, *mut rmw_request_id_t, Message) -> c_int;
    fn rcl_service_fini(*mut rcl_service_t, Node) -> c_int;
}

impl Api {
    pub(super) fn get() -> Result<&'static Self, Error> {
        static API: OnceLock<Result<Api, Error>> = OnceLock::new();
        let load = || {
            let path = find_rcl(env::var_os("AMENT_PREFIX_PATH").as_deref())?;
            // SAFETY: `find_rcl` gives only a known release.
            open(path)
                .and_then(|rcl| unsafe { Self::load(&rcl) })
                .map_err(Error::NoRos)
        };
        API.get_or_init(load).as_ref().map_err(Clone::clone)
    }

    /// Turns a return code into ROS 2's own words, which it keeps for each thread.
    pub(super) fn words(&self, code: c_int) -> Result<(), String> {
        if code == RCL_RET_OK {
            return Ok(());
        }
        // SAFETY: neither has a precondition.
        let error = unsafe {
            (
                (self.rcutils_get_error_string)(),
                (self.rcutils_reset_error)(),
            )
                .0
        };
        let words = CStr::from_bytes_until_nul(&error.str)
            .unwrap_or_default()
            .to_string_lossy();
        // What follows is a place in ROS 2's sources.
        Err(words.split(", at /").next().unwrap_or_default().into())
    }

    pub(super) fn check(&self, code: c_int) -> Result<(), Error> {
        self.words(code).map_err(Error::Middleware)
    }

    /// Whether a call went well, where nobody could act on its error.
    pub(super) fn went_well(&self, code: c_int) -> bool {
        crate::worker::logged("rcl", self.check(code)).is_some()
    }

    pub(super) fn allocator(&self) -> rcutils_allocator_t {
        // SAFETY: it has no precondition.
        unsafe { (self.rcutils_get_default_allocator)() }
    }
}

/// Loads a library of ROS 2 for good.
pub(super) fn open(file: impl AsRef<OsStr>) -> Result<ManuallyDrop<Library>, String> {
    // SAFETY: ROS 2's libraries are made to be loaded at run time, as rclpy does.
    unsafe { Library::new(file) }
        .map(ManuallyDrop::new)
        .map_err(|error| describe(&error))
}

/// `F` must be the function's type, and the library must stay loaded.
pub(super) unsafe fn symbol<F: Copy>(library: &Library, name: &str) -> Result<F, String> {
    // SAFETY: the caller vouches for the type.
    unsafe { library.get(name.as_bytes()) }
        .map(|found| *found)
        .map_err(|error| describe(&error))
}

fn describe(error: &libloading::Error) -> String {
    error
        .source()
        .map_or_else(|| error.to_string(), ToString::to_string)
}

pub(super) fn c_name(name: &str) -> Result<CString, Error> {
    CString::new(name).map_err(|error| Error::Name {
        name: name.into(),
        problem: error.to_string(),
    })
}

/// `pointer` must be a C string.
pub(super) unsafe fn text(pointer: Text) -> String {
    // SAFETY: the caller vouches for it.
    unsafe { CStr::from_ptr(pointer) }
        .to_string_lossy()
        .into_owned()
}

/// `first` must point to `count` items that outlive `'c`, or else be null.
pub(super) unsafe fn items<'c, T>(first: *const T, count: usize) -> &'c [T] {
    if first.is_null() {
        return &[];
    }
    // SAFETY: the caller vouches for it.
    unsafe { slice::from_raw_parts(first, count) }
}
