//! Events, `running_nodes` and `walk` tell the same story as the calls.

use std::collections::BTreeSet;

use bt_runtime::{Change, Status};

use crate::specimen::{Specimen, specimens};
use crate::trace::{Ending, Script, Step, require};
use crate::world::{Call, Entry, number};

fn ended(status: Status) -> Option<Change> {
    match status {
        Status::Success => Some(Change::Succeeded),
        Status::Failure => Some(Change::Failed),
        Status::Running => None,
    }
}

/// The events that a call of a leaf stands for.
fn events_of(call: Call) -> [Option<Change>; 2] {
    let started = Some(Change::Started);
    match call {
        Call::Check(true) | Call::Run(true) => [started, Some(Change::Succeeded)],
        Call::Check(false) | Call::Run(false) => [started, Some(Change::Failed)],
        Call::Start(status) => [started, ended(status)],
        Call::Tick(status) => [None, ended(status)],
        Call::Halt => [None, Some(Change::Halted)],
        Call::Ask | Call::Steer(_) => [None, None],
    }
}

/// Follows which nodes are inside a run, by the events alone.
struct Story {
    specimen: &'static Specimen,
    open: BTreeSet<u32>,
}

impl Story {
    fn step(&mut self, step: &Step) -> Result<(), String> {
        for &entry in &step.entries {
            match entry {
                Entry::Event(node, Change::Started) => self.start(node)?,
                Entry::Event(node, _) => self.end(node)?,
                Entry::Call(node, call) => self.call(node, call)?,
            }
        }
        self.leaves_agree(step)?;
        if let Ending::Ticked(status) = step.ending {
            let root = self.specimen.rows[0].0;
            let end = step
                .events()
                .find(|&(n, change)| n == root && change != Change::Started);
            require!(
                end.map(|end| end.1) == ended(status),
                "the root ends with {end:?}"
            );
        }
        self.lists_agree(step)
    }

    fn start(&mut self, node: u32) -> Result<(), String> {
        let parent = self.specimen.row(node).1;
        let parent_runs = parent.is_none_or(|parent| self.open.contains(&parent));
        require!(parent_runs, "{node} starts under an idle parent");
        require!(self.open.insert(node), "{node} starts inside its own run");
        Ok(())
    }

    fn end(&mut self, node: u32) -> Result<(), String> {
        require!(self.open.remove(&node), "{node} ends, but was idle");
        let child = self
            .open
            .iter()
            .find(|&&n| self.specimen.row(n).1 == Some(node));
        require!(child.is_none(), "{node} ends while {child:?} runs");
        Ok(())
    }

    fn call(&self, node: u32, call: Call) -> Result<(), String> {
        let tree = self.specimen;
        require!(
            self.open.contains(&node),
            "{node}.{call:?} is outside the node's run"
        );
        if !matches!(call, Call::Start(_) | Call::Run(_)) || !tree.row(node).is_user_leaf() {
            return Ok(());
        }
        for ancestor in tree
            .ancestors(node)
            .filter(|row| row.2.ends_with("(halt_first)"))
        {
            let later = self.open.iter().find(|&&other| {
                tree.row(other).1 == Some(ancestor.0) && tree.position(other) > tree.position(node)
            });
            require!(later.is_none(), "{node} works before {later:?} is halted");
        }
        Ok(())
    }

    fn leaves_agree(&self, step: &Step) -> Result<(), String> {
        let is_leaf = |node| self.specimen.row(node).is_user_leaf();
        let mut implied = Vec::new();
        for (node, call) in step.calls().filter(|&(node, _)| is_leaf(node)) {
            implied.extend(
                events_of(call)
                    .into_iter()
                    .flatten()
                    .map(|change| (node, change)),
            );
        }
        let heard: Vec<_> = step.events().filter(|&(node, _)| is_leaf(node)).collect();
        require!(heard == implied, "the calls imply the events {implied:?}");
        Ok(())
    }

