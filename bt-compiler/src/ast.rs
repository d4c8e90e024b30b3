//! The syntax tree: what was written inside `bt!`, with every span and nothing rewritten.
//!
//! The user's Rust is kept as its tokens. Parsing never fails: what it cannot read is a *mistake*,
//! which is kept at the place where it was found. A tree with no mistake holds every token of its
//! source but the punctuation that its shape implies.

use proc_macro2::extra::DelimSpan;
use proc_macro2::{Group, Ident, Span, TokenStream};

/// The input of one `bt!`.
#[derive(Default)]
pub struct Input {
    /// Any number of items, or one expression.
    pub trees: Vec<Tree>,
    /// Mistakes that left nothing to define.
    pub mistakes: Vec<syn::Error>,
    /// Tokens that syn left over inside a group, as in the type `[u8; 2 3]`.
    pub unread: Option<syn::Error>,
}

/// One item or expression.
pub struct Tree {
    /// Every token of the tree, with its attributes.
    pub tokens: TokenStream,
    /// What comes before the braces.
    pub head: Head,
    /// `None` after a mistake in the head.
    pub body: Option<Body>,
    /// Mistakes outside of the body.
    pub mistakes: Vec<syn::Error>,
}

/// What comes before the braces of a tree.
pub enum Head {
    /// An expression that is only its root node.
    Bare,
    /// `#[attributes] for Context`.
    Context(Vec<syn::Attribute>, Box<Context>),
    /// `#[attributes] pub const inline tree Name<T>(parameters) for Context where ..`.
    Item(Box<Item>),
}

/// `for Type`.
pub struct Context {
    /// The word `for`.
    pub for_token: syn::Token![for],
    /// The type may be `impl Trait`.
    pub ty: syn::Type,
}

/// The head of a `tree` item.
pub struct Item {
    /// The item's attributes, with its doc comments.
    pub attributes: Vec<syn::Attribute>,
    /// From the visibility to the word `tree`, in the order in which they were written.
    pub keywords: TokenStream,
    /// `pub`, or nothing.
    pub visibility: syn::Visibility,
    /// The word `const`.
    pub constness: Option<syn::Token![const]>,
    /// The word `inline`.
    pub inline: Option<Span>,
    /// The name of the type.
    pub name: Ident,
    /// The generic parameters, with the `where` clause.
    pub generics: syn::Generics,
    /// The parentheses around the parameters, if there are any.
    pub parentheses: Option<Group>,
    /// Each parameter has a type.
    pub parameters: Vec<Binding>,
    /// `None` after a mistake.
    pub context: Option<Context>,
}

/// `name: Type`, in a parameter, a variable, a `let` or a `for_each`.
pub struct Binding {
    /// The word `mut`, which changes nothing.
    pub mutability: Option<syn::Token![mut]>,
    /// The name may be `_`.
    pub name: Ident,
    /// `None` if it was left out.
    pub ty: Option<syn::Type>,
}

/// The inside of a tree.
pub struct Body {
    /// `None` for a [bare](Head::Bare) expression.
    pub braces: Option<DelimSpan>,
    /// The variables before the root. Only an item has any.
    pub variables: Vec<Result<Variable, syn::Error>>,
    /// The first token after the variables, or the closing brace.
    pub start: Span,
    /// A tree that compiles has exactly one root.
    pub roots: Vec<Node>,
}

/// `let name: Type = value;` before the root.
pub struct Variable {
    /// The word `let`.
    pub let_token: syn::Token![let],
    /// A variable's binding always has a type.
    pub binding: Binding,
    /// What comes after the `=`.
    pub value: Fragment,
    /// The `;`.
    pub semicolon: Span,
}

/// `#[attributes] prefix => let binding = "label": word(arguments) { children }`.
pub struct Node {
    /// The node's first token, which may be that of an attribute.
    pub start: Span,
    /// The attributes in source order. They may stand before the prefix, the `let`, the label or the
    /// word.
    pub attributes: Vec<syn::Attribute>,
    /// What comes before `=>`.
    pub prefix: Option<Prefix>,
    /// The word `let`, and what comes between that and `=`.
    pub binding: Option<(syn::Token![let], Binding)>,
    /// What comes before `:`.
    pub label: Option<syn::LitStr>,
    /// The word that names its kind. Where there was none, this is `invalid`, and there is a mistake.
    pub word: Ident,
    /// Whether `word` was written, and so is something for an editor to look up.
    pub has_word: bool,
    /// `None` if there are no parentheses.
    pub arguments: Option<Arguments>,
    /// `None` if there are no brackets.
    pub children: Option<Children>,
    /// The comma after the node.
    pub comma: Option<Span>,
    /// Mistakes up to the node's children.
    pub mistakes: Vec<syn::Error>,
    /// Mistakes from the end of the node's children to the next node.
    pub mistakes_after: Vec<syn::Error>,
}

/// What comes before `=>`.
pub enum Prefix {
    /// In a `switch`: the pattern with its `if` guard.
    Arm(Box<Arm>),
    /// In a `utility` or a choice by chance.
    Score(Box<Fragment>),
}

/// `pattern if guard`.
pub struct Arm {
    /// The pattern and the guard together.
    pub tokens: TokenStream,
    /// `None` if it is half-typed or too long to parse.
    pub pattern: Option<syn::Pat>,
    /// `None` if there is no guard, or it is half-typed.
    pub guard: Option<syn::Expr>,
}

/// What is between a node's parentheses.
pub struct Arguments {
    /// The parentheses, with all that is in them.
    pub group: Group,
    /// The `name: Type in` with which those of a `for_each` begin.
    pub item: Option<Binding>,
    /// What is between the commas after that.
    pub list: Vec<Argument>,
}

/// `value`, or `name = value`.
pub struct Argument {
    /// What comes before `=`.
    pub name: Option<Ident>,
    /// The value has no tokens where there is a comma too many.
    pub value: Fragment,
}

/// A node's children.
pub struct Children {
    /// Whether the children are in `< >` and not in `{ }`.
    pub is_angled: bool,
    /// The opening bracket.
    pub open: Span,
    /// The closing bracket.
    pub close: Span,
    /// In source order.
    pub nodes: Vec<Node>,
}

/// A Rust expression, kept as the tokens that the user wrote.
#[derive(Clone)]
pub struct Fragment {
    /// The tokens as they were written.
    pub tokens: TokenStream,
    /// `None` while the expression is half-typed, and for a duration such as `250 ms`. It still reaches
    /// the expansion, where rustc reports it and an editor can complete it. `Expr::Verbatim` if it is
    /// too long to parse.
    pub parsed: Option<syn::Expr>,
}

impl Input {
    /// The first mistake, if there is any.
    #[must_use]
    pub fn first_mistake(&self) -> Option<&syn::Error> {
        let in_trees = self.trees.iter().find_map(|tree| {
            let in_body = tree.body.as_ref().and_then(|body| {
                let mut variables = body.variables.iter();
                (variables.find_map(|it| it.as_ref().err()))
                    .or_else(|| first_mistake_in(&body.roots))
            });
            tree.mistakes.first().or(in_body)
        });
        in_trees.or(self.mistakes.first()).or(self.unread.as_ref())
    }
}

fn first_mistake_in(nodes: &[Node]) -> Option<&syn::Error> {
    nodes.iter().find_map(|node| {
        let below = || first_mistake_in(&node.children.as_ref()?.nodes);
        (node.mistakes.first().or_else(below)).or(node.mistakes_after.first())
    })
}
