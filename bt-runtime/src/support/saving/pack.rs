//! A value as a flat list of tokens.
//!
//! postcard stores no types, so a reader cannot get past a value whose type a patch has deleted or
//! changed. It can get past a list of tokens. The same tokens tell whether two values are alike.

use core::any::type_name;
use core::fmt::{self, Display, Write};
use core::hash::{Hash, Hasher};

use bt_common::digest::Digest;
use serde::ser::{self, Error, SerializeSeq};
use serde::{Deserialize, Serialize, Serializer};

/// A binary format stores the position of a variant. New ones go at the end.
#[derive(Clone, Copy, Hash, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Token {
    /// `None`, `()` or a unit struct.
    Nothing,
    Some,
    Bool(bool),
    Unsigned(u64),
    Signed(i64),
    WideUnsigned(u128),
    WideSigned(i128),
    /// The bits of a float.
    F32(u32),
    F64(u64),
    Char(char),
    /// The next element of the list is a string, and no token. A unit variant is its name.
    Text,
    /// The next element is bytes.
    Bytes,
    Sequence,
    /// Keys and values in turn. A struct is one, and so is a variant, with its name as the only key.
    Map,
    End,
}

#[derive(Clone, Copy)]
enum Element<'a> {
    Token(Token),
    Text(&'a str),
    Shown(&'a dyn Display),
    Bytes(&'a [u8]),
}

impl Serialize for Element<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Token(token) => token.serialize(serializer),
            Self::Text(text) => serializer.serialize_str(text),
            Self::Shown(text) => serializer.collect_str(text),
            Self::Bytes(bytes) => serializer.serialize_bytes(bytes),
        }
    }
}

pub(super) struct Packed<'a, V>(pub(super) &'a V);

impl<V: Serialize> Serialize for Packed<'_, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut counted, mut written) = (0, 0);
        self.0.serialize(Packer::<S::Error>(&mut |_| {
            counted += 1;
            Ok(())
        }))?;
        let mut list = serializer.serialize_seq(Some(counted))?;
        self.0.serialize(Packer(&mut |element| {
            written += 1;
            list.serialize_element(&element)
        }))?;
        if written != counted {
            return Err(S::Error::custom("a value has changed while it was saved"));
        }
        list.end()
    }
}

/// Whether what a serializer writes can be skipped as it is. To take a `Packer` for another would
/// only cost room, as its tokens would be packed once more.
pub(super) fn describes_itself<S: Serializer>(serializer: &S) -> bool {
    serializer.is_human_readable() || type_name::<S>() == type_name::<Packer<'_, S::Error>>()
}

pub(super) fn is_nothing(value: &impl Serialize) -> bool {
    let mut is_nothing = false;
    let _ = value.serialize(Packer(&mut |first| {
        is_nothing = matches!(first, Element::Token(Token::Nothing));
        Err(fmt::Error)
    }));
    is_nothing
}

/// How many elements a value has, and their hash. `None` if it has more than `most`, or an error.
pub(super) fn digest(value: &impl Serialize, most: usize) -> Option<(usize, u64)> {
    let (mut count, mut hasher) = (0, Digest::default());
    let walked = value.serialize(Packer(&mut |element| {
        match element {
            _ if count == most => return Err(fmt::Error),
            Element::Token(token) => token.hash(&mut hasher),
            Element::Text(text) => text.hash(&mut hasher),
            Element::Shown(text) => write!(hasher, "{text}\0")?,
            Element::Bytes(bytes) => bytes.hash(&mut hasher),
        }
        count += 1;
        Ok(())
    }));
    walked.ok().map(|()| (count, hasher.finish()))
}

/// Hands on each element through `dyn`, or a tree that contains itself would need packers of packers without end.
struct Packer<'a, E>(&'a mut dyn FnMut(Element<'_>) -> Result<(), E>);

impl<'a, E: Error> Packer<'a, E> {
    fn token(&mut self, token: Token) -> Result<(), E> {
        (self.0)(Element::Token(token))
    }

    fn value<V: Serialize + ?Sized>(&mut self, value: &V) -> Result<(), E> {
        value.serialize(Packer(&mut *self.0))
    }

    fn open(mut self, variant: Option<&str>, token: Token) -> Result<Compound<'a, E>, E> {
        if let Some(name) = variant {
            self.token(Token::Map)?;
            self.value(name)?;
        }
        self.token(token)?;
        Ok(Compound(self, variant.is_some()))
    }
}

macro_rules! scalars {
    ($($method:ident($value:ident: $type:ty) => $token:expr,)*) => {$(
        fn $method(mut self, $value: $type) -> Result<(), E> {
            self.token($token)
        }
    )*};
}

type Name = &'static str;

