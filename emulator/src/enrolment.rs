//! Rejection, enrolment, saving and restoring, each after a reset of the board.

use std::fs;

use conekit::{Dataset, Model, Set};
use serde_json::Value;

use crate::board::Board;
use crate::error::{Error, Result};
use crate::recordings::frames;
use crate::trial::Trial;

/// Tries the test sets before and after the board has enrolled the `new` ones. The host enrols them too, to
/// check the answers. Returns the figures, and whether all agreed.
pub fn run(board: &Board, model: &Model, new: &Dataset, test: &Dataset) -> Result<(Value, bool)> {
    let before = Trial::run(board, &test.sets, frames, model)?;

    let (button, saved) = (board.folder.join("label.txt"), board.folder.join("enrolled.bin"));
    for class in new.sets.chunk_by(|a, b| a.label == b.label) {
        fs::write(&button, &class[0].label)?;
        board.run(&Vec::from_iter(class.iter().map(frames)))?;
    }
    fs::remove_file(button)?;

    let mut taught = model.clone();
    taught.enrol_all(new)?;
    let after = Trial::run(board, &test.sets, frames, &taught)?;

    let mut bytes = fs::read(&saved)?;
    let saved_bytes = bytes.len();
    bytes[saved_bytes / 2] ^= 1;
    fs::write(&saved, bytes)?;
    let damaged = conekit_core::Error::Damaged.to_string();
    if !board.run(&[]).is_err_and(|error| error.to_string().contains(&damaged)) {
        return Err(Error::MissedDamage);
    }

    let trained = model.labels();
    let unknown = |set: &Set| !trained.contains(&&*set.label);
    let mut figures = after.figures();
    for (name, count) in [
        ("saved_bytes", saved_bytes),
        ("unknown_sets", before.count(|set, _| unknown(set))),
        ("known_accepted_before", before.count(|set, reply| !unknown(set) && reply.accepted)),
        ("unknown_accepted_before", before.count(|set, reply| unknown(set) && reply.accepted)),
        ("unknown_accepted_after", after.count(|set, reply| unknown(set) && reply.accepted)),
        ("unknown_correct_after", after.count(|set, reply| unknown(set) && reply.label == set.label)),
    ] {
        figures[name] = count.into();
    }
    Ok((figures, before.all_agree() && after.all_agree()))
}
