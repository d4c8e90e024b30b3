//! Custom nodes and subtrees, with the closures that hand them their part of the context.

use std::collections::HashSet;

use super::node::Node;
use super::tree::{Context, Translator, Wiring};
use super::value::{Held, Passing, Rust};
use super::{Layout, is_optional, passing, takes_blank, text};
use crate::data::Type;
use crate::model::{Call, Custom, Skips, Value};
use crate::stubs::Role;

/// One field of a ports struct or of a subtree's context, at one use.
struct Binding<'a> {
    /// As the XML names the port.
    name: &'a str,
    field: String,
    ty: &'a Type,
    passing: Passing,
    supply: Supply,
    is_optional: bool,
}

enum Supply {
    Given(Value),
    Made(Rust),
    Absent,
}

impl Translator<'_, '_> {
    pub(super) fn custom(&mut self, custom: &Custom, children: Vec<Node>) -> Node {
        let index = self.module.stubs.index_of(custom);
        let (stub, names) = (
            &self.module.stubs.all[index],
            &self.module.names.stubs[index],
        );
        let (node, ports) = (names.node.clone(), names.ports.clone());
        let bindings =
            stub.ports
                .iter()
                .zip(&names.fields)
                .enumerate()
                .map(|(number, (port, field))| {
                    let ty = &self.module.types.port(index, number).ty;
                    let value = port
                        .value(custom)
                        .filter(|value| !value.is_blank() || takes_blank(port, ty));
                    Binding {
                        name: &port.name,
                        field: field.clone(),
                        ty,
                        passing: passing(stub, port),
                        supply: value.map_or(Supply::Absent, Supply::Given),
                        is_optional: is_optional(port, ty),
                    }
                });
        let fields = self.fields(&bindings.collect::<Vec<_>>(), stub.role);
        let kind = match stub.role {
            Role::Condition => "cond",
            Role::Effect => "effect",
            Role::Action => "action",
            Role::Control => {
                let head = format!(
                    "control({}::new(|c| {} {fields}))",
                    self.wiring(index),
                    ports.unwrap_or_default()
                );
                let reason = "a control's child cannot be skipped";
                let children = children
                    .into_iter()
                    .map(|child| self.unskippable(child, "success", reason));
                return Node::new(head, Skips::Never, children.collect());
            }
        };
        // The user may give the leaf fields, and cannot edit the place where it is built.
        let built = if self.module.layout == Layout::Split {
            "::default()"
        } else {
            ""
        };
        let slow = if stub.stops_slowly { ", slow_stop" } else { "" };
        Node::leaf(self.leaf(
            &format!("{kind}({node}{built}{slow}"),
            stub.role,
            ports.map(|ports| format!("{ports} {fields}")),
        ))
    }

    /// The name of the control's type in this tree.
    fn wiring(&mut self, stub: usize) -> String {
        if let Some(wiring) = self.wirings.iter().find(|wiring| wiring.stub == stub) {
            return wiring.alias.clone();
        }
        let alias = self.module.names.wiring(stub, self.id);
        self.wirings.push(Wiring {
            stub,
            alias: alias.clone(),
        });
        alias
    }

    pub(super) fn call(&mut self, call: &Call) -> Node {
        let link = &self.item.links[&call.number];
        let callee = &self.module.items[link.callee];
        let id = &self.module.program.trees[callee.tree].id;
        for (name, _) in call
            .remapped
            .iter()
            .filter(|(name, _)| !callee.keys.contains_key(callee.resolve(name)))
        {
            self.note(&format!("`{id}` never uses `{name}`, so it is not passed"));
        }
        let mut bindings = Vec::new();
        for (name, key) in callee.keys.iter().filter(|(_, key)| key.in_context) {
            let ty = &self.module.types.key(link.callee, name).ty;
            let given = link
                .supplied
                .get(name)
                .filter(|value| !value.is_blank() || *ty == Type::Text);
            let supply = match given {
                // What the subtree writes must outlive the call, so the caller keeps it.
                None | Some(Value::Literal(_)) if key.is_written() => {
                    Supply::Made(self.keep_for(id, name, ty, given))
                }
                None => {
                    self.note(&format!(
                        "nothing writes or remaps `{name}` in this use of \
                         `{id}`, so it keeps a default value"
                    ));
                    Supply::Made(Rust::unset(ty, &self.module.names))
                }
                Some(value) => Supply::Given(value.clone()),
            };
            let passing = if key.is_written() {
                Passing::Written
            } else {
                Passing::Read
            };
            let field = self.module.names.items[link.callee].keys[name].clone();
            bindings.push(Binding {
                name,
                field,
                ty,
                passing,
                supply,
                is_optional: false,
            });
        }
        let failed = self.module.trees[link.callee]
            .failed_flag
            .clone()
            .map(|field| {
                let comment = format!("Whether `{id}` has failed, as opposed to being skipped.");
                let flag = self.variable(
                    &format!("{id} failed"),
                    Rust::unset(&Type::Bool, &self.module.names),
                    comment,
                );
                let supply = Supply::Made(flag.clone());
                bindings.push(Binding {
                    name: "",
                    field,
                    ty: &Type::Bool,
                    passing: Passing::Written,
                    supply,
                    is_optional: false,
                });
                flag.code
            });

        let fields = self.fields(&bindings, Role::Action);
        let names = &self.module.names.items[link.callee];
        let has_context = self.module.trees[link.callee].context != Context::Robot;
        let view = has_context.then(|| format!("{} {fields}", names.context));
        let subtree = Node::leaf(self.leaf(
            &format!("subtree({}::new()", names.tree),
            Role::Action,
            view,
        ));
        let Some(failed) = failed else { return subtree };
        let failure = Node::leaf("failure").under(format!("on_failure(|_| {failed} = false)"));
        let otherwise = Node::new(
            format!("skip_if(|_| !{failed})"),
            Skips::OnItsOwn,
            vec![failure],
        );
        Node::new(
            "if_then_else",
            Skips::WithBranch,
            vec![subtree, Node::leaf("success"), otherwise],
        )
    }

