//! Functions that are written into the module if a tree calls them.

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Helper {
    Count,
    Millis,
    Deadline,
    Period,
    Number,
    Same,
}

impl Helper {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Count => "count",
            Self::Millis => "millis",
            Self::Deadline => "time_limit",
            Self::Period => "period",
            Self::Number => "number",
            Self::Same => "same",
        }
    }

    pub(super) fn definition(self) -> &'static str {
        match self {
            Self::Count => COUNT,
            Self::Millis => MILLIS,
            Self::Deadline => DEADLINE,
            Self::Period => PERIOD,
            Self::Number => NUMBER,
            Self::Same => SAME,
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

const NUMBER: &str = r#"/// Reads text as a number, and panics where BehaviorTree.CPP would throw.
fn number(text: &str) -> f64 {
    match text.trim() {
        "true" => 1.0,
        "false" | "" => 0.0,
        digits => digits.parse().expect("text should be a number"),
    }
}"#;

const SAME: &str = "\
/// Equality as BehaviorTree.CPP has it for numbers.
fn same(a: f64, b: f64) -> bool {
    (a - b).abs() <= f64::from(f32::EPSILON)
}";
