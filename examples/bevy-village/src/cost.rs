//! The instructions of a frame, with `bt-bevy` and with a system that is written by hand.

#![expect(clippy::needless_pass_by_value, reason = "systems take `Res` by value")]

use std::env;
use std::process::Command;
use std::time::Duration;

use bevy_app::{App, Update};
use bevy_ecs::prelude::*;
use bevy_time::Time;
use bt_bevy::{TreePlugin, TreeSystems, behavior_tree};
use bt_runtime::prelude::*;

use crate::game::{Game, Routines};
use crate::routine::Routine;
use crate::sheep::{Appetite, Graze, Sheep};
use crate::snapshot::Snapshot;
use crate::village::{self, Scythe, Shed, Weather};
use crate::villager::{Body, Diary, Dice, Id, Villager};
use crate::{POPULATION, SCYTHES};

/// It ends before the exodus, so every frame has the whole population.
const SPAN: Duration = Duration::from_secs(25);

const BOUND: f64 = 1.1;

#[derive(Clone, Copy, Debug)]
enum Way {
    ByHand,
    Plugin,
    OnlyDue,
    SheepByHand,
    SheepPlugin,
}

/// A tree in the component that a game without `bt-bevy` would have.
#[derive(Component)]
struct Bare<T: Send + Sync + 'static>(T);

fn tick_villagers(
    (time, weather): (Res<Time>, Res<Weather>),
    mut shed: ResMut<Shed>,
    mut scythes: Query<&'static mut Scythe>,
    mut villagers: Query<(&mut Bare<Routine>, &Id, &mut Body, &mut Dice, &mut Diary)>,
) {
    let (now, weather) = (time.elapsed(), &*weather);
    for (mut routine, &id, mut body, mut dice, mut diary) in &mut villagers {
        routine.0.tick(&mut Villager {
            now,
            id,
            body: &mut body,
            dice: &mut dice.0,
            diary: &mut diary,
            weather,
            shed: shed.reborrow(),
            scythes: scythes.reborrow(),
        });
    }
}

fn tick_sheep(
    time: Res<Time>,
    weather: Res<Weather>,
    mut flock: Query<(&mut Bare<Graze>, &mut Appetite)>,
) {
    let (now, weather) = (time.elapsed(), &*weather);
    flock.par_iter_mut().for_each(|(mut tree, appetite)| {
        tree.0.tick(&mut Sheep {
            now,
            appetite,
            weather,
        });
    });
}

impl Way {
    const ALL: [Self; 5] = [
        Self::ByHand,
        Self::Plugin,
        Self::OnlyDue,
        Self::SheepByHand,
        Self::SheepPlugin,
    ];

    fn game(self, frame_length: Duration) -> Game {
        let founding = Snapshot::founding(POPULATION, SCYTHES);
        let mut game = Game::empty(village::plugin, frame_length);
        let app: &mut App = &mut game.0;
        let flock = (0..POPULATION).map(Appetite::of);
        match self {
            Self::ByHand => {
                app.add_systems(Update, tick_villagers.in_set(TreeSystems));
                founding.restore(app.world_mut(), Bare);
            }
            Self::Plugin => return Game::new(&founding, Routines::new(), frame_length),
            Self::OnlyDue => {
                return Game::new(&founding, Routines::new().sleep_until_due(), frame_length);
            }
            Self::SheepByHand => {
                app.add_systems(Update, tick_sheep.in_set(TreeSystems));
                app.world_mut()
                    .spawn_batch(flock.map(|it| (it, Bare(Graze::new()))));
            }
            Self::SheepPlugin => {
                app.add_plugins(TreePlugin::<Graze, Sheep>::new());
                app.world_mut()
                    .spawn_batch(flock.map(|it| (it, behavior_tree(Graze::new()))));
            }
        }
        game
    }

    /// The mean over the span, without the instructions that set the game up.
    fn instructions(self, millis: u32) -> Result<f64> {
        let frames = u32::try_from(SPAN.as_millis())? / millis;
        let count = |frames: u32| -> Result<f64> {
            let output = Command::new("valgrind")
                .args(["--tool=callgrind", "--callgrind-out-file=/dev/null"])
                .arg(env::current_exe()?)
                .arg("--play")
                .args([self as u32, millis, frames].map(|number| number.to_string()))
                .output()?;
            let report = String::from_utf8(output.stderr)?;
            let total = report
                .split_once("Collected :")
                .filter(|_| output.status.success());
            let total = total.and_then(|(_, rest)| rest.split_whitespace().next());
            Ok(total.ok_or(format!("valgrind failed: {report}"))?.parse()?)
        };
        Ok((count(frames)? - count(0)?) / f64::from(frames))
    }
}

/// What runs under valgrind.
pub(crate) fn play(way: &str, millis: &str, frames: &str) -> Result {
    let way = Way::ALL.get(way.parse::<usize>()?).ok_or("no such way")?;
    way.game(Duration::from_millis(millis.parse()?))
        .play(frames.parse()?);
    Ok(())
}

pub(crate) fn report() -> Result {
    for millis in [250, 20] {
        let [by_hand, plugin, due, sheep_by_hand, sheep] =
            Way::ALL.map(|way| way.instructions(millis));
        let (by_hand, plugin, due) = (by_hand?, plugin?, due?);
        let (sheep_by_hand, sheep) = (sheep_by_hand?, sheep?);
        println!("Instructions in a frame of {millis} ms: by hand, with bt-bevy, and their ratio");
        for (crowd, by_hand, ours) in [
            ("villagers", by_hand, plugin),
            ("villagers who are due", by_hand, due),
            ("sheep, in parallel", sheep_by_hand, sheep),
        ] {
            println!(
                "  {crowd:22} {by_hand:9.0} {ours:9.0} {:5.2}",
                ours / by_hand
            );
        }
        if plugin > BOUND * by_hand {
            return Err(
                format!("the villagers cost more than {BOUND} times what they do by hand").into(),
            );
        }
    }
    Ok(())
}
