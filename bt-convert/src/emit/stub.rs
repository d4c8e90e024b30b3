//! What the user fills in for a custom node: its type, its ports and its `impl`.

use super::text::{Source, code_span, markdown};
use super::{Module, is_optional, passing};
use crate::palette::Direction;
use crate::report::Report;
use crate::stubs::{Port, Role};
use crate::types::Typed;

impl Module<'_> {
    pub(super) fn stub(&self, index: usize, source: &mut Source, report: &mut Report) {
        let (stub, names) = (&self.stubs.all[index], &self.names.stubs[index]);
        let (node, what) = (
            &names.node,
            match stub.role {
                Role::Condition | Role::Effect => "condition",
                Role::Action => "action",
                Role::Control => "control",
            },
        );
        report.todo(&stub.first_use, format!("fill in the {what} `{node}`"));
        source.gap();
        stub.comments
            .iter()
            .for_each(|comment| source.comment(comment));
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
            source.line(format!("pub struct {node};"));
        }
        if let Some(ports) = &names.ports {
            self.ports(index, ports, source);
        }

        source.gap();
        let todo = format!("todo!(\"{node}\")");
        let (name, given) = names
            .ports
            .as_ref()
            .map_or(("_robot", "Robot".to_owned()), |ports| {
                ("_ports", format!("{ports}<'_>"))
            });
        let (implemented, method, borrow, result) = match stub.role {
            Role::Condition => ("Condition", "check", "&", "bool"),
            Role::Effect => ("Effect", "run", "&mut ", "bool"),
            Role::Action => ("Action", "tick", "&mut ", "Status"),
            Role::Control => return control(node, &given, &todo, source),
        };
        source.implementation(&format!("{implemented}<{given}>"), node, |source| {
            source.function(
                method,
                &["&mut self", &format!("{name}: {borrow}{given}")],
                result,
                &[&todo],
            );
        });
    }

    fn ports(&self, index: usize, name: &str, source: &mut Source) {
        let (stub, names) = (&self.stubs.all[index], &self.names.stubs[index]);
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

fn control(node: &str, ports: &str, todo: &str, source: &mut Source) {
    source.block(&format!("impl<F> {node}<F>"), |source| {
        source.block("pub fn new(ports: F) -> Self", |source| {
            source.line("Self { ports }");
        });
    });
    source.gap();
    source.line(format!("impl<C, F> Control<C> for {node}<F>"));
    source.line("where");
    source.line(format!("    F: Fn(&mut C) -> {ports},"));
    source.line("{");
    source.indented(|source| {
        let parameters = [
            "&mut self",
            "ctx: &mut C",
            "_children: &mut impl Children<C>",
        ];
        source.function(
            "tick",
            &parameters,
            "Status",
            &["let _ports = (self.ports)(ctx);", todo],
        );
    });
    source.line("}");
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
