//! The host's side of the firmware's scripts: it feeds sets to the emulated board, and judges the answers.

mod board;
mod enrolment;
// Test sets are read with the options of `conekit train`, so those are parsed by its own code.
#[path = "../../../../std-ext/src/bin/conekit/reading.rs"]
mod reading;
mod recordings;
mod trial;
#[allow(dead_code)]
#[path = "../../../../std-ext/src/bin/conekit/values.rs"]
mod values;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use conekit::{Dataset, Model, Result, Set};

use self::board::Board;
use self::trial::Trial;

/// The RAM that a run aims to fit.
const RAM: usize = 10 * 1024;
/// What is kept of that for the stack, beside one frame.
const STACK: usize = 1280;
/// Where a frame leaves less scratch than this, the RAM gives way and not the model.
const LEAST_SCRATCH: usize = 2 * 1024;

#[derive(Parser)]
struct Arguments {
    /// What to do
    task: Task,
    /// The folder of firmware.elf and model.cone
    folder: PathBuf,
    /// The sets to classify
    test: PathBuf,
    /// The sets to enrol
    #[arg(required_if_eq("task", "enrol"))]
    new: Option<PathBuf>,
    /// The options that `conekit train` is given
    #[arg(last = true)]
    train_options: Vec<OsString>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Task {
    /// Print the most scratch that fits the RAM beside a frame and the stack
    Scratch,
    /// Play frames to the board
    Classify,
    /// Play the samples of WAV files to it
    Listen,
    /// Play frames to it before and after it enrols
    Enrol,
}

impl Arguments {
    /// Says whether the board and the host agreed on every set.
    fn run(&self) -> Result<bool> {
        let options = recordings::read_options(&self.train_options);
        if let Task::Scratch = self.task {
            let frame =
                size_of::<f32>() * Dataset::open_with(&self.test, &options)?.sets[0].frames.dimension();
            if frame + STACK + LEAST_SCRATCH > RAM {
                eprintln!("warning: a frame takes {frame} bytes, so no useful model fits {RAM} bytes of RAM");
            }
            println!("{}", RAM.saturating_sub(frame + STACK).max(LEAST_SCRATCH));
            return Ok(true);
        }
        let (board, model) = (Board::new(&self.folder)?, Model::open(self.folder.join("model.cone"))?);
        let options = options.like(model.header().preprocessing);
        let open = |path: &Path| Dataset::open_with(path, &options);
        let test = open(&self.test)?;
        let (figures, agreed) = match (self.task, &self.new) {
            (Task::Enrol, Some(new)) => enrolment::run(&board, &model, &open(new)?, &test)?,
            (task, _) => {
                let record = if let Task::Listen = task { recordings::samples } else { recordings::frames };
                let host = |set: &Set| Ok(model.classify(&set.frames)?.label);
                let trial = Trial::run(&board, &test.sets, record, host)?;
                (trial.figures(), trial.all_agree())
            }
        };
        println!("{figures}");
        Ok(agreed)
    }
}

fn main() -> ExitCode {
    let agreed = Arguments::parse().run().inspect_err(|error| eprintln!("error: {error}"));
    if let Ok(true) = agreed { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