impl<'a, E: Error> Serializer for Packer<'a, E> {
    type Ok = ();
    type Error = E;
    type SerializeSeq = Compound<'a, E>;
    type SerializeTuple = Compound<'a, E>;
    type SerializeTupleStruct = Compound<'a, E>;
    type SerializeTupleVariant = Compound<'a, E>;
    type SerializeMap = Compound<'a, E>;
    type SerializeStruct = Compound<'a, E>;
    type SerializeStructVariant = Compound<'a, E>;

    scalars! {
        serialize_bool(it: bool) => Token::Bool(it),
        serialize_u8(it: u8) => Token::Unsigned(it.into()),
        serialize_u16(it: u16) => Token::Unsigned(it.into()),
        serialize_u32(it: u32) => Token::Unsigned(it.into()),
        serialize_u64(it: u64) => Token::Unsigned(it),
        serialize_u128(it: u128) => Token::WideUnsigned(it),
        serialize_i8(it: i8) => Token::Signed(it.into()),
        serialize_i16(it: i16) => Token::Signed(it.into()),
        serialize_i32(it: i32) => Token::Signed(it.into()),
        serialize_i64(it: i64) => Token::Signed(it),
        serialize_i128(it: i128) => Token::WideSigned(it),
        serialize_f32(it: f32) => Token::F32(it.to_bits()),
        serialize_f64(it: f64) => Token::F64(it.to_bits()),
        serialize_char(it: char) => Token::Char(it),
        serialize_unit_struct(_name: Name) => Token::Nothing,
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    fn serialize_str(mut self, text: &str) -> Result<(), E> {
        self.token(Token::Text)?;
        (self.0)(Element::Text(text))
    }

    fn collect_str<T: Display + ?Sized>(mut self, text: &T) -> Result<(), E> {
        self.token(Token::Text)?;
        (self.0)(Element::Shown(&text))
    }

    fn serialize_bytes(mut self, bytes: &[u8]) -> Result<(), E> {
        self.token(Token::Bytes)?;
        (self.0)(Element::Bytes(bytes))
    }

    fn serialize_unit(mut self) -> Result<(), E> {
        self.token(Token::Nothing)
    }

    fn serialize_none(self) -> Result<(), E> {
        self.serialize_unit()
    }

    fn serialize_some<T: Serialize + ?Sized>(mut self, value: &T) -> Result<(), E> {
        self.token(Token::Some)?;
        self.value(value)
    }

    fn serialize_unit_variant(self, _: Name, _: u32, variant: Name) -> Result<(), E> {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: Name, value: &T) -> Result<(), E> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        _: u32,
        variant: Name,
        value: &T,
    ) -> Result<(), E> {
        let mut map = self.open(None, Token::Map)?;
        map.0.value(variant)?;
        map.0.value(value)?;
        map.close()
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Compound<'a, E>, E> {
        self.open(None, Token::Sequence)
    }

    fn serialize_tuple(self, _: usize) -> Result<Compound<'a, E>, E> {
        self.open(None, Token::Sequence)
    }

    fn serialize_tuple_struct(self, _: Name, _: usize) -> Result<Compound<'a, E>, E> {
        self.open(None, Token::Sequence)
    }

    fn serialize_tuple_variant(
        self,
        _: Name,
        _: u32,
        variant: Name,
        _: usize,
    ) -> Result<Compound<'a, E>, E> {
        self.open(Some(variant), Token::Sequence)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Compound<'a, E>, E> {
        self.open(None, Token::Map)
    }

    fn serialize_struct(self, _: Name, _: usize) -> Result<Compound<'a, E>, E> {
        self.open(None, Token::Map)
    }

    fn serialize_struct_variant(
        self,
        _: Name,
        _: u32,
        variant: Name,
        _: usize,
    ) -> Result<Compound<'a, E>, E> {
        self.open(Some(variant), Token::Map)
    }
}

/// A sequence or a map that is being written, and whether the map of a variant is around it.
struct Compound<'a, E>(Packer<'a, E>, bool);

impl<E: Error> Compound<'_, E> {
    fn close(mut self) -> Result<(), E> {
        (0..=u8::from(self.1)).try_for_each(|_| self.0.token(Token::End))
    }
}

macro_rules! compounds {
    ($($trait:ident { $($method:ident($($key:ident)?))* })*) => {$(
        impl<E: Error> ser::$trait for Compound<'_, E> {
            type Ok = ();
            type Error = E;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $($key: Name,)? value: &T) -> Result<(), E> {
                $(self.0.value($key)?;)?
                self.0.value(value)
            })*

            fn end(self) -> Result<(), E> {
                self.close()
            }
        }
    )*};
}

compounds! {
    SerializeSeq { serialize_element() }
    SerializeTuple { serialize_element() }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeMap { serialize_key() serialize_value() }
    SerializeStruct { serialize_field(key) }
    SerializeStructVariant { serialize_field(key) }
}
