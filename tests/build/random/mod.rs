//! Writes the random trees of the property tests.

mod grow;
mod kinds;

use std::fmt::Write;

use grow::{Grower, Node, Wrapper};
use kinds::Family;

const ALLOW: &str = "#[allow(no_effect, unreachable_node, always_restarts)]";

#[derive(Clone, Copy)]
enum Form {
    Item,
    Expression,
}

/// The source of `SEED` and `TRIPLES`: each tree as it was grown, with parts of it in subtrees, and
/// with parts of it under controls.
pub(crate) fn triples(seed: u64, count: usize) -> String {
    use Form::{Expression, Item};

    let mut grower = Grower::new(seed);
    let mut code = format!("pub(crate) const SEED: u64 = {seed};\n");
    code += "pub(crate) static TRIPLES: &[Triple] = &[\n";
    let forms = [
        [Item, Expression, Item],
        [Expression, Item, Expression],
        [Item, Item, Expression],
        [Expression, Expression, Item],
    ];
    for (index, forms) in forms.iter().cycle().take(count).enumerate() {
        code += crate::lint_sample(index);
        let tree = grower.tree();
        let subtrees = grower.wrap_parts(&tree, Wrapper::Subtree);
        let controls = grower.wrap_parts(&tree, Wrapper::Control);
        let _ = writeln!(
            code,
            "Triple {{\nplain: {},\nsubtrees: {},\ncontrols: {},\n}},",
            specimen(&tree, forms[0]),
            specimen(&subtrees, forms[1]),
            specimen(&controls, forms[2]),
        );
    }
    code + "];\n"
}

fn specimen(tree: &Node, form: Form) -> String {
    let mut items = String::new();
    let value = value(tree, form, &mut items);
    let source = format!("{items}{value}").replace(ALLOW, "");
    let mut rows = String::new();
    outline(tree, None, &mut rows);
    format!(
        "Specimen {{ source: {source:?}, rows: &[{rows}], build: || {{\n\
         {items}Subject::erase({value}, |tree| tree.running_nodes().map(number).collect())\n}} }}"
    )
}

/// An expression that builds the tree. What it needs defined goes to `items`.
fn value(root: &Node, form: Form, items: &mut String) -> String {
    let body = source(root, form, items);
    match form {
        Form::Expression => format!("bt! {{ for World {{ {ALLOW} {body} }} }}"),
        Form::Item => {
            let name = format!("Tree{}", root.number);
            let _ = writeln!(
                items,
                "bt! {{ {ALLOW} tree {name} for World {{ {body} }} }}"
            );
            format!("{name}::new()")
        }
    }
}

fn source(node: &Node, form: Form, items: &mut String) -> String {
    let Node { number, head, .. } = node;
    if node.family == Family::Subtree {
        let tree = value(&node.children[0], form, items);
        let on = ["", "", ", on = |w| &mut *w"][*number as usize % 3];
        return format!("\"{number}\": subtree({tree}{on})");
    }
    let mut children = Vec::new();
    for (index, child) in node.children.iter().enumerate() {
        let pattern = match node.family {
            Family::Switch if index + 1 == node.children.len() => "_ => ".to_owned(),
            Family::Switch => format!("{index} => "),
            _ => String::new(),
        };
        children.push(pattern + &source(child, form, items));
    }
    if children.is_empty() {
        return format!("\"{number}\": {head}");
    }
    format!("\"{number}\": {head} {{ {} }}", children.join(", "))
}

fn outline(node: &Node, parent: Option<u32>, rows: &mut String) {
    let Node { number, head, .. } = node;
    let _ = write!(rows, "Row({number}, {parent:?}, {head:?}), ");
    for child in &node.children {
        outline(child, Some(*number), rows);
    }
}
