//! What a type looks like on the wire, and how it differs from ROS 2's definition.

use std::fmt;

use serde::ser::{Serialize, SerializeTuple, Serializer};

/// The fields of a message in order. Nested messages and arrays of a fixed length take no room of
/// their own on the wire, so they are spread out here.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Shape(pub(crate) Vec<Field>);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Field {
    /// The names from the message down to this field. A part of a tuple or an array adds none.
    pub(crate) path: Vec<String>,
    pub(crate) kind: Kind,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kind {
    Primitive(Primitive),
    String,
    /// The shape is that of one item.
    Sequence(Shape),
    /// `wstring`, `wchar` or `long double`, which each middleware writes in its own way.
    Unportable,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Primitive {
    Bool,
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
    F32,
    F64,
}

impl Shape {
    /// The first way in which a declared type, of this shape, does not fit `definition`.
    pub(crate) fn difference_from(&self, definition: &Self) -> Option<String> {
        for (ours, theirs) in self.0.iter().zip(&definition.0) {
            let difference = match (&ours.kind, &theirs.kind) {
                (_, Kind::Unportable) => Some(format!("{theirs} is not supported")),
                _ if definition.names_elsewhere(ours, theirs) => {
                    Some(format!("it has {ours} in the place of {theirs}"))
                }
                (Kind::Sequence(item), Kind::Sequence(defined)) => item.difference_from(defined),
                (kind, defined) if kind == defined => None,
                _ => Some(format!("it has {ours} where the definition has {theirs}")),
            };
            if difference.is_some() {
                return difference;
            }
        }
        match (
            self.0.get(definition.0.len()),
            definition.0.get(self.0.len()),
        ) {
            (Some(extra), _) => Some(format!("it has {extra} after the definition's last field")),
            (_, Some(missing)) => Some(format!("it lacks {missing}")),
            (None, None) => None,
        }
    }

    /// Whether `ours` bears a name that this definition gives to another field than `theirs`. Names
    /// are free, but `y` in the place of `x` is a mistake that no comparison of types would find.
    fn names_elsewhere(&self, ours: &Field, theirs: &Field) -> bool {
        let is_elsewhere = |path: &[String]| {
            !theirs.path.starts_with(path)
                && self.0.iter().any(|field| field.path.starts_with(path))
        };
        let as_sibling = || {
            let (_, parent) = theirs.path.split_last()?;
            Some([parent, &[ours.path.last()?.clone()]].concat())
        };
        let names_a_parent = ours
            .path
            .last()
            .is_some_and(|name| theirs.path.contains(name));
        (1..=ours.path.len()).any(|depth| is_elsewhere(&ours.path[..depth]))
            || !names_a_parent && as_sibling().is_some_and(|path| is_elsewhere(&path))
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match &self.kind {
            Kind::Primitive(primitive) => format!("{primitive:?}").to_lowercase(),
            Kind::String => "String".into(),
            Kind::Sequence(_) => "Vec<..>".into(),
            Kind::Unportable => "wstring, wchar or long double".into(),
        };
        if self.path.is_empty() {
            write!(f, "`{kind}`")
        } else {
            write!(f, "`{}: {kind}`", self.path.join("."))
        }
    }
}

/// A message of this shape in which all is zero or empty, for a reply that has nothing to say.
pub(crate) struct Blank<'s>(pub(crate) &'s Shape);

impl Serialize for Blank<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use Primitive::{Bool, F32, F64, I8, I16, I32, I64, U8, U16, U32, U64};
        let Self(Shape(fields)) = self;
        let mut tuple = serializer.serialize_tuple(fields.len())?;
        for field in fields {
            match field.kind {
                Kind::Primitive(Bool | I8 | U8) => tuple.serialize_element(&0_u8),
                Kind::Primitive(I16 | U16) => tuple.serialize_element(&0_u16),
                Kind::Primitive(I64 | U64 | F64) => tuple.serialize_element(&0_u64),
                Kind::Primitive(I32 | U32 | F32) | Kind::Sequence(_) | Kind::Unportable => {
                    tuple.serialize_element(&0_u32)
                }
                Kind::String => tuple.serialize_element(""),
            }?;
        }
        tuple.end()
    }
}
