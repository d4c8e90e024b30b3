//! Finding a circle that a tree goes round for ever, without what should eventually happen.
//!
//! The graph has the moves that go on when events and halts have ceased: ticks, time passing, and
//! the further halts of a tree that is stopping. A state is *doomed* if no path in it reaches the
//! goal. Every move from a doomed state leads to another, so following any of them ends in a circle.

use super::Failure;
use super::seen::StateId;
use super::trail::{Link, Trail, Turn};
use crate::model::{Breach, Model, Phase};

pub(super) struct Edge {
    pub(super) from: StateId,
    pub(super) to: StateId,
    /// The phase that it leads to.
    pub(super) phase: Phase,
    /// A bit for each `eventually` that holds after it.
    pub(super) held: u64,
    pub(super) turn: Turn,
}

/// The shortest way to a state.
#[derive(Clone, Copy)]
struct Way {
    ticks: usize,
    link: Option<Link>,
}

#[derive(Default)]
pub(super) struct Graph {
    edges: Vec<Edge>,
    /// Only a state all of whose edges are known has one. Nothing is concluded of the others.
    ways: Vec<Option<Way>>,
}

impl Graph {
    pub(super) fn add(&mut self, edge: Edge) {
        self.edges.push(edge);
    }

    /// Notes that all the edges from a state have been added.
    pub(super) fn complete(&mut self, id: StateId, ticks: usize, link: Option<Link>) {
        if id >= self.ways.len() {
            self.ways.resize(id + 1, None);
        }
        self.ways[id].get_or_insert(Way { ticks, link });
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(self.edges.as_slice()) + size_of_val(self.ways.as_slice())
    }

    /// The shortest story that comes back to a state, of all that break a claim.
    pub(super) fn shortest_loop<T, W>(
        &self,
        model: &Model<'_, T, W>,
        trail: &Trail,
    ) -> Option<Failure> {
        let mut by_target: Vec<_> = self.edges.iter().collect();
        by_target.sort_unstable_by_key(|edge| edge.to);
        let without = |breach, is_goal: &dyn Fn(&Edge) -> bool| {
            self.shortest_among(&self.doomed(&by_target, is_goal), breach, trail)
        };
        let eventually = (0..model.eventually.len()).filter_map(|claim| {
            // A run that ends without the claim has been found already, unless it was halted.
            let is_goal = |edge: &Edge| edge.held >> claim & 1 == 1 || edge.phase == Phase::Ended;
            without(Breach::LoopsWithout(claim), &is_goal)
        });
        let at_rest = (model.at_rest.first())
            .and_then(|_| without(Breach::NeverRests, &|edge| edge.phase != Phase::Halting));
        eventually.chain(at_rest).min_by_key(Failure::ticks)
    }

    /// For each state, whether no path from it has an edge that is a goal.
    fn doomed(&self, by_target: &[&Edge], is_goal: &dyn Fn(&Edge) -> bool) -> Vec<bool> {
        let mut doomed: Vec<_> = self.ways.iter().map(Option::is_some).collect();
        let is_known = |id: StateId| doomed.get(id) == Some(&true);
        let escapes = self
            .edges
            .iter()
            .filter(|it| is_goal(it) || !is_known(it.to));
        let mut saved: Vec<_> = escapes.map(|edge| edge.from).collect();
        while let Some(id) = saved.pop() {
            if doomed.get_mut(id).is_some_and(std::mem::take) {
                let arriving = &by_target[by_target.partition_point(|edge| edge.to < id)..];
                let arriving = arriving.iter().take_while(|edge| edge.to == id);
                saved.extend(arriving.map(|edge| edge.from));
            }
        }
        doomed
    }

    fn shortest_among(&self, doomed: &[bool], breach: Breach, trail: &Trail) -> Option<Failure> {
        // A state's first edge is its tick or its halt.
        let mut first_edges = vec![None; doomed.len()];
        for edge in self.edges.iter().rev() {
            if doomed.get(edge.from) == Some(&true) {
                first_edges[edge.from] = Some(edge);
            }
        }
        let circles = (0..doomed.len()).filter_map(|start| {
            // Edges are taken out as they are followed, so each circle is found once.
            let (mut path, mut at) = (Vec::<&Edge>::new(), start);
            while let Some(edge) = first_edges[at].take() {
                path.push(edge);
                at = edge.to;
            }
            let mut circle = path.split_off(path.iter().position(|edge| edge.from == at)?);
            let ways = circle.iter().filter_map(|edge| self.ways[edge.from]);
            let (entrance, way) = ways.enumerate().min_by_key(|(_, way)| way.ticks)?;
            circle.rotate_left(entrance);
            Some((way, circle))
        });
        let (way, circle) = circles.min_by_key(|(way, circle)| way.ticks + circle.len())?;
        let mut turns = trail.up_to(way.link);
        turns.extend(circle.iter().map(|edge| edge.turn.clone()));
        Some(Failure {
            breach,
            turns,
            ticks_in_loop: circle.len(),
        })
    }
}
