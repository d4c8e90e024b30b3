//! The times as dots on a logarithmic axis, since they span three orders of magnitude.

use std::fmt;

use bt_benches::Library;

use crate::{Row, rounded};

/// The colours stay apart under the common kinds of colour blindness.
const SERIES: [(Library, &str); 4] = [
    (Library::Bt, "#d55e00"),
    (Library::ByHand, "#333333"),
    (Library::Bhv, "#0072b2"),
    (Library::Bonsai, "#009e73"),
];

const WIDTH: f64 = 760.0;
const LEFT: f64 = 170.0;
const RIGHT: f64 = WIDTH - 30.0;
const TOP: f64 = 62.0;
const LINE: f64 = 13.0;
const PADDING: f64 = 5.0;

/// Displays as an SVG document.
pub(crate) struct Chart<'a>(pub(crate) &'a [Row]);

impl fmt::Display for Chart<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let axis = Axis::around(self.0.iter().flat_map(dots).map(|dot| dot.time));
        let bottom = TOP + self.0.iter().map(height).sum::<f64>();
        writeln!(
            f,
            r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" font-family="sans-serif" font-size="11" fill="#222">
<rect width="100%" height="100%" fill="white"/>
<text x="16" y="28" font-size="16" font-weight="bold">Nanoseconds per tick</text>
<text x="16" y="46" font-size="12" fill="#555">Further left is faster. Each grid line is ten times the one before.</text>"##,
            height = bottom + 30.0,
        )?;

        for decade in axis.decades() {
            let (x, y) = (axis.x(decade), bottom + 16.0);
            writeln!(
                f,
                r##"<path d="M{x:.1} {TOP}V{bottom}" stroke="#e4e4e4"/><text x="{x:.1}" y="{y}" text-anchor="middle" fill="#555">{decade} ns</text>"##
            )?;
        }

        let mut top = TOP;
        for row in self.0 {
            draw_row(f, row, top, &axis)?;
            top += height(row);
        }
        writeln!(
            f,
            r##"<path d="M16 {bottom}H{RIGHT}" stroke="#ccc"/></svg>"##
        )
    }
}

fn draw_row(f: &mut fmt::Formatter<'_>, row: &Row, top: f64, axis: &Axis) -> fmt::Result {
    writeln!(
        f,
        r##"<path d="M16 {top}H{RIGHT}" stroke="#ccc"/><text x="16" y="{}" font-size="12">{}</text>"##,
        top + height(row) / 2.0 + 4.0,
        row.title(),
    )?;
    let mut y = top + PADDING + LINE / 2.0;
    for dot in dots(row) {
        let x = axis.x(dot.time);
        writeln!(
            f,
            r#"<g fill="{}"><circle cx="{x:.1}" cy="{y}" r="4"/><text x="{:.1}" y="{}">{} {}</text></g>"#,
            dot.colour,
            x + 8.0,
            y + 4.0,
            dot.library,
            rounded(dot.time),
        )?;
        y += LINE;
    }
    Ok(())
}

struct Dot {
    library: Library,
    colour: &'static str,
    time: f64,
}

fn dots(row: &Row) -> impl Iterator<Item = Dot> {
    SERIES.into_iter().filter_map(|(library, colour)| {
        Some(Dot {
            library,
            colour,
            time: row.time(library)?,
        })
    })
}

fn height(row: &Row) -> f64 {
    dots(row).fold(2.0 * PADDING, |height, _| height + LINE)
}

/// The ends of the axis, as powers of ten.
struct Axis {
    low: f64,
    high: f64,
}

impl Axis {
    fn around(times: impl Iterator<Item = f64>) -> Self {
        let (low, high) = times.fold((f64::MAX, f64::MIN), |(low, high), time| {
            (low.min(time.log10()), high.max(time.log10()))
        });
        // The labels stand to the right of their dots.
        Self {
            low: low - 0.2,
            high: high + 0.7,
        }
    }

    fn x(&self, time: f64) -> f64 {
        LEFT + (RIGHT - LEFT) * (time.log10() - self.low) / (self.high - self.low)
    }

    fn decades(&self) -> impl Iterator<Item = f64> {
        (-1..9)
            .filter(|&power| (self.low..self.high).contains(&f64::from(power)))
            .map(|power| 10_f64.powi(power))
    }
}
