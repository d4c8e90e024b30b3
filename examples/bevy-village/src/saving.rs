//! Hands a save to a second copy of this program, which shares nothing else with the first.

use std::env;
use std::io::{self, Read, Write};
use std::process::{Command, Stdio};

use bevy_ecs::error::Result;

use crate::snapshot::Snapshot;

pub(crate) const RESUME: &str = "--resume";

/// Returns the village as the new process left it.
pub(crate) fn resume_in_a_new_process(save: &[u8]) -> Result<Snapshot> {
    let mut process = Command::new(env::current_exe()?)
        .arg(RESUME)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    process.stdin.as_mut().ok_or("no pipe")?.write_all(save)?;
    let output = process.wait_with_output()?;
    if !output.status.success() {
        return Err(format!("the new process ended with {}", output.status).into());
    }
    Ok(postcard::from_bytes(&output.stdout)?)
}

/// The new process's side, from standard input to standard output.
///
/// No tree needs `after_restart`: the save has the clock, and all that the actions had started.
pub(crate) fn load_play_and_save(play: impl FnOnce(&Snapshot) -> Snapshot) -> Result {
    let mut save = Vec::new();
    io::stdin().read_to_end(&mut save)?;
    let end = play(&postcard::from_bytes(&save)?);
    io::stdout().write_all(&postcard::to_allocvec(&end)?)?;
    Ok(io::stdout().flush()?)
}
