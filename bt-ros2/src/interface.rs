//! How users declare ROS 2's types.

use std::fmt;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Error;

/// A struct with the fields of a ROS 2 message, in their order. Deriving `Clone`, `Serialize` and
/// `Deserialize` is all that it takes.
pub trait Message: Clone + Serialize + DeserializeOwned + Send + Sync + 'static {}

impl<T: Clone + Serialize + DeserializeOwned + Send + Sync + 'static> Message for T {}

/// A message that is sent on a topic, as a `.msg` file defines it.
pub trait MessageType: Message {
    /// Such as `sensor_msgs/msg/BatteryState`.
    const NAME: &'static str;
}

/// A service, as a `.srv` file defines it.
pub trait ServiceType: 'static {
    /// Such as `std_srvs/srv/SetBool`.
    const NAME: &'static str;
    /// The file's first part.
    type Request: Message;
    /// The file's second part.
    type Response: Message;
}

/// An action, as an `.action` file defines it.
pub trait ActionType: 'static {
    /// Such as `nav2_msgs/action/NavigateToPose`.
    const NAME: &'static str;
    /// The file's first part.
    type Goal: Message;
    /// The file's second part.
    type Result: Message;
    /// The file's third part.
    type Feedback: Message;
}

/// A message, or a part of a service or an action, that has no fields. A struct of your own
/// with no fields does as well.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "u8", into = "u8")]
pub struct Empty;

impl From<u8> for Empty {
    fn from(_: u8) -> Self {
        Self
    }
}

impl From<Empty> for u8 {
    fn from(_: Empty) -> Self {
        0
    }
}

impl MessageType for Empty {
    const NAME: &'static str = "std_msgs/msg/Empty";
}

#[cfg(feature = "roslibrust")]
impl<M: roslibrust_common::RosMessageType> MessageType for M {
    const NAME: &'static str = M::DESCRIPTION.ros_type_name;
}

#[cfg(feature = "roslibrust")]
impl<S: roslibrust_common::RosServiceType> ServiceType for S {
    const NAME: &'static str = S::ROS_SERVICE_NAME;
    type Request = S::Request;
    type Response = S::Response;
}

/// The kind of file that defines a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Folder {
    Msg,
    Srv,
    Action,
}

impl Folder {
    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::Msg => "msg",
            Self::Srv => "srv",
            Self::Action => "action",
        }
    }
}

/// The name by which ROS 2 knows a type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TypeName {
    pub(crate) package: &'static str,
    pub(crate) folder: Folder,
    pub(crate) name: String,
}

impl TypeName {
    /// Reads `package/folder/Type`, or `package/Type` as generators write it.
    pub(crate) fn parse(name: &'static str, folder: Folder) -> Result<Self, Error> {
        let kind = folder.name();
        let parts = match name.split('/').collect::<Vec<_>>()[..] {
            [package, middle, ty] if middle == kind => Some((package, ty)),
            [package, ty] => Some((package, ty)),
            _ => None,
        };
        parts
            .filter(|(package, ty)| is_word(package) && is_word(ty))
            .map(|(package, ty)| Self {
                package,
                folder,
                name: ty.into(),
            })
            .ok_or(Error::TypeName { name, kind })
    }

    /// A type that ROS 2 derives from this one, such as the `Request` of a service.
    pub(crate) fn part(&self, part: &str) -> Self {
        Self {
            name: format!("{}_{part}", self.name),
            ..*self
        }
    }
}

impl fmt::Display for TypeName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}/{}", self.package, self.folder.name(), self.name)
    }
}

/// Whether `text` can be one part of a ROS 2 name.
pub(crate) fn is_word(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_type_name_has_a_package_and_no_other_kind() {
        for name in ["a_msgs/srv/B", "a_msgs/B"] {
            assert_eq!(
                TypeName::parse(name, Folder::Srv).unwrap().to_string(),
                "a_msgs/srv/B"
            );
        }
        for name in [
            "B",
            "a/msg/B",
            "/srv/B",
            "a/srv/",
            "a/srv/B.srv",
            "a::srv::B",
        ] {
            assert_eq!(
                TypeName::parse(name, Folder::Srv),
                Err(Error::TypeName { name, kind: "srv" })
            );
        }
    }
}
