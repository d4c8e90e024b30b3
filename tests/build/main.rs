//! Writes the trees that the tests compile but nobody types.

mod conformance;
mod guide;
mod mixed;
mod random;
mod values;
mod wide;

use std::error::Error;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::str::FromStr;
use std::{env, fs};

/// Compiling every conformance case takes minutes and over 5 GB, so CI asks for that.
const USUAL_STRIDE: NonZeroUsize = NonZeroUsize::new(47).unwrap();
/// Each random tree takes seconds to compile. The tests in `bt-compiler` interpret many more.
const USUAL_TREES: usize = 2;

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("cargo sets OUT_DIR")?);

    println!("cargo::rerun-if-changed=conformance");
    let cases = conformance::tests(
        "conformance".as_ref(),
        setting("BT_STRIDE", USUAL_STRIDE)?.get(),
    )?;
    fs::write(out.join("conformance.rs"), cases)?;

    let (seed, trees) = (setting("BT_SEED", 1)?, setting("BT_TREES", USUAL_TREES)?);
    fs::write(out.join("mixed.rs"), mixed::cases(seed, trees))?;
    let (triples, elsewhere) = random::triples(seed, trees);
    fs::write(out.join("random.rs"), triples)?;
    fs::write(out.join("elsewhere.rs"), elsewhere)?;

    fs::write(out.join("values.rs"), values::pairs(seed, trees.min(8)))?;
    fs::write(out.join("wide.rs"), wide::trees())?;

    println!("cargo::rerun-if-changed=../docs/guide.md");
    let page = fs::read_to_string("../docs/guide.md")?;
    fs::write(out.join("guide.md"), guide::as_one_example(&page))?;
    Ok(())
}

/// The attribute that hides most generated trees from clippy, which takes as long over them as the
/// compiler does, and finds the same in each.
fn lint_sample(index: usize) -> &'static str {
    if index.is_multiple_of(15) {
        ""
    } else {
        "#[cfg(not(clippy))]\n"
    }
}

fn setting<T: FromStr>(name: &str, default: T) -> Result<T, String> {
    println!("cargo::rerun-if-env-changed={name}");
    let Some(text) = env::var_os(name) else {
        return Ok(default);
    };
    let number = text.to_str().and_then(|text| text.parse().ok());
    number.ok_or_else(|| format!("{name} must be a whole number, not `{}`", text.display()))
}
