//! `conekit train`, and the training options that `eval` shares.

use std::io::Write;
use std::path::{Path, PathBuf};

use crate::input::ReadOptions;
use crate::{Cones, Dataset, InputCone, Length, Method, Model, Order, Result, Trainer};
use clap::error::ErrorKind;

use super::output::{notes, progress};
use super::reading::Reading;
use super::values::{bytes, count, one_of, rank, share};

#[derive(clap::Args)]
pub struct Train {
    /// A folder of <label>/<set> files or image folders, or one table with set and label columns
    data: PathBuf,
    /// Where to write the model
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    #[command(flatten)]
    training: Training,
    #[command(flatten)]
    reading: Reading,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Training")]
pub struct Training {
    /// The method
    #[arg(long, default_value = "auto", value_parser = one_of(Method::ALL.iter().map(|&method| (method.name(), method))))]
    method: Method,
    /// Whether the order of a set's frames counts [default: chosen in training, for up to 32 values a frame]
    #[arg(long, value_name = "HOW", value_parser = one_of([("use", Order::Use), ("ignore", Order::Ignore)]))]
    order: Option<Order>,
    /// The most generators in a reference cone [default: by method]
    #[arg(long, value_name = "R", value_parser = rank)]
    rank: Option<usize>,
    /// The most generators in the cone of a set to classify [default: by method]
    #[arg(long, value_name = "R", value_parser = rank)]
    input_rank: Option<usize>,
    /// How a set to classify becomes a cone; only stream runs on a device [default: stream]
    #[arg(long, value_name = "WAY", value_parser = one_of(InputCone::ALL.iter().map(|&way| (way.name(), way))))]
    input_cone: Option<InputCone>,
    /// How many of the first angles count [default: all]
    #[arg(long, value_name = "K", value_parser = rank)]
    angles: Option<usize>,
    /// The dimension of the discriminant space [default: by method]
    #[arg(long, value_name = "N", value_parser = count)]
    dimensions: Option<usize>,
    /// How many references get cone angles [default: 5 for fast-wcmcm, or else all]
    #[arg(long, value_name = "N", value_parser = count)]
    shortlist: Option<usize>,
    /// One reference cone a class, or one a set [default: by method]
    #[arg(long, value_name = "PER", value_parser = one_of([("class", Cones::Class), ("set", Cones::Set)]))]
    cones: Option<Cones>,
    /// Choose a named method's ranks by the first paper's grid search
    #[arg(long)]
    search: bool,
    /// The most bytes that the model may take, such as 16KiB
    #[arg(long, value_name = "BYTES", value_parser = bytes)]
    max_size: Option<usize>,
    /// The most bytes of scratch RAM that it may need
    #[arg(long, value_name = "BYTES", value_parser = bytes)]
    max_scratch: Option<usize>,
    /// The share of known sets to accept; 1 rejects nothing [default: 0.95]
    #[arg(long, value_name = "SHARE", value_parser = share)]
    accept: Option<f64>,
    /// Learn states, from windows of this many rows or this time, such as 128 or 2.5s
    #[arg(long, value_name = "LENGTH")]
    window: Option<Length>,
}

impl Training {
    /// The trainer. Options that contradict each other end the program, as any other slip in usage does.
    pub fn trainer(&self) -> Trainer {
        let trainer = Trainer::new()
            .method(self.method)
            .order(self.order)
            .rank(self.rank)
            .input_rank(self.input_rank)
            .input_cone(self.input_cone)
            .angles(self.angles)
            .dimensions(self.dimensions)
            .shortlist(self.shortlist)
            .cones(self.cones)
            .search(self.search)
            .max_size(self.max_size)
            .max_scratch(self.max_scratch)
            .acceptance(self.accept)
            .window(self.window);
        if let Err(conflict) = trainer.check() {
            clap::Error::raw(ErrorKind::ArgumentConflict, format!("{conflict}\n")).exit();
        }
        trainer
    }
}

impl Train {
    pub fn run(&self, out: &mut dyn Write) -> Result<()> {
        let trainer = self.training.trainer();
        self.reading.check_output(&self.output, &[&self.data])?;
        let data = open(&self.data, &self.reading.options())?;
        let spinner = progress("training", None);
        let trained = trainer.train(&data).map_err(|error| error.in_file(&self.data))?;
        drop(spinner);
        notes(trained.glitches.iter().map(|glitch| format!("{glitch}; it was kept from spoiling the model")));
        trained.model.save(&self.output)?;
        let header = trained.model.header();
        let (sets, classes, features) = (data.sets.len(), header.classes, header.features);
        let classes = if classes == 1 { "one class".into() } else { format!("{classes} classes") };
        writeln!(out, "Trained on {sets} sets of {classes}, {features} values a frame.\n{trained}")?;
        wrote(&trained.model, &self.output, out)
    }
}

/// Says where a model was saved, and what it takes on a device.
pub fn wrote(model: &Model, path: &Path, out: &mut dyn Write) -> Result<()> {
    let (size, spec) = (model.as_bytes().len(), model.header());
    let scratch =
        if spec.window.is_some() { spec.detector_bytes::<f32>(0) } else { spec.scratch_bytes::<f32>(0) };
    Ok(writeln!(out, "Wrote {}: {size} bytes, needing {scratch} bytes of scratch.", path.display())?)
}

pub fn open(data: &Path, options: &ReadOptions) -> Result<Dataset> {
    let spinner = progress("reading", None);
    let data = Dataset::open_with(data, options)?;
    drop(spinner);
    notes(&data.notes);
    Ok(data)
}
