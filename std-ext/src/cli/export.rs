//! `conekit export`.

use std::io::Write;
use std::path::PathBuf;

use crate::{CHeader, Model, Result, check_output};

use super::values::count;

#[derive(clap::Args)]
pub struct Export {
    /// A model that `conekit train` wrote
    model: PathBuf,
    /// Where to write the header
    #[arg(short, long, value_name = "HEADER")]
    output: PathBuf,
    /// What its identifiers start with [default: the header's name]
    #[arg(long)]
    name: Option<String>,
    /// How many examples its sizes for enrolment allow for [default: 16]
    #[arg(long, value_name = "N", value_parser = count)]
    examples: Option<usize>,
}

impl Export {
    pub fn run(&self, out: &mut dyn Write) -> Result<()> {
        check_output(&self.output, &[&self.model])?;
        let model = Model::open(&self.model)?;
        let stem = self.output.file_stem().unwrap_or_default().to_string_lossy();
        let header = CHeader::new(&model, self.name.as_deref().unwrap_or(&stem)).examples(self.examples);
        header.save(&self.output)?;
        Ok(writeln!(
            out,
            "Wrote {}. Load the model with {}_LOAD(&model).",
            self.output.display(),
            header.prefix()
        )?)
    }
}
