//! Format 3's `BlackboardCheck` nodes. Both sides are read as the node's type, and one that cannot
//! be read is a mismatch.

use super::conversion::Result;
use super::tree::Translator;
use super::value::Precedence;
use super::{Helper, text};
use crate::data::Type;
use crate::model::Value;

impl Translator<'_, '_> {
    pub(super) fn check(&mut self, ty: &Type, sides: &[Value; 2], negate: bool) -> String {
        let test = if sides.iter().any(|side| self.is_parsed(side, ty)) {
            self.check_parsed(ty, sides, negate)
        } else {
            self.check_directly(ty, sides, negate)
        };
        test.unwrap_or_else(|cause| self.todo_alone(&format!("compare the two values: {cause}")))
    }

    fn is_parsed(&self, side: &Value, ty: &Type) -> bool {
        ty.is_scalar()
            && side
                .key()
                .is_some_and(|key| *self.key_type(key) == Type::Text)
    }

    fn check_directly(&mut self, ty: &Type, [a, b]: &[Value; 2], negate: bool) -> Result<String> {
        let (a, b) = (
            self.port_value("value_A", a, ty)?,
            self.port_value("value_B", b, ty)?,
        );
        Ok(match (ty, b.code.parse::<bool>()) {
            (Type::F64, _) => {
                let same = self.module.helper(Helper::Same);
                format!("{}{same}({}, {})", not(negate), a.owned(), b.owned())
            }
            (Type::Bool, Ok(truth)) => {
                format!("{}{}", not(truth == negate), a.operand(Precedence::Prefix))
            }
            _ => {
                let [a, b] = [a, b].map(|side| side.operand(Precedence::BitOr));
                format!("{a} {} {b}", if negate { "!=" } else { "==" })
            }
        })
    }

    fn check_parsed(&mut self, ty: &Type, sides: &[Value; 2], negate: bool) -> Result<String> {
        let name = self.module.names.of_type(ty);
        let mut statements = Vec::new();
        for ((variable, port), side) in [("a", "value_A"), ("b", "value_B")].into_iter().zip(sides)
        {
            let value = if self.is_parsed(side, ty) {
                let helper = if *ty == Type::Bool {
                    Helper::Boolean
                } else {
                    Helper::Leading
                };
                let text = self.port_value(port, side, &Type::Text)?.borrowed_str();
                format!("{}({text})", self.module.helper(helper))
            } else {
                format!("Some({})", self.port_value(port, side, ty)?.owned())
            };
            statements.push(format!("let {variable}: Option<{name}> = {value};"));
        }
        let equal = match ty {
            Type::F64 => format!("{}(a, b)", self.module.helper(Helper::Same)),
            _ => "a == b".to_owned(),
        };
        statements.push(format!(
            "{}matches!((a, b), (Some(a), Some(b)) if {equal})",
            not(negate)
        ));
        Ok(text::braced(statements))
    }
}

fn not(negate: bool) -> &'static str {
    if negate { "!" } else { "" }
}
