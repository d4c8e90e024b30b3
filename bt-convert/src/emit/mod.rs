//! Writes the Rust module.

mod builtin;
mod conversion;
mod declarations;
mod helper;
mod layout;
mod names;
mod script;
mod stub;
mod text;
mod tree;
mod value;
mod wiring;

use std::collections::BTreeSet;

use self::helper::Helper;
use self::names::Names;
use self::text::Source;
use self::tree::{Translated, Translator};
use self::value::Passing;
use crate::link::Item;
use crate::model::Program;
use crate::report::{Report, Result};
use crate::stubs::{Port, Role, Stub, Stubs};
use crate::types::{Type, Types};

/// All that the earlier stages found, and the trees that are translated so far.
struct Module<'a> {
    program: &'a Program,
    stubs: &'a Stubs,
    items: &'a [Item],
    types: &'a Types,
    names: Names,
    /// Indexed like `items`.
    trees: Vec<Translated>,
    helpers: BTreeSet<Helper>,
}

impl Module<'_> {
    /// Returns the helper's name, and has it written into the module.
    fn helper(&mut self, helper: Helper) -> &'static str {
        self.helpers.insert(helper);
        helper.name()
    }
}

pub(crate) fn module(
    program: &Program,
    stubs: &Stubs,
    items: &[Item],
    types: &Types,
    report: &mut Report,
) -> Result<String> {
    let names = Names::new(program, stubs, items, types);
    let mut module = Module {
        program,
        stubs,
        items,
        types,
        names,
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

    let mut source = Source::default();
    module.header(&mut source);
    for &item in &order {
        module.tree(item, &mut source);
    }
    module.robot(&mut source, report);
    for &item in &order {
        module.context(item, &mut source, report);
    }
    module.opaque_types(&mut source);
    for stub in 0..stubs.all.len() {
        module.stub(stub, &mut source, report);
    }
    module.helpers(&mut source);
    Ok(source.finish())
}

/// A control's ports come out of a function, which could not lend a temporary.
fn passing(stub: &Stub, port: &Port) -> Passing {
    match stub.role {
        _ if port.is_written() => Passing::Written,
        Role::Control => Passing::Owned,
        _ => Passing::Read,
    }
}

/// Only to a text input is a blank a value.
fn takes_blank(port: &Port, ty: &Type) -> bool {
    *ty == Type::Text && !port.is_written()
}

fn is_optional(port: &Port, ty: &Type) -> bool {
    port.is_ever_absent || (port.is_ever_blank && !takes_blank(port, ty))
}
