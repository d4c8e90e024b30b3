//! The types of an interface package. A message is made, filled and read by ROS 2's own code, so
//! the layout of none is needed.

use std::ptr;

use super::layouts::{
    self, Opaque, rcutils_uint8_array_t, rosidl_message_type_support_t,
    rosidl_typesupport_introspection_c__MessageMembers as Members,
};
use super::library::{Api, items, open, symbol, text};
use crate::Error;
use crate::interface::TypeName;
use crate::wire::{Field, Kind, Primitive, Shape};

type Getter = unsafe extern "C" fn() -> Opaque;

/// The function of `ty` in its package's library of this kind, where `name` is given the type's C
/// name. `F` must be the function's type.
unsafe fn function<F: Copy>(
    ty: &TypeName,
    library: &str,
    name: impl Fn(&str) -> String,
) -> Result<F, Error> {
    let name = name(&format!(
        "{}__{}__{}",
        ty.package,
        ty.folder.name(),
        ty.name
    ));
    open(format!("lib{}__rosidl_{library}.so", ty.package))
        // SAFETY: the caller vouches for the type.
        .and_then(|library| unsafe { symbol(&library, &name) })
        .map_err(|problem| Error::NoInterface {
            name: ty.to_string(),
            problem,
        })
}

/// The static description of a `message` or a `service` in this library.
fn type_support(ty: &TypeName, library: &str, kind: &str) -> Result<Opaque, Error> {
    let name = |ty: &str| format!("rosidl_{library}__get_{kind}_type_support_handle__{ty}");
    // SAFETY: a function of this name takes nothing, and gives a pointer.
    unsafe { Ok(function::<Getter>(ty, library, name)?()) }
}

pub(super) fn service_support(ty: &TypeName) -> Result<Opaque, Error> {
    type_support(ty, "typesupport_c", "service")
}

pub(super) fn definition(ty: &TypeName) -> Result<Shape, Error> {
    let support = type_support(ty, "typesupport_introspection_c", "message")?;
    // SAFETY: it is from that library.
    Ok(Shape(unsafe { fields(support.cast(), &[]) }))
}

/// `support` must be from an introspection library, whose getter has linked up all that it nests.
unsafe fn fields(support: *const rosidl_message_type_support_t, parent: &[String]) -> Vec<Field> {
    // SAFETY: the `data` of such a support lists its members, and all of that is static.
    let members = unsafe {
        let list = &*(*support).data.cast::<Members>();
        items(list.members_, list.member_count_ as usize)
    };
    let mut all = Vec::new();
    for member in members {
        // SAFETY: each member has a name.
        let path = [parent, &[unsafe { text(member.name_) }]].concat();
        let field = |kind| Field {
            path: path.clone(),
            kind,
        };
        let item = match member.type_id_ {
            // SAFETY: a nested message has a support of the same kind.
            layouts::MESSAGE => unsafe { fields(member.members_, &path) },
            layouts::STRING => vec![field(Kind::String)],
            id => vec![field(
                primitive(id).map_or(Kind::Unportable, Kind::Primitive),
            )],
        };
        if !member.is_array_ {
            all.extend(item);
        } else if member.is_upper_bound_ || member.array_size_ == 0 {
            all.push(field(Kind::Sequence(Shape(item))));
        } else {
            all.extend(std::iter::repeat_n(item, member.array_size_).flatten());
        }
    }
    all
}

fn primitive(type_id: u8) -> Option<Primitive> {
    Some(match type_id {
        layouts::BOOLEAN => Primitive::Bool,
        layouts::CHAR | layouts::OCTET | layouts::UINT8 => Primitive::U8,
        layouts::UINT16 => Primitive::U16,
        layouts::UINT32 => Primitive::U32,
        layouts::UINT64 => Primitive::U64,
        layouts::INT8 => Primitive::I8,
        layouts::INT16 => Primitive::I16,
        layouts::INT32 => Primitive::I32,
        layouts::INT64 => Primitive::I64,
        layouts::FLOAT => Primitive::F32,
        layouts::DOUBLE => Primitive::F64,
        _ => return None,
    })
}

