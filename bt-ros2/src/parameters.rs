//! The values of parameters, and which of those given are meant for a node.

use std::collections::BTreeMap;

use serde::de::value::{Error as ValueError, SeqDeserializer};
use serde::de::{DeserializeOwned, Deserializer, IntoDeserializer, Visitor};

use crate::Error;

/// The value of a parameter, as [`Network::set_parameter`](crate::stand_in::Network::set_parameter)
/// takes it.
#[derive(Clone, Debug, PartialEq)]
pub enum Parameter {
    /// `true` or `false`.
    Bool(bool),
    /// A whole number.
    Integer(i64),
    /// Any other number.
    Double(f64),
    /// Text.
    String(String),
    /// Values of one of the kinds above.
    List(Vec<Parameter>),
}

macro_rules! from {
    ($($value:ty => $variant:ident),*) => {$(
        impl From<$value> for Parameter {
            fn from(value: $value) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

from!(bool => Bool, i64 => Integer, f64 => Double, &str => String, String => String);

impl<T: Into<Self>> From<Vec<T>> for Parameter {
    fn from(items: Vec<T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

/// The parameters of one node, by name.
#[derive(Clone, Debug, Default)]
pub(crate) struct Parameters(pub(crate) BTreeMap<String, Parameter>);

impl Parameters {
    pub(crate) fn get<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, Error> {
        let value = self.0.get(name).map(|value| T::deserialize(Value(value)));
        value.transpose().map_err(|error| Error::Parameter {
            name: name.into(),
            problem: error.to_string(),
        })
    }
}

/// Whether a heading of a parameter file is for the node. In it, `*` stands for one part of the
/// node's full name, and `**` for any number.
pub(crate) fn heading_matches(heading: &str, node: &str) -> bool {
    fn parts(name: &str) -> Vec<&str> {
        name.split('/').filter(|part| !part.is_empty()).collect()
    }
    fn matches(heading: &[&str], node: &[&str]) -> bool {
        match (heading, node) {
            (["**", rest @ ..], _) => (0..=node.len()).any(|skip| matches(rest, &node[skip..])),
            ([first, rest @ ..], [part, node @ ..]) => {
                (*first == "*" || first == part) && matches(rest, node)
            }
            _ => heading.is_empty() && node.is_empty(),
        }
    }
    matches(&parts(heading), &parts(node))
}

struct Value<'p>(&'p Parameter);

impl<'de> Deserializer<'de> for Value<'_> {
    type Error = ValueError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        match self.0 {
            Parameter::Bool(value) => visitor.visit_bool(*value),
            Parameter::Integer(value) => visitor.visit_i64(*value),
            Parameter::Double(value) => visitor.visit_f64(*value),
            Parameter::String(value) => visitor.visit_str(value),
            Parameter::List(items) => {
                SeqDeserializer::new(items.iter().map(Value)).deserialize_any(visitor)
            }
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        visitor.visit_some(self)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

impl IntoDeserializer<'_> for Value<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heading_may_have_wildcards() {
        let matches = |heading| heading_matches(heading, "/site/robot1/mission");
        assert!(
            [
                "/**",
                "/**/mission",
                "/site/*/mission",
                "site/robot1/mission"
            ]
            .into_iter()
            .all(matches)
        );
        assert!(
            !["mission", "/*", "/*/mission", "/**/miss", "/site/robot1"]
                .into_iter()
                .any(matches)
        );
    }

    #[test]
    fn a_value_is_converted_only_if_it_fits() {
        let given = [
            ("speed".into(), 300.into()),
            ("at".into(), vec![1.5, 2.0].into()),
        ];
        let parameters = Parameters(given.into());
        assert_eq!(parameters.get("speed"), Ok(Some(300.0)));
        assert_eq!(parameters.get("speed"), Ok(Some(Some(300))));
        assert_eq!(parameters.get("at"), Ok(Some([1.5, 2.0])));
        assert_eq!(parameters.get::<u8>("other"), Ok(None));
        assert!(parameters.get::<[f64; 1]>("at").is_err());
        assert_eq!(
            parameters.get::<u8>("speed").unwrap_err().to_string(),
            "the parameter `speed` has the wrong value: invalid value: integer `300`, expected u8"
        );
    }
}
