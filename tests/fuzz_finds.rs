//! Each fault that fuzzing found, in the plainest form that shows it.

use conekit::{Method, Trainer};

use crate::support::{answer_with, enrol, mixtures};

/// Examples have the input's rank, so comparing with them takes more indices as well as more floats.
#[test]
fn examples_larger_than_the_references_fit_the_stated_scratch() {
    let trainer = Trainer::new().method(Method::Mcm).rank(2).input_rank(8);
    let model = trainer.fit(&mixtures(&[3; 3], 14, 1)).unwrap();
    let new = mixtures(&[0, 0, 0, 2], 14, 2).sets;
    let enrolled = enrol(&model.core(), &new);
    assert_eq!(answer_with(&model.core(), &enrolled, &new[0].frames).label, new[0].label);
}
