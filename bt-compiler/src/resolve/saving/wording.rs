//! Hashes of what is written at one node, from which its [identity](super::identity) is made.
//!
//! ```text
//! action(|g| g.say("hello", 3), halt = stop)
//!
//! text: every token      gist: action, say, "hello"      name: say
//! ```

use bt_common::digest::Digest;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::ext::IdentExt;

use super::Position;
use crate::tokens::{is_mark, is_word};
use crate::walk::each_token;

use crate::arena::Arena;
use crate::resolve::tree::{
    Amount, Call, Callee, Function, HaltOrder, Kind, Node, NodeId, Pace, Purpose, Tree,
};

/// Adds some tokens to a hash, without what a formatter may add or take away.
fn with_tokens(digest: Digest, tokens: &TokenStream) -> Digest {
    let add = |digest: Digest, token| match token {
        TokenTree::Group(group) => match group.delimiter() {
            Delimiter::None | Delimiter::Brace => with_tokens(digest, &group.stream()),
            _ => with_tokens(digest.then("("), &group.stream()).then(")"),
        },
        comma if is_mark(&comma, ",") => digest,
        other => digest.then(&other.to_string()),
    };
    tokens.clone().into_iter().fold(digest, add)
}

#[derive(Default)]
pub(super) struct Wording {
    pub(crate) text: Digest,
    /// `None` for a node with children that does nothing of its own.
    pub(super) gist: Option<Digest>,
    /// Of the name of its `let`, or of what is before its `=>`.
    pub(super) tag: Option<Digest>,
    pub(crate) name: String,
    pub(crate) is_closure: bool,
    pub(super) acts: bool,
}

impl Tree {
    pub(super) fn wordings(&self) -> Arena<NodeId, Wording> {
        let mut wordings = self.nodes.map(Wording::without_calls);
        for (id, call) in self.calls.iter() {
            if let Purpose::Selector { arms, .. } = &call.purpose {
                for (arm, &child) in arms.iter().zip(&self.nodes[call.node].children) {
                    wordings[child].tag = Some(with_tokens(Digest::default(), arm));
                }
            }
            let (wording, position) = (&mut wordings[call.node], self.position(id));
            if position == Position::Score {
                wording.tag = Some(with_tokens(Digest::default(), &call.source.tokens));
                continue;
            }
            wording.text = call.written().fold(wording.text, with_tokens);
            if position == Position::Leaf {
                wording.name_after(call);
            }
        }
        for value in self.values.values().filter(|it| it.source != it.owner) {
            let name = value.name.as_ref().map(ToString::to_string);
            wordings[value.source].tag = name.as_deref().map(Digest::of);
        }
        for root in self.wrapping_roots() {
            wordings[root].text = wordings[root].text.then("wrapping_clock");
        }
        wordings
    }
}

impl Wording {
    fn without_calls(node: &Node) -> Self {
        // A tree does the same with or without these words.
        let is_needless =
            |word: &str| word == "halt_first" || word == "slow_stop" && node.is_subtree();
        let mut options: Vec<_> = (node.options.iter().map(String::as_str))
            .filter(|word| !is_needless(word))
            .collect();
        if let Kind::Reactive { order, .. } | Kind::Utility { order, .. } = node.kind {
            options.extend((order == HaltOrder::After).then_some("halt_after"));
        }
        options.sort_unstable();
        let kind = Digest::default().then(&node.word.to_string());
        let text = options.into_iter().fold(kind, Digest::then);
        let score = |score: f32| Digest::default().bytes(&score.to_be_bytes());
        Self {
            text: text.bytes(&literal(node.kind).to_be_bytes()),
            gist: node.children.is_empty().then_some(kind),
            tag: match node.score {
                Some(Amount::Literal(literal)) => Some(score(literal)),
                _ => None,
            },
            ..Self::default()
        }
    }

