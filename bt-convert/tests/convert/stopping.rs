//! Actions that the user has said take time to stop.

use bt_runtime::SlowStop;
use bt_runtime::prelude::*;

use crate::command::{Folder, file, tree};
use crate::robot::{converted, run};

converted!("../cases/stopping.rs" as bt_runtime::StopsSlowly);

impl SlowStop<DoPorts<'_>> for Do {
    fn has_stopped(&mut self, ports: &mut DoPorts<'_>) -> bool {
        ports.robot.call("stopped") == Status::Success
    }
}

#[test]
fn a_tree_waits_for_a_stop_inside_a_subtree() {
    run!(Stopping)
        .tick("move:R move.halt stopped:F -> R")
        .tick("stopped:F -> R")
        .tick("stopped:S next:S -> S");
}

#[test]
fn the_stub_is_offered_and_a_wrong_name_is_not_ignored() {
    let folder = Folder::new("slow_stop");
    let split = ["t.xml", "-o", "t.rs", "--nodes", "mine.rs"];
    folder
        .write("t.xml", file(&tree("T", "<Drive/>")))
        .convert(&split);
    let with = |node| folder.run(&[&split[..], &["--slow-stop", node]].concat());
    with("Drive").says(
        "add `SlowStop for Drive` to mine.rs:\n    impl bt_runtime::SlowStop<DrivePorts<'_>>",
    );
    with("Driv").says("did you mean `Drive`?");
}
