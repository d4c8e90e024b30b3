//! Patches running trees of every kind at random. One that loads must keep the halt contract with
//! the actions that the old tree began, and every proof of the new one.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use fastrand::Rng;

use super::damage::{Contract, Phase};
use super::editing::{Edit, Sketch, Stock};
use super::subject::Subject;
use super::{commands, step};
use crate::check::proves;
use crate::diagnostics::Diagnostics;
use crate::outcome::Outcome;
use crate::resolve::{self, CallId, ConditionName, Fact, Period, ROOT, Tree};
use crate::tests::random::{self, CONDITIONS};
use crate::tests::world::{Command, Event, Interpreter, Request};
use crate::tests::{input, parse, seeds};
use crate::tokens::spelling;
use crate::{check, lower};

const STOCK: Stock = Stock {
    leaves: &[
        "action(ActID)",
        "action(ActID, slow_stop)",
        "cond(A)",
        "cond(B)",
        "effect(Do)",
        "sleep(2ms)",
        "failure",
    ],
    decorators: &[
        "guard(A)",
        "inverter",
        "retry(2)",
        "timeout(4ms)",
        "finally(Do)",
        "pause_while(B)",
        "failure_if(C)",
        "sequence",
    ],
    rewordings: &[
        ("(A", "(B"),
        ("(B", "(C"),
        ("(2", "(3"),
        ("(3", "(1"),
        ("success = 1", "success = 2"),
        ("failure = 2", "failure = 1"),
        ("parallel(success = 2)", "parallel"),
        ("halt_after", "halt_first"),
        ("halt_first", "halt_after"),
        (", once", ""),
        (", every_tick", ""),
        ("forever", "2"),
        ("pause = ", "every = "),
        ("(stepwise)", ""),
        ("|w| w.count", "2"),
    ],
};

/// Which conditions have held, and which have failed, in the root's run.
type History = HashSet<(String, bool)>;

fn note(history: &mut History, event: Event, tree: &Tree) {
    match event {
        Event::Started(ROOT) => history.clear(),
        Event::Called(call, Request::Check, answer) => {
            let name = spelling(&tree.calls[call].source.tokens);
            history.insert((name, answer == Outcome::Success));
        }
        _ => {}
    }
}

fn count_errors(tree: &Tree) -> usize {
    let mut diagnostics = Diagnostics::default();
    check::check(tree, &lower::lower(tree), &mut diagnostics);
    diagnostics.errors.len()
}

/// The tree, unless it has more errors than the one that it was made from.
fn compiled(sketch: &Sketch, errors: usize) -> Option<Tree> {
    let (tree, diagnostics) = resolve::read(input(&sketch.item())).trees.pop()?;
    (diagnostics.errors.is_empty() && count_errors(&tree) <= errors).then_some(tree)
}

/// Makes some nodes claim all that can be proved of them.
fn add_claims(sketch: &mut Sketch, tree: &Tree, rng: &mut Rng) {
    let name = ConditionName::Path(rng.choice(CONDITIONS).unwrap().to_owned().into());
    let facts = [true, false].map(|held| Fact {
        name: name.clone(),
        held,
    });
    let proven = proves(Period::Run, &facts, tree, &lower::lower(tree));
    let ids: Vec<_> = sketch.nodes().iter().map(|node| node.id).collect();
    for (id, facts) in ids.into_iter().zip(proven.values()) {
        if let [Fact { name, held }] = facts.as_slice() {
            let not = if *held { "" } else { "!" };
            sketch.node_mut(id).unwrap().attributes = format!("#[after({not}{name})] ");
        }
    }
}

/// A random tree in which each action and each control has a name of its own.
fn named_tree(seed: u64, rng: &mut Rng) -> Sketch {
    let source = random::tree(seed, 2..=16);
    let named = ["(Act", "(Inner", "(Steer"].into_iter();
    Sketch::read(
        &named.fold(source, |it, name| it.replace(name, &format!("{name}ID"))),
        rng,
    )
}

fn calls_by_id(tree: &Tree, sketch: &Sketch) -> BTreeMap<usize, CallId> {
    let (nodes, idle) = (sketch.nodes(), Contract::after_loading(tree, &Vec::new()));
    let calls = idle.1.into_keys();
    calls
        .map(|call| (nodes[tree.calls[call].node.0].id, call))
        .collect()
}

