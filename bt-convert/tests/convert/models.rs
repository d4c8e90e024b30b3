//! What a `<TreeNodesModel>` gives the module, and what it catches.

use crate::command::{Folder, Outcome, call, file, tree};

/// In the style of Nav2's.
const PALETTE: &str = r#"<TreeNodesModel>
  <!-- ####### ACTIONS ####### -->
  <!-- Turns on the spot. -->
  <Action ID="Spin">
    <input_port name="spin_dist" type="double" default="numeric_limits&lt;double&gt;::infinity()"/>
    <input_port name="topic" type="string" default="&quot;/battery_status&quot;"/>
    <input_port name="frame" type="string" default="&quot;&quot;"/>
  </Action>
  <Condition ID="GoalUpdated">
    <input_port name="goal" type="Pose">Reads a key, "{goal}" if not specified.</input_port>
  </Condition>
</TreeNodesModel>"#;

fn convert(name: &str, node: &str, arguments: &[&str]) -> Outcome {
    let folder = Folder::new(name);
    folder
        .write("nav2/nodes.xml", file(PALETTE))
        .write("t.xml", file(&tree("T", node)));
    folder.run(&[&["t.xml"], arguments].concat())
}

#[test]
fn defaults_are_read_as_cpp_and_banners_are_dropped() {
    let module = convert("cpp_defaults", "<Spin/>", &["--trees", "nav2"]).stdout;
    for expected in [
        "spin_dist: f64::INFINITY,",
        "topic: \"/battery_status\",",
        "frame: \"\",",
        "// Turns on the spot.",
    ] {
        assert!(module.contains(expected), "{expected}\n{module}");
    }
    assert!(!module.contains("ACTIONS"));
}

#[test]
fn a_port_that_the_model_lacks_is_warned_about() {
    let node =
        "<RecoveryNode number_of_retry='2'>\n<Spin spin_dst='1'/>\n<Spin zzz='1'/></RecoveryNode>";
    let outcome = convert("unknown_port", node, &["--trees", "nav2"]);
    outcome
        .says("t.xml:2: warning: number_of_retry=")
        .says("did you mean `number_of_retries`?")
        .says("t.xml:3: warning: the model of `Spin` has no port `spin_dst`")
        .says("did you mean `spin_dist`?")
        .says("`zzz`, so one of the two is mistaken\n")
        .never_says("would refuse");
    assert_eq!(outcome.code, Some(0));
}

#[test]
fn a_stub_reads_keys_that_the_xml_does_not_connect() {
    for arguments in [
        ["--trees", "nav2"],
        ["--reads", "GoalUpdated=goal"],
        ["--reads", "GoalUpdated=@goal"],
    ] {
        let outcome = convert("extra_keys", "<GoalUpdated/>", &arguments);
        assert!(
            outcome
                .never_says("--reads")
                .stdout
                .contains("goal: &c.goal"),
            "{arguments:?}"
        );
    }
    convert("extra_keys", "<GoalUpdated/>", &[]).says("--reads GoalUpdated=goal");
    convert(
        "extra_keys",
        "<GoalUpdated/>",
        &["--reads", "GoalUpdate=goal"],
    )
    .says("did you mean `GoalUpdated`?");
    assert_eq!(
        convert("extra_keys", "<A/>", &["--reads", "A"]).code,
        Some(2)
    );
}

#[test]
fn of_two_includes_the_later_gives_a_subtree_its_default() {
    let folder = Folder::new("later_include");
    let model = |value| {
        format!(
            "<TreeNodesModel><SubTree ID='U'><input_port name='p' default='{value}'/></SubTree></TreeNodesModel>"
        )
    };
    folder.write(
        "a.xml",
        file(&(tree("U", "<A text='{p}'/>") + &model("first"))),
    );
    folder.write("b.xml", file(&model("second")));
    for (order, winner) in [("ab", "second"), ("ba", "first"), ("aba", "first")] {
        let includes: Vec<_> = order
            .chars()
            .map(|name| format!("<include path='{name}.xml'/>"))
            .collect();
        folder.write("t.xml", file(&(includes.concat() + &tree("T", &call("U")))));
        assert!(
            folder
                .convert(&["t.xml"])
                .contains(&format!("p: \"{winner}\"")),
            "{order}"
        );
    }
}

fn with_model(name: &str, trees: &str, model: &str) -> Outcome {
    let text = file(&format!("{trees}<TreeNodesModel>{model}</TreeNodesModel>"));
    Folder::new(name)
        .write("t.xml", text)
        .run(&["t.xml", "--main", "T"])
}

#[test]
fn the_tree_is_believed_above_the_type_in_a_model() {
    let model = "<Action ID='Dig'><input_port name='machine' type='float'/></Action>";
    for steps in [
        "<Dig machine='small'/><Dig machine='large'/>",
        "<Dig machine='1.5'/><Dig machine='info'/>",
        "<SetBlackboard output_key='m' value='small'/><Dig machine='{m}'/>",
        "<Script code=\"a := 'small'; m := a\"/><Dig machine='{m}'/>",
        "<SubTree ID='U' m='small'/>",
    ] {
        let trees = tree("T", &format!("<Sequence>{steps}</Sequence>"))
            + &tree("U", "<Dig machine='{m}'/>");
        let outcome = with_model("wrong_type", &trees, model);
        outcome.says("warning: the model of `Dig` says that `machine` is `float`, which `");
        assert_eq!(outcome.stderr.matches("warning").count(), 1, "{steps}");
        assert!(outcome.stdout.contains("pub machine: &'a str"), "{steps}");
        assert_eq!(
            outcome.stdout.matches("todo!").count(),
            1,
            "only the stub in {steps}"
        );
    }
    let right = with_model("wrong_type", &tree("T", "<Dig machine='2'/>"), model);
    assert!(
        right
            .never_says("warning")
            .stdout
            .contains("pub machine: f32")
    );
}

#[test]
fn a_default_or_a_kind_that_does_not_fit_is_passed_over_and_a_stray_space_is_trimmed() {
    let model = "<Action ID='Dig'><input_port name=' depth ' type='int' default='as deep as needed'/></Action>";
    let steps = "<Sequence><Dig depth='2'/><Dig/></Sequence>";
    let outcome = with_model("wrong_default", &tree("T", steps), model);
    outcome
        .says("the default `as deep as needed`")
        .never_says("has no port");
    assert!(outcome.stdout.contains("depth: Some(2)") && outcome.stdout.contains("depth: None"));

    let outcome = with_model("wrong_kind", &tree("T", "<Dig><A/></Dig>"), model);
    assert!(
        outcome
            .says("<Action> does not fit")
            .stdout
            .contains("control(")
    );
}

#[test]
fn a_real_that_its_type_cannot_hold_gets_a_note() {
    let model = "<Action ID='Dig'><input_port name='x' type='float'/></Action>";
    for (value, is_out) in [
        ("1e39", true),
        ("1e-50", true),
        ("3.4028235e38", false),
        ("0e-999", false),
        ("inf", false),
    ] {
        let outcome = with_model("range", &tree("T", &format!("<Dig x='{value}'/>")), model);
        assert_eq!(outcome.stderr.contains("out of range"), is_out, "{value}");
    }
}
