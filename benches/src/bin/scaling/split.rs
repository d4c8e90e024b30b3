//! Compares the build time of the character as one tree, and as an inline tree for each priority.

use anyhow::{Context, Result, ensure};
use bt_benches::repository;

use crate::{CHECK, Package, RELEASE};

const RUNS: u32 = 7;

const FLAT: &str = include_str!("../../workloads/character/mod.rs");
const SPLIT: &str = include_str!("../../workloads/character/split.rs");

pub(crate) fn compare(package: &Package) -> Result<()> {
    let only_inlined = SPLIT.replace("    inline tree", "    #[requires()] inline tree");
    let programs = [program(FLAT)?, program(SPLIT)?, program(&only_inlined)?];
    println!("| Build | Flat, s | Split, s | Ratio | With `#[requires()]`, s | Ratio |");
    println!("|---|--:|--:|--:|--:|--:|");
    for (name, command) in [
        ("Check", CHECK),
        ("Debug", &["build"]),
        ("Release", RELEASE),
    ] {
        let costs = package.quickest_in_turns(&programs, command, RUNS)?;
        let [flat, others @ ..] = costs
            .context("the build took too long")?
            .map(|it| it.seconds);
        let cells = others.map(|seconds| format!("{seconds:.2} | {:.2}", seconds / flat));
        println!("| {name} | {flat:.2} | {} |", cells.join(" | "));
    }
    Ok(())
}

/// A program with the character's world and leaves, which ticks the trees in a workload's source.
fn program(workload: &str) -> Result<String> {
    let trees = trees_in(workload)?;
    let directory = std::path::absolute(repository().join("benches/src"))?;
    let [random, npc, leaves] = [
        "random.rs",
        "workloads/character/npc.rs",
        "workloads/character/leaves.rs",
    ]
    .map(|file| serde_json::to_string(&directory.join(file)));
    let (random, npc, leaves) = (random?, npc?, leaves?);
    Ok(format!(
        "#![allow(dead_code)]
        #[path = {random}] mod random;
        #[path = {npc}] mod npc;
        #[path = {leaves}] mod leaves;
        mod crowd {{ pub trait World {{ fn seeded(seed: u32) -> Self; fn step(&mut self); }} }}
        mod peers {{
            use bt_runtime::Status;
            pub fn success_if(yes: bool) -> Status {{ if yes {{ Status::Success }} else {{ Status::Failure }} }}
        }}
        use bt_runtime::prelude::*;
        use {{crowd::World, leaves::*, npc::Npc, random::Random}};
        {trees}
        fn main() {{
            let (mut tree, mut npc) = (Character::new(), Npc::seeded(0));
            while npc.halts < 100 {{
                npc.step();
                tree.tick(std::hint::black_box(&mut npc));
            }}
            tree.halt(std::hint::black_box(&mut npc));
        }}"
    ))
}

/// The `bt!` in a workload's source, or the macro that wraps one and the use of that macro.
fn trees_in(workload: &str) -> Result<String> {
    let openings = ["\nbt! {", "\nmacro_rules! character {", "\ncharacter! {"];
    let items = openings.iter().filter_map(|opening| {
        let rest = &workload[workload.find(opening)?..];
        rest.split_inclusive("\n}\n").next()
    });
    let trees: String = items.collect();
    ensure!(!trees.is_empty(), "there is no `bt!`");
    // Only the flat character has a twin for scripts, and the macro would spend time writing it.
    Ok(trees.replace("#[cfg_attr(test, scripted)]", ""))
}

#[test]
fn the_trees_are_found_in_both_workloads() {
    for workload in [FLAT, SPLIT] {
        let trees = trees_in(workload).unwrap();
        assert!(trees.contains("tree Character for Npc"));
        assert!(!trees.contains("scripted"));
    }
}