    fn keep_for(&mut self, subtree: &str, name: &str, ty: &Type, given: Option<&Value>) -> Rust {
        let initial = match given {
            Some(value) => self.value_or_todo(name, value, ty),
            None => Rust::unset(ty, &self.module.names),
        };
        self.variable(
            &format!("{subtree} {name}"),
            initial,
            format!("The key `{name}` of one use of `{subtree}`."),
        )
    }

    /// Closes `opening` with the `on` argument that the leaf needs, if it needs one.
    fn leaf(&self, opening: &str, role: Role, view: Option<String>) -> String {
        let borrow = if role == Role::Condition {
            "&"
        } else {
            "&mut "
        };
        match (view, self.context) {
            (Some(view), _) => format!("{opening}, on = |c| {borrow}{view})"),
            (None, Context::Robot) => format!("{opening})"),
            (None, Context::Blackboard) => format!("{opening}, on = |c| {borrow}c.robot)"),
            (None, Context::Borrowed) => format!("{opening}, on = |c| {borrow}*c.robot)"),
        }
    }

    fn fields(&mut self, bindings: &[Binding<'_>], role: Role) -> String {
        let item = self.item;
        let key_of = |binding: &Binding<'_>| match &binding.supply {
            Supply::Given(Value::Key(key)) => Some(item.resolve(key).to_owned()),
            _ => None,
        };
        let is_written = |binding: &Binding<'_>| binding.passing == Passing::Written;
        let written: HashSet<_> = bindings
            .iter()
            .filter(|binding| is_written(binding))
            .filter_map(key_of)
            .collect();
        let is_also_written =
            |binding: &Binding<'_>| key_of(binding).is_some_and(|key| written.contains(&key));

        let mut fields = vec![match self.context {
            Context::Robot => "robot: c".to_owned(),
            Context::Blackboard if role == Role::Condition => "robot: &c.robot".to_owned(),
            Context::Blackboard => "robot: &mut c.robot".to_owned(),
            Context::Borrowed => "robot: c.robot".to_owned(),
        }];
        // A key that is both read and written is copied first, and lent after.
        let (late, early): (Vec<_>, Vec<_>) = bindings.iter().partition(|&binding| {
            is_written(binding)
                && bindings.iter().any(|other| {
                    !is_written(other)
                        && key_of(other).is_some()
                        && key_of(other) == key_of(binding)
                })
        });
        let mut lent = HashSet::new();
        for binding in early.into_iter().chain(late) {
            let code = match &binding.supply {
                Supply::Absent => {
                    fields.push(format!("{}: None", binding.field));
                    continue;
                }
                Supply::Made(value) => value.passed(binding.passing),
                Supply::Given(value) if is_written(binding) => {
                    self.lend(binding, value, role, &mut lent)
                }
                Supply::Given(value) => {
                    let value = self.value_or_todo(binding.name, value, binding.ty);
                    if is_also_written(binding) {
                        value.detached()
                    } else {
                        value
                    }
                    .passed(binding.passing)
                }
            };
            let code = if binding.is_optional {
                format!("Some({code})")
            } else {
                code
            };
            fields.push(format!("{}: {code}", binding.field));
        }
        text::braced(fields.into_iter().map(|field| field + ","))
    }

    fn lend(
        &mut self,
        binding: &Binding<'_>,
        value: &Value,
        role: Role,
        lent: &mut HashSet<String>,
    ) -> String {
        let name = binding.name;
        match value {
            Value::Literal(text) if role == Role::Control => self.todo(&format!(
                "the port `{name}` is written, but is given the literal `{text}`"
            )),
            Value::Literal(text) => {
                self.note(&format!(
                    "`{name}` is given the literal `{text}`, so what the node writes to it is lost"
                ));
                self.value_or_todo(name, value, binding.ty)
                    .passed(Passing::Written)
            }
            Value::Key(key) if self.key_type(key) != binding.ty => {
                let [port_type, key_type] =
                    [binding.ty, self.key_type(key)].map(|ty| self.module.names.of_type(ty));
                self.todo(&format!(
                    "the port `{name}` writes `{port_type}`, but `{key}` holds `{key_type}`"
                ))
            }
            Value::Key(key) if !lent.insert(self.item.resolve(key).to_owned()) => self.todo(
                &format!("the port `{name}` writes `{key}`, and so does another port of the node"),
            ),
            Value::Key(key) => self.key(key).passed(Passing::Written),
        }
    }

    fn value_or_todo(&mut self, port: &str, value: &Value, ty: &Type) -> Rust {
        // BehaviorTree.CPP refuses to connect a `bool` to a port of text, so it has no spelling to keep.
        if let Some(key) = value.key()
            && (self.key_type(key), ty) == (&Type::Bool, &Type::Text)
            && (!self.forms_of_key(key).is_number()
                || self.module.entries.is_boolean(self.item.tree, key))
        {
            return Rust::atom(
                format!("{}.to_string()", self.key(key).receiver()),
                Type::Text,
            );
        }
        self.port_value(port, value, ty)
            .unwrap_or_else(|cause| Rust {
                held: Held::Missing,
                ..Rust::atom(
                    self.todo(&format!("the port `{port}`: {cause}")),
                    ty.clone(),
                )
            })
    }
}
