//! Turns the trace of the chip into a replay, and prints how the run ended.

use std::error::Error;
use std::io::{self, Write};
use std::pin::pin;
use std::process::ExitCode;
use std::time::Duration;
use std::{env, fs};

use bt_inspect::TraceReader;
use bt_runtime::TaskStorage;
use tank_tree::{Fill, Plant};

/// The tree is never ticked here, so it needs only the type of a plant.
enum NoPlant {}

impl Plant for NoPlant {
    async fn measure(&self) -> u8 {
        match *self {}
    }

    fn set_valve(&self, _: bool) {
        match *self {}
    }

    fn now(&self) -> Duration {
        match *self {}
    }
}

fn main() -> ExitCode {
    convert().map_or_else(
        |error| {
            eprintln!("{error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn convert() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let [input, output] = &arguments[..] else {
        return Err("usage: tank-replay TRACE PAGE".into());
    };
    let reading = pin!(TaskStorage::new());
    let trace = TraceReader::new(&Fill::<NoPlant>::new(reading)).read(&fs::read(input)?)?;
    trace
        .recorder
        .replay()
        .title("Filling the tank")
        .save(output)?;

    let mut out = io::stdout();
    writeln!(
        out,
        "{} ticks, {} gaps",
        trace.recorder.ticks(),
        trace.gaps.len()
    )?;
    for gap in &trace.gaps {
        writeln!(out, "tick {}: {gap}", gap.tick)?;
    }
    Ok(write!(out, "{}", trace.recorder.view())?)
}
