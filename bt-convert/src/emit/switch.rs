//! `Switch2` to `Switch6`.
//!
//! BehaviorTree.CPP turns the variable and each case into text. Two texts match if they are equal
//! or, since version 4, if they are the same number. Where patterns can say that, they do.

use super::conversion::Result;
use super::node::Node;
use super::tree::Translator;
use super::value::Rust;
use super::{Helper, text};
use crate::data::{Type, literal};
use crate::entries::Forms;
use crate::format::Format;
use crate::model::{Skips, Value};

impl Translator<'_, '_> {
    pub(super) fn switch(
        &mut self,
        variable: &Value,
        cases: &[Option<Value>],
        mut children: Vec<Node>,
    ) -> Node {
        let patterns = variable
            .key()
            .and_then(|key| Some((key, self.patterns(key, cases)?)));
        let (head, patterns) = if let Some((key, patterns)) = patterns {
            let head = self.closure("switch", "", |this| {
                let key = this.key(key);
                if key.ty == Type::Text {
                    key.str()
                } else {
                    key.owned()
                }
            });
            (head, patterns)
        } else {
            let head = self.closure("switch", "", |this| this.first_match(variable, cases));
            (
                head,
                (0..cases.len())
                    .map(|index| format!("Some({index})"))
                    .collect(),
            )
        };
        for (child, pattern) in children
            .iter_mut()
            .zip(patterns.into_iter().chain(["_".to_owned()]))
        {
            child.pattern = Some(pattern);
        }
        Node::new(head, Skips::WithAny, children)
    }

    fn compares_numbers(&self) -> bool {
        self.format() == Format::V4
    }

    fn patterns(&self, key: &str, cases: &[Option<Value>]) -> Option<Vec<String>> {
        let ty = self.key_type(key);
        let mut patterns = Vec::new();
        for case in cases {
            let Some(Value::Literal(case)) = case else {
                return None;
            };
            let value = match ty {
                Type::Text if self.compares_numbers() && literal::case_number(case).is_some() => {
                    return None;
                }
                Type::Text => case.clone(),
                Type::Int(_) => self.whole_number(case)?.to_string(),
                _ => return None,
            };
            let pattern = Rust::literal(&value, ty, &self.module.names)?.code;
            // Rust would warn about an arm that repeats a pattern.
            if patterns.contains(&pattern) {
                return None;
            }
            patterns.push(pattern);
        }
        Some(patterns)
    }

    /// The one integer that matches the case.
    fn whole_number(&self, case: &str) -> Option<i64> {
        if !self.compares_numbers() {
            return case
                .parse()
                .ok()
                .filter(|whole: &i64| whole.to_string() == case);
        }
        let number = literal::case_number(case)?;
        case.parse().or_else(|_| number.to_string().parse()).ok()
    }

    /// The index of the first case that matches, for cases that no pattern can spell.
    fn first_match(&mut self, variable: &Value, cases: &[Option<Value>]) -> String {
        let tests = cases.iter().map(|case| match case {
            Some(case) => self.matches(variable, case),
            None => Ok("false".to_owned()),
        });
        match tests.collect::<Result<Vec<_>>>() {
            Ok(tests) => text::braced([
                format!("let cases = [{}];", tests.join(", ")),
                "cases.iter().position(|&matches| matches)".to_owned(),
            ]),
            Err(cause) => {
                let todo = self.todo_alone(&format!("choose the case of the switch: {cause}"));
                format!("Some::<usize>({todo})")
            }
        }
    }

    fn matches(&mut self, variable: &Value, case: &Value) -> Result<String> {
        if let Some(key) = variable.key()
            && let Some(test) = self.matches_without_text(key, case)
        {
            return Ok(test);
        }
        let [left, right] = [variable, case].map(|value| self.as_case(value));
        let (left, right) = (left?, right?);
        if !self.compares_numbers() {
            return Ok(format!("{} == {}", left.str(), right.str()));
        }
        let (same_case, left) = (self.module.helper(Helper::SameCase), left.borrowed_str());
        let by_value = format!("{same_case}({left}, {})", right.borrowed_str());
        let is_text = variable
            .key()
            .is_none_or(|key| *self.key_type(key) == Type::Text);
        Ok(match case.key() {
            Some(name) if is_text && self.module.program.enumerators.contains(name) => {
                format!("{same_case}({left}, {}) || {by_value}", text::string(name))
            }
            _ => by_value,
        })
    }

    fn as_case(&mut self, value: &Value) -> Result<Rust> {
        match value.key() {
            // An enumerator is a real only to scripts.
            Some(name) if self.module.program.enumerators.contains(name) => {
                let value = self.key(name);
                self.printed(value, Forms::WHOLE)
            }
            _ => self.value_as(&value.clone().into(), &Type::Text),
        }
    }

    fn matches_without_text(&mut self, key: &str, case: &Value) -> Option<String> {
        let ty = self.key_type(key);
        let text = match case {
            Value::Literal(text) if ty.is_scalar() => text,
            Value::Key(other) if matches!(ty, Type::Int(_)) && ty == self.key_type(other) => {
                return Some(format!(
                    "{} == {}",
                    self.key(key).owned(),
                    self.key(other).owned()
                ));
            }
            _ => return None,
        };
        let is_number = self.forms_of_key(key).is_number();
        let number = self.whole_number(text);
        let code = match ty {
            // Text from the host or from a stub was only guessed to be a boolean.
            Type::Bool if !is_number => literal::boolean(text).map(|truth| self.is(key, truth)),
            Type::Bool => number
                .filter(|number| (0..=1).contains(number))
                .map(|number| self.is(key, number == 1)),
            Type::Int(_) => number
                .and_then(|number| Rust::literal(&number.to_string(), ty, &self.module.names))
                .map(|number| format!("{} == {}", self.key(key).owned(), number.code)),
            _ if literal::case_number(text).is_some() => return None,
            _ => None,
        };
        if code.is_none() && !text.is_empty() {
            self.note(&format!(
                "`{key}` holds a number, so the Switch never takes the case `{text}`; \
                 nor does BehaviorTree.CPP's, unless that is an enumerator"
            ));
        }
        Some(code.unwrap_or_else(|| "false".to_owned()))
    }

    fn is(&mut self, key: &str, truth: bool) -> String {
        format!("{}{}", if truth { "" } else { "!" }, self.key(key).owned())
    }
}
