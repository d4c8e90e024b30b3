//! Finds trees and models: in a file, in what it includes, and in the `--trees` folders.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use crate::format::{Format, Signs};
use crate::palette::{self, NodeModel, Palette, PortModel, Subject};
use crate::report::{Location, Message, Report, Result};
use crate::xml::{self, Element};
use crate::{include, limits};

pub(crate) struct File {
    pub(crate) root: Element,
    pub(crate) signs: Signs,
    /// Where each tree ID is among the root's children.
    trees: HashMap<String, Vec<usize>>,
    palette: Palette,
}

/// One `<BehaviorTree>` element.
#[derive(Clone)]
pub(crate) struct Definition {
    pub(crate) file: Rc<File>,
    index: usize,
}

impl Definition {
    pub(crate) fn element(&self) -> &Element {
        &self.file.root.children[self.index]
    }

    pub(crate) fn id(&self) -> &str {
        tree_id(self.element())
    }

    /// Tells definitions apart, also those that share an ID or a line.
    pub(crate) fn identity(&self) -> (Arc<Path>, usize) {
        (self.file.root.at.file.clone(), self.index)
    }
}

/// A file, followed by every file that it includes, however indirectly.
type Scope = Vec<Rc<File>>;

struct Folder {
    files: Vec<Rc<File>>,
    unreadable: Vec<Message>,
}

#[derive(Default)]
pub(crate) struct Library {
    by_path: HashMap<PathBuf, Rc<File>>,
    /// The converted file's scope, then that of each file that a folder has supplied.
    scopes: Vec<Scope>,
    /// What each file of a scope includes, in order.
    includes: HashMap<Arc<Path>, Vec<Rc<File>>>,
    folder_paths: Vec<PathBuf>,
    folders: Vec<Folder>,
    /// On the includes that were not found beside their file.
    pub(crate) notes: Vec<Message>,
}

impl Library {
    pub(crate) fn open(path: &Path, folders: &[PathBuf]) -> Result<Self> {
        let mut library = Self {
            folder_paths: folders.to_vec(),
            ..Self::default()
        };
        let file = library.load(path)?;
        library.enter(&file)?;
        for folder in folders {
            let folder = library.scan(folder)?;
            library.folders.push(folder);
        }
        Ok(library)
    }

    pub(crate) fn main_file(&self) -> Rc<File> {
        self.scopes[0][0].clone()
    }

    /// Every file that has been read.
    pub(crate) fn paths(&self) -> BTreeSet<PathBuf> {
        let files = self.by_path.values();
        files.map(|file| file.root.at.file.to_path_buf()).collect()
    }

    /// The format in which a file is read, or `None` if nothing shows it. One parser reads a file
    /// and its includes, whatever their markers say, so they agree unless they cannot.
    pub(crate) fn format(&self, file: &Rc<File>) -> Option<Format> {
        let scope = &self.scopes[0];
        let of_includes = || scope.iter().filter_map(|file| file.signs.own).max();
        let main = scope[0].signs.own.or_else(of_includes);
        if main == Some(Format::V4) && holds(scope, file) && !file.signs.needs_3 {
            return main;
        }
        file.signs.own.or(main)
    }

    /// The ports that models give a subtree. For each port the model that is loaded last wins: a
    /// file's own over those of its includes, and a later include's over an earlier one's.
    pub(crate) fn subtree_ports(&self, id: &str, defined_in: &Rc<File>) -> Vec<PortModel> {
        let mut latest_first = Vec::new();
        for scope in [&self.scopes[0], self.scope_of(defined_in)] {
            self.add_latest_first(&scope[0], &mut latest_first);
        }
        let models = (latest_first.iter())
            .filter_map(|file| file.palette.get(Subject::SubTree, id))
            .chain(self.model(Subject::SubTree, id, defined_in));
        let mut ports = Vec::new();
        models.for_each(|model| palette::fill_in(&mut ports, &model.ports));
        ports
    }

    fn add_latest_first(&self, file: &Rc<File>, files: &mut Scope) {
        if !holds(files, file) {
            files.push(file.clone());
            for included in self.includes[&file.root.at.file].iter().rev() {
                self.add_latest_first(included, files);
            }
        }
    }

    /// The converted file's own trees or, if it only includes others, theirs.
    pub(crate) fn own_trees(&self) -> Vec<Definition> {
        let scope = &self.scopes[0];
        let files = if scope[0].trees.is_empty() {
            scope
        } else {
            &scope[..1]
        };
        let mut trees = Vec::new();
        for file in files {
            let indices: BTreeSet<usize> = file.trees.values().flatten().copied().collect();
            trees.extend(indices.into_iter().map(|index| Definition {
                file: file.clone(),
                index,
            }));
        }
        trees
    }

    /// Whether `from` can name the tree without the help of a folder.
    pub(crate) fn is_in_scope(&self, id: &str, from: &Rc<File>) -> bool {
        self.scope_of(from)
            .iter()
            .any(|file| file.trees.contains_key(id))
    }