/// Makes C messages of one type.
pub(super) struct MessageKind {
    api: &'static Api,
    pub(super) support: Opaque,
    create: Getter,
    destroy: unsafe extern "C" fn(Opaque),
}

// SAFETY: `support` points to static data, which ROS 2 shares among threads itself.
unsafe impl Send for MessageKind {}
// SAFETY: as above.
unsafe impl Sync for MessageKind {}

impl MessageKind {
    pub(super) fn load(api: &'static Api, ty: &TypeName) -> Result<Self, Error> {
        // SAFETY: these are the signatures that ROS 2 generates.
        unsafe {
            Ok(Self {
                api,
                support: type_support(ty, "typesupport_c", "message")?,
                create: function(ty, "generator_c", |ty| format!("{ty}__create"))?,
                destroy: function(ty, "generator_c", |ty| format!("{ty}__destroy"))?,
            })
        }
    }

    pub(super) fn empty(&self) -> Result<CMessage<'_>, Error> {
        // SAFETY: it has no precondition.
        let data = unsafe { (self.create)() };
        if data.is_null() {
            return Err(Error::Middleware("out of memory".into()));
        }
        Ok(CMessage { kind: self, data })
    }

    pub(super) fn filled_from(&self, bytes: &[u8]) -> Result<CMessage<'_>, Error> {
        let message = self.empty()?;
        let bytes = rcutils_uint8_array_t {
            buffer: bytes.as_ptr().cast_mut(),
            buffer_length: bytes.len(),
            buffer_capacity: bytes.len(),
            allocator: self.api.allocator(),
        };
        // SAFETY: the message is of this type. The bytes are only read, and within their length.
        let code =
            unsafe { (self.api.rmw_deserialize)(&raw const bytes, self.support, message.data) };
        self.api.check(code).map(|()| message)
    }
}

pub(super) struct CMessage<'k> {
    kind: &'k MessageKind,
    pub(super) data: Opaque,
}

impl CMessage<'_> {
    pub(super) fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        let api = self.kind.api;
        // The middleware skips over padding, so it is given memory that is initialized.
        let mut allocator = api.allocator();
        allocator.allocate = allocate_zeroed as Opaque;
        allocator.reallocate = reallocate_zeroed as Opaque;
        let mut array = rcutils_uint8_array_t {
            buffer: ptr::null_mut(),
            buffer_length: 0,
            buffer_capacity: 0,
            allocator,
        };
        // SAFETY: the message is of this type. The array is grown by C, copied, and freed by C.
        unsafe {
            let written = api.check((api.rmw_serialize)(
                self.data,
                self.kind.support,
                &raw mut array,
            ));
            let bytes = written.map(|()| items(array.buffer, array.buffer_length).to_vec());
            api.went_well((api.rcutils_uint8_array_fini)(&raw mut array));
            bytes
        }
    }
}

impl Drop for CMessage<'_> {
    fn drop(&mut self) {
        // SAFETY: `create` made it.
        unsafe { (self.kind.destroy)(self.data) }
    }
}

unsafe extern "C" {
    safe fn calloc(count: usize, size: usize) -> Opaque;
    fn realloc(pointer: Opaque, size: usize) -> Opaque;
}

extern "C" fn allocate_zeroed(size: usize, _: Opaque) -> Opaque {
    calloc(size, 1)
}

/// The middleware works out the size first, so the only array that it grows is the empty one.
unsafe extern "C" fn reallocate_zeroed(pointer: Opaque, size: usize, _: Opaque) -> Opaque {
    if pointer.is_null() {
        return calloc(size, 1);
    }
    // SAFETY: it is from `calloc`.
    unsafe { realloc(pointer, size) }
}
