use bt_runtime::prelude::*;

struct Tally {
    runs: u32,
}

#[allow(non_upper_case_globals)]
const Tally: Tally = Tally { runs: 0 };

impl Effect<()> for Tally {
    fn run(&mut self, (): &mut ()) -> bool {
        self.runs += 1;
        true
    }
}

bt! {
    #[derive(serde::Serialize)]
    tree Count for () { effect(Tally) }
}

fn main() {}
