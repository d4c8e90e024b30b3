//! Writes random trees that mix every feature, each in two ways that must make the same calls.
//!
//! The *plain* one has all of its nodes in place, and an exact clock. The *mixed* one can be saved,
//! has a wrapping clock, and has parts of it in inline trees: stored or `new`, with and without `on`.

use std::fmt::Write;

use fastrand::Rng;

const ALLOW: &str = "#[allow(no_effect, unreachable_node, always_restarts)]";
const DERIVE: &str = "#[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]";

/// In these, `#` is the node's number, `$w` a wait, and `$v` a statement that uses a value.
const LEAVES: &[&str] = &[
    "action(|w| w.step(#), start = |w| w.begin(#), halt = |w| { $v w.stop(#) })",
    "action(|w| { $v w.step(#) }, start = |w| w.begin(#), halt = |w| w.stop(#))",
    "action(|w| w.step(#), start = |w| w.begin(#), halt = |w| w.brake(#), stopped = |w| { $v w.is_still(#) })",
    "action(new = |w| -> Job { $v w.job(#) })",
    "effect(|w| { $v w.decide(#) })",
    "cond(|w| w.decide(#))",
    "wait_until(|w| w.decide(#))",
    "sleep($w)",
    "running",
    "success",
];

const GIVERS: &[&str] = &[
    "effect(|w| w.take(#), $r)",
    "cond(|w| w.take(#), $r)",
    "effect(|w| w.take(#), on = |w| &mut *w, $r)",
    "action(|w| w.poll(#), start = |w| w.begin(#), halt = |w| w.stop(#), $r)",
    "repeat(2) { action(|w| w.poll(#), start = |w| w.begin(#), halt = |w| w.brake(#), stopped = |w| w.is_still(#), $r) }",
];

const SEQUENCES: &[&str] = &[
    "sequence",
    "reactive_sequence(halt_first)",
    "reactive_sequence(halt_after)",
];

/// Each with the least and the most children to give it.
const PARENTS: &[(&str, usize, usize)] = &[
    ("sequence", 2, 3),
    ("fallback", 2, 3),
    ("reactive_fallback(halt_first)", 2, 3),
    ("reactive_fallback(halt_after)", 2, 3),
    ("reactive_sequence(halt_first)", 2, 3),
    ("utility(halt_first)", 2, 3),
    ("utility(halt_after)", 2, 2),
    ("sequence_with_memory", 2, 2),
    ("parallel", 2, 3),
    ("race", 2, 2),
    ("pipeline_sequence", 2, 3),
    ("pipeline_sequence", 2, 3),
    ("while_do_else", 2, 3),
    ("control(Fickle, restart_after_pause)", 1, 2),
    ("guard(|w| w.is_usual(#))", 1, 1),
    ("pause_while(|w| !w.is_usual(#))", 1, 1),
    ("pause_while(|w| !w.is_usual(#))", 1, 1),
    ("timeout($w)", 1, 1),
    ("delay($w)", 1, 1),
    ("cooldown($w)", 1, 1),
    ("cooldown($w, after_halt)", 1, 1),
    ("repeat(3, every = 25ms)", 1, 1),
    ("retry(2, pause = $w)", 1, 1),
    ("on_halted(|w| { $v w.decide(#) })", 1, 1),
    ("for_each(_item: u32 in |_| 0..3)", 1, 1),
];

/// The longest that a closure gives is over twice the half range of the wrapping clock.
const WAITS: &[&str] = &[
    "0ms",
    "15ms",
    "25ms",
    "1500s",
    "|w| w.wait(#)",
    "|w| w.wait(#)",
];

/// The source of a node, written plainly and mixed.
type Pair = [String; 2];

/// What is around a node.
#[derive(Clone, Default)]
struct Around {
    values: Vec<String>,
    /// A control cannot be in a part that has `on`.
    has_view: bool,
    /// Nor can a wrapping clock be read at any time behind an `on` that calls a method.
    has_guarded_view: bool,
    /// Such a part is thawed only when it is ticked, which is later than in place if it is left out.
    may_be_left_out: bool,
}

struct Writer {
    rng: Rng,
    numbered: u32,
    /// The inline trees and the subtrees.
    items: String,
}

/// The source of `CASES`.
pub(crate) fn cases(seed: u64, count: usize) -> String {
    let mut rng = Rng::with_seed(seed);
    let mut code = "pub(crate) static CASES: &[fn(u64)] = &[\n".to_owned();
    for index in 0..count {
        let mut writer = Writer {
            rng: rng.fork(),
            numbered: 0,
            items: String::new(),
        };
        let size = writer.rng.usize(5..16);
        let [plain, mixed] = writer.node(size, &Around::default());
        let source = format!(
            "{}{ALLOW} tree Plain for World {{ {plain} }}\n{ALLOW} {DERIVE} #[wrapping_clock] tree Mixed for World {{ {mixed} }}",
            writer.items
        );
        let _ = writeln!(
            code,
            "{}|seed| {{\nbt! {{\n{source}\n}}\ncheck::<Plain, Mixed>({source:?}, seed);\n}},",
            crate::lint_sample(index)
        );
    }
    code + "];\n"
}

impl Writer {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn number(&mut self) -> u32 {
        self.numbered += 1;
        self.numbered
    }

