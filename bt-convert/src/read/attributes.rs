//! Hands out a node's attributes one by one, so that whatever nothing took can be reported.

use std::ops::RangeInclusive;

use crate::model::{Gate, Hook, Value};
use crate::palette::Category;
use crate::report::{Message, Result};
use crate::script::Script;
use crate::types::literal;
use crate::xml::Element;

/// Read elsewhere, or state that editors and loggers keep for themselves.
const NOT_BEHAVIOR: [&str; 7] = [
    "name",
    "_description",
    "_collapsed",
    "_favorite",
    "_uid",
    "_fullpath",
    "_fullPath",
];

#[derive(Clone)]
pub(super) struct Attributes<'a> {
    pub(super) element: &'a Element,
    /// The kind of node, from the tag or from the long form's `ID`.
    pub(super) id: &'a str,
    left: Vec<(&'a str, &'a str)>,
    notes: Vec<String>,
}

impl<'a> Attributes<'a> {
    pub(super) fn of(element: &'a Element) -> Result<Self> {
        let tag = element.name.as_str();
        let id = match Category::of_tag(tag) {
            None => tag,
            Some(_) => (element.attribute("ID").filter(|id| !id.is_empty()))
                .ok_or_else(|| element.at.error(format!("<{tag}> needs an `ID`")))?,
        };
        let all = element
            .attributes
            .iter()
            .map(|(name, value)| (name.as_str(), value.as_str()));
        let left = all
            .filter(|&pair| !NOT_BEHAVIOR.contains(&pair.0) && pair != ("ID", id))
            .collect();
        Ok(Self {
            element,
            id,
            left,
            notes: Vec::new(),
        })
    }

    pub(super) fn take(&mut self, name: &str) -> Option<&'a str> {
        let index = self.left.iter().position(|&(other, _)| other == name)?;
        Some(self.left.remove(index).1)
    }

    /// A port of a built-in node, unless it is absent or blank.
    pub(super) fn take_value(&mut self, name: &str) -> Option<Value> {
        self.take(name)
            .filter(|text| !text.trim().is_empty())
            .map(|text| Value::parse(name, text))
    }

    pub(super) fn take_flag(&mut self, name: &str) -> Result<bool> {
        let Some(text) = self.take(name) else {
            return Ok(false);
        };
        literal::boolean(text).ok_or_else(|| self.bad_value(name, text, "true or false"))
    }

    pub(super) fn take_ports(&mut self) -> Vec<(String, Value)> {
        let ports = self
            .left
            .extract_if(.., |(name, _)| !name.starts_with('_') && *name != "ID");
        ports
            .map(|(name, text)| (name.to_owned(), Value::parse(name, text)))
            .collect()
    }

    pub(super) fn gates(&mut self) -> Result<Vec<(Gate, Script)>> {
        self.scripts([
            ("_failureIf", Gate::FailureIf),
            ("_successIf", Gate::SuccessIf),
            ("_skipIf", Gate::SkipIf),
            ("_while", Gate::While),
        ])
    }

    pub(super) fn hooks(&mut self) -> Result<Vec<(Hook, Script)>> {
        self.scripts([
            ("_onHalted", Hook::OnHalted),
            ("_onSuccess", Hook::OnSuccess),
            ("_onFailure", Hook::OnFailure),
            ("_post", Hook::Post),
        ])
    }

    fn scripts<T>(&mut self, names: [(&str, T); 4]) -> Result<Vec<(T, Script)>> {
        let mut scripts = Vec::new();
        for (name, role) in names {
            if let Some(source) = self.take(name).filter(|source| !source.trim().is_empty()) {
                scripts.push((role, self.parse_script(name, source)?));
            }
        }
        Ok(scripts)
    }

    pub(super) fn parse_script(&self, name: &str, source: &str) -> Result<Script> {
        Script::parse(source)
            .map_err(|cause| self.error(format!("bad script in `{name}`: {cause}")))
    }

    pub(super) fn check_children(&self, allowed: RangeInclusive<usize>) -> Result<()> {
        super::check_children(self.element, &format!("`{}`", self.id), allowed)
    }

    pub(super) fn error(&self, text: String) -> Message {
        self.element.at.error(text)
    }

    pub(super) fn bad_value(&self, name: &str, text: &str, wanted: &str) -> Message {
        self.error(format!(
            "`{name}` of `{}` must be {wanted}, not `{text}`",
            self.id
        ))
    }

    pub(super) fn note(&mut self, text: impl Into<String>) {
        self.notes.push(text.into());
    }

    /// The node's notes, with one for each attribute that is left.
    pub(super) fn finish(mut self) -> Vec<String> {
        for (name, value) in self.left.iter().filter(|(_, value)| !value.is_empty()) {
            self.notes.push(format!(
                "{name}=\"{value}\" means nothing to `{}`, and is ignored",
                self.id
            ));
        }
        self.notes
    }
}
