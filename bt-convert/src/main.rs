//! The command `bt-convert`. `bt-convert/MANUAL.md` is its manual.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use bt_convert::Converter;
use clap::Parser;

const AFTER_HELP: &str = "\
The module holds a `tree` for each BehaviorTree that the main one reaches, a struct for the
blackboard, and a stub for each custom node. It needs the crate bt-runtime and nothing else.
Standard error lists every `todo!()` to fill in, and notes where behavior differs.
Search the module for \"guessed\" to check the types and directions that the XML did not give.

To go on editing the XML, give --nodes as well as -o, and run the same command after each edit.

Exit status:
  0  The module was written or, with --check, is up to date.
  1  The tree is broken, a file could not be read or written, or --check found it out of date.
     A broken tree writes nothing.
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

    /// Let a custom node read a key that the XML does not connect to it. Repeat it for more
    #[arg(long, value_name = "NODE=KEY", value_parser = node_and_key)]
    reads: Vec<(String, String)>,

    /// Have the trees wait until this action has stopped after a halt. Repeat it for more
    #[arg(long, value_name = "NODE")]
    slow_stop: Vec<String>,

    /// Where to write the module. If what is there was edited, it is first kept as OUT.rs.bak
    /// [default: standard output]
    #[arg(short, long, value_name = "OUT.rs")]
    output: Option<PathBuf>,

    /// Keep the robot and the stubs in this file, which is created once and never rewritten
    #[arg(long, value_name = "YOURS.rs", requires = "output")]
    nodes: Option<PathBuf>,

    /// Write nothing, and fail if OUT.rs is out of date
    #[arg(long, requires = "output")]
    check: bool,
}

fn node_and_key(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('=') {
        Some((node, key)) if !node.is_empty() && !key.is_empty() && !key.contains(['{', ',']) => {
            Ok((node.to_owned(), key.to_owned()))
        }
        _ => Err("name one node and one key, as in GoalUpdated=goal"),
    }
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let mut converter = Converter::new(arguments.file);
    for folder in arguments.trees {
        converter = converter.trees(folder);
    }
    for (node, key) in arguments.reads {
        converter = converter.reads(node, key);
    }
    for node in arguments.slow_stop {
        converter = converter.slow_stop(node);
    }
    if let Some(id) = arguments.main {
        converter = converter.main(id);
    }
    if let Some(file) = arguments.nodes {
        converter = converter.nodes(file);
    }
    let report = match arguments.output {
        None => converter.print(io::stdout()),
        Some(output) if arguments.check => converter.check(output),
        Some(output) => converter.write(output),
    };
    // With standard error closed there is nowhere left to complain.
    let _ = io::stderr().write_all(report.to_string().as_bytes());
    if report.has_failed() {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    }
}
