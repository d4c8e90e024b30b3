//! Notes on scripts that BehaviorTree.CPP would run differently, or throw on. The translation is
//! the lenient one: it converts.

use super::tree::Translator;
use crate::data::{Type, literal};
use crate::entries::Forms;
use crate::script::{Expr, Family, Literal, Operator, Prefix, Script};

/// Past this a double cannot hold every whole number, and the library refuses to compute with one.
const LARGEST_EXACT: u64 = (1 << 53) - 1;

impl Translator<'_, '_> {
    pub(super) fn remark_on(&mut self, script: &Script) {
        for expr in script.walk() {
            match expr {
                Expr::Literal(Literal::Int(value)) if value.unsigned_abs() > LARGEST_EXACT => self.note(&format!(
                    "`{value}` is past 2^53, so BehaviorTree.CPP throws when it computes with it or compares it"
                )),
                Expr::Literal(_) => {}
                Expr::Choice(parts) => self.remark_on_test_of_choice(&parts[0]),
                Expr::Key(key) => self.remark_on_key(key),
                Expr::Assign(key, value) => self.remark_on_assignment(key, value),
                Expr::Unary(_, operand) => self.needs_a_number(operand),
                Expr::Binary(operator, left, right) => {
                    self.remark_on_operands(*operator, [left, right]);
                }
            }
            self.remark_on_whole_numbers(expr);
        }
    }

    fn remark_on_test_of_choice(&mut self, test: &Expr) {
        if self.forms(test).may_be(Forms::TEXT) {
            self.note(&format!(
                "{} is text that is the test of `?`, where BehaviorTree.CPP throws unless it starts with a number",
                subject(test)
            ));
        }
    }

    /// A sum overflows only after more ticks than a robot has, so it gets no note.
    fn remark_on_whole_numbers(&mut self, expr: &Expr) {
        let can_differ = matches!(
            expr,
            Expr::Unary(Prefix::Negate, _) | Expr::Binary(Operator::Multiply, ..)
        );
        if can_differ && self.type_of(expr) == Type::I64 {
            self.note(&format!(
                "{} is an `i64`, which can overflow and has no -0, where BehaviorTree.CPP computes a \
                 real, and throws on an integer past 2^53",
                subject(expr)
            ));
        }
    }

    /// For a literal that meets a number.
    fn remark_on_text_as_number(&mut self, expr: &Expr) {
        if let Expr::Literal(Literal::Text(text)) = expr
            && literal::is_no_script_number(text)
        {
            let what = if text.is_empty() {
                "empty text".to_owned()
            } else {
                format!("the text `{text}`")
            };
            self.note(&format!(
                "{what} is read as a number, where BehaviorTree.CPP throws"
            ));
        }
    }

    /// For the result of a test, and the operands of `&&` and `||`.
    pub(super) fn needs_a_truth(&mut self, expr: &Expr) {
        self.needs_a_number(expr);
        let is_truth = matches!(expr, Expr::Literal(Literal::Int(0 | 1)))
            || self.type_of(expr) == Type::Bool
            || matches!(expr, Expr::Binary(operator, ..) if operator.family() == Family::Bits);
        if !is_truth && self.type_of(expr).is_scalar() {
            self.note(&format!(
                "{} is true unless it is 0, where BehaviorTree.CPP throws on a negative \
                 number, and on an integer above 1",
                subject(expr)
            ));
        }
    }

    fn needs_a_number(&mut self, expr: &Expr) {
        if self.forms(expr).may_be(Forms::TEXT) {
            self.note(&format!(
                "{} is text that is used as a number or a test, where BehaviorTree.CPP throws",
                subject(expr)
            ));
        }
    }

    fn remark_on_key(&mut self, key: &str) {
        if *self.key_type(key) == Type::Text && self.forms_of_key(key).may_be(Forms::NUMBER) {
            self.note(&format!(
                "`{key}` is text here, where BehaviorTree.CPP may hold a number, \
                 which compares and prints differently"
            ));
        }
    }

