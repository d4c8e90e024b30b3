//! The parts that are the user's to write, each with a stub to start from.

use super::text::{Source, code_span};
use super::{Layout, Module};
use crate::data::Opaque;
use crate::report::Location;

pub(crate) struct Part {
    /// The type that the part defines, or implements a trait for.
    pub(crate) name: String,
    pub(crate) need: Need,
    /// The XML that calls for it.
    pub(crate) at: Location,
    pub(crate) stub: String,
}

pub(crate) enum Need {
    /// The robot, or the type of some keys and ports.
    Type,
    Clock,
    SlowStop,
    Node {
        /// Such as "action".
        what: &'static str,
        implemented: &'static str,
        ports: Option<String>,
    },
}

impl Part {
    pub(super) fn new(
        name: &str,
        need: Need,
        at: &Location,
        write: impl FnOnce(&mut Source),
    ) -> Self {
        let mut source = Source::default();
        write(&mut source);
        Self {
            name: name.to_owned(),
            need,
            at: at.clone(),
            stub: source.finish(),
        }
    }

    /// What to tell the user while its stub is still a `todo!()`.
    pub(crate) fn todo(&self) -> Option<String> {
        match &self.need {
            Need::Type => None,
            Need::Clock => Some("this node needs the time: fill in `Clock for Robot`".to_owned()),
            Need::SlowStop => Some(format!("fill in `SlowStop for {}`", self.name)),
            Need::Node { what, .. } => Some(format!("fill in the {what} `{}`", self.name)),
        }
    }
}

impl Module<'_> {
    pub(super) fn robot_parts(&self) -> Vec<Part> {
        let mut parts = vec![Part::new(
            "Robot",
            Need::Type,
            &self.program.source,
            |source| {
                source.doc("What the nodes act on. Add your hardware, clients and state.");
                source.line("#[derive(Default)]");
                source.line("pub struct Robot {}");
            },
        )];
        if let Some(at) = self
            .trees
            .iter()
            .filter_map(|tree| tree.timed_at.as_ref())
            .min()
        {
            // A stub that is pasted into the user's file cannot count on an import there.
            let duration = match self.layout {
                Layout::Whole => "Duration",
                Layout::Split => "std::time::Duration",
            };
            parts.push(Part::new("Robot", Need::Clock, at, |source| {
                source.implementation(
                    "impl Clock for Robot",
                    &format!("fn now(&self) -> {duration}"),
                    "todo!(\"the time since any fixed moment\")",
                );
            }));
        }
        parts
    }

    pub(super) fn other_parts(&self) -> Vec<Part> {
        let types = self.names.opaque.iter().map(|(opaque, name)| {
            Part::new(name, Need::Type, &self.program.source, |source| {
                source.doc(&match opaque {
                    Opaque::Cpp { spelling, .. } => format!(
                        "Stands in for {}. Replace it with your own type.",
                        code_span(spelling)
                    ),
                    Opaque::Unknown { name, .. } => format!(
                        "Type guessed: the XML does not show what {} holds.",
                        code_span(name)
                    ),
                });
                source.line(format!("pub type {name} = String;"));
            })
        });
        types
            .chain(
                (0..self.stubs.all.len())
                    .flat_map(|stub| [self.stub(stub)].into_iter().chain(self.slow_stop(stub))),
            )
            .collect()
    }

    /// Writes the stubs, or else imports what the user has made of them.
    pub(super) fn parts(&self, parts: &[Part], source: &mut Source) {
        for part in parts {
            source.gap();
            if self.layout == Layout::Whole {
                source.lines(&part.stub);
                continue;
            }
            source.comment("This belongs in your file:");
            part.stub
                .lines()
                .for_each(|line| source.line(format!("//     {line}")));
            if !matches!(part.need, Need::Clock | Need::SlowStop) {
                // The compiler shows this line, with its comment, if the name is missing.
                source.line(format!(
                    "use super::{}; // Its stub is above this line.",
                    part.name
                ));
            }
        }
    }
}
