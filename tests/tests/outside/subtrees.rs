//! Mistakes that lie between a tree and the type of its subtree, which only `cargo build` reports.

use crate::user::{build, checkout, quoted};

const TREES: &str = r"
use bt_runtime::{WrappingClock, prelude::*};

struct Chip;

impl WrappingClock for Chip {
    const HZ: u32 = 1000;
    fn count(&self) -> u32 { 0 }
}

fn chip(maybe: &mut Option<Chip>) -> &mut Chip { maybe.as_mut().unwrap() }

bt! {
    tree Wave for () { #[uses(arm)] running }
    tree Deep for () { sequence { subtree(Wave::new()) } }
    inline tree Part for () { subtree(Deep::new()) }
    inline tree Try for () { guard(|_| true) { effect(|_| false) } }
    #[wrapping_clock] tree Pump for Chip { cooldown(1s) { success } }

    tree Beside for () { parallel { #[uses(arm)] running, subtree(Deep::new()) } }
    tree Generic<A, B>(a: A, b: B) for () where A: Behavior<()>, B: Behavior<()> { race { subtree(a), subtree(b) } }
    tree Renamed for () { parallel { #[uses(wheels)] running, #[uses(arm = wheels)] inline(Part::new()) } }
    tree Hidden(other: Box<dyn Behavior<()>>) for () { parallel { subtree(Wave::new()), subtree(other) } }
    tree Restarts for () { reactive_fallback { inline(Try::new()), action(|_| Status::Running) } }
    tree Viewed for Option<Chip> { guard(|maybe| maybe.is_some()) { subtree(Pump::new(), on = |maybe| chip(maybe)) } }
}

fn main() {
    Beside::new().tick(&mut ());
    Generic::new(Deep::new(), Wave::new()).tick(&mut ());
    Renamed::new().tick(&mut ());
    Hidden::new(Box::new(Wave::new())).tick(&mut ());
    Restarts::new().tick(&mut ());
    Viewed::new().tick(&mut None);
    bt! { for () { parallel { subtree(Part::new(), on = |it| it), #[uses(arm)] running } } }.tick(&mut ());
}
";

fn errors(main: &str) -> String {
    let path = quoted(&checkout().join("bt-runtime"));
    build(
        "subtrees",
        &format!("bt-runtime = {{ path = {path}, features = ['alloc'] }}"),
        main,
    )
}

#[test]
#[ignore = "builds a crate"]
fn each_is_named() {
    let clash = errors(include_str!("programs/subtrees_share_a_resource.rs"));
    assert!(
        clash.contains("two nodes can use `arm` at the same time"),
        "{clash}"
    );

    let errors = errors(TREES);
    for expected in [
        "src/main.rs:20: two nodes can use `arm` at the same time: `running`, and one inside `subtree(Deep::new())`",
        "use `arm` at the same time: `subtree(a)`, and one inside `subtree(b)`",
        "src/main.rs:22: two nodes can use `wheels` at the same time",
        "while `subtree(other)` runs, and a `Box` or a `&mut` hides what that uses",
        "can fail and so pass the tick on",
        "has a `cooldown` whose wrapping clock must be read in every tick",
        "one inside `subtree(Part::new(), on = |it| it)`",
    ] {
        assert!(errors.contains(expected), "no {expected:?} in\n{errors}");
    }
}
