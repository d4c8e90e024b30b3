//! Giving each region, counter and timer its bits. Branches that never run together share theirs.

use super::{Layout, RegionId, is_told_by_a_place};
use crate::arena::Arena;
use crate::lower::{Across, CounterId, Lifetime, Machine, Op, Overlap, Place, Step, TimerId};
use crate::outcome::Outcome;
use crate::resolve::{NodeId, ROOT, Tree};

/// Something that needs bits.
#[derive(Clone, Copy)]
enum Value {
    Place(RegionId),
    Preemptor(RegionId),
    Counter(CounterId),
    Timer(TimerId),
}

/// Values of one sort. They share bits only with one another.
struct Pool {
    /// Each value with its width, by the node whose run it belongs to.
    values: Arena<NodeId, Vec<(Value, usize)>>,
    /// Whether a node's values may lie over those of its siblings.
    shares: Arena<NodeId, bool>,
}

impl Pool {
    fn new(tree: &Tree, machine: &Machine) -> Self {
        let takes_turns = |parent: NodeId| machine.nodes[parent].graph.overlap == Overlap::Never;
        Self {
            values: tree.nodes.map(|_| Vec::new()),
            shares: tree.nodes.map(|node| node.parent.is_some_and(takes_turns)),
        }
    }

    /// What outlives a run shares with nothing, which is the same as belonging to the root.
    fn add(&mut self, owner: NodeId, lifetime: Lifetime, value: Value, width: usize) {
        let outlives_runs = matches!(lifetime, Lifetime::Tree | Lifetime::Stop);
        self.values[if outlives_runs { ROOT } else { owner }].push((value, width));
    }
}

pub(crate) fn pack(layout: &mut Layout, tree: &Tree, machine: &Machine) {
    let [kept, counters] = counters(tree, machine);
    let (regions, timers) = (regions(layout, tree, machine), timers(tree, machine));
    let slow_stops = machine.nodes[ROOT].slow_stops.end;
    // A reset leaves the open bit of a node that is stopping. Where none can be, they go last, so that
    // they push no counter off the low end of a byte, where it takes the least code.
    let open_bits = layout.open_bits.all().len();
    let kept_open_bits = if slow_stops > 0 { open_bits } else { 0 };
    let mut packer = Packer {
        layout,
        tree,
        machine,
    };
    let kept_bits = packer.pack(ROOT, slow_stops + kept_open_bits, &kept);
    let mut bits = packer.pack(ROOT, kept_bits, &regions);
    bits = packer.pack(ROOT, bits, &counters);
    if slow_stops == 0 {
        packer.layout.open_bits.move_by(bits);
        bits += open_bits;
    }
    bits = packer.pack(ROOT, bits, &timers);
    (layout.kept_bits, layout.bytes) = (kept_bits, bits.div_ceil(8));
}

/// A region must read 0 while it is idle, so it shares bits only with other regions.
fn regions(layout: &Layout, tree: &Tree, machine: &Machine) -> Pool {
    let mut pool = Pool::new(tree, machine);
    for (id, region) in layout.regions.iter() {
        // A place is read on every tick, so it has no neighbours to be masked off, unless it is
        // one bit, which is tested where it lies.
        let width = match width_for(layout.last_place(id)) {
            1 => 1,
            width => width.max(8),
        };
        if region.top != ROOT {
            pool.add(region.top, Lifetime::Run, Value::Place(id), width);
        }
        let displaces = |&(node, place): &(NodeId, Place)| {
            place == Place::Working && !machine.nodes[node].graph.on_rest.is_empty()
        };
        if region.places.iter().any(displaces) {
            pool.add(region.top, Lifetime::Run, Value::Preemptor(id), width);
        }
    }
    pool
}

/// The counters that outlive a reset, and the other counters.
fn counters(tree: &Tree, machine: &Machine) -> [Pool; 2] {
    let mut pools = [(); 2].map(|()| Pool::new(tree, machine));
    for (id, counter) in machine.counters.iter() {
        let owner = &machine.nodes[counter.owner];
        let is_needed = match counter.lifetime {
            Lifetime::Tick => false,
            Lifetime::Run | Lifetime::At(_) => owner.can(Outcome::Running),
            Lifetime::Tree | Lifetime::Stop => true,
        };
        if owner.reachable && is_needed && !is_told_by_a_place(id, tree, machine) {
            let pool = &mut pools[usize::from(counter.lifetime != Lifetime::Stop)];
            pool.add(
                counter.owner,
                counter.lifetime,
                Value::Counter(id),
                width_for(counter.max),
            );
        }
    }
    pools
}

