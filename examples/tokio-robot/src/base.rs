//! The simulated robot in its hall, and the server's side of each goal.

use std::collections::{HashSet, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use tokio::sync::mpsc::UnboundedSender;
use tokio::sync::watch;
use tokio::time::sleep;

use crate::protocol::{Aborted, Goal};

/// A column and a row of `HALL`.
pub(crate) type Cell = (usize, usize);
pub(crate) type Path = Vec<Cell>;

const HALL: [&[u8; 13]; 5] = [
    b"#############",
    b"#...........#",
    b"#.....#.....#",
    b"#...........#",
    b"#############",
];
pub(crate) const DOCK: Cell = (1, 1);
pub(crate) const SHELF: Cell = (11, 1);
pub(crate) const NEAR_DOOR: Cell = (6, 1);
pub(crate) const FAR_DOOR: Cell = (6, 3);

const SENSOR_RANGE: usize = 3;
const STEP: Duration = Duration::from_millis(500);

pub(crate) struct State {
    pub(crate) at: Cell,
    /// In percent. Each step takes one.
    pub(crate) battery: u8,
    pub(crate) obstacles: HashSet<Cell>,
    came_from: Cell,
    /// Where obstacles have been seen. A mark outlasts its obstacle until the map is cleared.
    costmap: HashSet<Cell>,
}

impl State {
    fn scan(&mut self) {
        let (x, y) = self.at;
        let in_range = |cell: &&Cell| cell.0.abs_diff(x) + cell.1.abs_diff(y) <= SENSOR_RANGE;
        self.costmap.extend(self.obstacles.iter().filter(in_range));
    }

    fn step_to(&mut self, cell: Cell) -> Result<(), Aborted> {
        if self.obstacles.contains(&cell) {
            return Err(Aborted("collision ahead"));
        }
        self.came_from = std::mem::replace(&mut self.at, cell);
        self.battery = self.battery.saturating_sub(1);
        Ok(())
    }

    fn shortest_path(&self, to: Cell) -> Option<Path> {
        let mut closed = self.costmap.clone();
        closed.insert(self.at);
        let mut paths = VecDeque::from([vec![self.at]]);
        while let Some(path) = paths.pop_front() {
            let &(x, y) = path.last()?;
            if (x, y) == to {
                return Some(path);
            }
            for next in [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)] {
                if HALL[next.1][next.0] == b'.' && closed.insert(next) {
                    paths.push_back([path.as_slice(), &[next]].concat());
                }
            }
        }
        None
    }
}

/// The robot's hardware, shared by the goals that drive it.
#[derive(Clone)]
pub(crate) struct Base(Arc<Mutex<State>>);

impl Base {
    pub(crate) fn docked() -> Self {
        Self(Arc::new(Mutex::new(State {
            at: DOCK,
            battery: 100,
            obstacles: HashSet::new(),
            came_from: DOCK,
            costmap: HashSet::new(),
        })))
    }

    pub(crate) fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().expect("no goal panics")
    }
}

pub(crate) struct ComputePath(pub(crate) Cell);

impl Goal for ComputePath {
    type Server = Base;
    type Feedback = ();
    type Output = Path;

    async fn execute(self, base: Base, _: UnboundedSender<()>) -> Result<Path, Aborted> {
        sleep(Duration::from_millis(150)).await;
        let mut state = base.state();
        state.scan();
        state.shortest_path(self.0).ok_or(Aborted("no path"))
    }
}

/// Drives along whichever path is the latest, so that a new plan needs no new goal.
pub(crate) struct FollowPath(pub(crate) watch::Receiver<Path>);

impl Goal for FollowPath {
    type Server = Base;
    /// The number of steps left.
    type Feedback = usize;
    type Output = ();

    async fn execute(self, base: Base, feedback: UnboundedSender<usize>) -> Result<(), Aborted> {
        loop {
            sleep(STEP).await;
            let (mut state, path) = (base.state(), self.0.borrow());
            let here = path.iter().position(|&cell| cell == state.at);
            let ahead = &path[here.ok_or(Aborted("off the path"))? + 1..];
            let Some((&next, rest)) = ahead.split_first() else {
                return Ok(());
            };
            state.step_to(next)?;
            let _ = feedback.send(rest.len());
        }
    }
}

pub(crate) struct ClearCostmap;

impl Goal for ClearCostmap {
    type Server = Base;
    type Feedback = ();
    type Output = ();

    async fn execute(self, base: Base, _: UnboundedSender<()>) -> Result<(), Aborted> {
        sleep(Duration::from_millis(50)).await;
        base.state().costmap.clear();
        Ok(())
    }
}

/// Turns on the spot, for a fresh look around.
pub(crate) struct Spin;

impl Goal for Spin {
    type Server = Base;
    type Feedback = ();
    type Output = ();

    async fn execute(self, base: Base, _: UnboundedSender<()>) -> Result<(), Aborted> {
        sleep(Duration::from_millis(1550)).await;
        base.state().scan();
        Ok(())
    }
}

pub(crate) struct BackUp;

impl Goal for BackUp {
    type Server = Base;
    type Feedback = ();
    type Output = ();

    async fn execute(self, base: Base, _: UnboundedSender<()>) -> Result<(), Aborted> {
        sleep(2 * STEP).await;
        let mut state = base.state();
        let behind = state.came_from;
        state.step_to(behind)
    }
}
