// Must pass. Each row saves the old tree after some ticks, as JSON and as postcard, and runs the new one from that save to its end.
//   resumes: it loads, and the whole log is the one given.
//   careful: it is refused, or each word of the given log comes exactly once.
//   refused: it does not load.
#![allow(dead_code, unused_variables, deprecated)]
use bt_runtime::prelude::*;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::time::Duration;

#[derive(Default)]
struct G { seconds: u64, loaded: bool, log: Vec<String> }

impl Clock for G {
    fn now(&self) -> Duration { Duration::from_secs(self.seconds) }
}

impl G {
    fn say(&mut self, word: impl ToString) { self.log.push(word.to_string()) }

    /// Runs until the save has been loaded.
    fn work(&mut self, word: &str) -> Status {
        if !self.loaded { return Status::Running }
        self.say(word);
        Status::Success
    }
}

fn ship(g: &mut G) -> Status { g.work("ship") }
fn send(g: &mut G) -> Status { g.work("ship") }

/// A leaf that is only a setting.
#[derive(Serialize, Deserialize)]
struct Say(String);

impl Effect<G> for Say {
    fn run(&mut self, g: &mut G) -> bool { g.say(&self.0); true }
}

/// A leaf that remembers.
#[derive(Serialize, Deserialize)]
struct Count(u32);

impl Effect<G> for Count {
    fn run(&mut self, g: &mut G) -> bool { self.0 += 1; g.say(self.0); true }
}

mod old { pub const SIGHT: u32 = 8; }
mod new { pub const SIGHT: u32 = 5; }

bt! {
    #[derive(Serialize, Deserialize)]
    inline tree Look(range: u32) for G { effect(|g| g.say(self.range)) }
}

fn holds<New: Behavior<G> + DeserializeOwned>(name: &str, rule: &str, log: &str, mut old: impl Behavior<G> + Serialize, ticks: u32) -> bool {
    let mut before = G::default();
    for _ in 0..ticks { old.tick(&mut before); }
    let json = serde_json::from_str::<New>(&serde_json::to_string(&old).unwrap()).ok();
    let postcard = postcard::from_bytes::<New>(&postcard::to_allocvec(&old).unwrap()).ok();
    [json, postcard].into_iter().all(|loaded| {
        let got = loaded.map(|mut tree| {
            let mut g = G { seconds: 0, loaded: true, log: before.log.clone() };
            while tree.tick(&mut g) == Status::Running && g.seconds < 30 { g.seconds += 1 }
            g.log.join(" ")
        });
        let sorted = |text: &str| { let mut words: Vec<_> = text.split(' ').map(String::from).collect(); words.sort(); words };
        let right = match (rule, &got) {
            ("resumes", Some(got)) => got == log,
            ("careful", Some(got)) => sorted(got) == sorted(log),
            (rule, got) => rule != "resumes" && got.is_none(),
        };
        if !right { println!("{name}: {rule} {log:?}, got {got:?}") }
        right
    })
}

