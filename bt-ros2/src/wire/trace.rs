//! Finds a Rust type's shape by making a value of it, and noting what it asks for.

use std::mem;

use serde::de::DeserializeOwned;

use super::read::{Read, Reader, Source};
use super::{Field, Kind, Primitive, Shape, WireError};

/// Only a type that contains itself nests its sequences deeper.
const DEEPEST: usize = 32;

impl Shape {
    pub(crate) fn of<T: DeserializeOwned>() -> Read<Self> {
        let mut samples = Vec::new();
        loop {
            let mut reader = Reader(Tracer {
                samples,
                ..Tracer::default()
            });
            let made = T::deserialize(&mut reader);
            let Reader(tracer) = reader;
            let Err(error) = made else {
                return Ok(Self(tracer.fields));
            };
            // A type may refuse zero, as an enum that is made from a number can. It is offered the
            // next number.
            samples = tracer.samples;
            let was_number = |field: &Field| matches!(field.kind, Kind::Primitive(_));
            match samples[..tracer.numbers_given].last_mut() {
                Some(sample)
                    if *sample < u8::MAX && tracer.fields.last().is_some_and(was_number) =>
                {
                    *sample += 1;
                }
                _ if tracer.path.is_empty() => return Err(error),
                _ => {
                    return Err(WireError(format!(
                        "at `{}`: {error}",
                        tracer.path.join(".")
                    )));
                }
            }
        }
    }
}

#[derive(Default)]
struct Tracer {
    /// Those of the innermost sequence that is open, or else of the message.
    fields: Vec<Field>,
    /// The fields so far around each open sequence.
    outer: Vec<Vec<Field>>,
    path: Vec<&'static str>,
    /// The value to give for each number, in the order that they are asked for.
    samples: Vec<u8>,
    numbers_given: usize,
}

impl Tracer {
    fn note(&mut self, kind: Kind) {
        let path = self.path.iter().map(|&name| name.into()).collect();
        self.fields.push(Field { path, kind });
    }
}

impl Source for Tracer {
    fn number<const N: usize>(&mut self, primitive: Primitive) -> Read<[u8; N]> {
        self.note(Kind::Primitive(primitive));
        if self.samples.len() == self.numbers_given {
            self.samples.push(0);
        }
        let mut number = [0; N];
        number[0] = self.samples[self.numbers_given];
        self.numbers_given += 1;
        Ok(number)
    }

    fn string(&mut self) -> Read<&str> {
        self.note(Kind::String);
        Ok("")
    }

    fn bytes(&mut self) -> Read<&[u8]> {
        self.begin_sequence()?;
        self.note(Kind::Primitive(Primitive::U8));
        self.end_sequence();
        Ok(&[])
    }

    fn begin_sequence(&mut self) -> Read<usize> {
        if self.outer.len() == DEEPEST {
            self.path.truncate(1);
            self.fields.clear();
            return Err(WireError::unsupported("itself"));
        }
        self.outer.push(mem::take(&mut self.fields));
        Ok(1)
    }

    fn end_sequence(&mut self) {
        let item = mem::replace(&mut self.fields, self.outer.pop().unwrap_or_default());
        self.note(Kind::Sequence(Shape(item)));
    }

    fn begin_field(&mut self, name: &'static str) {
        self.path.push(name);
    }

    fn end_field(&mut self) {
        self.path.pop();
    }
}
