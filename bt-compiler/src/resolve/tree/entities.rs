//! `#[derive(MapEntities)]` on an item, for `bt-bevy`.
//!
//! Bevy's own derive maps only the fields that are marked, which a tree's cannot be. So `bt!`
//! implements the trait itself, for every value that is not known to be free of entities.

use proc_macro2::{Ident, TokenStream, TokenTree};
use syn::Meta;

use crate::walk::any_token;

/// Types that hold no entity, and containers that hold one only if their parameters do.
const WITHOUT_ENTITIES: &str = "bool char f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize \
    str String Duration Option Range RangeInclusive Vec VecDeque \
    Dir2 Dir3 IVec2 IVec3 Quat Rot2 Transform UVec2 UVec3 Vec2 Vec3 Vec3A Vec4";

#[derive(Default)]
pub(crate) struct EntityMapping {
    /// Each `MapEntities` in a `derive`, with the condition of each `cfg_attr` around it.
    pub(crate) derives: Vec<(syn::Path, Vec<Meta>)>,
    /// The names in `#[without_entities(..)]`.
    pub(crate) exempt: Vec<Ident>,
}

impl EntityMapping {
    /// Whether a type names anything that may be or hold an entity. A module or a lifetime is neither.
    pub(crate) fn may_be_in(&self, ty: &TokenStream) -> bool {
        any_token(ty, &mut |token, around| {
            let TokenTree::Ident(name) = token else {
                return false;
            };
            let is_module =
                around.precedes_mark(":") && name.to_string().starts_with(char::is_lowercase);
            let is_known = WITHOUT_ENTITIES.split(' ').any(|known| name == known);
            !(is_module || around.follows_mark("'") || is_known || self.exempt.contains(name))
        })
    }
}
