//! Turns the XML of every tree that is reached into the [model](crate::model), and finds what is
//! broken in it.

mod attributes;
mod blackboard;
mod builtin;
mod call;
mod setting;

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use self::attributes::Attributes;
use self::setting::Refusal;
use crate::format::Format;
use crate::library::{Definition, File, Library};
use crate::limits;
use crate::model::{Custom, Kind, Node, Program, Tree, TreeId, Value};
use crate::palette::{Category, NodeModel, Subject};
use crate::report::{Location, Report, Result, did_you_mean};
use crate::xml::Element;

pub(crate) fn program(
    library: &mut Library,
    main: Option<&str>,
    report: &mut Report,
) -> Result<Program> {
    let file = library.main_file();
    if file.root.name != "root" {
        let found = &file.root.name;
        return Err(file
            .root
            .at
            .error(format!("a tree file starts with <root>, not <{found}>")));
    }
    let mut reader = Reader {
        library,
        report,
        reached: Vec::new(),
        ids: HashMap::new(),
        nodes: 0,
    };
    let mut roots = reader.entry_points(&file, main)?;

    // Reading a tree reaches more. After a failure the IDs are off, but then nothing uses them.
    let mut trees = Vec::new();
    let mut next = 0;
    while let Some(definition) = reader.reached.get(next).cloned() {
        match reader.tree(&definition) {
            Ok(tree) => trees.extend(tree),
            Err(error) => reader.report.add(error),
        }
        next += 1;
    }
    reader.note_what_is_left_out(&file);
    report.stop_on_error()?;

    let called = call::check_nesting(&trees)?;
    roots.retain(|root| !called.contains(root));
    let mut comments = file.root.comments.clone();
    let others = file
        .root
        .children
        .iter()
        .filter(|child| child.name != "BehaviorTree");
    comments.extend(
        others
            .flat_map(|child| &child.comments)
            .chain(&file.root.closing_comments)
            .cloned(),
    );
    Ok(Program {
        source: file.root.at.clone(),
        comments,
        trees,
        roots,
        enumerators: HashSet::new(),
    })
}

struct Reader<'a> {
    library: &'a mut Library,
    report: &'a mut Report,
    /// Indexed by [`TreeId`].
    reached: Vec<Definition>,
    ids: HashMap<(Arc<Path>, usize), TreeId>,
    /// How many have been read, which is the number of the last.
    nodes: usize,
}

