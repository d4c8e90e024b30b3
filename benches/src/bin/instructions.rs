//! Counts the instructions of a tick and of a halt with callgrind, and prints them as tables.
//!
//! ```sh
//! cargo run --release -p bt-benches --bin instructions -- [--check] [WORKLOAD..]
//! ```
//!
//! `--check` counts only the ticks of `bt!` and of its twin, and fails if one is past the bound.
//! The profiles stay in `target/instructions`, for `callgrind_annotate` or `KCachegrind`.

use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use bt_benches::{COUNTED_FUNCTION, Contender, Library, Summary, Workload, output_directory};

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
        [flag, names @ ..] if flag == "--check" => {
            let summary = check(&Workload::chosen(names)?)?;
            let is_within = !names.is_empty() || summary.mean() <= MAX_MEAN;
            ensure!(is_within, "the geometric mean is above {MAX_MEAN}");
            Ok(())
        }
        names => print_tables(&Workload::chosen(names)?),
    }
}

/// The workloads that miss the usual bound, each with a count that it must not pass.
/// `docs/performance.md` says why.
const KNOWN_LOSSES: [(&str, f64); 3] = [("control", 23.0), ("race", 26.0), ("for_each", 27.0)];

/// The most that the geometric mean of all workloads may be, which is what the README says.
const MAX_MEAN: f64 = 1.075;

/// The most instructions that a tick may take, given those of its twin.
fn bound(workload: &str, by_hand: f64) -> f64 {
    let known = KNOWN_LOSSES.iter().find(|(name, _)| *name == workload);
    known.map_or(f64::max(by_hand * 1.1, by_hand + 3.0), |&(_, most)| most)
}

fn check(workloads: &[Workload]) -> Result<Summary> {
    let (mut past_the_bound, mut summary) = (Vec::new(), Summary::default());
    for workload in workloads {
        let name = workload.name;
        let [Some(bt), Some(by_hand)] = count_ticks(workload, [Library::Bt, Library::ByHand])?
        else {
            bail!("{name} has no hand-written twin");
        };
        let bound = bound(name, by_hand);
        println!("{name:20} {bt:6.1}, by hand {by_hand:6.1}, at most {bound:6.1}");
        past_the_bound.extend((bt > bound).then_some(name));
        summary.add(workload, bt, by_hand);
    }
    println!("{summary}");
    ensure!(
        past_the_bound.is_empty(),
        "too many instructions in {}",
        past_the_bound.join(", ")
    );
    Ok(summary)
}

/// The mean count for each of these libraries that plays the workload.
fn count_ticks<const N: usize>(
    workload: &Workload,
    libraries: [Library; N],
) -> Result<[Option<f64>; N]> {
    let (mut counts, mut digests) = ([None; N], Vec::new());
    for (slot, library) in counts.iter_mut().zip(libraries) {
        if let Some(contender) = workload.contender(library) {
            let count = count(Call::Tick, workload, contender)?;
            *slot = Some(count.per_call);
            digests.push(count.digest);
        }
    }
    digests.dedup();
    ensure!(digests.len() == 1, "{}: the work differs", workload.name);
    Ok(counts)
}

fn print_tables(workloads: &[Workload]) -> Result<()> {
    println!("| Tick | bt! | by hand | ratio | bhv | bonsai-bt | bt!, observed |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    let mut summary = Summary::default();
    for workload in workloads {
        let [Some(bt), Some(by_hand), others @ ..] = count_ticks(workload, Library::ALL)? else {
            bail!("{} has no hand-written twin", workload.name);
        };
        let others = others.map(|count| count.map_or("–".to_owned(), |n| format!("{n:.1}")));
        println!(
            "| {} | {bt:.1} | {by_hand:.1} | {:.2} | {} |",
            workload.name,
            bt / by_hand,
            others.join(" | "),
        );
        summary.add(workload, bt, by_hand);
    }
    println!("\n{summary}");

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
    let workload = Workload::named(workload)?;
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
