//! Checks the shapes that a random tree lacks, each at two sizes, and one that must be refused.

use std::fmt::Write as _;

use anyhow::{Context, Result, ensure};

use crate::source::around;
use crate::{CHECK, Package};

const RUNS: u32 = 3;

const PART: &str = "inline tree Part for World {
    sequence { cond(|w| w.holds(1)), action(|w| w.work(2), halt = |w| w.stop(2)) }
}";

/// What a `sequence` repeats. `$i` is the number of the copy, and `$h` that of the one before.
const ROWS: [(&str, &str); 3] = [
    ("`let`", "let v$i: u32 = effect(|w| w.give(*v$h))"),
    (
        "`let` and an action",
        "let v$i: u32 = effect(|w| w.give(*v$h)), action(|w| w.work(*v$i), halt = |w| w.stop(*v0))",
    ),
    ("`inline`", "inline(Part::new())"),
];

pub(crate) fn compare(package: &Package) -> Result<()> {
    println!("| A sequence of | 40, s | 400, s | Growth | 400, MB |\n|---|--:|--:|--:|--:|");
    for (name, child) in ROWS {
        let programs = [40, 400].map(|copies| row(child, copies));
        let costs = package.quickest_in_turns(&programs, CHECK, RUNS)?;
        let [small, large] = costs.context("the check took too long")?;
        let (growth, megabytes) = (large.seconds / small.seconds, large.megabytes);
        let (small, large) = (small.seconds, large.seconds);
        println!("| {name} | {small:.2} | {large:.2} | {growth:.1}× | {megabytes:.0} |");
    }

    println!();
    for (name, between) in [("one `bt!`", "\n"), ("a `bt!` each", "}\nbt! {")] {
        let run = package.run_cargo(&doubling(30, between), CHECK)?;
        let (output, cost) = run.context("the check took too long")?;
        let errors = String::from_utf8_lossy(&output.stderr);
        ensure!(errors.contains("passes 10,000 nodes"), "{errors}");
        let (seconds, megabytes) = (cost.seconds, cost.megabytes);
        println!(
            "30 doubling trees in {name} are refused in {seconds:.2} s and {megabytes:.0} MB."
        );
    }
    Ok(())
}

fn row(child: &str, copies: u32) -> String {
    let copy = |number: u32| {
        let child = child.replace("$i", &number.to_string());
        child.replace("$h", &(number - 1).to_string()) + ",\n"
    };
    let children: String = (1..=copies).map(copy).collect();
    let part = if child.contains("Part") { PART } else { "" };
    let items = format!(
        "bt! {{
            {part}
            tree Tree for World {{ sequence {{ let v0: u32 = effect(|w| w.give(0)), {children} }} }}
        }}"
    );
    around(&items, "let mut tree = Tree::new();")
}

/// Each tree inlines the one before it twice.
fn doubling(levels: u32, between: &str) -> String {
    let mut trees = "inline tree Level0 for World { action(|w| w.work(0)) }".to_owned();
    for level in 1..=levels {
        let part = format!("inline(Level{}::new())", level - 1);
        let root = format!("sequence {{ {part}, {part} }}");
        let _ = write!(
            trees,
            "{between}inline tree Level{level} for World {{ {root} }}"
        );
    }
    let tree = format!("let mut tree = Level{levels}::new();");
    around(&format!("bt! {{ {trees} }}"), &tree)
}
