//! Proving `#[uses]`: two users of a resource are never inside a run together.
//!
//! Whether two nodes can be depends on the node where their branches meet. So each user, in source
//! order, walks up the tree and at each ancestor meets what earlier users left there.

use std::collections::HashMap;

use proc_macro2::Ident;

use crate::diagnostics::Diagnostics;
use crate::lower::{Machine, Overlap};
use crate::outcome::Outcome::{Running, Skipped};
use crate::resolve::{NodeId, Tree};

pub(crate) struct Conflict<'a> {
    pub(crate) resource: &'a Ident,
    /// The user that is in a run when the other starts.
    holder: NodeId,
    intruder: NodeId,
    meeting: NodeId,
}

/// The ways in which a user can be in the way of one in a later child of the same ancestor.
#[derive(Clone, Copy)]
pub(super) enum Hazard {
    /// Stays in its run while later children are ticked.
    Stays,
    /// Stays in its run while later children are ticked, because it is still stopping.
    StaysStopping,
    /// Can start while another child is running.
    CutsIn,
    CutsInOnAStop,
}

/// A user of a resource, as one of its ancestors sees it.
pub(super) struct Conduct {
    pub(super) meeting: NodeId,
    /// The child of `meeting` that the user is under.
    pub(super) branch: NodeId,
    /// The hazards that this user is to later ones.
    pub(super) poses: Vec<Hazard>,
    /// The hazards of earlier users that this user would suffer from.
    pub(super) minds: Vec<Hazard>,
}

/// A user's conduct at each ancestor whose children can be in a run together, from its parent up.
pub(super) fn conduct(user: NodeId, tree: &Tree, machine: &Machine) -> Vec<Conduct> {
    use Hazard::{CutsIn, CutsInOnAStop, Stays, StaysStopping};

    let flow = &machine.nodes[tree.in_place(user)];
    let (runs, stops) = (flow.can_stay_in_a_run(), flow.can_be_stopping);
    let branches = [user].into_iter().chain(tree.ancestors(user));
    let at_each = branches
        .zip(tree.ancestors(user))
        .filter_map(|(branch, meeting)| {
            let overlap = machine.nodes[meeting].graph.overlap;
            let rival = flow.rivals.iter().find(|rival| rival.meeting == meeting);
            let (stays, cuts_in) = match overlap {
                Overlap::Never => return None,
                Overlap::Preempts { .. } | Overlap::Contends { .. } => {
                    (false, rival.is_some_and(|rival| rival.may_be_running))
                }
                Overlap::TestBesideBranch => (false, branch == tree.nodes[meeting].children[0]),
                Overlap::Parallel => (
                    runs,
                    machine.nodes[branch].can(Running) || machine.nodes[branch].can(Skipped),
                ),
                Overlap::Free => (runs, true),
            };
            let cuts_in_on_a_stop = rival.is_some_and(|rival| rival.may_be_stopping);
            // Only a `utility` ticks a later child while an earlier one runs, and then halts that.
            let contends = overlap.contends();
            let those = |applies: [bool; 4]| {
                let all = [Stays, StaysStopping, CutsIn, CutsInOnAStop]
                    .into_iter()
                    .zip(applies);
                all.filter_map(|(hazard, applies)| applies.then_some(hazard))
                    .collect()
            };
            Some(Conduct {
                meeting,
                branch,
                poses: those([
                    stays || contends && runs,
                    contends && stops,
                    cuts_in,
                    cuts_in_on_a_stop,
                ]),
                minds: those([!contends || cuts_in, cuts_in_on_a_stop, runs, stops]),
            })
        });
    at_each.collect()
}

pub(crate) fn conflicts<'a>(tree: &'a Tree, machine: &Machine) -> Vec<Conflict<'a>> {
    // The first user of a resource that poses each hazard at an ancestor, with its branch.
    let mut first: HashMap<(&Ident, NodeId, usize), (NodeId, NodeId)> = HashMap::new();
    let mut conflicts = Vec::new();
    for (user, _) in machine.reachable() {
        for resource in &tree.nodes[user].attributes.uses {
            let mut conflict = None;
            for own in conduct(user, tree, machine) {
                let (meeting, branch) = (own.meeting, own.branch);
                for hazard in own.minds {
                    let earlier = first.get(&(resource, meeting, hazard as usize));
                    let Some(&(_, other)) = earlier.filter(|(under, _)| *under != branch) else {
                        continue;
                    };
                    let (holder, intruder) = match hazard {
                        Hazard::Stays | Hazard::StaysStopping => (other, user),
                        Hazard::CutsIn | Hazard::CutsInOnAStop => (user, other),
                    };
                    conflict.get_or_insert(Conflict {
                        resource,
                        holder,
                        intruder,
                        meeting,
                    });
                }
                for hazard in own.poses {
                    first
                        .entry((resource, meeting, hazard as usize))
                        .or_insert((branch, user));
                }
            }
            conflicts.extend(conflict);
        }
    }
    conflicts
}

pub(super) fn check(tree: &Tree, machine: &Machine, diagnostics: &mut Diagnostics) {
    let is_known = |node: NodeId| !machine.nodes[node].notes.is_mistake;
    for Conflict {
        resource,
        holder,
        intruder,
        meeting,
    } in conflicts(tree, machine)
    {
        if !tree
            .ancestors(intruder)
            .chain([intruder, holder])
            .all(is_known)
        {
            continue;
        }
        let [holding, intruding, parent] =
            [holder, intruder, meeting].map(|node| tree.nodes[node].mention());
        let kind = &tree.nodes[meeting].word;
        let overlap = machine.nodes[meeting].graph.overlap;
        let mut rivals = machine.nodes[tree.in_place(intruder)].rivals.iter();
        let is_only_stopping =
            rivals.any(|rival| rival.meeting == meeting && !rival.may_be_running);
        let onto_the_action =
            format!("move `#[uses({resource})]` from {intruding} onto the action that needs it");
        let (event, fix) = match overlap {
            _ if is_only_stopping => (
                format!(
                    "on a later tick {parent} halts it, and starts {intruding} while it is still stopping; only an effect, an action or a subtree waits for that"
                ),
                onto_the_action,
            ),
            Overlap::Preempts {
                halt_first: false, ..
            }
            | Overlap::Contends { halt_first: false } => (
                format!(
                    "on a later tick {parent} starts {intruding}, and only then halts {holding}"
                ),
                "remove `halt_after`, so that the old action is halted before the new one starts"
                    .to_owned(),
            ),
            Overlap::Preempts { .. } | Overlap::Contends { .. } => (
                format!(
                    "on a later tick {parent} starts {intruding}, and halts {holding} only before an effect, an action or a subtree"
                ),
                onto_the_action,
            ),
            Overlap::TestBesideBranch => (
                format!("on a later tick {parent} ticks its test, which starts {intruding}"),
                "a test runs beside its branch, so keep it to conditions".to_owned(),
            ),
            _ => (
                format!("{parent} may start {intruding} meanwhile"),
                format!("the children of `{kind}` run together; put these two in a `sequence`"),
            ),
        };
        let story =
            super::story::numbered(&[format!("{holding} starts, and returns `Running`"), event]);
        diagnostics.error(
            resource,
            format!("two nodes can use `{resource}` at the same time\n{story}"),
            fix + &super::inlined::renaming_cure([holder, intruder], resource, tree),
        );
    }
}
