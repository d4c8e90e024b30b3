//! The code that walks down through the nodes that are running: to begin or end a pause, and to
//! keep timers up with a wrapping clock.

use super::assembler::Assembler;
use super::resting::Tick;
use crate::lower::{Lifetime, OnPause, Place, TimeOp, Timer, TimerId};
use crate::plan::code::{Condition, Instruction, Job};
use crate::plan::layout::{Interval, Places};
use crate::resolve::{Clock, NodeId, ROOT};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Walk {
    Pause,
    Unpause,
    /// For the timers that the tick which follows may not reach.
    KeepUpUnticked,
    /// For a subtree that may get no tick at all.
    KeepUpAll,
}

impl Assembler<'_> {
    /// What a tick begins with, if a timer needs it.
    pub(crate) fn keep_timers_up(&mut self, walk: Walk) {
        let mut needs_a_walk = false;
        for (id, timer) in self.machine.timers.iter() {
            match timer.lifetime {
                _ if !self.keeps_up(timer, walk) => {}
                Lifetime::Tree => self.if_armed(id, TimeOp::Expire),
                _ => needs_a_walk = true,
            }
        }
        if let Some(places) = self.layout.places(ROOT).filter(|_| needs_a_walk) {
            self.when(self.rests_within(places), |assembler| {
                assembler.walk(ROOT, walk);
            });
        }
    }

    fn keeps_up(&self, timer: &Timer, walk: Walk) -> bool {
        match walk {
            Walk::KeepUpAll => {
                timer.clock == Clock::Wrapping
                    && self.machine.uses(timer)
                    && self.tree.guarded_views_above(timer.node).next().is_none()
            }
            _ => self.machine.must_keep_up(timer, self.tree),
        }
    }

    fn if_armed(&mut self, timer: TimerId, op: TimeOp) {
        let change = Instruction::Time(timer, op);
        let Some(armed) = self.machine.timers[timer].armed else {
            return self.add(change);
        };
        let is_armed = Condition::Within(self.slot(armed), vec![Interval::at_least(1)]);
        self.when(is_armed, |assembler| assembler.add(change));
    }

    pub(crate) fn walk_children(&mut self, node: NodeId, walk: Walk) {
        let (layout, children) = (self.layout, self.tree.nodes[node].children.iter());
        let children = children.filter_map(|&child| Some((child, layout.places(child)?)));
        if self.machine.nodes[node].forks {
            for (child, places) in children {
                self.when(self.rests_within(places), |assembler| {
                    assembler.walk(child, walk);
                });
            }
            return;
        }
        let arms: Vec<_> = children
            .map(|(child, places)| (child, places.interval, self.label()))
            .collect();
        if arms.is_empty() {
            return;
        }
        let done = self.label();
        self.dispatch_on_place(
            node,
            arms.iter()
                .map(|&(_, interval, label)| (interval, label))
                .collect(),
            Some(done),
        );
        for (child, _, label) in arms {
            self.begin(label);
            self.walk(child, walk);
            self.goto(done);
        }
        self.begin(done);
    }

    /// For a node that is at one of its places.
    fn walk(&mut self, node: NodeId, walk: Walk) {
        self.walk_timers(node, walk);
        match self.machine.nodes[node].graph.on_pause {
            OnPause::StandStill => self.walk_children(node, walk),
            OnPause::UntilTicked(_) if walk == Walk::Unpause => {}
            on_pause @ (OnPause::Unless(paused) | OnPause::UntilTicked(paused)) => {
                let flag = self.slot(paused);
                self.when(
                    Condition::Within(flag, vec![Interval::only(0)]),
                    |assembler| {
                        let call = assembler.call_of(match walk {
                            Walk::Pause => Job::Pause(node),
                            Walk::Unpause => Job::Unpause(node),
                            _ => return assembler.walk_children(node, walk),
                        });
                        if let OnPause::UntilTicked(_) = on_pause {
                            assembler.add(Instruction::Set(flag, 1));
                        }
                        assembler.add(call);
                    },
                );
            }
            OnPause::HaltAndWait(_) if !matches!(walk, Walk::Pause | Walk::Unpause) => {
                self.walk_children(node, walk);
            }
            OnPause::HaltAndWait(_) => {
                if let (Some(Places { region, interval }), Walk::Pause) =
                    (self.layout.places_in_a_run(node), walk)
                {
                    self.halt_within(region, &[interval], node.0);
                    self.claim(node, Place::Dormant, Tick::Later);
                }
            }
        }
    }

    fn walk_timers(&mut self, node: NodeId, walk: Walk) {
        for &id in &self.machine.nodes[node].timers {
            let timer = &self.machine.timers[id];
            let op = match walk {
                _ if !self.machine.uses(timer) => continue,
                Walk::Pause => TimeOp::Freeze,
                Walk::Unpause => TimeOp::Thaw,
                _ if self.keeps_up(timer, walk) => TimeOp::KeepUp(timer.keeps_up_by),
                _ => continue,
            };
            match timer.lifetime {
                Lifetime::Run => self.if_armed(id, op),
                Lifetime::At(place) => {
                    if let Some(number) = self.layout.number_of(node, place) {
                        let places = Places {
                            interval: Interval::only(number),
                            ..self.places(node)
                        };
                        self.when(self.rests_within(places), |assembler| {
                            assembler.if_armed(id, op);
                        });
                    }
                }
                _ => {}
            }
        }
    }
}