    fn remark_on_assignment(&mut self, key: &str, value: &Expr) {
        let forms = self.forms_of_key(key);
        if forms.may_be(Forms::NUMBER) {
            self.remark_on_text_as_number(value);
        }
        let is_truth = self.type_of(value) == Type::Bool
            || matches!(value, Expr::Literal(Literal::Int(0 | 1) | Literal::Text(_)));
        if *self.key_type(key) == Type::Bool && !is_truth {
            self.note(&format!("`{key}` is a `bool` here, where BehaviorTree.CPP keeps the number that this assigns"));
        }
        let brings_a_fraction = |part: &Expr| match part {
            Expr::Literal(Literal::Float(value)) => {
                value.fract() != 0.0 || value.abs() >= 2_f64.powi(63)
            }
            Expr::Key(other) => other != key && self.key_type(other).is_float(),
            _ => matches!(part, Expr::Binary(Operator::Divide, ..)),
        };
        if forms == Forms::TEXT && self.forms(value).may_be(Forms::NUMBER) {
            self.note(&format!(
                "`{key}` holds text and is assigned a number, where BehaviorTree.CPP throws"
            ));
        } else if forms.may_be(Forms::WHOLE)
            && self.type_of(value).is_float()
            && value.walk().any(brings_a_fraction)
        {
            self.note(&format!(
                "`{key}` may start as an integer, and then BehaviorTree.CPP throws if this gives it a fraction or a real out of range"
            ));
        }
    }

    fn remark_on_operands(&mut self, operator: Operator, sides: [&Expr; 2]) {
        let forms = sides.map(|side| self.forms(side));
        let may_both_be_text = forms
            .iter()
            .all(|forms| forms.may_be(Forms::TEXT | Forms::UNKNOWN));
        match operator.family() {
            Family::Logic => sides.into_iter().for_each(|side| self.needs_a_truth(side)),
            Family::Concatenation if forms.iter().all(|forms| forms.is_number()) => {
                self.note("`..` joins two numbers, where BehaviorTree.CPP throws");
            }
            Family::Concatenation => {}
            Family::Equality | Family::Order => self.remark_on_comparison(sides, may_both_be_text),
            Family::Arithmetic if operator == Operator::Add && may_both_be_text => {
                self.remark_on_texts(sides);
            }
            Family::Arithmetic | Family::Bits => {
                for side in sides {
                    self.needs_a_number(side);
                }
            }
        }
    }

    fn remark_on_comparison(&mut self, sides: [&Expr; 2], may_both_be_text: bool) {
        if may_both_be_text {
            return self.remark_on_texts(sides);
        }
        for side in sides {
            match side {
                Expr::Literal(_) => self.remark_on_text_as_number(side),
                _ if self.type_of(side) == Type::Text => self.note(&format!(
                    "{} is text that meets a number; BehaviorTree.CPP would also look it up \
                     among all enumerators, and throws unless it starts with a number in range",
                    subject(side)
                )),
                _ => {}
            }
        }
    }

    fn remark_on_texts(&mut self, sides: [&Expr; 2]) {
        for side in sides {
            if self.forms(side).may_be(Forms::TEXT) && self.type_of(side).is_scalar() {
                self.note(&format!(
                    "{} is a number here, where BehaviorTree.CPP may hold text, \
                     which `+` joins and `<` compares letter by letter",
                    subject(side)
                ));
            }
        }
    }
}

pub(super) fn subject(expr: &Expr) -> String {
    match expr {
        Expr::Key(key) | Expr::Assign(key, _) => format!("`{key}`"),
        Expr::Literal(literal) => format!("`{literal}`"),
        Expr::Unary(Prefix::Negate, _) => "the negation".to_owned(),
        Expr::Binary(operator, ..) => format!("the result of `{}`", operator.symbol()),
        Expr::Unary(..) | Expr::Choice(_) => "the value".to_owned(),
    }
}
