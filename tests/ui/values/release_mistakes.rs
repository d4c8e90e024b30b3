use bt_runtime::prelude::*;

bt! {
    tree NoValue for Vec<u8> { effect(|free| free.clear(), release = |free| free.push(1)) }

    tree OnTheGuard for Vec<u8> {
        sequence { let _spot: u8 = guard(|free| free.len() > 1, release = |_| ()) { effect(|free| free.pop()) }, running }
    }

    tree ReadOnly for (Vec<u8>, u8) {
        sequence { let spot: u8 = cond(|free| free.first().copied(), on = |w| &w.0, release = |free| free.push(*spot)), running }
    }

    tree Misspelt for Vec<u8> { sequence { let _spot: u8 = effect(|free| free.pop(), relase = |_| ()), running } }
}

fn main() {}
