//! The body of `LoadValues`.

use proc_macro2::{Ident, TokenStream};
use syn::ext::IdentExt;

use super::stored::{Form, Home, Saved, own_argument};
use crate::emit::leaves::storage::unstored;
use crate::emit::{Emitter, ident, number};
use crate::resolve::{Direction, Item, Parameter};

impl Emitter<'_> {
    pub(super) fn load_values(&self, item: &Item, saved: &[Saved<'_>]) -> TokenStream {
        let name = item.name.to_string();
        let variables = item.variables.iter().map(|it| it.name.unraw().to_string());
        let checks = (saved.iter()).filter_map(|it| it.refusal_to_leave_out(item, Direction::Load));
        let (load, afresh) = (self.load(item, saved), self.start_afresh(saved));
        let (count, load_tuple) = self.load_tuple(item, saved);
        let ways = code!(
            use __bt::saving::{OtherBare as _, OtherSubtree as _};
        );
        code! {
            const NAME: &'static __bt::str = #name;
            const VARIABLES: &'static [&'static __bt::str] = &[#(#variables),*];
            const COUNT: __bt::usize = #count;

            fn load<__A: __bt::saving::SeqAccess<'__de>>(
                draft: &mut __bt::saving::Draft<'_, Self>,
                entries: &mut __bt::saving::Entries<'_, __A>,
            ) -> __bt::saving::Result<(), __A::Error> {
                #ways
                #(#checks)*
                #load
            }

            fn load_tuple<__A: __bt::saving::SeqAccess<'__de>>(
                tuple: &mut __bt::saving::Tuple<__A>,
            ) -> __bt::saving::Result<Self, __A::Error> {
                #ways
                #load_tuple
            }

            fn start_afresh(&mut self) {
                #ways
                #afresh
            }
        }
    }

    /// Each value has a draft, which an entry fills in, or else the source.
    fn load(&self, item: &Item, saved: &[Saved<'_>]) -> TokenStream {
        let argument = |parameter: &Parameter| {
            let is_it = |it: &Saved<'_>| matches!(&it.home, Home::Parameter(name) | Home::Given(name) if *name == parameter.name);
            let draft = saved.iter().position(is_it).map(draft_name);
            draft.map_or(code!(__bt::None), |draft| code!(#draft.copied()))
        };
        let [mut drafts, mut loans, mut arms, mut slots] = [(); 4].map(|()| TokenStream::new());
        let mut fields = Vec::new();
        for (index, value) in saved.iter().enumerate() {
            let (span, draft, ty) = (value.span, draft_name(index), self.saved_type(value));
            let way = self.way(value, Direction::Load);
            let build = value.builder(index, &argument);
            let pattern = self.pattern(value);
            drafts.extend(
                code_at!(span=> let mut #draft = __bt::saving::Draft::<#ty>::Own(__bt::None);),
            );
            arms.extend(
                code_at!(span=> #pattern => entries.read::<#ty, _>(#way, &mut #draft, #build)?,),
            );
            if let Home::Slot(id) = value.home {
                let put = self.put("tree", id, &code!(value));
                let mut made = code!(#draft.into_own());
                if self.is_round(value) {
                    let node = number(self.tree.values[id].source.0);
                    let position = ident(&format!("position_{index}"));
                    drafts.extend(code!(let mut #position = __bt::saving::Draft::Own(__bt::None);));
                    arms.extend(code! {
                        __bt::saving::Key::Round(#node) => entries.read(__bt::saving::AsValue, &mut #position, || __bt::None)?,
                    });
                    made = code!(__bt::saving::round_at(#position.into_own(), #made));
                }
                slots.extend(code!(if let __bt::Some(value) = #made { #put }));
                continue;
            }
            let (field, what) = (value.field(), self.caption(value));
            let finished = code_at!(span=> entries.finish(#draft, #what, #build)?);
            let (place, finished) = match value.home {
                Home::Given(_) => (
                    code!(tree.#field.0.as_mut()),
                    code!(__bt::Given(#draft.into_own())),
                ),
                _ if self.is_control(value) => {
                    (code!(tree.#field.as_mut()), code!(__bt::Some(#finished)))
                }
                _ => (code!(__bt::Some(&mut tree.#field)), finished),
            };
            loans.extend(code!(#draft = __bt::saving::Draft::lent(#place);));
            fields.push(code_at!(span=> #field: #finished,));
        }
        // The parameters are taken last, since the others are made from them.
        fields.reverse();
        let rest = self.unsaved_fields(item);
        code! {
            #drafts
            let is_lent = if let __bt::Some(tree) = draft.get_mut() { #loans true } else { false };
            while let __bt::Some(key) = entries.next_key()? {
                match key {
                    #arms
                    _ => entries.skip()?,
                }
            }
            if !is_lent {
                let tree = Self { #(#fields)* #rest };
                draft.set(tree);
            }
            if let __bt::Some(tree) = draft.get_mut() { #slots }
            __bt::saving::Ok(())
        }
    }

    fn pattern(&self, saved: &Saved<'_>) -> TokenStream {
        let is_only_source = saved
            .recipe
            .as_ref()
            .is_some_and(|it| it.parameters.is_empty());
        match (&saved.home, self.key(saved)) {
            (Home::Parameter(name) | Home::Given(name) | Home::Variable(name, _), _) => {
                let name = name.unraw().to_string();
                code!(__bt::saving::Key::Variable(name) if name.is(#name))
            }
            (&Home::Slot(id), _) if self.tree.values[id].source != self.tree.values[id].owner => {
                let node = number(self.tree.values[id].source.0);
                code!(__bt::saving::Key::Let(#node))
            }
            // The type of a leaf that is no longer wanted may have changed too much to be read.
            (_, key) if is_only_source && matches!(saved.form, Form::Plain | Form::Bare) => {
                code!(#key if !entries.is_lost())
            }
            (_, key) => key,
        }
    }

    /// What a message calls a value.
    fn caption(&self, saved: &Saved<'_>) -> String {
        match &saved.home {
            Home::Parameter(name) | Home::Given(name) | Home::Variable(name, _) => name.to_string(),
            Home::Leaf(id) => self.tree.nodes[self.tree.calls[*id].node].heading(),
            Home::Slot(_) => String::new(),
        }
    }

    /// The fields that no save has, as `new` fills them in.
    fn unsaved_fields(&self, item: &Item) -> TokenStream {
        let tasks = (self.storage.calls()).filter(|&id| self.tree.calls[id].is_task());
        let (tasks, empty) = (tasks.map(|id| self.new_leaf(id)), self.empty_values_field());
        let marker = unstored(item).map(|_| code!(__unstored: __bt::unstored(),));
        let state = (item.inline.is_none()).then(|| code!(__state: __bt::State::NEW,));
        code!(#(#tasks)* #empty #marker #state)
    }

    fn start_afresh(&self, saved: &[Saved<'_>]) -> TokenStream {
        let leaves = saved.iter().enumerate();
        let leaves = leaves.filter(|(_, it)| matches!(it.home, Home::Leaf(_)));
        let leaves = leaves.map(|(index, leaf)| {
            let (span, field, ty) = (leaf.span, leaf.field(), self.saved_type(leaf));
            let way = self.way(leaf, Direction::Load);
            let build = leaf.builder(index, &own_argument);
            let place = if self.is_control(leaf) {
                code_at!(span=> self.#field.as_mut())
            } else {
                code_at!(span=> __bt::Some(&mut self.#field))
            };
            code_at!(span=> __bt::saving::start_afresh::<#ty, _>(#way, #place, #build);)
        });
        let slots =
            (self.empty_values_field()).map(|_| code!(self.__values = __bt::ValueStore::EMPTY;));
        code!(#(#leaves)* #slots)
    }

    /// How many values format 1 had, and the code that reads them. It has the fields by name, then
    /// the leaves and then the slots.
    fn load_tuple(&self, item: &Item, saved: &[Saved<'_>]) -> (proc_macro2::Literal, TokenStream) {
        let mut in_order: Vec<_> = saved.iter().collect();
        in_order.sort_by_cached_key(|value| match &value.home {
            Home::Parameter(name) | Home::Variable(name, _) => Ok(name.unraw().to_string()),
            _ => Err(()),
        });
        let (mut count, mut fields, mut slots) = (0, Vec::new(), Vec::new());
        for value in in_order {
            let (span, field, ty) = (value.span, value.field(), self.saved_type(value));
            let method = match (&value.home, value.form) {
                (Home::Given(_), _) => {
                    fields.push(code!(#field: __bt::Given(__bt::None),));
                    continue;
                }
                (&Home::Leaf(id), Form::Bare) => {
                    fields.push(self.new_leaf(id));
                    continue;
                }
                (Home::Slot(_), _) if self.is_round(value) => code_at!(span=> round),
                (Home::Slot(_), _) => code_at!(span=> slot),
                _ => code_at!(span=> value),
            };
            let way = self.way(value, Direction::Load);
            let read = code_at!(span=> tuple.#method::<#ty, _>(#way)?);
            count += 1;
            match value.home {
                Home::Slot(id) => {
                    let put = self.put("tree", id, &code!(value));
                    slots.push(code!(if let __bt::Some(value) = #read { #put }));
                }
                _ if self.is_control(value) => fields.push(code!(#field: __bt::Some(#read),)),
                _ => fields.push(code_at!(span=> #field: #read,)),
            }
        }
        let rest = self.unsaved_fields(item);
        let body = code! {
            let mut tree = Self { #(#fields)* #rest };
            #(#slots)*
            __bt::saving::Ok(tree)
        };
        (number(count), body)
    }
}

fn draft_name(index: usize) -> Ident {
    ident(&format!("draft_{index}"))
}
