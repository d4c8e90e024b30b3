//! Moving parts of a random tree into inline trees changes no call, verdict, size or warning.

mod moving;

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use self::moving::Mission;
use super::processor::Processor;
use super::random::{self, Dice};
use super::world::{Due, Event, Interpreter, Leaves, Order, Request};
use super::{input, seeds};
use crate::check;
use crate::diagnostics::{Diagnostics, Lint};
use crate::lower::{self, Machine};
use crate::outcome::Outcome;
use crate::plan::{self, Goal};
use crate::resolve::{self, Blueprint, CallId, Kind, NodeId, Purpose, Tree};

pub(super) struct Checked {
    pub(super) tree: Tree,
    pub(super) machine: Machine,
    pub(super) diagnostics: Diagnostics,
}

/// Stands in for rustc, and for the macros that inline trees define.
#[derive(Default)]
pub(super) struct Library(BTreeMap<String, TokenStream>);

impl Library {
    /// What the macro receives last for a tree, with the blueprints of those that it inlines.
    pub(super) fn input(&self, source: &str) -> TokenStream {
        let mut read = resolve::read(input(source));
        let Some(pending) = read.pending.pop() else {
            return input(source);
        };
        let (runtime, source) = (read.runtime, pending.source);
        let found =
            (pending.wanted.iter()).map(|path| &self.0[&path.to_token_stream().to_string()]);
        quote!(#runtime @ { #source } #(#found)*)
    }

    pub(super) fn check(&mut self, source: &str) -> Checked {
        let (tree, mut diagnostics) = resolve::read(self.input(source)).trees.remove(0);
        let machine = lower::lower(&tree);
        check::check(&tree, &machine, &mut diagnostics);
        if let (Some(item), Some(blueprint)) = (&tree.item, Blueprint::of(&tree, &diagnostics)) {
            self.0
                .insert(item.name.to_string(), blueprint.into_token_stream());
        }
        Checked {
            tree,
            machine,
            diagnostics,
        }
    }

    /// The messages of the errors in the last of these trees.
    fn errors(sources: &[String]) -> Vec<String> {
        let mut library = Self::default();
        let checked: Vec<_> = sources.iter().map(|source| library.check(source)).collect();
        let errors = checked.last().unwrap().diagnostics.errors.iter();
        errors.map(ToString::to_string).collect()
    }
}

/// What each node and call of a tree with parts is in the flat tree.
struct InPlace {
    /// An `inline` node counts as the root of its part.
    nodes: Vec<NodeId>,
    calls: Vec<CallId>,
}

impl InPlace {
    fn of(tree: &Tree, root: NodeId) -> Self {
        fn numbers(
            first: usize,
            counts: impl Iterator<Item = bool>,
        ) -> impl Iterator<Item = usize> {
            counts.scan(first, |next, counts| {
                Some(std::mem::replace(next, *next + usize::from(counts)))
            })
        }
        let nodes = tree
            .nodes
            .values()
            .map(|node| !matches!(node.kind, Kind::Inline(_)));
        let calls = tree
            .calls
            .values()
            .map(|call| !matches!(call.purpose, Purpose::Inline));
        Self {
            nodes: numbers(root.0, nodes).map(NodeId).collect(),
            calls: numbers(0, calls).map(CallId).collect(),
        }
    }

    /// `None` for what only an `inline` node reports.
    fn event(&self, event: Event, tree: &Tree) -> Option<Event> {
        let own = |node: NodeId| (tree.in_place(node) == node).then(|| self.nodes[node.0]);
        Some(match event {
            Event::Started(node) => Event::Started(own(node)?),
            Event::Reached(node) => Event::Reached(own(node)?),
            Event::Returned(node, outcome) => Event::Returned(own(node)?, outcome),
            Event::Stopping(node) => Event::Stopping(own(node)?),
            Event::Halted(node) => Event::Halted(own(node)?),
            Event::Called(call, request, answer) => {
                Event::Called(self.calls[call.0], request, answer)
            }
            Event::Computed(call, number) => Event::Computed(self.calls[call.0], number),
            Event::Took(call, is) => Event::Took(self.calls[call.0], is),
            Event::Peeked(call, is) => Event::Peeked(self.calls[call.0], is),
            Event::Built(call) => Event::Built(self.calls[call.0]),
            Event::Dropped(call) => Event::Dropped(self.calls[call.0]),
            Event::Running(child, is) => Event::Running(self.nodes[child.0], is),
            Event::Result(child, outcome) => Event::Result(self.nodes[child.0], outcome),
        })
    }
}

/// The leaves of the flat tree, for the calls of the one with parts.
struct SameLeaves<'a>(Dice<'a>, &'a [CallId]);

impl Leaves for SameLeaves<'_> {
    fn answer(&mut self, call: CallId, request: Request) -> Outcome {
        self.0.answer(self.1[call.0], request)
    }

    fn number(&mut self, call: CallId) -> u32 {
        self.0.number(self.1[call.0])
    }

