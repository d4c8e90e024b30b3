//! Never run. `check` looks for its labels in the image, since each way to reach a subtree could
//! bring an observer's code, and with that the text.

#![no_std]
#![no_main]

use core::hint::black_box;
use core::task::Waker;
use core::time::Duration;

use bt_runtime::prelude::*;
use bt_runtime::{Children, Control, Host, TraceRing, Traced};
use cortex_m as _;

type Pair = [Status; 2];

struct AnyChild;

impl Control<Pair> for AnyChild {
    fn tick(&mut self, pair: &mut Pair, children: &mut impl Children<Pair>) -> Status {
        children.tick(black_box(0), pair)
    }
}

bt! {
    tree Inner for Status {
        "nested label": retry(3) {
            action(
                |status| *status,
                halt = |_| (),
                stopped = |_| black_box(true),
            )
        }
    }
}

bt! {
    inline tree Both for Pair {
        "nested label": parallel {
            subtree(Inner::new(), on = |pair| &mut pair[0]),
            subtree(Inner::new(), on = |pair| &mut pair[1]),
        }
    }
}

bt! {
    tree Middle for Pair {
        "nested label": sequence {
            subtree(new = |_| Inner::new(), on = |pair| &mut pair[0]),
            control(AnyChild) { inline(Both::new()), subtree(Both::new()) },
        }
    }
}

fn outer() -> impl Behavior<Pair> {
    bt! {
        for Pair {
            "nested label": race {
                subtree(Middle::new()),
                subtree(Middle::new(), on = |pair| pair),
                inline(Both::new(), on = |pair| pair),
            }
        }
    }
}

fn use_every_way(tree: &mut impl Behavior<Pair>) {
    let pair = &mut [Status::Running; 2];
    black_box(tree.tick(black_box(pair)));
    tree.halt(black_box(pair));
    black_box(tree.tick_hosted(black_box(pair), Host::new().waker(black_box(Waker::noop()))));
    tree.reset(black_box(pair));
}

#[cortex_m_rt::entry]
fn main() -> ! {
    static TRACE: TraceRing<64> = TraceRing::new();
    let (mut plain, mut traced) = (
        outer(),
        Traced::new(outer(), &TRACE, |_: &Pair| Duration::ZERO),
    );
    loop {
        use_every_way(&mut plain);
        use_every_way(&mut traced);
        black_box(TRACE.read(&mut [0; 8]));
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {
        cortex_m::asm::wfi();
    }
}
