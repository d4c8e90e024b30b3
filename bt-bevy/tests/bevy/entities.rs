//! `#[derive(MapEntities)]`, for each place in which a tree can keep an entity.

use std::time::Duration;

use bevy_ecs::entity::{EntityHashMap, MapEntities};
use bevy_ecs::prelude::*;
use bt_runtime::prelude::*;
use bt_runtime::{Children, Control};

/// Each leaf notes the entity that it holds.
#[derive(Default)]
struct Seen {
    notes: Vec<(&'static str, Entity)>,
    route: Vec<Entity>,
    is_there: bool,
}

impl Seen {
    fn note(&mut self, place: &'static str, entity: Entity) -> Status {
        self.notes.push((place, entity));
        Status::Running
    }
}

#[derive(MapEntities)]
struct Follow(#[entities] Entity);

impl Action<Seen> for Follow {
    fn tick(&mut self, seen: &mut Seen) -> Status {
        seen.note("action", self.0)
    }
}

impl Control<Seen> for Follow {
    fn tick(&mut self, seen: &mut Seen, _: &mut impl Children<Seen>) -> Status {
        seen.note("control", self.0)
    }
}

struct Mood;

bt! {
    #[derive(MapEntities)]
    inline tree Part(friend: Entity) for Seen {
        action(|s| s.note("part", self.friend))
    }
}

bt! {
    #[derive(MapEntities)]
    tree Any<A: Action<Seen>>(action: A) for Seen { action(action) }
}

bt! {
    #[cfg_attr(test, derive(MapEntities))]
    #[without_entities(Mood)]
    tree Everywhere(boss: Entity, mood: Mood, patience: std::time::Duration) for Seen {
        let rivals: Vec<Entity> = vec![boss];

        parallel {
            action(|s| { let _ = (&self.mood, self.patience); s.note("parameter", self.boss) }),
            action(|s| s.note("variable", self.rivals[0])),
            sequence {
                let target: Option<Entity> = effect(|s| Some(s.route[0])),
                action(|s| s.note("let", target.unwrap())),
            },
            for_each(stop: Entity in |s| &s.route) { action(|s| s.note("item", *stop)) },
            action(Follow(boss)),
            action(new = |s| Follow(s.route[0])),
            control(Follow(boss)) { success },
            inline(Part::new(boss)),
            inline(new = |s| Part::new(s.route[0])),
            subtree(Box::new(Part::new(boss)) as Box<Part>),
            subtree(Any::<Follow>::new(Follow(boss))),
        }
    }
}

fn entities() -> [Entity; 3] {
    [1, 2, 3].map(|index| Entity::from_raw_u32(index).unwrap())
}

#[test]
fn every_stored_entity_is_mapped_once() {
    let [old, new, wrong] = entities();
    let mut seen = Seen {
        route: vec![old],
        ..Seen::default()
    };
    let mut tree = Everywhere::new(old, Mood, Duration::ZERO);
    tree.tick(&mut seen);
    let expected: Vec<_> = seen
        .notes
        .drain(..)
        .map(|(place, _)| (place, new))
        .collect();

    tree.map_entities(&mut EntityHashMap::from_iter([(old, new), (new, wrong)]));
    tree.tick(&mut seen);
    assert_eq!((expected.len(), seen.notes), (11, expected));
}

#[test]
fn a_loop_does_not_take_mapped_items_for_a_list_that_has_shifted() {
    bt! {
        #[derive(MapEntities)]
        tree Tour for Seen {
            for_each(stop: Entity in |s| &s.route) {
                action(|s| if s.is_there { Status::Success } else { s.note("item", *stop) })
            }
        }
    }

    let [a, b, _] = entities();
    let (mut tree, mut seen) = (
        Tour::new(),
        Seen {
            route: vec![a, b],
            ..Seen::default()
        },
    );
    tree.tick(&mut seen);
    let mut swap = EntityHashMap::from_iter([(a, b), (b, a)]);
    tree.map_entities(&mut swap);
    seen.route.map_entities(&mut swap);
    seen.is_there = true;
    let mut results = (0..3).map(|_| tree.tick(&mut seen));
    assert_eq!(
        results.find(|&status| status != Status::Running),
        Some(Status::Success)
    );
}
