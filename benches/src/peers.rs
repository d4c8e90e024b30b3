//! How bhv and bonsai-bt are given the same trees and the same leaves.

use bhv::Bhv;
use bonsai_bt::{ActionArgs, BT, Event};
use bt_runtime::Status;

use crate::crowd::World;
use crate::{Contender, Library};

/// The root keeps its own type: only what bhv's composites box is boxed.
pub(crate) fn bhv<B>(new_tree: impl Fn() -> B + 'static) -> Contender
where
    B: Bhv<Context: World> + 'static,
{
    Contender::new(Library::Bhv, move || {
        let mut tree = new_tree();
        move |world: &mut B::Context| tree.update(world)
    })
}

#[inline]
pub(crate) fn bhv_status(status: Status) -> bhv::Status {
    match status {
        Status::Success => bhv::Status::Success,
        Status::Failure => bhv::Status::Failure,
        Status::Running => bhv::Status::Running,
    }
}

/// `run` carries out a leaf. The world is lent to each tick rather than kept as the blackboard.
pub(crate) fn bonsai<L: Copy + 'static, W: World>(
    behavior: bonsai_bt::Behavior<L>,
    run: impl Fn(L, &mut W) -> Status + Copy + 'static,
) -> Contender {
    Contender::new(Library::Bonsai, move || {
        let mut tree = BT::new(behavior.clone(), ());
        move |world: &mut W| {
            let result = tree.tick(
                &Event::zero_dt_args(),
                &mut |leaf: ActionArgs<'_, Event, L>, ()| {
                    (bonsai_status(run(*leaf.action, world)), 0.0)
                },
            );
            // A finished tree ignores its ticks, which would be quick and do no work.
            if tree.is_finished() {
                tree.reset_bt();
            }
            result.map(|(status, _)| status)
        }
    })
}

#[inline]
fn bonsai_status(status: Status) -> bonsai_bt::Status {
    match status {
        Status::Success => bonsai_bt::Success,
        Status::Failure => bonsai_bt::Failure,
        Status::Running => bonsai_bt::Running,
    }
}

#[inline]
pub(crate) fn success_if(holds: bool) -> Status {
    if holds {
        Status::Success
    } else {
        Status::Failure
    }
}

/// Writes one tree for all three libraries: the `bt!` item `$name`, and `$name::peers()`.
///
/// It takes the nodes that mean the same in all of them. Neither peer calls `start` or `halt`.
macro_rules! portable {
    (tree $name:ident for $world:ident { $kind:ident $body:tt }) => {
        bt_runtime::bt! {
            #[derive(Clone)]
            tree $name for $world { $kind $body }
        }

        impl $name {
            fn peers() -> [$crate::Contender; 2] {
                use $crate::peers::{bhv_node, bonsai_node};
                [
                    $crate::peers::bhv(|| bhv_node!($world, $kind $body)),
                    $crate::peers::bonsai(bonsai_node!($world, $kind $body), |leaf, w| leaf(w)),
                ]
            }
        }
    };
}

macro_rules! bhv_node {
    ($world:ident, sequence { $($kind:ident $body:tt),+ $(,)? }) => {
        bhv::seq![$(bhv_node!($world, $kind $body)),+]
    };
    ($world:ident, fallback { $($kind:ident $body:tt),+ $(,)? }) => {
        bhv::sel![$(bhv_node!($world, $kind $body)),+]
    };
    ($world:ident, inverter { $kind:ident $body:tt }) => {
        bhv::BhvExt::inv(bhv_node!($world, $kind $body))
    };
    ($world:ident, $kind:ident $leaf:tt) => {
        bhv::async_action(|world: &mut $world| {
            $crate::peers::bhv_status($crate::peers::call_leaf!(world, $kind $leaf))
        })
    };
}

macro_rules! bonsai_node {
    ($world:ident, sequence { $($kind:ident $body:tt),+ $(,)? }) => {
        bonsai_bt::Sequence(vec![$(bonsai_node!($world, $kind $body)),+])
    };
    ($world:ident, fallback { $($kind:ident $body:tt),+ $(,)? }) => {
        bonsai_bt::Select(vec![$(bonsai_node!($world, $kind $body)),+])
    };
    ($world:ident, inverter { $kind:ident $body:tt }) => {
        bonsai_bt::Invert(Box::new(bonsai_node!($world, $kind $body)))
    };
    ($world:ident, $kind:ident $leaf:tt) => {
        bonsai_bt::Behavior::<fn(&mut $world) -> bt_runtime::Status>::Action(|world| {
            $crate::peers::call_leaf!(world, $kind $leaf)
        })
    };
}

macro_rules! call_leaf {
    ($world:ident, cond($leaf:expr)) => {
        $crate::peers::success_if($leaf($world))
    };
    ($world:ident, effect($leaf:expr)) => {
        $crate::peers::success_if(bt_runtime::Effect::run(&mut $leaf, $world))
    };
    ($world:ident, action($leaf:expr)) => {
        bt_runtime::Action::tick(&mut $leaf, $world)
    };
}

pub(crate) use {bhv_node, bonsai_node, call_leaf, portable};
