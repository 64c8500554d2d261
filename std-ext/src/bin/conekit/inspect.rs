//! `conekit inspect`.

use std::io::Write;
use std::path::PathBuf;

use conekit::{Model, Preprocessing, Result};
use serde_json::{Value, json};

use crate::output::{row, table};

#[derive(clap::Args)]
pub struct Inspect {
    /// A model that `conekit train` wrote
    model: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Inspect {
    pub fn run(&self, out: &mut dyn Write) -> Result<()> {
        let model = Model::open(&self.model)?;
        let header = model.header();
        let preprocessing = match header.preprocessing {
            Preprocessing::None => "none".into(),
            Preprocessing::Image { width, height, features } => {
                format!("images at {width}x{height}, {features:?}").to_lowercase()
            }
            Preprocessing::Audio { sample_rate } => format!("mel bands of sound at {sample_rate} Hz"),
            Preprocessing::Table { .. } => "none; the order of named columns is checked".into(),
        };
        let limit = |count| (count > 0).then_some(count);
        let facts = json!({
            "method": header.method.name(),
            "comparison": header.comparison.name(),
            "readout": header.readout.name(),
            "labels": model.labels(),
            "preprocessing": preprocessing,
            "features": header.features,
            "pool": header.pool,
            "dimensions": header.dimensions(),
            "input_cone": header.input_cone.name(),
            "input_rank": header.input_rank,
            "rank": header.rank,
            "references": header.references,
            "angle_limit": limit(header.angles),
            "shortlist": limit(header.shortlist),
            "weights": if header.compact { "i8" } else { "f32" },
            "threshold": header.threshold,
            "flash_bytes": header.file_bytes(),
            "scratch_bytes": header.scratch_bytes::<f32>(0),
        });
        if self.json {
            return Ok(writeln!(out, "{facts}")?);
        }
        let rows = facts
            .as_object()
            .into_iter()
            .flatten()
            .map(|(name, fact)| row![name.replace('_', " "), text(fact)]);
        Ok(table(out, 2, &rows.collect::<Vec<_>>())?)
    }
}

fn text(fact: &Value) -> String {
    match fact {
        Value::Null => "none".into(),
        Value::String(text) => text.clone(),
        Value::Array(facts) => facts.iter().map(text).collect::<Vec<_>>().join(", "),
        Value::Number(number) if number.is_f64() => format!("{:.4}", number.as_f64().unwrap_or_default()),
        other => other.to_string(),
    }
}
