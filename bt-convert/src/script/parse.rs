//! A precedence-climbing parser, with the precedences of BehaviorTree.CPP 4.10.

use std::collections::BTreeSet;
use std::iter::Peekable;
use std::vec;

use super::lex::{self, Token};
use super::{Expr, Family, Literal, Operator, Prefix, Regrouped, Script};
use crate::limits;

type Result<T> = std::result::Result<T, String>;

const COMPARISON: u8 = 3;
const PREFIX: u8 = 8;

fn precedence(operator: Operator) -> u8 {
    match operator {
        Operator::Or => 1,
        Operator::And => 2,
        Operator::BitOr | Operator::BitXor => 4,
        Operator::BitAnd => 5,
        Operator::Add | Operator::Subtract | Operator::Concatenate => 6,
        Operator::Multiply | Operator::Divide => 7,
        _ => COMPARISON,
    }
}

pub(super) fn script(source: &str) -> Result<Script> {
    let tokens = lex::tokens(source)?;
    let mut parser = Parser {
        terms: tokens.len(),
        tokens: tokens.into_iter().peekable(),
        depth: 0,
        overwritten: Vec::new(),
        assigned: Vec::new(),
        regrouped: BTreeSet::new(),
    };
    let mut statements = Vec::new();
    loop {
        let statement = parser.expression()?;
        if let Expr::Assign(key, _) = &statement {
            parser.assigned.push(key.clone());
        }
        statements.push(statement);
        while parser.eat(";") {}
        if parser.tokens.peek().is_none() {
            return Ok(Script {
                source: source.split_whitespace().collect::<Vec<_>>().join(" "),
                statements,
                overwritten: parser.overwritten,
                regrouped: parser.regrouped,
            });
        }
    }
}

struct Parser {
    tokens: Peekable<vec::IntoIter<Token>>,
    depth: usize,
    /// Grows when a chain of comparisons repeats an operand, which nested chains do exponentially.
    terms: usize,
    overwritten: Vec<String>,
    /// The keys that earlier statements have made sure of.
    assigned: Vec<String>,
    regrouped: BTreeSet<Regrouped>,
}

impl Parser {
    fn eat(&mut self, symbol: &'static str) -> bool {
        self.tokens.next_if_eq(&Token::Symbol(symbol)).is_some()
    }

    fn expect(&mut self, symbol: &'static str) -> Result<()> {
        if self.eat(symbol) {
            Ok(())
        } else {
            Err(format!("a `{symbol}` is missing"))
        }
    }

    fn eat_operator(&mut self, test: impl Fn(Operator) -> bool) -> Option<Operator> {
        Operator::ALL
            .into_iter()
            .find(|&operator| test(operator) && self.eat(operator.symbol()))
    }

    fn nested(&mut self, parse: impl FnOnce(&mut Self) -> Result<Expr>) -> Result<Expr> {
        if self.depth == limits::SCRIPT_LEVELS {
            return Err(format!(
                "it nests deeper than the limit of {} levels",
                limits::SCRIPT_LEVELS
            ));
        }
        self.depth += 1;
        let expr = parse(self);
        self.depth -= 1;
        expr
    }

    fn expression(&mut self) -> Result<Expr> {
        self.nested(|parser| {
            let left = parser.binary(0)?;
            if parser.eat("?") {
                let yes = parser.expression()?;
                parser.expect(":")?;
                return Ok(Expr::Choice(Box::new([left, yes, parser.expression()?])));
            }
            parser.assignment(left)
        })
    }

    fn assignment(&mut self, target: Expr) -> Result<Expr> {
        let forms = [
            (":=", None),
            ("=", None),
            ("+=", Some(Operator::Add)),
            ("-=", Some(Operator::Subtract)),
            ("*=", Some(Operator::Multiply)),
            ("/=", Some(Operator::Divide)),
        ];
        let Some((symbol, operator)) = forms.into_iter().find(|(symbol, _)| self.eat(symbol))
        else {
            return Ok(target);
        };
        let Expr::Key(key) = target.clone() else {
            return Err(format!("the left side of `{symbol}` must be a key"));
        };
        if symbol == "=" && !self.assigned.contains(&key) {
            self.overwritten.push(key.clone());
        }
        let mut value = self.expression()?;
        if let Some(operator) = operator {
            value = Expr::binary(operator, target, value);
        }
        Ok(Expr::Assign(key, Box::new(value)))
    }

