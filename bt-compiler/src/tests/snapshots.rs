//! Small trees, each beside what a stage makes of it, in `snapshots/`.
//!
//! A line that begins with `> ` is a tree, and one that begins with `#` is a comment. The rest is
//! printed. To add a tree, write its line, run with `BT_BLESS=1`, and read what comes out.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::parse;
use crate::lower::lower;
use crate::plan::{Goal, plan, plan_threading_up_to};
use crate::resolve::{ROOT, Tree};

fn path(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(file)
}

/// Holds a file to what it should be, or with `BT_BLESS` makes it so.
pub(super) fn assert_is_kept(file: &str, expected: &str) {
    if std::env::var_os("BT_BLESS").is_some() {
        fs::write(path(file), expected).unwrap();
    }
    let kept = fs::read_to_string(path(file)).unwrap();
    let departure = kept
        .lines()
        .zip(expected.lines())
        .find(|(kept, expected)| kept != expected);
    assert!(
        kept.lines().eq(expected.lines()),
        "{file} is out of date, first at {departure:?}; run with BT_BLESS=1, and read the difference"
    );
}

/// Returns the trees.
pub(super) fn assert_snapshots(file: &str, print: impl Fn(&Tree) -> String) -> Vec<Tree> {
    let (mut expected, mut trees) = (String::new(), Vec::new());
    for line in fs::read_to_string(path(file)).unwrap().lines() {
        if let Some(source) = line.strip_prefix("> ") {
            let tree = parse(source);
            expected.extend([line, "\n", print(&tree).trim_end(), "\n\n"]);
            trees.push(tree);
        } else if line.starts_with('#') {
            expected.extend([line, "\n"]);
        }
    }
    assert_is_kept(file, &(expected.trim_end().to_owned() + "\n"));
    trees
}

fn code(tree: &Tree, goal: Goal) -> String {
    plan(tree, &lower(tree), goal).to_string()
}

#[test]
fn each_kind_lowers_as_shown() {
    let root_only = |tree: &Tree| {
        let machine = lower(tree).to_string();
        machine.split("\nn1:").next().unwrap().to_owned()
    };
    let trees = assert_snapshots("snapshots/kinds.txt", root_only);
    let mut unseen: BTreeSet<_> = crate::kinds::words().collect();
    // `inline` needs the macro of another tree, and is only a node that ticks its child.
    unseen.remove("inline");
    for tree in trees {
        unseen.remove(tree.nodes[ROOT].word.to_string().as_str());
    }
    assert!(unseen.is_empty(), "{unseen:?} have no snapshot");
}

#[test]
fn halts_are_added_as_shown() {
    assert_snapshots("snapshots/halts.txt", |tree| lower(tree).to_string());
}

#[test]
fn steps_become_blocks_as_shown() {
    assert_snapshots("snapshots/blocks.txt", |tree| code(tree, Goal::Size));
}

#[test]
fn ticks_get_a_fast_path_and_functions_as_shown() {
    assert_snapshots("snapshots/fast_path.txt", |tree| {
        plan_threading_up_to(0, tree, &lower(tree), Goal::Speed).routines[0].to_string()
    });
}

#[test]
fn small_ticks_are_threaded_as_shown() {
    assert_snapshots("snapshots/threading.txt", |tree| {
        plan(tree, &lower(tree), Goal::Speed).routines[0].to_string()
    });
}

/// The manual shows one tree, its machine and its code, each in a block that begins with a comment.
#[test]
fn the_manual_shows_what_each_stage_makes() {
    let file = "../docs/internals.md";
    let page = fs::read_to_string(path(file)).unwrap().replace('\r', "");
    let block = |heading: &str| {
        let (_, rest) = page.split_once(heading).unwrap();
        rest.split_once("```").unwrap().0
    };
    let tree = parse(block("// The tree\n"));
    let mut expected = page.clone();
    for (heading, printed) in [
        ("// Its machine\n", lower(&tree).to_string()),
        ("// Its code\n", code(&tree, Goal::Size)),
    ] {
        expected = expected.replace(
            &format!("{heading}{}", block(heading)),
            &format!("{heading}{printed}"),
        );
    }
    assert_is_kept(file, &expected);
}
