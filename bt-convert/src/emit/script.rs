//! Scripts as the bodies of closures.

use super::conversion::Result;
use super::text;
use super::tree::Translator;
use super::value::{Precedence, Rust};
use crate::data::{Type, literal};
use crate::script::{Expr, Family, Literal, Operator, Prefix, Script};
use crate::types::type_of;

impl Translator<'_, '_> {
    /// A script that is run for its assignments.
    pub(super) fn statements(&mut self, script: &Script) -> String {
        self.remark_on(script);
        let statements = self.block(&script.statements);
        let body = statements.map(|statements| match &statements[..] {
            [] => "()".to_owned(),
            [only] => only.trim_end_matches(';').to_owned(),
            _ => text::braced(statements),
        });
        body.unwrap_or_else(|cause| self.untranslated(script, &cause))
    }

    /// A test in a place that can only read the context.
    pub(super) fn pure_test(&mut self, script: &Script, negate: bool) -> String {
        if script.assigns() {
            return self.untranslated(script, "a gate cannot assign");
        }
        self.test(script, negate)
    }

    pub(super) fn test(&mut self, script: &Script, negate: bool) -> String {
        let (mut effects, mut result) = (
            &script.statements[..],
            script.statements[script.statements.len() - 1].clone(),
        );
        match result {
            Expr::Assign(key, _) => result = Expr::Key(key),
            _ => effects = &effects[..effects.len() - 1],
        }
        self.remark_on(script);
        self.needs_a_truth(&result);
        let result = if negate { result.negated() } else { result };
        let body = self.block(effects).and_then(|statements| {
            let result = self.value_as(&result, &Type::Bool)?.owned();
            if statements.is_empty() {
                return Ok(result);
            }
            Ok(text::braced(statements.into_iter().chain([result])))
        });
        body.unwrap_or_else(|cause| self.untranslated(script, &cause))
    }

    fn untranslated(&mut self, script: &Script, cause: &str) -> String {
        self.todo_alone(&format!(
            "translate the script `{}`: {cause}",
            script.source
        ))
    }

    fn block(&mut self, statements: &[Expr]) -> Result<Vec<String>> {
        let mut lines = Vec::new();
        for statement in statements {
            match statement {
                Expr::Assign(key, value) => {
                    if let Expr::Assign(inner, _) = &**value {
                        lines.extend(self.block(std::slice::from_ref(value))?);
                        lines.push(self.assignment(key, &Expr::Key(inner.clone()))?);
                    } else {
                        lines.push(self.assignment(key, value)?);
                    }
                }
                Expr::Choice(parts)
                    if statement
                        .walk()
                        .any(|part| matches!(part, Expr::Assign(..))) =>
                {
                    let test = self.value_as(&parts[0], &Type::Bool)?.owned();
                    let [yes, no] = [
                        self.block(&parts[1..2])?.join(" "),
                        self.block(&parts[2..])?.join(" "),
                    ];
                    let otherwise = if no.is_empty() {
                        no
                    } else {
                        format!(" else {{ {no} }}")
                    };
                    lines.push(format!("if {test} {{ {yes} }}{otherwise}"));
                }
                Expr::Literal(_) => {}
                _ => {
                    self.note("the script computes a value that nothing uses");
                    lines.push(format!("_ = {};", self.value(statement)?.owned()));
                }
            }
        }
        Ok(lines)
    }

    fn assignment(&mut self, key: &str, value: &Expr) -> Result<String> {
        let target = self.key(key).dereferenced();
        if let Expr::Binary(operator, left, right) = value
            && operator.family() == Family::Arithmetic
            && let Expr::Key(source) = &**left
            && self.item.resolve(source) == self.item.resolve(key)
            && matches!(target.ty, Type::I64 | Type::F64)
            && self.type_of(value) == target.ty
        {
            return Ok(format!(
                "{} {}= {};",
                target.code,
                operator.symbol(),
                self.value_as(right, &target.ty)?.owned()
            ));
        }
        Ok(format!(
            "{} = {};",
            target.code,
            self.value_as(value, &target.ty)?.owned()
        ))
    }

    pub(super) fn type_of(&self, expr: &Expr) -> Type {
        // Every key has a type by now, so the fallback is never taken.
        type_of(expr, &|key| Some(self.key_type(key).clone())).unwrap_or(Type::F64)
    }

    pub(super) fn literal(&self, literal: &Literal, ty: &Type) -> Option<Rust> {
        let text = match literal {
            Literal::Bool(truth) => return self.literal(&Literal::Float((*truth).into()), ty),
            Literal::Int(value) if *ty == Type::Bool => (*value != 0).to_string(),
            Literal::Int(value @ ..0) if *ty == Type::Text => format!("{value}.000000"),
            Literal::Int(value) => value.to_string(),
            Literal::Float(value) if *ty == Type::Text => format!("{value:.6}"),
            Literal::Float(value) if matches!(ty, Type::Int(_)) && value.fract() != 0.0 => {
                return None;
            }
            Literal::Float(value) => value.to_string(),
            Literal::Text(text) | Literal::Untyped(text) if text.is_empty() => {
                return Some(Rust::unset(ty, &self.module.names));
            }
            Literal::Text(text) if ty.is_scalar() && text.parse::<i64>().is_err() => {
                let number = literal::script_number(text).or(literal::boolean(text).map(f64::from));
                return self.literal(&Literal::Float(number?), ty);
            }
            Literal::Text(text) | Literal::Untyped(text) => text.clone(),
        };
        Rust::literal(&text, ty, &self.module.names)
    }

