//! The command has `bt-fmt` lay out what it writes, and takes no layout for an edit.

use bt_fmt::Formatter;

use crate::command::{Folder, file, run_in, run_without_rustfmt, tree};

const WHOLE: [&str; 3] = ["t.xml", "-o", "t.rs"];
const CHECK: [&str; 4] = ["t.xml", "-o", "t.rs", "--check"];

const UNUSUAL: &str = "max_width = 44\nhard_tabs = true\nnewline_style = 'Windows'\n\
    match_arm_leading_pipes = 'Always'\nmatch_block_trailing_comma = true";

/// Has closures, arms, ports, a control, and helpers with arms and a quoted `"`.
const STEPS: &str = "<Script code=\"n := 1; list := '1;' .. n\"/>\
    <Repeat num_cycles='{n}'><Say text='a, b' count='{n}' loudly='true'/></Repeat>\
    <Switch2 variable='{n}' case_1='1' case_2='2'><A/><B/><Throttle><C/></Throttle></Switch2>\
    <!-- Last. --><Sum items='{list}' _skipIf='n > 1 && n != 5 && n != 7'/>";

const MODEL: &str = "<TreeNodesModel><Action ID='Sum'>\
    <input_port name='items' type='std::vector&lt;int&gt;'/></Action></TreeNodesModel>";

fn project(name: &str) -> Folder {
    let folder = Folder::new(name);
    let main = tree("T", &format!("<Sequence>{STEPS}</Sequence>"));
    folder.write("t.xml", file(&(main + MODEL)));
    folder
}

#[test]
fn each_file_is_formatted_by_the_settings_of_its_folder() {
    let folder = project("formatted");
    folder
        .write("made/rustfmt.toml", UNUSUAL)
        .write("src/rustfmt.toml", "tab_spaces = 2");
    let arguments = ["t.xml", "-o", "made/t.rs", "--nodes", "src/t.rs"];
    run_in(folder.path(), &arguments).never_says("warning");
    for (name, indented) in [("made", "\r\n\tpub robot"), ("src", "\n  fn tick")] {
        let text = folder.read(&format!("{name}/t.rs"));
        assert!(text.contains(indented), "{text}");
        let formatter = Formatter::new(&folder.path().join(name), None).unwrap();
        assert_eq!(formatter.format_all(&text).unwrap().text, text);
    }
    // The ports are the same, though their lines are not.
    folder.run(&arguments).never_says("warning");
}

#[test]
fn without_rustfmt_there_is_a_warning_and_a_line_for_each_node_and_port() {
    let folder = project("unformatted");
    let outcome = run_without_rustfmt(folder.path(), &["t.xml"]);
    outcome.says("t.xml: warning: the Rust is not formatted: cannot run `no-such-rustfmt`");
    assert_eq!(outcome.code, Some(0));
    let lines = r#"
                action(Say, on = |c| &mut SayPorts {
                    robot: &mut c.robot,
                    text: "a, b",
"#;
    assert!(outcome.stdout.contains(lines), "{}", outcome.stdout);
}

#[test]
fn formatting_is_no_edit() {
    let folder = project("reformatted");
    folder.write("other/rustfmt.toml", UNUSUAL).convert(&WHOLE);
    let formatter = Formatter::new(&folder.path().join("other"), None).unwrap();
    let tidied = formatter.format_all(&folder.read("t.rs")).unwrap().text;
    assert!(tidied.contains("'\"'"), "{tidied}");
    folder.write("t.rs", &tidied).convert(&CHECK);
    assert_eq!(run_in(folder.path(), &CHECK).code, Some(0));

    folder.convert(&WHOLE);
    assert_eq!(folder.read("t.rs"), tidied);
    folder
        .write("t.xml", file(&tree("T", "<A/>")))
        .convert(&WHOLE);
    assert_eq!(folder.names(), ["other", "t.rs", "t.xml"]);
}

#[test]
fn the_smallest_change_of_meaning_is_an_edit() {
    let folder = project("small_edits");
    folder.convert(&WHOLE);
    let module = folder.read("t.rs");
    // The end of the `repeat` moves past the `switch`.
    let moved = module
        .replacen(
            "},\n            // Note: `n` is converted",
            "// Note: `n` is converted",
            1,
        )
        .replacen("// Last.", "},\n// Last.", 1);
    folder
        .write("t.rs", moved)
        .run(&CHECK)
        .says("it has been edited");
    for (old, new) in [
        ("\"a, b\"", "\"a,b\""),
        ("\"a, b\"", "\"a b\""),
        ("c.n > 1", "c.n < 1"),
        ("'[', ','", "'[' ','"),
        ("// Last.\n", "// Last."),
        ("// Last.", "// Lost."),
    ] {
        assert!(module.contains(old), "{old}\n{module}");
        let outcome = folder
            .write("t.rs", module.replacen(old, new, 1))
            .run(&CHECK);
        outcome.says("it has been edited");
    }
}
