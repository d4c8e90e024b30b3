//! The body of `SaveValues`.

use proc_macro2::TokenStream;

use super::stored::{Form, Home, Saved, own_argument};
use crate::emit::{Emitter, number};
use crate::resolve::{Direction, FutureHome, Item, Purpose};

impl Emitter<'_> {
    pub(super) fn save_values(&self, item: &Item, saved: &[Saved<'_>]) -> TokenStream {
        let count = number(saved.len() + saved.iter().filter(|it| self.is_round(it)).count());
        let checks = (saved.iter()).filter_map(|it| it.refusal_to_leave_out(item, Direction::Save));
        let offers = saved
            .iter()
            .enumerate()
            .map(|(index, it)| self.offer(index, it));
        let has_storage = self
            .tree
            .own_calls()
            .any(|(_, call)| matches!(call.purpose, Purpose::Task(FutureHome::Storage { .. })));
        let trees = saved
            .iter()
            .filter(|it| matches!(it.form, Form::Tree | Form::Part) && it.recipe.is_some());
        let trees = trees.map(|tree| {
            let (ty, way) = (self.saved_type(tree), self.way(tree, Direction::Save));
            code_at!(tree.span=> __bt::saving::can_be_made_again::<#ty, _>(#way))
        });
        code! {
            fn can_be_made_again() -> __bt::bool {
                use __bt::saving::OtherSubtree as _;
                !#has_storage #(&& #trees)*
            }

            fn per_value() -> impl __bt::saving::AsMut<[__bt::bool]> {
                [false; #count]
            }

            #[inline]
            fn offer<__O: __bt::saving::Output>(
                &self,
                base: __bt::Option<&Self>,
                output: &mut __O,
            ) -> __bt::saving::Result<(), __O::Error> {
                use __bt::saving::{OtherBare as _, OtherSubtree as _};
                #(#checks)*
                #(#offers)*
                __bt::saving::Ok(())
            }
        }
    }

    fn offer(&self, index: usize, saved: &Saved<'_>) -> TokenStream {
        let (span, field, key) = (saved.span, saved.field(), self.key(saved));
        let way = self.way(saved, Direction::Save);
        let build = saved.builder(index, &own_argument);
        let of = |holder: TokenStream| match saved.home {
            Home::Given(_) => code_at!(span=> #holder.#field.0.as_ref()),
            _ if self.is_control(saved) => code_at!(span=> #holder.#field.as_ref()),
            _ => code_at!(span=> __bt::Some(&#holder.#field)),
        };
        let (value, base, position) = match saved.home {
            Home::Slot(id) if self.is_round(saved) => {
                let (slot, node) = (self.peek("self", id), number(self.tree.values[id].source.0));
                let position = code! {
                    let position = (#slot).map(__bt::saving::position_of);
                    let key = __bt::saving::Key::Round(#node);
                    output.take(__bt::saving::AsValue, key, position.as_ref(), __bt::None, || __bt::None)?;
                };
                (
                    code!((#slot).map(|round| &round.item)),
                    code!(__bt::None),
                    position,
                )
            }
            Home::Slot(id) => (self.peek("self", id), code!(__bt::None), code!()),
            _ => {
                let in_base = of(code!(base));
                (
                    of(code!(self)),
                    code!(base.and_then(|base| #in_base)),
                    code!(),
                )
            }
        };
        let ty = self.saved_type(saved);
        code_at! {span=>
            #position
            output.take::<#ty, _>(#way, #key, #value, #base, #build)?;
        }
    }
}
