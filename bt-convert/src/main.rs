//! Translates a BehaviorTree.CPP or Groot XML file into a Rust module that uses `bt!`.
//!
//! [`convert`] lists the stages. `docs/convert.md` is the manual.

mod emit;
mod library;
mod limits;
mod link;
mod model;
mod palette;
mod read;
mod report;
mod script;
mod stubs;
mod types;
mod xml;

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use crate::library::Library;
use crate::report::{Location, Report, Result};

const AFTER_HELP: &str = "\
The module holds a `tree` for each BehaviorTree that the main one reaches, a struct for the
blackboard, and a stub for each custom node. It needs the crate bt-runtime and nothing else.
Standard error lists every `todo!()` to fill in, and notes where behavior differs.
Search the module for \"guessed\" to check the types and directions that the XML did not give.

Exit status:
  0  The module was written.
  1  The tree is broken, or a file could not be read or written. A broken tree writes nothing.
  2  The command line is wrong.";

/// Translates a BehaviorTree.CPP or Groot XML file (format 3 or 4) into a Rust module for bt!
#[derive(Parser)]
#[command(version, after_help = AFTER_HELP)]
struct Arguments {
    /// The XML file
    file: PathBuf,

    /// A folder with subtrees that FILE does not include, or with palettes. Repeat it for more:
    /// the first whose own files define the ID wins
    #[arg(long, value_name = "DIR")]
    trees: Vec<PathBuf>,

    /// The tree to convert [default: the file's main tree, or else all of its trees]
    #[arg(long, value_name = "ID")]
    main: Option<String>,

    /// Where to write the module, replacing what is there [default: standard output]
    #[arg(short, long, value_name = "OUT.rs")]
    output: Option<PathBuf>,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let mut report = Report::default();
    let outcome = convert(&arguments, &mut report);
    let status = match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            report.add(error);
            ExitCode::FAILURE
        }
    };
    // With standard error closed there is nowhere left to complain.
    let _ = io::stderr().write_all(report.to_string().as_bytes());
    status
}

fn convert(arguments: &Arguments, report: &mut Report) -> Result<()> {
    let mut library = Library::open(&arguments.file, &arguments.trees)?;
    let program = read::program(&mut library, arguments.main.as_deref(), report)?;
    let stubs = stubs::collect(&program)?;
    let items = link::items(&program, &stubs)?;
    let types = types::infer(&program, &stubs, &items);
    let module = emit::module(&program, &stubs, &items, &types, report)?;
    write(&module, arguments, &library)
}

fn write(module: &str, arguments: &Arguments, library: &Library) -> Result<()> {
    let Some(path) = &arguments.output else {
        return match io::stdout().write_all(module.as_bytes()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                let at = Location::of_file(&arguments.file);
                Err(at.error(format!("cannot print the module: {error}")))
            }
            _ => Ok(()),
        };
    };
    let at = Location::of_file(path);
    if library.has_read(path) {
        return Err(at.error("the output would overwrite an XML file that is being converted"));
    }
    fs::write(path, module).map_err(|error| at.error(format!("cannot write the module: {error}")))
}
