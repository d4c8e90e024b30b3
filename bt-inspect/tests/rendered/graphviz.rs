use std::fs;
use std::process::Command;

use bt_inspect::Outline;
use roxmltree::{Document, ParsingOptions};

use crate::output_path;
use crate::trees::{AWKWARD_LABELS, Awkward, Warehouse, shown};

/// The text that Graphviz draws for each node, and for each edge.
fn drawn(name: &str, outline: &Outline) -> [Vec<String>; 2] {
    let path = output_path(name);
    fs::write(&path, outline.dot().to_string()).unwrap();
    let output = Command::new("dot").arg("-Tsvg").arg(&path).output();
    let output = output.expect("Graphviz's `dot` should be on the PATH");
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");

    let svg = String::from_utf8(output.stdout).unwrap();
    fs::write(path.with_extension("svg"), &svg).unwrap();
    let options = ParsingOptions {
        allow_dtd: true,
        ..ParsingOptions::default()
    };
    let svg = Document::parse_with_options(&svg, options).unwrap();
    ["node", "edge"].map(|class| {
        let groups = svg
            .descendants()
            .filter(|group| group.attribute("class") == Some(class));
        let text = |group: roxmltree::Node<'_, '_>| {
            let lines = group.descendants().filter(|line| line.has_tag_name("text"));
            lines
                .filter_map(|line| line.text())
                .collect::<Vec<_>>()
                .join("\n")
        };
        groups.map(text).collect()
    })
}

#[test]
#[ignore = "needs Graphviz"]
fn labels_are_drawn_as_text() {
    let [nodes, edges] = drawn("awkward.dot", &Outline::of(&Awkward::new()));
    for label in AWKWARD_LABELS {
        let caption = shown(label) + "\n";
        assert!(
            nodes.iter().any(|node| node.starts_with(&caption)),
            "{label:?} in {nodes:#?}"
        );
    }
    assert!(nodes.contains(&"action(|r| r.drive)".to_owned()));
    assert!(edges.contains(&"\"</i>\"".to_owned()));
}

#[test]
#[ignore = "needs Graphviz"]
fn every_node_of_every_subtree_is_drawn() {
    let outline = Outline::of(&Warehouse::new());
    let [nodes, edges] = drawn("warehouse.dot", &outline);
    let count = outline.places().count();
    assert_eq!((nodes.len(), edges.len()), (count, count - 1));
}