    fn score(&self, call: CallId) -> f32 {
        self.0.score(self.1[call.0])
    }

    fn due(&self, call: CallId) -> Due {
        self.0.due(self.1[call.0])
    }

    fn orders(&mut self, control: CallId) -> Vec<(Order, usize)> {
        self.0.orders(self.1[control.0])
    }
}

fn assert_same_machine(flat: &Checked, split: &Checked, seed: u64, story: &str) {
    let [expected, found] = [flat, split].map(|it| plan::plan(&it.tree, &it.machine, Goal::Speed));
    let size = |code: &plan::Code| (code.layout.bytes, code.place_type);
    assert_eq!(size(&found), size(&expected), "{story}");

    let in_place = InPlace::of(&split.tree, NodeId(0));
    let dice = || Dice::new(&flat.tree, seed);
    let mut expected = Processor::new(&flat.tree, &flat.machine, &expected, dice());
    let leaves = SameLeaves(dice(), &in_place.calls);
    let mut found = Processor::new(&split.tree, &split.machine, &found, leaves);
    for (step, (command, now)) in random::commands(seed).take(40).enumerate() {
        (expected.world.now, found.world.now) = (now, now);
        let results = (found.obey(command), expected.obey(command));
        let events = std::mem::take(&mut found.world.events).into_iter();
        let events = events.filter_map(|event| in_place.event(event, &split.tree));
        assert_eq!(
            (events.collect(), results.0, found.due()),
            (
                std::mem::take(&mut expected.world.events),
                results.1,
                expected.due()
            ),
            "at step {step}, {command:?}, of {story}"
        );
        // An `inline` node is in a run already while the action at its root waits to start.
        for node in split.tree.nodes.ids().map(|node| split.tree.in_place(node)) {
            let is_running = expected.is_running(in_place.nodes[node.0]);
            assert_eq!(
                found.is_running(node),
                is_running,
                "{node:?} at step {step} of {story}"
            );
        }
    }
}

/// Each warning with its node in the flat tree, but for those about a resource that is used once.
fn warnings<'a>(
    trees: impl IntoIterator<Item = &'a (NodeId, Checked)>,
) -> Vec<(NodeId, &'static str)> {
    let mut found = Vec::new();
    for (root, checked) in trees {
        let in_place = InPlace::of(&checked.tree, *root);
        let given = checked.diagnostics.warnings.iter().filter(|warning| {
            warning.lint != Lint::NoEffect || !warning.message.starts_with("no other node uses")
        });
        found.extend(given.map(|warning| (in_place.nodes[warning.node.0], warning.lint.name())));
    }
    found.sort_unstable();
    found
}

#[test]
fn moving_parts_into_inline_trees_changes_nothing() {
    let mut seen = BTreeMap::<_, u32>::new();
    for seed in seeds(400) {
        let mission = Mission::random(seed);
        let story = format!("seed {seed}:\n{mission}");
        let mut library = Library::default();
        let flat = (NodeId(0), library.check(&mission.flat()));
        let split: Vec<_> = (mission.split().iter())
            .map(|(root, source)| (*root, library.check(source)))
            .collect();

        let mut errors = split.iter().flat_map(|(_, it)| &it.diagnostics.errors);
        let (found, expected) = (errors.next(), flat.1.diagnostics.errors.first());
        assert_eq!(
            found.is_some(),
            expected.is_some(),
            "{found:?} and {expected:?} for {story}"
        );
        if expected.is_none() {
            assert_eq!(warnings(&split), warnings([&flat]), "{story}");
            assert_same_machine(&flat.1, &split.last().unwrap().1, seed, &story);
        }

        let caller = &split.last().unwrap().1;
        let mut parts = caller.tree.parts.keys();
        for (topic, is_there) in [
            (
                "a nested part",
                parts.any(|&part| caller.tree.nodes[part].part().is_some()),
            ),
            (
                "a requirement that is met",
                expected.is_none() && story.contains("#[requires"),
            ),
            (
                "a refusal in the caller",
                !caller.diagnostics.errors.is_empty(),
            ),
            (
                "a warning",
                expected.is_none() && !warnings([&flat]).is_empty(),
            ),
        ] {
            *seen.entry(topic).or_default() += u32::from(is_there);
        }
    }
    assert_enough!(seen.values().all(|&trees| trees >= 15), "{seen:?}");
}

#[test]
fn a_callers_slow_stop_can_spoil_a_proof_inside() {
    let errors = Library::errors(&[
        "inline tree Pick for R {\n sequence { cond(A), #[guarded_by(A)] effect(Do) } }".into(),
        "tree Mission for R { reactive_fallback(halt_first) {\n\n inline(Pick::new()), action(Act, slow_stop) } }".into(),
    ]);
    let node = "`effect(Do)` on line 2 of `Pick` (inlined on line 3 of `Mission`)";
    assert!(
        matches!(&errors[..], [only] if only.starts_with(node)),
        "{errors:?}"
    );
}

