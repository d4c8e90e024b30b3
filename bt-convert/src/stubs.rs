//! Works out, from its model and all of its uses, what each custom node is and which way its
//! ports point.

use std::collections::{HashMap, HashSet};

use heck::ToSnakeCase;

use crate::format::Format;
use crate::limits;
use crate::model::{Custom, Kind, Node, Program, Value};
use crate::palette::{Category, Direction, NodeModel, PortModel};
use crate::report::{Location, Report, Result, did_you_mean};

pub(crate) struct Stubs {
    /// In the order of first use.
    pub(crate) all: Vec<Stub>,
    by_id: HashMap<String, usize>,
}

impl Stubs {
    pub(crate) fn index_of(&self, custom: &Custom) -> usize {
        self.by_id[&custom.id]
    }

    /// The XML cannot say that an action takes time to stop, so the user names those.
    pub(crate) fn mark_slow_stops(&mut self, ids: &[String], at: &Location, report: &mut Report) {
        for id in ids {
            let is_action = |stub: &Stub| stub.role == Role::Action;
            if let Some(stub) = self
                .all
                .iter_mut()
                .find(|stub| stub.id == *id && is_action(stub))
            {
                stub.stops_slowly = true;
                continue;
            }
            let actions = self.all.iter().filter(|stub| is_action(stub));
            let hint = did_you_mean(id, actions.map(|stub| stub.id.as_str()));
            report.warn(
                at,
                format!("`{id}` is said to stop slowly, but no tree has that action{hint}"),
            );
        }
    }

    pub(crate) fn of(&self, custom: &Custom) -> &Stub {
        &self.all[self.index_of(custom)]
    }
}

pub(crate) struct Stub {
    pub(crate) id: String,
    pub(crate) first_use: Location,
    pub(crate) comments: Vec<String>,
    pub(crate) role: Role,
    pub(crate) role_is_guessed: bool,
    pub(crate) stops_slowly: bool,
    pub(crate) ports: Vec<Port>,
    /// Ports of the model that no use connects.
    pub(crate) unused_ports: Vec<String>,
}

/// The trait that a stub implements.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Condition,
    /// A condition with outputs, which a `Condition` could not write.
    Effect,
    Action,
    Control,
}

pub(crate) struct Port {
    pub(crate) name: String,
    pub(crate) direction: Direction,
    pub(crate) model: Option<PortModel>,
    /// Whether some use does not name it, and whether that leaves it with no value.
    pub(crate) is_ever_left_out: bool,
    pub(crate) is_ever_absent: bool,
    pub(crate) is_ever_blank: bool,
}

impl Port {
    pub(crate) fn is_written(&self) -> bool {
        self.direction != Direction::Input
    }

    pub(crate) fn is_given(&self, custom: &Custom) -> bool {
        custom.ports.iter().any(|(name, _)| *name == self.name)
    }

    /// What one use gives this port, or else the model's default.
    pub(crate) fn value(&self, custom: &Custom) -> Option<Value> {
        let given = custom
            .ports
            .iter()
            .find(|(name, _)| *name == self.name)
            .map(|(_, value)| value.clone());
        let default = || {
            let text = self.model.as_ref()?.default.as_ref()?;
            Some(Value::of_port(&self.name, text, custom.format))
        };
        match given.or_else(default)? {
            // Format 3 writes to the key of that name, braces or not.
            Value::Literal(key)
                if custom.format == Format::V3
                    && self.direction == Direction::Output
                    && !key.is_empty() =>
            {
                Some(Value::Key(key))
            }
            value => Some(value),
        }
    }
}

struct Use<'a> {
    node: &'a Node,
    custom: &'a Custom,
    /// The keys that the node's tree is meant to read: see [`parameters`].
    parameters: &'a HashSet<&'a str>,
}

/// A key that a custom node reads from its tree's blackboard, without a port for it in the XML.
#[derive(Clone, Debug)]
pub(crate) struct ExtraInput {
    pub(crate) node: String,
    pub(crate) key: String,
}

/// Nav2's nodes that read the goal when no port names it. Its palette says so too.
const READ_THE_GOAL: [&str; 4] = [
    "GoalUpdated",
    "GlobalUpdatedGoal",
    "GoalUpdatedController",
    "SpeedController",
];