impl Reader<'_> {
    fn entry_points(&mut self, file: &Rc<File>, main: Option<&str>) -> Result<Vec<TreeId>> {
        let at = &file.root.at;
        let marked = file
            .root
            .attribute("main_tree_to_execute")
            .filter(|id| !id.is_empty());
        if let Some(mut id) = main.or(marked) {
            if !self.library.is_in_scope(id, file) && self.library.is_in_scope(id.trim(), file) {
                self.report.note(
                    at,
                    format!("the main tree `{id}` is taken to be `{}`", id.trim()),
                );
                id = id.trim();
            }
            return Ok(vec![self.reach(id, file, at)?]);
        }
        let own = self.library.own_trees();
        if own.is_empty() {
            return Err(at.error(
                "the file has no <BehaviorTree>. If it is a palette, name its \
                 folder with --trees when you convert a tree",
            ));
        }
        let mut roots = Vec::new();
        let mut seen = HashSet::new();
        for tree in own.iter().filter(|tree| seen.insert(tree.id())) {
            roots.push(self.reach(tree.id(), file, &tree.element().at)?);
        }
        Ok(roots)
    }

    fn reach(&mut self, id: &str, from: &Rc<File>, at: &Location) -> Result<TreeId> {
        let definition = self.library.find(id, from, at, self.report)?;
        Ok(*self.ids.entry(definition.identity()).or_insert_with(|| {
            self.reached.push(definition);
            self.reached.len() - 1
        }))
    }

    fn note_what_is_left_out(&mut self, file: &File) {
        let reached: HashSet<&str> = self.reached.iter().map(Definition::id).collect();
        for tree in self
            .library
            .own_trees()
            .iter()
            .filter(|tree| !reached.contains(tree.id()))
        {
            let text = format!(
                "the main tree does not reach `{}`, so it is left out",
                tree.id()
            );
            self.report.note(&tree.element().at, text);
        }
        for child in &file.root.children {
            if !["BehaviorTree", "TreeNodesModel", "include"].contains(&child.name.as_str()) {
                self.report.note(
                    &child.at,
                    format!("<{}> is outside any tree, and is ignored", child.name),
                );
            }
        }
    }

    /// `None` if a node was broken, which is in the report.
    fn tree(&mut self, definition: &Definition) -> Result<Option<Tree>> {
        let (element, file, id) = (definition.element(), &definition.file, definition.id());
        check_children(element, &format!("the tree `{id}`"), 1..=1)?;
        if count(element) - 1 > limits::TREE_NODES {
            let limit = limits::TREE_NODES;
            return Err(element.at.error(format!(
                "the tree `{id}` is over the limit of {limit} nodes"
            )));
        }
        let mut comments = Vec::new();
        let mut earlier = self
            .reached
            .iter()
            .take_while(|other| other.identity() != definition.identity());
        if !Rc::ptr_eq(file, &self.library.main_file())
            && !earlier.any(|other| Rc::ptr_eq(&other.file, file))
        {
            comments.extend(
                file.root
                    .comments
                    .iter()
                    .chain(&file.root.closing_comments)
                    .cloned(),
            );
        }
        comments.extend(prose(element));
        let format = self.format(file);
        Ok(self
            .node(&element.children[0], definition)
            .map(|root| Tree {
                id: id.to_owned(),
                at: element.at.clone(),
                comments,
                closing_comments: element.closing_comments.clone(),
                model: self.library.model(Subject::SubTree, id, file),
                format,
                root,
            }))
    }

    /// Tells the user if a file is not read in its own format, or not in the converted file's.
    fn format(&mut self, file: &Rc<File>) -> Format {
        let [format, main] =
            [file, &self.library.main_file()].map(|file| self.library.format(file));
        let format = format.unwrap_or(Format::V3);
        if let Some(own) = file.signs.own.filter(|&own| own != format) {
            let text = format!(
                "this file looks like {own}, but is read as {format}, like the file that includes it"
            );
            self.report.note(&file.root.at, text);
        } else if let Some(main) = main.filter(|&main| main != format) {
            let text = format!(
                "this file is read as {format} and the converted one as {main}, \
                 where BehaviorTree.CPP reads all files alike"
            );
            self.report.note(&file.root.at, text);
        }
        format
    }

    /// Goes on past a broken node, so that one run reports them all.
    fn node(&mut self, element: &Element, tree: &Definition) -> Option<Node> {
        let node = self
            .node_alone(element, tree)
            .map_err(|error| self.report.add(error));
        let children: Vec<_> = element
            .children
            .iter()
            .map(|child| self.node(child, tree))
            .collect();
        Some(Node {
            children: children.into_iter().collect::<Option<_>>()?,
            ..node.ok()?
        })
    }

    fn node_alone(&mut self, element: &Element, tree: &Definition) -> Result<Node> {
        self.nodes += 1;
        let mut attributes = Attributes::of(element, self.library.format(&tree.file))?;
        let (gates, hooks) = (attributes.gates()?, attributes.hooks()?);
        let kind = self.kind(&mut attributes, tree)?;
        Ok(Node {
            number: self.nodes,
            at: element.at.clone(),
            kind,
            children: Vec::new(),
            label: element
                .attribute("name")
                .filter(|name| !name.is_empty())
                .map(str::to_owned),
            comments: prose(element),
            closing_comments: element.closing_comments.clone(),
            notes: attributes.finish(self.report),
            gates,
            hooks,
        })
    }

    fn kind(&mut self, attributes: &mut Attributes<'_>, tree: &Definition) -> Result<Kind> {
        let (element, id, file) = (attributes.element, attributes.id, &tree.file);
        let written = Category::of_tag(&element.name);
        if written == Some(Category::SubTree) {
            return self.call(attributes, file).map(Kind::Call);
        }
        let untouched = attributes.clone();
        match builtin::read(attributes) {
            Ok(kind) => return Ok(kind),
            Err(Refusal::Broken(error)) => return Err(error),
            Err(Refusal::NotBuiltIn) => *attributes = untouched,
            Err(Refusal::NoEquivalent(reason)) => {
                *attributes = untouched;
                attributes.note(format!("`{id}` became a stub, because {reason}"));
            }
        }
        let model = self.library.model(Subject::Node, id, file);
        let category =
            written.or_else(|| fitting_category(attributes, model.as_deref()?, self.report));
        // Format 3 lets a tree's ID stand as a tag.
        if attributes.format == Format::V3
            && category.is_none()
            && id != tree.id()
            && self.library.is_in_scope(id, file)
        {
            return self.call(attributes, file).map(Kind::Call);
        }
        attributes.check_children(allowed_children(category))?;
        let ports = attributes.take_ports(Value::of_port);
        if let Some(model) = &model {
            check_ports(attributes, &ports, model, self.report);
        }
        Ok(Kind::Custom(Custom {
            id: id.to_owned(),
            category,
            model,
            format: attributes.format,
            ports,
        }))
    }
}

