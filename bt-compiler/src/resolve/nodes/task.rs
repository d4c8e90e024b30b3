//! Reading a `task`: where its future is kept, and whether that borrows what it cannot.

use syn::{Expr, Stmt};

use super::arguments::Arguments;
use crate::resolve::resolver::Resolver;
use crate::resolve::rust::callee::is_closure;
use crate::resolve::rust::names::{self, Use};
use crate::resolve::tree::{CallId, Callee, Direction, Fragment, FutureHome, Purpose};
use crate::tokens::{bare_path, visible};

impl Arguments<'_> {
    pub(crate) fn task(&mut self) -> Option<CallId> {
        let home = match (self.flag_as_written("local"), self.named("storage")) {
            (None, None) => Some(FutureHome::Box),
            (Some(_), None) => Some(FutureHome::LocalBox),
            (None, Some(storage)) => self.storage(storage),
            (Some(local), Some(_)) => {
                let problem = "a future in `storage` need never be `Send`";
                self.refuse(&local, problem, "remove `local`")
            }
        };
        // The other arguments are read in any case, so that they are not reported as unknown.
        let is_refused = home.is_none();
        let task = self.leaf(Purpose::Task(home.unwrap_or(FutureHome::Box)));
        task.filter(|_| !is_refused)
    }

    fn storage(&mut self, value: Fragment) -> Option<FutureHome> {
        if is_closure(&value) {
            let problem = "`storage` is a value that the tree keeps, and not a closure";
            let fix = "pass a `Pin<&mut TaskStorage<BYTES>>`, which an item takes as a parameter";
            return self.refuse(&value, problem, fix);
        }
        // Like a control, it is a value that is made once and is never a function.
        let Callee::Value(ty) = self.resolver.callee(&value, &Purpose::Control)? else {
            return None;
        };
        let mut derives = self.resolver.item.iter().flat_map(|it| &it.serde_derives);
        let is_loaded = derives.any(|derive| derive.direction == Direction::Load);
        if is_loaded && bare_path(&value).is_some() {
            let problem = "a tree that is loaded gets no parameters, and a save has no storage";
            let fix = "call a function for it: `storage = claim() as Pin<&'static mut TaskStorage<BYTES>>`";
            return self.refuse(&value, problem, fix);
        }
        let value = Box::new(value);
        Some(FutureHome::Storage { value, ty })
    }
}

impl Resolver {
    /// Refuses a closure that ends in an `async` block which names something that is only lent.
    /// rustc would say only that a lifetime is too short.
    pub(crate) fn refuse_borrowing_future(&mut self, task: &Fragment) -> Option<()> {
        let Some(Expr::Closure(closure)) = task.parsed.as_ref().map(visible) else {
            return Some(());
        };
        let context = closure.inputs.first().and_then(plain_name);
        let is_lent = |used: &Use| {
            context.is_some_and(|context| names::is_same(context, &used.name))
                || self.item.is_some() && used.name == "self"
                || self.is_value(&used.name)
        };
        let mut uses = uses_in_future(&closure.body).into_iter();
        let Some(Use { name, .. }) = uses.find(|used| used.is_plain && is_lent(used)) else {
            return Some(());
        };
        self.diagnostics.refuse(
            &name,
            format!("the future of a `task` outlives the tick, so it cannot borrow `{name}`"),
            format!("copy or clone what it needs first: `{{ let part = {name}.part.clone(); async move {{ .. }} }}`"),
        )
    }
}

fn plain_name(parameter: &syn::Pat) -> Option<&syn::Ident> {
    match parameter {
        syn::Pat::Ident(binding) => Some(&binding.ident),
        syn::Pat::Type(typed) => plain_name(&typed.pat),
        _ => None,
    }
}

/// The variables from outside a closure's body that the `async` block at its end uses.
fn uses_in_future(body: &Expr) -> Vec<Use> {
    match visible(body) {
        Expr::Async(_) => names::free_variables(body),
        Expr::Block(block) => {
            let mut before = block.clone();
            let Some(Stmt::Expr(Expr::Async(_), None)) = before.block.stmts.pop() else {
                return Vec::new();
            };
            let earlier = names::free_variables(&Expr::Block(before)).len();
            names::free_variables(body).split_off(earlier)
        }
        _ => Vec::new(),
    }
}
