//! NMF factors are non-negative, and their error never rises.

use crate::validate::strategies::cones;
use crate::validate::{Property, check};
use crate::{Real, nmf};

pub(super) fn list<T: Real>() -> Vec<Property> {
    vec![Property::new(
        "NMF: non-negative, error falls",
        (cones::<T>(1..=16, 1..=20), 1..=6usize),
        |(frames, rank)| {
            let mut frames = frames.clone();
            frames.values_mut().iter_mut().for_each(|value| *value = value.abs());
            check::nmf(frames.rows(), &nmf::factorize(&frames, *rank)?)
        },
    )]
}
