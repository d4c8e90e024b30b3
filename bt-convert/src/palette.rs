//! What a `<TreeNodesModel>` says about custom nodes and subtrees.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use crate::data::cpp;
use crate::xml::Element;

/// The tag of a node's long form, and of its entry in a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Category {
    Action,
    Condition,
    Control,
    Decorator,
    SubTree,
}

impl Category {
    pub(crate) fn of_tag(tag: &str) -> Option<Self> {
        Some(match tag {
            "Action" => Self::Action,
            "Condition" => Self::Condition,
            "Control" => Self::Control,
            "Decorator" => Self::Decorator,
            "SubTree" | "SubTreePlus" => Self::SubTree,
            _ => return None,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Input,
    Output,
    InOut,
}

#[derive(Clone, Debug)]
pub(crate) struct NodeModel {
    pub(crate) category: Category,
    pub(crate) comments: Vec<String>,
    pub(crate) ports: Vec<PortModel>,
}

impl NodeModel {
    pub(crate) fn port(&self, name: &str) -> Option<&PortModel> {
        self.ports.iter().find(|port| port.name == name)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct PortModel {
    pub(crate) name: String,
    pub(crate) direction: Direction,
    pub(crate) cpp_type: Option<String>,
    pub(crate) default: Option<String>,
    pub(crate) description: String,
}

impl PortModel {
    fn read_as_cpp(&mut self) {
        self.default = match &self.default {
            Some(written) => Some(cpp::default_value(written, self.cpp_type.as_deref())),
            None => self.key_in_description(),
        };
    }

    /// Nav2's nodes fall back on a key, and its palette says which: `"{goal}" if not specified`.
    fn key_in_description(&self) -> Option<String> {
        let (before, _) = self.description.split_once("}\" if not specified")?;
        let (_, key) = before.rsplit_once("\"{")?;
        Some(format!("{{{key}}}"))
    }
}

/// Adds the ports of an earlier model of a subtree that a later one does not replace.
pub(crate) fn fill_in(ports: &mut Vec<PortModel>, earlier: &[PortModel]) {
    let replaced: HashSet<_> = ports.iter().map(|port| port.name.clone()).collect();
    let kept = earlier.iter().filter(|port| !replaced.contains(&port.name));
    ports.extend(kept.cloned());
}

/// A comment that is ruled off, such as `### ACTIONS ###`, heads a group and describes no node.
fn is_banner(comment: &str) -> bool {
    let rules = ["###", "===", "***", "---", "///", "~~~", "___"];
    rules
        .iter()
        .any(|rule| comment.trim_start().starts_with(rule))
}

/// A file's models by ID. A subtree and a node may share one, so the key tells them apart.
#[derive(Default)]
pub(crate) struct Palette(HashMap<(Subject, String), Rc<NodeModel>>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Subject {
    Node,
    SubTree,
}

impl Palette {
    pub(crate) fn of(root: &Element) -> Self {
        let mut palette = Self::default();
        for entry in root
            .children_named("TreeNodesModel")
            .flat_map(|model| &model.children)
        {
            // Editors keep entries of their own here, which say nothing about behavior.
            let (Some(category), Some(id)) = (Category::of_tag(&entry.name), entry.attribute("ID"))
            else {
                continue;
            };
            let subject = if category == Category::SubTree {
                Subject::SubTree
            } else {
                Subject::Node
            };
            let descriptions = entry
                .children_named("description")
                .map(|child| child.text.clone());
            let comments = entry.comments.iter().filter(|comment| !is_banner(comment));
            let mut ports: Vec<_> = entry.children.iter().filter_map(port).collect();
            let key = (subject, id.trim().to_owned());
            match (subject, palette.0.get(&key)) {
                (Subject::Node, Some(_)) => continue,
                // The library never reads a node's model, so its defaults are prose or C++.
                (Subject::Node, None) => ports.iter_mut().for_each(PortModel::read_as_cpp),
                (Subject::SubTree, earlier) => {
                    fill_in(&mut ports, earlier.map_or(&[], |model| &model.ports));
                }
            }
            let model = NodeModel {
                category,
                comments: comments.cloned().chain(descriptions).collect(),
                ports,
            };
            palette.0.insert(key, Rc::new(model));
        }
        palette
    }

    pub(crate) fn get(&self, subject: Subject, id: &str) -> Option<Rc<NodeModel>> {
        self.0.get(&(subject, id.to_owned())).cloned()
    }
}

fn port(element: &Element) -> Option<PortModel> {
    let direction = match element.name.as_str() {
        "input_port" => Direction::Input,
        "output_port" => Direction::Output,
        "inout_port" | "bidirectional_port" => Direction::InOut,
        _ => return None,
    };
    let given = |name| {
        element
            .attribute(name)
            .filter(|value| !value.is_empty())
            .map(str::to_owned)
    };
    Some(PortModel {
        // Groot lists `__shared_blackboard` as if it were a port.
        name: given("name")
            .map(|name| name.trim().to_owned())
            .filter(|name| !name.starts_with("__"))?,
        direction,
        cpp_type: given("type"),
        default: given("default"),
        description: given("description").unwrap_or_else(|| element.text.trim().to_owned()),
    })
}
