//! Reading a value back from its [tokens](super::pack).

use core::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{DeserializeSeed, Error, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserializer, forward_to_deserialize_any};

use super::pack::Token;

const DAMAGED: &str = "the tokens of a value in the save are damaged";

/// Gives a seed the value that a list of tokens holds.
pub(super) struct Unpacked<S>(pub(super) S);

impl<'de, S: DeserializeSeed<'de>> Unpacked<S> {
    /// Gives the seed a value that is stored as [`Token::Nothing`] alone, with no list.
    pub(super) fn read_nothing<E: Error>(self) -> Result<S::Value, E> {
        self.0.deserialize(&mut Unpacker {
            source: &mut Exhausted,
            peeked: Some(Token::Nothing),
        })
    }
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Unpacked<S> {
    type Value = S::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<S::Value, D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de, S: DeserializeSeed<'de>> Visitor<'de> for Unpacked<S> {
    type Value = S::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the tokens of a value")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, tokens: A) -> Result<S::Value, A::Error> {
        let mut unpacker = Unpacker {
            source: &mut List(tokens),
            peeked: None,
        };
        let value = self.0.deserialize(&mut unpacker)?;
        match (unpacker.peeked, unpacker.source.token()?) {
            (None, None) => Ok(value),
            _ => Err(Error::custom(DAMAGED)),
        }
    }
}

/// What follows [`Token::Text`] or [`Token::Bytes`]. A value may borrow it if it lasts.
enum Payload<'de, 'a> {
    LastingText(&'de str),
    Text(&'a str),
    LastingBytes(&'de [u8]),
    Bytes(&'a [u8]),
}

type Take<'de, 'a> = dyn FnMut(Payload<'de, '_>) + 'a;

trait Source<'de, E> {
    fn token(&mut self) -> Result<Option<Token>, E>;

    fn payload(&mut self, of: Token, take: &mut Take<'de, '_>) -> Result<(), E>;
}

struct Exhausted;

impl<'de, E> Source<'de, E> for Exhausted {
    fn token(&mut self) -> Result<Option<Token>, E> {
        Ok(None)
    }

    fn payload(&mut self, _: Token, _: &mut Take<'de, '_>) -> Result<(), E> {
        Ok(())
    }
}

struct List<A>(A);

impl<'de, A: SeqAccess<'de>> Source<'de, A::Error> for List<A> {
    fn token(&mut self) -> Result<Option<Token>, A::Error> {
        self.0.next_element()
    }

    fn payload(&mut self, of: Token, take: &mut Take<'de, '_>) -> Result<(), A::Error> {
        let taken = self.0.next_element_seed(PayloadReader(of, take))?;
        taken.ok_or_else(|| Error::custom(DAMAGED))
    }
}

struct PayloadReader<'de, 'a, 'b>(Token, &'a mut Take<'de, 'b>);

impl<'de> DeserializeSeed<'de> for PayloadReader<'de, '_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        match self.0 {
            Token::Text => deserializer.deserialize_str(self),
            _ => deserializer.deserialize_bytes(self),
        }
    }
}

macro_rules! payloads {
    ($($method:ident($type:ty) => $variant:ident,)*) => {$(
        fn $method<E>(self, payload: $type) -> Result<(), E> {
            (self.1)(Payload::$variant(payload));
            Ok(())
        }
    )*};
}

impl<'de> Visitor<'de> for PayloadReader<'de, '_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string or bytes")
    }

    payloads! {
        visit_borrowed_str(&'de str) => LastingText,
        visit_str(&str) => Text,
        visit_borrowed_bytes(&'de [u8]) => LastingBytes,
        visit_bytes(&[u8]) => Bytes,
    }
}

struct Unpacker<'a, 'de, E> {
    source: &'a mut dyn Source<'de, E>,
    peeked: Option<Token>,
}

impl<'de, E: Error> Unpacker<'_, 'de, E> {
    fn next(&mut self) -> Result<Token, E> {
        match self.peeked.take() {
            Some(token) => Ok(token),
            None => self.source.token()?.ok_or_else(|| E::custom(DAMAGED)),
        }
    }

    fn peek(&mut self) -> Result<Token, E> {
        let token = self.next()?;
        Ok(*self.peeked.insert(token))
    }

    fn payload<T>(
        &mut self,
        of: Token,
        then: impl FnOnce(Payload<'de, '_>) -> Result<T, E>,
    ) -> Result<T, E> {
        let (mut then, mut result) = (Some(then), None);
        (self.source).payload(of, &mut |it| result = then.take().map(|then| then(it)))?;
        result.unwrap_or_else(|| Err(E::custom(DAMAGED)))
    }

    /// Reads the end of what has just been visited.
    fn close<T>(&mut self, value: T) -> Result<T, E> {
        match self.next()? {
            Token::End => Ok(value),
            _ => Err(E::custom(
                "a value in the save has more parts than its type",
            )),
        }
    }
}

