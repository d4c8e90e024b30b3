//! What the user fills in for a custom node: its type, its ports and its `impl`.

use super::parts::{Need, Part};
use super::text::{Source, code_span, markdown};
use super::{Layout, Module, is_optional, passing};
use crate::palette::Direction;
use crate::stubs::{Port, Role};
use crate::types::Typed;

impl Module<'_> {
    pub(super) fn stub(&self, index: usize) -> Part {
        let (stub, names) = (&self.stubs.all[index], &self.names.stubs[index]);
        let (what, implemented) = match stub.role {
            Role::Condition => ("condition", "Condition"),
            Role::Effect => ("condition", "Effect"),
            Role::Action => ("action", "Action"),
            Role::Control => ("control", "Control"),
        };
        let ports = names.ports.clone();
        let need = Need::Node {
            what,
            implemented,
            ports,
        };
        Part::new(&names.node, need, &stub.first_use, |source| {
            self.node_type(index, what, source);
            if self.layout == Layout::Whole {
                self.ports(index, source);
            }
            source.gap();
            self.implementation(index, implemented, source);
        })
    }

    pub(super) fn slow_stop(&self, index: usize) -> Option<Part> {
        let (stub, names) = (&self.stubs.all[index], &self.names.stubs[index]);
        let (name, given) = match &names.ports {
            None => ("_robot", "Robot".to_owned()),
            Some(ports) => ("_ports", format!("{ports}<'_>")),
        };
        let write = |source: &mut Source| {
            source.implementation(
                &format!("impl bt_runtime::SlowStop<{given}> for {}", names.node),
                &format!("fn has_stopped(&mut self, {name}: &mut {given}) -> bool"),
                &format!("todo!(\"whether {} has stopped\")", names.node),
            );
        };
        stub.stops_slowly
            .then(|| Part::new(&names.node, Need::SlowStop, &stub.first_use, write))
    }

    fn node_type(&self, index: usize, what: &str, source: &mut Source) {
        let (stub, node) = (&self.stubs.all[index], &self.names.stubs[index].node);
        source.comments(&stub.comments);
        let mut doc = vec![format!("The {what} {}.", code_span(&stub.id))];
        if stub.role_is_guessed {
            doc.push("Kind guessed: it may be a condition.".to_owned());
        } else if stub.role == Role::Effect {
            doc.push("It writes to ports, which makes it an `Effect`.".to_owned());
        }
        if !stub.unused_ports.is_empty() {
            let unused: Vec<_> = stub
                .unused_ports
                .iter()
                .map(|name| code_span(name))
                .collect();
            doc.push(format!("No tree connects its {}.", unused.join(", ")));
        }
        source.doc(&doc.join(" "));
        if stub.role == Role::Control {
            source.block(&format!("pub struct {node}<F>"), |source| {
                source.line("ports: F,");
            });
        } else {
            if self.layout == Layout::Split {
                source.line("#[derive(Default)]");
            }
            source.line(format!("pub struct {node};"));
        }
    }

    fn implementation(&self, index: usize, implemented: &str, source: &mut Source) {
        let (role, names) = (self.stubs.all[index].role, &self.names.stubs[index]);
        let (node, is_split) = (&names.node, self.layout == Layout::Split);
        let (name, given) = match &names.ports {
            None => ("_robot", "Robot".to_owned()),
            Some(ports) => (
                if is_split { "ports" } else { "_ports" },
                format!("{ports}<'_>"),
            ),
        };
        let mut body = Vec::new();
        if role == Role::Control {
            body.push(format!("let {name} = (self.ports)(ctx);"));
        }
        if is_split && let Some(ports) = &names.ports {
            let fields: String = names
                .fields
                .iter()
                .flat_map(|field| [", ", field, ": _"])
                .collect();
            body.push(
                "// With every port named, the compiler says when the XML gains one.".to_owned(),
            );
            body.push(format!("let {ports} {{ robot: _{fields} }} = {name};"));
        }
        body.push(format!("todo!(\"{node}\")"));
        let body = body.join("\n");
        let (method, borrow, result) = match role {
            Role::Condition => ("check", "&", "bool"),
            Role::Effect => ("run", "&mut ", "bool"),
            Role::Action => ("tick", "&mut ", "Status"),
            Role::Control => {
                let path = if is_split { "bt_runtime::" } else { "" };
                return control(node, &given, path, &body, source);
            }
        };
        let stop = if self.stubs.all[index].stops_slowly {
            ", bt_runtime::StopsSlowly"
        } else {
            ""
        };
        source.implementation(
            &format!("impl {implemented}<{given}{stop}> for {node}"),
            &format!("fn {method}(&mut self, {name}: {borrow}{given}) -> {result}"),
            &body,
        );
    }

    pub(super) fn ports(&self, index: usize, source: &mut Source) {
        let (stub, names) = (&self.stubs.all[index], &self.names.stubs[index]);
        let Some(name) = &names.ports else { return };
        source.gap();
        source.block(&format!("pub struct {name}<'a>"), |source| {
            source.line(if stub.role == Role::Condition {
                "pub robot: &'a Robot,"
            } else {
                "pub robot: &'a mut Robot,"
            });
            for (number, (port, field)) in stub.ports.iter().zip(&names.fields).enumerate() {
                let typed = self.types.port(index, number);
                let ty = passing(stub, port).field_type(&typed.ty, &self.names);
                source.doc(&port_doc(port, field, typed));
                source.line(if is_optional(port, &typed.ty) {
                    format!("pub {field}: Option<{ty}>,")
                } else {
                    format!("pub {field}: {ty},")
                });
            }
        });
    }
}

fn control(node: &str, ports: &str, path: &str, body: &str, source: &mut Source) {
    source.implementation(
        &format!("impl<F> {node}<F>"),
        "pub fn new(ports: F) -> Self",
        "Self { ports }",
    );
    source.gap();
    source.implementation(
        &format!("impl<C, F> {path}Control<C> for {node}<F> where F: Fn(&mut C) -> {ports}"),
        &format!(
            "fn tick(&mut self, ctx: &mut C, _children: &mut impl {path}Children<C>) -> Status"
        ),
        body,
    );
}

fn port_doc(port: &Port, field: &str, typed: &Typed) -> String {
    let direction = match port.direction {
        Direction::Input => "Input",
        Direction::Output => "Output",
        Direction::InOut => "Input and output",
    };
    let renamed = if port.name == field {
        String::new()
    } else {
        format!(" {}", code_span(&port.name))
    };
    let description = port
        .model
        .as_ref()
        .map_or("", |model| model.description.trim_end_matches('.'));
    let description = if description.is_empty() {
        String::new()
    } else {
        format!(": {}", markdown(description))
    };
    let guesses = match (port.model.is_none(), typed.is_guessed) {
        (true, _) => " Direction and type guessed.",
        (false, true) => " Type guessed.",
        (false, false) => "",
    };
    format!("{direction}{renamed}{description}.{guesses}")
}
