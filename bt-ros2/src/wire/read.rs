//! From bytes to a value. The same deserializer, on another [`Source`], finds a type's shape.

use serde::de::{self, DeserializeOwned, DeserializeSeed, Visitor};

use super::{HEADER, Primitive, WireError};

pub(super) type Read<T> = Result<T, WireError>;

/// Reads a `T` from the start of a message.
pub(crate) fn decode<T: DeserializeOwned>(message: &[u8]) -> Read<T> {
    // The last two bytes of the header only count padding.
    match message.split_at_checked(HEADER.len()) {
        Some((header, body)) if header[..2] == HEADER[..2] => {
            T::deserialize(&mut Reader(Bytes { body, position: 0 }))
        }
        _ => Err(WireError("the message is not little-endian CDR".into())),
    }
}

/// Where the values of the fields come from.
pub(super) trait Source {
    fn number<const N: usize>(&mut self, primitive: Primitive) -> Read<[u8; N]>;
    fn string(&mut self) -> Read<&str>;
    fn bytes(&mut self) -> Read<&[u8]>;
    /// Gives the number of items.
    fn begin_sequence(&mut self) -> Read<usize>;
    fn end_sequence(&mut self) {}
    fn begin_field(&mut self, _name: &'static str) {}
    fn end_field(&mut self) {}
}

struct Bytes<'m> {
    body: &'m [u8],
    position: usize,
}

impl<'m> Bytes<'m> {
    fn rest(&self, at_least: usize) -> Read<&'m [u8]> {
        let rest = self.body.get(self.position..);
        rest.filter(|rest| rest.len() >= at_least)
            .ok_or_else(|| WireError("the message is too short".into()))
    }

    fn take(&mut self, count: usize) -> Read<&'m [u8]> {
        let taken = &self.rest(count)?[..count];
        self.position += count;
        Ok(taken)
    }
}

impl Source for Bytes<'_> {
    fn number<const N: usize>(&mut self, _: Primitive) -> Read<[u8; N]> {
        self.position = self.position.next_multiple_of(N);
        let mut number = [0; N];
        number.copy_from_slice(self.take(N)?);
        Ok(number)
    }

    fn string(&mut self) -> Read<&str> {
        let bytes = self.bytes()?;
        str::from_utf8(bytes.strip_suffix(&[0]).unwrap_or(bytes)).map_err(de::Error::custom)
    }

    fn bytes(&mut self) -> Read<&[u8]> {
        let length = self.begin_sequence()?;
        self.take(length)
    }

    fn begin_sequence(&mut self) -> Read<usize> {
        let length = u32::from_le_bytes(self.number(Primitive::U32)?) as usize;
        // Each item takes a byte at least.
        self.rest(length).map(|_| length)
    }
}

pub(super) struct Reader<S>(pub(super) S);

impl<S: Source> Reader<S> {
    fn parts<'de, V: Visitor<'de>>(
        &mut self,
        count: usize,
        names: Names,
        visitor: V,
    ) -> Read<V::Value> {
        visitor.visit_seq(Parts {
            reader: self,
            count,
            names,
        })
    }

    /// ROS 2 gives a message without fields one byte.
    fn skip_placeholder(&mut self) -> Read<()> {
        self.0.number::<1>(Primitive::U8).map(drop)
    }
}

macro_rules! numbers {
    ($($method:ident $visit:ident $number:ident $primitive:ident,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
            visitor.$visit($number::from_le_bytes(self.0.number(Primitive::$primitive)?))
        }
    )*};
}

macro_rules! unsupported {
    ($($method:ident($($argument:ty),*): $what:literal,)*) => {$(
        fn $method<V: Visitor<'de>>(self, $(_: $argument,)* _: V) -> Read<V::Value> {
            Err(WireError::unsupported($what))
        }
    )*};
}

type Name = &'static str;
type Names = &'static [Name];

impl<'de, S: Source> de::Deserializer<'de> for &mut Reader<S> {
    type Error = WireError;

    numbers! {
        deserialize_i8 visit_i8 i8 I8,
        deserialize_i16 visit_i16 i16 I16,
        deserialize_i32 visit_i32 i32 I32,
        deserialize_i64 visit_i64 i64 I64,
        deserialize_u8 visit_u8 u8 U8,
        deserialize_u16 visit_u16 u16 U16,
        deserialize_u32 visit_u32 u32 U32,
        deserialize_u64 visit_u64 u64 U64,
        deserialize_f32 visit_f32 f32 F32,
        deserialize_f64 visit_f64 f64 F64,
    }

    unsupported! {
        deserialize_char(): "a `char`, so write `u8`",
        deserialize_option(): "an `Option`",
        deserialize_map(): "a map, or a field with `#[serde(flatten)]`",
        deserialize_enum(Name, Names): "an enum, so write its number",
        deserialize_identifier(): "an enum, so write its number",
        deserialize_any(): "a value of no fixed type",
        deserialize_ignored_any(): "a value of no fixed type",
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_bool(self.0.number(Primitive::Bool)? != [0])
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_str(self.0.string()?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_bytes(self.0.bytes()?)
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        self.deserialize_bytes(visitor)
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        self.skip_placeholder()?;
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: Name, visitor: V) -> Read<V::Value> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: Name, visitor: V) -> Read<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        let length = self.0.begin_sequence()?;
        let items = self.parts(length, &[], visitor)?;
        self.0.end_sequence();
        Ok(items)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, count: usize, visitor: V) -> Read<V::Value> {
        self.parts(count, &[], visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: Name,
        count: usize,
        visitor: V,
    ) -> Read<V::Value> {
        if count == 0 {
            self.skip_placeholder()?;
        }
        self.parts(count, &[], visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: Name,
        names: Names,
        visitor: V,
    ) -> Read<V::Value> {
        if names.is_empty() {
            self.skip_placeholder()?;
        }
        self.parts(names.len(), names, visitor)
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

/// The items or the fields that are still to be read.
struct Parts<'r, S> {
    reader: &'r mut Reader<S>,
    count: usize,
    names: Names,
}

impl<'de, S: Source> de::SeqAccess<'de> for Parts<'_, S> {
    type Error = WireError;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Read<Option<T::Value>> {
        if self.count == 0 {
            return Ok(None);
        }
        self.count -= 1;
        let Some(name) = self.names.split_off_first() else {
            return seed.deserialize(&mut *self.reader).map(Some);
        };
        self.reader.0.begin_field(name);
        let value = seed.deserialize(&mut *self.reader)?;
        self.reader.0.end_field();
        Ok(Some(value))
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.count)
    }
}
