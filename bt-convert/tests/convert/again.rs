//! Converting again: nothing that a person wrote is lost, and they are told what to add.

use crate::command::{Folder, file, tree};

const WHOLE: [&str; 3] = ["t.xml", "-o", "t.rs"];
const SPLIT: [&str; 5] = ["t.xml", "-o", "made/t.rs", "--nodes", "src/mine.rs"];

fn set_tree<'a>(folder: &'a Folder, steps: &str) -> &'a Folder {
    folder.write(
        "t.xml",
        file(&tree("T", &format!("<Sequence>{steps}</Sequence>"))),
    )
}

fn split(name: &str, steps: &str) -> Folder {
    let folder = Folder::new(name);
    folder.write("made/.keep", "").write("src/.keep", "");
    set_tree(&folder, steps).convert(&SPLIT);
    folder
}

fn check(folder: &Folder, arguments: &[&str]) -> Option<i32> {
    folder.run(&[arguments, &["--check"]].concat()).code
}

#[test]
fn an_untouched_module_is_replaced_without_a_copy() {
    let folder = Folder::new("untouched");
    set_tree(&folder, "<A/>").convert(&WHOLE);
    folder.write("t.rs", folder.read("t.rs").replace('\n', "\r\n"));
    set_tree(&folder, "<B/>").run(&WHOLE).never_says("kept");
    assert!(folder.read("t.rs").contains("action(B)"));
    assert_eq!(folder.names(), ["t.rs", "t.xml"]);
}

#[test]
fn each_edited_module_is_kept_under_a_new_name() {
    let folder = Folder::new("edited");
    set_tree(&folder, "<A/>").convert(&WHOLE);
    let fresh = folder.read("t.rs");
    let edits = [
        ("t.rs.bak", fresh.replace("todo!(\"A\")", "Status::Success")),
        ("t.rs.bak2", format!("// Mine.\n{fresh}")),
        ("t.rs.bak3", "no checksum".to_owned()),
    ];
    for (copy, edited) in &edits {
        let outcome = folder.write("t.rs", edited).run(&WHOLE);
        outcome.says(&format!(
            "t.rs: warning: the file had been edited, so what it held is kept in {copy}\n"
        ));
        assert_eq!(
            (outcome.code, folder.read("t.rs")),
            (Some(0), fresh.clone())
        );
    }
    for (copy, edited) in edits {
        assert_eq!(folder.read(copy), edited);
    }
}

#[cfg(unix)]
#[test]
fn a_module_is_replaced_in_one_step_and_through_a_link() {
    use std::os::unix::fs::{MetadataExt, chown};

    let folder = Folder::new("one_step");
    set_tree(&folder, "<A/>").convert(&["t.xml", "-o", "real.rs"]);
    let (path, old) = (|name| folder.path().join(name), folder.read("real.rs"));
    std::os::unix::fs::symlink("real.rs", path("t.rs")).unwrap();
    // A second name for the old file would show any write to it.
    std::fs::hard_link(path("real.rs"), path("old.rs")).unwrap();
    // Only root can give a file away. For other users it stays their own.
    let _ = chown(path("real.rs"), Some(1234), None);
    set_tree(&folder, "<B/>").convert(&WHOLE);
    assert!(path("t.rs").is_symlink() && folder.read("real.rs").contains("action(B)"));
    assert_eq!(folder.read("old.rs"), old);
    let owner = |name| path(name).metadata().unwrap().uid();
    assert_eq!(owner("real.rs"), owner("old.rs"));
    assert_eq!(folder.names(), ["old.rs", "real.rs", "t.rs", "t.xml"]);
}

#[test]
fn check_writes_nothing_and_fails_on_any_difference() {
    let folder = Folder::new("check");
    set_tree(&folder, "<A/>");
    assert_eq!(check(&folder, &WHOLE), Some(1));
    assert_eq!(folder.names(), ["t.xml"]);
    folder.convert(&WHOLE);
    assert_eq!(check(&folder, &WHOLE), Some(0));

    let checked = [&WHOLE[..], &["--check"]].concat();
    let edited = folder.read("t.rs") + "// Mine.\n";
    folder
        .write("t.rs", &edited)
        .run(&checked)
        .says("t.rs: error: the file is out of date: it has been edited");
    set_tree(&folder, "<B/>")
        .run(&checked)
        .says("the XML now gives other code");
    assert_eq!(folder.read("t.rs"), edited);
    assert_eq!(check(&folder, &["t.xml"]), Some(2));
}

