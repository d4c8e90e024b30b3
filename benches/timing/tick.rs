//! Times every workload. One iteration is one frame: a step and a tick for each agent.

use std::env;
use std::time::{Duration, Instant};

use bt_benches::{Library, Workload, workloads};
use criterion::{Criterion, SamplingMode, Throughput};

/// Set this to also time the largest crowd with bhv and bonsai-bt, which need gigabytes for it.
const LARGE_PEERS: &str = "BT_BENCH_LARGE_PEERS";
const LARGE: u32 = 1_000_000;

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2))
        .sample_size(30)
        .nresamples(10_000)
        .configure_from_args();
    for workload in workloads() {
        for &agents in workload.crowds {
            // `cargo test --benches` only checks that this runs, and does so without optimising.
            if agents == 1 || !cfg!(debug_assertions) {
                time(&mut criterion, &workload, agents);
            }
        }
    }
    criterion.final_summary();
}

fn time(criterion: &mut Criterion, workload: &Workload, agents: u32) {
    let mut group = criterion.benchmark_group(workload.group(agents));
    group.throughput(Throughput::Elements(agents.into()));
    group.sampling_mode(SamplingMode::Flat);
    if agents >= LARGE {
        group.sample_size(10);
    }

    // Long enough for the agents of a crowd to drift apart, and for one alone to meet everything.
    let age = if agents == 1 { 100_000 } else { 200 };
    let mut first_digest = None;
    for contender in &workload.contenders {
        let wanted = match contender.library {
            Library::Bt | Library::ByHand => true,
            Library::Bhv | Library::Bonsai => agents < LARGE || env::var_os(LARGE_PEERS).is_some(),
            Library::Observed => agents == 1,
        };
        if !wanted {
            continue;
        }
        // Spawned on first use, so that a filter on the command line skips it.
        let mut crowd = None;
        group.bench_function(contender.library.id(), |bencher| {
            let crowd = crowd.get_or_insert_with(|| {
                let crowd = contender.spawn(agents, age);
                let digest = crowd.digest();
                assert_eq!(
                    digest,
                    *first_digest.get_or_insert(digest),
                    "the work differs"
                );
                crowd
            });
            bencher.iter_custom(|frames| {
                let start = Instant::now();
                crowd.run(frames);
                start.elapsed()
            });
        });
    }
    group.finish();
}
