//! Counts the instructions of a tick and of a halt with callgrind, and prints them as tables.
//!
//! ```sh
//! cargo run --release -p bt-benches --bin instructions -- [WORKLOAD..]
//! ```
//!
//! The profiles stay in `target/instructions`, for `callgrind_annotate` or `KCachegrind`.

use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use bt_benches::{COUNTED_FUNCTION, Contender, Library, Workload, output_directory, workloads};

const AGENTS: u32 = 8;
const FRAMES: u32 = 10_000;

/// Makes the process one that callgrind watches: `--play CALL WORKLOAD LIBRARY`.
const PLAY: &str = "--play";

#[derive(Clone, Copy)]
enum Call {
    Tick,
    Halt,
}

impl Call {
    fn id(self) -> &'static str {
        match self {
            Self::Tick => "tick",
            Self::Halt => "halt",
        }
    }
}

fn main() -> Result<()> {
    ensure!(!cfg!(debug_assertions), "run this with `--release`");
    let arguments: Vec<String> = env::args().skip(1).collect();
    match &arguments[..] {
        [flag, call, workload, library] if flag == PLAY => play(call, workload, library),
        [] => print_tables(&workloads()),
        names => {
            let chosen: Result<Vec<_>> = names.iter().map(|name| find_workload(name)).collect();
            print_tables(&chosen?)
        }
    }
}

fn find_workload(name: &str) -> Result<Workload> {
    let names: Vec<_> = workloads().iter().map(|workload| workload.name).collect();
    let found = workloads().into_iter().find(|w| w.name == name);
    found.with_context(|| format!("`{name}` is not one of the workloads: {}", names.join(", ")))
}

fn print_tables(workloads: &[Workload]) -> Result<()> {
    println!("| Tick | bt! | by hand | ratio | target | bhv | bonsai-bt | bt!, observed |");
    println!("|---|--:|--:|--:|---|--:|--:|--:|");
    for workload in workloads {
        let mut counts = [None; Library::ALL.len()];
        let mut digests = Vec::new();
        for (slot, library) in counts.iter_mut().zip(Library::ALL) {
            if let Some(contender) = workload.contender(library) {
                let count = count(Call::Tick, workload, contender)?;
                *slot = Some(count.per_call);
                digests.push(count.digest);
            }
        }
        digests.dedup();
        ensure!(digests.len() == 1, "{}: the work differs", workload.name);

        let [Some(bt), Some(by_hand), others @ ..] = counts else {
            bail!("{} has no hand-written twin", workload.name);
        };
        let met = bt <= f64::max(by_hand * 1.05, by_hand + 2.0);
        let others = others.map(|count| count.map_or("–".to_owned(), |n| format!("{n:.1}")));
        println!(
            "| {} | {bt:.1} | {by_hand:.1} | {:.2} | {} | {} |",
            workload.name,
            bt / by_hand,
            if met { "met" } else { "**missed**" },
            others.join(" | "),
        );
    }

    println!("\n| Halt | bt! | by hand |\n|---|--:|--:|");
    for workload in workloads {
        let halting = |library| {
            workload
                .contender(library)
                .filter(|contender| contender.halt_counted.is_some())
        };
        if let (Some(bt), Some(by_hand)) = (halting(Library::Bt), halting(Library::ByHand)) {
            let bt = count(Call::Halt, workload, bt)?.per_call;
            let by_hand = count(Call::Halt, workload, by_hand)?.per_call;
            println!("| {} | {bt:.1} | {by_hand:.1} |", workload.name);
        }
    }
    Ok(())
}

struct Count {
    per_call: f64,
    /// What the process printed of its worlds.
    digest: Vec<u8>,
}

fn count(call: Call, workload: &Workload, contender: &Contender) -> Result<Count> {
    let case = [call.id(), workload.name, contender.library.id()];
    let directory = output_directory("instructions");
    fs::create_dir_all(&directory)?;
    let profile = directory.join(case.join("."));

    let output = Command::new("valgrind")
        .args(["--tool=callgrind", "--dump-instr=yes"])
        .arg(format!("--toggle-collect={COUNTED_FUNCTION}*"))
        .arg(format!("--callgrind-out-file={}", profile.display()))
        .arg(env::current_exe()?)
        .arg(PLAY)
        .args(case)
        .output()
        .context("could not run `valgrind`: is it installed?")?;
    ensure!(
        output.status.success(),
        "callgrind failed on {case:?}:\n{}",
        String::from_utf8_lossy(&output.stderr)
    );

    let total: f64 = fs::read_to_string(&profile)?
        .lines()
        .find_map(|line| line.strip_prefix("summary: ")?.parse().ok())
        .with_context(|| format!("{} has no summary", profile.display()))?;
    ensure!(total > 0.0, "{case:?} never entered `{COUNTED_FUNCTION}`");
    Ok(Count {
        per_call: total / f64::from(AGENTS * FRAMES),
        digest: output.stdout,
    })
}

fn play(call: &str, workload: &str, library: &str) -> Result<()> {
    let workload = find_workload(workload)?;
    let contender = (workload.contenders.iter())
        .find(|contender| contender.library.id() == library)
        .with_context(|| format!("{} has no contender `{library}`", workload.name))?;
    if call == Call::Tick.id() {
        // One frame of age leaves the first descent out of the cost of resuming.
        let mut crowd = contender.spawn(AGENTS, 1);
        crowd.run_counted(FRAMES.into());
        println!("{:x}", crowd.digest());
    } else if call == Call::Halt.id()
        && let Some(halt_counted) = contender.halt_counted
    {
        halt_counted(AGENTS, FRAMES.into());
    } else {
        bail!("`{library}` has no `{call}` to count");
    }
    Ok(())
}
