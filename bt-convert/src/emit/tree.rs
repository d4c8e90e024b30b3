//! Translates one tree: its variables, and what every node has in common.

use std::mem;

use super::names::Namespace;
use super::node::Node;
use super::value::{Held, Precedence, Rust};
use super::{Module, text};
use crate::data::Type;
use crate::entries::Forms;
use crate::format::Format;
use crate::limits;
use crate::link::{Item, ItemId};
use crate::model::{self, Gate, Hook, Kind, Skips, Timed};
use crate::report::{Location, Report, Result};
use crate::script::Expr;

pub(super) struct Translated {
    pub(super) root: Node,
    pub(super) variables: Vec<Variable>,
    pub(super) context: Context,
    /// The field through which a subtree tells a failure from a skip, if it can be skipped.
    pub(super) failed_flag: Option<String>,
    /// The first node that reads the clock.
    pub(super) timed_at: Option<Location>,
    pub(super) wirings: Vec<Wiring>,
}

/// A `let` of the tree.
pub(super) struct Variable {
    pub(super) name: String,
    pub(super) initial: Rust,
    pub(super) comment: String,
}

/// A control's type when it finds its ports in this tree's context.
pub(super) struct Wiring {
    pub(super) stub: usize,
    pub(super) alias: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Context {
    /// With no keys to hold, the context is the robot.
    Robot,
    /// A main tree's, which owns the robot and the keys.
    Blackboard,
    /// A subtree's, which borrows them for one call.
    Borrowed,
}

pub(super) struct Translator<'m, 'a> {
    pub(super) module: &'m mut Module<'a>,
    pub(super) id: ItemId,
    pub(super) item: &'a Item,
    pub(super) context: Context,
    pub(super) wirings: Vec<Wiring>,
    pub(super) timed_at: Option<Location>,
    /// The node that is being translated, and the notes for it so far.
    pub(super) at: Location,
    notes: Vec<String>,
    variables: Vec<Variable>,
    fields: Namespace,
    /// Whether the closure that is being written has named its parameter.
    uses_context: bool,
    report: &'m mut Report,
}

impl<'m, 'a> Translator<'m, 'a> {
    pub(super) fn translate(
        module: &'m mut Module<'a>,
        id: ItemId,
        report: &'m mut Report,
    ) -> Result<Translated> {
        let context = match module.items[id].keys.values().any(|key| key.in_context) {
            false => Context::Robot,
            true if module.items[id].is_root => Context::Blackboard,
            true => Context::Borrowed,
        };
        // The flag needs a context to live in, and only the translation shows that there is one.
        let mut translated = Translator::new(module, id, context, report).tree();
        if translated.failed_flag.is_some() && context == Context::Robot {
            translated = Translator::new(module, id, Context::Borrowed, report).tree();
        }

        let tree = &module.program.trees[module.items[id].tree];
        let sizes = [
            (translated.root.size(), limits::TREE_NODES, "nodes"),
            (translated.root.levels(), limits::TREE_LEVELS, "levels"),
        ];
        match sizes.into_iter().find(|(size, limit, _)| size > limit) {
            None => Ok(translated),
            Some((size, limit, unit)) => Err(tree.at.error(format!(
                "with its gates and hooks, `{}` has {size} {unit}, over the \
                 limit of {limit}: move a part into a subtree",
                tree.id
            ))),
        }
    }

    fn new(
        module: &'m mut Module<'a>,
        id: ItemId,
        context: Context,
        report: &'m mut Report,
    ) -> Self {
        let item = &module.items[id];
        Self {
            at: module.program.trees[item.tree].at.clone(),
            fields: module.names.items[id].fields.clone(),
            module,
            id,
            item,
            context,
            wirings: Vec::new(),
            timed_at: None,
            notes: Vec::new(),
            variables: Vec::new(),
            uses_context: false,
            report,
        }
    }

