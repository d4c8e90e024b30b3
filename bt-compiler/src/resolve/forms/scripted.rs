//! `#[scripted]`, which asks for a twin of an item whose leaves a test can script.

use syn::Meta;

use crate::diagnostics::Diagnostics;
use crate::resolve::nodes::attributes::entries;
use crate::resolve::tree::{Kind, Tree};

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

#[cfg(test)]
mod tests {
    use quote::quote;

    use crate::plan::Goal;

    fn expansion(item: &proc_macro2::TokenStream) -> String {
        crate::expand(quote!(runtime #item), Goal::Speed).to_string()
    }

    #[test]
    fn only_a_marked_tree_has_a_twin() {
        let tree = quote!(tree T for () { sleep(1s) });
        assert!(!expansion(&tree).contains("Twin"));
        let marked = expansion(&quote!(#[cfg_attr(test, scripted)] #tree));
        assert!(marked.contains("cfg (all (test))") && marked.contains("Twin"));
    }

    #[test]
    fn mistakes_name_their_cure() {
        let with_arguments = expansion(&quote!(#[scripted(yes)] tree T for () { success }));
        assert!(with_arguments.contains("`#[scripted]` takes no arguments"));
        let with_control =
            expansion(&quote!(#[scripted] tree T for () { control(Own) { success } }));
        assert!(with_control.contains("move the control into a `subtree`"));
        assert!(!with_control.contains("Twin"));
    }
}
