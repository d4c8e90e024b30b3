//! The loop that ticks the tree, and the audit of what the tree left at the server.

use std::time::Duration;

use bt_runtime::prelude::*;
use bt_runtime::{Change, Event, Node, Observer, Role};
use tokio::sync::watch;
use tokio::time::{self, MissedTickBehavior};

use crate::base::{Base, Cell};
use crate::navigate::{Navigate, Navigator};
use crate::protocol::{self, Aborted, Record};

pub(crate) const RESERVE: u8 = 20;

pub(crate) struct Report {
    /// The tree's result, or `None` if it was shut down first.
    pub(crate) status: Option<Status>,
    pub(crate) took: Duration,
    pub(crate) steps_left: Option<usize>,
    pub(crate) last_abort: Option<Aborted>,
    /// The labels of the remedies that were tried, in order.
    pub(crate) remedies: Vec<&'static str>,
    pub(crate) goals: usize,
    pub(crate) cancels: u32,
}

/// Navigates to the latest `destination`, until the tree has a result or `shutdown` completes.
pub(crate) async fn run(
    base: &Base,
    destination: watch::Receiver<Cell>,
    shutdown: impl Future<Output = ()>,
) -> Report {
    let (client, server) = protocol::serve(base.clone());
    let mut navigator = Navigator::new(client, *destination.borrow(), base.state().battery);
    let mut tree = Navigate::new(RESERVE);
    let mut log = Log::default();

    let mut ticks = time::interval(Duration::from_millis(100));
    ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);
    tokio::pin!(shutdown);
    let status = loop {
        tokio::select! {
            _ = ticks.tick() => {}
            () = &mut shutdown => break None,
        }
        navigator.battery = base.state().battery;
        navigator.destination = *destination.borrow();
        match tree.tick_with(&mut navigator, &mut log) {
            Status::Running => {}
            result => break Some(result),
        }
    };
    // Dropping a tree cancels nothing: without this, a shutdown would leave the robot driving.
    tree.halt_with(&mut navigator, &mut log);

    let (took, steps_left, last_abort) =
        (navigator.now(), navigator.steps_left, navigator.last_abort);
    drop((tree, navigator));
    let records = server.await.expect("the server does not panic");
    log.audit(&records);
    Report {
        status,
        took,
        steps_left,
        last_abort,
        remedies: log.remedies(),
        goals: records.len(),
        cancels: records.iter().map(|record| record.cancels).sum(),
    }
}

/// Every run of an `action` or a `sleep`, in the order in which they started.
#[derive(Default)]
struct Log(Vec<Run>);

struct Run {
    node: &'static Node,
    halted: bool,
}

impl Observer for Log {
    fn observe(&mut self, event: Event<'_>) {
        let node = event.node();
        if node.role() != Role::Action {
            return;
        }
        if event.change == Change::Started {
            self.0.push(Run {
                node,
                halted: false,
            });
        } else if let Some(run) = self.0.iter_mut().rfind(|run| run.node == node) {
            run.halted = event.change == Change::Halted;
        }
    }
}

impl Log {
    fn remedies(&self) -> Vec<&'static str> {
        self.0.iter().filter_map(|run| run.node.label()).collect()
    }

    /// Holds the tree's account against the server's, goal by goal.
    fn audit(&self, records: &[Record]) {
        assert!(
            !records.iter().any(Record::is_live),
            "a goal outlived the tree"
        );
        let goals = self.0.iter().filter(|run| run.node.kind() == "action");
        let halts: Vec<u32> = goals.map(|run| run.halted.into()).collect();
        let cancels: Vec<u32> = records.iter().map(|record| record.cancels).collect();
        assert_eq!(
            cancels, halts,
            "each halted goal gets one cancel, and no other gets any"
        );
    }
}
