include!("../robot.rs");

// Each `x` adds eight levels.
macro_rules! nest {
    ([x $($more:tt)*] $($node:tt)*) => {
        nest! { [$($more)*] inverter<inverter<inverter<inverter<inverter<inverter<inverter<inverter<$($node)*>>>>>>>> }
    };
    ([] $($node:tt)*) => {
        bt! { tree Deep for Robot { $($node)* } }
    };
}

nest! { [x x x x x x x x x x x x x x x x] action(Grasp) }

fn main() {
    Deep::new().tick(&mut Robot::default());
}
