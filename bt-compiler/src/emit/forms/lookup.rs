//! How a tree gets the blueprints of the trees that it inlines.
//!
//! `inline tree Pick` defines a macro that is also called `Pick`, so whatever imports the type
//! imports the macro. It adds its blueprint to its input, and calls the macro that comes next:
//!
//! ```text
//! Pick!    { [Stack] [compile] $crate @ { source } }
//! Stack!   {         [compile] $crate @ { source } pick }
//! compile! {                   $crate @ { source } pick stack }
//! ```

use std::hash::{DefaultHasher, Hash, Hasher};

use proc_macro2::{Ident, Span, TokenStream, TokenTree};

use crate::emit::{editor, ends};
use crate::host::hygiene;
use crate::resolve::{Blueprint, Item, PendingTree};

/// The macro of an `inline tree`.
pub(crate) fn definition(item: &Item, blueprint: &Blueprint) -> TokenStream {
    // An exported macro is at the root of its crate, so it needs a name that no other tree's has.
    // The hygiene of the call tells apart even two expansions of one `macro_rules!`.
    let mut hasher = DefaultHasher::new();
    (hygiene(Span::call_site()), blueprint.fingerprint).hash(&mut hasher);
    let unique = Ident::new(&format!("__bt_{:x}", hasher.finish()), Span::call_site());

    // At the span of the name, an editor would take the macro for a second thing to rename.
    let mut name = item.name.clone();
    name.set_span(name.span().located_at(Span::call_site()));
    let (visibility, conditions) = (&item.visibility, conditions(Some(item)));
    let export = matches!(visibility, syn::Visibility::Public(_)).then(|| code!(#[macro_export]));
    code! {
        #conditions
        #[doc(hidden)]
        #export
        macro_rules! #unique {
            ([$($next:tt)*] $($input:tt)*) => { $($next)*! { $($input)* #blueprint } };
            (found $proof:item) => { $proof };
        }

        #conditions
        #[doc(hidden)]
        #visibility use #unique as #name;
    }
}

/// Starts the chain of macros that ends in the second reading of a tree.
pub(crate) fn request(runtime: &TokenTree, pending: &PendingTree) -> TokenStream {
    let (source, conditions) = (&pending.source, conditions(pending.item.as_ref()));
    let macros: Vec<_> = pending.wanted.iter().map(editor::path_of_macro).collect();
    let checks = macros.iter().map(|path| check(runtime, path));
    let (first, others) = (macros.first(), macros.iter().skip(1));
    let names = editor::wanted_names(&pending.wanted);
    let request = code! {
        #names
        #(#conditions #checks)*
        #conditions
        #first! { #([#others])* [#runtime::__private::compile] #runtime @ { #source } }
    };
    if pending.item.is_some() {
        request
    } else {
        code!({ #request })
    }
}

/// If there is no such macro, rustc says only that. This adds an error that names the fix, which
/// the macro takes away by implementing a trait.
fn check(runtime: &TokenTree, path: &syn::Path) -> TokenStream {
    let demand = code_at!(ends(&code!(#path)).1=> __bt::demand_found::<__Tree>());
    code! {
        const _: () = {
            use #runtime::__private as __bt;
            struct __Tree;
            #path! { found impl __bt::Found for __Tree {} }
            #demand
        };
    }
}

/// The `#[cfg]` attributes of an item.
pub(crate) fn conditions(item: Option<&Item>) -> TokenStream {
    let attributes = item.iter().flat_map(|item| &item.attributes);
    let conditions = attributes.filter(|attribute| attribute.path().is_ident("cfg"));
    code!(#(#conditions)*)
}
