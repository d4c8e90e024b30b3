//! Counts such as `3`, scores such as `0.5` and durations such as `1.5s`.

use std::time::Duration;

use crate::diagnostics::any_of;

const NANOS_PER_UNIT: [(&str, u128); 5] = [
    ("us", 1_000),
    ("ms", 1_000_000),
    ("s", 1_000_000_000),
    ("min", 60_000_000_000),
    ("h", 3_600_000_000_000),
];

/// What is wrong with a literal, and how to mend it.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Mistake(pub(crate) String, pub(crate) String);

pub(crate) fn count(literal: &syn::Lit) -> Result<u32, Mistake> {
    match literal {
        syn::Lit::Int(int) if matches!(int.suffix(), "" | "u32") => {
            int.base10_parse().map_err(|_| {
                Mistake(
                    "this count does not fit in a `u32`".into(),
                    format!("a count is from 0 to {}", u32::MAX),
                )
            })
        }
        _ => Err(Mistake(
            "expected a count".into(),
            "a count is a `u32`, such as `3`".into(),
        )),
    }
}

pub(crate) fn score(literal: &syn::Lit) -> Result<f32, Mistake> {
    let score = match literal {
        syn::Lit::Float(float) if matches!(float.suffix(), "" | "f32") => float.base10_parse().ok(),
        syn::Lit::Int(int) if matches!(int.suffix(), "" | "f32") => int.base10_parse().ok(),
        _ => None,
    };
    score
        .filter(|score: &f32| score.is_finite())
        .ok_or_else(|| {
            Mistake(
                "expected an `f32`".into(),
                "write a number such as `0.5`, or a closure that gives one".into(),
            )
        })
}

pub(crate) fn duration(literal: &syn::Lit) -> Result<Duration, Mistake> {
    let (digits, unit) = match literal {
        syn::Lit::Int(int) => (int.base10_digits(), int.suffix()),
        syn::Lit::Float(float) => (float.base10_digits(), float.suffix()),
        _ => {
            return Err(Mistake(
                "expected a duration".into(),
                "write a number and a unit, such as `250ms`".into(),
            ));
        }
    };
    let Some((_, scale)) = NANOS_PER_UNIT.iter().find(|(name, _)| *name == unit) else {
        let problem = match unit {
            "" => "this duration has no unit".into(),
            _ => format!("`{unit}` is not a unit of time"),
        };
        let choices = NANOS_PER_UNIT.map(|(unit, _)| format!("{digits}{unit}"));
        return Err(Mistake(problem, format!("write {}", any_of(choices))));
    };
    exact_duration(digits, *scale).ok_or_else(|| {
        Mistake(
            "a `Duration` cannot hold this".into(),
            "a duration is a whole number of nanoseconds, from zero to `Duration::MAX`".into(),
        )
    })
}

/// Works in integers, because a float would make `0.1s` a nanosecond short.
fn exact_duration(decimal: &str, nanos_per_unit: u128) -> Option<Duration> {
    let (number, exponent) = decimal.split_once('e').unwrap_or((decimal, "0"));
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let fraction = fraction.trim_end_matches('0');
    let exponent = exponent
        .parse::<i32>()
        .ok()?
        .checked_sub(fraction.len().try_into().ok()?)?;
    let power = 10_u128.checked_pow(exponent.unsigned_abs())?;

    let scaled = format!("{whole}{fraction}")
        .parse::<u128>()
        .ok()?
        .checked_mul(nanos_per_unit)?;
    let nanos = match exponent {
        0.. => scaled.checked_mul(power)?,
        _ => (scaled % power == 0).then_some(scaled / power)?,
    };
    Some(Duration::new(
        (nanos / 1_000_000_000).try_into().ok()?,
        (nanos % 1_000_000_000).try_into().ok()?,
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(source: &str) -> Option<Duration> {
        duration(&syn::parse_str(source).unwrap()).ok()
    }

    #[test]
    fn durations_are_exact() {
        assert_eq!(read("0.1s"), Some(Duration::from_millis(100)));
        assert_eq!(read("1_500us"), Some(Duration::from_micros(1500)));
        assert_eq!(read("1.5min"), Some(Duration::from_secs(90)));
        assert_eq!(read("2h"), Some(Duration::from_secs(7200)));
        assert_eq!(read("2.5e3ms"), Some(Duration::from_millis(2500)));
        assert_eq!(read("1e-3us"), Some(Duration::from_nanos(1)));
        assert_eq!(read("18446744073709551615.999999999s"), Some(Duration::MAX));
    }

    #[test]
    fn what_a_duration_cannot_hold_is_refused() {
        for source in [
            "0.0001us",
            "18446744073709551616s",
            "1e99s",
            "-1s",
            "5",
            "5d",
        ] {
            assert_eq!(read(source), None, "{source}");
        }
    }
}
