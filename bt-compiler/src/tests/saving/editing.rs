//! The source of a tree in a form that can be patched at random, in which each node keeps an id.

use std::fmt;

use fastrand::Rng;

#[derive(Clone)]
pub(super) struct Sketch {
    pub(super) id: usize,
    /// Up to and with its `=>`.
    arm: String,
    pub(super) attributes: String,
    pub(super) is_labelled: bool,
    /// `ID` stands for the id, and `TUNED` for a number.
    pub(super) heading: String,
    tuning: u32,
    pub(super) children: Vec<Sketch>,
}

/// What a patch may bring in.
pub(super) struct Stock {
    pub(super) leaves: &'static [&'static str],
    pub(super) decorators: &'static [&'static str],
    /// Pairs of what is written, and what it may become.
    pub(super) rewordings: &'static [(&'static str, &'static str)],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Edit {
    Insert,
    Delete,
    Swap,
    Move,
    Tune,
    Reword,
    Wrap,
    Unwrap,
    Label,
}

impl Edit {
    pub(super) const ALL: [Self; 9] = [
        Self::Insert,
        Self::Delete,
        Self::Swap,
        Self::Move,
        Self::Tune,
        Self::Reword,
        Self::Wrap,
        Self::Unwrap,
        Self::Label,
    ];
}

impl Sketch {
    pub(super) fn new(heading: &str, children: Vec<Self>, rng: &mut Rng) -> Self {
        Self {
            id: rng.usize(..1 << 30),
            arm: String::new(),
            attributes: String::new(),
            is_labelled: false,
            heading: heading.to_owned(),
            tuning: 1,
            children,
        }
    }

    /// Reads what `random::tree` writes, without its `#[uses]`.
    pub(super) fn read(source: &str, rng: &mut Rng) -> Self {
        let (head, inside) = source.split_once('{').unwrap_or((source, "}"));
        let (arm, head) = head.split_at(head.find("=>").map_or(0, |at| at + 2));
        let (mut depth, inside) = (0, inside.trim_end().strip_suffix('}').unwrap());
        let children = inside.split(|letter| {
            depth += i32::from("({".contains(letter)) - i32::from(")}".contains(letter));
            letter == ',' && depth == 0
        });
        let children = children.filter(|child| !child.trim().is_empty());
        let children = children.map(|child| Self::read(child, rng)).collect();
        let heading = head.rsplit(")]").next().unwrap().trim();
        Self {
            arm: arm.to_owned(),
            ..Self::new(heading, children, rng)
        }
    }

    pub(super) fn item(&self) -> String {
        format!("tree T for World {{ {self} }}")
    }

    /// In the order of their numbers.
    pub(super) fn nodes(&self) -> Vec<&Self> {
        let below = self.children.iter().flat_map(Self::nodes);
        [self].into_iter().chain(below).collect()
    }

    pub(super) fn node_mut(&mut self, id: usize) -> Option<&mut Self> {
        if self.id == id {
            return Some(self);
        }
        self.children
            .iter_mut()
            .find_map(|child| child.node_mut(id))
    }

    fn pick(&mut self, rng: &mut Rng, fits: impl Fn(&Self) -> bool) -> Option<&mut Self> {
        let ids: Vec<_> = self
            .nodes()
            .into_iter()
            .filter(|it| fits(it))
            .map(|it| it.id)
            .collect();
        self.node_mut(rng.choice(ids)?)
    }

    fn put_somewhere(&mut self, mut node: Self, rng: &mut Rng) -> Option<()> {
        let takes_more = |it: &Self| it.children.len() > 1 || it.heading == "sequence";
        let siblings = &mut self.pick(rng, takes_more)?.children;
        node.arm.clone_from(&rng.choice(&*siblings)?.arm);
        siblings.insert(rng.usize(..=siblings.len()), node);
        Some(())
    }

    /// `None` if there was nothing to do it to. The result need not compile.
    pub(super) fn edit(&mut self, edit: Edit, stock: &Stock, rng: &mut Rng) -> Option<()> {
        match edit {
            Edit::Insert => {
                let leaf = Self::new(rng.choice(stock.leaves)?, Vec::new(), rng);
                self.put_somewhere(leaf, rng)?;
            }
            Edit::Delete | Edit::Move | Edit::Swap => {
                let siblings = &mut self.pick(rng, |it| it.children.len() > 1)?.children;
                let node = siblings.remove(rng.usize(..siblings.len()));
                match edit {
                    Edit::Swap => siblings.insert(rng.usize(..=siblings.len()), node),
                    Edit::Move => self.put_somewhere(node, rng)?,
                    _ => {}
                }
            }
            Edit::Tune => self.pick(rng, |it| it.heading.contains("TUNED"))?.tuning += 1,
            Edit::Reword => {
                let (from, to) = rng.choice(stock.rewordings)?;
                let node = self.pick(rng, |it| it.heading.contains(from))?;
                node.heading = node.heading.replace(from, to);
            }
            Edit::Wrap => {
                let node = self.pick(rng, |_| true)?;
                let mut outer = Self::new(rng.choice(stock.decorators)?, Vec::new(), rng);
                outer.arm = std::mem::take(&mut node.arm);
                let inner = std::mem::replace(node, outer);
                node.children.push(inner);
            }
            Edit::Unwrap => {
                let node = self.pick(rng, |it| it.children.len() == 1)?;
                let arm = std::mem::take(&mut node.arm);
                *node = Self {
                    arm,
                    ..node.children.remove(0)
                };
            }
            Edit::Label => self.pick(rng, |it| !it.is_labelled)?.is_labelled = true,
        }
        Some(())
    }
}

impl fmt::Display for Sketch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.arm, self.attributes)?;
        if self.is_labelled {
            write!(f, "\"n{}\": ", self.id)?;
        }
        let heading = self.heading.replace("ID", &self.id.to_string());
        f.write_str(&heading.replace("TUNED", &self.tuning.to_string()))?;
        if !self.children.is_empty() {
            let children: Vec<_> = self.children.iter().map(Self::to_string).collect();
            write!(f, " {{{} }}", children.join(","))?;
        }
        Ok(())
    }
}
