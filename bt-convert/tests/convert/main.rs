//! Tests of the command, and of the modules that it writes.
//!
//! `../cases` holds XML files beside their converted modules. `snapshots` checks that the modules
//! are what the command prints today, and the other tests compile and run them.

mod again;
mod build_script;
mod command;
mod errors;
mod files;
mod format3;
mod formatting;
mod imports;
mod models;
mod nodes;
mod notes;
mod ports;
mod robot;
mod scripts;
mod snapshots;
mod stopping;
mod subtrees;
