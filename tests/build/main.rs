//! Writes the trees that the tests compile but nobody types.

mod conformance;

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("cargo sets OUT_DIR")?);

    println!("cargo::rerun-if-changed=conformance");
    let cases = conformance::tests("conformance".as_ref())?;
    fs::write(out.join("conformance.rs"), cases)?;
    Ok(())
}
