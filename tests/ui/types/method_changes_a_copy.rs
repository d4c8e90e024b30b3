use bt_runtime::prelude::*;

fn main() {
    let mut goal = Some(3);
    let _ = bt! { for u8 { sequence { effect(|_| goal.take().is_some()), cond(|_| goal.is_none()) } } };
}
