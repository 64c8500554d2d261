//! Rejection, enrolment, saving and restoring, each after a reset of the board.

use std::fs;

use conekit::{Dataset, Error, Model, Result, Set};
use conekit_core::{Enrolled, Recognizer};
use serde_json::Value;

use crate::board::Board;
use crate::recordings::frames;
use crate::trial::Trial;

/// Tries the test sets before and after the board has enrolled the `new` ones. The host enrols them too, to
/// check the answers. Returns the figures, and whether all agreed.
pub fn run(board: &Board, model: &Model, new: &Dataset, test: &Dataset) -> Result<(Value, bool)> {
    let before = Trial::run(board, &test.sets, frames, |set| Ok(model.classify(&set.frames)?.label))?;

    let (core, examples) = (model.core(), new.sets.len());
    let label_bytes = new.labels().concat().len();
    let mut scratch = vec![0; core.header().scratch_bytes::<f32>(examples)];
    let mut recognizer = Recognizer::new(&core, &mut scratch)?;
    let mut enrolled = Enrolled::new(&core, vec![0; core.header().enrolment_bytes(examples, label_bytes)])?;
    let (button, saved) = (board.folder.join("label.txt"), board.folder.join("enrolled.bin"));
    for class in new.sets.chunk_by(|a, b| a.label == b.label) {
        fs::write(&button, &class[0].label)?;
        board.run(&class.iter().map(frames).collect::<Result<Vec<_>>>()?)?;
        for set in class {
            replay(set, &mut recognizer)?;
            recognizer.enrol(&set.label, &mut enrolled)?;
        }
    }
    fs::remove_file(button)?;

    let after = Trial::run(board, &test.sets, frames, |set| {
        replay(set, &mut recognizer)?;
        Ok(recognizer.answer_with(&enrolled)?.label.into())
    })?;

    let mut bytes = fs::read(&saved)?;
    let saved_bytes = bytes.len();
    bytes[saved_bytes / 2] ^= 1;
    fs::write(&saved, bytes)?;
    let damaged = conekit_core::Error::Damaged.to_string();
    if !board.run(&[]).is_err_and(|error| error.to_string().contains(&damaged)) {
        return Err(Error::invalid("the board did not refuse saved examples with a flipped bit".into()));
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

fn replay(set: &Set, recognizer: &mut Recognizer<f32>) -> Result<()> {
    recognizer.reset();
    Ok(set.frames.rows().iter().try_for_each(|frame| recognizer.push(frame))?)
}
