//! BehaviorTree.CPP converts between numbers, truths and text as it goes, so every place where two
//! types meet gets a conversion.

use super::Helper;
use super::remarks::subject;
use super::tree::Translator;
use super::value::{Held, Precedence, Rust};
use crate::data::{Type, literal};
use crate::entries::Forms;
use crate::model::Value;
use crate::script::Expr;

/// The error says why there is no translation.
pub(super) type Result<T> = std::result::Result<T, String>;

impl Translator<'_, '_> {
    /// What a port of this type reads from a literal or a key.
    pub(super) fn port_value(&mut self, port: &str, value: &Value, ty: &Type) -> Result<Rust> {
        let key = match value {
            Value::Key(key) => key,
            Value::Literal(text) => {
                let value = self.value_as(&value.clone().into(), ty)?;
                if text.is_empty() && ty.is_scalar() {
                    self.note(&format!(
                        "`{port}` is given empty text, which counts as 0 here"
                    ));
                } else if let Some(remark) = literal::remark(port, text, ty) {
                    self.note(&remark);
                }
                return Ok(value);
            }
        };
        let name = self.module.names.of_type(ty);
        match (self.key_type(key), ty) {
            (Type::Text, _) if ty.is_scalar() || matches!(ty, Type::List(item) if item.is_scalar()) => self.note(&format!(
                "the text in `{key}` is read as `{name}`, and other text is 0 if empty or else panics, \
                 where in BehaviorTree.CPP the node's `getInput` fails"
            )),
            (from @ Type::Int(_), Type::Bool) => self.note(&format!(
                "the `{}` in `{key}` is true unless it is 0, where BehaviorTree.CPP takes only 0 and 1",
                self.module.names.of_type(from)
            )),
            (Type::F32 | Type::F64, Type::Bool) => self.note(&format!(
                "the real in `{key}` is true unless it is 0, where BehaviorTree.CPP refuses one that is negative"
            )),
            _ => {}
        }
        self.value_as(&Expr::Key(key.clone()), ty)
    }

    /// The forms of a value that is about to become text, with a note if they would print apart.
    pub(super) fn printed_forms(&mut self, expr: &Expr) -> Forms {
        let forms = self.forms(expr);
        let is_mixed = forms.may_be(Forms::WHOLE) && forms.may_be(Forms::REAL);
        if self.type_of(expr).is_scalar() && (is_mixed || forms.may_be(Forms::TEXT)) {
            self.note(&format!(
                "{} prints a whole number as `2` here, where BehaviorTree.CPP prints `2.000000` \
                 if it holds a real, and text as it was written",
                subject(expr)
            ));
        }
        forms
    }

    pub(super) fn printed(&mut self, value: Rust, forms: Forms) -> Result<Rust> {
        if value.ty == Type::Text {
            return Ok(value);
        }
        let receiver = value.receiver();
        let code = match self.placeholder(&value, forms)? {
            ("{}", argument) if value.ty.is_float() && forms != Forms::WHOLE => argument,
            ("{}", argument) if argument == value.code => format!("{receiver}.to_string()"),
            ("{}", argument) => format!("{argument}.to_string()"),
            (placeholder, argument) => format!("format!(\"{placeholder}\", {argument})"),
        };
        Ok(Rust::atom(code, Type::Text))
    }

    /// A piece of a format string, and its argument. A real has six decimals, and a truth is a number.
    pub(super) fn placeholder(
        &mut self,
        value: &Rust,
        forms: Forms,
    ) -> Result<(&'static str, String)> {
        let argument = match value.ty {
            Type::List(_) | Type::Opaque(_) => return Err(self.mismatch(&value.ty, &Type::Text)),
            Type::Bool => format!("u8::from({})", value.owned()),
            Type::F32 | Type::F64 if forms != Forms::WHOLE => {
                let may_be_whole = forms.may_be(Forms::WHOLE | Forms::TEXT);
                let helper = self.module.helper(if may_be_whole {
                    Helper::NumberText
                } else {
                    Helper::RealText
                });
                format!("{helper}({})", value.owned())
            }
            _ => value.code.clone(),
        };
        let placeholder = match value.ty {
            Type::Bool | Type::Int(_) if forms == Forms::REAL => "{}.000000",
            _ => "{}",
        };
        Ok((placeholder, argument))
    }

    pub(super) fn convert(&mut self, value: Rust, to: &Type) -> Result<Rust> {
        let name = self.module.names.of_type(to);
        let (code, precedence) = match (&value.ty, to) {
            (from, _) if from == to => return Ok(value),
            (Type::Text, _) if to.is_scalar() => {
                let (helper, ty) = match to {
                    Type::Bool => (Helper::Truth, Type::Bool),
                    Type::Int(_) => (Helper::Whole, Type::I64),
                    _ => (Helper::Number, Type::F64),
                };
                let code = format!("{}({})", self.module.helper(helper), value.borrowed_str());
                return self.convert(Rust::atom(code, ty), to);
            }
            (Type::Text, Type::List(item)) if item.is_scalar() || **item == Type::Text => {
                let text = Rust {
                    held: Held::Shared,
                    ..Rust::atom("item".to_owned(), Type::Text)
                };
                let item = self.convert(text, item)?.owned();
                let items = format!(
                    "{}({})",
                    self.module.helper(Helper::Items),
                    value.borrowed_str()
                );
                (
                    format!("{items}.iter().map(|&item| {item}).collect::<Vec<_>>()"),
                    Precedence::Atom,
                )
            }
            (Type::Text, Type::Opaque(_)) => {
                (format!("{name}::from({})", value.str()), Precedence::Atom)
            }
            (from, _) if !from.is_scalar() => return Err(self.mismatch(from, to)),
            (_, Type::Text) => return self.printed(value, Forms::UNKNOWN),
            (from, Type::List(_) | Type::Opaque(_)) => return Err(self.mismatch(from, to)),
            (from, Type::Bool) => {
                let zero = Rust::unset(from, &self.module.names).code;
                (
                    format!("{} != {zero}", value.operand(Precedence::BitOr)),
                    Precedence::Comparison,
                )
            }
            (from, _) if is_widening(from, to) => {
                (format!("{name}::from({})", value.owned()), Precedence::Atom)
            }
            (from, _) => {
                if let Type::Int(_) = to {
                    let from = self.module.names.of_type(from);
                    self.note(&format!(
                        "`{from}` is cast to `{name}`, where \
                         BehaviorTree.CPP refuses a value that does not fit"
                    ));
                }
                (
                    format!("{} as {name}", value.operand(Precedence::Prefix)),
                    Precedence::Loosest,
                )
            }
        };
        Ok(Rust::new(code, to.clone(), precedence))
    }

    pub(super) fn mismatch(&self, from: &Type, to: &Type) -> String {
        let names = &self.module.names;
        format!(
            "`{}` cannot be converted to `{}`",
            names.of_type(from),
            names.of_type(to)
        )
    }
}

/// Whether Rust has a `From` for the conversion.
fn is_widening(from: &Type, to: &Type) -> bool {
    match (from, to) {
        (Type::Bool, _) | (Type::F32, Type::F64) => true,
        (Type::Int(from), Type::Int(to)) => from.bits < to.bits && (to.signed || !from.signed),
        (Type::Int(from), Type::F64) => from.bits <= 32,
        _ => false,
    }
}