    fn tree(mut self) -> Translated {
        let tree = &self.module.program.trees[self.item.tree];
        for (name, key) in self.item.keys.iter().filter(|(_, key)| !key.in_context) {
            let typed = self.module.types.key(self.id, name);
            let mut comment = format!("The private key `{name}`.");
            if !key.is_written() {
                comment += " Nothing writes it.";
                self.report.note(
                    &key.first_use,
                    format!(
                        "nothing writes or remaps `{name}` in `{}`, so it keeps a default value",
                        tree.id
                    ),
                );
            }
            if typed.is_guessed {
                comment += " Type guessed.";
            }
            let name = self.module.names.items[self.id].keys[name].clone();
            self.variables.push(Variable {
                name,
                initial: Rust::unset(&typed.ty, &self.module.names),
                comment,
            });
        }

        let mut root = self.node(&tree.root);
        let mut failed_flag = None;
        if self.item.is_root {
            root = self.unskippable(root, "success", "a tree cannot return SKIPPED");
        } else if root.can_be_skipped {
            let flag = self.fields.field("failed");
            root = root.under(format!("on_failure(|c| *c.{flag} = true)"));
            root = Node::new("if_skipped(failure)", Skips::Never, vec![root]);
            root.comments.push(format!(
                "A tree cannot return SKIPPED, so its caller tells that from a failure by `{flag}`."
            ));
            failed_flag = Some(flag);
        }
        root.comments.splice(0..0, self.notes);
        let Self {
            variables,
            context,
            timed_at,
            wirings,
            ..
        } = self;
        Translated {
            root,
            variables,
            context,
            failed_flag,
            timed_at,
            wirings,
        }
    }

    fn node(&mut self, node: &model::Node) -> Node {
        let mut children: Vec<_> = node.children.iter().map(|child| self.node(child)).collect();
        self.at = node.at.clone();
        node.notes.iter().for_each(|note| self.note(note));

        // `rate` works only directly under its pipeline, so nothing may come between them.
        let is_rate = matches!(node.kind, Kind::Timed(Timed::Rate, _));
        if is_rate && !(node.gates.is_empty() && node.hooks.is_empty()) {
            self.note(
                "the gates and hooks of RateController are put on its child, \
                 where they apply to each of the child's runs",
            );
            children = children
                .into_iter()
                .map(|child| self.gates_and_hooks(node, child))
                .collect();
        }
        let halting_after = self.with_halt_after(node);
        let mut translated = self.kind(halting_after.as_ref().unwrap_or(&node.kind), children);
        self.note_missed_gates(node);
        if translated.can_be_skipped {
            self.note_skip_from_below(node);
        }
        translated.label.clone_from(&node.label);
        let mut comments = node.comments.clone();
        if translated.children.is_empty() {
            comments.extend(node.closing_comments.iter().cloned());
        } else {
            translated
                .closing_comments
                .clone_from(&node.closing_comments);
        }
        if !is_rate {
            translated = self.gates_and_hooks(node, translated);
        }
        comments.append(&mut self.notes);
        translated.comments.splice(0..0, comments);
        translated
    }

    /// `_onSuccess` and its kin also follow a gate's verdict, but `_onHalted` only the node's run.
    fn gates_and_hooks(&mut self, node: &model::Node, mut inner: Node) -> Node {
        for (_, script) in node
            .hooks
            .iter()
            .filter(|(hook, _)| matches!(hook, Hook::OnHalted))
        {
            inner = inner.under(self.closure("on_halted", "", |this| this.statements(script)));
        }
        for (gate, test) in node.gates.iter().rev() {
            let (kind, options, skips) = match gate {
                Gate::FailureIf => ("failure_if", "", Skips::WithAny),
                Gate::SuccessIf => ("success_if", "", Skips::WithAny),
                Gate::SkipIf => ("skip_if", "", Skips::OnItsOwn),
                Gate::While => ("skip_if", ", every_tick", Skips::OnItsOwn),
            };
            let head = self.closure(kind, options, |this| {
                this.pure_test(test, matches!(gate, Gate::While))
            });
            inner = Node::new(head, skips, vec![inner]);
        }
        for (hook, script) in &node.hooks {
            let kinds: &[&str] = match hook {
                Hook::OnHalted => &[],
                Hook::OnSuccess => &["on_success"],
                Hook::OnFailure => &["on_failure"],
                // `finally` would also run on a halt, which `_post` does not.
                Hook::Post => &["on_success", "on_failure"],
            };
            for kind in kinds {
                inner = inner.under(self.closure(kind, "", |this| this.statements(script)));
            }
        }
        inner
    }

