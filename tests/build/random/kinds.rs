//! Every kind of node in each of its spellings.
//!
//! In a spelling, `#` stands for the node's number, and `COUNT` and `WAIT` for a random count and
//! duration.

/// What the generator must know about a kind to write only trees that compile.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Family {
    /// A leaf that does not pre-empt under `halt_first`.
    Passive,
    /// A leaf that does.
    Work,
    /// Its one child is the root of another tree.
    Subtree,
    /// The same, for an inline tree.
    Inline,
    /// None of its children may be skipped.
    Control,
    /// Skipped if all of its children are. Decorators are the case of one child.
    List,
    /// The same, but for the last child.
    TryCatch,
    /// A test that may not be skipped, then branches that pass a skip up.
    Branches,
    /// Arms that pass a skip up.
    Switch,
    /// The first child passes a skip up.
    Recovery,
    /// Skips by itself.
    Skipping,
    /// Turns a skip into a status.
    NeverSkipped,
}

#[derive(Clone, Copy)]
pub(super) struct Kind {
    pub(super) spelling: &'static str,
    pub(super) family: Family,
    /// The least and the most children to give it.
    pub(super) children: (usize, usize),
}

const fn kind(spelling: &'static str, family: Family, least: usize, most: usize) -> Kind {
    Kind {
        spelling,
        family,
        children: (least, most),
    }
}

const fn decorator(spelling: &'static str) -> Kind {
    kind(spelling, Family::List, 1, 1)
}

const fn list(spelling: &'static str) -> Kind {
    kind(spelling, Family::List, 2, 4)
}

const fn passive(spelling: &'static str) -> Kind {
    kind(spelling, Family::Passive, 0, 0)
}

const fn work(spelling: &'static str) -> Kind {
    kind(spelling, Family::Work, 0, 0)
}

pub(super) const SUBTREE: Kind = kind("subtree", Family::Subtree, 1, 1);
pub(super) const INLINE: Kind = kind("inline", Family::Inline, 1, 1);
pub(super) const FORWARD: Kind = kind("control(Forward)", Family::Control, 1, 1);
pub(super) const RATE: Kind = decorator("rate(WAIT)");
pub(super) const IF_SKIPPED: [Kind; 2] = [
    kind("if_skipped(success)", Family::NeverSkipped, 1, 1),
    kind("if_skipped(failure)", Family::NeverSkipped, 1, 1),
];

/// Each leaf, and how many of it a deck holds.
pub(super) const LEAVES: [(Kind, usize); 11] = [
    (work("action(A(#))"), 14),
    (work("action(A(#), on = |w| &mut *w)"), 2),
    (
        work("action(|w| w.step(#), start = |w| w.begin(#), halt = |w| w.stop(#))"),
        4,
    ),
    (work("effect(E(#))"), 3),
    (work("effect(|w| w.run(#))"), 2),
    (passive("cond(C(#))"), 5),
    (passive("cond(|w| w.check(#))"), 3),
    (passive("sleep(WAIT)"), 2),
    (passive("success"), 1),
    (passive("failure"), 1),
    (passive("running"), 1),
];

/// Each parent, and how many of it a deck holds.
pub(super) const PARENTS: &[(Kind, usize)] = &[
    (list("sequence"), 2),
    (list("fallback"), 2),
    (kind("sequence", Family::List, 1, 1), 1),
    (list("sequence(stepwise)"), 1),
    (list("fallback(stepwise)"), 1),
    (list("reactive_sequence(halt_after)"), 2),
    (list("reactive_fallback(halt_after)"), 2),
    (list("reactive_sequence(halt_first)"), 3),
    (list("reactive_fallback(halt_first)"), 3),
    (list("sequence_with_memory"), 2),
    (kind("parallel", Family::NeverSkipped, 2, 4), 2),
    (list("parallel(success = 2)"), 1),
    (list("parallel(success = 1, failure = 2)"), 1),
    // One child that finishes at once keeps a race from ever running.
    (kind("race", Family::List, 2, 2), 2),
    (list("parallel_all"), 1),
    (list("parallel_all(failure = 2)"), 1),
    (kind("if_then_else", Family::Branches, 2, 3), 2),
    (kind("while_do_else", Family::Branches, 2, 3), 2),
    (kind("switch(|w| w.choose(#))", Family::Switch, 2, 3), 2),
    (
        kind("switch(|w| w.choose(#), once)", Family::Switch, 2, 3),
        1,
    ),
    (kind("try_catch", Family::TryCatch, 2, 4), 2),
    (kind("recovery(COUNT)", Family::Recovery, 2, 2), 2),
    (list("pipeline_sequence"), 3),
    (list("round_robin"), 1),
    (list("round_robin(no_wrap)"), 1),
    (kind("control(Erratic(#))", Family::Control, 1, 3), 3),
    (SUBTREE, 3),
    (decorator("inverter"), 1),
    (decorator("force_success"), 1),
    (decorator("force_failure"), 1),
    (decorator("guard(C(#))"), 1),
    (decorator("success_if(C(#))"), 1),
    (decorator("success_if(C(#), every_tick)"), 1),
    (decorator("failure_if(|w| w.check(#))"), 1),
    (decorator("failure_if(C(#), every_tick)"), 1),
    (kind("skip_if(C(#))", Family::Skipping, 1, 1), 2),
    (kind("skip_if(C(#), every_tick)", Family::Skipping, 1, 1), 2),
    (decorator("repeat(COUNT)"), 1),
    (decorator("repeat(forever)"), 1),
    (decorator("repeat(COUNT, pause = WAIT)"), 1),
    (decorator("retry(COUNT)"), 1),
    (decorator("retry(forever, pause = WAIT)"), 1),
    (
        kind("keep_running_until_failure", Family::NeverSkipped, 1, 1),
        1,
    ),
    (kind("repeat_while(E(#))", Family::NeverSkipped, 1, 1), 1),
    (kind("run_once", Family::Skipping, 1, 1), 1),
    (decorator("run_once(remember)"), 1),
    (IF_SKIPPED[0], 1),
    (decorator("on_success(E(#))"), 1),
    (decorator("on_failure(E(#))"), 1),
    (decorator("on_halted(E(#))"), 2),
    (decorator("finally(|w| w.run(#))"), 2),
    (decorator("timeout(WAIT)"), 1),
    (decorator("delay(WAIT)"), 1),
    (decorator("cooldown(WAIT)"), 1),
    (RATE, 1),
];

pub(super) const COUNTS: [&str; 7] = ["0", "1", "2", "2", "3", "|w| w.count(#)", "|w| w.count(#)"];
pub(super) const WAITS: [&str; 5] = ["0ms", "15ms", "25ms", "|w| w.wait(#)", "|w| w.wait(#)"];
