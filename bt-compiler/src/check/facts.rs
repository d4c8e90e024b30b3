//! What is certain at each point: the facts that every path to it has established.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::paths::{Event, Paths, PointId};
use crate::arena::Arena;

/// A set of numbered facts. Most edges change nothing, so most points share one.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Facts(Rc<[u128]>);

impl Facts {
    fn filled(count: usize, word: u128) -> Self {
        Self(vec![word; count.div_ceil(128)].into())
    }

    pub(super) fn contains(&self, fact: usize) -> bool {
        self.0[fact / 128] >> (fact % 128) & 1 == 1
    }

    fn insert(&mut self, fact: usize) {
        Rc::make_mut(&mut self.0)[fact / 128] |= 1 << (fact % 128);
    }

    fn combine(&self, other: &Self, operation: fn(u128, u128) -> u128) -> Self {
        if self == other {
            return self.clone();
        }
        Self(
            self.0
                .iter()
                .zip(&*other.0)
                .map(|(&a, &b)| operation(a, b))
                .collect(),
        )
    }
}

/// `None` at a point that no path reaches.
pub(super) type Certainties = Arena<PointId, Option<Facts>>;

/// Sets only shrink, so this ends. Taking points in the order of execution makes it end after
/// about one visit to each.
pub(super) fn solve(
    paths: &Paths,
    count: usize,
    assumed: &[usize],
    established: impl Fn(Event) -> Vec<usize>,
) -> Certainties {
    let rank = execution_order(paths);
    let mut known: Certainties = paths.points.map(|_| None);
    let mut pending = BTreeSet::new();
    let mut given = Facts::filled(count, 0);
    for &fact in assumed {
        given.insert(fact);
    }
    for &origin in &paths.origins {
        known[origin] = Some(given.clone());
        pending.insert((rank[origin], origin));
    }

    while let Some((_, point)) = pending.pop_first() {
        let awaits = &paths.points[point].awaits;
        if !awaits.is_empty() {
            let together = |sum: Facts, part: &PointId| {
                Some(sum.combine(known[*part].as_ref()?, |a, b| a | b))
            };
            known[point] = awaits.iter().try_fold(Facts::filled(count, 0), together);
        }
        let Some(here) = known[point].clone() else {
            continue;
        };
        for edge in &paths.points[point].edges {
            let mut arriving = here.clone();
            match edge.event {
                Some(Event::Unknown) => arriving = Facts::filled(count, u128::MAX),
                event => event
                    .into_iter()
                    .flat_map(&established)
                    .for_each(|fact| arriving.insert(fact)),
            }
            let old = known[edge.to].as_ref().unwrap_or(&arriving);
            let common = Some(old.combine(&arriving, |a, b| a & b));
            let is_awaited = paths.points[edge.to].awaits.binary_search(&point).is_ok();
            if is_awaited || (paths.points[edge.to].awaits.is_empty() && known[edge.to] != common) {
                known[edge.to] = common;
                pending.insert((rank[edge.to], edge.to));
            }
        }
    }
    known
}

/// Ranks the points so that every edge that does not close a loop leads to a higher rank.
fn execution_order(paths: &Paths) -> Arena<PointId, usize> {
    let (mut rank, mut seen) = (paths.points.map(|_| 0), paths.points.map(|_| false));
    let mut next_rank = paths.points.len();
    let mut path: Vec<_> = paths.origins.iter().map(|&origin| (origin, 0)).collect();
    while let Some((point, tried)) = path.pop() {
        seen[point] = true;
        if let Some(edge) = paths.points[point].edges.get(tried) {
            path.push((point, tried + 1));
            path.extend((!seen[edge.to]).then_some((edge.to, 0)));
        } else {
            rank[point] = next_rank;
            next_rank -= 1;
        }
    }
    rank
}
