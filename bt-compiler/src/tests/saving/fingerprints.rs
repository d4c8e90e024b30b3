//! The text of a fingerprint, which is a stored format: a test here that fails has found a break.

use crate::tests::parse;

const TREE: &str = "#[wrapping_clock] tree Go(speed: u8, tries: u32, mover: arm::Mover<u8>) for Robot {
    let r#done: u32 = 0;
    utility(inertia = 0.5) {
        |r| r.need => retry(3, pause = 1s) { action(arm::Grip::<2> { speed }, slow_stop) },
        (1.0 + 1.0) => repeat(tries) { action(|r| r.go(self.speed), halt = stop, on = |r| &mut r.base) },
        1.0 => parallel(success = 1) { cond(Robot::is_ready), action(mover), subtree(Idle) },
        2.0 => if_skipped(failure) { repeat(forever) { sleep(2 * SECOND) } },
    }
}";

#[test]
fn the_text_and_its_hash_are_those_of_format_1() {
    let expected = "utility 4 field=done field=speed inertia wrapping_clock
retry 1 count=3 pause
action 0 name=Grip saves=leaf slow_stop
repeat 1 saves=count saves=score
action 0 halt on
parallel 3 success=1
cond 0 name=is_ready
action 0 name=Mover saves=leaf
subtree 0 name=Idle
if_skipped 1 failure
repeat 1 forever
sleep 0 saves=duration
";
    assert_eq!(parse(TREE).shape(), expected);
    assert!(parse(TREE).fingerprints().contains(&0xaf99_878f_4b0a_8902));
}

fn changes_it(from: &str, to: &str) -> bool {
    assert!(TREE.contains(from), "{from}");
    parse(&TREE.replace(from, to)).shape() != parse(TREE).shape()
}

#[test]
fn tuning_and_tidying_keep_it() {
    for (from, to) in [
        ("tree Go", "pub tree Went"),
        ("=> retry", "=> \"again\": #[uses(arm)] retry"),
        ("1s", "0ms"),
        ("1s", "PAUSE"),
        ("2.0 =>", "|r| r.boredom =>"),
        ("arm::Grip", "hand::Grip"),
        ("r.go(self.speed)", "r.run(self.speed + 1)"),
        ("speed: u8, tries: u32", "tries: u32, speed: u16"),
    ] {
        assert!(!changes_it(from, to), "{from} to {to}");
    }
}

#[test]
fn another_shape_has_another() {
    for (from, to) in [
        ("retry(3", "retry(4"),
        ("retry(3", "repeat(3"),
        (", pause = 1s", ""),
        (", slow_stop", ""),
        ("success = 1", "success = 2"),
        ("skipped(failure)", "skipped(success)"),
        ("Grip", "Grab"),
        ("is_ready", "is_steady"),
        ("(Idle)", "(Idle::new())"),
        ("go(self.speed)", "go(1)"),
        ("#done", "#finished"),
        ("#[wrapping_clock]", ""),
        (
            "action(mover), subtree(Idle)",
            "subtree(Idle), action(mover)",
        ),
    ] {
        assert!(changes_it(from, to), "{from} to {to}");
    }
}

#[test]
fn a_tree_knows_what_it_was_before_the_steps_of_an_upgrade() {
    let tree = |words: &[&str]| {
        let nodes = words.iter().map(|word| {
            format!("reactive_fallback{word} {{ cond(A), subtree(Inner), action(Act, slow_stop) }}")
        });
        format!(
            "tree T for C {{ sequence {{ {} }} }}",
            nodes.collect::<Vec<_>>().join(", ")
        )
    };
    let opens = |old: &str, new: &str| {
        let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        let fingerprint = parse(old).shape().bytes().fold(0xcbf2_9ce4_8422_2325, step);
        parse(new).fingerprints().contains(&fingerprint)
    };
    let (first, few) = ("(halt_first)", tree(&["", "(halt_first)"]));
    assert!(opens(&few, &tree(&[first, ""])));
    assert!(opens(&few.replace("(Inner", "(Inner, slow_stop"), &few));
    assert!(opens(&few.replacen(", slow_stop", "", 1), &few));
    assert!(opens(&tree(&[first; 9]), &tree(&[""; 9])));
    assert!(opens(&tree(&[""; 4]), &tree(&["", first, "", ""])));
    assert!(!opens(&few.replace("Act", "Other"), &few));
}