/// What the model says that a node is, unless its children show otherwise.
fn fitting_category(
    node: &Attributes<'_>,
    model: &NodeModel,
    report: &mut Report,
) -> Option<Category> {
    let (id, children) = (node.id, node.element.children.len());
    let fits = allowed_children(Some(model.category)).contains(&children);
    if !fits {
        let text = format!(
            "the model's <{:?}> does not fit the number of children of `{id}`, and is passed over",
            model.category
        );
        report.warn(&node.element.at, text);
    }
    fits.then_some(model.category)
}

fn allowed_children(category: Option<Category>) -> RangeInclusive<usize> {
    match category {
        Some(Category::Decorator) => 1..=1,
        Some(Category::Control) => 1..=usize::MAX,
        Some(_) => 0..=0,
        None => 0..=usize::MAX,
    }
}

/// BehaviorTree.CPP checks ports against the C++ and not the model, which may only be out of date.
fn check_ports(
    node: &Attributes<'_>,
    ports: &[(String, Value)],
    model: &NodeModel,
    report: &mut Report,
) {
    for (name, _) in ports.iter().filter(|(name, _)| model.port(name).is_none()) {
        let known = model.ports.iter().map(|port| port.name.as_str());
        let hint = did_you_mean(name, known);
        let id = node.id;
        report.warn(
            &node.element.at,
            format!(
                "the model of `{id}` has no port `{name}`, so one of the two is mistaken{hint}"
            ),
        );
    }
}

/// All that a person wrote about an element.
fn prose(element: &Element) -> Vec<String> {
    let extra = [
        element.attribute("_description"),
        Some(element.text.as_str()),
    ];
    let extra = extra
        .into_iter()
        .flatten()
        .filter(|text| !text.trim().is_empty());
    element
        .comments
        .iter()
        .cloned()
        .chain(extra.map(str::to_owned))
        .collect()
}

fn count(element: &Element) -> usize {
    1 + element.children.iter().map(count).sum::<usize>()
}

fn check_children(element: &Element, subject: &str, allowed: RangeInclusive<usize>) -> Result<()> {
    let found = element.children.len();
    if allowed.contains(&found) {
        return Ok(());
    }
    let wanted = match allowed.into_inner() {
        (0, 0) => "no children".to_owned(),
        (1, 1) => "exactly 1 child".to_owned(),
        (1, usize::MAX) => "at least 1 child".to_owned(),
        (least, usize::MAX) => format!("at least {least} children"),
        (least, most) if least == most => format!("exactly {least} children"),
        (least, most) => format!("{least} or {most} children"),
    };
    Err(element
        .at
        .error(format!("{subject} takes {wanted}, but has {found}")))
}
