//! What `Converter::build` tells cargo. `examples/groot-build` is built by the real one.

use std::env;
use std::process::Command;

use bt_convert::{Converter, Severity};

use crate::command::{Folder, call, file, tree};

/// A build script prints and reads its environment, so this runs as a process of its own. It
/// has no rustfmt.
fn build(folder: &Folder) -> Vec<String> {
    let output = Command::new(env::current_exe().unwrap())
        .args([
            "--exact",
            "build_script::cargo_is_told_what_to_watch_and_to_show",
            "--nocapture",
        ])
        .current_dir(folder.path())
        .env("OUT_DIR", folder.path().join("out"))
        .env("IS_BUILD_SCRIPT", "1")
        .env("RUSTFMT", "no-such-rustfmt")
        .output()
        .unwrap();
    let text = String::from_utf8(output.stdout).unwrap().replace('\\', "/");
    let instructions = text
        .lines()
        .filter_map(|line| Some(line.split_once("cargo::")?.1));
    instructions.map(str::to_owned).collect()
}

#[test]
fn cargo_is_told_what_to_watch_and_to_show() {
    if env::var_os("IS_BUILD_SCRIPT").is_some() {
        let converter = Converter::new("t.xml").trees("more").trees(".");
        return converter.nodes("src/t.rs").show(Severity::Todo).build();
    }
    let folder = Folder::new("build_script");
    let main = format!("<include path='sub/u.xml'/>{}", tree("T", &call("U")));
    folder
        .write("t.xml", file(&main))
        .write("sub/u.xml", file(&tree("U", "<A _typo='1'/>")));
    folder
        .write("more/.keep", "")
        .write("src/.keep", "")
        .write("out/.keep", "");
    assert_eq!(
        build(&folder),
        [
            "rerun-if-changed=src/t.rs",
            "rerun-if-changed=sub/u.xml",
            "rerun-if-changed=t.xml",
            "rerun-if-changed=more",
            "warning=src/t.rs: todo: this new file is yours, and has the stubs",
            "warning=sub/u.xml:2: todo: fill in the action `A`",
        ]
    );
    assert!(folder.read("out/src/t.rs").contains("pub tree U "));
    assert!(
        folder
            .read("src/t.rs")
            .contains(r#"include!(concat!(env!("OUT_DIR"), "/src/t.rs"));"#)
    );

    let offered = build(folder.write("sub/u.xml", file(&tree("U", "<B/>"))));
    assert!(
        offered.contains(&"warning=    pub struct B;".to_owned()),
        "{offered:#?}"
    );

    let failed = build(folder.write("sub/u.xml", file(&tree("U", "<Inverter/>"))));
    assert_eq!(
        failed.last().unwrap(),
        "error=sub/u.xml:2: error: `Inverter` takes exactly 1 child, but has 0"
    );
}
