//! `conekit inspect`.

use std::io::Write;
use std::path::PathBuf;

use crate::spec::{Precision, View};
use crate::{Model, Preprocessing, Result};
use serde_json::{Value, json};

use super::output::{row, table};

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
        let first = &header.views[0];
        let facts = json!({
            "method": header.method.name(),
            "comparison": first.comparison.name(),
            "readout": header.readout.name(),
            "labels": model.labels(),
            "preprocessing": preprocessing,
            "features": header.features,
            "pool": first.front_end.pool(),
            "dimensions": first.dimensions(),
            "input_cone": first.cone.name(),
            "input_rank": first.cone.rank(),
            "rank": first.reference_rank,
            "references": header.readout.references(),
            "angle_limit": first.comparison.angles(),
            "shortlist": first.comparison.shortlist(),
            "views": Vec::from_iter(header.views.iter().map(view)),
            "enrolled_examples": header.enrolled.examples,
            "weights": if header.precision == Precision::Quantized { "i8" } else { "f32" },
            "threshold": header.decision.threshold(),
            "window": header.window.map(|window| json!({ "length": window.length, "hop": window.hop })),
        "flash_bytes": model.as_bytes().len(),
            "scratch_bytes": header.scratch_bytes::<f32>(0),
        "detector_bytes": header.detector_bytes::<f32>(0),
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

fn view(view: &View) -> Value {
    json!({
        "front_end": view.front_end.name(),
        "cone": view.cone.name(),
        "rank": view.cone.rank(),
        "dimensions": view.dimensions(),
        "comparison": view.comparison.name(),
        "weight": view.weight,
    })
}

fn text(fact: &Value) -> String {
    match fact {
        Value::Null => "none".into(),
        Value::String(text) => text.clone(),
        Value::Array(facts) => facts.iter().map(text).collect::<Vec<_>>().join(", "),
        Value::Number(number) if number.is_f64() => format!("{:.4}", number.as_f64().unwrap_or_default()),
        Value::Object(facts) => {
            let named = facts.iter().map(|(name, fact)| format!("{} {}", name.replace('_', " "), text(fact)));
            format!("({})", named.collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    }
}
