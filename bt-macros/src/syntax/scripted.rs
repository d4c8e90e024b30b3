//! `#[scripted]`, which asks for a twin of an item whose leaves a test can script.

use syn::Meta;

use super::attributes::entries;
use super::tree::{Kind, Tree};
use crate::diagnostics::Diagnostics;

/// The mark, with the condition of each `cfg_attr` around it.
pub(crate) struct Scripted {
    pub(crate) conditions: Vec<Meta>,
}

/// Takes the mark out of an item's attributes, since rustc does not know it.
pub(crate) fn take_scripted(tree: &mut Tree, diagnostics: &mut Diagnostics) -> Option<Scripted> {
    let mut found = None;
    let attributes = &mut tree.item.as_mut()?.attributes;
    attributes.retain_mut(|it| without_mark(&mut it.meta, &[], &mut found));
    let (mark, conditions) = found?;
    if !matches!(mark, Meta::Path(_)) {
        let fix = "give the leaves their answers in the test, with `bt_test::script`";
        diagnostics.error(&mark, "`#[scripted]` takes no arguments", fix);
    }
    let mut nodes = tree.nodes.values();
    if let Some(control) = nodes.find(|node| matches!(node.kind, Kind::Control(_))) {
        let problem = format!(
            "{} needs its context to tick its children, so this tree cannot be scripted",
            control.mention()
        );
        let fix =
            "move the control into a `subtree`, or test the real tree with `bt_test::explore`";
        diagnostics.error(&mark, problem, fix);
    }
    Some(Scripted { conditions })
}

/// Removes the mark from one attribute, and says whether anything is left of that.
fn without_mark(meta: &mut Meta, around: &[Meta], found: &mut Option<(Meta, Vec<Meta>)>) -> bool {
    if meta.path().is_ident("scripted") {
        *found = Some((meta.clone(), around.to_vec()));
        return false;
    }
    if meta.path().is_ident("cfg_attr")
        && let Some((_, entries)) = entries(meta)
        && let [test, inner @ ..] = &entries[..]
        && let Meta::List(list) = meta
    {
        let (around, mut inner) = (
            [around, std::slice::from_ref(test)].concat(),
            inner.to_vec(),
        );
        inner.retain_mut(|meta| without_mark(meta, &around, found));
        list.tokens = quote::quote!(#test, #(#inner),*);
        return !inner.is_empty();
    }
    true
}
