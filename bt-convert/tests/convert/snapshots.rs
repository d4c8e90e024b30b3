//! After a change to the output, run the tests with `UPDATE_SNAPSHOTS=1` and read the diff.

use std::path::Path;
use std::{env, fs};

use crate::command::{Folder, run_in};

// These are compiled as they were printed, stubs and all.
#[allow(dead_code, unreachable_pub)]
mod small {
    include!("../cases/small.rs");
}
#[allow(dead_code, unreachable_pub)]
mod fetch {
    include!("../cases/fetch.rs");
}
#[allow(warnings, reason = "most of it is `todo!()`")]
mod awkward {
    include!("../cases/awkward.rs");
}

#[allow(dead_code, unused_imports, unreachable_pub)]
mod split {
    include!("../cases/split.rs");
}

fn cases() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases"))
}

#[track_caller]
fn check(name: &str, fresh: &str) {
    let path = cases().join(name);
    if env::var_os("UPDATE_SNAPSHOTS").is_some() {
        fs::write(&path, fresh).unwrap();
    }
    assert_eq!(
        fs::read_to_string(path).unwrap().replace("\r\n", "\n"),
        fresh,
        "{name} is out of date"
    );
}

#[test]
fn whole_modules_and_their_reports_are_current() {
    for case in ["small", "fetch", "awkward"] {
        let outcome = run_in(cases(), &[&format!("{case}.xml")]);
        check(&format!("{case}.rs"), &outcome.stdout);
        check(&format!("{case}.stderr"), &outcome.stderr);
    }
}

#[test]
fn the_two_files_of_a_split_module_are_current() {
    let folder = Folder::new("split_snapshot");
    folder.write("split.xml", fs::read(cases().join("split.xml")).unwrap());
    let arguments = [
        "split.xml",
        "-o",
        "split.generated.rs",
        "--nodes",
        "split.rs",
    ];
    run_in(folder.path(), &arguments);
    for name in ["split.generated.rs", "split.rs"] {
        check(name, &folder.read(name));
    }
}

/// These modules are kept without `Robot` and the stubs' `impl`s, which their tests write.
#[test]
fn the_modules_that_run_are_current() {
    for case in [
        "nodes", "scripts", "ports", "subtrees", "format3", "stopping",
    ] {
        let flags: &[_] = if case == "stopping" {
            &["--slow-stop", "Do"]
        } else {
            &[]
        };
        let module = run_in(cases(), &[&[&*format!("{case}.xml")], flags].concat()).stdout;
        let is_to_fill_in = |item: &str| {
            (item.starts_with("impl") && item.contains("todo!("))
                || item.contains("pub struct Robot ")
        };
        let kept: Vec<_> = module
            .trim_end()
            .split("\n\n")
            .filter(|item| !is_to_fill_in(item))
            .collect();
        check(&format!("{case}.rs"), &(kept.join("\n\n") + "\n"));
    }
}

#[test]
fn the_manual_quotes_real_input_and_output() {
    let read = |path: &str| {
        fs::read_to_string(cases().join(path))
            .unwrap()
            .replace("\r\n", "\n")
    };
    let (manual, files) = (
        read("../../MANUAL.md"),
        ["fetch.xml", "fetch.rs", "fetch.stderr"].map(read),
    );
    let (_, example) = manual.split_once("## An example").unwrap();
    let blocks: Vec<_> = example
        .split("\n## ")
        .next()
        .unwrap()
        .split("```")
        .skip(1)
        .step_by(2)
        .collect();
    assert_eq!(blocks.len(), 4);
    for block in blocks {
        let (_language, quoted) = block.split_once('\n').unwrap();
        assert!(
            files.iter().any(|file| file.contains(quoted)),
            "not in cases/fetch.*:\n{quoted}"
        );
    }
}