#[test]
fn rustdoc_says_where_the_claims_stop() {
    let says = |source: &str, words: &str| {
        let expansion = crate::expand(input(source), Goal::Speed);
        expansion.to_string().contains(words)
    };
    let pick = "tree Pick for R { #[uses(arm)] action(A) }";
    let stop = "as a `subtree`, they stop there";
    assert!(says(pick, stop) && says(pick, "from using `arm` at the same time"));
    assert!(says(&format!("inline {pick}"), stop));
    assert!(!says("tree Pick for R { action(A) }", "# Claims"));

    let required = format!("#[requires(!C)] inline {pick}");
    assert!(says(&required, "#[requires(!C)]\\naction(A)") && !says(&required, stop));
}

/// Each tree inlines the one before it twice, and `T12` is the first with more than 10,000 nodes.
fn doubling_trees(first: &str) -> Vec<String> {
    let later = (1..=30).map(|level| {
        let part = format!("inline(T{}::new())", level - 1);
        format!("inline tree T{level} for R {{ sequence {{ {part}, {part} }} }}")
    });
    let first = format!("inline tree T0 for R {{ {first} }}");
    [first].into_iter().chain(later).collect()
}

#[test]
fn the_trees_of_one_macro_are_measured_before_any_is_spliced() {
    let trees = doubling_trees("action(A)");
    let read = resolve::read(input(&trees[..12].concat()));
    assert_eq!((read.stray.errors.len(), read.pending.len()), (0, 11));

    let read = resolve::read(input(&trees.concat()));
    let [error] = &read.stray.errors[..] else {
        panic!("{:?}", read.stray.errors);
    };
    assert!(error.to_string().contains("10,000 nodes"));
    let is_silent = |(_, found): &(Tree, Diagnostics)| found.errors.is_empty();
    assert!(read.trees.len() == 13 && read.trees.iter().all(is_silent));

    let optional = trees[..13]
        .concat()
        .replace("inline tree T5", "#[cfg(any())] inline tree T5");
    assert!(resolve::read(input(&optional)).stray.errors.is_empty());
}

#[test]
fn a_tree_that_is_too_large_is_reported_once_and_its_callers_hold_nothing() {
    let mut library = Library::default();
    // The mistake keeps the nodes from being read, and they count all the same.
    for (level, source) in doubling_trees("retry(2)").iter().enumerate() {
        let Checked {
            tree, diagnostics, ..
        } = library.check(source);
        assert_eq!(
            diagnostics.errors.len(),
            usize::from(level == 0 || level == 12)
        );
        assert!(diagnostics.warnings.is_empty());
        assert_eq!(tree.parts.is_empty(), level == 0 || level >= 12, "{level}");
    }
}

#[test]
fn an_empty_requirement_leaves_out_the_state_machine() {
    let has_machine = |attribute| {
        let source = format!("{attribute} inline tree Part for R {{ action(A) }}");
        let expansion = crate::expand(input(&source), Goal::Speed).to_string();
        assert!(!expansion.contains("compile_error"));
        expansion.contains("fn __tick")
    };
    assert!(has_machine("") && !has_machine("#[requires()]"));
}

#[test]
fn inlined_nodes_count_towards_the_limits() {
    let is_refused = |part: &str, caller: &str| {
        let errors = Library::errors(&[
            format!("inline tree Part for R {{ {part} }}"),
            caller.into(),
        ]);
        assert!(
            errors
                .iter()
                .all(|error| error.contains("10,000 nodes or 128 levels")),
            "{errors:?}"
        );
        errors.len() == 1
    };
    let wide = format!("sequence {{ {} }}", "success,".repeat(98));
    let uses = |count| format!("sequence {{ {} }}", "inline(Part::new()),".repeat(count));
    assert!(!is_refused(&wide, &uses(99)));
    assert!(is_refused(&wide, &uses(100)));

    let deep = |levels, leaf| {
        format!(
            "{}{leaf}{}",
            "inverter {".repeat(levels),
            "}".repeat(levels)
        )
    };
    assert!(!is_refused(
        &deep(63, "success"),
        &deep(63, "inline(Part::new())")
    ));
    assert!(is_refused(
        &deep(64, "success"),
        &deep(63, "inline(Part::new())")
    ));
}

#[test]
fn a_tree_inlines_at_most_64_different_trees() {
    let errors = |count: usize| {
        let mut sources: Vec<_> = (0..count)
            .map(|n| format!("inline tree P{n} for R {{ success }}"))
            .collect();
        let uses: Vec<_> = (0..count).map(|n| format!("inline(P{n}::new())")).collect();
        sources.push(format!("sequence {{ {} }}", uses.join(", ")));
        Library::errors(&sources)
    };
    assert_eq!(errors(64), [""; 0]);
    assert!(matches!(&errors(65)[..], [only] if only.contains("at most 64 different trees")));
}
