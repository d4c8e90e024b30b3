//! Prints the memory that one tree of each workload takes, and how often a tick allocates.
//!
//! ```sh
//! cargo run --release -p bt-benches --bin memory
//! ```

use bt_benches::{Contender, Library, workloads};

const AGENTS: u32 = 100;
const FRAMES: u32 = 1_000;

fn main() {
    println!("| Bytes per tree | bt! | by hand | bhv | bonsai-bt | World |");
    println!("|---|--:|--:|--:|--:|--:|");
    for workload in workloads() {
        let cells = [Library::Bt, Library::ByHand, Library::Bhv, Library::Bonsai]
            .map(|library| workload.contender(library).map_or("–".to_owned(), describe));
        let world = workload.contenders[0].world_bytes;
        println!("| {} | {} | {world} |", workload.name, cells.join(" | "));
    }
}

fn describe(contender: &Contender) -> String {
    // The difference between two crowds is free of the box that holds a crowd.
    let held = |agents| {
        let mut crowd = None;
        let heap = allocation_counter::measure(|| {
            crowd = Some(contender.spawn(agents, FRAMES.into()));
        });
        heap.bytes_current.unsigned_abs()
    };
    let agent = (held(AGENTS) - held(0)) / u64::from(AGENTS);
    let tree = agent - contender.world_bytes as u64;

    let mut crowd = contender.spawn(AGENTS, FRAMES.into());
    let allocations = allocation_counter::measure(|| crowd.run(FRAMES.into())).count_total;
    if allocations == 0 {
        return tree.to_string();
    }
    #[expect(clippy::cast_precision_loss, reason = "the count is far below 2^52")]
    let per_tick = allocations as f64 / f64::from(AGENTS * FRAMES);
    format!("{tree}, and {per_tick:.1} allocations per tick")
}
