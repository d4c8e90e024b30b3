//! A tree that has lost its place starts afresh, and the rest of the save opens.

use bt_runtime::OrFresh;
use bt_runtime::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::game::{Count, Game, pay, ship, thank};
use crate::world::Format;

#[derive(Serialize, Deserialize)]
struct Player<T> {
    name: String,
    mind: T,
    gold: u32,
}

/// The tree after one tick and a load, once for each format.
fn loaded<Newer>(mut mind: impl Behavior<Game> + Serialize) -> [OrFresh<Newer>; 2]
where
    OrFresh<Newer>: DeserializeOwned,
{
    Game::after(1, &mut mind);
    let (name, gold) = ("Ada".to_owned(), 77);
    let player = Player { name, mind, gold };
    Format::ALL.map(|format| {
        let player: Player<OrFresh<Newer>> = format.load(&format.save(&player)).unwrap();
        assert_eq!((player.name.as_str(), player.gold), ("Ada", 77));
        player.mind
    })
}

/// The new trees have no such type.
#[derive(Default, Serialize)]
struct Haul {
    route: Vec<(String, Option<f32>)>,
}

impl Action<Game> for Haul {
    fn tick(&mut self, _: &mut Game) -> Status {
        self.route.push(("mill".into(), Some(0.5)));
        Status::Running
    }
}

bt! {
    #[derive(Serialize)]
    tree Errand for Game { "errand": sequence { let load: String = cond(|_| "flour".to_owned()), action(Haul::default()), cond(|_| load.is_empty()) } }

    #[derive(Serialize)]
    tree Old(wage: u32) for Game {
        let days: u32 = 0;
        sequence {
            effect(|_| self.days += self.wage),
            effect(Count(0)),
            "cover": finally(thank) { parallel { action(Haul::default()), subtree(Errand::new()) } },
        }
    }
}

#[test]
fn it_keeps_its_variables_and_says_what_was_running() {
    bt! {
        #[derive(Deserialize)]
        tree Newer(wage: u32) for Game {
            let days: u32 = 0;
            sequence { effect(|g| g.say(self.days + self.wage)), effect(Count(0)), action(ship) }
        }
    }
    for mut mind in loaded::<Newer>(Old::new(20)) {
        let lost = mind.take_lost().unwrap();
        let running: Vec<_> = lost.running().collect();
        assert_eq!(
            running,
            ["cover", "thank", "Haul", "Errand", "errand", "Haul"]
        );
        assert!(lost.is_complete() && lost.was_running("cover") && !lost.was_running("ship"));
        assert!(
            lost.to_string()
                .starts_with("in `Newer`, `\"cover\": finally(thank)` was running"),
            "{lost}"
        );
        assert!(!mind.is_running() && mind.lost().is_none());
        assert_eq!(Game::default().finish(&mut *mind), "40 1 ship");
    }
}

#[test]
fn a_tree_that_can_go_on_does() {
    bt! {
        #[derive(Serialize, Deserialize)]
        tree Same for Game { sequence { effect(pay), action(ship) } }
    }
    for mut mind in loaded::<Same>(Same::new()) {
        assert!(mind.lost().is_none());
        assert_eq!(Format::Json.save(&mind), Format::Json.save(&*mind));
        assert_eq!(Game::default().finish(&mut *mind), "ship");
    }
}

#[test]
fn a_loss_in_one_subtree_makes_all_start_afresh_with_their_variables() {
    macro_rules! version {
        ($name:ident, $($last:tt)*) => {
            #[allow(dead_code)]
            mod $name {
                use crate::game::{Game, ship};
                use bt_runtime::bt;
                bt! {
                    #[derive(serde::Serialize, serde::Deserialize)]
                    inline tree Steady for Game {
                        let runs: u32 = 0;
                        sequence { effect(|g| { self.runs += 1; g.say(self.runs) }), action(ship) }
                    }
                    #[derive(serde::Serialize, serde::Deserialize)]
                    tree Patched for Game { $($last)* }
                    #[derive(serde::Serialize, serde::Deserialize)]
                    pub(super) tree Day for Game {
                        parallel { subtree(Steady::new()), inline(Steady::new()), subtree(Box::default() as Box<Patched>) }
                    }
                }
            }
        };
    }
    version!(old, "nap": running);
    version!(new, success);
    for mut mind in loaded::<new::Day>(old::Day::new()) {
        let lost = mind.lost().unwrap();
        assert!(lost.to_string().starts_with("in `Patched`") && lost.was_running("nap"));
        mind.walk(&mut |visit| assert!(!visit.running));
        assert_eq!(Game::default().finish(&mut *mind), "2 ship 2 ship");
    }
}

#[test]
fn damage_is_still_an_error() {
    bt! { #[derive(Deserialize)] tree Newer for Game { running } }
    let loaded =
        Format::Json.load::<OrFresh<Newer>>(br#"{"format": 2, "tree": ["0000000077", []]}"#);
    assert!(loaded.err().unwrap().contains("damaged"));
}
