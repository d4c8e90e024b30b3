//! The command, run as a user would.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::project;

const UNTIDY: &str = "fn  f() {\n    bt!{cond(|r|r.ok)}\n}\n";
const TIDY: &str = "fn  f() {\n    bt! { cond(|r| r.ok) }\n}\n";

/// The exit status, standard output and standard error.
fn run(folder: &Path, arguments: &[&str], input: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bt-fmt"));
    command.args(arguments).current_dir(folder);
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(input.as_bytes())
        .unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (
        output.status.code().unwrap(),
        text(output.stdout),
        text(output.stderr),
    )
}

fn write(folder: &Path, name: &str, text: &str) {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

fn read(folder: &Path, name: &str) -> String {
    fs::read_to_string(folder.join(name)).unwrap()
}

#[test]
fn a_folder_is_checked_and_then_formatted() {
    let folder = project("");
    let folder = folder.path();
    let others = ["target/a.rs", ".git/a.rs", "a.txt", "target/CACHEDIR.TAG"];
    for name in others.iter().chain(&["src/a.rs", "narrow/a.rs"]) {
        write(folder, name, UNTIDY);
    }
    write(
        folder,
        "narrow/rustfmt.toml",
        "max_width = 24\nuse_small_heuristics = \"Max\"",
    );

    let (status, diff, _) = run(folder, &["--check", "src"], "");
    assert_eq!((status, read(folder, "src/a.rs").as_str()), (1, UNTIDY));
    assert!(
        diff.contains("-    bt!{cond(|r|r.ok)}\n+    bt! { cond(|r| r.ok) }\n"),
        "{diff}"
    );

    let silence = (0, String::new(), String::new());
    assert_eq!(run(folder, &["."], ""), silence);
    assert_eq!(read(folder, "src/a.rs"), TIDY);
    assert_eq!(
        read(folder, "narrow/a.rs"),
        "fn  f() {\n    bt! {\n        cond(|r| r.ok)\n    }\n}\n"
    );
    assert!(others.iter().all(|name| read(folder, name) == UNTIDY));
    assert_eq!(run(folder, &["--check", "."], ""), silence);
}

#[test]
fn standard_input_goes_to_standard_output() {
    let folder = project("");
    assert_eq!(
        run(folder.path(), &[], UNTIDY),
        (0, TIDY.into(), String::new())
    );
    let all = TIDY.replace("fn  f", "fn f");
    assert_eq!(run(folder.path(), &["--rustfmt"], UNTIDY).1, all);
    let windows = |text: &str| text.replace('\n', "\r\n");
    assert_eq!(
        run(folder.path(), &["--rustfmt"], &windows(UNTIDY)).1,
        windows(&all)
    );

    let (status, output, message) = run(folder.path(), &["--rustfmt"], "fn f() { let }");
    assert_eq!((status, output.as_str()), (1, ""));
    assert!(message.contains("rustfmt failed"), "{message}");
}

#[test]
fn a_byte_order_mark_is_kept() {
    let (folder, marked) = (project(""), |text: &str| format!("\u{feff}{text}"));
    assert_eq!(run(folder.path(), &[], &marked(UNTIDY)).1, marked(TIDY));
    let all = run(folder.path(), &["--rustfmt"], &marked(UNTIDY)).1;
    assert_eq!(all, marked(&TIDY.replace("fn  f", "fn f")));
}

#[test]
#[cfg(unix)]
fn a_relative_rustfmt_is_found_and_a_closed_pipe_is_no_error() {
    let folder = project("");
    let folder = folder.path();
    write(folder, "src/a.rs", UNTIDY);
    // rustup's proxy goes by the name that it is called with.
    let rustfmt = std::env::split_paths(&std::env::var_os("PATH").unwrap())
        .map(|folder| folder.join("rustfmt"))
        .find(|path| path.exists());
    std::os::unix::fs::symlink(rustfmt.unwrap(), folder.join("rustfmt")).unwrap();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Command::new(env!("CARGO_BIN_EXE_bt-fmt"))
        .args(["--check", "src"])
        .env("RUSTFMT", "./rustfmt")
        .current_dir(folder)
        .stdout(writer)
        .output()
        .unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), message.as_str()), (Some(1), ""));
}

