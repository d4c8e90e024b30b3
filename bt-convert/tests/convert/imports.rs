//! The converter's modules are layers, so that each can be read knowing only those below it.

use std::fs;
use std::path::Path;

/// Lowest first.
const LAYERS: &str = "limits report xml data format script palette model include library read stubs \
    entries link types emit translate output cargo converter lib main";

fn source(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries
            .map(|entry| source(&entry.unwrap().path()))
            .collect(),
        Err(_) => fs::read_to_string(path).unwrap(),
    }
}

#[test]
fn no_module_imports_from_a_later_one() {
    let layer = |name: &str| {
        LAYERS
            .split_whitespace()
            .position(|layer| layer == name)
            .expect(name)
    };
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        for rest in source(&path).split("use crate::").skip(1) {
            let imports = rest
                .trim_start_matches('{')
                .split([':', ';', '}'])
                .next()
                .unwrap();
            for import in imports.split(", ") {
                assert!(layer(import) <= layer(name), "`{name}` imports `{import}`");
            }
        }
    }
}
