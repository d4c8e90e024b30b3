//! Measures the build time, the compiler's peak memory and the code size of large trees.
//!
//! ```sh
//! cargo run -p bt-benches --bin scaling -- [RUNS [SMALL LARGE]]
//! cargo run -p bt-benches --bin scaling -- split    # the character, flat and in inline trees
//! cargo run -p bt-benches --bin scaling -- shapes   # many values, and many inline trees
//! ```
//!
//! Each build is made `RUNS` times (3), with trees of `SMALL` (500) and `LARGE` (5000) nodes, in
//! turns, and the quickest counts. Times are CPU time, which a busy machine changes least. It needs
//! GNU `time`, `timeout` and `size`, and leaves its last program in `target/scaling`.

mod shapes;
mod source;
mod split;

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::process::{Command, Output};
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use bt_benches::{output_directory, repository};

use crate::source::{Form, program};

const CHECK: &[&str] = &["check"];
const RELEASE: &[&str] = &["build", "--release"];

/// A build is given up after this long.
const LIMIT_SECONDS: u32 = 600;
/// The exit code of `timeout` when it has ended its command.
const TIMED_OUT: i32 = 124;

fn main() -> Result<()> {
    if env::args().skip(1).eq(["split"]) {
        return split::compare(&Package::create()?);
    }
    if env::args().skip(1).eq(["shapes"]) {
        return shapes::compare(&Package::create()?);
    }
    let numbers = env::args().skip(1).map(|text| {
        let number = text.parse().map(NonZeroU32::get);
        number.with_context(|| format!("`{text}` is not a positive number"))
    });
    let (runs, sizes) = match numbers.collect::<Result<Vec<_>>>()?[..] {
        [] => (3, [500, 5_000]),
        [runs] => (runs, [500, 5_000]),
        [runs, small, large] => (runs, [small, large]),
        _ => bail!("the arguments are [RUNS [SMALL LARGE]]"),
    };

    // A tree of one node builds the dependencies, and shows what is in every program.
    let package = Package::create()?;
    let smallest = package.build(&program(Form::Item, 1), RELEASE)?;
    let base = (smallest.context("the dependencies took too long to build")?).code_bytes;

    println!("| Form | Nodes | Check, s | Check, MB | Release, s | Release, MB | Code, kB |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for form in [Form::Item, Form::Expression] {
        let programs = sizes.map(|nodes| program(form, nodes));
        let checks = package.quickest_in_turns(&programs, CHECK, runs)?;
        let releases = package.quickest_in_turns(&programs, RELEASE, runs)?;
        let rows = [0, 1].map(|size| {
            let [check, release] = [checks, releases].map(|costs| Some(costs?[size]));
            columns(check, release, base)
        });
        for (nodes, row) in sizes.into_iter().zip(rows) {
            let cells = row.map(|cell| match cell {
                Some(figure) if figure < 10.0 => format!("{figure:.2}"),
                Some(figure) => format!("{figure:.0}"),
                None => "gave up".to_owned(),
            });
            println!("| {form} | {nodes} | {} |", cells.join(" | "));
        }
        let growth: Vec<_> = (rows[0].into_iter().zip(rows[1]))
            .map(|(small, large)| match small.zip(large) {
                Some((small, large)) => format!("{:.1}×", large / small),
                None => "–".to_owned(),
            })
            .collect();
        println!("| {form} | growth | {} |", growth.join(" | "));
    }
    Ok(())
}

/// `None` stands for a build that was given up.
fn columns(check: Option<Cost>, release: Option<Cost>, base_bytes: f64) -> [Option<f64>; 5] {
    [
        check.map(|cost| cost.seconds),
        check.map(|cost| cost.megabytes),
        release.map(|cost| cost.seconds),
        release.map(|cost| cost.megabytes),
        release.map(|cost| (cost.code_bytes - base_bytes) / 1e3),
    ]
}

#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    megabytes: f64,
    /// The size of the program, after a release build. Otherwise 0.
    code_bytes: f64,
}

impl Cost {
    const ENDLESS: Self = Self {
        seconds: f64::INFINITY,
        megabytes: 0.0,
        code_bytes: 0.0,
    };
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

    /// The programs take turns, so that all meet the same noise. `None` if a build was given up.
    fn quickest_in_turns<const N: usize>(
        &self,
        programs: &[String; N],
        command: &[&str],
        runs: u32,
    ) -> Result<Option<[Cost; N]>> {
        // The dependencies are built first, and do not count.
        self.build("fn main() {}", command)?;
        let mut quickest = [Cost::ENDLESS; N];
        for _ in 0..runs {
            for (best, program) in quickest.iter_mut().zip(programs) {
                match self.build(program, command)? {
                    Some(cost) if cost.seconds < best.seconds => *best = cost,
                    Some(_) => {}
                    None => return Ok(None),
                }
            }
        }
        Ok(Some(quickest))
    }

    /// A build that must succeed.
    fn build(&self, source: &str, command: &[&str]) -> Result<Option<Cost>> {
        let Some((output, mut cost)) = self.run_cargo(source, command)? else {
            return Ok(None);
        };
        stdout_of(output)?;
        if command == RELEASE {
            // The program may assert the size of its tree.
            stdout_of(run(&mut Command::new(self.executable()))?)?;
            cost.code_bytes = self.code_bytes()?;
        }
        Ok(Some(cost))
    }

    fn run_cargo(&self, source: &str, command: &[&str]) -> Result<Option<(Output, Cost)>> {
        // Writing the file again is what makes cargo compile it again.
        fs::write(self.directory.join("src/main.rs"), source)?;
        let output = run(Command::new("timeout")
            .arg(LIMIT_SECONDS.to_string())
            .args([
                "time",
                "--quiet",
                "--format=%U %S %M",
                "--output=cost",
                env!("CARGO"),
            ])
            .args(command)
            .arg("--target-dir=target")
            .env("CARGO_INCREMENTAL", "0")
            .current_dir(&self.directory))?;
        if output.status.code() == Some(TIMED_OUT) {
            return Ok(None);
        }

        let report = fs::read_to_string(self.directory.join("cost"))?;
        let figures = report.split_whitespace().map(str::parse);
        let [user, system, kibibytes] = figures.collect::<Result<Vec<f64>, _>>()?[..] else {
            bail!("`time` reported `{report}`");
        };
        let cost = Cost {
            seconds: user + system,
            megabytes: kibibytes * 1024.0 / 1e6,
            code_bytes: 0.0,
        };
        Ok(Some((output, cost)))
    }

    fn executable(&self) -> PathBuf {
        self.directory.join("target/release/tree")
    }

    /// The instructions and the read-only data, which holds the jump tables.
    fn code_bytes(&self) -> Result<f64> {
        let sections = stdout_of(run(Command::new("size").arg("-A").arg(self.executable()))?)?;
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

fn run(command: &mut Command) -> Result<Output> {
    let name = command.get_program().display().to_string();
    (command.output()).with_context(|| format!("could not run `{name}`: is it installed?"))
}

fn stdout_of(output: Output) -> Result<String> {
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{}\n{errors}", output.status);
    Ok(String::from_utf8(output.stdout)?)
}
