//! The command line, and how files find each other.

use crate::command::{Folder, call, file, tree};

fn trees_in(module: &str) -> Vec<&str> {
    module
        .split("pub tree ")
        .skip(1)
        .filter_map(|rest| rest.split(' ').next())
        .collect()
}

#[test]
fn the_main_tree_decides_what_is_converted() {
    let folder = Folder::new("main");
    let trees = [tree("A", &call("Z")), tree("B", "<X/>"), tree("Z", "<Y/>")].concat();
    folder.write("all.xml", file(&trees));
    folder.write(
        "main.xml",
        format!("<root main_tree_to_execute='A'>{trees}</root>"),
    );
    assert_eq!(trees_in(&folder.convert(&["all.xml"])), ["A", "B", "Z"]);
    assert_eq!(trees_in(&folder.convert(&["main.xml"])), ["A", "Z"]);
    assert_eq!(
        trees_in(&folder.convert(&["main.xml", "--main", "B"])),
        ["B"]
    );
    assert!(
        folder
            .run(&["main.xml"])
            .stderr
            .contains("does not reach `B`")
    );
    folder.refuses(&["main.xml", "--main", "D"], "no tree has the ID `D`");
}

#[test]
fn includes_are_relative_to_their_file_and_may_meet_again() {
    let folder = Folder::new("includes");
    let includes = "<include path='sub/b.xml'/><include ros_pkg='pkg' path='trees/c.xml'/>";
    folder.write(
        "a.xml",
        file(&format!("{includes}{}", tree("A", &call("B")))),
    );
    folder.write(
        "sub/b.xml",
        file(&format!(
            "<include path='../pkg/trees/c.xml'/>{}",
            tree("B", &call("Z"))
        )),
    );
    folder.write("pkg/trees/c.xml", file(&tree("Z", "<X/>")));
    assert_eq!(trees_in(&folder.convert(&["a.xml"])), ["A", "B", "Z"]);
}

#[test]
fn an_include_that_is_not_beside_its_file_is_looked_for_in_the_working_directory_and_the_folders() {
    let folder = Folder::new("include_from_cwd");
    let main = file(&format!(
        "<include path='trees/part.xml'/>{}",
        tree("A", &call("B"))
    ));
    folder.write("trees/main.xml", main);
    folder.refuses(&["trees/main.xml"], "trees/trees/part.xml does not exist");

    folder.write("robot/trees/part.xml", file(&tree("B", "<X/>")));
    folder
        .run(&["trees/main.xml", "--trees", "robot"])
        .says("note: the include is not beside this file, so robot/trees/part.xml is taken");
    folder.write("trees/part.xml", file(&tree("B", "<X/>")));
    let outcome = folder.run(&["trees/main.xml"]);
    assert_eq!(
        trees_in(&outcome.says("so trees/part.xml is taken").stdout),
        ["A", "B"]
    );
}

#[test]
fn the_first_folder_whose_own_files_define_the_tree_wins() {
    let folder = Folder::new("folders");
    folder.write("a.xml", file(&tree("A", &call("B"))));
    folder
        .write("empty/deeper/b.xml", file(&tree("B", "<Deep/>")))
        .write("empty/bad.xml", "<root>");
    folder
        .write("near/b.xml", file(&tree("B", "<Near/>")))
        .write("near/copy.xml", file(&tree("B", " <Near />")));
    folder
        .write("far/b.xml", file(&tree("B", "<Far/>")))
        .write("far/other.xml", file(&tree("B", "<Other/>")));

    let outcome = folder.run(&[
        "a.xml", "--trees", "empty", "--trees", "near", "--trees", "far",
    ]);
    assert!(
        outcome.stdout.contains("action(Near)"),
        "{}",
        outcome.stderr
    );
    assert!(
        outcome
            .stderr
            .contains("empty/bad.xml:1: note: not searched")
    );
    folder.refuses(
        &["a.xml", "--trees", "far"],
        "ambiguous: far/b.xml:2 and far/other.xml:2",
    );
    folder.refuses(
        &["a.xml", "--trees", "empty"],
        "it may be in empty/bad.xml:1",
    );
    folder.refuses(
        &["a.xml", "--trees", "gone"],
        "gone: error: cannot read the folder",
    );
}

#[test]
fn a_palette_in_a_folder_types_the_ports() {
    let folder = Folder::new("palette");
    let model = "<Condition ID='X'><input_port name='n' type='uint16'/></Condition>";
    folder.write("a.xml", file(&tree("A", "<X n='1'/>")));
    folder.write(
        "nodes/palette.xml",
        file(&format!("<TreeNodesModel>{model}</TreeNodesModel>")),
    );
    assert!(
        folder
            .convert(&["a.xml"])
            .contains("type guessed.\n    pub n: i64,")
    );
    let module = folder.convert(&["a.xml", "--trees", "nodes"]);
    assert!(module.contains("cond(X, ") && module.contains("/// Input.\n    pub n: u16,"));
}

#[test]
fn a_file_converts_alike_however_it_is_saved() {
    let folder = Folder::new("saved");
    let node = "<Sequence>\n<!-- a --\nb -->\n<Do text=\"é\nx\" _skipIf=\"a \
         &amp;&amp; b &lt; 1\"/>\n</Sequence>";
    let clean = file(&tree("T", node));
    let convert = |content: &str| {
        let outcome = folder.write("t.xml", content).run(&["t.xml"]);
        assert_eq!(outcome.code, Some(0), "{}", outcome.stderr);
        (outcome.stdout, outcome.stderr)
    };
    let expected = convert(&clean);
    for variant in [
        format!("\u{feff}<?xml version=\"1.0\" encoding=\"UTF-8\"?>{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace('"', "'"),
        clean.replace("&amp;", "&").replace("&lt;", "<"),
        clean.replace('é', "&#xE9;"),
        clean.replace("/>", "></Do>"),
        clean
            .replace(
                "<Sequence>",
                "<Control ID='Sequence' _collapsed='false' name=''>",
            )
            .replace("</Sequence", "</Control"),
    ] {
        assert_eq!(convert(&variant), expected, "{variant}");
    }
}

#[test]
fn output_goes_to_a_file_but_never_over_an_input() {
    let folder = Folder::new("output");
    let xml = file(&tree("T", "<X/>"));
    folder.write("t.xml", &xml);
    assert_eq!(folder.convert(&["t.xml", "-o", "t.rs"]), "");
    assert_eq!(folder.read("t.rs"), folder.convert(&["t.xml"]));
    assert_eq!(folder.run(&["t.xml", "-o", "./t.xml"]).code, Some(1));
    assert_eq!(folder.read("t.xml"), xml);
    assert_eq!(folder.run(&["t.xml", "-o", "gone/t.rs"]).code, Some(1));
}

#[test]
fn help_names_the_exit_codes_and_misuse_is_2() {
    let folder = Folder::new("usage");
    assert!(
        folder
            .convert(&["--help"])
            .contains("2  The command line is wrong.")
    );
    assert_eq!(folder.run(&[]).code, Some(2));
}
