//! The C structs and constants, under their C names. They are the same in Jazzy and Kilted.

#![expect(
    clippy::struct_field_names,
    reason = "the names are those of the headers"
)]

use std::ffi::{c_char, c_int, c_void};

/// A pointer that only C follows.
pub(super) type Opaque = *mut c_void;

/// Declares the structs and constants, and for the test writes what C must find true of them.
macro_rules! layouts {
    (
        $(const $constant:ident: $constant_type:ty = $value:literal;)*
        $(struct $name:ident { $($field:ident: $field_type:ty),* $(,)? })*
    ) => {
        $(pub(super) const $constant: $constant_type = $value;)*
        $(
            #[repr(C)]
            #[derive(Clone, Copy)]
            pub(super) struct $name { $(pub(super) $field: $field_type),* }
        )*

        #[cfg(test)]
        fn claims() -> Vec<String> {
            let mut claims = vec![$(format!("{} == {}", stringify!($constant), $value)),*];
            $(
                let name = stringify!($name);
                claims.push(format!("sizeof({name}) == {}", size_of::<$name>()));
                claims.push(format!("_Alignof({name}) == {}", align_of::<$name>()));
                $(
                    let field = stringify!($field).trim_start_matches("r#");
                    let (offset, size) = (std::mem::offset_of!($name, $field), size_of::<$field_type>());
                    claims.push(format!("offsetof({name}, {field}) == {offset}"));
                    claims.push(format!("sizeof((({name} *)0)->{field}) == {size}"));
                )*
            )*
            claims
        }
    };
}