pub(crate) fn collect(
    program: &Program,
    extras: &[ExtraInput],
    report: &mut Report,
) -> Result<Stubs> {
    let mut by_id = HashMap::new();
    let mut uses: Vec<Vec<Use<'_>>> = Vec::new();
    let parameters = parameters(program);
    for (tree, parameters) in program.trees.iter().zip(&parameters) {
        for node in tree.root.walk() {
            let Kind::Custom(custom) = &node.kind else {
                continue;
            };
            let index = *by_id.entry(custom.id.clone()).or_insert_with(|| {
                uses.push(Vec::new());
                uses.len() - 1
            });
            uses[index].push(Use {
                node,
                custom,
                parameters,
            });
        }
    }
    for ExtraInput { node, .. } in extras
        .iter()
        .filter(|extra| !by_id.contains_key(&extra.node))
    {
        let hint = did_you_mean(node, uses.iter().map(|uses| uses[0].custom.id.as_str()));
        let text =
            format!("`{node}` is said to read a key, but no tree has that custom node{hint}");
        report.warn(&program.source, text);
    }
    let all = uses.iter().map(|uses| stub(uses, extras));
    let all: Vec<_> = all.collect::<Result<_>>()?;
    for Stub {
        id,
        first_use,
        ports,
        ..
    } in &all
    {
        if READ_THE_GOAL.contains(&id.as_str())
            && !ports.iter().any(|port| port.name.starts_with("goal"))
        {
            let text = format!(
                "Nav2's `{id}` reads the key `goal`, which its stub cannot see: name the folder of \
                 nav2_tree_nodes.xml with --trees, or add --reads {id}=goal"
            );
            report.note(first_use, text);
        }
    }
    Ok(Stubs { all, by_id })
}

/// The node's ports as its model has them, with an input for each extra key, connected by default.
fn modelled_ports(id: &str, model: Option<&NodeModel>, extras: &[ExtraInput]) -> Vec<PortModel> {
    let mut ports = model.map(|model| model.ports.clone()).unwrap_or_default();
    for ExtraInput { key, .. } in extras.iter().filter(|extra| extra.node == id) {
        let (name, default) = (key.trim_start_matches('@'), Some(format!("{{{key}}}")));
        match ports.iter_mut().find(|port| port.name == name) {
            Some(port) => port.default = default,
            None => ports.push(PortModel {
                name: name.to_owned(),
                direction: Direction::Input,
                cpp_type: None,
                default,
                description: format!("The key {key}"),
            }),
        }
    }
    ports
}

/// For each tree, the keys that a caller gives a literal or that its model lists as inputs.
fn parameters(program: &Program) -> Vec<HashSet<&str>> {
    let declared = program.trees.iter().map(|tree| {
        let ports = tree.model.iter().flat_map(|model| &model.ports);
        ports
            .filter(|port| port.direction == Direction::Input)
            .map(|port| port.name.as_str())
            .collect()
    });
    let mut parameters: Vec<HashSet<_>> = declared.collect();
    for node in program.trees.iter().flat_map(|tree| tree.root.walk()) {
        if let Kind::Call(call) = &node.kind {
            let literals = call
                .remapped
                .iter()
                .filter(|(_, value)| value.key().is_none() && !value.is_blank());
            parameters[call.tree].extend(literals.map(|(name, _)| name.as_str()));
        }
    }
    parameters
}

