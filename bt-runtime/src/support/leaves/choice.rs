//! Choosing a child by score or by chance.
//!
//! A *key* is the bits of a score, so that it can be kept like any other number. A child whose score
//! is not above 0, or is not a number, takes no part.

#[inline(always)]
pub fn key(score: f32) -> u32 {
    score.to_bits()
}

#[inline(always)]
fn takes_part(key: u32) -> bool {
    f32::from_bits(key) > 0.0
}

#[inline(always)]
pub fn takes_no_part(key: u32) -> bool {
    !takes_part(key)
}

/// The key of the child that is running.
#[inline(always)]
pub fn favoured(key: u32, inertia: f32) -> u32 {
    (f32::from_bits(key) + inertia.max(0.0)).to_bits()
}

/// How far a place is past the first of some. One that is before them comes out as very far.
#[inline(always)]
pub fn offset(place: impl Into<u32>, first: u32) -> usize {
    place.into().wrapping_sub(first) as usize
}

/// The position of the child that has the place at `offset`, or one that no child has.
#[inline(always)]
pub fn position_in(positions: &[u8], offset: usize) -> usize {
    positions.get(offset).map_or(usize::MAX, |&it| it.into())
}

/// Whether the child at `running` takes part, and with its inertia has no key above it.
///
/// The child's key is read by position and all are compared without a branch, so the optimizer can
/// work out, store and compare several scores at a time.
#[cfg_attr(optimized, inline(always))]
#[cfg_attr(not(optimized), inline)]
pub fn leads(keys: &[u32], running: usize, inertia: impl FnOnce() -> f32) -> bool {
    let Some(&own) = keys.get(running) else {
        return false;
    };
    let lead = f32::from_bits(favoured(own, inertia()));
    let mut is_behind = false;
    for &key in keys {
        is_behind |= f32::from_bits(key) > lead;
    }
    !is_behind & takes_part(own)
}

/// The position of the highest key, or their number if none takes part. Among equals it is the
/// `favourite`, which counts from 1, and otherwise the first.
#[cfg_attr(optimized, inline(always))]
#[cfg_attr(not(optimized), inline)]
pub fn highest(keys: &[u32], favourite: u32) -> usize {
    let (mut best, mut highest) = (keys.len(), 0.0);
    for (position, &key) in keys.iter().enumerate() {
        if f32::from_bits(key) > highest {
            (best, highest) = (position, f32::from_bits(key));
        }
    }
    let favourite = (favourite as usize).wrapping_sub(1);
    if best < keys.len() && keys.get(favourite) == Some(&highest.to_bits()) {
        return favourite;
    }
    best
}

/// The position that `draw` picks, or `N` if none takes part. Seeded games replay by this
/// arithmetic, so it never changes.
#[inline]
pub fn drawn<const N: usize>(keys: [u32; N], draw: impl FnOnce() -> u32) -> usize {
    let weights = keys.map(|key| {
        if takes_part(key) {
            f32::from_bits(key)
        } else {
            0.0
        }
    });
    let weights = weights.map(|weight| f64::from(weight.min(f32::MAX)));
    let total: f64 = weights.iter().sum();
    if total == 0.0 {
        return N;
    }
    let mark = f64::from(draw()) / 4_294_967_296.0 * total;
    let mut sum = 0.0;
    let is_drawn = |weight: &f64| {
        sum += weight;
        sum > mark
    };
    weights.iter().position(is_drawn).unwrap_or(N)
}
