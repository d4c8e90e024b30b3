//! Notes come where behavior may differ, and not elsewhere. `../../meaning` tests the behavior.

use crate::command::{Folder, call, file, tree};

#[test]
fn a_key_may_be_unset_unless_every_way_there_writes_it() {
    let folder = Folder::new("unset");
    for (before, may_be_unset) in [
        ("W", false),
        ("<Inverter>W</Inverter>", false),
        ("<Fallback>W<A/></Fallback>", false),
        ("<Parallel><A/>W</Parallel>", false),
        ("<IfThenElse><A/>WW</IfThenElse>", false),
        ("<A _onSuccess='k := 1'/>", false),
        ("<SubTree ID='U' k='{k}'/>", false),
        ("<A out='{k}'/>", false),
        ("<Fallback><A/>W</Fallback>", true),
        ("<IfThenElse><A/>W<A/></IfThenElse>", true),
        ("<Parallel success_count='1'><A/>W</Parallel>", true),
        (
            "<ForceSuccess><Sequence><A/>W</Sequence></ForceSuccess>",
            true,
        ),
        ("<Sequence _skipIf='true'>W</Sequence>", true),
        ("<A _onFailure='k := 1'/>", true),
        ("<Script code='true ? k := 1 : 0'/>", true),
        ("<SubTree ID='U'/>", true),
        ("W<UnsetBlackboard key='k'/>", true),
    ] {
        let steps = format!("<Sequence>{before}\n<ScriptCondition code='k == 1'/>W</Sequence>");
        let trees = (tree("T", &steps) + &tree("U", "W")).replace('W', "<Script code='k := 1'/>");
        let stderr = folder.write("t.xml", file(&trees)).run(&["t.xml"]).stderr;
        assert_eq!(
            stderr.contains("t.xml:3: note: `k` may be unset"),
            may_be_unset,
            "{before}\n{stderr}"
        );
    }
}

#[test]
fn an_include_is_read_in_the_format_of_the_converted_file() {
    let folder = Folder::new("formats");
    let inner = tree("U", "<SubTree ID='V' p='word'/>") + &tree("V", "<A in='{p}'/>");
    let outer = format!("<include path='u.xml'/>{}", tree("T", &call("U")));
    for (main, included, is_text, note) in [
        ("BTCPP_format='4'", "", true, ""),
        (
            "BTCPP_format='4'",
            "BTCPP_format='3'",
            true,
            "u.xml:1: note: this file looks like format 3",
        ),
        ("", "BTCPP_format='4'", true, ""),
        ("BTCPP_format='3'", "", false, ""),
        ("", "", false, "add BTCPP_format=\"4\""),
    ] {
        folder.write("t.xml", format!("<root {main}>{outer}</root>"));
        let outcome = folder
            .write("u.xml", format!("<root {included}>{inner}</root>"))
            .run(&["t.xml"]);
        assert_eq!(
            outcome.says(note).stdout.contains("p: \"word\""),
            is_text,
            "{main}, {included}"
        );
        assert_eq!(
            outcome.stderr.contains("format"),
            !note.is_empty(),
            "{}",
            outcome.stderr
        );
    }
}

#[test]
#[ignore = "following 500,000 reads and writes takes seconds"]
fn the_deepest_and_the_most_repeated_subtrees_are_followed() {
    let folder = Folder::new("deep_entries");
    let chain = |levels: usize, around: &dyn Fn(String) -> String| {
        let link = |level| around(format!("<SubTree ID='T{level}' _autoremap='true'/>"));
        let trees: Vec<_> = (0..levels)
            .map(|level| tree(&format!("T{level}"), &link(level + 1)))
            .collect();
        file(&(trees.concat() + &tree(&format!("T{levels}"), "<Script code='k := k + k + k'/>")))
    };
    let deep = chain(32, &|call| {
        "<Sequence>".repeat(127) + &call + &"</Sequence>".repeat(127)
    });
    folder
        .write("t.xml", deep)
        .run(&["t.xml"])
        .says("`k` may be unset")
        .never_says("too large");
    let wide = chain(2, &|call| {
        format!("<Sequence>{}</Sequence>", call.repeat(400))
    });
    folder
        .write("t.xml", wide)
        .run(&["t.xml"])
        .says("too large to check");
}

#[test]
fn a_key_form_that_the_library_does_not_expand_there_gets_a_note() {
    let folder = Folder::new("key_forms");
    let old =
        "<root BTCPP_format='3'><BehaviorTree ID='T'><A x='{=}' y='{@y}'/></BehaviorTree></root>";
    let outcome = folder.write("t.xml", old).run(&["t.xml"]);
    outcome.says("x=\"{=}\" is read as format 4 does");
    outcome.says("y=\"{@y}\" is read as format 4 does");

    let model = "<TreeNodesModel><SubTree ID='U'><input_port name='a' default='{=}'/></SubTree></TreeNodesModel>";
    let trees = tree("T", &call("U")) + &tree("U", "<A x='{a}'/>") + model;
    let outcome = folder.write("t.xml", file(&trees)).run(&["t.xml"]);
    outcome.says("expands `{=}` only in a call");
}

#[test]
fn text_that_only_the_library_refuses_gets_a_note() {
    let folder = Folder::new("lenient");
    let model = "<TreeNodesModel><Action ID='B'>\
        <input_port name='real' type='double'/><input_port name='truth' type='bool'/>\
        <input_port name='list' type='std::vector&lt;int&gt;'/>\
        <input_port name='text' type='std::string'/></Action></TreeNodesModel>";
    for (node, is_refused) in [
        ("<Repeat num_cycles=' 5'><A/></Repeat>", true),
        ("<Sleep msec='+5'/>", true),
        ("<Parallel success_count='+1'><A/><A/></Parallel>", true),
        ("<RunOnce then_skip='true '><A/></RunOnce>", true),
        (
            "<Precondition if='true' else=' SUCCESS'><A/></Precondition>",
            true,
        ),
        ("<SubTree ID='U' _autoremap=' true'/>", true),
        ("<B real='+0.5'/>", true),
        ("<B truth=' 1'/>", true),
        ("<B list='1; 2'/>", true),
        ("<Repeat num_cycles='5 '><A/></Repeat>", false),
        ("<B real='-1e+3' truth='1' list='1;-2' text=' +5'/>", false),
        ("<B list='json:[1, 2]'/>", false),
    ] {
        let trees = tree("T", node) + &tree("U", "<A/>") + model;
        let stderr = folder.write("t.xml", file(&trees)).run(&["t.xml"]).stderr;
        assert!(!stderr.contains("error"), "{node}\n{stderr}");
        assert_eq!(
            stderr.contains("refuses its space or `+`"),
            is_refused,
            "{node}\n{stderr}"
        );
    }
}
