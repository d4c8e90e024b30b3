//! Functions that are written into the module if a tree calls them.

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Helper {
    Count,
    Retries,
    Millis,
    Deadline,
    Period,
    Leading,
    Boolean,
    Number,
    Whole,
    Truth,
    Items,
    RealText,
    NumberText,
    SameCase,
    Same,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Helper {
    /// Its name and its definition.
    pub(super) fn source(self) -> (&'static str, &'static str) {
        match self {
            Self::Count => ("count", COUNT),
            Self::Retries => ("retries", RETRIES),
            Self::Millis => ("millis", MILLIS),
            Self::Deadline => ("time_limit", DEADLINE),
            Self::Period => ("period", PERIOD),
            Self::Leading => ("leading", LEADING),
            Self::Boolean => ("boolean", BOOLEAN),
            Self::Number => ("number", NUMBER),
            Self::Whole => ("whole", WHOLE),
            Self::Truth => ("truth", TRUTH),
            Self::Items => ("items", ITEMS),
            Self::RealText => ("real_text", REAL_TEXT),
            Self::NumberText => ("number_text", NUMBER_TEXT),
            Self::SameCase => ("same_case", SAME_CASE),
            Self::Same => ("same", SAME),
            Self::Less => ("less", LESS),
            Self::AtMost => ("at_most", AT_MOST),
            Self::Greater => ("greater", GREATER),
            Self::AtLeast => ("at_least", AT_LEAST),
        }
    }

    /// The helpers that it calls, however indirectly.
    pub(super) fn needs(self) -> &'static [Self] {
        match self {
            Self::Number | Self::Whole => &[Self::Leading],
            Self::Truth => &[Self::Boolean, Self::Number, Self::Leading],
            Self::NumberText => &[Self::RealText],
            Self::SameCase => &[Self::Same],
            _ => &[],
        }
    }
}

const COUNT: &str = "\
/// A count of -1 means no end, for which the largest count has to do.
fn count(value: i64) -> u32 {
    match value {
        -1 => u32::MAX,
        _ => u32::try_from(value.max(0)).unwrap_or(u32::MAX),
    }
}";

const RETRIES: &str = "\
/// Nav2 cannot read a negative count, and keeps its default.
fn retries(value: i64) -> u32 {
    u32::try_from(value).unwrap_or(1)
}";

const MILLIS: &str = "\
fn millis(value: i64) -> Duration {
    Duration::from_millis(u64::try_from(value).unwrap_or(0))
}";

const DEADLINE: &str = "\
/// A timeout of 0 never expires.
fn time_limit(millis: i64) -> Duration {
    match millis {
        ..=0 => Duration::MAX,
        _ => Duration::from_millis(millis.unsigned_abs()),
    }
}";

const PERIOD: &str = "\
fn period(hertz: f64) -> Duration {
    Duration::try_from_secs_f64(1.0 / hertz).unwrap_or(Duration::MAX)
}";

const LEADING: &str = "\
/// The number at the start of the text: as an integer, `2.7` is 2.
fn leading<T: std::str::FromStr>(text: &str) -> Option<T> {
    let mut ends = (1..=text.len()).rev();
    ends.find_map(|end| text.get(..end)?.trim().parse().ok())
}";

const BOOLEAN: &str = r#"fn boolean(text: &str) -> Option<bool> {
    match text {
        "1" | "true" | "True" | "TRUE" => Some(true),
        "0" | "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}"#;

const NUMBER: &str = r#"/// Reads text as a number, and panics where BehaviorTree.CPP would throw.
fn number(text: &str) -> f64 {
    match text.trim() {
        "true" => 1.0,
        "false" | "" => 0.0,
        digits => leading(digits).expect("text should be a number"),
    }
}"#;

const WHOLE: &str = r#"/// Reads text as an integer, and panics on text that does not start with one.
fn whole(text: &str) -> i64 {
    match text.trim() {
        "true" => 1,
        "false" | "" => 0,
        digits => leading(digits).expect("text should be an integer"),
    }
}"#;

const TRUTH: &str = "\
/// Panics on text that is neither a boolean nor a number.
fn truth(text: &str) -> bool {
    boolean(text).unwrap_or_else(|| number(text) != 0.0)
}";

const ITEMS: &str = r#"/// The items of `a;b` or of `json:["a", "b"]`. Panics on an escape in JSON.
fn items(text: &str) -> Vec<&str> {
    let Some(json) = text.strip_prefix("json:") else {
        return text.split_terminator(';').collect();
    };
    assert!(!json.contains('\\'), "a JSON list should have no escapes");
    if json.contains('"') {
        return json.split('"').skip(1).step_by(2).collect();
    }
    let items = json.split(['[', ',', ']']).map(str::trim);
    items.filter(|item| !item.is_empty()).collect()
}"#;

const REAL_TEXT: &str = r#"/// A real as BehaviorTree.CPP prints it.
fn real_text(value: impl Into<f64>) -> String {
    match value.into() {
        nan if nan.is_nan() && nan.is_sign_negative() => "-nan".to_owned(),
        nan if nan.is_nan() => "nan".to_owned(),
        real => format!("{real:.6}"),
    }
}"#;

const NUMBER_TEXT: &str = r#"/// For a number that BehaviorTree.CPP may hold as an integer or as a real.
fn number_text(value: impl Into<f64>) -> String {
    let text = real_text(value);
    text.trim_end_matches(".000000").to_owned()
}"#;

const SAME_CASE: &str = "\
/// Whether two texts are equal, or are the same number, as a `Switch` has it.
fn same_case(a: &str, b: &str) -> bool {
    let number = |text: &str| text.parse().ok().filter(|_| !text.starts_with('+'));
    a == b || number(a).zip(number(b)).is_some_and(|(a, b)| same(a, b))
}";

const SAME: &str = "\
/// Equality as BehaviorTree.CPP has it for numbers.
fn same(a: f64, b: f64) -> bool {
    (a - b).abs() <= f64::from(f32::EPSILON)
}";

const LESS: &str = "\
/// BehaviorTree.CPP's `<`, which also holds if a side is NaN.
fn less(a: f64, b: f64) -> bool {
    a < b || a.is_nan() || b.is_nan()
}";

const AT_MOST: &str = "\
/// BehaviorTree.CPP's `<=`, which also holds if a side is NaN.
fn at_most(a: f64, b: f64) -> bool {
    a <= b || a.is_nan() || b.is_nan()
}";

const GREATER: &str = "\
/// BehaviorTree.CPP's `>`, which also holds if a side is NaN.
fn greater(a: f64, b: f64) -> bool {
    a > b || a.is_nan() || b.is_nan()
}";

const AT_LEAST: &str = "\
/// BehaviorTree.CPP's `>=`, which also holds if a side is NaN.
fn at_least(a: f64, b: f64) -> bool {
    a >= b || a.is_nan() || b.is_nan()
}";