fn stub(uses: &[Use<'_>], extras: &[ExtraInput]) -> Result<Stub> {
    let (first, id) = (uses[0].node, &uses[0].custom.id);
    let is_leaf = first.children.is_empty();
    if let Some(other) = uses
        .iter()
        .map(|each| each.node)
        .find(|node| node.children.is_empty() != is_leaf)
    {
        let (here, there) = if is_leaf {
            ("children", "none")
        } else {
            ("no children", "some")
        };
        return Err(other.at.error(format!(
            "`{id}` has {here} here, but {there} at {}",
            first.at
        )));
    }
    let categories: Vec<_> = uses
        .iter()
        .filter_map(|each| each.custom.category)
        .collect();
    let is_condition = !categories.is_empty()
        && categories
            .iter()
            .all(|&category| category == Category::Condition);
    let model = uses.iter().find_map(|each| each.custom.model.as_deref());

    let (mut ports, mut unused_ports) = (Vec::new(), Vec::new());
    let modelled = modelled_ports(id, model, extras);
    for name in port_names(uses, &modelled)? {
        match port(name, uses, &modelled, is_condition) {
            Some(port) => ports.push(port),
            None => unused_ports.push(name.to_owned()),
        }
    }
    for Use { custom, .. } in uses {
        keep_one_writer_per_key(&mut ports, custom);
    }
    Ok(Stub {
        id: id.clone(),
        first_use: first.at.clone(),
        comments: model
            .map(|model| model.comments.clone())
            .unwrap_or_default(),
        role: match is_condition {
            _ if !is_leaf => Role::Control,
            true if ports.iter().any(Port::is_written) => Role::Effect,
            true => Role::Condition,
            false => Role::Action,
        },
        stops_slowly: false,
        role_is_guessed: is_leaf && categories.is_empty(),
        ports,
        unused_ports,
    })
}

fn port_names<'a>(uses: &[Use<'a>], modelled: &'a [PortModel]) -> Result<Vec<&'a str>> {
    let given = uses
        .iter()
        .flat_map(|each| &each.custom.ports)
        .map(|(name, _)| name.as_str());
    let modelled = modelled.iter().map(|port| port.name.as_str());
    let mut names = Vec::new();
    for name in given.chain(modelled) {
        if !names.contains(&name) {
            names.push(name);
        }
        if names.len() > limits::PORTS {
            let Use { node, custom, .. } = uses[0];
            return Err(node.at.error(format!(
                "`{}` is over the limit of {} ports",
                custom.id,
                limits::PORTS
            )));
        }
    }
    Ok(names)
}

/// `None` if no use connects the port.
fn port(name: &str, uses: &[Use<'_>], modelled: &[PortModel], is_condition: bool) -> Option<Port> {
    let model = modelled.iter().find(|port| port.name == name).cloned();
    let declared = model.as_ref().map(|model| model.direction);
    let mut port = Port {
        name: name.to_owned(),
        direction: declared.unwrap_or(Direction::InOut),
        model,
        is_ever_left_out: false,
        is_ever_absent: false,
        is_ever_blank: false,
    };
    let values: Vec<Value> = uses
        .iter()
        .filter_map(|each| port.value(each.custom))
        .collect();
    if values.is_empty() {
        return None;
    }
    port.is_ever_left_out = !uses.iter().all(|each| port.is_given(each.custom));
    port.is_ever_absent = values.len() < uses.len();
    port.is_ever_blank = values.iter().any(Value::is_blank);
    let has_key = values.iter().any(|value| value.key().is_some());
    let has_literal = values
        .iter()
        .any(|value| value.key().is_none() && !value.is_blank());
    let reads_a_parameter = uses.iter().any(|each| {
        let value = port.value(each.custom);
        value
            .as_ref()
            .and_then(Value::key)
            .is_some_and(|key| each.parameters.contains(key))
    });
    port.direction = match declared {
        Some(Direction::InOut) if !has_key => Direction::Input,
        Some(direction) => direction,
        None if is_condition || has_literal || !has_key => Direction::Input,
        // That it does both is the one guess that never stands in a stub's way.
        None => direction_from_name(name).unwrap_or(if reads_a_parameter {
            Direction::Input
        } else {
            Direction::InOut
        }),
    };
    Some(port)
}

fn direction_from_name(name: &str) -> Option<Direction> {
    match name.to_snake_case().split('_').collect::<Vec<_>>()[..] {
        ["out" | "output", ..] | [.., "out" | "output"] => Some(Direction::Output),
        ["in" | "input", ..] | [.., "in" | "input"] => Some(Direction::Input),
        _ => None,
    }
}

/// When a node names one key twice it reads one port and writes the other: the last, unless the
/// model or a name says which.
fn keep_one_writer_per_key(ports: &mut [Port], custom: &Custom) {
    let is_open = |port: &Port| port.model.is_none() && port.direction == Direction::InOut;
    let mut writers = HashMap::<String, Vec<usize>>::new();
    for (index, port) in ports
        .iter()
        .enumerate()
        .filter(|(_, port)| port.is_written())
    {
        if let Some(Value::Key(key)) = port.value(custom) {
            writers.entry(key).or_default().push(index);
        }
    }
    for group in writers.into_values() {
        let writer = group
            .iter()
            .copied()
            .max_by_key(|&index| !is_open(&ports[index]));
        for index in group {
            if Some(index) != writer && is_open(&ports[index]) {
                ports[index].direction = Direction::Input;
            }
        }
    }
}
