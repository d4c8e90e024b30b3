//! Cutting a routine into functions that end by calling one another, as one would by hand.
//!
//! A *door* is a block that is entered from outside, and begins a piece. So does a block that two
//! pieces lead to. Every other block stays with the one piece that leads to it, so nothing is
//! copied, and one that no door leads to is dropped.
//!
//! Rust does not promise to make a call at the end of a function a jump. So a loop always stays
//! within one piece, and the stack is never deeper than there are pieces.

use std::collections::{BTreeMap, HashMap};

use super::assembler::Assembler;
use super::code::{
    Block, Distance, Entrance, Exit, Instruction, Job, Label, PieceId, Routine, Slot, Subject,
};
use super::layout::Span;
use crate::arena::Arena;
use crate::lower::number;

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Door {
    pub(super) block: Label,
    /// The locals that are not 0 there.
    pub(super) locals: BTreeMap<usize, u32>,
}

impl Door {
    pub(super) fn at(block: Label) -> Self {
        Self {
            block,
            locals: BTreeMap::new(),
        }
    }
}

#[derive(Default)]
struct Piece {
    doors: Vec<Door>,
    blocks: Vec<Label>,
}

struct Cutter<'a> {
    routine: &'a Routine,
    owners: HashMap<Label, PieceId>,
    pieces: BTreeMap<PieceId, Piece>,
}

/// Adds the pieces of a routine to `written`, and returns the entrance of each door. One piece
/// reaches another's door at the given distance.
pub(super) fn cut<'a>(
    routine: &Routine,
    doors: &[Door],
    distance: Distance,
    written: &mut Arena<PieceId, Routine>,
    new: impl Fn() -> Assembler<'a>,
) -> Vec<Entrance> {
    let mut cutter = Cutter::new(routine, doors, written.len());
    let entrances = doors.iter().map(|door| cutter.entrance(door.clone()));
    let entrances = entrances.collect();
    // A piece calls only later ones, so all of its doors are known by the time that it is written.
    while let Some((id, piece)) = cutter.pieces.pop_first() {
        let leave = |target| {
            let is_door = doors.iter().any(|door| door.block == target);
            let distance = if is_door { distance } else { Distance::Near };
            Exit::HandOver(cutter.entrance(Door::at(target)), distance)
        };
        written.push(write(routine, &piece, leave, new()).finish(Job::Piece(id)));
    }
    entrances
}

impl<'a> Cutter<'a> {
    fn new(routine: &'a Routine, doors: &[Door], first_id: usize) -> Self {
        let knots = knots(routine);
        // For each knot, the one piece that leads to it, or `None` once that is not the only way in.
        let mut led_to_by: HashMap<_, _> =
            doors.iter().map(|door| (knots[door.block], None)).collect();
        let (mut owners, mut pieces) = (HashMap::new(), BTreeMap::<_, Piece>::new());
        let mut owner = PieceId(first_id);
        for (label, block) in routine.blocks.iter() {
            let is_copied = label.0 > 0 && block.only_returns();
            let Some(way_in) = led_to_by.get(&knots[label]).filter(|_| !is_copied) else {
                continue;
            };
            if knots[label] == label {
                owner = way_in.unwrap_or(PieceId(first_id + pieces.len()));
            }
            owners.insert(label, owner);
            pieces.entry(owner).or_default().blocks.push(label);
            for target in block.exit.targets() {
                let known = led_to_by.entry(knots[target]).or_insert(Some(owner));
                known.take_if(|known| *known != owner);
            }
        }
        Self {
            routine,
            owners,
            pieces,
        }
    }

    fn entrance(&mut self, mut door: Door) -> Entrance {
        let id = self.owners[&door.block];
        let piece = self.pieces.get_mut(&id).expect("it is yet to be written");
        let blocks = || piece.blocks.iter().map(|&own| &self.routine.blocks[own]);
        door.locals
            .retain(|local, _| blocks().flat_map(Block::locals).any(|used| used == *local));
        let index = piece.doors.iter().position(|known| *known == door);
        let index = index.unwrap_or_else(|| {
            piece.doors.push(door);
            piece.doors.len() - 1
        });
        Entrance {
            piece: id,
            index: number(index),
        }
    }
}

/// For each block, the first of its *knot*: the neighbouring blocks that cannot be parted, because
/// a loop or the uses of a local span them.
fn knots(routine: &Routine) -> Arena<Label, Label> {
    let mut tied_until: Arena<Label, Label> = routine.blocks.ids().collect();
    let mut first_uses = HashMap::new();
    for (label, block) in routine.blocks.iter() {
        let first_uses = block
            .locals()
            .map(|local| *first_uses.entry(local).or_insert(label));
        for other in first_uses.chain(block.exit.targets()) {
            tied_until[other] = tied_until[other].max(label);
        }
    }

    let (mut first, mut last) = (Label(0), Label(0));
    let knots = tied_until.iter().map(|(label, &until)| {
        if label > last {
            first = label;
        }
        last = last.max(until);
        first
    });
    knots.collect()
}

/// `leave` gives the way to a block of another piece.
fn write<'a>(
    routine: &Routine,
    piece: &Piece,
    mut leave: impl FnMut(Label) -> Exit,
    mut assembler: Assembler<'a>,
) -> Assembler<'a> {
    let own = piece.blocks.iter();
    let mut copies: HashMap<_, _> = own
        .map(|&label| (label, assembler.label_for(routine.blocks[label].name)))
        .collect();

    let arms: Vec<_> = (0..piece.doors.len())
        .map(|index| (Span::only(number(index)), assembler.label()))
        .collect();
    assembler.dispatch(Subject::Slot(Slot::Argument), arms.clone(), None);
    for (door, (_, arm)) in piece.doors.iter().zip(arms) {
        let restore = door
            .locals
            .iter()
            .map(|(&local, &value)| Instruction::Set(Slot::Local(local), value));
        assembler.write_block(arm, restore.collect(), Exit::Goto(copies[&door.block]));
    }

    for &label in &piece.blocks {
        let block = &routine.blocks[label];
        let mut exit = block.exit.clone();
        exit.redirect(|target| {
            *copies.entry(target).or_insert_with(|| {
                let (foreign, way_out) = (&routine.blocks[target], assembler.label());
                let exit = if foreign.only_returns() {
                    foreign.exit.clone()
                } else {
                    leave(target)
                };
                assembler.write_block(way_out, Vec::new(), exit);
                way_out
            })
        });
        assembler.write_block(copies[&label], block.instructions.clone(), exit);
    }
    assembler
}
