//! The number by which a save is known to be of a tree with this shape.
//!
//! It is the hash of a text with a line for each node: its kind, how many children it has, and some
//! words in the order of their bytes. Saves hold it, so the text of a tree may never change.
//! `docs/saving.md` lists the words.
//!
//! ```text
//! tree Go(speed: u8) for Robot { retry(3, pause = 1s) { action(arm::Grip { speed }) } }
//!
//! retry 1 count=3 pause
//! action 0 name=Grip saves=leaf
//! ```

use proc_macro2::TokenStream;
use syn::ext::IdentExt;

use super::saving::Position;
use super::tree::{Callee, Clock, Function, Tree};

impl Tree {
    /// The 64-bit FNV-1a hash of the text.
    pub(crate) fn fingerprint(&self) -> u64 {
        let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        self.shape().bytes().fold(0xcbf2_9ce4_8422_2325, step)
    }

    pub(crate) fn shape(&self) -> String {
        let mut words = self.nodes.map(|node| node.options.clone());
        for id in self.nodes.ids() {
            if let Some(item) = self.item_of(id).filter(|_| self.is_a_root(id)) {
                let fields = item.saved_fields().into_iter();
                words[id].extend(fields.map(|(name, _)| format!("field={}", name.unraw())));
                words[id].extend((item.clock == Clock::Wrapping).then(|| "wrapping_clock".into()));
            }
        }
        for (id, call) in self.calls.iter() {
            let position = self.position(id);
            if let (
                Position::Leaf,
                Callee::Value(Some(path)) | Callee::Function(Function::Path(path)),
            ) = (position, &call.callee)
            {
                words[call.node].extend(last_name(path).map(|name| format!("name={name}")));
            }
            if self.is_saved(id) {
                words[call.node].push(format!("saves={}", position.word()));
            }
        }
        for value in self.values.values() {
            words[value.source].push("saves=slot".into());
        }

        let mut text = String::new();
        for (id, node) in self.nodes.iter() {
            words[id].sort_unstable();
            let mut line = vec![node.word.to_string(), node.children.len().to_string()];
            line.append(&mut words[id]);
            text += &(line.join(" ") + "\n");
        }
        text
    }
}

impl Position {
    fn word(self) -> &'static str {
        match self {
            Self::Leaf => "leaf",
            Self::Count => "count",
            Self::Duration => "duration",
            Self::Inertia => "inertia",
            Self::Score => "score",
        }
    }
}

/// The last name in the path of a type or a function, without its generic arguments.
fn last_name(path: &TokenStream) -> Option<String> {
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
