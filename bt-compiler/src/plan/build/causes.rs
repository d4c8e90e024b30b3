//! Telling an observer why a run is halted.
//!
//! The step that halts knows why, but the code that reports the halt is often a routine that many
//! steps share. So a step names its cause first, and the runtime adds that to the reports that follow.

use super::assembler::Assembler;
use crate::lower::StepId;
use crate::plan::code::{Block, Cause, Instruction};

use crate::resolve::NodeId;

impl Assembler<'_> {
    /// Gives a cause to the halts that `write` adds.
    pub(crate) fn because(&mut self, cause: Cause, write: impl FnOnce(&mut Self)) {
        let outer = self.cause.replace(cause);
        write(self);
        self.cause = outer;
    }

    /// Reports the cause. It is called only where a halt is sure to follow, so that a tick without one
    /// reports nothing. A shared routine has no cause of its own, and leaves its caller's in force.
    pub(super) fn report_cause(&mut self) {
        if let Some(cause) = self.cause {
            self.add(Instruction::ReportCause(cause));
        }
    }

    /// Why a step of `node` halts children of that node.
    pub(super) fn cause_of_step(&self, node: NodeId, step: StepId) -> Cause {
        let mut endings = self.machine.nodes[node].graph.endings.iter();
        match endings.find(|(steps, _)| steps.contains(&step.0)) {
            Some(&(_, outcome)) => Cause::Ending(node, outcome),
            None => Cause::Choice(node),
        }
    }
}

impl Block {
    /// The instructions by which the passes measure a block. Causes are left out, so that they have
    /// no say in how the code of a plain `tick` is joined, copied and cut.
    pub(crate) fn measured(&self) -> impl Iterator<Item = &Instruction> {
        (self.instructions.iter()).filter(|each| !matches!(each, Instruction::ReportCause(_)))
    }
}
