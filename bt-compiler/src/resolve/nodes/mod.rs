//! Turning the nodes of the syntax tree into typed ones.
//!
//! A node with a mistake in it stays a *placeholder*, of the kind `Invalid`.

mod arguments;
mod arms;
pub(super) mod attributes;
mod bindings;
mod leaves;
mod readers;

mod shape;
mod sight;
mod task;
mod unread;

use proc_macro2::{Ident, TokenStream};
use syn::parse::Parser as _;

use self::arguments::Arguments;
use super::resolver::{Nesting, Resolver};
use super::tree::{Attributes, Kind, Node, NodeId, Origin, Role};
use crate::ast::{self, Prefix};
use crate::kinds::{self, Keyword, Row, Shape};
use crate::limits::{self, PAST_LIMIT_FIX};
use crate::tokens;

/// The tree is past a limit, which has been reported. Nothing more of it is read.
pub(super) struct TooLarge;

impl Resolver {
    /// Adds some siblings. In a `switch`, it returns the arms' patterns.
    pub(super) fn list(
        &mut self,
        nodes: Vec<ast::Node>,
        at: Nesting,
    ) -> Result<Vec<TokenStream>, TooLarge> {
        let mut patterns = Vec::new();
        for mut written in nodes {
            self.diagnostics.errors.append(&mut written.mistakes);
            let prefix = written.prefix.take();
            let mistakes_after = std::mem::take(&mut written.mistakes_after);
            let outer_bindings = self.arm_bindings.len();
            if let Some(Prefix::Arm(arm)) = &prefix {
                self.arm_bindings.extend(arms::bindings(arm));
            }
            let declared = written.binding.take().map(|(_, binding)| {
                let fix = format!("write `let {}: Type = ..`", binding.name);
                self.declaration(binding, &fix)
            });
            let (outer_values, was_in_let) = (self.scope.visible.len(), self.scope.is_in_let);
            self.scope.is_in_let |= declared.is_some();
            let node = self.node(written, at)?;
            self.scope.is_in_let = was_in_let;
            self.scope.visible.truncate(outer_values);
            if let Some(declared) = declared {
                self.declare_let(declared, node);
            }
            self.arm_bindings.truncate(outer_bindings);

            match prefix {
                Some(Prefix::Arm(arm)) => {
                    self.check_guard(node, &arm);
                    self.nodes[node].pattern = Some(tokens::respaced(&arm.tokens));
                    patterns.extend(self.bind_self(self.spell_out_self(arm.tokens)));
                }
                Some(Prefix::Score(score)) => {
                    self.nodes[node].pattern = Some(tokens::respaced(&score.tokens));
                    if !self.uses_arm_binding(node, &score) {
                        self.nodes[node].score =
                            Arguments::new(self, node, Vec::new()).score_in(&score);
                    }
                }
                None => {}
            }
            self.diagnostics.errors.extend(mistakes_after);
        }
        Ok(patterns)
    }

    fn node(&mut self, written: ast::Node, at: Nesting) -> Result<NodeId, TooLarge> {
        let ast::Node {
            word,
            mut arguments,
            children,
            ..
        } = written;
        let attributes = attributes::of_node(&written.attributes, &mut self.diagnostics);
        let row = kinds::find(&word.to_string()).filter(|_| written.has_word);
        // A keyword could not end the path by which an editor looks a kind up.
        let is_name = <Ident as syn::parse::Parse>::parse
            .parse2(quote::quote!(#word))
            .is_ok()
            && !word.to_string().starts_with("r#");
        self.kind_words
            .extend((written.has_word && is_name).then(|| word.clone()));

        let id = self.push_node(word, at)?;
        let node = &mut self.nodes[id];
        (node.label, node.attributes) = (written.label.map(|label| label.value()), attributes);
        node.arguments =
            (arguments.as_ref()).map_or(String::new(), |it| tokens::one_line(&it.group.stream()));
        let keyword = row.map(|row| row.keyword);
        node.keyword = keyword;
        node.role = row.map_or(node.role, |row| row.shape.role());

        let outer_values = self.scope.visible.len();
        let item = arguments.as_mut().and_then(|it| it.item.take());
        let lacks_item = item.is_none() && keyword == Some(Keyword::ForEach);
        if let Some(item) = item {
            self.declare_item(item, id);
        }
        let below = Nesting {
            parent: Some(id),
            level: at.level + 1,
        };
        let arms = children.map(|it| self.list(it.nodes, below)).transpose()?;
        self.scope.visible.truncate(outer_values);
        if let Some(row) = row {
            if !lacks_item {
                self.read_kind(id, row, arguments, arms);
            }
            self.splice(id, at)?;
        }
        Ok(id)
    }

    fn read_kind(
        &mut self,
        id: NodeId,
        row: &Row,
        written: Option<ast::Arguments>,
        arms: Option<Vec<TokenStream>>,
    ) {
        let errors = self.diagnostics.errors.len();
        let (parentheses, unread) = written.map(|it| (it.group, it.list)).unzip();
        let mut unread = unread.unwrap_or_default();
        for argument in &mut unread {
            self.spell_out_self_in(&mut argument.value);
        }
        let wants_children = arms.is_none() && !matches!(row.shape, Shape::Leaf(_));
        let is_a_node =
            |it: &ast::Argument| it.name.is_none() && kinds::starts_with_kind(&it.value.tokens);
        if wants_children && unread.iter().any(is_a_node) {
            let fix = format!(
                "write `{} {{ .. }}`; parentheses hold a node's arguments",
                row.word
            );
            return self
                .diagnostics
                .error(parentheses, "children go in `{ }` or `< >`", fix);
        }
        self.count_children(id, row, arms.is_some());

        // Rust that cannot compile stays out of the expansion, where it would be reported again.
        let patterns = arms.as_ref().map_or(0, Vec::len);
        let children = self.nodes[id].children.len();
        let lacks_patterns = row.shape == Shape::Arms && (patterns == 0 || patterns < children);
        if lacks_patterns
            || unread
                .iter()
                .any(|argument| self.uses_arm_binding(id, &argument.value))
        {
            return;
        }
        let mut arguments = Arguments::new(self, id, unread);
        arguments.arms = arms.unwrap_or_default();
        let kind = readers::read(row.keyword, &mut arguments);
        arguments.finish();
        if let Some(kind) = kind.filter(|_| self.diagnostics.errors.len() == errors) {
            self.nodes[id].kind = kind;
        }
    }

    /// Adds a node that stays a placeholder unless its kind and arguments are read without a mistake.
    fn push_node(&mut self, word: Ident, at: Nesting) -> Result<NodeId, TooLarge> {
        if let Some(limit) = limits::passed_by(self.nodes.len(), at.level) {
            self.diagnostics.error(word, limit, PAST_LIMIT_FIX);
            return Err(TooLarge);
        }
        let id = self.nodes.push(placeholder(word, at.parent));
        if let Some(parent) = at.parent {
            self.nodes[parent].children.push(id);
        }
        Ok(id)
    }
}

pub(super) fn placeholder(word: Ident, parent: Option<NodeId>) -> Node {
    Node {
        kind: Kind::Invalid,
        word,
        keyword: None,
        role: Role::Constant,
        arguments: String::new(),
        options: Vec::new(),
        label: None,
        pattern: None,
        score: None,
        attributes: Attributes::default(),
        origin: Origin::Alone,
        parent,
        children: Vec::new(),
        values: Vec::new(),
    }
}
