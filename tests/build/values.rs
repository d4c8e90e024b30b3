//! Random items that hand on values, each with a twin that makes the same calls without them.

use std::fmt::Write;

use fastrand::Rng;

/// `#` stands for the number of the leaf, and `$` for the values that it can see.
const LEAVES: &[&str] = &[
    "cond(|w| w.check(#, $))",
    "effect(|w| w.check(#, $))",
    "action(|w| w.work(#, $), halt = |w| w.halt(#, $))",
    "action(|w| w.work(#, $), halt = |w| w.halt(#, $), stopped = |w| w.check(#, $))",
];

const DECORATORS: &[&str] = &[
    "guard(|w| w.check(#, $))",
    "finally(|w| w.check(#, $))",
    "pause_while(|w| !w.check(#, $))",
    "retry(2)",
    "force_success",
];

/// Each takes three children.
const COMPOSITES: &[&str] = &[
    "fallback",
    "reactive_fallback(halt_after)",
    "reactive_fallback(halt_first)",
    "parallel",
    "race",
    "while_do_else",
    "if_then_else",
];

/// A node with values, and its twin.
type Pair = [String; 2];

struct Writer {
    rng: Rng,
    numbers: u32,
    items: String,
}

/// The items, and `pairs()`, which builds them.
pub(crate) fn pairs(seed: u64, count: usize) -> String {
    let mut writer = Writer {
        rng: Rng::with_seed(seed),
        numbers: 0,
        items: String::new(),
    };
    let mut built = String::new();
    for _ in 0..count {
        let root = writer.node(3, &[]);
        let name = writer.define("tree", "", &root);
        let source = &root[0];
        write!(
            built,
            "({source:?}, || [Box::new({name}::new()), Box::new({name}Twin::new())]),"
        )
        .unwrap();
    }
    format!("{}\nconst PAIRS: &[Pair] = &[{built}];", writer.items)
}

impl Writer {
    fn number(&mut self) -> u32 {
        self.numbers += 1;
        self.numbers
    }

    fn define(&mut self, keyword: &str, parameters: &str, [root, twin]: &Pair) -> String {
        let name = format!("Tree{}", self.number());
        let allow = "#[allow(unreachable_node, always_restarts, no_effect)]";
        writeln!(
            self.items,
            "bt! {{ {allow} {keyword} {name}{parameters} for Ledger {{ {root} }} }}\n\
             bt! {{ {allow} {keyword} {name}Twin for Ledger {{ {twin} }} }}"
        )
        .unwrap();
        name
    }

    fn fill_in(&mut self, pattern: &str, seen: &[String]) -> Pair {
        let pattern = pattern.replace('#', &self.number().to_string());
        let names: Vec<_> = seen.iter().map(|name| format!("&{name}")).collect();
        [names.join(", "), String::new()].map(|names| pattern.replace('$', &format!("&[{names}]")))
    }

    fn pick(&mut self, patterns: &[&str], seen: &[String]) -> Pair {
        let pattern = patterns[self.rng.usize(..patterns.len())];
        self.fill_in(pattern, seen)
    }

    fn node(&mut self, depth: u32, seen: &[String]) -> Pair {
        match self.rng.u8(if depth == 0 { 0..3 } else { 3..13 }) {
            0 | 1 => self.pick(LEAVES, seen),
            2 => {
                let number = self.number();
                [
                    format!("action(new = |w| Job({number}, Some(w.coin())), slow_stop)"),
                    format!("action(Job({number}, None), slow_stop)"),
                ]
            }
            3 | 4 => parent(&self.pick(DECORATORS, seen), &[self.node(depth, seen)]),
            5..8 => {
                let children = [(); 3].map(|()| self.node(depth - 1, seen));
                parent(&self.pick(COMPOSITES, seen), &children)
            }
            8 => self.for_each(depth, seen),
            9 => self.part(depth),
            _ => self.sequence(depth, seen),
        }
    }

    fn for_each(&mut self, depth: u32, seen: &[String]) -> Pair {
        let name = format!("item{}", self.number());
        let heading = [
            format!("for_each({name}: Coin in |w| [w.coin(), w.coin()])"),
            "for_each(_: u8 in |_| 0..2)".into(),
        ];
        let seen = [seen, &[format!("*{name}")]].concat();
        let gate = self.fill_in("skip_if(|w| !w.check(#, $), every_tick)", &seen);
        parent(&heading, &[parent(&gate, &[self.node(depth - 1, &seen)])])
    }

    fn part(&mut self, depth: u32) -> Pair {
        let seen = ["self.coin".to_owned()];
        let root = self.node(depth - 1, &seen);
        let root = parent(&self.fill_in("finally(|w| w.check(#, $))", &seen), &[root]);
        let name = self.define("inline tree", "(coin: Coin)", &root);
        let (kind, option) =
            [("inline", ""), ("subtree", ", restart_after_pause")][self.rng.usize(..2)];
        [
            format!("{kind}(new = |w| {name}::new(w.coin()){option})"),
            format!("{kind}({name}Twin::new(){option})"),
        ]
    }

    fn sequence(&mut self, depth: u32, seen: &[String]) -> Pair {
        let (mut seen, mut children) = (seen.to_vec(), Vec::new());
        for _ in 0..2 {
            let name = format!("value{}", self.number());
            let [giver, twin] = self.fill_in("w.check(#, $)", &seen);
            let kind = ["cond", "effect"][self.rng.usize(..2)];
            children.push([
                format!("let {name}: Coin = {kind}(|w| {giver}.then(|| w.coin()))"),
                format!("{kind}(|w| {twin})"),
            ]);
            seen.push(format!("*{name}"));
            children.push(self.node(depth - 1, &seen));
        }
        let kinds = ["sequence", "sequence", "reactive_sequence(halt_after)"];
        parent(&self.pick(&kinds, &[]), &children)
    }
}

fn parent(heading: &Pair, children: &[Pair]) -> Pair {
    [0, 1].map(|side| {
        let children: Vec<_> = children.iter().map(|child| child[side].as_str()).collect();
        format!("{} {{ {} }}", heading[side], children.join(", "))
    })
}
