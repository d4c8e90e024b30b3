//! Keeps `snapshots/patrol.expanded.rs` true. After changing the emitter, run with `BT_BLESS=1` and read
//! the difference.

use std::fs;
use std::path::Path;

use quote::quote;

use super::snapshots::assert_is_kept;

const HEADER: &str = "\
// What `bt!` makes of the tree in `examples/src/patrol.rs`, as a test keeps it.
//
// Start at `__tick`. `self.__state.place` is where the tree rests: 0 while idle, 1 in `Navigate`
// and 2 in `charge`. The number in a name or a report is a node's position in `__nodes`. Under
// plain `tick`, `watch` does nothing and compiles to nothing.

";

#[test]
fn the_patrol_expands_as_the_manual_shows() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let source = fs::read_to_string(root.join("examples/src/patrol.rs")).unwrap();
    let tree = syn::parse_file(&source)
        .unwrap()
        .items
        .into_iter()
        .find_map(|item| match item {
            syn::Item::Macro(call) => Some(call.mac.tokens),
            _ => None,
        });
    let expansion =
        syn::parse2(crate::expand(quote!(bt_runtime #tree), crate::Goal::Speed)).unwrap();
    let expansion = HEADER.to_owned() + &prettyplease::unparse(&expansion);

    assert_is_kept("snapshots/patrol.expanded.rs", &expansion);
}
