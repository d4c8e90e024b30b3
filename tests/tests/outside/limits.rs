//! Trees at the stated limits compile and run, with rustc's default stack and recursion limit.

use crate::user::{checkout, quoted, run};

const MOST_NODES: usize = 10_000;
const MOST_LEVELS: usize = 128;

const LEAVES: &str = r"
use bt_runtime::prelude::*;
use bt_runtime::{Children, Control};

#[derive(Default)]
struct Tally { work: usize, halts: usize }

impl Clock for Tally {
    fn now(&self) -> std::time::Duration { std::time::Duration::ZERO }
}

struct Work(Status);

impl Action<Tally> for Work {
    fn tick(&mut self, tally: &mut Tally) -> Status { tally.work += 1; self.0 }
    fn halt(&mut self, tally: &mut Tally) { tally.halts += 1; }
}

#[allow(dead_code)]
struct Forward;

impl Control<Tally> for Forward {
    fn tick(&mut self, tally: &mut Tally, children: &mut impl Children<Tally>) -> Status {
        children.tick(0, tally)
    }
}
";

/// The last leaf, so that one tick passes through the whole tree and rests there.
const LAST: &str = "action(Work(Status::Running))";

#[derive(Clone, Copy, Debug)]
enum Form {
    Item,
    Expression,
}

/// A tree's source, and how much there is of it.
#[derive(Default)]
struct Source {
    text: String,
    nodes: usize,
    /// The leaves that count a piece of work when they are ticked.
    workers: usize,
}

impl Source {
    fn open(&mut self, head: &str) {
        self.text.extend([head, " {\n"]);
        self.nodes += 1;
    }

    fn close(&mut self) {
        self.text += "},\n";
    }

    fn leaf(&mut self, leaf: &str) {
        self.text.extend([leaf, ",\n"]);
        self.nodes += 1;
        self.workers += usize::from(!leaf.starts_with("cond"));
    }

    /// Adds a tree of exactly `size` nodes.
    fn bush(&mut self, size: usize) {
        const PARENTS: [&str; 4] = [
            "sequence",
            "reactive_sequence(halt_after)",
            "sequence",
            "parallel",
        ];
        const LEAVES: [&str; 3] = [
            "action(Work(Status::Success))",
            "cond(|t| t.halts == 0)",
            "effect(|t| t.work += 1)",
        ];
        if size == 1 {
            let last = self.nodes + 1 == MOST_NODES;
            return self.leaf(if last { LAST } else { LEAVES[self.nodes % 3] });
        }
        self.open(PARENTS[self.nodes % 4]);
        let children = (size - 1).min(9);
        for child in 0..children {
            self.bush((size - 1 + child) / children);
        }
        self.close();
    }

    fn assert_runs(&self, name: &str, form: Form) {
        let root = self.text.trim_end_matches([',', '\n']);
        let tree = match form {
            Form::Item => format!("{{ bt! {{ tree Big for Tally {{ {root} }} }} Big::new() }}"),
            Form::Expression => format!("bt! {{ for Tally {{ {root} }} }}"),
        };
        let main = format!(
            "{LEAVES}
            fn main() {{
                let (mut tree, mut tally) = ({tree}, Tally::default());
                let status = tree.tick(&mut tally);
                tree.halt(&mut tally);
                print!(\"{{status}} {{:?}}\", [tree.nodes().len(), tally.work, tally.halts]);
            }}"
        );
        let dependency = format!(
            "bt-runtime.path = {}",
            quoted(&checkout().join("bt-runtime"))
        );
        let printed = run(&format!("{name}-{form:?}"), &dependency, &main);
        assert_eq!(
            printed,
            format!("Running {:?}", [self.nodes, self.workers, 1])
        );
    }
}

fn largest() -> Source {
    let mut source = Source::default();
    source.bush(MOST_NODES);
    assert_eq!(source.nodes, MOST_NODES);
    source
}

fn deepest() -> Source {
    const PARENTS: [(&str, bool); 9] = [
        ("sequence", true),
        ("guard(|t| t.halts == 0)", false),
        ("reactive_sequence(halt_after)", true),
        ("retry(2)", false),
        ("parallel", true),
        ("timeout(1s)", false),
        ("control(Forward)", false),
        ("sequence_with_memory", true),
        ("finally(|_| ())", false),
    ];
    let mut source = Source::default();
    for &(head, has_siblings) in PARENTS.iter().cycle().take(MOST_LEVELS - 1) {
        source.open(head);
        if has_siblings {
            source.leaf("action(Work(Status::Success))");
        }
    }
    source.leaf(LAST);
    (1..MOST_LEVELS).for_each(|_| source.close());
    source
}

#[test]
#[ignore = "builds a crate of its own"]
fn the_largest_item() {
    largest().assert_runs("largest", Form::Item);
}

#[test]
#[ignore = "builds a crate of its own"]
fn the_largest_expression() {
    largest().assert_runs("largest", Form::Expression);
}

#[test]
#[ignore = "builds a crate of its own"]
fn the_deepest_item() {
    deepest().assert_runs("deepest", Form::Item);
}

#[test]
#[ignore = "builds a crate of its own"]
fn the_deepest_expression() {
    deepest().assert_runs("deepest", Form::Expression);
}