    fn lists_agree(&self, step: &Step) -> Result<(), String> {
        let tree = self.specimen;
        let nodes = tree.rows.iter().map(|row| row.0);
        let mut open: Vec<_> = nodes.filter(|node| self.open.contains(node)).collect();
        let walked = &step.walked_running;
        require!(
            *walked == open,
            "`walk` has {walked:?} running, not {open:?}"
        );

        open.retain(|&node| tree.ancestors(node).all(|row| row.kind() != "subtree"));
        let listed = &step.running_nodes;
        require!(
            *listed == open,
            "`running_nodes` is {listed:?}, not {open:?}"
        );
        Ok(())
    }
}

#[test]
fn events_and_running_nodes_agree_with_the_calls() {
    for specimen in specimens() {
        for script in Script::first(15) {
            let open = BTreeSet::new();
            let mut story = Story { specimen, open };
            script
                .observed()
                .play(specimen)
                .check(|step| story.step(step));
        }
    }
}

#[test]
fn observing_changes_nothing() {
    for specimen in specimens() {
        for script in Script::first(15) {
            let mut steps = script.play(specimen).steps.into_iter();
            script.observed().play(specimen).check(|step| {
                let plain = steps.next().ok_or("the unobserved tree has stopped")?;
                require!(
                    step.calls().eq(plain.calls())
                        && step.ending == plain.ending
                        && step.walked_running == plain.walked_running,
                    "the unobserved tree has {:?} -> {:?}, and {:?} running",
                    plain.entries,
                    plain.ending,
                    plain.walked_running
                );
                Ok(())
            });
        }
    }
}

#[test]
fn walk_visits_the_nodes_as_they_are_written() {
    for specimen in specimens() {
        let mut rows = specimen.rows.iter();
        (specimen.build)().0.tree().walk(&mut |visit| {
            let row = rows.next().expect("no more nodes than were written");
            let mut path: Vec<_> = visit.path.nodes().map(number).collect();
            path.reverse();
            let subtrees = specimen
                .ancestors(row.0)
                .filter(|row| row.kind() == "subtree");
            let written: Vec<_> = [row].into_iter().chain(subtrees).map(|row| row.0).collect();
            assert_eq!(path, written, "{}", specimen.source);
            assert_eq!(visit.path.node().kind(), row.kind(), "{}", specimen.source);
        });
        assert_eq!(rows.len(), 0, "{}", specimen.source);
    }
}

/// The other properties would hold trivially of a kind that the scripts never reach.
#[test]
#[ignore = "needs BT_TREES=24 or more"]
fn the_sample_finishes_and_halts_every_kind() {
    const INSTANT: &str = "cond effect success failure";
    const LASTING: &str = "action subtree sleep sequence fallback reactive_sequence \
        reactive_fallback sequence_with_memory parallel race parallel_all if_then_else \
        while_do_else switch try_catch recovery pipeline_sequence round_robin control inverter \
        force_success force_failure guard success_if failure_if skip_if repeat retry \
        keep_running_until_failure repeat_while run_once if_skipped on_success on_failure \
        on_halted finally timeout delay cooldown rate";

    let (mut finished, mut halted) = (BTreeSet::new(), BTreeSet::new());
    for specimen in specimens() {
        for script in Script::first(15) {
            let steps = script.observed().play(specimen).steps;
            for (node, change) in steps.iter().flat_map(Step::events) {
                match change {
                    Change::Succeeded | Change::Failed => {
                        finished.insert(specimen.row(node).kind())
                    }
                    Change::Halted => halted.insert(specimen.row(node).kind()),
                    _ => false,
                };
            }
        }
    }
    let kinds = |extra: &'static str| LASTING.split(' ').chain(extra.split(' ')).collect();
    assert_eq!(finished, kinds(INSTANT));
    assert_eq!(halted, kinds("running"));
}
