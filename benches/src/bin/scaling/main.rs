//! Measures the build time, the compiler's peak memory and the code size of large trees.
//!
//! ```sh
//! cargo run -p bt-benches --bin scaling -- [RUNS]
//! ```
//!
//! Each build is made `RUNS` times (3 by default), and the quickest counts. It needs GNU `time`
//! and binutils' `size`, and leaves its programs in `target/scaling`.

mod source;

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use bt_benches::{output_directory, repository};

use crate::source::{Form, program};

const SIZES: [u32; 2] = [500, 5_000];
const CHECK: &[&str] = &["check"];
const RELEASE: &[&str] = &["build", "--release"];

fn main() -> Result<()> {
    let runs: NonZeroU32 = match &env::args().skip(1).collect::<Vec<_>>()[..] {
        [] => const { NonZeroU32::new(3).unwrap() },
        [runs] => (runs.parse()).with_context(|| format!("`{runs}` is not a number of runs"))?,
        _ => bail!("the only argument is the number of runs"),
    };

    // A tree of one node builds the dependencies, and shows what is in every program.
    let package = Package::create()?;
    let smallest = program(Form::Item, 1);
    package.build(&smallest, CHECK)?;
    package.build(&smallest, RELEASE)?;
    let base_bytes = package.code_bytes()?;

    println!("| Form | Nodes | Check | Its memory | Release | Its memory | Code |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for form in [Form::Expression, Form::Item] {
        let mut rows = Vec::new();
        for nodes in SIZES {
            let source = program(form, nodes);
            let check = package.quickest(&source, CHECK, runs)?;
            let release = package.quickest(&source, RELEASE, runs)?;
            // The program asserts the size of its tree.
            run(&mut Command::new(package.executable()))?;
            let kilobytes = (package.code_bytes()? - base_bytes) / 1e3;
            println!(
                "| {form} | {nodes} | {:.2} s | {:.0} MB | {:.2} s | {:.0} MB | {kilobytes:.1} kB |",
                check.seconds, check.megabytes, release.seconds, release.megabytes,
            );
            rows.push([check.seconds, release.seconds, kilobytes]);
        }
        let [check, release, code] = [0, 1, 2].map(|column| rows[1][column] / rows[0][column]);
        println!("| {form} | growth | {check:.1}× | | {release:.1}× | | {code:.1}× |");
    }
    Ok(())
}

struct Cost {
    seconds: f64,
    megabytes: f64,
}

/// A user's crate, with cargo's default profiles and a target directory of its own.
struct Package {
    directory: PathBuf,
}

impl Package {
    fn create() -> Result<Self> {
        let directory = std::path::absolute(output_directory("scaling"))?;
        fs::create_dir_all(directory.join("src"))?;
        // A JSON string is a TOML string too.
        let runtime = serde_json::to_string(&repository().join("bt-runtime"))?;
        let manifest = format!(
            "package = {{ name = \"tree\", edition = \"2024\" }}\n\
             dependencies.bt-runtime.path = {runtime}\n\
             [workspace]\n"
        );
        fs::write(directory.join("Cargo.toml"), manifest)?;
        fs::copy(
            repository().join("Cargo.lock"),
            directory.join("Cargo.lock"),
        )?;
        Ok(Self { directory })
    }

    fn quickest(&self, source: &str, command: &[&str], runs: NonZeroU32) -> Result<Cost> {
        let mut quickest = self.build(source, command)?;
        for _ in 1..runs.get() {
            let cost = self.build(source, command)?;
            if cost.seconds < quickest.seconds {
                quickest = cost;
            }
        }
        Ok(quickest)
    }

    fn build(&self, source: &str, command: &[&str]) -> Result<Cost> {
        // Writing the file again is what makes cargo compile it again.
        fs::write(self.directory.join("src/main.rs"), source)?;
        run(Command::new("time")
            .args(["--format=%e %M", "--output=cost", env!("CARGO")])
            .args(command)
            .arg("--target-dir=target")
            .env("CARGO_INCREMENTAL", "0")
            .current_dir(&self.directory))?;
        let report = fs::read_to_string(self.directory.join("cost"))?;
        let (seconds, kibibytes) = (report.trim().split_once(' '))
            .with_context(|| format!("`time` reported `{report}`"))?;
        Ok(Cost {
            seconds: seconds.parse()?,
            megabytes: kibibytes.parse::<f64>()? * 1024.0 / 1e6,
        })
    }

    fn executable(&self) -> PathBuf {
        self.directory.join("target/release/tree")
    }

    /// The instructions and the read-only data, which holds the jump tables.
    fn code_bytes(&self) -> Result<f64> {
        let sections = run(Command::new("size").arg("-A").arg(self.executable()))?;
        let mut bytes = 0.0;
        for line in sections.lines() {
            if let [".text" | ".rodata", size, _] = line.split_whitespace().collect::<Vec<_>>()[..]
            {
                bytes += size.parse::<f64>()?;
            }
        }
        ensure!(bytes > 0.0, "`size` found no code:\n{sections}");
        Ok(bytes)
    }
}

fn run(command: &mut Command) -> Result<String> {
    let name = command.get_program().display().to_string();
    let output =
        (command.output()).with_context(|| format!("could not run `{name}`: is it installed?"))?;
    ensure!(
        output.status.success(),
        "{command:?} failed:\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(String::from_utf8(output.stdout)?)
}