    fn binary(&mut self, least: u8) -> Result<Expr> {
        let mut left = self.operand()?;
        let mut previous = None;
        while let Some(operator) = self.eat_operator(|operator| precedence(operator) >= least) {
            match operator {
                // Only the right side of an `||` is parsed from this level.
                Operator::And if least == precedence(Operator::And) => {
                    self.regrouped.insert(Regrouped::AndAfterOr);
                }
                Operator::Add | Operator::Subtract if previous == Some(Operator::Concatenate) => {
                    self.regrouped.insert(Regrouped::SumAfterConcatenation);
                }
                _ => {}
            }
            previous = Some(operator);
            let right = self.binary(precedence(operator) + 1)?;
            left = if is_comparison(operator) {
                self.comparisons(operator, left, right)?
            } else {
                Expr::binary(operator, left, right)
            };
        }
        Ok(left)
    }

    fn comparisons(&mut self, first: Operator, left: Expr, mut middle: Expr) -> Result<Expr> {
        let mut chain = Expr::binary(first, left, middle.clone());
        while let Some(operator) = self.eat_operator(is_comparison) {
            self.terms += middle.walk().count();
            if self.terms > limits::SCRIPT_TERMS {
                return Err(lex::too_long());
            }
            let right = self.binary(COMPARISON + 1)?;
            chain = Expr::binary(
                Operator::And,
                chain,
                Expr::binary(operator, middle, right.clone()),
            );
            middle = right;
        }
        Ok(chain)
    }

    fn operand(&mut self) -> Result<Expr> {
        let prefix = match self
            .tokens
            .next()
            .ok_or("it ends where a value should follow")?
        {
            Token::Literal(literal) => return Ok(Expr::Literal(literal)),
            Token::Name(name) => return Ok(Expr::Key(name)),
            Token::Symbol("(") => {
                let inner = self.expression()?;
                return self.expect(")").map(|()| inner);
            }
            Token::Symbol("-") => Prefix::Negate,
            Token::Symbol("~") => Prefix::Complement,
            Token::Symbol("!") => Prefix::Not,
            Token::Symbol(other) => return Err(format!("`{other}` stands where a value should")),
        };
        Ok(
            match (prefix, self.nested(|parser| parser.binary(PREFIX))?) {
                (Prefix::Negate, Expr::Literal(Literal::Int(value))) => {
                    Expr::Literal(Literal::Int(-value))
                }
                (Prefix::Negate, Expr::Literal(Literal::Float(value))) => {
                    Expr::Literal(Literal::Float(-value))
                }
                (_, operand) => Expr::Unary(prefix, Box::new(operand)),
            },
        )
    }
}

fn is_comparison(operator: Operator) -> bool {
    matches!(operator.family(), Family::Equality | Family::Order)
}

#[cfg(test)]
mod tests {
    use crate::script::Script;

    #[test]
    fn operators_bind_as_in_behaviortree_cpp() {
        for (short, explicit) in [
            ("a || b && c", "a || (b && c)"),
            ("a & 1 == 1", "(a & 1) == 1"),
            ("a | b ^ c & d", "(a | b) ^ (c & d)"),
            ("a - b - c * -d", "(a - b) - (c * (-d))"),
            ("1..a + b", "(1 .. a) + b"),
            ("!a == b", "(!a) == b"),
            ("1 < a <= b", "(1 < a) && (a <= b)"),
            ("a := b ? 1 : c ? 2 : 3", "a = (b ? 1 : (c ? 2 : 3))"),
            ("a *= b + 0x10;; c = 1e-1", "a = a * (b + 16); c = 0.1;"),
        ] {
            let [short, explicit] = [short, explicit].map(|source| Script::parse(source).unwrap());
            assert_eq!(short.statements, explicit.statements, "{}", short.source);
        }
    }

    #[test]
    fn only_groupings_that_changed_in_4_9_are_marked() {
        for (source, has_changed) in [
            ("a || b && c", true),
            ("a || b == 1 && c || d", true),
            ("a .. b + c", true),
            ("a && b || c", false),
            ("a || (b && c)", false),
            ("a + b .. c", false),
            ("(a .. b) + c", false),
        ] {
            let script = Script::parse(source).unwrap();
            assert_eq!(!script.regrouped.is_empty(), has_changed, "{source}");
        }
    }

    #[test]
    fn mistakes_are_named() {
        let nested_chains = (0..30).fold("a".to_owned(), |inner, _| format!("1 < ({inner}) < 2"));
        for (source, cause) in [
            ("a +", "ends where a value"),
            ("(a", "`)` is missing"),
            ("a ? b", "`:` is missing"),
            ("a = 'b", "no closing quote"),
            ("1 = a", "must be a key"),
            ("a = 3x", "`3x` is not a number"),
            ("a % 2", "`%` has no meaning"),
            (&"(".repeat(100), "limit of 64 levels"),
            (&"a+".repeat(600), "limit of 1000"),
            (&nested_chains, "limit of 1000"),
        ] {
            let error = Script::parse(source).unwrap_err();
            assert!(error.contains(cause), "{source}: {error}");
        }
    }
}
