//! Trees whose subtrees use resources, and that compile. Those that must not are in `outside`.

use bt_runtime::prelude::*;

bt! {
    tree Wave for u8 { #[uses(arm)] effect(|waves| *waves += 1) }
    tree Deep for u8 { subtree(Wave::new()) }

    tree InTurn for u8 { sequence { subtree(Wave::new()), subtree(Deep::new()) } }

    tree Renamed for u8 {
        parallel { #[uses(arm = left)] subtree(Deep::new()), #[uses(arm = right)] subtree(Deep::new()), subtree(Wave::new()) }
    }

    tree Listed(other: Box<dyn Behavior<u8>>) for u8 {
        parallel { subtree(Wave::new()), #[uses()] subtree(other) }
    }
}

#[test]
fn subtrees_may_share_a_resource_in_turn_or_under_other_names() {
    let mut waves = 0;
    InTurn::new().tick(&mut waves);
    Renamed::new().tick(&mut waves);
    Listed::new(Box::new(bt! { for u8 { success } })).tick(&mut waves);
    assert_eq!(waves, 6);
}
