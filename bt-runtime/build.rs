//! Tells the crate how it is optimized, which no built-in `cfg` does.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(optimized, optimized_for_size)");
    let level = std::env::var("OPT_LEVEL").unwrap_or_default();
    if level != "0" {
        println!("cargo::rustc-cfg=optimized");
    }
    if level == "s" || level == "z" {
        println!("cargo::rustc-cfg=optimized_for_size");
    }
}