    fn name_after(&mut self, call: &Call) {
        let mut words = Words::default();
        match &call.callee {
            Callee::Function(Function::Closure(closure)) => {
                words.read(&closure.body.tokens, true);
                self.name = words.first_called.clone().unwrap_or_default();
                self.is_closure = true;
            }
            Callee::Function(Function::Path(path)) | Callee::Value(Some(path)) => {
                self.name = unboxed_name(path).unwrap_or_default();
                words.telling.push(self.name.clone());
                if matches!(call.callee, Callee::Value(_)) {
                    // A call among its arguments most likely gives a number.
                    words.read(&call.source.tokens, false);
                }
            }
            _ => {}
        }
        self.acts = !matches!(call.purpose, Purpose::Condition | Purpose::Selector { .. });
        if self.acts || self.gist.is_some() {
            let words = Some(words.telling)
                .filter(|it| !it.is_empty())
                .unwrap_or(words.fields);
            let add = |gist: Digest, word: &String| gist.then(word);
            self.gist = Some(words.iter().fold(self.gist.unwrap_or_default(), add));
        }
    }
}

/// The literal duration or inertia of a kind, as a number. Counts are among a node's options.
fn literal(kind: Kind) -> u128 {
    match kind {
        Kind::Sleep(Amount::Literal(length))
        | Kind::Timeout(Amount::Literal(length))
        | Kind::Delay(Amount::Literal(length))
        | Kind::Rate(Amount::Literal(length))
        | Kind::Cooldown {
            length: Amount::Literal(length),
            ..
        }
        | Kind::Repeat {
            pace: Pace::Pause(Amount::Literal(length)) | Pace::Every(Amount::Literal(length)),
            ..
        } => length.as_nanos(),
        Kind::Utility {
            inertia: Amount::Literal(inertia),
            ..
        } => inertia.to_bits().into(),
        _ => 0,
    }
}

fn unboxed_name(path: &TokenStream) -> Option<String> {
    let name = last_name(path)?;
    if let (true, Ok(syn::TypePath { path, .. })) = (name == "Box", syn::parse2(path.clone()))
        && let syn::PathArguments::AngleBracketed(inner) = &path.segments.last()?.arguments
    {
        return last_name(&quote::ToTokens::to_token_stream(&inner.args)).or(Some(name));
    }
    Some(name)
}

/// The words in some Rust that say what it is for.
#[derive(Default)]
struct Words {
    /// Strings, the names of types and variants, and those of what it calls.
    telling: Vec<String>,
    /// The names of fields, which are used only if `telling` is empty.
    fields: Vec<String>,
    first_called: Option<String>,
}

impl Words {
    fn read(&mut self, tokens: &TokenStream, with_calls: bool) {
        each_token(tokens, |token, around| match token {
            TokenTree::Literal(text) if text.to_string().ends_with(['"', '#']) => {
                self.telling.push(text.to_string());
            }
            TokenTree::Ident(word) => {
                let is_called = around.precedes_group(Delimiter::Parenthesis)
                    && !is_word(token, &["if", "in", "let", "match", "return", "while"]);
                let word = word.to_string();
                if word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase) {
                    self.telling.push(word);
                } else if is_called && with_calls {
                    self.first_called.get_or_insert_with(|| word.clone());
                    self.telling.push(word);
                } else if around.follows_mark(".") {
                    self.fields.push(word);
                }
            }
            _ => {}
        });
    }
}

/// The last name in the path of a type or a function, without its generic arguments.
pub(super) fn last_name(path: &TokenStream) -> Option<String> {
    let mut ty = syn::parse2(path.clone()).ok()?;
    loop {
        ty = match ty {
            syn::Type::Group(group) => *group.elem,
            syn::Type::Paren(parenthesized) => *parenthesized.elem,
            syn::Type::Path(ty) => return Some(ty.path.segments.last()?.ident.unraw().to_string()),
            _ => return None,
        };
    }
}
