//! Nodes of the `bt!` language, and how they are laid out. rustfmt leaves a macro's body alone.

use super::text::{self, Source};
use crate::model::Skips;

#[derive(Default)]
pub(super) struct Node {
    pub(super) comments: Vec<String>,
    /// Its pattern, if it is an arm of a `switch`.
    pub(super) pattern: Option<String>,
    pub(super) label: Option<String>,
    pub(super) head: Head,
    pub(super) children: Vec<Node>,
    pub(super) closing_comments: Vec<String>,
    pub(super) can_be_skipped: bool,
}

/// A node's kind and arguments. Only the body is ever broken over lines.
#[derive(Clone, Default)]
pub(super) struct Head {
    pub(super) before: String,
    pub(super) body: Body,
    pub(super) after: String,
}

#[derive(Clone, Default)]
pub(super) enum Body {
    #[default]
    None,
    /// Of a struct literal.
    Fields(Vec<String>),
    /// Of a closure. Its result is in pieces, between which a line may break.
    Closure {
        statements: Vec<String>,
        result: Vec<String>,
    },
}

impl Body {
    pub(super) fn expression(code: impl Into<String>) -> Self {
        Self::Closure {
            statements: Vec::new(),
            result: vec![code.into()],
        }
    }

    fn on_one_line(&self) -> Option<String> {
        match self {
            Self::None => Some(String::new()),
            Self::Fields(fields) => Some(format!("{{ {} }}", fields.join(", "))),
            Self::Closure { statements, result } => match &statements[..] {
                [] => Some(result.join(" ")),
                [only] if result.is_empty() => Some(only.trim_end_matches(';').to_owned()),
                _ => None,
            },
        }
    }

    fn write(&self, source: &mut Source) {
        match self {
            Self::None => {}
            Self::Fields(fields) => fields
                .iter()
                .for_each(|field| source.line(format!("{field},"))),
            Self::Closure { statements, result } => {
                for statement in statements {
                    source.line(statement);
                }
                match result.split_first() {
                    None => {}
                    Some(_) if source.fits(&result.join(" ")) => source.line(result.join(" ")),
                    Some((first, rest)) => {
                        source.line(first);
                        source.indented(|source| rest.iter().for_each(|piece| source.line(piece)));
                    }
                }
            }
        }
    }
}

impl<T: Into<String>> From<T> for Head {
    fn from(text: T) -> Self {
        Self {
            before: text.into(),
            ..Self::default()
        }
    }
}

impl Node {
    pub(super) fn leaf(head: impl Into<Head>) -> Self {
        Self {
            head: head.into(),
            ..Self::default()
        }
    }

    pub(super) fn new(head: impl Into<Head>, skips: Skips, children: Vec<Self>) -> Self {
        let skippable: Vec<bool> = children.iter().map(|child| child.can_be_skipped).collect();
        let can_be_skipped = match skips {
            Skips::Never => false,
            Skips::OnItsOwn => true,
            Skips::WithAll => !skippable.contains(&false),
            Skips::WithAny | Skips::WithBranch => skippable.contains(&true),
            Skips::WithFirst => skippable[0],
            Skips::WithAllButLast => !skippable[..skippable.len() - 1].contains(&false),
        };
        Self {
            head: head.into(),
            children,
            can_be_skipped,
            ..Self::default()
        }
    }

    /// Puts the node under a decorator that passes a skip on.
    pub(super) fn under(self, head: impl Into<Head>) -> Self {
        Self::new(head, Skips::WithAny, vec![self])
    }

    pub(super) fn size(&self) -> usize {
        1 + self.children.iter().map(Self::size).sum::<usize>()
    }

    pub(super) fn levels(&self) -> usize {
        1 + self.children.iter().map(Self::levels).max().unwrap_or(0)
    }

    fn prefix(&self) -> String {
        let pattern = self.pattern.iter().map(|pattern| format!("{pattern} => "));
        pattern
            .chain(
                self.label
                    .iter()
                    .map(|label| format!("{}: ", text::string(label))),
            )
            .collect()
    }

    fn head_on_one_line(&self) -> Option<String> {
        let Head {
            before,
            body,
            after,
        } = &self.head;
        Some(format!(
            "{}{before}{}{after}",
            self.prefix(),
            body.on_one_line()?
        ))
    }

    /// A leaf, or a decorator with its leaf.
    fn on_one_line(&self) -> Option<String> {
        match &self.children[..] {
            [] => self.head_on_one_line(),
            [leaf]
                if leaf.children.is_empty()
                    && leaf.comments.is_empty()
                    && self.closing_comments.is_empty() =>
            {
                Some(format!(
                    "{} {{ {} }}",
                    self.head_on_one_line()?,
                    leaf.head_on_one_line()?
                ))
            }
            _ => None,
        }
    }

    pub(super) fn write(&self, source: &mut Source, separator: &str) {
        self.comments
            .iter()
            .for_each(|comment| source.comment(comment));
        if let Some(line) = self
            .on_one_line()
            .map(|line| line + separator)
            .filter(|line| source.fits(line))
        {
            return source.line(line);
        }
        let end = if self.children.is_empty() {
            separator
        } else {
            " {"
        };
        let Head {
            before,
            body,
            after,
        } = &self.head;
        match self.head_on_one_line().map(|line| line + end) {
            Some(line) if source.fits(&line) || matches!(body, Body::None) => source.line(line),
            _ => {
                source.line(format!("{}{before}{{", self.prefix()));
                source.indented(|source| body.write(source));
                source.line(format!("}}{after}{end}"));
            }
        }
        if !self.children.is_empty() {
            source.indented(|source| {
                self.children
                    .iter()
                    .for_each(|child| child.write(source, ","));
                self.closing_comments
                    .iter()
                    .for_each(|comment| source.comment(comment));
            });
            source.line(format!("}}{separator}"));
        }
    }
}