    fn fill_in(&mut self, spelling: &str, around: &Around) -> String {
        let value = self.rng.choice(&around.values);
        let used = value.map_or(String::new(), |name| format!("w.see({name});"));
        let text = spelling
            .replace("$v", &used)
            .replace("$w", self.pick(WAITS));
        text.replace('#', &self.number().to_string())
    }

    fn node(&mut self, size: usize, around: &Around) -> Pair {
        if size <= 1 {
            let leaf = self.pick(LEAVES);
            let leaf = self.fill_in(leaf, around);
            return [leaf.clone(), leaf];
        }
        match self.rng.u8(..20) {
            0..3 => self.part(around, false, |writer, inside| {
                writer.node(size - 1, inside)
            }),
            3 => self.subtree(size, around),
            4..7 => self.with_value(size, around),
            7..9 => {
                let (number, used) = (self.number(), self.fill_in("$v", around));
                self.node(size - 1, around).map(|child| {
                    format!("finally(|w| {{ {used} w.close({number}) }}) {{ sequence {{ effect(|w| w.open({number})), {child} }} }}")
                })
            }
            9 => {
                let skip = self.fill_in("skip_if(|w| !w.is_usual(#), every_tick)", around);
                (self.node(size - 1, around))
                    .map(|child| format!("if_skipped(success) {{ {skip} {{ {child} }} }}"))
            }
            _ => self.parent(size, around),
        }
    }

    fn parent(&mut self, size: usize, around: &Around) -> Pair {
        let (head, least, most) = self.pick(PARENTS);
        if around.has_view && head.starts_with("control") {
            return self.parent(size, around);
        }
        let mut around = around.clone();
        around.may_be_left_out |= ["control", "while", "parallel", "race", "pipeline"]
            .iter()
            .any(|word| head.starts_with(word));
        let mut sizes = vec![1; self.rng.usize(least..=most)];
        for _ in sizes.len() + 1..size {
            let child = self.rng.usize(..sizes.len());
            sizes[child] += 1;
        }
        let mut children = Pair::default();
        for size in sizes {
            let child = match head {
                "pipeline_sequence" if self.rng.bool() => {
                    self.part(&around, true, |writer, inside| writer.rate(size, inside))
                }
                "pipeline_sequence" if self.rng.bool() => self.rate(size, &around),
                _ => self.node(size, &around),
            };
            let score = if head.starts_with("utility") {
                self.fill_in("|w| w.score(#) => ", &around)
            } else {
                String::new()
            };
            for (list, child) in children.iter_mut().zip(child) {
                let _ = write!(list, "{score}{child}, ");
            }
        }
        let head = self.fill_in(head, &around);
        children.map(|list| format!("{head} {{ {list}}}"))
    }

    fn rate(&mut self, size: usize, around: &Around) -> Pair {
        let head = self.fill_in("rate($w)", around);
        self.node(size, around)
            .map(|child| format!("{head} {{ {child} }}"))
    }

    fn with_value(&mut self, size: usize, around: &Around) -> Pair {
        let (name, parent) = (format!("token_{}", self.number()), self.pick(SEQUENCES));
        let release = format!("release = |w| {{ $v w.give_back({name}) }}");
        let giver = self.pick(GIVERS).replace("$r", &release);
        let (giver, mut inside) = (self.fill_in(&giver, around), around.clone());
        inside.values.push(name.clone());
        (self.node(size - 1, &inside))
            .map(|user| format!("{parent} {{ let {name}: Token = {giver}, {user} }}"))
    }

    fn part(
        &mut self,
        around: &Around,
        is_rate: bool,
        root: impl FnOnce(&mut Self, &Around) -> Pair,
    ) -> Pair {
        let may_be_guarded = !is_rate && !around.may_be_left_out;
        let views = ["", ", on = |w| &mut *w", ", on = |w| w.itself()"];
        let view = self.pick(&views[..2 + usize::from(may_be_guarded)]);
        let inside = Around {
            values: Vec::new(),
            has_view: around.has_view || !view.is_empty(),
            has_guarded_view: around.has_guarded_view || view == views[2],
            ..*around
        };
        let ([plain, mixed], number) = (root(self, &inside), self.number());
        let (clock, new) = (clock(&inside), self.pick(&["", "new = |_| "]));
        // `new` builds the part's subtrees afresh, where those of the plain tree would remember.
        let new = if plain.contains("subtree(") { "" } else { new };
        let _ = writeln!(
            self.items,
            "{ALLOW} {DERIVE} {clock} inline tree Part{number} for World {{ {mixed} }}"
        );
        [plain, format!("inline({new}Part{number}::new(){view})")]
    }

    fn subtree(&mut self, size: usize, around: &Around) -> Pair {
        let inside = Around {
            has_guarded_view: around.has_guarded_view,
            ..Around::default()
        };
        let ([plain, mixed], number, clock) =
            (self.node(size - 1, &inside), self.number(), clock(&inside));
        let _ = writeln!(
            self.items,
            "{ALLOW} tree Plain{number} for World {{ {plain} }}"
        );
        let _ = writeln!(
            self.items,
            "{ALLOW} {DERIVE} {clock} tree Mixed{number} for World {{ {mixed} }}"
        );
        ["Plain", "Mixed"]
            .map(|name| format!("subtree({name}{number}::new(), restart_after_pause)"))
    }
}

fn clock(around: &Around) -> &'static str {
    if around.has_guarded_view {
        ""
    } else {
        "#[wrapping_clock]"
    }
}
