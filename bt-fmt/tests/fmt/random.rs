//! Random trees, as tokens that can be spaced in any way.

use fastrand::Rng;

/// In these lists, a space stands wherever white space may.
const LEAVES: &[&str] = &[
    "success",
    "running",
    "sleep ( 250ms )",
    "sleep ( 1.5s , )",
    "cond ( is_ready )",
    "cond ( | r | r . battery < 20 && ! r . is_docked )",
    "action ( Dock :: < Fast > { speed : 1.0 , limit } , halt = Robot :: stop , slow_stop )",
    "effect ( | r | { r . laps += 1 ; if r . laps > 3 { r . say ( \"größe~,~~{~//~}\" ) ; } } )",
    "effect ( | r | r . log . iter ( ) . filter ( | it | it . is_new ( ) ) . map ( Entry :: size ) . sum :: < u32 > ( ) > 0 )",
    "action ( move | r | match r . mode { Mode :: A => go ( r , 'x' ) , _ => Status :: Running } )",
    "effect ( | r | { // in~Rust\n r . say ( r#\"two\n~~lines\"# ) } )",
    "effect ( | r | println ! ( \"{}\" , r . pair . 0 ) )",
];
const COMPOSITES: &[&str] = &[
    "sequence",
    "reactive_fallback ( halt_first )",
    "parallel ( success = 1 )",
];
const DECORATORS: &[&str] = &[
    "inverter",
    "retry ( 3 , pause = 2s )",
    "guard ( | r | r . sensors . front . distance > r . limits . nearest_obstacle + MARGIN )",
    "for_each ( stop : Option < Stop > in | r | r . stops . iter ( ) . copied ( ) )",
];
const PATTERNS: &[&str] = &[
    "_",
    "Mode :: A | Mode :: B",
    "Some ( 1 ..= 9 ) if LIMIT > 2",
    "Job { id : 0 , .. }",
];
const SCORES: &[&str] = &[
    "0.5",
    "hunger",
    "| r | r . fear * 2.0",
    "| r | { let it = r . fear ; it * it }",
];
const ATTRIBUTES: &[&str] = &[
    "# [ uses ( arm , base ) ]",
    "# [ guarded_by ( ! is_near , \"clear\" ) ]",
];
const HEADS: &[&str] = &[
    "tree Patrol for Robot",
    "/// Docs.\n # [ derive ( Clone , Debug ) ] pub ( crate ) const tree Go ( speed : f32 ) for Frame < '_ >",
    "pub inline tree Carry < A : Fn ( u8 ) -> u8 > ( arm : A , first_place : Place , second_place : Place ) for impl Drive + Clock where A : Copy",
];

pub(crate) struct Tree {
    rng: Rng,
    /// A token that has a line break at an end brings its own spacing.
    pub(crate) tokens: Vec<String>,
}

impl Tree {
    /// A function or an item with one `bt!`.
    pub(crate) fn new(seed: u64) -> Self {
        let mut tree = Self {
            rng: Rng::with_seed(seed),
            tokens: Vec::new(),
        };
        let form = tree.rng.u8(..4);
        if form == 0 {
            tree.tokens.push("bt! {".into());
            tree.any(HEADS);
            tree.push("{ let laps : Vec < u8 > = vec ! [ 1 , 2 ] ;");
            tree.node(0);
            tree.push("}");
            tree.tokens.push("}".into());
            return tree;
        }
        let (open, close) = if tree.rng.bool() {
            ("bt! {", "}")
        } else {
            ("bt_runtime::bt!(", ")")
        };
        tree.tokens
            .push(format!("fn f() {{\n    let tree = {open}"));
        tree.push(if form == 1 { "for Robot {" } else { "" });
        tree.node(0);
        tree.push(if form == 1 { "}" } else { "" });
        tree.tokens.push(format!("{close};\n}}"));
        tree
    }

    pub(crate) fn spaced(&self, rng: &mut Rng) -> String {
        let mut text = String::new();
        for token in &self.tokens {
            if !text.is_empty() && !text.ends_with('\n') && !token.starts_with('\n') {
                let may_touch =
                    text.ends_with(['(', ')', '{', '}', ',']) || token.starts_with(['(', ')', ',']);
                let spaces = ["", " ", "   ", "\t", "\n", " \n      "];
                // A line break before a comment would give the comment a line of its own.
                let last = if token.starts_with('/') { 3 } else { 5 };
                text += spaces[rng.usize(usize::from(!may_touch)..=last)];
            }
            text += token;
        }
        text + "\n"
    }

    fn push(&mut self, tokens: &str) {
        let tokens = tokens.replace("// ", "//~");
        self.tokens.extend(
            tokens
                .split(' ')
                .filter(|it| !it.is_empty())
                .map(|it| it.replace('~', " ")),
        );
    }

    fn any(&mut self, choices: &[&str]) {
        let choice = self.rng.choice(choices).unwrap();
        self.push(choice);
    }

    fn maybe_comment(&mut self) {
        let id = self.tokens.len();
        self.tokens.push(match self.rng.u8(..36) {
            0 => format!("\n// own {id}\n"),
            1 => format!("// trailing {id}\n"),
            2 => format!("\n/* block /* {id} */\n   more */\n"),
            3 => format!("/* short {id} */\n"),
            _ => return,
        });
    }

    fn node(&mut self, level: u8) {
        self.maybe_comment();
        if self.rng.u8(..8) == 0 {
            self.any(ATTRIBUTES);
        }
        if level > 0 && self.rng.u8(..12) == 0 {
            self.push("let path : Vec < Pose > =");
        }
        if self.rng.u8(..5) == 0 {
            self.push("\"a~label\" :");
            self.maybe_comment();
        }
        match if level > 3 { 0 } else { self.rng.u8(..12) } {
            0..5 => self.any(LEAVES),
            5..7 => self.parent(COMPOSITES, &[""], 4, level),
            7..9 => self.parent(DECORATORS, &[""], 1, level),
            9 => self.parent(&["switch ( | r | r . mode )"], PATTERNS, 3, level),
            10 => self.parent(&["utility"], SCORES, 3, level),
            _ => {
                self.push("subtree ( bt ! {");
                self.node(level + 2);
                self.push("} , on = | r | & mut r . arm )");
            }
        }
        self.maybe_comment();
    }

    fn parent(&mut self, words: &[&str], prefixes: &[&str], most: u8, level: u8) {
        self.any(words);
        let is_angled = self.rng.u8(..4) == 0;
        self.push(if is_angled { "<" } else { "{" });
        for left in (0..self.rng.u8(1..=most)).rev() {
            self.any(prefixes);
            self.push(if prefixes == [""] { "" } else { "=>" });
            self.node(level + 1);
            if left > 0 || self.rng.bool() {
                self.push(",");
                self.maybe_comment();
            }
            if self.rng.u8(..10) == 0 {
                self.tokens.push("\n\n".into());
            }
        }
        self.push(if is_angled { ">" } else { "}" });
    }
}
