//! The context and the node, with its names and parameters.

use std::cell::UnsafeCell;
use std::ffi::{CString, OsString, c_int};
use std::sync::{Arc, Mutex};
use std::{mem, ptr};

use super::layouts::{
    RCL_RET_NODE_INVALID_NAME, RCL_RET_NODE_INVALID_NAMESPACE, rcl_context_t,
    rcl_guard_condition_options_t, rcl_guard_condition_t, rcl_init_options_t, rcl_node_t,
    rcl_variant_t,
};
use super::library::{Api, c_name, items, text};
use crate::parameters::{Parameters, heading_matches};
use crate::transport::NameKind;
use crate::worker::lock;
use crate::{Error, Options, Parameter};

/// `rcl` promises no thread safety for making and ending things, so all nodes take turns at that.
pub(super) static LIFECYCLE: Mutex<()> = Mutex::new(());

pub(super) struct Node {
    pub(super) api: &'static Api,
    pub(super) context: UnsafeCell<rcl_context_t>,
    pub(super) handle: UnsafeCell<rcl_node_t>,
    /// Ends the worker's sleep.
    pub(super) bell: UnsafeCell<rcl_guard_condition_t>,
}

// SAFETY: what changes a node is done under `LIFECYCLE`. Ringing the bell and asking about names
// and the graph are done from several threads by rclcpp too.
unsafe impl Send for Node {}
// SAFETY: as above.
unsafe impl Sync for Node {}

impl Node {
    pub(super) fn new(namespace: &str, name: &str, options: &Options) -> Result<Arc<Self>, Error> {
        let api = Api::get()?;
        let (c_namespace, c_node_name) = (c_name(namespace)?, c_name(name)?);
        // SAFETY: `rcl` wants each of these zeroed before its `init`.
        let node = Arc::new(unsafe {
            Self {
                api,
                context: mem::zeroed(),
                handle: mem::zeroed(),
                bell: mem::zeroed(),
            }
        });
        // This is released before `node` is dropped on an error, which takes it again.
        let turn = lock(&LIFECYCLE);
        node.init_context(&options.args, options.domain)?;
        // SAFETY: the context is ready, the other two are zeroed, and the names are copied.
        unsafe {
            let mut options = (api.rcl_node_get_default_options)();
            options.enable_rosout = false;
            let code = (api.rcl_node_init)(
                node.handle.get(),
                c_node_name.as_ptr(),
                c_namespace.as_ptr(),
                node.context.get(),
                &raw const options,
            );
            api.words(code).map_err(|problem| match code {
                RCL_RET_NODE_INVALID_NAME => Error::Name {
                    name: name.into(),
                    problem,
                },
                RCL_RET_NODE_INVALID_NAMESPACE => Error::Name {
                    name: namespace.into(),
                    problem,
                },
                _ => Error::Middleware(problem),
            })?;
            let options = rcl_guard_condition_options_t {
                allocator: api.allocator(),
            };
            api.check((api.rcl_guard_condition_init)(
                node.bell.get(),
                node.context.get(),
                options,
            ))?;
        }
        drop(turn);
        Ok(node)
    }

    fn init_context(&self, args: &[OsString], domain: Option<u8>) -> Result<(), Error> {
        let api = self.api;
        let args: Result<Vec<_>, _> = args
            .iter()
            .map(|arg| CString::new(arg.as_encoded_bytes()))
            .collect();
        let args = args.map_err(|error| Error::Middleware(format!("in an argument: {error}")))?;
        let pointers: Vec<_> = args.iter().map(|arg| arg.as_ptr()).collect();
        let count = c_int::try_from(pointers.len()).unwrap_or(c_int::MAX);
        let first = if count == 0 {
            ptr::null()
        } else {
            pointers.as_ptr()
        };
        let options = &mut rcl_init_options_t {
            r#impl: ptr::null_mut(),
        };
        // SAFETY: the context is zeroed, and it copies the options and the arguments.
        unsafe {
            api.check((api.rcl_init_options_init)(options, api.allocator()))?;
            let ready = domain
                .map_or(Ok(()), |id| {
                    api.check((api.rcl_init_options_set_domain_id)(options, id.into()))
                })
                .and_then(|()| {
                    api.check((api.rcl_init)(count, first, options, self.context.get()))
                });
            api.went_well((api.rcl_init_options_fini)(options));
            ready
        }
    }

