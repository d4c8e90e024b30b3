//! What to say of an argument that its kind did not ask for.

use proc_macro2::Ident;

use super::arguments::Arguments;
use crate::diagnostics::{any_of, suggestion};
use crate::kinds::Keyword;
use crate::resolve::tree::ACTION_OPTIONS;

impl Arguments<'_> {
    /// Reports each argument that nothing asked for.
    pub(crate) fn finish(mut self) {
        let node = &self.resolver.nodes[self.node];
        let (kind, is_task) = (node.word.clone(), node.keyword == Some(Keyword::Task));
        let is_instant = matches!(node.keyword, Some(Keyword::Cond | Keyword::Effect));
        for argument in std::mem::take(&mut self.unread) {
            let word = argument.word().map(Ident::to_string).unwrap_or_default();
            let takes = match self.offered.as_slice() {
                [] => "remove it".to_owned(),
                offered => format!("`{kind}` may have {}", any_of(offered)),
            };
            let written = if argument.name.is_some() {
                format!("{word} = ..")
            } else {
                word.clone()
            };
            let option = ACTION_OPTIONS.iter().find(|row| row.word == word);
            let not_for_a_task = option.and_then(|row| row.not_for_a_task);
            let (problem, fix) = match word.as_str() {
                "" => (format!("`{kind}` does not take this argument"), takes),
                _ if self.offered.contains(&written) => {
                    (format!("`{word}` is given twice"), "remove one".into())
                }
                _ if self.offered.contains(&word) => (
                    format!("`{word}` takes no value"),
                    format!("write only `{word}`"),
                ),
                _ if is_task && not_for_a_task.is_some() => (
                    format!("a `task` has no `{word}`"),
                    not_for_a_task.unwrap_or_default().into(),
                ),
                _ if is_instant && (option.is_some() || word == "slow_stop") => (
                    format!("`{kind}` is done within the tick, so it has no `{word}`"),
                    "use `action(..)`".into(),
                ),
                "new" if is_instant || is_task => (
                    format!("`{kind}` has no value to build for each run"),
                    format!("write `{kind}(|ctx| ..)`, which is called each time"),
                ),
                _ => (
                    format!("`{kind}` has no argument `{word}`"),
                    suggestion(&written, &self.offered, takes),
                ),
            };
            let diagnostics = &mut self.resolver.diagnostics;
            match (&argument.name, argument.value.tokens.is_empty()) {
                (Some(name), _) => diagnostics.error(name, problem, fix),
                (None, true) => {
                    diagnostics.error(&kind, "an argument is empty", "remove the extra `,`");
                }
                (None, false) => diagnostics.error(&argument.value.tokens, problem, fix),
            }
        }
    }
}