layouts! {
    const RCL_RET_OK: c_int = 0;
    const RCL_RET_TIMEOUT: c_int = 2;
    const RCL_RET_NODE_INVALID_NAME: c_int = 201;
    const RCL_RET_NODE_INVALID_NAMESPACE: c_int = 202;
    const RCL_RET_SUBSCRIPTION_TAKE_FAILED: c_int = 401;
    const RCL_RET_CLIENT_TAKE_FAILED: c_int = 501;
    const RCL_RET_SERVICE_TAKE_FAILED: c_int = 601;
    const RMW_QOS_POLICY_HISTORY_KEEP_LAST: c_int = 1;
    const RMW_QOS_POLICY_HISTORY_KEEP_ALL: c_int = 2;
    const RMW_QOS_POLICY_RELIABILITY_RELIABLE: c_int = 1;
    const RMW_QOS_POLICY_RELIABILITY_BEST_EFFORT: c_int = 2;
    const RMW_QOS_POLICY_DURABILITY_TRANSIENT_LOCAL: c_int = 1;
    const RMW_QOS_POLICY_DURABILITY_VOLATILE: c_int = 2;

    struct rcutils_allocator_t {
        allocate: Opaque, deallocate: Option<unsafe extern "C" fn(Opaque, Opaque)>,
        reallocate: Opaque, zero_allocate: Opaque, state: Opaque,
    }
    struct rcutils_error_string_t { str: [u8; 1024] }
    struct rcutils_uint8_array_t {
        buffer: *mut u8, buffer_length: usize, buffer_capacity: usize, allocator: rcutils_allocator_t,
    }
    struct rcutils_string_array_t { size: usize, data: *const *const c_char, allocator: rcutils_allocator_t }

    struct rmw_qos_profile_t {
        history: c_int, depth: usize, reliability: c_int, durability: c_int, deadline: [u64; 2],
        lifespan: [u64; 2], liveliness: c_int, liveliness_lease_duration: [u64; 2],
        avoid_ros_namespace_conventions: bool,
    }
    struct rmw_request_id_t { writer_guid: [u8; 16], sequence_number: i64 }
    struct rmw_gid_t { implementation_identifier: Opaque, data: [u8; 16] }
    struct rmw_message_info_t {
        source_timestamp: i64, received_timestamp: i64, publication_sequence_number: u64,
        reception_sequence_number: u64, publisher_gid: rmw_gid_t, from_intra_process: bool,
    }
    struct rmw_publisher_options_t {
        rmw_specific_publisher_payload: Opaque, require_unique_network_flow_endpoints: c_int,
    }
    struct rmw_subscription_options_t {
        rmw_specific_subscription_payload: Opaque, ignore_local_publications: bool,
        require_unique_network_flow_endpoints: c_int, content_filter_options: Opaque,
    }

    struct rcl_init_options_t { r#impl: Opaque }
    struct rcl_arguments_t { r#impl: Opaque }
    struct rcl_context_t { global_arguments: rcl_arguments_t, r#impl: Opaque, instance_id_storage: u64 }
    struct rcl_node_t { context: Opaque, r#impl: Opaque }
    struct rcl_node_options_t {
        allocator: rcutils_allocator_t, use_global_arguments: bool, arguments: rcl_arguments_t,
        enable_rosout: bool, rosout_qos: rmw_qos_profile_t,
    }
    struct rcl_guard_condition_t { context: Opaque, r#impl: Opaque }
    struct rcl_guard_condition_options_t { allocator: rcutils_allocator_t }
    struct rcl_wait_set_t {
        subscriptions: Opaque, size_of_subscriptions: usize, guard_conditions: Opaque,
        size_of_guard_conditions: usize, timers: Opaque, size_of_timers: usize, clients: Opaque,
        size_of_clients: usize, services: Opaque, size_of_services: usize, events: Opaque,
        size_of_events: usize, r#impl: Opaque,
    }

    struct rcl_publisher_t { r#impl: Opaque }
    struct rcl_publisher_options_t {
        qos: rmw_qos_profile_t, allocator: rcutils_allocator_t,
        rmw_publisher_options: rmw_publisher_options_t, disable_loaned_message: bool,
    }
    struct rcl_subscription_t { r#impl: Opaque }
    struct rcl_subscription_options_t {
        qos: rmw_qos_profile_t, allocator: rcutils_allocator_t,
        rmw_subscription_options: rmw_subscription_options_t, disable_loaned_message: bool,
    }
    struct rcl_client_t { r#impl: Opaque }
    struct rcl_client_options_t { qos: rmw_qos_profile_t, allocator: rcutils_allocator_t }
    struct rcl_service_t { r#impl: Opaque }
    struct rcl_service_options_t { qos: rmw_qos_profile_t, allocator: rcutils_allocator_t }

    struct rcl_params_t {
        node_names: *const *const c_char, params: *const rcl_node_params_t, num_nodes: usize,
        capacity_nodes: usize, allocator: rcutils_allocator_t,
    }
    struct rcl_node_params_t {
        parameter_names: *const *const c_char, parameter_values: *const rcl_variant_t,
        num_params: usize, capacity_params: usize,
    }
    struct rcl_variant_t {
        bool_value: *const bool, integer_value: *const i64, double_value: *const f64,
        string_value: *const c_char, byte_array_value: Opaque,
        bool_array_value: *const rcl_bool_array_t, integer_array_value: *const rcl_int64_array_t,
        double_array_value: *const rcl_double_array_t, string_array_value: *const rcutils_string_array_t,
    }
    struct rcl_bool_array_t { values: *const bool, size: usize }
    struct rcl_int64_array_t { values: *const i64, size: usize }
    struct rcl_double_array_t { values: *const f64, size: usize }

    struct rosidl_message_type_support_t {
        typesupport_identifier: Opaque, data: Opaque, func: Opaque, get_type_hash_func: Opaque,
        get_type_description_func: Opaque, get_type_description_sources_func: Opaque,
    }
    struct rosidl_typesupport_introspection_c__MessageMembers {
        message_namespace_: Opaque, message_name_: Opaque, member_count_: u32, size_of_: usize,
        has_any_key_member_: bool, members_: *const rosidl_typesupport_introspection_c__MessageMember,
        init_function: Opaque, fini_function: Opaque,
    }
    struct rosidl_typesupport_introspection_c__MessageMember {
        name_: *const c_char, type_id_: u8, string_upper_bound_: usize,
        members_: *const rosidl_message_type_support_t, is_key_: bool, is_array_: bool,
        array_size_: usize, is_upper_bound_: bool, offset_: u32, default_value_: Opaque,
        size_function: Opaque, get_const_function: Opaque, get_function: Opaque,
        fetch_function: Opaque, assign_function: Opaque, resize_function: Opaque,
    }
}

/// Declares the `type_id_`s of a member. In C, each name has a long prefix.
macro_rules! type_ids {
    ($($name:ident = $value:literal),*) => {
        $(pub(super) const $name: u8 = $value;)*

        #[cfg(test)]
        const TYPE_IDS: &[(&str, u8)] = &[$((stringify!($name), $value)),*];
    };
}

type_ids! {
    FLOAT = 1, DOUBLE = 2, CHAR = 4, BOOLEAN = 6, OCTET = 7, UINT8 = 8, INT8 = 9, UINT16 = 10,
    INT16 = 11, UINT32 = 12, INT32 = 13, UINT64 = 14, INT64 = 15, STRING = 16, MESSAGE = 18
}

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::process::{Command, Stdio};
    use std::{env, fs};

    const HEADERS: [&str; 4] = [
        "stddef.h",
        "rcl/rcl.h",
        "rosidl_typesupport_introspection_c/field_types.h",
        "rosidl_typesupport_introspection_c/message_introspection.h",
    ];

    #[test]
    #[ignore = "needs .ci/ros2"]
    fn every_layout_is_that_of_the_installed_headers() {
        let rcl =
            crate::installation::find_rcl(env::var_os("AMENT_PREFIX_PATH").as_deref()).unwrap();
        let packages = fs::read_dir(rcl.ancestors().nth(2).unwrap().join("include")).unwrap();
        let mut compiler = Command::new("cc")
            .args(["-fsyntax-only", "-xc", "-"])
            .args(packages.map(|package| format!("-I{}", package.unwrap().path().display())))
            .stdin(Stdio::piped())
            .spawn()
            .unwrap();
        let mut source = compiler.stdin.take().unwrap();
        for header in HEADERS {
            writeln!(source, "#include <{header}>").unwrap();
        }
        let type_ids = super::TYPE_IDS.iter().map(|(name, id)| {
            format!("rosidl_typesupport_introspection_c__ROS_TYPE_{name} == {id}")
        });
        for claim in super::claims().into_iter().chain(type_ids) {
            writeln!(source, "_Static_assert({claim}, \"{claim}\");").unwrap();
        }
        drop(source);
        assert!(compiler.wait().unwrap().success());
    }
}
