//! The ways to depend on `bt-runtime`.

use std::fs;
use std::process::Command;

use crate::user::{check, checkout, fresh, output, quoted, run};

const PROGRAM: &str = r#"
#![deny(warnings)]
use bt_runtime::prelude::*;

bt! {
    tree Count(limit: u32) for u32 {
        action(|n| { *n += 1; if *n < self.limit { Status::Running } else { Status::Success } })
    }
}

fn main() {
    let mut tree = bt! { for u32 { sequence < cond(|n| *n == 0), subtree(Count::new(2)) > } };
    let mut n = 0;
    print!("{:?}", [(); 3].map(|()| tree.tick(&mut n)));
}
"#;

const PRINTED: &str = "[Running, Success, Failure]";

/// Runs the program with the dependency under its own name, and under another.
fn assert_works(name: &str, source: &str, patch: &str) {
    let plain = format!("bt-runtime = {{ {source} }}\n{patch}");
    assert_eq!(run(name, &plain, PROGRAM), PRINTED);

    let renamed = format!("trees = {{ package = 'bt-runtime', {source} }}\n{patch}");
    let program = PROGRAM.replace("bt_runtime", "trees");
    assert_eq!(run(name, &renamed, &program), PRINTED);
}

#[test]
#[ignore = "builds a crate of its own"]
fn from_a_git_url() {
    // A repository of its own holds the files as they are now, committed or not.
    let origin = fresh("origin.git");
    let git = |arguments: &str| {
        let mut git = Command::new("git");
        git.arg("--git-dir").arg(&origin).current_dir(checkout());
        git.args([
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.invalid",
        ]);
        output(git.args(arguments.split(' ')));
    };
    git("init --bare");
    git("--work-tree=. add --all");
    git("--work-tree=. commit --no-gpg-sign --message=snapshot");

    assert_works(
        "from-git",
        &format!("git = 'file://{}'", origin.display()),
        "",
    );
}

#[test]
#[ignore = "builds a crate of its own"]
fn from_the_output_of_cargo_package() {
    let target = fresh("packaged");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(
        "package --allow-dirty --no-verify -p bt-common -p bt-compiler -p bt-macros -p bt-runtime"
            .split(' '),
    );
    output(
        cargo
            .arg("--target-dir")
            .arg(&target)
            .current_dir(checkout()),
    );

    let unpacked = tempfile::tempdir().unwrap();
    let packages = ["bt-common", "bt-compiler", "bt-macros", "bt-runtime"];
    let [common, compiler, macros, runtime] = packages.map(|name| {
        let name = format!("{name}-{}", env!("CARGO_PKG_VERSION"));
        let archive = target.join(format!("package/{name}.crate"));
        output(
            Command::new("tar")
                .arg("-xzf")
                .arg(archive)
                .current_dir(&unpacked),
        );
        let root = unpacked.path().join(name);
        for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
            let [packed, original] =
                [&root, checkout()].map(|root| fs::read(root.join(licence)).unwrap());
            assert_eq!(packed, original);
        }
        assert!(root.join("README.md").is_file());
        quoted(&root)
    });

    let patch = format!(
        "[patch.crates-io]\nbt-common.path = {common}\nbt-compiler.path = {compiler}\nbt-macros.path = {macros}"
    );
    assert_works("from-package", &format!("path = {runtime}"), &patch);
}

#[test]
#[ignore = "builds a crate of its own"]
fn a_derive_of_serde_asks_for_the_feature() {
    let runtime = quoted(&checkout().join("bt-runtime"));
    let dependencies = format!("bt-runtime = {{ path = {runtime} }}");
    let derived = |attribute| PROGRAM.replace("tree Count", &format!("#[{attribute}] tree Count"));

    let off = derived("cfg_attr(any(), derive(serde::Serialize))");
    assert_eq!(run("unsaved", &dependencies, &off), PRINTED);

    let on = derived("derive(serde::Serialize, serde::Deserialize)");
    let errors = check("unsaved", &dependencies, &on);
    assert!(
        errors.contains("saving a tree needs the feature `serde`")
            && errors.contains("1 previous error"),
        "{errors}"
    );
}
