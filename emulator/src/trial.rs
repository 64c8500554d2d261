//! A board's answers to labelled sets, beside the host's.

use conekit::{Model, Set};
use serde_json::{Value, json};

use crate::board::{Board, Recording, Reply};
use crate::error::{Error, Result};

/// A board's answers to labelled sets.
pub struct Trial<'a> {
    board: &'a Board,
    answers: Vec<(&'a Set, Reply)>,
    stack_bytes: u64,
    agree: usize,
}

impl<'a> Trial<'a> {
    /// Plays the sets to the board, and names each one to which the host's `model` gives another label.
    pub fn run(
        board: &'a Board,
        sets: &'a [Set],
        record: fn(&Set) -> Recording,
        model: &Model,
    ) -> Result<Self> {
        let labels = sets
            .iter()
            .map(|set| Ok(model.classify(&set.frames).map_err(|error| error.in_file(&set.name))?.label));
        let labels = labels.collect::<Result<Vec<_>>>()?;
        let run = board.run(&Vec::from_iter(sets.iter().map(record)))?;
        if run.replies.len() != sets.len() {
            return Err(Error::Answers { replies: run.replies.len(), sets: sets.len() });
        }
        let answers: Vec<_> = sets.iter().zip(run.replies).collect();
        let mut agree = sets.len();
        for ((set, reply), label) in answers.iter().zip(labels).filter(|((_, it), label)| it.label != *label)
        {
            eprintln!("{}: the board says {:?} and the host {label:?}", set.name, reply.label);
            agree -= 1;
        }
        Ok(Self { board, answers, stack_bytes: run.stack_bytes, agree })
    }

    pub fn all_agree(&self) -> bool {
        self.agree == self.answers.len()
    }

    pub fn count(&self, counts: impl Fn(&Set, &Reply) -> bool) -> usize {
        self.answers.iter().filter(|(set, reply)| counts(set, reply)).count()
    }

    pub fn figures(&self) -> Value {
        let mut instructions: Vec<_> = self.answers.iter().map(|(_, reply)| reply.instructions).collect();
        instructions.sort_unstable();
        let sets = instructions.len();
        json!({
            "sets": sets,
            "agree": self.agree,
            "correct": self.count(|set, reply| set.label == reply.label),
            "flash_bytes": self.board.flash_bytes,
            "ram_bytes": self.board.static_bytes + self.stack_bytes,
            "median_instructions": instructions[(sets - 1) / 2].midpoint(instructions[sets / 2]),
        })
    }
}
