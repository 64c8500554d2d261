//! Why a run on the emulated board failed.

use std::process::ExitStatus;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Conekit(#[from] conekit::Error),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("the firmware is not an ELF program")]
    NotElf,
    #[error("the board stopped ({status}): {cause}")]
    Stopped { status: ExitStatus, cause: String },
    #[error("cannot read the board's output:\n{0}")]
    Garbled(String),
    #[error("the board gave {replies} answers to {sets} sets")]
    Answers { replies: usize, sets: usize },
    #[error("the test data has no log with labelled spans to play")]
    NoLogs,
    #[error("the board did not refuse saved examples with a flipped bit")]
    MissedDamage,
}
