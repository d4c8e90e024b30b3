//! What holds for every tree, tried on random ones. Many share a file, and so a run of rustfmt.

use bt_fmt::Formatter;
use fastrand::Rng;

use crate::random::Tree;
use crate::{assert_same, format, project};

const SETTINGS: [&str; 3] = [
    "",
    "max_width = 60\ntab_spaces = 2",
    "hard_tabs = true\nuse_small_heuristics = \"Max\"",
];

/// `BT_FMT_TREES` asks for more.
fn trees(batch: u64) -> Vec<Tree> {
    let count = std::env::var("BT_FMT_TREES").map_or(4, |it| it.parse().unwrap());
    (0..count)
        .map(|index| Tree::new(batch << 32 | index))
        .collect()
}

fn spaced(trees: &[Tree], seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    trees.iter().map(|tree| tree.spaced(&mut rng)).collect()
}

#[test]
fn spacing_has_no_effect_and_neither_has_formatting_again() {
    for (batch, settings) in (0..).zip(SETTINGS) {
        let trees = trees(batch);
        let formatted = format(settings, &spaced(&trees, 1));
        assert_same(&format(settings, &spaced(&trees, 2)), &formatted);
        assert_same(&format(settings, &formatted), &formatted);
    }
}

#[test]
fn every_word_comment_string_and_angle_is_kept() {
    let trees = trees(3);
    let mut formatted = format("", &spaced(&trees, 1));
    let mut code = String::new();
    for token in trees
        .iter()
        .flat_map(|tree| &tree.tokens)
        .map(|it| it.trim())
    {
        if token.starts_with('/') {
            for line in token.lines().map(str::trim) {
                assert!(formatted.contains(line), "{line}");
                formatted = formatted.replacen(line, "", 1);
            }
        } else {
            assert!(!token.contains('"') || formatted.contains(token), "{token}");
            code += token;
        }
    }
    let words =
        |text: &str| text.replace(|it: char| it.is_whitespace() || ",{}()".contains(it), "");
    assert_same(
        &words(&formatted).replace(';', ";\n"),
        &words(&code).replace(';', ";\n"),
    );
}

#[test]
fn lines_fit_and_end_as_those_of_the_file() {
    let source = spaced(&trees(4), 1);
    let formatted = format("max_width = 80", &source);
    // A comment at the end of a line stays there.
    for line in formatted
        .lines()
        .filter(|line| !line.contains("// trailing") && !line.contains("/* short"))
    {
        assert!(
            line.chars().count() <= 80 && line == line.trim_end(),
            "{line}"
        );
    }
    let windows = |text: &str| text.replace('\n', "\r\n");
    assert_same(
        &format("max_width = 80", &windows(&source)),
        &windows(&formatted),
    );
}

#[test]
fn rustfmt_and_the_formatter_agree() {
    for (batch, settings) in (5..).zip(SETTINGS) {
        let folder = project(settings);
        let formatter = Formatter::new(folder.path(), Some("2024")).unwrap();
        let text = formatter
            .format_all(&spaced(&trees(batch), 1))
            .unwrap()
            .text;
        assert_same(&formatter.format_trees(&text).unwrap().text, &text);

        let file = folder.path().join("lib.rs");
        std::fs::write(&file, &text).unwrap();
        let mut rustfmt = std::process::Command::new("rustfmt");
        assert!(
            rustfmt
                .arg("--edition=2024")
                .arg(&file)
                .status()
                .unwrap()
                .success()
        );
        assert_same(&std::fs::read_to_string(file).unwrap(), &text);
    }
}
