//! Writes the Rust module.

mod builtin;
mod check;
mod comparison;
mod conversion;
mod declarations;
mod departures;
mod helper;
mod names;
mod node;
mod parts;
mod preemption;
mod remarks;
mod script;
mod stub;
mod switch;
mod text;
mod tree;
mod value;
mod wiring;

use std::collections::BTreeSet;

use self::helper::Helper;
use self::names::Names;
pub(crate) use self::parts::{Need, Part};
use self::text::Source;
pub(crate) use self::text::string;
use self::tree::{Translated, Translator};
use self::value::Passing;
use crate::data::Type;
use crate::entries::Entries;
use crate::link::Item;
use crate::model::Program;
use crate::report::{Report, Result};
use crate::stubs::{Port, Role, Stub, Stubs};
use crate::types::Types;

/// Whether the user's code is in the module, or in a file of its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layout {
    Whole,
    Split,
}

/// All that the earlier stages found.
#[derive(Clone, Copy)]
pub(crate) struct Analysis<'a> {
    pub(crate) program: &'a Program,
    pub(crate) stubs: &'a Stubs,
    pub(crate) entries: &'a Entries,
    pub(crate) items: &'a [Item],
    pub(crate) types: &'a Types,
}

pub(crate) struct Emitted {
    pub(crate) module: String,
    /// What is the user's to write. Only a whole module has these in it.
    pub(crate) parts: Vec<Part>,
}

/// The analysis, and the trees that are translated so far.
struct Module<'a> {
    program: &'a Program,
    stubs: &'a Stubs,
    entries: &'a Entries,
    items: &'a [Item],
    types: &'a Types,
    layout: Layout,
    names: Names,
    /// Indexed like `items`.
    trees: Vec<Translated>,
    helpers: BTreeSet<Helper>,
}

impl Module<'_> {
    /// Returns the helper's name, and has it written into the module.
    fn helper(&mut self, helper: Helper) -> &'static str {
        self.helpers.insert(helper);
        self.helpers.extend(helper.needs());
        helper.source().0
    }
}

pub(crate) fn module(
    analysis: Analysis<'_>,
    layout: Layout,
    report: &mut Report,
) -> Result<Emitted> {
    let Analysis {
        program,
        stubs,
        entries,
        items,
        types,
    } = analysis;
    let mut module = Module {
        program,
        stubs,
        entries,
        items,
        types,
        layout,
        names: Names::new(analysis, layout),
        trees: Vec::new(),
        helpers: BTreeSet::new(),
    };
    for item in 0..items.len() {
        let tree = Translator::translate(&mut module, item, report)?;
        module.trees.push(tree);
    }

    // Readers want the main tree first, and the others in the order in which it reaches them.
    let mut order: Vec<_> = (0..items.len()).collect();
    order.sort_by_key(|&item| (!items[item].is_root, items[item].tree));

    let (robot, others) = (module.robot_parts(), module.other_parts());
    let mut source = Source::default();
    module.header(&mut source);
    for &item in &order {
        module.tree(item, &mut source);
    }
    module.parts(&robot, &mut source);
    for &item in &order {
        module.context(item, &mut source, report);
    }
    if layout == Layout::Split {
        (0..stubs.all.len()).for_each(|stub| module.ports(stub, &mut source));
    }
    module.parts(&others, &mut source);
    module.helpers(&mut source);
    Ok(Emitted {
        module: source.finish(),
        parts: robot.into_iter().chain(others).collect(),
    })
}

/// A control's ports come out of a function, which could not lend a temporary.
fn passing(stub: &Stub, port: &Port) -> Passing {
    match stub.role {
        _ if port.is_written() => Passing::Written,
        Role::Control => Passing::Owned,
        _ => Passing::Read,
    }
}

/// Only to an input of text or of a list is a blank a value.
fn takes_blank(port: &Port, ty: &Type) -> bool {
    matches!(ty, Type::Text | Type::List(_)) && !port.is_written()
}

fn is_optional(port: &Port, ty: &Type) -> bool {
    port.is_ever_absent || (port.is_ever_blank && !takes_blank(port, ty))
}