    /// For the places where `bt!` needs one of the three statuses.
    pub(super) fn unskippable(&mut self, node: Node, instead: &str, reason: &str) -> Node {
        if !node.can_be_skipped {
            return node;
        }
        self.note(&format!("{reason}, so a skip counts as {instead} here"));
        Node::new(format!("if_skipped({instead})"), Skips::Never, vec![node])
    }

    /// The head `kind(|c| body, options)`.
    pub(super) fn closure(
        &mut self,
        kind: &str,
        options: &str,
        body: impl FnOnce(&mut Self) -> String,
    ) -> String {
        self.uses_context = false;
        let body = body(self);
        let parameter = if mem::take(&mut self.uses_context) {
            "c"
        } else {
            "_"
        };
        format!("{kind}(|{parameter}| {body}{options})")
    }

    pub(super) fn key_type(&self, name: &str) -> &'a Type {
        &self.module.types.key(self.id, self.item.resolve(name)).ty
    }

    pub(super) fn format(&self) -> Format {
        self.module.program.trees[self.item.tree].format
    }

    pub(super) fn forms_of_key(&self, name: &str) -> Forms {
        self.module.entries.of_key(self.item.tree, name)
    }

    pub(super) fn forms(&self, expr: &Expr) -> Forms {
        self.module.entries.of_expr(self.item.tree, expr)
    }

    pub(super) fn key(&mut self, name: &str) -> Rust {
        let ty = self.key_type(name).clone();
        let name = self.item.resolve(name);
        let (key, field) = (
            &self.item.keys[name],
            &self.module.names.items[self.id].keys[name],
        );
        self.uses_context |= key.in_context;
        let (owner, held) = match self.context {
            _ if !key.in_context => ("self", Held::Place),
            Context::Borrowed if key.is_written() => ("c", Held::Exclusive),
            Context::Borrowed => ("c", Held::Shared),
            Context::Robot | Context::Blackboard => ("c", Held::Place),
        };
        Rust {
            code: format!("{owner}.{field}"),
            ty,
            precedence: Precedence::Atom,
            held,
        }
    }

    /// Adds a variable to the tree, and returns the place that it is.
    pub(super) fn variable(&mut self, name: &str, initial: Rust, comment: String) -> Rust {
        let name = self.fields.field(name);
        let place = Rust {
            held: Held::Place,
            ..Rust::atom(format!("self.{name}"), initial.ty.clone())
        };
        self.variables.push(Variable {
            name,
            initial,
            comment,
        });
        place
    }

    /// Tells the user both in the report and above the node.
    pub(super) fn note(&mut self, text: &str) {
        self.report.note(&self.at, text);
        let comment = format!("Note: {text}.");
        if !self.notes.contains(&comment) {
            self.notes.push(comment);
        }
    }

    /// Reports what could not be translated, and returns the code that stands in for it.
    pub(super) fn todo(&mut self, text: &str) -> String {
        self.report.todo(&self.at, text);
        text::todo(text)
    }

    /// A `todo!()` that replaces all that the closure has said so far.
    pub(super) fn todo_alone(&mut self, text: &str) -> String {
        self.uses_context = false;
        self.todo(text)
    }
}
