//! From a value to bytes.

use serde::ser::{self, Impossible, Serialize};

use super::{HEADER, WireError};

type Written<T = ()> = Result<T, WireError>;

pub(crate) fn encode(value: &impl Serialize) -> Written<Vec<u8>> {
    let mut writer = Writer(HEADER.to_vec());
    value.serialize(&mut writer)?;
    Ok(writer.0)
}

struct Writer(Vec<u8>);

impl Writer {
    fn number<const N: usize>(&mut self, bytes: [u8; N]) {
        let start = (self.0.len() - HEADER.len()).next_multiple_of(N);
        self.0.resize(HEADER.len() + start, 0);
        self.0.extend(bytes);
    }

    fn length(&mut self, length: usize) -> Written {
        let length = u32::try_from(length).map_err(|_| WireError::unsupported("so many items"))?;
        self.number(length.to_le_bytes());
        Ok(())
    }
}

macro_rules! numbers {
    ($($method:ident: $number:ty),*) => {$(
        fn $method(self, value: $number) -> Written {
            self.number(value.to_le_bytes());
            Ok(())
        }
    )*};
}

macro_rules! unsupported {
    ($($method:ident$(<$value:ident>)?($($argument:ty),*) -> $ok:ty: $what:literal;)*) => {$(
        fn $method$(<$value: Serialize + ?Sized>)?(self, $(_: $argument),*) -> Written<$ok> {
            Err(WireError::unsupported($what))
        }
    )*};
}

type Name = &'static str;

impl ser::Serializer for &mut Writer {
    type Ok = ();
    type Error = WireError;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeStruct = Self;
    type SerializeMap = Impossible<(), WireError>;
    type SerializeTupleVariant = Impossible<(), WireError>;
    type SerializeStructVariant = Impossible<(), WireError>;

    numbers! {
        serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64,
        serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64,
        serialize_f32: f32, serialize_f64: f64
    }

    unsupported! {
        serialize_char(char) -> (): "a `char`";
        serialize_none() -> (): "an `Option`";
        serialize_some<T>(&T) -> (): "an `Option`";
        serialize_map(Option<usize>) -> Self::SerializeMap: "a map";
        serialize_unit_variant(Name, u32, Name) -> (): "an enum";
        serialize_newtype_variant<T>(Name, u32, Name, &T) -> (): "an enum";
        serialize_tuple_variant(Name, u32, Name, usize) -> Self::SerializeTupleVariant: "an enum";
        serialize_struct_variant(Name, u32, Name, usize) -> Self::SerializeStructVariant: "an enum";
    }

    fn serialize_bool(self, value: bool) -> Written {
        self.serialize_u8(value.into())
    }

    fn serialize_str(self, text: &str) -> Written {
        // C would end the text there.
        if text.contains('\0') {
            return Err(WireError::unsupported("a string with a zero byte"));
        }
        self.length(text.len() + 1)?;
        self.0.extend(text.bytes().chain([0]));
        Ok(())
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Written {
        self.length(bytes.len())?;
        self.0.extend(bytes);
        Ok(())
    }

    /// ROS 2 gives a message without fields one byte.
    fn serialize_unit(self) -> Written {
        self.serialize_u8(0)
    }

    fn serialize_unit_struct(self, _: Name) -> Written {
        self.serialize_unit()
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: Name, value: &T) -> Written {
        value.serialize(self)
    }

    fn serialize_seq(self, length: Option<usize>) -> Written<Self> {
        self.length(length.ok_or_else(|| WireError::unsupported("a list of unknown length"))?)?;
        Ok(self)
    }

    fn serialize_tuple(self, _: usize) -> Written<Self> {
        Ok(self)
    }

    fn serialize_tuple_struct(self, name: Name, fields: usize) -> Written<Self> {
        self.serialize_struct(name, fields)
    }

    fn serialize_struct(self, _: Name, fields: usize) -> Written<Self> {
        if fields == 0 {
            self.serialize_unit()?;
        }
        Ok(self)
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

macro_rules! parts_in_order {
    ($($compound:ident: $method:ident($($name:ty)?) $({ $more:item })?;)*) => {$(
        impl ser::$compound for &mut Writer {
            type Ok = ();
            type Error = WireError;

            fn $method<T: Serialize + ?Sized>(&mut self, $(_: $name,)? value: &T) -> Written {
                value.serialize(&mut **self)
            }

            fn end(self) -> Written {
                Ok(())
            }

            $($more)?
        }
    )*};
}

parts_in_order! {
    SerializeSeq: serialize_element();
    SerializeTuple: serialize_element();
    SerializeTupleStruct: serialize_field();
    SerializeStruct: serialize_field(Name) {
        fn skip_field(&mut self, name: Name) -> Written {
            Err(WireError(format!("the field `{name}` cannot be left out of a ROS 2 message")))
        }
    };
}
