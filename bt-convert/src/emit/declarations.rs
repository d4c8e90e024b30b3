//! The module's items: trees, contexts, types and helpers.

use super::text::{Source, code_span};
use super::tree::Context;
use super::value::Passing;
use super::{Layout, Module};
use crate::link::{ItemId, Key};
use crate::report::Report;
use crate::stubs::Role;
use crate::types::Typed;

impl Module<'_> {
    pub(super) fn header(&self, source: &mut Source) {
        let file = self
            .program
            .source
            .file
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .replace('\n', " ");
        source.comment(&match self.layout {
            Layout::Whole => {
                format!("Translated from {file} by bt-convert, and now yours to edit.")
            }
            Layout::Split => {
                format!("Generated from {file} by bt-convert. Edit the XML, and not this file.")
            }
        });
        for comment in &self.program.comments {
            source.line("//");
            source.comment(comment);
        }
        source.gap();
        if self.trees.iter().any(|tree| tree.timed_at.is_some()) {
            source.line("use std::time::Duration;");
            source.gap();
        }
        source.line("use bt_runtime::prelude::*;");
        if self.layout == Layout::Whole
            && self.stubs.all.iter().any(|stub| stub.role == Role::Control)
        {
            source.line("use bt_runtime::{Children, Control};");
        }
    }

    fn context_type(&self, item: ItemId) -> String {
        let name = &self.names.items[item].context;
        match self.trees[item].context {
            Context::Robot => "Robot".to_owned(),
            Context::Blackboard => name.clone(),
            Context::Borrowed => format!("{name}<'_>"),
        }
    }

    pub(super) fn tree(&self, item: ItemId, source: &mut Source) {
        let (tree, translated) = (
            &self.program.trees[self.items[item].tree],
            &self.trees[item],
        );
        source.gap();
        source.block("bt!", |source| {
            source.comments(&tree.comments);
            source.doc(&format!("The tree {}.", code_span(&tree.id)));
            for (alias, key) in &self.items[item].aliases {
                source.doc(&format!(
                    "This copy is for callers that remap {} and {} to one key.",
                    code_span(key),
                    code_span(alias)
                ));
            }
            source.block(
                &format!(
                    "pub tree {} for {}",
                    self.names.items[item].tree,
                    self.context_type(item)
                ),
                |source| {
                    for variable in &translated.variables {
                        let initial = &variable.initial;
                        source.comment(&variable.comment);
                        source.line(format!(
                            "let {}: {} = {};",
                            variable.name,
                            self.names.of_type(&initial.ty),
                            initial.owned()
                        ));
                    }
                    if !translated.variables.is_empty() {
                        source.gap();
                    }
                    translated.root.write(source, "");
                    source.comments(&tree.closing_comments);
                },
            );
        });
        for wiring in &translated.wirings {
            self.wiring(item, wiring.stub, &wiring.alias, source);
        }
    }

    fn wiring(&self, item: ItemId, stub: usize, alias: &str, source: &mut Source) {
        let names = &self.names.stubs[stub];
        let (node, ports, context) = (
            &names.node,
            names.ports.as_deref().unwrap_or_default(),
            self.context_type(item),
        );
        let finder = format!("for<'a> fn(&'a mut {context}) -> {ports}<'a>");
        source.gap();
        source.doc(&format!(
            "[`{node}`], with a function that finds its ports in this tree's context."
        ));
        source.line(format!("type {alias} = {node}<{finder}>;"));
    }

    pub(super) fn context(&self, item: ItemId, source: &mut Source, report: &mut Report) {
        let (names, translated) = (&self.names.items[item], &self.trees[item]);
        let is_borrowed = match translated.context {
            Context::Robot => return,
            context => context == Context::Borrowed,
        };
        source.gap();
        if is_borrowed {
            source.doc(&format!(
                "The keys that [`{}`] gets from its caller.",
                names.tree
            ));
        } else {
            source.doc(&format!("The blackboard of [`{}`].", names.tree));
            if self.layout == Layout::Whole {
                source.line("#[derive(Default)]");
            }
        }
        let (lifetime, robot) = if is_borrowed {
            ("<'a>", "&'a mut Robot")
        } else {
            ("", "Robot")
        };
        source.block(
            &format!("pub struct {}{lifetime}", names.context),
            |source| {
                source.line(format!("pub robot: {robot},"));
                for (name, key) in self.items[item]
                    .keys
                    .iter()
                    .filter(|(_, key)| key.in_context)
                {
                    let (field, typed) = (&names.keys[name], self.types.key(item, name));
                    let passing = match key.is_written() {
                        _ if !is_borrowed => Passing::Owned,
                        true => Passing::Written,
                        false => Passing::Read,
                    };
                    if !is_borrowed && !key.is_written() {
                        report.note(
                            &key.first_use,
                            format!(
                                "no node writes `{name}`: set `{}::{field}` before the first tick",
                                names.context
                            ),
                        );
                    }
                    let doc = key_doc(name, field, key, typed, is_borrowed);
                    if !doc.is_empty() {
                        source.doc(&doc);
                    }
                    source.line(format!(
                        "pub {field}: {},",
                        passing.field_type(&typed.ty, &self.names)
                    ));
                }
                if let Some(flag) = &translated.failed_flag {
                    source.doc("Set when the tree fails, and not when it is skipped.");
                    source.line(format!("pub {flag}: &'a mut bool,"));
                }
            },
        );
        if !is_borrowed && self.layout == Layout::Split {
            self.constructor(item, source);
        }
        if translated.timed_at.is_some() {
            source.gap();
            let head = format!("impl Clock for {}", self.context_type(item));
            source.implementation(&head, "fn now(&self) -> Duration", "self.robot.now()");
        }
    }

    /// The user's `Robot` need not have a default, and a derive would insist on one.
    fn constructor(&self, item: ItemId, source: &mut Source) {
        let names = &self.names.items[item];
        let context = &names.context;
        source.gap();
        source.block(&format!("impl {context}"), |source| {
            source.doc("Gives every key its default value.");
            source.block("pub fn new(robot: Robot) -> Self", |source| {
                source.block("Self", |source| {
                    source.line("robot,");
                    for name in self.items[item].keys.keys() {
                        source.line(format!("{}: Default::default(),", names.keys[name]));
                    }
                });
            });
        });
        source.gap();
        source.comment("With `for<'a>`, a `Robot` that has no default is not an error.");
        source.implementation(
            &format!("impl Default for {context} where for<'a> Robot: Default"),
            "fn default() -> Self",
            "Self::new(Default::default())",
        );
    }

    pub(super) fn helpers(&self, source: &mut Source) {
        for helper in &self.helpers {
            source.gap();
            source.lines(helper.source().1);
        }
    }
}

fn key_doc(name: &str, field: &str, key: &Key, typed: &Typed, is_borrowed: bool) -> String {
    let sentences = [
        (name != field).then(|| format!("{} in the XML.", code_span(name))),
        (!is_borrowed && !key.is_written()).then(|| "No node writes it.".to_owned()),
        typed.is_guessed.then(|| "Type guessed.".to_owned()),
    ];
    sentences
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(" ")
}
