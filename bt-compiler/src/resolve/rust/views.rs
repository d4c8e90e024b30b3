//! Telling an `on` that can be evaluated at any time from one that may need the guards above it.

use proc_macro2::Ident;
use syn::parse::Parser as _;
use syn::{Expr, Pat, Stmt, UnOp};

use super::names::{bound_by, is_same};
use crate::resolve::tree::{Call, Closure, Kind, NodeId, Tree};
use crate::tokens::{ends_in_lower_case, visible};

impl Call {
    /// Whether it has an `on` that does more than borrow fields, such as `|r| r.tool.as_mut().unwrap()`.
    pub(crate) fn has_guarded_view(&self) -> bool {
        self.view.as_ref().is_some_and(|view| !is_plain(view))
    }
}

impl Tree {
    /// The `inline` nodes above a node that have such an `on`, the nearest first.
    pub(crate) fn guarded_views_above(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        self.ancestors(node).filter(|&above| {
            matches!(self.nodes[above].kind, Kind::Inline(holder) if self.calls[holder].has_guarded_view())
        })
    }
}

fn is_plain(view: &Closure) -> bool {
    match (
        Pat::parse_single.parse2(view.parameter.clone()),
        &view.body.parsed,
    ) {
        (Ok(parameter), Some(body)) => only_borrows(body, &bound_by(&parameter)),
        _ => false,
    }
}

fn only_borrows(expression: &Expr, parameters: &[Ident]) -> bool {
    let is_plain = |inner: &Expr| only_borrows(inner, parameters);
    let is_named_type_or_constant =
        |path: &Expr| matches!(visible(path), Expr::Path(path) if !ends_in_lower_case(&path.path));
    match visible(expression) {
        Expr::Lit(_) => true,
        Expr::Path(path) => {
            let is_parameter = |name: &Ident| parameters.iter().any(|it| is_same(it, name));
            path.path.get_ident().is_some_and(is_parameter) || is_named_type_or_constant(expression)
        }
        Expr::Field(field) => is_plain(&field.base),
        Expr::Reference(reference) => is_plain(&reference.expr),
        Expr::Paren(inner) => is_plain(&inner.expr),
        Expr::Unary(unary) => matches!(unary.op, UnOp::Deref(_)) && is_plain(&unary.expr),
        Expr::Block(block) => {
            matches!(&block.block.stmts[..], [Stmt::Expr(only, None)] if is_plain(only))
        }
        Expr::Tuple(tuple) => tuple.elems.iter().all(is_plain),
        Expr::Struct(built) => {
            built.rest.is_none() && built.fields.iter().all(|field| is_plain(&field.expr))
        }
        Expr::Call(built) => {
            is_named_type_or_constant(&built.func) && built.args.iter().all(is_plain)
        }
        _ => false,
    }
}