impl<'de, E: Error> Deserializer<'de> for &mut Unpacker<'_, 'de, E> {
    type Error = E;

    fn is_human_readable(&self) -> bool {
        false
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, E> {
        match self.next()? {
            Token::Nothing => visitor.visit_unit(),
            Token::Some => visitor.visit_some(self),
            Token::Bool(it) => visitor.visit_bool(it),
            Token::Unsigned(it) => visitor.visit_u64(it),
            Token::Signed(it) => visitor.visit_i64(it),
            Token::WideUnsigned(it) => visitor.visit_u128(it),
            Token::WideSigned(it) => visitor.visit_i128(it),
            Token::F32(bits) => visitor.visit_f32(f32::from_bits(bits)),
            Token::F64(bits) => visitor.visit_f64(f64::from_bits(bits)),
            Token::Char(it) => visitor.visit_char(it),
            token @ (Token::Text | Token::Bytes) => self.payload(token, |payload| match payload {
                Payload::LastingText(text) => visitor.visit_borrowed_str(text),
                Payload::Text(text) => visitor.visit_str(text),
                Payload::LastingBytes(bytes) => visitor.visit_borrowed_bytes(bytes),
                Payload::Bytes(bytes) => visitor.visit_bytes(bytes),
            }),
            Token::Sequence => (visitor.visit_seq(&mut *self)).and_then(|it| self.close(it)),
            Token::Map => (visitor.visit_map(&mut *self)).and_then(|it| self.close(it)),
            Token::End => Err(E::custom(DAMAGED)),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, E> {
        match self.next()? {
            Token::Nothing => visitor.visit_none(),
            token => {
                // As in JSON, a patch may put a type in an `Option`.
                self.peeked = Some(token).filter(|&token| token != Token::Some);
                visitor.visit_some(self)
            }
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, E> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, E> {
        match self.next()? {
            Token::Text => self.payload(Token::Text, |name| match name {
                Payload::LastingText(name) | Payload::Text(name) => {
                    visitor.visit_enum(name.into_deserializer())
                }
                _ => Err(E::custom(DAMAGED)),
            }),
            Token::Map => (visitor.visit_enum(MapAccessDeserializer::new(&mut *self)))
                .and_then(|it| self.close(it)),
            token => {
                self.peeked = Some(token);
                self.deserialize_any(visitor)
            }
        }
    }

    /// Skips in a loop, so that no depth of a forged value can overflow the stack.
    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, E> {
        let mut depth = 0_usize;
        loop {
            match self.next()? {
                Token::Some => continue,
                Token::Sequence | Token::Map => depth += 1,
                Token::End => depth = depth.checked_sub(1).ok_or_else(|| E::custom(DAMAGED))?,
                token @ (Token::Text | Token::Bytes) => self.payload(token, |_| Ok(()))?,
                _ => {}
            }
            if depth == 0 {
                return visitor.visit_unit();
            }
        }
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
        unit_struct seq tuple tuple_struct map struct identifier
    }
}

impl<'de, E: Error> SeqAccess<'de> for Unpacker<'_, 'de, E> {
    type Error = E;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, E> {
        match self.peek()? {
            Token::End => Ok(None),
            _ => seed.deserialize(self).map(Some),
        }
    }
}

impl<'de, E: Error> MapAccess<'de> for Unpacker<'_, 'de, E> {
    type Error = E;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, E> {
        self.next_element_seed(seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, E> {
        seed.deserialize(self)
    }
}