#[test]
fn a_patched_tree_is_refused_or_keeps_the_halt_contract_and_its_proofs() {
    let (mut refused, mut opened, mut claims) = (0, 0, 0);
    for seed in seeds(300) {
        let rng = &mut Rng::with_seed(seed);
        let old = named_tree(seed, rng);
        let tree = parse(&old.item());
        let (subject, errors) = (Subject::new(&tree), count_errors(&tree));
        let (mut processor, mut history) = (subject.processor(seed), History::new());
        let mut contract = Contract::after_loading(&tree, &Vec::new());
        for (index, (command, now)) in commands(seed).take(16).enumerate() {
            for event in step(&mut processor, command, now).1 {
                assert!(contract.allows(event));
                note(&mut history, event, &tree);
            }
            if index % 3 > 0 || !processor.is_running(ROOT) {
                continue;
            }
            let calls = calls_by_id(&tree, &old).into_iter();
            let phases = calls.map(|(id, call)| (id, contract.1[&call]));
            let busy: BTreeMap<_, _> = phases.filter(|it| it.1 != Phase::Idle).collect();
            let Some((new, patched)) = patch(&old, &busy, errors, rng) else {
                continue;
            };
            let story = format!("seed {seed}, {:?}:\n{old}\n{new}", subject.save(&processor));
            let progress = subject.progress(&processor);
            match run_on(&new, &patched, &progress, (&busy, history.clone()), &story) {
                Some(checked) => (opened, claims) = (opened + 1, claims + checked),
                None => refused += 1,
            }
        }
    }
    assert_enough!(
        refused > 100 && opened > 300 && claims > 50,
        "{refused}, {opened} and {claims}"
    );
}

fn patch(
    old: &Sketch,
    busy: &BTreeMap<usize, Phase>,
    errors: usize,
    rng: &mut Rng,
) -> Option<(Sketch, Tree)> {
    let mut new = old.clone();
    for _ in 0..rng.u8(1..=3) {
        let mut edited = new.clone();
        if edited.edit(rng.choice(Edit::ALL)?, &STOCK, rng).is_some() {
            new = edited;
        }
    }
    let plain = compiled(&new, errors)?;
    if rng.bool() {
        add_claims(&mut new, &plain, rng);
    }
    // If the new tree can prove that two of these never meet, it must not load them.
    let mut sharing = new.clone();
    for &id in busy.keys() {
        (sharing.node_mut(id).into_iter()).for_each(|it| it.attributes += "#[uses(arm)] ");
    }
    ([sharing, new].into_iter()).find_map(|it| compiled(&it, errors).map(|tree| (it, tree)))
}

/// `None` if the save is refused, and otherwise how many claims were checked.
fn run_on(
    sketch: &Sketch,
    tree: &Tree,
    progress: &[u8],
    (busy, mut history): (&BTreeMap<usize, Phase>, History),
    story: &str,
) -> Option<usize> {
    let (subject, seed) = (Subject::new(tree), progress.len() as u64);
    let mut processor = subject.processor(seed);
    subject.resume(&mut processor, progress).ok()?;
    let calls = calls_by_id(tree, sketch);
    let mut contract = Contract::after_loading(tree, &Vec::new());
    for (id, &phase) in busy {
        let call = calls
            .get(id)
            .unwrap_or_else(|| panic!("{id} is never halted: {story}"));
        contract.1.insert(*call, phase);
    }
    let (mut script, mut checked) = (commands(seed).take(8), 0);
    let last = (Command::Halt, Duration::from_secs(101));
    loop {
        let users = tree
            .nodes
            .iter()
            .filter(|it| !it.1.attributes.uses.is_empty());
        let users: Vec<_> = users
            .map(|it| it.0)
            .filter(|&it| processor.is_running(it))
            .collect();
        assert!(
            users
                .windows(2)
                .all(|it| tree.extent(it[0]).contains(&it[1].0)),
            "{story}"
        );
        let Some((command, now)) = (script.next()).or(processor.is_running(ROOT).then_some(last))
        else {
            break;
        };
        for event in step(&mut processor, command, now).1 {
            assert!(contract.allows(event), "{event:?}: {story}");
            note(&mut history, event, tree);
            if let Event::Started(node) = event {
                for Fact { name, held } in
                    tree.nodes[node].attributes.claims.iter().map(|it| &it.fact)
                {
                    assert!(
                        history.contains(&(name.to_string(), *held)),
                        "{node:?}: {story}"
                    );
                    checked += 1;
                }
            }
        }
    }
    let events = step(&mut processor, last.0, last.1).1;
    assert!(
        events.into_iter().all(|event| contract.allows(event)),
        "{story}"
    );
    assert!(
        contract.1.values().all(|&phase| phase == Phase::Idle),
        "{story}"
    );
    Some(checked)
}

/// These trees are full of twins, since their leaves have few names.
#[test]
fn a_tree_finds_every_node_of_its_own_outline() {
    for seed in seeds(150) {
        let source = Sketch::read(&random::tree(seed, 2..=24), &mut Rng::with_seed(seed)).item();
        let tree = parse(&source);
        let subject = Subject::new(&tree);
        let (mut processor, mut loaded) = (subject.processor(seed), subject.processor(seed));
        for (command, now) in commands(seed).take(20) {
            step(&mut processor, command, now);
            let (mut progress, terms) = (subject.progress(&processor), subject.save(&processor));
            for fingerprint in ["its own", "another"] {
                let resumed = subject.resume(&mut loaded, &progress);
                let story = || format!("{terms:?} with {fingerprint}, for seed {seed}:\n{source}");
                assert!(resumed.is_ok(), "{resumed:?}: {}", story());
                assert_eq!(subject.save(&loaded), terms, "{}", story());
                progress[0] ^= 1;
            }
        }
    }
}