    pub(super) fn value_as(&mut self, expr: &Expr, ty: &Type) -> Result<Rust> {
        let value = match expr {
            Expr::Literal(literal) => match (self.literal(literal, ty), literal) {
                (Some(value), _) => value,
                (None, Literal::Float(value)) if *ty == Type::Bool => {
                    Rust::atom((*value != 0.0).to_string(), Type::Bool)
                }
                (None, _) => {
                    return Err(format!(
                        "`{literal}` cannot be read as `{}`",
                        self.module.names.of_type(ty)
                    ));
                }
            },
            Expr::Choice(parts) => self.choice(parts, ty)?,
            Expr::Binary(operator, left, right)
                if *ty == Type::F64
                    && operator.family() == Family::Arithmetic
                    && self.type_of(expr) != Type::Text =>
            {
                self.infix(*operator, [left, right], ty, ty)?
            }
            _ if *ty == Type::Text => {
                let value = self.value(expr)?;
                let forms = self.printed_forms(expr);
                return self.printed(value, forms);
            }
            _ => self.value(expr)?,
        };
        self.convert(value, ty)
    }

    /// The expression in its own type.
    pub(super) fn value(&mut self, expr: &Expr) -> Result<Rust> {
        let ty = self.type_of(expr);
        match expr {
            Expr::Literal(_) | Expr::Choice(_) => self.value_as(expr, &ty),
            Expr::Key(key) => Ok(self.key(key)),
            Expr::Assign(..) => Err("it assigns in the middle of an expression".to_owned()),
            Expr::Unary(Prefix::Not, operand)
                if matches!(
                    **operand,
                    Expr::Binary(Operator::Equal | Operator::NotEqual, ..)
                ) =>
            {
                self.value(&operand.negated())
            }
            Expr::Unary(prefix, operand) => {
                let operand = self.value_as(operand, &ty)?;
                let (symbol, least) = match prefix {
                    // `--x` would look like a decrement.
                    Prefix::Negate if operand.code.starts_with('-') => ('-', Precedence::Atom),
                    Prefix::Negate => ('-', Precedence::Prefix),
                    Prefix::Complement | Prefix::Not => ('!', Precedence::Prefix),
                };
                Ok(Rust::new(
                    format!("{symbol}{}", operand.operand(least)),
                    ty,
                    Precedence::Prefix,
                ))
            }
            Expr::Binary(operator, left, right) => match operator.family() {
                Family::Equality | Family::Order => self.comparison(*operator, [left, right]),
                _ if ty == Type::Text => self.joined(expr, *operator),
                _ => self.infix(*operator, [left, right], &ty, &ty),
            },
        }
    }

    fn choice(&mut self, [test, yes, no]: &[Expr; 3], ty: &Type) -> Result<Rust> {
        let test = self.value_as(test, &Type::Bool)?.owned();
        let (yes, no) = (
            self.value_as(yes, ty)?.owned(),
            self.value_as(no, ty)?.owned(),
        );
        Ok(Rust::new(
            format!("if {test} {{ {yes} }} else {{ {no} }}"),
            ty.clone(),
            Precedence::Loosest,
        ))
    }

    pub(super) fn infix(
        &mut self,
        operator: Operator,
        [left, right]: [&Expr; 2],
        operands: &Type,
        result: &Type,
    ) -> Result<Rust> {
        let own = precedence(operator);
        let (left, right) = (
            self.value_as(left, operands)?,
            self.value_as(right, operands)?,
        );
        // Rust groups from the left, and comparisons not at all.
        let tighter = |side: &Rust| {
            side.operand(if side.precedence == own {
                Precedence::Atom
            } else {
                own
            })
        };
        let left = if own == Precedence::Comparison {
            tighter(&left)
        } else {
            left.operand(own)
        };
        Ok(Rust::new(
            format!("{left} {} {}", operator.symbol(), tighter(&right)),
            result.clone(),
            own,
        ))
    }

    fn joined(&mut self, expr: &Expr, operator: Operator) -> Result<Rust> {
        let (mut template, mut arguments) = (String::new(), Vec::new());
        let parts = if operator == Operator::Concatenate {
            chain(expr, operator)
        } else {
            expr.operands()
        };
        for part in parts {
            if let Expr::Literal(Literal::Text(text)) = part {
                template += &text.replace('{', "{{").replace('}', "}}");
                continue;
            }
            let (placeholder, argument) = if matches!(part, Expr::Literal(_) | Expr::Choice(_)) {
                ("{}", self.value_as(part, &Type::Text)?.code)
            } else {
                let (value, forms) = (self.value(part)?, self.printed_forms(part));
                self.placeholder(&value, forms)?
            };
            template += placeholder;
            arguments.push(argument);
        }
        arguments.insert(0, text::string(&template));
        Ok(Rust::atom(
            format!("format!({})", arguments.join(", ")),
            Type::Text,
        ))
    }
}

/// The terms of `a op b op c`.
fn chain(mut expr: &Expr, operator: Operator) -> Vec<&Expr> {
    let mut terms = Vec::new();
    while let Expr::Binary(other, left, right) = expr
        && *other == operator
    {
        terms.push(&**right);
        expr = left;
    }
    terms.push(expr);
    terms.reverse();
    terms
}

/// In Rust, not in a script.
fn precedence(operator: Operator) -> Precedence {
    match operator {
        Operator::Or => Precedence::Or,
        Operator::And => Precedence::And,
        Operator::BitOr => Precedence::BitOr,
        Operator::BitXor => Precedence::BitXor,
        Operator::BitAnd => Precedence::BitAnd,
        Operator::Add | Operator::Subtract => Precedence::Sum,
        Operator::Multiply | Operator::Divide => Precedence::Product,
        _ => Precedence::Comparison,
    }
}