/// Timers are large, so they are worth sharing among the children of a node that pre-empts too.
/// That is safe for a timer that is set only once its rivals are gone, or are sure to go.
fn timers(tree: &Tree, machine: &Machine) -> Pool {
    let mut pool = Pool::new(tree, machine);
    for (id, node) in tree.nodes.iter() {
        let overlap = node
            .parent
            .map(|parent| machine.nodes[parent].graph.overlap);
        pool.shares[id] |= matches!(
            overlap,
            Some(Overlap::Preempts { .. } | Overlap::Contends { .. })
        );
    }
    for (id, timer) in machine.timers.iter() {
        let owner = &machine.nodes[timer.owner];
        if !owner.reachable {
            continue;
        }
        pool.add(
            timer.owner,
            timer.lifetime,
            Value::Timer(id),
            timer.bytes() * 8,
        );
        if timer.lifetime == Lifetime::Tree {
            continue;
        }
        let is_set_early = || {
            owner.steps().any(|(step, action)| {
                owner.before_acting.steps[step]
                    && matches!(action, Step::Do { op: Op::Time(set, _), .. } if *set == id)
            })
        };
        let ends_quietly = Outcome::ENDINGS.iter().any(|&end| owner.at_a_glance[end]);
        // A child's timer is set when that child says, which these facts about the owner leave open.
        let is_own = timer.node == timer.owner;
        for rival in owner.rivals.iter().filter(|rival| rival.may_be_running) {
            let may_survive = ends_quietly || owner.forks || rival.across != Across::Nothing;
            if !rival.halt_first || !is_own || may_survive && is_set_early() {
                pool.shares[tree.nodes[rival.meeting].children[rival.branch]] = false;
            }
        }
    }
    pool
}

struct Packer<'a> {
    layout: &'a mut Layout,
    tree: &'a Tree,
    machine: &'a Machine,
}

impl Packer<'_> {
    /// Gives bits to the values of a node and of everything below it, from `bit` on, and returns
    /// the first bit after them.
    fn pack(&mut self, node: NodeId, mut bit: usize, pool: &Pool) -> usize {
        // A wait at a place of the node's own is over before any child runs.
        let is_brief = |value: Value| matches!(value, Value::Timer(timer) if matches!(self.machine.timers[timer].lifetime, Lifetime::At(_)));
        let (brief, lasting): (Vec<_>, Vec<_>) = pool.values[node]
            .iter()
            .partition(|(value, _)| is_brief(*value));
        for (value, width) in lasting {
            bit = self.give(value, bit, width);
        }
        let mut end = brief
            .into_iter()
            .fold(bit, |next, (value, width)| self.give(value, next, width));

        let (sharing, apart): (Vec<_>, Vec<_>) = self.tree.nodes[node]
            .children
            .iter()
            .partition(|&&child| pool.shares[child]);
        for child in sharing {
            end = end.max(self.pack(child, bit, pool));
        }
        apart
            .into_iter()
            .fold(end, |end, child| self.pack(child, end, pool))
    }

    /// Returns the first bit after the value. None lies across two bytes unless it fills them.
    fn give(&mut self, value: Value, mut bit: usize, width: usize) -> usize {
        if bit % 8 + width > 8 {
            bit = bit.next_multiple_of(8);
        }
        let field = super::bits(bit, width);
        match value {
            Value::Place(region) => self.layout.regions[region].field = field,
            Value::Preemptor(region) => self.layout.regions[region].preemptor = Some(field),
            Value::Counter(counter) => self.layout.counters[counter] = Some(field),
            Value::Timer(timer) => self.layout.timers[timer] = Some(bit / 8),
        }
        bit + width
    }
}

fn width_for(max: u32) -> usize {
    match max.checked_ilog2().unwrap_or(0) as usize + 1 {
        bits @ ..=8 => bits,
        bits => bits.next_power_of_two(),
    }
}
