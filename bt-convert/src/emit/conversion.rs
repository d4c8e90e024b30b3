//! BehaviorTree.CPP converts between numbers, truths and text as it goes, so every place where two
//! types meet gets a conversion.

use super::Helper;
use super::tree::Translator;
use super::value::{Held, Precedence, Rust};
use crate::types::Type;

/// The error says why there is no translation.
pub(super) type Result<T> = std::result::Result<T, String>;

impl Translator<'_, '_> {
    pub(super) fn convert(&mut self, value: Rust, to: &Type) -> Result<Rust> {
        let name = self.module.names.of_type(to);
        let (code, precedence) = match (&value.ty, to) {
            (from, _) if from == to => return Ok(value),
            (Type::Text, _) if to.is_scalar() => {
                let text = if value.held == Held::Place {
                    format!("&{}", value.code)
                } else {
                    value.str()
                };
                let number = Rust::atom(
                    format!("{}({text})", self.module.helper(Helper::Number)),
                    Type::F64,
                );
                return self.convert(number, to);
            }
            (Type::Text, Type::Opaque(_)) => {
                (format!("{name}::from({})", value.str()), Precedence::Atom)
            }
            (from, _) if !from.is_scalar() => return Err(self.mismatch(from, to)),
            (Type::Bool | Type::Int(_), Type::Text) => (
                format!("{}.to_string()", value.receiver()),
                Precedence::Atom,
            ),
            (_, Type::Text) => (
                format!("format!(\"{{:.6}}\", {})", value.code),
                Precedence::Atom,
            ),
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

/// BehaviorTree.CPP prints a double with six decimals.
pub(super) fn placeholder(ty: &Type) -> Option<&'static str> {
    match ty {
        Type::F32 | Type::F64 => Some("{:.6}"),
        Type::Bool | Type::Int(_) | Type::Text => Some("{}"),
        Type::List(_) | Type::Opaque(_) => None,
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