#[test]
fn the_edition_is_that_of_the_package() {
    let folder = project("");
    let folder = folder.path();
    write(
        folder,
        "Cargo.toml",
        "[workspace.package]\nedition = \"2021\"",
    );
    write(
        folder,
        "old/Cargo.toml",
        "[package]\nedition.workspace = true",
    );
    // The style of 2024 sorts numbers by their value.
    let (old, new) = ("use a::{u16, u8};\n", "use a::{u8, u16};\n");
    assert_eq!(run(&folder.join("old"), &["--rustfmt"], new).1, old);
    assert_eq!(
        run(&folder.join("old"), &["--rustfmt", "--edition=2024"], old).1,
        new
    );
}

#[test]
fn a_tree_that_does_not_parse_is_left_with_a_message_at_its_line() {
    let folder = project("");
    let folder = folder.path();
    let too_deep = format!(
        "bt!{{\n{}success{}}}",
        "inverter{".repeat(300),
        "}".repeat(300)
    );
    for broken in [
        "bt!{sequence{\nsuccess failure}}",
        "bt!{sequence{\ncond(|r| r.)}}",
        "bt!{sequence{\ncond(a,,b)}}",
        "bt!{subtree(bt!{\nsequence<success})}",
        &too_deep,
    ] {
        write(
            folder,
            "a.rs",
            &format!("bt!{{tree A for B{{success}}}}\n{broken}"),
        );
        let (status, _, message) = run(folder, &["a.rs"], "");
        assert_eq!(
            read(folder, "a.rs"),
            format!("bt! {{\n    tree A for B {{\n        success\n    }}\n}}\n{broken}")
        );
        assert!(
            status == 1 && message.starts_with("a.rs:7:"),
            "{broken}: {message}"
        );
    }
}

#[test]
fn rust_that_only_rustfmt_refuses_spoils_no_other_tree() {
    let broken = "bt!{switch(mode){A B=>success}}\n";
    let (status, output, message) = run(project("").path(), &[], &format!("{UNTIDY}{broken}"));
    assert_eq!((status, output), (1, format!("{TIDY}{broken}")));
    assert!(message.starts_with("<stdin>:4:"), "{message}");
}

#[test]
fn a_bad_file_does_not_stop_the_others() {
    let folder = project("");
    let folder = folder.path();
    fs::write(folder.join("a.rs"), b"// Latin-1:\n// \xe9").unwrap();
    write(folder, "b.rs", "bt!{success}\n\"");
    write(folder, "c.rs", UNTIDY);
    let (status, _, message) = run(folder, &["a.rs", "b.rs", "missing.rs", "c.rs"], "");
    assert_eq!((status, read(folder, "c.rs").as_str()), (1, TIDY));
    assert!(
        [
            "a.rs: error: line 2 is not UTF-8",
            "b.rs:2:1: error",
            "missing.rs"
        ]
        .iter()
        .all(|it| message.contains(it)),
        "{message}"
    );
}

#[test]
#[cfg(unix)]
fn links_owners_and_permissions_are_kept() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};

    let folder = project("");
    let folder = folder.path();
    for (name, mode) in [("a.rs", 0o754), ("locked.rs", 0o444)] {
        write(folder, name, UNTIDY);
        fs::set_permissions(folder.join(name), fs::Permissions::from_mode(mode)).unwrap();
    }
    // Only root can give a file away. For other users it stays their own.
    let _ = chown(folder.join("a.rs"), Some(1234), None);
    let owner = || fs::metadata(folder.join("a.rs")).unwrap().uid();
    let old_owner = owner();
    symlink("a.rs", folder.join("link.rs")).unwrap();
    assert_eq!(
        run(folder, &["link.rs", "locked.rs"], "").2,
        "locked.rs: error: the file is read-only\n"
    );
    assert_eq!(
        (read(folder, "a.rs"), read(folder, "locked.rs")),
        (TIDY.into(), UNTIDY.into())
    );
    assert_eq!(
        fs::metadata(folder.join("a.rs"))
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o754
    );
    assert_eq!(owner(), old_owner);
}
