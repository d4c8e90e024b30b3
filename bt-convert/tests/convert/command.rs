//! Runs `bt-convert` on files in a scratch folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub(crate) struct Outcome {
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Outcome {
    #[track_caller]
    pub(crate) fn says(&self, message: &str) -> &Self {
        assert!(
            self.stderr.contains(message),
            "expected `{message}` in: {}",
            self.stderr
        );
        self
    }

    #[track_caller]
    pub(crate) fn never_says(&self, message: &str) -> &Self {
        assert!(
            !self.stderr.contains(message),
            "did not expect `{message}` in: {}",
            self.stderr
        );
        self
    }
}

/// Runs the command as a user does, with rustfmt.
pub(crate) fn run_in(folder: &Path, arguments: &[&str]) -> Outcome {
    outcome(command(folder, arguments))
}

/// Runs the command as on a machine that has no rustfmt.
pub(crate) fn run_without_rustfmt(folder: &Path, arguments: &[&str]) -> Outcome {
    let mut command = command(folder, arguments);
    command.env("RUSTFMT", "no-such-rustfmt");
    outcome(command)
}

fn command(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bt-convert"));
    command.current_dir(folder).args(arguments);
    command
}

fn outcome(mut command: Command) -> Outcome {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome {
        code: output.status.code(),
        stdout: text(output.stdout),
        stderr: text(output.stderr).replace('\\', "/"),
    }
}

pub(crate) struct Folder(PathBuf);

impl Folder {
    /// An empty folder, which no other test may name.
    pub(crate) fn new(name: &str) -> Self {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR"))
            .join("bt-convert")
            .join(name);
        if path.exists() {
            fs::remove_dir_all(&path).unwrap();
        }
        fs::create_dir_all(&path).unwrap();
        Self(path)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.0.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub(crate) fn path(&self) -> &Path {
        &self.0
    }

    /// The names in the folder itself, sorted.
    pub(crate) fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.join(name)).unwrap()
    }

    /// Leaves out formatting, which takes far longer than converting, and the warning about that.
    pub(crate) fn run(&self, arguments: &[&str]) -> Outcome {
        let mut outcome = run_without_rustfmt(&self.0, arguments);
        let lines = outcome.stderr.split_inclusive('\n');
        outcome.stderr = lines
            .filter(|line| !line.contains("no-such-rustfmt"))
            .collect();
        outcome
    }

    #[track_caller]
    pub(crate) fn convert(&self, arguments: &[&str]) -> String {
        let outcome = self.run(arguments);
        assert_eq!(outcome.code, Some(0), "{}", outcome.stderr);
        outcome.stdout
    }

    /// Checks that the command fails with this message, and leaves its output file alone.
    #[track_caller]
    pub(crate) fn refuses(&self, arguments: &[&str], message: &str) {
        self.write("out.rs", "kept");
        let outcome = self.run(&[arguments, &["-o", "out.rs"]].concat());
        assert!(
            outcome.stderr.contains(message),
            "expected `{message}` in: {}",
            outcome.stderr
        );
        assert_eq!((outcome.code, outcome.stdout.as_str()), (Some(1), ""));
        assert_eq!(self.read("out.rs"), "kept");
    }
}

/// A format 4 file, whose content starts on line 2.
pub(crate) fn file(content: &str) -> String {
    format!("<root BTCPP_format=\"4\">\n{content}\n</root>\n")
}

pub(crate) fn tree(id: &str, node: &str) -> String {
    format!("<BehaviorTree ID=\"{id}\">{node}</BehaviorTree>")
}

pub(crate) fn call(id: &str) -> String {
    format!("<SubTree ID=\"{id}\"/>")
}