macro_rules! patches { ($($name:literal, $ticks:literal: { $($old:tt)* } => { $($new:tt)* } $rule:ident $log:literal;)*) => {
    fn main() {
        let results = [$({
            let tree = { use old::*; let _ = SIGHT; bt! { #[derive(Serialize, Deserialize)] tree T for G { $($old)* } } T::new() };
            use new::*;
            let _ = SIGHT;
            bt! { #[derive(Serialize, Deserialize)] tree T for G { $($new)* } }
            holds::<T>($name, stringify!($rule), $log, tree, $ticks)
        }),*];
        println!("{} of {}", results.iter().filter(|&&right| right).count(), results.len());
        assert!(!results.contains(&false));
    }
} }

patches! {
    "no change", 1: { sequence { effect(|g| g.say("pay")), action(ship) } }
        => { sequence { effect(|g| g.say("pay")), action(ship) } } resumes "pay ship";
    "a step is appended", 1: { sequence { effect(|g| g.say("pay")), action(ship) } }
        => { sequence { effect(|g| g.say("pay")), action(ship), effect(|g| g.say("thank")) } } resumes "pay ship thank";
    "a priority is added", 1: { reactive_fallback { cond(|g| g.seconds > 99), sequence { effect(|g| g.say("pay")), action(ship) } } }
        => { reactive_fallback { cond(|g| g.seconds > 99), guard(|g| g.seconds > 50) { running }, sequence { effect(|g| g.say("pay")), action(ship) } } }
        resumes "pay ship";
    "arms change places", 1: { switch(|g| g.log.is_empty(), once) { true => action(|g| g.work("walk")), false => action(|g| g.work("cut")) } }
        => { switch(|g| g.log.is_empty(), once) { false => action(|g| g.work("cut")), true => action(|g| g.work("walk")) } } resumes "walk";
    "values change places", 1:
        { sequence { let foe: u32 = cond(|_| 6u32), let ally: u32 = cond(|_| 1u32), action(ship), effect(|g| g.say(format!("{foe} {ally}"))) } }
        => { sequence { let ally: u32 = cond(|_| 1u32), let foe: u32 = cond(|_| 6u32), action(ship), effect(|g| g.say(format!("{foe} {ally}"))) } }
        resumes "ship 6 1";
    "the running closure is mended", 1: { sequence { effect(|g| g.say("pay")), action(|g| g.work("shpi")) } }
        => { sequence { effect(|g| g.say("pay")), action(|g| g.work("ship")) } } resumes "pay ship";
    "a finished closure is mended", 1: { sequence { effect(|g| g.say("pay")), action(ship) } }
        => { sequence { effect(|g| { g.seconds += 0; g.say("pay") }), action(ship) } } resumes "pay ship";
    "a halt is added", 1: { sequence { effect(|g| g.say("pay")), action(|g| g.work("ship")) } }
        => { sequence { effect(|g| g.say("pay")), action(|g| g.work("ship"), halt = |g| g.say("stop")) } } resumes "pay ship";
    "a labelled leaf is renamed", 1: { sequence { effect(|g| g.say("pay")), "ship": action(ship) } }
        => { sequence { effect(|g| g.say("pay")), "ship": action(send) } } resumes "pay ship";
    "an idle tree is rewritten", 0: { sequence { action(ship) } }
        => { repeat(2) { effect(|g| g.say("new")) } } resumes "new new";
    "a duration is tuned", 0: { sequence { sleep(Duration::from_secs(3)), effect(|g| g.say(g.seconds)) } }
        => { sequence { sleep(Duration::from_secs(9)), effect(|g| g.say(g.seconds)) } } resumes "9";
    "a setting is mended", 1: { sequence { action(ship), effect(Say("hlat".into())) } }
        => { sequence { action(ship), effect(Say("halt".into())) } } resumes "ship halt";
    "a constant is tuned", 1: { sequence { action(ship), inline(Look::new(SIGHT)) } }
        => { sequence { action(ship), inline(Look::new(SIGHT)) } } resumes "ship 5";
    "a leaf remembers", 2: { effect(Count(0)) }
        => { sequence { effect(Say("new".into())), effect(Count(0)) } } careful "1 2 new 3";
    "memory outlives a patch", 1: { sequence { run_once { effect(|g| g.say("calibrate")) }, effect(|g| g.say("a")) } }
        => { sequence { run_once { effect(|g| g.say("calibrate")) }, effect(|g| g.say("a")), effect(|g| g.say("b")) } } resumes "calibrate a a b";
    "a variable is added", 1: { let n: u32 = 0; sequence { effect(|_| self.n += 7), action(ship), effect(|g| g.say(self.n)) } }
        => { let m: u32 = 2; let n: u32 = 0; sequence { effect(|_| self.n += 7), action(ship), effect(|g| g.say(self.n)), effect(|g| g.say(self.m)) } }
        resumes "ship 7 2";
    "a finished step moves behind", 1: { sequence { action(|g| g.say("pay")), action(|g| g.work("ship")) } }
        => { sequence { action(|g| g.work("ship")), action(|g| g.say("pay")) } } careful "pay ship";
    "a step to come moves ahead", 1: { sequence { action(|g| g.work("pay")), action(|g| g.say("ship")) } }
        => { sequence { action(|g| g.say("ship")), action(|g| g.work("pay")) } } careful "pay ship";
    "the running branch is deleted", 1:
        { fallback { cond(|g| g.loaded), "cover": finally(|g| g.say("free")) { action(ship) }, "ammo": finally(|g| g.say("drop")) { action(ship) } } }
        => { fallback { cond(|g| g.loaded), "ammo": finally(|g| g.say("drop")) { action(ship) } } } refused "";
}

#[test]
fn each_patch_has_its_result() {
    main();
}
