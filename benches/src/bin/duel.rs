//! Times `bt!` against its hand-written twin, on a machine that may be busy.
//!
//! ```sh
//! cargo run --release -p bt-benches --bin duel -- [WORKLOAD..]
//! ```
//!
//! The two take turns at short batches of the same ticks. Noise only ever adds time, so each batch
//! is played several times and counts with its quickest.

use std::env;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use bt_benches::{Library, Summary, Workload};

/// Together they are too long for a branch predictor to learn by heart.
const BATCHES: usize = 50;
const FRAMES: u32 = 20_000;
const ROUNDS: usize = 40;

fn main() -> Result<()> {
    ensure!(!cfg!(debug_assertions), "run this with `--release`");
    let names: Vec<String> = env::args().skip(1).collect();
    let workloads = Workload::chosen(&names)?;
    println!("| Nanoseconds | bt! | by hand | ratio |\n|---|--:|--:|--:|");
    let mut summary = Summary::default();
    for workload in workloads {
        let [bt, by_hand] = duel(&workload)?;
        let (name, ratio) = (workload.name, bt / by_hand);
        println!("| {name} | {bt:.2} | {by_hand:.2} | {ratio:.2} |");
        summary.add(&workload, bt, by_hand);
    }
    println!("\n{summary}");
    Ok(())
}

/// The nanoseconds per frame of the tree and of its twin.
fn duel(workload: &Workload) -> Result<[f64; 2]> {
    let spawn = |library| {
        let contender = workload.contender(library).context("it has no twin")?;
        anyhow::Ok(contender.spawn(1, 1))
    };
    let mut quickest = [[Duration::MAX; 2]; BATCHES];
    for _ in 0..ROUNDS {
        let mut crowds = [spawn(Library::Bt)?, spawn(Library::ByHand)?];
        for batch in &mut quickest {
            for (crowd, quickest) in crowds.iter_mut().zip(batch) {
                let start = Instant::now();
                crowd.run(FRAMES.into());
                *quickest = start.elapsed().min(*quickest);
            }
        }
        let [bt, by_hand] = crowds.map(|crowd| crowd.digest());
        ensure!(bt == by_hand, "{}: the work differs", workload.name);
    }
    let frames = f64::from(u32::try_from(BATCHES)? * FRAMES);
    Ok([0, 1].map(|side| {
        let total: Duration = quickest.iter().map(|batch| batch[side]).sum();
        total.as_secs_f64() * 1e9 / frames
    }))
}
