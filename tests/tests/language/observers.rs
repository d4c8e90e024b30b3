//! What an observer hears.

use bt_runtime::prelude::*;
use bt_runtime::{Event, Node, Observer};

use crate::robot::{Robot, Say, Work, in_both_forms};

#[derive(Default)]
struct Ear(Vec<String>);

impl Ear {
    fn heard(&mut self) -> String {
        std::mem::take(&mut self.0).join(" ")
    }
}

impl Observer for Ear {
    fn observe(&mut self, event: Event<'_>) {
        let name = |node: &Node| node.label().unwrap_or(node.kind());
        let path: Vec<_> = event.path.nodes().map(name).collect();
        self.0
            .push(format!("{}:{:?}", path.join("/"), event.change));
    }
}

#[test]
fn it_hears_starts_and_ends_but_no_resumption() {
    in_both_forms!(for Robot {
        sequence { action(Work::new("a", 3)), cond(|r| r.alarm) }
    } |tree| {
        let (mut robot, mut ear) = (Robot::default(), Ear::default());
        let heard = [(); 3].map(|()| {
            tree.tick_with(&mut robot, &mut ear);
            ear.heard()
        });
        let end = "action:Succeeded cond:Started cond:Failed sequence:Failed";
        assert_eq!(heard, ["sequence:Started action:Started", "", end]);
    });
}

#[test]
fn a_halt_is_heard_from_the_leaves_up_and_once() {
    in_both_forms!(for Robot {
        parallel { inverter { "a": running }, "b": sleep(1s) }
    } |tree| {
        let (mut robot, mut ear) = (Robot::default(), Ear::default());
        tree.tick(&mut robot);
        tree.halt_with(&mut robot, &mut ear);
        tree.halt_with(&mut robot, &mut ear);
        assert_eq!(ear.heard(), "a:Halted inverter:Halted b:Halted parallel:Halted");
    });
}

#[test]
fn a_skip_is_heard_at_each_node_that_passes_it_up() {
    in_both_forms!(for Robot {
        if_skipped(failure) { inverter { skip_if(|r| r.alarm, every_tick) { running } } }
    } |tree| {
        let (mut robot, mut ear) = (Robot::default(), Ear::default());
        tree.tick(&mut robot);
        robot.alarm = true;
        tree.tick_with(&mut robot, &mut ear);
        let skips = "skip_if:Skipped inverter:Skipped if_skipped:Failed";
        assert_eq!(ear.heard(), format!("running:Halted {skips}"));
        tree.tick_with(&mut robot, &mut ear);
        let starts = "if_skipped:Started inverter:Started skip_if:Started";
        assert_eq!(ear.heard(), format!("{starts} {skips}"));
    });
}

#[test]
fn it_hears_only_of_nodes_that_were_written() {
    in_both_forms!(for Robot {
        guard(|r| !r.alarm) { delay(0ms) { try_catch { failure, finally(Say("x")) { success } } } }
    } |tree| {
        let mut ear = Ear::default();
        while tree.tick_with(&mut Robot::default(), &mut ear) == Status::Running {}
        assert_eq!(
            ear.heard(),
            "guard:Started delay:Started try_catch:Started failure:Started failure:Failed \
             finally:Started success:Started success:Succeeded finally:Succeeded \
             try_catch:Failed delay:Failed guard:Failed"
        );
    });
}

#[test]
fn paths_tell_two_uses_of_a_subtree_apart() {
    bt! {
        tree Leaf for Robot { running }
        tree Middle(inner: Box<dyn Behavior<Robot>>) for Robot { "inner": subtree(inner) }
    }
    in_both_forms!(for (Robot,) {
        parallel {
            "left": subtree(Leaf::new(), on = |c| &mut c.0),
            "right": subtree(Middle::new(Box::new(Leaf::new())), on = |c| &mut c.0),
        }
    } |tree| {
        let (mut context, mut ear) = ((Robot::default(),), Ear::default());
        tree.tick_with(&mut context, &mut ear);
        assert_eq!(
            ear.heard(),
            "parallel:Started left:Started left/running:Started \
             right:Started right/inner:Started right/inner/running:Started"
        );
        tree.halt_with(&mut context, &mut ear);
        assert_eq!(
            ear.heard(),
            "left/running:Halted left:Halted \
             right/inner/running:Halted right/inner:Halted right:Halted parallel:Halted"
        );
    });
}

#[test]
fn pairs_references_and_boxes_are_observers() {
    let (mut first, mut second) = (Ear::default(), Ear::default());
    let boxed: Box<dyn Observer> = Box::new(&mut second);
    let mut tree: Box<dyn Behavior<()>> = Box::new(bt! { success });
    tree.tick_with(&mut (), &mut (&mut first, boxed));
    assert_eq!(
        [first.heard(), second.heard()],
        ["success:Started success:Succeeded"; 2]
    );
}
