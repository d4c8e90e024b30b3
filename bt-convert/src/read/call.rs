//! Subtrees: the ways to remap their keys, and the shapes that calls must not form.

use std::collections::HashSet;
use std::rc::Rc;

use super::Reader;
use super::attributes::Attributes;
use crate::library::{File, Format};
use crate::limits;
use crate::model::{Call, Kind, Sharing, Tree, TreeId, Value};
use crate::palette::Subject;
use crate::report::Result;

impl Reader<'_> {
    pub(super) fn call(
        &mut self,
        attributes: &mut Attributes<'_>,
        file: &Rc<File>,
    ) -> Result<Call> {
        attributes.check_children(0..=0)?;
        let tree = self.reach(attributes.id, file, &attributes.element.at)?;
        let autoremap =
            attributes.take_flag("_autoremap")? | attributes.take_flag("__autoremap")?;
        let sharing = match attributes.take_flag("__shared_blackboard")? {
            true => Sharing::Everything,
            false if autoremap => Sharing::Public,
            false => Sharing::Nothing,
        };
        // A shared blackboard leaves nothing to remap, so such attributes are reported as ignored.
        let mut remapped = if sharing == Sharing::Everything {
            Vec::new()
        } else {
            attributes.take_ports()
        };

        if file.format == Format::V3 && attributes.element.name != "SubTreePlus" {
            for (port, value) in &mut remapped {
                read_as_format_3(port, value, attributes);
            }
        } else if file.format == Format::V4 && sharing == Sharing::Nothing {
            let model = [&self.reached[tree].file, file]
                .into_iter()
                .find_map(|file| self.library.model(Subject::SubTree, attributes.id, file));
            for port in model.iter().flat_map(|model| &model.ports) {
                if let Some(default) = &port.default
                    && !remapped.iter().any(|(name, _)| *name == port.name)
                {
                    remapped.push((port.name.clone(), Value::parse(&port.name, default)));
                }
            }
        }
        self.calls += 1;
        Ok(Call {
            tree,
            number: self.calls,
            remapped,
            sharing,
        })
    }
}

/// Format 3's `<SubTree>` has no literals: it names the caller's key, without braces.
fn read_as_format_3(port: &str, value: &mut Value, attributes: &mut Attributes<'_>) {
    let Value::Literal(text) = value else { return };
    let is_name = text.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && !text.contains([' ', ';'])
        && !["true", "false"].contains(&text.as_str());
    if is_name {
        *value = Value::Key(text.clone());
    } else if !text.is_empty() {
        attributes.note(format!(
            "{port}=\"{text}\" is passed as a value, though format \
             3 would read it as the name of a key"
        ));
    }
}

/// Refuses recursion, and nesting past the limits. Returns the trees that are called.
pub(super) fn check_nesting(trees: &[Tree]) -> Result<HashSet<TreeId>> {
    let mut nesting = Nesting {
        trees,
        extents: vec![None; trees.len()],
        chain: Vec::new(),
        called: HashSet::new(),
    };
    for tree in 0..trees.len() {
        nesting.extent(tree)?;
    }
    Ok(nesting.called)
}

/// A tree's size with its subtrees inlined.
#[derive(Clone, Copy, Default)]
struct Extent {
    nodes: usize,
    subtree_levels: usize,
}

struct Nesting<'a> {
    trees: &'a [Tree],
    extents: Vec<Option<Extent>>,
    chain: Vec<TreeId>,
    called: HashSet<TreeId>,
}

impl Nesting<'_> {
    fn extent(&mut self, tree: TreeId) -> Result<Extent> {
        if let Some(extent) = self.extents[tree] {
            return Ok(extent);
        }
        let trees = self.trees;
        let mut extent = Extent::default();
        self.chain.push(tree);
        for node in trees[tree].root.walk() {
            extent.nodes += 1;
            let Kind::Call(call) = &node.kind else {
                continue;
            };
            if let Some(start) = self.chain.iter().position(|&caller| caller == call.tree) {
                let cycle = self.chain[start..].iter().chain([&call.tree]);
                let cycle: Vec<_> = cycle.map(|&tree| format!("`{}`", trees[tree].id)).collect();
                return Err(node
                    .at
                    .error(format!("the subtree is recursive: {}", cycle.join(" -> "))));
            }
            let too_deep = || {
                node.at.error(format!(
                    "subtrees nest deeper than the limit of {}",
                    limits::CHAIN
                ))
            };
            if self.chain.len() > limits::CHAIN {
                return Err(too_deep());
            }
            self.called.insert(call.tree);
            let callee = self.extent(call.tree)?;
            extent.nodes += callee.nodes;
            extent.subtree_levels = extent.subtree_levels.max(callee.subtree_levels + 1);
            if extent.subtree_levels > limits::CHAIN {
                return Err(too_deep());
            }
            if extent.nodes > limits::INLINED_NODES {
                let (id, limit) = (&trees[tree].id, limits::INLINED_NODES);
                return Err(node.at.error(format!(
                    "with its subtrees, `{id}` is over the limit of {limit} nodes"
                )));
            }
        }
        self.chain.pop();
        self.extents[tree] = Some(extent);
        Ok(extent)
    }
}
