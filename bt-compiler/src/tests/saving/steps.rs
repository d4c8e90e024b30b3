//! Patches missions at random while they run. Every step in them succeeds in the end, so the calls
//! before a save and after it must add up to each step once.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use fastrand::Rng;

use super::editing::{Edit, Sketch, Stock};
use super::step;
use super::subject::Subject;
use crate::outcome::Outcome;
use crate::resolve::{CallId, Purpose, Tree};
use crate::tests::processor::Processor;
use crate::tests::world::{Command, Due, Event, Leaves, Order, Request};
use crate::tests::{parse, seeds};

const STOCK: Stock = Stock {
    leaves: &[
        "action(|w| w.work_ID(TUNED))",
        "action(|w| w.work(\"ID\", TUNED))",
        "action(work_ID)",
        "action(WorkID(TUNED))",
        "effect(|w| w.say(\"ID\", TUNED))",
        "effect(say_ID)",
    ],
    decorators: &[
        "force_success",
        "guard(|w| w.is_fine(TUNED))",
        "retry(1TUNED)",
        "timeout(TUNEDh)",
        "sequence",
    ],
    rewordings: &[
        ("w.work", "w.mended"),
        ("w.say", "w.tell"),
        ("sequence(stepwise)", "sequence"),
    ],
};

const PARENTS: [&str; 7] = [
    "sequence",
    "sequence",
    "sequence",
    "sequence(stepwise)",
    "sequence_with_memory",
    "parallel",
    "random_sequence(|w| w.draw())",
];

fn mission(size: usize, rng: &mut Rng) -> Sketch {
    let mut node = if size <= 1 {
        Sketch::new(rng.choice(STOCK.leaves).unwrap(), Vec::new(), rng)
    } else if rng.u8(..6) == 0 {
        let child = vec![mission(size - 1, rng)];
        Sketch::new(rng.choice(STOCK.decorators).unwrap(), child, rng)
    } else {
        let mut sizes = vec![1; rng.usize(2..=4)];
        for _ in sizes.len()..size {
            let index = rng.usize(..sizes.len());
            sizes[index] += 1;
        }
        let children = sizes.into_iter().map(|size| mission(size, rng)).collect();
        Sketch::new(rng.choice(PARENTS).unwrap(), children, rng)
    };
    node.is_labelled = rng.u8(..6) == 0;
    node
}

/// An action takes some ticks, and nothing fails.
struct Willing(Rng);

impl Leaves for Willing {
    fn answer(&mut self, _: CallId, request: Request) -> Outcome {
        if matches!(request, Request::Start | Request::Tick) && self.0.bool() {
            Outcome::Running
        } else {
            Outcome::Success
        }
    }

    fn number(&mut self, _: CallId) -> u32 {
        self.0.u32(1..)
    }

    fn score(&self, _: CallId) -> f32 {
        1.0
    }

    fn due(&self, _: CallId) -> Due {
        Due::NextTick
    }

    fn orders(&mut self, _: CallId) -> Vec<(Order, usize)> {
        Vec::new()
    }
}

/// What each step has been asked, by its id.
#[derive(Clone, Default)]
struct Ledger(BTreeMap<usize, Vec<(Request, Outcome)>>);

impl Ledger {
    /// Says whether the mission is still running.
    fn tick(
        &mut self,
        processor: &mut Processor<'_, Willing>,
        tree: &Tree,
        sketch: &Sketch,
    ) -> bool {
        let (result, events) = step(processor, Command::Tick, Duration::ZERO);
        let nodes = sketch.nodes();
        for event in events {
            if let Event::Called(call, request, answer) = event
                && matches!(tree.calls[call].purpose, Purpose::Action | Purpose::Effect)
            {
                let id = nodes[tree.calls[call].node.0].id;
                self.0.entry(id).or_default().push((request, answer));
            }
        }
        result == Some(Outcome::Running)
    }

    fn is_running(&self, id: usize) -> bool {
        (self.0.get(&id)).is_some_and(|calls| calls[calls.len() - 1].1 == Outcome::Running)
    }

    /// Whether a step was begun once, and was ticked until it succeeded.
    fn is_done_once(&self, id: usize) -> bool {
        let calls = self.0.get(&id).map_or(&[][..], Vec::as_slice);
        let begins = |call: &&(Request, _)| matches!(call.0, Request::Start | Request::Run);
        calls.first().is_some_and(|first| begins(&first))
            && calls.iter().filter(begins).count() == 1
            && calls[calls.len() - 1].1 == Outcome::Success
    }
}

