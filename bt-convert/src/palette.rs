//! What a `<TreeNodesModel>` says about custom nodes and subtrees.

use std::collections::HashMap;
use std::rc::Rc;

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

#[derive(Debug)]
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
            let model = NodeModel {
                category,
                comments: entry.comments.iter().cloned().chain(descriptions).collect(),
                ports: entry.children.iter().filter_map(port).collect(),
            };
            palette
                .0
                .entry((subject, id.to_owned()))
                .or_insert(Rc::new(model));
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
        name: given("name").filter(|name| !name.starts_with("__"))?,
        direction,
        cpp_type: given("type"),
        default: given("default"),
        description: given("description").unwrap_or_else(|| element.text.trim().to_owned()),
    })
}
