//! Tests of `bt-fmt`. They need rustfmt, which comes with Rust.

mod command;
mod layout;
mod properties;
mod random;

use std::fs;

use bt_fmt::Formatter;
use tempfile::TempDir;

/// A folder with this `rustfmt.toml`.
fn project(settings: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("rustfmt.toml"), settings).unwrap();
    folder
}

/// Formats trees that have no mistakes.
fn format(settings: &str, source: &str) -> String {
    let folder = project(settings);
    let formatter = Formatter::new(folder.path(), Some("2024")).unwrap();
    let result = formatter.format_trees(source).unwrap();
    assert_eq!(result.problems, [], "{source}");
    result.text
}

/// Like `assert_eq!`, with a diff.
#[track_caller]
fn assert_same(actual: &str, expected: &str) {
    let diff = similar::TextDiff::from_lines(expected, actual);
    assert!(
        actual == expected,
        "\n{}",
        diff.unified_diff().context_radius(8)
    );
}
