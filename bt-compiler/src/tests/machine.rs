//! Runs planned code beside the reference, call by call and event by event.

use super::processor::Processor;
use super::random::{self, Dice};
use super::reference::Reference;
use super::world::{Command, Event, Interpreter};
use super::{parse, seeds};
use crate::lower::{self, Machine};
use crate::outcome::Outcome;
use crate::plan::{self, Code, Goal};
use crate::resolve::{NodeId, Tree};

/// Compares with the reference each different code that a tree can get, and returns them.
fn compare(source: &str, seed: u64) -> Vec<Code> {
    let tree = parse(source);
    let machine = lower::lower(&tree);
    let mut codes = vec![
        plan::plan(&tree, &machine, Goal::Speed),
        plan::plan_threading_up_to(0, &tree, &machine, Goal::Speed),
        plan::plan(&tree, &machine, Goal::Size),
    ];
    codes.dedup_by_key(|code| code.to_string());
    for code in &codes {
        compare_code(source, seed, &tree, &machine, code);
    }
    codes
}

fn compare_code(source: &str, seed: u64, tree: &Tree, machine: &Machine, code: &Code) {
    for dice in seed * 3..(seed + 1) * 3 {
        let mut reference = Reference::new(tree, Dice::new(tree, dice));
        let mut processor = Processor::new(tree, machine, code, Dice::new(tree, dice));
        for (step, (command, now)) in random::commands(dice).take(30).enumerate() {
            (reference.world.now, processor.world.now) = (now, now);
            let (expected, result) = (reference.obey(command), processor.obey(command));
            let mut events = std::mem::take(&mut reference.world.events);
            // An observer hears nothing of a tick that only resumes.
            events.retain(|event| {
                !matches!(
                    event,
                    Event::Reached(_) | Event::Returned(_, Outcome::Running)
                )
            });
            let running = |test: &dyn Fn(NodeId) -> bool| {
                tree.nodes
                    .ids()
                    .filter(|&node| test(node))
                    .collect::<Vec<_>>()
            };
            assert_eq!(
                (
                    std::mem::take(&mut processor.world.events),
                    result,
                    running(&|node| processor.is_running(node))
                ),
                (
                    events,
                    expected,
                    running(&|node| reference.is_running(node))
                ),
                "the machine (left) departs from the reference at step {step}, {command:?}, for seed {seed}:\n{source}"
            );
            assert_eq!(
                std::mem::take(&mut processor.world.causes),
                std::mem::take(&mut reference.world.causes),
                "the machine (left) gives other causes at step {step} for seed {seed}:\n{source}"
            );
            if let (Command::Tick, Some(due)) = (command, reference.due()) {
                assert_eq!(
                    processor.due(),
                    Some(due),
                    "at step {step} for seed {seed}:\n{source}"
                );
            }
        }
    }
}

#[test]
fn machines_do_what_the_reference_does() {
    let (mut trees, mut with_all) = (0, 0);
    for seed in seeds(1000) {
        let source = random::tree_or_item(seed, 2..=30);
        with_all += u32::from(compare(&source, seed).len() == 3);
        trees += 1;
    }
    assert!(
        with_all * 10 >= trees,
        "only {with_all} of {trees} trees had a fast path and were threaded"
    );
}

#[test]
fn so_does_a_pipeline_that_never_reaches_its_last_action() {
    let source = "pipeline_sequence { action(A), failure, action(B) }";
    for seed in seeds(10) {
        compare(source, seed);
    }
}

/// A `utility` has a local, which must outlast a thaw or the taking of an item.
#[test]
fn so_does_a_utility_below_a_pause_or_a_loop() {
    for source in [
        "pause_while(A) { utility(halt_after) { 0.5 => wait_until(C), 0.5 => wait_until(B) } }",
        "tree T for C { for_each(n: u8 in |c| c.list) { utility(halt_after, inertia = 0.5) { 0.5 => sleep(4ms) } } }",
    ] {
        for seed in seeds(100) {
            compare(source, seed);
        }
    }
}

/// The outer guards halt through the region's routine, and the inner ones on the spot.
#[test]
fn so_does_one_action_below_many_hooks() {
    let open = "on_halted(Do) { finally(Do) { on_halted(Do) {";
    let nest = |inner: String, guard| format!("guard({guard}) {{ {open} {inner} }} }} }} }}");
    for leaf in ["action(Act)", "action(Act, slow_stop)"] {
        let guards = ["A", "B", "A", "C"];
        let source = guards.into_iter().fold(leaf.to_owned(), nest);
        for seed in seeds(100) {
            compare(&source, seed);
        }
    }
}

#[test]
fn so_do_wide_ones_that_are_cut_for_length() {
    let (mut trees, mut cut, mut in_trampoline) = (0, 0, 0);
    for seed in seeds(24) {
        let routines = compare(&random::tree(seed, 400..=800), seed)
            .remove(0)
            .routines;
        for routine in &routines {
            let blocks = (routine.functions.iter()).flat_map(|function| function.blocks.clone());
            assert!(
                blocks.eq(0..routine.blocks.len()),
                "seed {seed}: each block belongs in one function"
            );
        }
        trees += 1;
        let mut functions = routines.iter().flat_map(|routine| &routine.functions);
        cut += usize::from(functions.any(|function| !function.may_be_inlined));
        in_trampoline += usize::from(
            routines
                .iter()
                .any(|routine| !routine.trampolines.is_empty()),
        );
    }
    assert_enough!(cut * 4 >= trees, "only {cut} of {trees} trees were cut");
    assert_enough!(
        in_trampoline * 12 >= trees,
        "only {in_trampoline} had a trampoline"
    );
}