fn leaves(sketch: &Sketch) -> BTreeSet<usize> {
    let nodes = sketch.nodes().into_iter();
    nodes
        .filter(|it| it.children.is_empty())
        .map(|it| it.id)
        .collect()
}

/// Whether two nodes with different steps have one gist, as one pair in 2,048 does.
fn have_a_collision(old: (&Sketch, &Tree), new: (&Sketch, &Tree)) -> bool {
    let [old, new] = [old, new].map(|(sketch, tree)| {
        let particulars = tree.particulars();
        let (nodes, identities) = (sketch.nodes().into_iter(), tree.identities(&particulars).0);
        let gists = nodes
            .zip(identities.values())
            .map(|(node, it)| (it.mark.gist, leaves(node)));
        gists.collect::<BTreeSet<_>>()
    });
    let mut gone = old.difference(&new);
    gone.any(|gone| new.difference(&old).any(|come| come.0 == gone.0))
}

/// Runs a mission for a while, and hands its save to each of some patched ones. `judge` is given
/// the edits, whether the save was loaded, and whether every step was then done once.
fn patch_missions(
    seed: u64,
    most_edits: usize,
    mut judge: impl FnMut(&[Edit], Option<bool>, &str),
) {
    let rng = &mut Rng::with_seed(seed);
    let old = mission(rng.usize(2..=12), rng);
    let tree = parse(&old.item());
    let subject = Subject::new(&tree);
    let (mut processor, mut before) = (subject.with_leaves(Willing(rng.fork())), Ledger::default());
    if !(0..rng.u8(1..5)).all(|_| before.tick(&mut processor, &tree, &old)) {
        return;
    }
    let progress = subject.progress(&processor);
    for _ in 0..6 {
        let mut new = old.clone();
        let edits = (0..rng.usize(1..=most_edits)).map(|_| rng.choice(Edit::ALL).unwrap());
        let mut edits: Vec<_> = edits.collect();
        edits.retain(|&edit| {
            let mut edited = new.clone();
            let is_done = edited.edit(edit, &STOCK, rng).is_some();
            is_done.then(|| new = edited).is_some()
        });
        let (had, has) = (leaves(&old), leaves(&new));
        // To delete the running closure and write another in its place is to mend it.
        let is_replaced = had.difference(&has).any(|&id| before.is_running(id));
        if is_replaced && edits.contains(&Edit::Insert) {
            continue;
        }
        let (old_tree, tree) = (&tree, parse(&new.item()));
        if have_a_collision((&old, old_tree), (&new, &tree)) {
            continue;
        }
        let subject = Subject::new(&tree);
        let (mut processor, mut ledger) =
            (subject.with_leaves(Willing(rng.fork())), before.clone());
        let loaded = subject.resume(&mut processor, &progress);
        let verdict = loaded.is_ok().then(|| {
            let has_ended = (0..200).any(|_| !ledger.tick(&mut processor, &tree, &new));
            let is_right = |&id: &usize| {
                ledger.is_done_once(id) || !had.contains(&id) && !ledger.0.contains_key(&id)
            };
            has_ended && !is_replaced && has.iter().all(is_right)
        });
        let story = format!(
            "seed {seed}, {edits:?}, {loaded:?}:\n{old}\n{new}\n{:?}\n{:?}",
            before.0, ledger.0
        );
        judge(&edits, verdict, &story);
    }
}

#[test]
fn a_patched_mission_is_refused_or_does_each_step_once() {
    let (mut loaded, mut refused) = (0, 0);
    for seed in seeds(300) {
        patch_missions(seed, 4, |_, verdict, story| match verdict {
            Some(is_right) => {
                assert!(is_right, "{story}");
                loaded += 1;
            }
            None => refused += 1,
        });
    }
    assert_enough!(loaded > refused && refused > 100, "{loaded} and {refused}");
}

#[test]
fn one_new_step_or_label_or_number_loses_no_mission() {
    let mut tried = 0;
    for seed in seeds(150) {
        patch_missions(seed, 1, |edits, verdict, story| {
            if matches!(edits, [Edit::Insert | Edit::Tune | Edit::Label]) {
                assert_eq!(verdict, Some(true), "{story}");
                tried += 1;
            }
        });
    }
    assert_enough!(tried > 100, "only {tried}");
}
