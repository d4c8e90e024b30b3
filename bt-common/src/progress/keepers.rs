//! Finding the keepers of a save, which a patch may have moved anywhere.

use super::loss::Loss;
use super::outline::{Row, Rows};
use super::pairing::{GIST, Level, Looks, Needs, TAG, TEXT, clue};
use super::running::Matcher;
use crate::digest::Digest;
use crate::identity::{Identity, Mark};
use crate::kinds::Keyword;

const KIND: u128 = clue(0);
/// The kind, and the name of a stored value. A node that remembers has none, as its leaves may change.
const CLASS: u128 = KIND | clue(1);
const LEAD: u128 = clue(2);
const PATH: u128 = clue(3);
const BRANCH: u128 = clue(4);
const BEFORE: u128 = clue(5);

const LEVELS: [Level; 12] = [
    Level::one(KIND | TAG, Needs::Label),
    Level::one(CLASS | TAG | TEXT | PATH | BRANCH | BEFORE, Needs::Nothing),
    Level::twins(CLASS | TAG | TEXT | PATH | BRANCH, Needs::Nothing),
    Level::one(CLASS | TAG | TEXT | BRANCH, Needs::Nothing),
    Level::one(CLASS | TAG | TEXT | PATH | BEFORE, Needs::Nothing),
    Level::twins(CLASS | TAG | TEXT | PATH, Needs::Nothing),
    Level::one(CLASS | TAG | TEXT, Needs::Nothing),
    Level::one(CLASS | TEXT, Needs::Nothing),
    Level::one(CLASS | TAG | GIST | LEAD | PATH | BEFORE, Needs::Nothing),
    Level::twins(CLASS | TAG | GIST | LEAD | PATH, Needs::Nothing),
    Level::one(CLASS | TAG | GIST | LEAD, Needs::Nothing),
    Level::one(CLASS | TAG | LEAD | PATH, Needs::Nothing),
];

const IS_IN_DOUBT: &str =
    "may or may not be a node that remembered something in the save; a label would tell";

fn looks(kind: Keyword, mark: Mark, tag: u16, lead: u8, surroundings: Option<[u8; 3]>) -> Looks {
    let [path, branch, before] = surroundings.unwrap_or_default();
    let name = if kind.remembers() { 0 } else { lead };
    Looks::new(mark, tag, &[kind as u8, name, lead, path, branch, before])
}

impl<'a> Matcher<'a> {
    /// Links each keeper that is not open. One that has gone is a loss if it remembered something
    /// and may have become another.
    pub(super) fn find_keepers(&mut self, old: &Rows<'a>) -> Result<(), Loss> {
        let (shape, links) = (self.shape, self.links);
        let new = shape.extent(0).filter(move |&it| shape.node(it).is_keeper);
        for node in shape.extent(0) {
            let link = links.get(node);
            let own = || old.clone().find(|row| row.number == link.as_itself);
            let row = (link.is_open).then(|| own().map_or(u32::MAX, |row| row.id));
            links.change(node, |link| link.row = row.unwrap_or(0));
        }
        // An open node may have been a keeper and be none now, and its row is spoken for.
        let linked = shape
            .extent(0)
            .filter(move |&it| shape.node(it).is_keeper || links.get(it).is_open);
        let nodes = linked.map(move |number| {
            let it = shape.node(number);
            (
                number,
                looks(it.kind, it.mark, it.tag, it.lead, it.surroundings),
            )
        });
        let rows = old.clone();
        let rows = rows.map(|it| {
            (
                it.id,
                looks(it.kind, it.mark, it.tag, it.lead, it.surroundings),
            )
        });
        links.pair(&rows, &nodes, &LEVELS);

        let mut verdict = Ok(());
        for row in old.clone() {
            if let Some(node) = links.partner(row.id, shape.extent(0)) {
                links.change(node, |link| link.as_itself = row.number);
            } else if row.keeps_something
                && let Some(rival) = new.clone().find(|&it| self.may_have_become(row, it))
            {
                verdict = Err(Loss::of_new(shape.node(rival), IS_IN_DOUBT));
            }
        }
        verdict?;

        for node in
            new.filter(|&it| !links.get(it).is_open && shape.node(it).kind.remembers_a_child())
        {
            let number = links.get(node).as_itself;
            let row = old.clone().find(|row| row.number == number);
            if let Some(row) = row.filter(|row| row.children().count() > 0) {
                let children = shape.children(node);
                (children.clone()).for_each(|child| links.change(child, |link| link.row = 0));
                self.follow(&row.children(), &children, false)?;
                self.judge_children(row, node)?;
            }
        }
        Ok(())
    }

    fn may_have_become(&self, row: Row<'_>, number: u16) -> bool {
        let node = self.shape.node(number);
        let has_its_lead = |it: &Identity<'_>| Digest::of(it.name).byte() == row.lead;
        let path = |surroundings: Option<[u8; 3]>| surroundings.map(|[path, ..]| path);
        let is_alike = if node.kind.remembers() {
            (self.shape.extent(number)).any(|it| has_its_lead(self.shape.node(it)))
                || row.surroundings.is_some() && path(row.surroundings) == path(node.surroundings)
        } else {
            node.lead == row.lead
        };
        self.links.is_free(number) && node.kind == row.kind && is_alike
    }
}
