//! Moving parts of a tree into subtrees, or under controls that only forward, changes nothing.

use crate::specimen::{Specimen, TRIPLES};
use crate::trace::{Script, require};
use crate::world::Entry;

fn assert_alike(plain: &'static Specimen, moved: &'static Specimen) {
    let is_original = |node: u32| plain.rows.iter().any(|row| row.0 == node);
    for mut script in Script::first(30) {
        script.observed = script.number % 3 == 0;
        let mut steps = script.play(plain).steps.into_iter();
        script.play(moved).check(|step| {
            let expected = steps.next().ok_or("the plain tree has stopped")?;
            let mut entries = step.entries.clone();
            entries.retain(|&(Entry::Call(node, _) | Entry::Event(node, _))| is_original(node));
            require!(
                entries == expected.entries && step.ending == expected.ending,
                "the plain tree has {:?} -> {:?}\n{}",
                expected.entries,
                expected.ending,
                plain.source
            );
            Ok(())
        });
    }
}

#[test]
fn into_subtrees() {
    for triple in TRIPLES {
        assert_alike(&triple.plain, &triple.subtrees);
    }
}

#[test]
fn under_forwarding_controls() {
    for triple in TRIPLES {
        assert_alike(&triple.plain, &triple.controls);
    }
}