    pub(super) fn name(&self) -> String {
        // SAFETY: a node that is ready has a name.
        unsafe {
            text((self.api.rcl_node_get_fully_qualified_name)(
                self.handle.get(),
            ))
        }
    }

    pub(super) fn resolve(&self, name: &str, kind: NameKind) -> Result<String, Error> {
        let (api, c_name, mut resolved) = (self.api, c_name(name)?, ptr::null_mut());
        let (allocator, is_service) = (api.allocator(), kind == NameKind::Service);
        // SAFETY: on success `resolved` is a string from the allocator, which is ours to free.
        unsafe {
            let code = (api.rcl_node_resolve_name)(
                self.handle.get(),
                c_name.as_ptr(),
                allocator,
                is_service,
                false,
                &raw mut resolved,
            );
            api.words(code).map_err(|problem| Error::Name {
                name: name.into(),
                problem,
            })?;
            let name = text(resolved);
            if let Some(deallocate) = allocator.deallocate {
                deallocate(resolved.cast(), allocator.state);
            }
            Ok(name)
        }
    }

    /// Those from the arguments that are for this node. A later heading wins, as in rclcpp.
    pub(super) fn parameters(&self) -> Result<Parameters, Error> {
        let (api, node_name) = (self.api, self.name());
        let (mut given, mut parameters) = (ptr::null_mut(), Parameters::default());
        // SAFETY: `given` is null, or a copy that is ours to free and whose counts fit its arrays.
        unsafe {
            let arguments = &raw const (*self.context.get()).global_arguments;
            api.check((api.rcl_arguments_get_param_overrides)(
                arguments,
                &raw mut given,
            ))?;
            let Some(all) = given.as_ref() else {
                return Ok(parameters);
            };
            for (&heading, section) in items(all.node_names, all.num_nodes)
                .iter()
                .zip(items(all.params, all.num_nodes))
            {
                if heading_matches(&text(heading), &node_name) {
                    let names = items(section.parameter_names, section.num_params);
                    let values = items(section.parameter_values, section.num_params);
                    let pairs = names.iter().zip(values);
                    parameters.0.extend(
                        pairs.filter_map(|(&name, value)| Some((text(name), parameter(value)?))),
                    );
                }
            }
            (api.rcl_yaml_node_struct_fini)(given);
        }
        Ok(parameters)
    }
}

/// Each pointer of `value` must be null or valid.
unsafe fn parameter(value: &rcl_variant_t) -> Option<Parameter> {
    // SAFETY: the caller vouches for them.
    unsafe {
        let texts = |first, count| {
            items(first, count)
                .iter()
                .map(|&item| text(item))
                .collect::<Vec<_>>()
        };
        None.or(value.bool_value.as_ref().map(|&value| value.into()))
            .or(value.integer_value.as_ref().map(|&value| value.into()))
            .or(value.double_value.as_ref().map(|&value| value.into()))
            .or((!value.string_value.is_null()).then(|| text(value.string_value).into()))
            .or(value
                .bool_array_value
                .as_ref()
                .map(|list| items(list.values, list.size).to_vec().into()))
            .or(value
                .integer_array_value
                .as_ref()
                .map(|list| items(list.values, list.size).to_vec().into()))
            .or(value
                .double_array_value
                .as_ref()
                .map(|list| items(list.values, list.size).to_vec().into()))
            .or(value
                .string_array_value
                .as_ref()
                .map(|list| texts(list.data, list.size).into()))
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        let (api, _turn) = (self.api, lock(&LIFECYCLE));
        // SAFETY: every port has ended. What was never made still has a null `impl`.
        unsafe {
            if !(*self.bell.get()).r#impl.is_null() {
                api.went_well((api.rcl_guard_condition_fini)(self.bell.get()));
            }
            if !(*self.handle.get()).r#impl.is_null() {
                api.went_well((api.rcl_node_fini)(self.handle.get()));
            }
            if !(*self.context.get()).r#impl.is_null() {
                api.went_well((api.rcl_shutdown)(self.context.get()));
                api.went_well((api.rcl_context_fini)(self.context.get()));
            }
        }
    }
}
