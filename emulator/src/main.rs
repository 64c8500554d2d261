//! The host's side of the firmware's scripts: it feeds sets to the emulated board, and judges the answers.

mod board;
mod enrolment;
mod error;
mod listening;
mod recordings;
mod streams;
mod trial;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use conekit::input::ReadOptions;
use conekit::{Dataset, Model};

use self::board::Board;
use self::error::Result;
use self::trial::Trial;

/// The RAM that a run aims to fit.
const RAM: usize = 10 * 1024;
/// What is kept of that for the stack, beside one frame.
const STACK: usize = 1280;
/// What is kept for a frame before its length is known: 128 floats.
const USUAL_FRAME: usize = 512;
/// Where a frame leaves less scratch than this, the RAM gives way and not the model.
const LEAST_SCRATCH: usize = 2 * 1024;

#[derive(Parser)]
struct Arguments {
    /// What to do
    task: Task,
    /// The folder of firmware.elf and model.cone
    folder: PathBuf,
    /// The sets to classify
    #[arg(required_if_eq_any([("task", "classify"), ("task", "listen"), ("task", "watch"), ("task", "enrol")]))]
    test: Option<PathBuf>,
    /// The sets to enrol
    #[arg(required_if_eq("task", "enrol"))]
    new: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Task {
    /// Print the most scratch that fits the RAM beside the stack and a frame: of the model, if there is one yet
    Scratch,
    /// Play frames to the board
    Classify,
    /// Play WAV files to it as a stream
    Listen,
    /// Play logs to it as streams
    Watch,
    /// Play frames to it before and after it enrols
    Enrol,
}

impl Arguments {
    /// Says whether the board and the host agreed on every set.
    fn run(&self) -> Result<bool> {
        let model = Model::open(self.folder.join("model.cone"));
        let (Some(test), false) = (&self.test, matches!(self.task, Task::Scratch)) else {
            let frame =
                model.map_or(0, |model| size_of::<f32>() * model.header().sample_length()).max(USUAL_FRAME);
            if frame + STACK + LEAST_SCRATCH > RAM {
                eprintln!("warning: a frame takes {frame} bytes, so no useful model fits {RAM} bytes of RAM");
            }
            println!("{}", RAM.saturating_sub(frame + STACK).max(LEAST_SCRATCH));
            return Ok(true);
        };
        let (board, model) = (Board::new(&self.folder)?, model?);
        let options = ReadOptions::default().for_model(&model)?;
        let open = |path: &Path| Dataset::open_with(path, &options);
        let test = open(test)?;
        let (figures, agreed) = match (self.task, &self.new) {
            (Task::Enrol, Some(new)) => enrolment::run(&board, &model, &open(new)?, &test)?,
            (Task::Watch, _) => streams::run(&board, &model, &test.logs, recordings::frames)?,
            (Task::Listen, _) => listening::run(&board, &model, &test)?,
            _ => {
                let trial = Trial::run(&board, &test.sets, recordings::frames, &model)?;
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
