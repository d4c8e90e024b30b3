use bt_runtime::prelude::*;
struct R { front: bool, back: bool }
bt! { tree T for R { reactive_sequence {
    "clear": cond(|r| r.front),
    sequence {
        "clear": cond(|r| r.back),
        #[guarded_by("clear")] action(|r| { println!("reversing, back = {}", r.back); Status::Running }),
    },
} } }
fn main() { let (mut t, mut r) = (T::new(), R { front: true, back: true }); t.tick(&mut r); r.back = false; t.tick(&mut r); }