    /// The tree that `id` means in the file `from`.
    pub(crate) fn find(
        &mut self,
        id: &str,
        from: &Rc<File>,
        at: &Location,
        report: &mut Report,
    ) -> Result<Definition> {
        for scope in [self.scope_of(from), &self.scopes[0]] {
            if let Some(definition) = only_definition(scope, id, at)? {
                return Ok(definition);
            }
        }
        for folder in &self.folders {
            for error in &folder.unreadable {
                report.note(
                    &error.at,
                    format!("not searched for subtrees: {}", error.text),
                );
            }
            if let Some(definition) = only_definition(&folder.files, id, at)? {
                self.enter(&definition.file)?;
                return Ok(definition);
            }
        }
        let mut unreadable = self.folders.iter().flat_map(|folder| &folder.unreadable);
        let hint = match unreadable.next() {
            Some(error) => format!(
                "it may be in {}, which is unreadable ({})",
                error.at, error.text
            ),
            None => "include its file, or name its folder with --trees".to_owned(),
        };
        Err(at.error(format!("no tree has the ID `{id}`: {hint}")))
    }

    /// The nearest model of a node. In a folder, only a file without trees counts as a palette:
    /// the model in an unrelated tree's file is often an old copy.
    pub(crate) fn model(
        &self,
        subject: Subject,
        id: &str,
        from: &Rc<File>,
    ) -> Option<Rc<NodeModel>> {
        let in_folders = self.folders.iter().flat_map(|folder| &folder.files);
        [from]
            .into_iter()
            .chain(self.scope_of(from))
            .chain(&self.scopes[0])
            .chain(in_folders.filter(|file| file.trees.is_empty()))
            .find_map(|file| file.palette.get(subject, id))
    }

    fn scope_of(&self, file: &Rc<File>) -> &Scope {
        self.scopes
            .iter()
            .find(|scope| holds(scope, file))
            .unwrap_or(&self.scopes[0])
    }

    fn enter(&mut self, file: &Rc<File>) -> Result<()> {
        if !self.scopes.iter().any(|scope| holds(scope, file)) {
            let mut scope = Vec::new();
            self.include(file, &mut scope, &mut Vec::new())?;
            self.scopes.push(scope);
        }
        Ok(())
    }

    fn include(&mut self, file: &Rc<File>, scope: &mut Scope, chain: &mut Scope) -> Result<()> {
        scope.push(file.clone());
        chain.push(file.clone());
        let mut children = Vec::new();
        for element in file.root.children_named("include") {
            let path = include::path(element, &self.folder_paths, &mut self.notes)?;
            let included = self.load(&path)?;
            if holds(chain, &included) {
                let names = chain
                    .iter()
                    .chain([&included])
                    .map(|file| file.root.at.file.display().to_string());
                let cycle = names.collect::<Vec<_>>().join(" -> ");
                return Err(element
                    .at
                    .error(format!("the includes form a cycle: {cycle}")));
            }
            if chain.len() > limits::CHAIN {
                let limit = limits::CHAIN;
                return Err(element
                    .at
                    .error(format!("includes nest deeper than the limit of {limit}")));
            }
            if !holds(scope, &included) {
                self.include(&included, scope, chain)?;
            }
            children.push(included);
        }
        self.includes.insert(file.root.at.file.clone(), children);
        chain.pop();
        Ok(())
    }

    fn scan(&mut self, path: &Path) -> Result<Folder> {
        let paths = fs::read_dir(path)
            .and_then(|entries| {
                entries
                    .map(|entry| Ok(entry?.path()))
                    .collect::<std::io::Result<BTreeSet<_>>>()
            })
            .map_err(|error| {
                Location::of_file(path).error(format!("cannot read the folder: {error}"))
            })?;
        let mut folder = Folder {
            files: Vec::new(),
            unreadable: Vec::new(),
        };
        for path in paths {
            if path.is_file()
                && path
                    .extension()
                    .is_some_and(|end| end.eq_ignore_ascii_case("xml"))
            {
                match self.load(&path) {
                    Ok(file) => folder.files.push(file),
                    Err(error) => folder.unreadable.push(error),
                }
            }
        }
        Ok(folder)
    }

    fn load(&mut self, path: &Path) -> Result<Rc<File>> {
        let key = canonical(path);
        if let Some(file) = self.by_path.get(&key) {
            return Ok(file.clone());
        }
        let root = xml::read(path)?;
        let mut trees = HashMap::<_, Vec<_>>::new();
        for (index, child) in root.children.iter().enumerate() {
            if child.name == "BehaviorTree" {
                trees
                    .entry(tree_id(child).to_owned())
                    .or_default()
                    .push(index);
            }
        }
        let file = Rc::new(File {
            signs: Signs::of(&root)?,
            palette: Palette::of(&root),
            trees,
            root,
        });
        self.by_path.insert(key, file.clone());
        Ok(file)
    }
}

fn canonical(path: &Path) -> PathBuf {
    // A pipe has no canonical path, and reading reports a file that is missing.
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn holds(files: &[Rc<File>], file: &Rc<File>) -> bool {
    files.iter().any(|other| Rc::ptr_eq(other, file))
}

fn tree_id(tree: &Element) -> &str {
    tree.attribute("ID").unwrap_or("Main")
}

/// Copies of one tree count as one definition; trees that differ are ambiguous.
fn only_definition(files: &[Rc<File>], id: &str, at: &Location) -> Result<Option<Definition>> {
    let mut found = files.iter().flat_map(|file| {
        let indices = file.trees.get(id).into_iter().flatten();
        indices.map(|&index| Definition {
            file: file.clone(),
            index,
        })
    });
    let Some(first) = found.next() else {
        return Ok(None);
    };
    match found.find(|other| !other.element().means_the_same_as(first.element())) {
        None => Ok(Some(first)),
        Some(other) => Err(at.error(format!(
            "the tree `{id}` is ambiguous: {} and {} define it differently",
            first.element().at,
            other.element().at
        ))),
    }
}
