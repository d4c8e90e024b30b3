//! Each format that the manual names, with values of every shape that serde has.

use std::collections::BTreeMap;
use std::net::Ipv4Addr;

use bt_runtime::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::trees::for_each_tree;
use crate::world::{Format, Subject, World};

fn through_toml<T: Serialize + DeserializeOwned>(tree: &T) -> T {
    toml::from_str(&toml::to_string(tree).unwrap()).unwrap()
}

fn goes_on_from_toml<T: Subject>(name: &str) {
    let (mut steady, mut restored) = (T::default(), T::default());
    let mut worlds = [(); 2].map(|()| World::new(3, 0));
    for _ in 0..60 {
        restored = through_toml(&restored);
        assert_eq!(
            worlds[0].advance(&mut restored),
            worlds[1].advance(&mut steady),
            "{name}"
        );
    }
}

#[test]
fn every_kind_goes_on_from_toml() {
    for_each_tree!(goes_on_from_toml);
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Idle;

impl Action<()> for Idle {
    fn tick(&mut self, (): &mut ()) -> Status {
        Status::Running
    }
}

#[test]
fn toml_has_no_none_and_no_unit_but_a_tree_may() {
    bt! {
        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        tree Hunt(home: Option<u8>) for () {
            let prey: Option<u8> = Some(3);
            for_each(trail: Option<u8> in |()| [None]) { sequence {
                effect(|()| self.prey = self.home.or(*trail)),
                action(new = |()| Idle),
            } }
        }
    }
    let mut hunt = Hunt::new(None);
    assert_eq!(through_toml(&hunt), hunt);
    assert_eq!(hunt.tick(&mut ()), Status::Running);
    assert_eq!(through_toml(&hunt), hunt);
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(clippy::option_option, reason = "it is a shape that serde has")]
enum Order {
    Wait,
    Go(i16),
    Carry(char, bool),
    Build {
        site: Ipv4Addr,
        crew: Option<Option<u8>>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Either {
    Number(f64),
    Text(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Everything {
    orders: Vec<Order>,
    stock: BTreeMap<String, (u128, i128, f32)>,
    either: Vec<Either>,
    unit: (Option<()>, [u8; 0]),
    #[serde(default, skip_serializing_if = "Option::is_none")]
    skipped: Option<u64>,
}

#[test]
fn postcard_gets_back_every_shape_and_can_pass_over_it() {
    bt! {
        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        tree Keep(all: Everything, last: u8) for () { cond(|()| self.all.orders.len() > self.last.into()) }

        #[derive(Debug, PartialEq, Deserialize)]
        tree Less(last: u8) for () { cond(|()| self.last > 0) }
    }
    let (site, crew) = (Ipv4Addr::LOCALHOST, Some(None));
    let all = Everything {
        orders: vec![
            Order::Wait,
            Order::Go(-3),
            Order::Carry('é', true),
            Order::Build { site, crew },
        ],
        stock: [("ore".into(), (u128::MAX, i128::MIN, f32::INFINITY))].into(),
        either: vec![Either::Number(0.1), Either::Text("a".into())],
        unit: (Some(()), []),
        skipped: None,
    };
    let tree = Keep::new(all, 9);
    let save = Format::Postcard.save(&(&tree, 5_u8));
    assert_eq!(Format::Postcard.load(&save), Ok((tree, 5_u8)));
    assert_eq!(Format::Postcard.load(&save), Ok((Less::new(9), 5_u8)));
}

#[test]
fn a_tree_that_contains_itself_is_saved_in_time_and_room_that_grow_with_its_depth() {
    bt! {
        #[derive(Serialize, Deserialize)]
        tree Dig(depth: u32) for () {
            fallback {
                guard(|()| self.depth == 0) { running },
                subtree(new = |()| -> Box<Dig> { Box::new(Dig::new(self.depth - 1)) }),
            }
        }
    }
    let mut tree = Dig::new(38);
    assert_eq!(tree.tick(&mut ()), Status::Running);
    for format in Format::ALL {
        let save = format.save(&tree);
        assert_eq!(format.save(&format.load::<Dig>(&save).unwrap()), save);
        assert!(save.len() < 38 * 200);
    }
}

#[test]
fn a_forged_depth_of_deleted_trees_is_refused() {
    bt! { #[derive(Deserialize)] tree Empty for () { running } }
    // A list with the key `leaf` of node 9 and the form `part`, which is such a list again.
    let save = [&[2, 4, 0, 0, 0, 0][..], &[2, 2, 9, 5].repeat(100_000), &[0]].concat();
    assert!(Format::Postcard.load::<Empty>(&save).is_err());
    assert!(
        Format::Postcard
            .load::<Empty>(&[&save[..46], &[0]].concat())
            .is_ok()
    );
}

/// Like the `ActionLeaf` of `bt-ros2`, it holds an action, and a goal only while it runs.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Client<T> {
    action: T,
    goal: Option<u8>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Dock {}

impl<T> Action<()> for Client<T> {
    fn tick(&mut self, (): &mut ()) -> Status {
        self.goal = Some(7);
        Status::Running
    }

    fn halt(&mut self, (): &mut ()) {
        self.goal = None;
    }
}

#[test]
fn toml_takes_a_leaf_with_a_unit_struct_inside_only_while_it_is_as_the_source_makes_it() {
    bt! {
        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        tree Call for () { action(Client::<Idle> { action: Idle, goal: None }) }

        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        tree Braced for () { action(Client::<Dock> { action: Dock {}, goal: None }) }
    }
    let mut call = Call::new();
    assert_eq!(through_toml(&call), call);

    assert_eq!(call.tick(&mut ()), Status::Running);
    let refusal = toml::to_string(&call).unwrap_err().to_string();
    assert!(refusal.contains("Idle"), "{refusal}");
    for format in Format::ALL {
        assert_eq!(format.load(&format.save(&call)).as_ref(), Ok(&call));
    }

    call.halt(&mut ());
    assert_eq!(through_toml(&call), call);

    let mut braced = Braced::new();
    assert_eq!(braced.tick(&mut ()), Status::Running);
    assert_eq!(through_toml(&braced), braced);
}
