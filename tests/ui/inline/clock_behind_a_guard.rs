use bt_runtime::{WrappingClock, prelude::*};

struct Tool;

impl WrappingClock for Tool {
    const HZ: u32 = 1000;

    fn count(&self) -> u32 {
        0
    }
}

bt! {
    #[wrapping_clock]
    inline tree Pulse for Tool { cooldown(1s) { success } }
    tree Work for Option<Tool> {
        guard(|tool| tool.is_some()) { inline(Pulse::new(), on = |tool| tool.as_mut().unwrap()) }
    }

    #[wrapping_clock]
    inline tree Poll for Tool { rate(1s) { success } }
    tree Paused for Option<Tool> {
        pause_while(|_| false) { pipeline_sequence { inline(Poll::new(), on = |tool| tool.as_mut().unwrap()), running } }
    }
}

fn main() {}
