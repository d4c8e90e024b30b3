//! `#[scripted]`, which asks for a twin of an item whose leaves a test can script.

use syn::Meta;

use crate::diagnostics::Diagnostics;

use crate::resolve::tree::{Kind, Scripted, Tree};

pub(super) fn check(tree: &Tree, diagnostics: &mut Diagnostics) {
    let Some(Scripted { mark, .. }) = tree.item.as_ref().and_then(|item| item.scripted.as_ref())
    else {
        return;
    };
    if !matches!(mark, Meta::Path(_)) {
        let fix = "give the leaves their answers in the test, with `bt_test::script`";
        diagnostics.error(mark, "`#[scripted]` takes no arguments", fix);
    }
    let mut nodes = tree.nodes.values();
    if let Some(control) = nodes.find(|node| matches!(node.kind, Kind::Control(_))) {
        let problem = format!(
            "{} needs its context to tick its children, so this tree cannot be scripted",
            control.mention()
        );
        let fix =
            "move the control into a `subtree`, or test the real tree with `bt_test::explore`";
        diagnostics.error(mark, problem, fix);
    }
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
