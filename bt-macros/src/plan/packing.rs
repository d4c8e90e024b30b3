//! Giving each region, counter and timer its bits. Branches that never run together share theirs.

use super::layout::{Field, Layout, RegionId};
use crate::arena::Arena;
use crate::lower::{CounterId, Flows, Lifetime, Overlap, TimerId};
use crate::outcome::Outcome;
use crate::syntax::{NodeId, ROOT, Tree};

/// Seconds and nanoseconds, so that a wait is exact for every `Duration`.
const TIMER_BITS: usize = 96;

#[derive(Clone, Copy)]
enum Tenant {
    Place(RegionId),
    Newcomer(RegionId),
    Counter(CounterId),
    Timer(TimerId),
}

/// Tenants of one sort, each with its width, by the node whose run it belongs to.
type Pool = Arena<NodeId, Vec<(Tenant, usize)>>;

pub(super) fn pack(layout: &mut Layout, tree: &Tree, flows: &Flows) {
    // A region must read 0 while it is idle, so it shares bits only with other regions. What is
    // remembered between runs shares with nothing, which is the same as belonging to the root.
    let [mut regions, mut counters, mut timers] = [(); 3].map(|()| tree.nodes.map(|_| Vec::new()));
    let holder = |owner, lifetime| {
        if lifetime == Lifetime::Tree {
            ROOT
        } else {
            owner
        }
    };

    for (id, region) in layout.regions.iter() {
        // A place is read on every tick, so it has no neighbours to be masked off, unless it is
        // one bit, which is tested where it lies.
        let width = match width_for(layout.last_place(id)) {
            1 => 1,
            width => width.max(8),
        };
        if region.top != ROOT {
            regions[region.top].push((Tenant::Place(id), width));
        }
        if region.owners.iter().any(|&owner| {
            layout.nodes[owner].is_place && !layout.displaced_by(owner, flows).is_empty()
        }) {
            regions[region.top].push((Tenant::Newcomer(id), width));
        }
    }
    for (id, counter) in flows.counters.iter() {
        let owner = &flows.nodes[counter.owner];
        let outlives_a_tick = counter.lifetime == Lifetime::Tree
            || counter.lifetime == Lifetime::Run && owner.can(Outcome::Running);
        if owner.reachable && outlives_a_tick {
            counters[holder(counter.owner, counter.lifetime)]
                .push((Tenant::Counter(id), width_for(counter.max)));
        }
    }
    for (id, timer) in flows
        .timers
        .iter()
        .filter(|(_, timer)| flows.nodes[timer.owner].reachable)
    {
        timers[holder(timer.owner, timer.lifetime)].push((Tenant::Timer(id), TIMER_BITS));
    }

    let bits = [regions, counters, timers]
        .iter()
        .fold(0, |bit, pool| house(ROOT, bit, pool, layout, tree, flows));
    layout.bytes = bits.div_ceil(8);
}

/// Houses the tenants of a node and of everything below it from `bit` on, and returns the first
/// bit after them.
fn house(
    node: NodeId,
    mut bit: usize,
    pool: &Pool,
    layout: &mut Layout,
    tree: &Tree,
    flows: &Flows,
) -> usize {
    let mut end = bit;
    for &(tenant, width) in &pool[node] {
        if bit % 8 + width > 8 {
            bit = bit.next_multiple_of(8);
        }
        let field = Field::Bits { bit, width };
        match tenant {
            Tenant::Place(region) => layout.regions[region].place = field,
            Tenant::Newcomer(region) => layout.regions[region].newcomer = Some(field),
            Tenant::Counter(counter) => layout.counters[counter] = Some(field),
            Tenant::Timer(timer) => layout.timers[timer] = bit / 8,
        }
        end = bit + width;
        if !matches!(tenant, Tenant::Timer(timer) if flows.timers[timer].lifetime == Lifetime::Wait)
        {
            bit = end;
        }
    }
    let children_share = flows.nodes[node].graph.overlap == Overlap::Never;
    tree.nodes[node].children.iter().fold(end, |end, &child| {
        end.max(house(
            child,
            if children_share { bit } else { end },
            pool,
            layout,
            tree,
            flows,
        ))
    })
}

fn width_for(max: u32) -> usize {
    match max.checked_ilog2().unwrap_or(0) as usize + 1 {
        bits @ ..=8 => bits,
        bits => bits.next_power_of_two(),
    }
}
