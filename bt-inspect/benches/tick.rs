//! What a tick costs when it is recorded, served and watched: `cargo bench -p bt-inspect`.
//!
//! Each case ticks about 10,000 times a second, in short bursts, and each tick is timed by itself.
//! The cases take turns, so that a busy machine disturbs them alike.

#[path = "../tests/trees/mod.rs"]
mod trees;

use std::hint::black_box;
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use bt_inspect::{Inspector, Live};
use bt_runtime::prelude::*;
use serde_json::Value;
use trees::{Dice, Warehouse};

const ROUNDS: u32 = 5;
const BURSTS: u32 = 100;
const TICKS_IN_A_BURST: u32 = 100;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Case {
    Plain,
    Recorded,
    WithWallTime,
    ServedToNoViewer,
    ServedToOneViewer,
    ServedToAStalledViewer,
}

fn main() {
    let mut cases = [
        Case::Plain,
        Case::Recorded,
        Case::WithWallTime,
        Case::ServedToNoViewer,
        Case::ServedToOneViewer,
        Case::ServedToAStalledViewer,
    ]
    .map(|case| (case, Vec::new()));
    for _ in 0..ROUNDS {
        for (case, times) in &mut cases {
            measure(*case, times);
        }
    }

    println!("{:24} {:>9} {:>9} {:>9}", "", "median", "99%", "99.9%");
    for (case, mut times) in cases {
        times.sort();
        let [median, slow, slowest] =
            [500, 990, 999].map(|share| times[times.len() * share / 1000]);
        println!(
            "{:24} {median:>9.2?} {slow:>9.2?} {slowest:>9.2?}",
            format!("{case:?}")
        );
    }
}

fn measure(case: Case, times: &mut Vec<Duration>) {
    let tree = Inspector::new(Warehouse::new());
    let mut tree = match case {
        Case::Plain => return time_ticks(&mut Warehouse::new(), times),
        Case::Recorded => return time_ticks(&mut { tree }, times),
        Case::WithWallTime => return time_ticks(&mut tree.with_wall_time(), times),
        _ => tree.with_wall_time(),
    };
    let address = tree.serve(Live::new().port(0)).unwrap();
    let _stalled = (case == Case::ServedToAStalledViewer).then(|| request(address, "/"));
    let is_over = AtomicBool::new(false);
    thread::scope(|scope| {
        if case == Case::ServedToOneViewer {
            scope.spawn(|| watch(address, &is_over));
        }
        time_ticks(&mut tree, times);
        is_over.store(true, Ordering::Relaxed);
    });
}

fn time_ticks(tree: &mut impl Behavior<Dice>, times: &mut Vec<Duration>) {
    let mut dice = Dice::seeded(1);
    for _ in 0..BURSTS {
        for _ in 0..TICKS_IN_A_BURST {
            let start = Instant::now();
            black_box(tree.tick(&mut dice));
            times.push(start.elapsed());
        }
        thread::sleep(Duration::from_millis(10));
    }
}

fn request(address: SocketAddr, path: &str) -> TcpStream {
    let mut stream = TcpStream::connect(address).unwrap();
    write!(stream, "GET {path} HTTP/1.1\r\nHost: {address}\r\n\r\n").unwrap();
    stream
}

/// Asks as the page does: ten times a second, for the ticks since it last asked.
fn watch(address: SocketAddr, is_over: &AtomicBool) {
    let nodes = bt_inspect::Outline::of(&Warehouse::new()).places().count();
    let mut path = "/ticks/0/0/newest".to_owned();
    while !is_over.load(Ordering::Relaxed) {
        let mut answer = String::new();
        request(address, &path).read_to_string(&mut answer).unwrap();
        let batch: Value = serde_json::from_str(answer.split_once("\r\n\r\n").unwrap().1).unwrap();
        let session = batch["program"]["session"].as_str().unwrap();
        path = format!("/ticks/{session}/0/next/{}/{nodes}", batch["newest"]);
    }
    request(address, "/ticks/0/0/leave");
}
