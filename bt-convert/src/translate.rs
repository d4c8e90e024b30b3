//! The stages from XML to Rust. Each imports only from those before it.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::{panic, thread};

use crate::emit::{self, Analysis, Layout, Part};
use crate::library::Library;
use crate::report::{Location, Report, Result};
use crate::stubs::{self, ExtraInput};
use crate::{entries, link, read, types};

/// What to translate.
#[derive(Clone, Debug, Default)]
pub(crate) struct Input {
    pub(crate) file: PathBuf,
    pub(crate) folders: Vec<PathBuf>,
    pub(crate) main: Option<String>,
    pub(crate) extra_inputs: Vec<ExtraInput>,
    pub(crate) slow_stops: Vec<String>,
}

pub(crate) struct Translation {
    pub(crate) module: String,
    pub(crate) parts: Vec<Part>,
    /// Every XML file that was read.
    pub(crate) files: BTreeSet<PathBuf>,
}

/// The limits allow subtrees 32 deep with 128 levels each, more than a usual stack has room for.
const STACK_BYTES: usize = 64 << 20;

pub(crate) fn translate(input: &Input, layout: Layout, report: &mut Report) -> Result<Translation> {
    thread::scope(|scope| {
        let stages = thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, || stages(input, layout, report))
            .map_err(|error| {
                Location::of_file(&input.file).error(format!("cannot start: {error}"))
            })?;
        stages
            .join()
            .unwrap_or_else(|cause| panic::resume_unwind(cause))
    })
}

fn stages(input: &Input, layout: Layout, report: &mut Report) -> Result<Translation> {
    let mut library = Library::open(&input.file, &input.folders)?;
    let mut program = read::program(&mut library, input.main.as_deref(), report)?;
    library.notes.drain(..).for_each(|note| report.add(note));
    let mut stubs = stubs::collect(&program, &input.extra_inputs, report)?;
    stubs.mark_slow_stops(&input.slow_stops, &program.source, report);
    entries::drop_wrong_types(&mut program, &mut stubs, report);
    let entries = entries::resolve(&mut program, &stubs);
    let items = link::items(&program, &stubs)?;
    let types = types::infer(&program, &stubs, &items, &entries);
    let analysis = Analysis {
        program: &program,
        stubs: &stubs,
        entries: &entries,
        items: &items,
        types: &types,
    };
    let emitted = emit::module(analysis, layout, report)?;
    Ok(Translation {
        module: emitted.module,
        parts: emitted.parts,
        files: library.paths(),
    })
}
