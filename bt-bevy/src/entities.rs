//! What `#[derive(MapEntities)]` on a tree calls. It is not API.

pub use bevy_ecs::entity::{EntityMapper, MapEntities};

/// `MapEntities`, with a message for a stored value that lacks it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` may hold an entity, but does not implement `MapEntities`",
    label = "the tree stores this",
    note = "derive `MapEntities` for it, with `#[entities]` on each field that holds any",
    note = "if it holds none, name it in `#[without_entities(..)]` on the tree"
)]
pub trait Stored {
    /// Maps its entities.
    fn map(&mut self, mapper: &mut impl EntityMapper);
}

#[diagnostic::do_not_recommend]
impl<T: MapEntities> Stored for T {
    fn map(&mut self, mapper: &mut impl EntityMapper) {
        self.map_entities(mapper);
    }
}
