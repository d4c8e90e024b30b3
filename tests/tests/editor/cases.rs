//! What a user does, and what should come of it. `$0` is the cursor.

use self::Expected::{Completes, GoesTo, Hovers, Renames};
use self::Source::{Caller, File, Item, Node, Part};

#[derive(Clone, Copy)]
pub(crate) enum Source {
    /// A root node, which is tried in an item and in an expression.
    Node(&'static str),
    /// The inside of an item that has the parameters `speed` and `reserve`.
    Item(&'static str),
    /// The root of an inline tree that has the parameter `force`, and that another tree inlines.
    Part(&'static str),
    /// As `Node`, beside the inline tree [`GRAB`].
    Caller(&'static str),
    /// Anything, after [`LEAVES`].
    File(&'static str),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Expected {
    /// Completion offers this.
    Completes(&'static str),
    /// The hover contains this.
    Hovers(&'static str),
    /// Go to definition leads to a line that contains this.
    GoesTo(&'static str),
    /// Renaming changes every use of this word in the file, and nothing else.
    Renames(&'static str),
}

pub(crate) const LEAVES: &str = "\
use bt_runtime::prelude::*;
use std::time::Duration;

struct Robot { battery: u8, arm: Arm }
struct Arm { angle: f32 }
impl Robot {
    /// Moves on a little.
    fn drive(&mut self, pace: u8) -> Status { Status::Running }
    fn is_docked(&self) -> bool { true }
}
impl Clock for Robot { fn now(&self) -> Duration { Duration::ZERO } }

fn is_charged(robot: &Robot) -> bool { true }
struct IsClear;
impl Condition<Robot> for IsClear { fn check(&mut self, _: &Robot) -> bool { true } }
struct Navigate { pace: u8 }
impl Navigate { fn new(pace: u8) -> Self { Self { pace } } }
impl Action<Robot> for Navigate { fn tick(&mut self, _: &mut Robot) -> Status { Status::Running } }
bt! { tree Patrol for Robot { running } }
";

const GRAB: &str = "bt! {
    /// Closes the hand.
    inline tree Grab(force: u8) for Arm { cond(|arm| arm.angle > f32::from(self.force)) }
}";

pub(crate) fn programs(source: Source) -> Vec<String> {
    let item = |head, inside| format!("bt! {{ tree Trial{head} for Robot {{ {inside} }} }}");
    let trees = match source {
        Node(root) => vec![
            item("", root),
            format!("fn trial() {{ let tree = bt! {{ for Robot {{ {root} }} }}; }}"),
        ],
        Item(inside) => vec![item("(speed: u8, reserve: u8)", inside)],
        Part(root) => vec![format!(
            "bt! {{ inline tree Part(force: u8) for Robot {{ {root} }} }}\n{}",
            item("", "inline(Part::new(1))")
        )],
        Caller(root) => {
            let callers = programs(Node(root)).into_iter();
            return callers.map(|caller| format!("{caller}{GRAB}\n")).collect();
        }
        File(text) => vec![text.to_owned()],
    };
    trees
        .iter()
        .map(|tree| format!("{LEAVES}{tree}\n"))
        .collect()
}

#[rustfmt::skip]
pub(crate) const CASES: &[(Source, Expected)] = &[
    // The context's fields and methods, in every closure.
    (Node("cond(|r| r.$0)"), Completes("battery")),
    (Node("cond(|r| r.bat$0)"), Completes("battery")),
    (Node("cond(|r| r.bat$0 > 20)"), Completes("battery")),
    (Node("sequence { cond(IsClear), effect(|r| r.$0), action(Navigate::new(1)) }"), Completes("drive")),
    (Node("action(|r| r.$0)"), Completes("drive")),
    (Node("action(|r| r.dr$0)"), Completes("drive")),
    (Node("action(|r| { r.is_docked(); r.$0 })"), Completes("drive")),
    (Node("action(|r| { r.is_docked(); r.$0; })"), Completes("drive")),
    (Node("action(|r| { r.drive(r.$0); })"), Completes("battery")),
    (Node("action(|r| if r.$0 { true } else { false })"), Completes("is_docked")),
    (Node("action(|r| r.drive(1), start = |r| r.$0)"), Completes("battery")),
    (Node("action(|r| r.drive(1), halt = |r| r.$0)"), Completes("battery")),
    (Node("action(|r| r.drive(1), halt = |r| r.bat$0)"), Completes("battery")),
    (Node("action(|r| r.$0, halt = |r| r.battery = 0)"), Completes("drive")),
    (Node("action(|r| r.drive(1), stopped = |r| r.$0)"), Completes("is_docked")),
    (Node("action(|r| r.drive(1), due = |r| r.$0)"), Completes("battery")),
    (Node("effect(|a| a.angle = 0.0, on = |r| &mut r.$0)"), Completes("arm")),
    (Node("effect(|a| a.$0, on = |r| &mut r.arm)"), Completes("angle")),
    (Node("subtree(Patrol::new(), on = |r| &mut r.$0)"), Completes("arm")),
    (Node("guard(|r| r.$0) { running }"), Completes("battery")),
    (Node("guard(|r| r.arm.$0) { running }"), Completes("angle")),
    (Node("finally(|r| r.$0) { running }"), Completes("battery")),
    (Node("repeat(|r| r.$0) { running }"), Completes("battery")),
    (Node("retry(2, pause = |r| r.$0) { running }"), Completes("battery")),
    (Node("timeout(|r| r.bat$0) { running }"), Completes("battery")),
    (Node("switch(|r| r.$0) { _ => running }"), Completes("battery")),
    (Node("switch(|r| &r.arm) { arm if arm.an$0 => running, _ => failure }"), Completes("angle")),
    (File("fn trial() { bt! { cond(|r: &Robot| r.$0) }; }"), Completes("battery")),
    (File("bt! { tree A for Robot { running } tree B for Robot { cond(|r| r.$0) } }"), Completes("battery")),
    (File("bt! { inline tree A for Robot { cond(|r| r.$0) } }"), Completes("battery")),
    (File("bt! { inline tree A for Robot { running } tree B for Robot { guard(|r| r.$0) { inline(A::new()) } } }"), Completes("battery")),
    (Item("cond(|r| r.battery > self.$0)"), Completes("reserve")),
    (Item("cond(|r| r.battery > self.res$0)"), Completes("reserve")),
    (Item("let laps: u8 = spe$0; running"), Completes("speed")),
    (Item("let laps: u32 = 0; effect(|_| self.la$0)"), Completes("laps")),
    (Item("sequence { let charge: u8 = cond(|r| Some(r.battery)), cond(|_| *cha$0) }"), Completes("charge")),
    (Item("sequence { let hand: Arm = effect(|_| Some(Arm { angle: 0.0 })), cond(|_| hand.$0) }"), Completes("angle")),

    // Leaves.
    (Node("action(Nav$0)"), Completes("Navigate")),
    (Node("action($0)"), Completes("Navigate")),
    (Node("action(Navigate::$0)"), Completes("new")),
    (Node("action(Navigate::n$0)"), Completes("new")),
    (Node("sequence { cond(IsClear), cond(is_$0), running }"), Completes("is_charged")),
    (Node("sequence { cond(IsClear), cond($0), running }"), Completes("is_charged")),
    (Node("cond(Robot::is_$0)"), Completes("is_docked")),
    (Node("guard(IsC$0) { running }"), Completes("IsClear")),
    (Node("subtree(Pat$0)"), Completes("Patrol")),
    (Node("subtree(Patrol::$0)"), Completes("new")),
    (Node("subtree(Patrol::n$0)"), Completes("new")),
    (Node("action(Navigate { pa$0 })"), Completes("pace")),
    (Node("inline(Pat$0)"), Completes("Patrol")),
    (File("fn trial(arm: Arm) { bt! { for Robot { repeat(arm.$0) { running } } }; }"), Completes("angle")),
    (Item("action(Navigate::new(spe$0))"), Completes("speed")),

    // Kinds.
    (Node("$0"), Completes("sequence")),
    (Node("seq$0"), Completes("sequence")),
    (Node("sequence { $0 }"), Completes("action")),
    (Node("sequence { cond(IsClear), $0 }"), Completes("retry")),
    (Node("sequence { cond(IsClear), ret$0 }"), Completes("retry")),
    (Node("sequence { $0, running }"), Completes("retry")),
    (Node("sequence { \"go\": reac$0 { running }, running }"), Completes("reactive_fallback")),
    (Node("switch(|r| r.battery) { 0 => fai$0, _ => running }"), Completes("failure")),
    (File("fn trial() { bt! { inverter < succ$0 > }; }"), Completes("success_if")),
    (Node("ret$0ry(3) { running }"), Hovers("until it has failed that many times")),
    (Node("sequence { co$0nd(IsClear), running }"), Hovers("Succeeds if a condition holds")),
    (Node("time$0out(1s) { running }"), Hovers("The child always gets its first tick")),

    // The user's own names.
    (Node("action(|r| r.dri$0ve(1))"), Hovers("Moves on a little")),
    (Node("cond(|$0r| r.battery > 0)"), Hovers("&Robot")),
    (Node("action(|r| r.dri$0ve(1))"), GoesTo("fn drive")),
    (Node("action(Navi$0gate::new(1))"), GoesTo("struct Navigate")),
    (Node("subtree(Pat$0rol::new())"), GoesTo("tree Patrol")),
    (Node("cond(is_ch$0arged)"), GoesTo("fn is_charged")),
    (Node("guard(IsClear) { #[guarded_by(IsCl$0ear)] running }"), GoesTo("struct IsClear")),
    (Node("ret$0ry(3) { running }"), GoesTo("pub mod retry")),
    (Item("\ncond(|r| r.battery > self.res$0erve)"), GoesTo("reserve: u8")),
    (Item("let laps: u32 = 0;\neffect(|_| self.la$0ps += 1)"), GoesTo("let laps")),

    (Node("cond(|$0rover| rover.battery > 0 && rover.is_docked())"), Renames("rover")),
    (Node("action(|r| { r.drive(r.bat$0tery); }, halt = |r| r.battery = 0)"), Renames("battery")),
    (Node("guard(is_ch$0arged) { #[guarded_by(is_charged)] #[after(is_charged)] running }"), Renames("is_charged")),
    (Node("failure_if(IsClear) { #[after(!IsCl$0ear)] running }"), Renames("IsClear")),
    (Node("guard(Robot::is_do$0cked) { #[guarded_by(Robot::is_docked)] running }"), Renames("is_docked")),
    (Node("subtree(Pat$0rol::new())"), Renames("Patrol")),
    (Item("sequence { cond(|r| r.battery > self.res$0erve), effect(|_| self.reserve += 1) }"), Renames("reserve")),
    (Item("sequence { action(Navigate::new(speed)), action(|r| r.drive(self.spe$0ed)) }"), Renames("speed")),
    (Item("sequence { action(Navigate::new(spe$0ed)), action(|r| r.drive(self.speed)) }"), Renames("speed")),
    (Item("let la$0ps: u8 = 0; let more: u8 = laps + 1; effect(|_| self.laps += self.more)"), Renames("laps")),
    (Item("let laps: u8 = 0; let more: u8 = laps + 1; effect(|_| self.la$0ps += self.more)"), Renames("laps")),
    (File("bt! { tree T(spe$0ed: u8) for Robot { sequence { action(Navigate::new(speed)), action(|r| r.drive(self.speed)) } } }"), Renames("speed")),
    (File("bt! { tree T(ga$0it: u8) for Robot { sequence { subtree(Patrol::new(), on = |r| { r.drive(self.gait); r }), repeat(u32::from(gait)) { running } } } }"), Renames("gait")),
    (File("bt! { inline tree T(gait: u8) for Robot { sequence { action(Navigate::new(gait)), action(|r| r.drive(self.ga$0it)) } } }"), Renames("gait")),
    (File("bt! { tree T(rea$0dy: IsClear) for Robot { guard(ready) { #[guarded_by(ready)] running } } }"), Renames("ready")),
    (File("fn trial(li$0mit: u8) { bt! { for Robot { cond(|r| r.battery > limit) } }; }"), Renames("limit")),
    (File("fn trial(rea$0dy: IsClear) { bt! { for Robot { guard(ready) { #[guarded_by(ready)] running } } }; }"), Renames("ready")),

    // An inline tree, and a tree that inlines it.
    (Part("cond(|r| r.$0)"), Completes("battery")),
    (Part("sequence { cond(IsClear), action(|r| r.dr$0) }"), Completes("drive")),
    (Part("cond(|r| r.battery > self.$0)"), Completes("force")),
    (Part("action(Navigate::$0)"), Completes("new")),
    (Part("sequence { ret$0 }"), Completes("retry")),
    (Part("action(|r| r.dri$0ve(1))"), Hovers("Moves on a little")),
    (Part("ret$0ry(3) { running }"), Hovers("until it has failed that many times")),
    (Part("sequence { action(Navigate::new(for$0ce)), action(|r| r.drive(self.force)) }"), Renames("force")),
    (Part("sequence { action(Navigate::new(force)), action(|r| r.drive(self.for$0ce)) }"), Renames("force")),
    (Part("cond(|r| r.bat$0tery > self.force)"), Renames("battery")),
    (Caller("sequence { inline(Grab::new(1), on = |r| &mut r.arm), cond(|r| r.$0) }"), Completes("battery")),
    (Caller("inline(Grab::new(1), on = |r| &mut r.$0)"), Completes("arm")),
    (Caller("inline(Grab::$0)"), Completes("new")),
    (Caller("inline(Gr$0)"), Completes("Grab")),
    (Caller("inline(Gr$0::new(1))"), Completes("Grab")),
    (Caller("inline(Grab::new(u8::$0), on = |r| &mut r.arm)"), Completes("MAX")),
    (Caller("sequence { inline(Grab::new(1), on = |r| &mut r.arm), ret$0 }"), Completes("retry")),
    (Caller("inline(Gr$0ab::new(1), on = |r| &mut r.arm)"), Hovers("Closes the hand")),
    (Caller("inl$0ine(Grab::new(1), on = |r| &mut r.arm)"), Hovers("as if they were written here")),
    (Caller("sequence { inline(Grab::new(1), on = |r| &mut r.arm), action(|r| r.dri$0ve(1)) }"), Hovers("Moves on a little")),
    (Caller("inline(Gr$0ab::new(1), on = |r| &mut r.arm)"), GoesTo("tree Grab")),
    (Caller("inline(Gr$0ab::new(1), on = |r| &mut r.arm)"), Renames("Grab")),
    (Caller("inline(Grab::new(1), on = |$0rover| &mut rover.arm)"), Renames("rover")),
    (Caller("guard(is_ch$0arged) { #[guarded_by(is_charged)] inline(Grab::new(1), on = |r| &mut r.arm) }"), Renames("is_charged")),
    (File("bt! { inline tree Gr$0ab for Robot { running } tree B for Robot { inline(Grab::new()) } }"), Renames("Grab")),
    (File("mod m { use super::*; bt! { pub inline tree Gr$0ab for Robot { running } } } use m::Grab; bt! { tree B for Robot { inline(Grab::new()) } }"), Renames("Grab")),
    (File("bt! { inline tree A(n: u8) for Robot { running } tree B(ga$0it: u8) for Robot { inline(A::new(gait)) } }"), Renames("gait")),
];
