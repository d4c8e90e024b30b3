//! One figure for many workloads, in which a shape counts once however many sizes it has.

use std::collections::BTreeMap;
use std::fmt;

use crate::Workload;

/// The ratios of `bt!` to its twins. It displays as their geometric mean and the worst of them.
#[derive(Default)]
pub struct Summary {
    /// By shape, each with the name of its workload.
    ratios: BTreeMap<&'static str, Vec<(f64, &'static str)>>,
}

impl Summary {
    /// Adds what a workload costs with `bt!` and by hand.
    pub fn add(&mut self, workload: &Workload, bt: f64, by_hand: f64) {
        let of_shape = self.ratios.entry(workload.shape()).or_default();
        of_shape.push((bt / by_hand, workload.name));
    }

    /// The geometric mean over the shapes, of the geometric mean over each one's workloads.
    #[must_use]
    pub fn mean(&self) -> f64 {
        let shapes = self.ratios.values();
        geometric_mean(shapes.map(|ratios| geometric_mean(ratios.iter().map(|&(ratio, _)| ratio))))
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (shapes, mean) = (self.ratios.len(), self.mean());
        write!(f, "Over {shapes} shapes, the geometric mean is {mean:.2}.")?;
        let ratios = self.ratios.values().flatten();
        match ratios.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((ratio, name)) => write!(f, " The worst is {name}, at {ratio:.2}."),
            None => Ok(()),
        }
    }
}

fn geometric_mean(numbers: impl Iterator<Item = f64>) -> f64 {
    let add = |(sum, count), number: f64| (sum + number.ln(), count + 1.0);
    let (sum, count): (f64, f64) = numbers.fold((0.0, 0.0), add);
    (sum / count).exp()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sizes_and_forms_of_one_shape_count_once() {
        let mut summary = Summary::default();
        for (name, bt) in [
            ("depth-4", 2.0),
            ("depth-64", 8.0),
            ("character", 1.0),
            ("character-split", 1.0),
            ("character-expression", 1.0),
        ] {
            summary.add(&Workload::named(name).unwrap(), bt, 1.0);
        }
        assert_eq!(
            summary.to_string(),
            "Over 2 shapes, the geometric mean is 2.00. The worst is depth-64, at 8.00."
        );
    }
}