#[test]
fn the_users_file_is_created_once_and_a_new_node_is_offered() {
    let folder = split("split_new_node", "<A/>");
    let draft = folder.read("src/mine.rs");
    assert!(draft.contains("include!(\"../made/t.rs\");"));
    folder
        .run(&SPLIT)
        .says("t.xml:2: todo: fill in the action `A`");
    let mine = draft.replace("todo!(\"A\")", "Status::Success");
    assert_eq!(folder.write("src/mine.rs", &mine).run(&SPLIT).stderr, "");
    assert_eq!(check(&folder, &SPLIT), Some(0));

    set_tree(&folder, "<A/><Condition ID='B' n='1'/><Sleep msec='1'/>");
    assert_eq!(check(&folder, &SPLIT), Some(1));
    let outcome = folder.run(&SPLIT);
    outcome
        .says("t.xml:2: warning: add the condition `B` to src/mine.rs:\n")
        .says("add `Clock for Robot` to src/mine.rs:\n");
    assert_eq!(
        (outcome.code, folder.read("src/mine.rs")),
        (Some(0), mine.clone())
    );

    let offered = outcome
        .stderr
        .lines()
        .filter_map(|line| line.strip_prefix("    "));
    let completed = mine + &offered.collect::<Vec<_>>().join("\n");
    let outcome = folder.write("src/mine.rs", completed).run(&SPLIT);
    outcome
        .says("fill in the condition `B`")
        .says("fill in `Clock")
        .never_says("warning");
}

#[test]
fn changes_to_ports_kinds_and_nodes_are_named() {
    let folder = split("split_changes", "<A speed='1'/><B/><Gone/>");
    set_tree(&folder, "<A speed='1.5' fast='true'/><Condition ID='B'/>")
        .run(&SPLIT)
        .says("`A` has gained `fast: bool` and gained `speed: f64` and lost `speed: i64`")
        .says("let APorts { robot: _, speed: _, fast: _ } = ports;")
        .says("add the condition `B` to src/mine.rs:\n    impl Condition<BPorts<'_>> for B {")
        .says(": warning: no tree has the node `Gone` any more");
}

#[test]
fn a_lost_control_is_named_like_a_lost_leaf() {
    let folder = split("split_lost_control", "<Throttle hz='2'><A/></Throttle>");
    folder.run(&SPLIT).never_says("any more");
    set_tree(&folder, "<A/>");
    folder
        .run(&SPLIT)
        .says(": warning: no tree has the node `Throttle` any more");
}

#[test]
fn nodes_may_live_in_other_modules() {
    let folder = split("split_elsewhere", "<A/>");
    let mine = folder.read("src/mine.rs");
    set_tree(&folder, "<A/><B/>");
    for import in [
        "pub use crate::leaves::{B, C};",
        "pub use crate::leaves::*;",
    ] {
        folder
            .write("src/mine.rs", mine.clone() + import)
            .run(&SPLIT)
            .never_says("`B`");
    }
    folder
        .write("src/mine.rs", "pub struct Robot;")
        .run(&SPLIT)
        .says("does not include the generated one");
}

#[test]
fn the_two_files_are_distinct_and_neither_is_an_input() {
    let folder = Folder::new("split_misuse");
    set_tree(&folder, "<A/>");
    folder.refuses(&["t.xml", "--nodes", "./out.rs"], "need a file each");
    folder.refuses(
        &["t.xml", "--nodes", "t.xml"],
        "would overwrite an XML file",
    );
    assert_eq!(folder.run(&["t.xml", "--nodes", "mine.rs"]).code, Some(2));
}

#[test]
fn moving_a_node_does_not_give_it_the_name_of_another() {
    let folder = split("moved_node", "<OpenDoor/><open_door/>");
    set_tree(&folder, "<open_door/><OpenDoor/>").convert(&SPLIT);
    let made = folder.read("made/t.rs");
    let position = |name: &str| made.find(&format!("action({name}::")).unwrap();
    assert!(position("OpenDoorNode") < position("OpenDoor"));
}

#[test]
fn a_generated_file_that_has_moved_must_be_included_from_its_new_folder() {
    let folder = split("moved_file", "<A/>");
    let elsewhere = ["t.xml", "-o", "other/t.rs", "--nodes", "src/mine.rs"];
    let outcome = folder.write("other/.keep", "").run(&elsewhere);
    outcome.says("does not include the generated one");
}
