//! A user's crate in a temporary directory.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub(crate) fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A place under the checkout's `target`, which `cargo clean` clears.
pub(crate) fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

/// An empty directory at [`scratch`].
pub(crate) fn fresh(name: &str) -> PathBuf {
    let directory = scratch(name);
    if directory.exists() {
        fs::remove_dir_all(&directory).unwrap();
    }
    fs::create_dir_all(&directory).unwrap();
    directory
}

/// A path as a TOML string.
pub(crate) fn quoted(path: &Path) -> String {
    format!("'{}'", path.display())
}

/// What a command prints. It must succeed.
pub(crate) fn output(command: &mut Command) -> String {
    let output = command
        .output()
        .unwrap_or_else(|error| panic!("{command:?}: {error}"));
    // An error quotes its source line, and a generated line is very long.
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.success(),
        "{command:?}: {}\n{errors:.8000}",
        output.status
    );
    String::from_utf8(output.stdout).unwrap()
}

/// Builds and runs a program, and gives what it prints. `dependencies` ends its manifest.
pub(crate) fn run(name: &str, dependencies: &str, main: &str) -> String {
    let (mut cargo, _directory) = cargo_for(name, dependencies, main);
    output(cargo.args(["run", "--quiet"]))
}

/// What `cargo check` says of a program, with a line for each message.
pub(crate) fn check(name: &str, dependencies: &str, main: &str) -> String {
    messages("check", name, dependencies, main)
}

/// The same for `cargo build`.
pub(crate) fn build(name: &str, dependencies: &str, main: &str) -> String {
    messages("build", name, dependencies, main)
}

fn messages(command: &str, name: &str, dependencies: &str, main: &str) -> String {
    let (mut cargo, _directory) = cargo_for(name, dependencies, main);
    let output = cargo
        .args([command, "--quiet", "--message-format=short"])
        .output();
    String::from_utf8(output.unwrap().stderr).unwrap()
}

/// Writes a crate, which lasts as long as the directory does.
fn cargo_for(name: &str, dependencies: &str, main: &str) -> (Command, tempfile::TempDir) {
    let directory = tempfile::tempdir().unwrap();
    let root = directory.path();
    let manifest = format!(
        "[package]\nname = '{name}'\nedition = '2024'\n[workspace]\n[dependencies]\n{dependencies}"
    );
    fs::write(root.join("Cargo.toml"), manifest).unwrap();
    // The same versions of the macro's dependencies are already downloaded.
    fs::copy(checkout().join("Cargo.lock"), root.join("Cargo.lock")).unwrap();
    fs::create_dir(root.join("src")).unwrap();
    fs::write(root.join("src/main.rs"), main).unwrap();

    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(root);
    // All such crates share trybuild's target directory, so that the macro is built once.
    cargo.env("CARGO_TARGET_DIR", scratch("../tests/trybuild"));
    cargo.env("CARGO_INCREMENTAL", "0");
    (cargo, directory)
}
