//! No modules of the compiler or the runtime import each other in a circle, so each can be read
//! knowing only those that it imports. That holds among the files and folders inside each folder.
//! A file may also use what a `mod.rs` above it defines, such as the `Emitter` that it adds methods to.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use syn::visit::{self, Visit};

type Names = Vec<String>;

#[derive(Default)]
struct Imports {
    /// The module that is being read.
    at: Names,
    modules: BTreeSet<Names>,
    /// Each module with a path that it names, from the root of the crate.
    named: Vec<(Names, Names)>,
    /// The path of each name that `lib.rs` imports, which others can then take from `crate`.
    exported: BTreeMap<String, Names>,
}

impl Imports {
    fn read(&mut self, path: &Path) {
        if path.is_file() {
            return self.visit_file(&syn::parse_file(&fs::read_to_string(path).unwrap()).unwrap());
        }
        for entry in fs::read_dir(path).unwrap() {
            let (path, depth) = (entry.unwrap().path(), self.at.len());
            match path.file_stem().unwrap().to_str().unwrap() {
                _ if path.extension().is_some_and(|it| it != "rs") => continue,
                "tests" => continue,
                "lib" | "mod" => {}
                name => self.at.push(name.into()),
            }
            self.modules.insert(self.at.clone());
            self.read(&path);
            self.at.truncate(depth);
        }
    }

    fn note(&mut self, path: &[String]) {
        let start = match path[0].as_str() {
            "crate" => &[],
            "super" => &self.at[..self.at.len() - 1],
            _ if self.at.is_empty() => {
                let path: Names = path.iter().filter(|it| *it != "self").cloned().collect();
                return self.exported.extend(path.last().cloned().zip(Some(path)));
            }
            _ => return,
        };
        self.named
            .push((self.at.clone(), [start, &path[1..]].concat()));
    }

    fn note_use(&mut self, before: &[String], tree: &syn::UseTree) {
        let then = |name: &syn::Ident| [before, &[name.to_string()]].concat();
        match tree {
            syn::UseTree::Path(path) => self.note_use(&then(&path.ident), &path.tree),
            syn::UseTree::Name(name) => self.note(&then(&name.ident)),
            syn::UseTree::Rename(name) => self.note(&then(&name.ident)),
            syn::UseTree::Glob(_) => self.note(before),
            syn::UseTree::Group(group) => {
                for item in &group.items {
                    self.note_use(before, item);
                }
            }
        }
    }

    /// Each import, as the two modules of one folder at which its ends part.
    fn between_siblings(&self) -> BTreeSet<(String, String)> {
        let siblings = self.named.iter().filter_map(|(from, to)| {
            let exported = to.first().and_then(|name| self.exported.get(name));
            let to = exported.filter(|_| to.len() == 1).unwrap_or(to);
            let fork = from.iter().zip(to).position(|(from, to)| from != to)?;
            let (from, to) = (&from[..=fork], &to[..=fork]);
            (self.modules.contains(to)).then(|| (from.join("::"), to.join("::")))
        });
        siblings.collect()
    }
}

impl Visit<'_> for Imports {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.note_use(&[], &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let names = path.segments.iter().map(|it| it.ident.to_string());
        self.note(&names.collect::<Vec<_>>());
        visit::visit_path(self, path);
    }

    /// The only modules that are written inside a file hold its tests.
    fn visit_item_mod(&mut self, _: &syn::ItemMod) {}

    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}

/// `known` is an import that the package has, which shows that its imports were found.
fn assert_no_circle(package: &str, known: (&str, &str)) {
    let mut imports = Imports::default();
    imports.read(&Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../{package}/src")));
    let mut left = imports.between_siblings();
    assert!(left.contains(&(known.0.into(), known.1.into())));
    // An import is in no circle if nothing leads to it, or nothing follows from it.
    while let Some(loose) = left.iter().find(|(from, to)| {
        left.iter().all(|other| other.0 != *to) || left.iter().all(|other| other.1 != *from)
    }) {
        left.remove(&loose.clone());
    }
    assert!(left.is_empty(), "these imports form a circle: {left:?}");
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    assert_no_circle("bt-common", ("progress", "terms"));
    assert_no_circle("bt-compiler", ("emit", "plan"));
    assert_no_circle("bt-runtime", ("behavior", "status"));
}
