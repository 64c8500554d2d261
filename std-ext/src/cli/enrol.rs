//! `conekit enrol`.

use std::io::Write;
use std::path::PathBuf;

use crate::{Model, Result};

use super::reading::Reading;
use super::train::{open, wrote};

#[derive(clap::Args)]
pub struct Enrol {
    /// A model that `conekit train` or `conekit enrol` wrote
    model: PathBuf,
    /// Labelled sets, as for `conekit train`; one class is enough
    data: PathBuf,
    /// Where to write the model with its new examples; it may be MODEL itself
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    #[command(flatten)]
    reading: Reading,
}

impl Enrol {
    pub fn run(&self, out: &mut dyn Write) -> Result<()> {
        self.reading.check_output(&self.output, &[&self.data])?;
        let mut model = Model::open(&self.model)?;
        let (data, known) = (open(&self.data, &self.reading.for_model(&model)?)?, model.labels().len());
        model.enrol_all(&data)?;
        model.save(&self.output)?;
        let (sets, classes) = (data.sets.len(), model.labels().len());
        writeln!(
            out,
            "Enrolled {sets} sets. The model has {classes} classes, {} of them new.",
            classes - known
        )?;
        wrote(&model, &self.output, out)
    }
}
