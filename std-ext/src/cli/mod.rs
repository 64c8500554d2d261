//! The `conekit` command. It only parses, calls the library and prints.

mod advice;
mod classify;
mod demo;
mod enrol;
mod eval;
mod export;
mod geometry;
mod inspect;
mod output;
mod reading;
mod train;
mod validate;
mod values;
mod watch;

use std::ffi::OsString;
use std::io::{self, BufWriter, Write};

use crate::{ErrorKind, Result};
use clap::Parser;

/// Classifies sets of feature vectors by the angles between convex cones.
#[derive(Parser)]
#[command(name = "conekit", version, after_help = "Example:\n  conekit demo")]
enum Command {
    /// Train a model on labelled sets
    #[command(after_help = "Examples:\n  conekit train gestures/ -o gestures.cone\n  \
                            conekit train photos/ --size 32x32 --max-size 16KiB -o photos.cone")]
    Train(train::Train),
    /// Label sets with a model
    #[command(after_help = "Example:\n  conekit classify gestures.cone new/*.csv --json")]
    Classify(classify::Classify),
    /// Follow a log, a recording or a live stream, and print its states or events
    #[command(
        after_help = "Examples:\n  conekit watch activity.cone today.csv\n  conekit watch words.cone - --json"
    )]
    Watch(watch::Watch),
    /// Teach a model new classes, or more examples of its own, without training again
    #[command(after_help = "Example:\n  conekit enrol gestures.cone new-takes/ -o gestures.cone")]
    Enrol(enrol::Enrol),
    /// Measure accuracy on sets that were not trained on
    #[command(
        after_help = "Examples:\n  conekit eval gestures/\n  conekit eval train/ --test test/ --report report.html\n  \
                            conekit eval objects/ --train-per-class 5 --repeats 10 --method fast-wcmcm"
    )]
    Eval(eval::Eval),
    /// Show a model's method, labels and memory
    #[command(after_help = "Example:\n  conekit inspect gestures.cone")]
    Inspect(inspect::Inspect),
    /// Write a model as a header for C and C++
    #[command(after_help = "Example:\n  conekit export gestures.cone -o gestures.h")]
    Export(export::Export),
    /// Find the angles between two cones, or between their spans
    #[command(after_help = "Example:\n  conekit angles a.npy b.npy --json")]
    Angles(geometry::Angles),
    /// Project points onto a cone, by non-negative least squares
    #[command(after_help = "Example:\n  conekit project generators.csv points.csv")]
    Project(geometry::Project),
    /// Property-test the numerics in f32 and f64
    #[command(after_help = "Example:\n  conekit validate --cases 1000 --seed 7")]
    Validate(validate::Validate),
    /// Train and classify on two small synthetic problems
    #[command(after_help = "Examples:\n  conekit demo\n  conekit demo --save shapes/")]
    Demo(demo::Demo),
}

impl Command {
    /// Says whether all went well.
    fn run(&self, out: &mut dyn Write) -> Result<bool> {
        match self {
            Self::Classify(command) => return command.run(out),
            Self::Validate(command) => return command.run(out),
            Self::Train(command) => command.run(out),
            Self::Watch(command) => command.run(out),
            Self::Enrol(command) => command.run(out),
            Self::Eval(command) => command.run(out),
            Self::Inspect(command) => command.run(out),
            Self::Export(command) => command.run(out),
            Self::Angles(command) => command.run(out),
            Self::Project(command) => command.run(out),
            Self::Demo(command) => command.run(out),
        }
        .map(|()| true)
    }
}

/// Runs the command with these arguments, of which the first is its name, and returns its exit status.
///
/// A slip in usage, `--help` and `--version` end the process.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let mut out = BufWriter::new(io::stdout().lock());
    let outcome =
        Command::parse_from(arguments).run(&mut out).and_then(|well| Ok(out.flush().map(|()| well)?));
    match outcome {
        Ok(true) => 0,
        Ok(false) => 1,
        // Whoever was reading has had enough.
        Err(error)
            if matches!(error.kind(), ErrorKind::Io(io) if io.kind() == io::ErrorKind::BrokenPipe)
                && error.path().is_none() =>
        {
            0
        }
        Err(error) => {
            // An error in reading or writing any other file comes with its name.
            let unnamed = matches!(error.kind(), ErrorKind::Io(_));
            output::report(&if unnamed { error.in_file("standard output") } else { error });
            1
        }
    }
}
