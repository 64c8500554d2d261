//! `conekit watch`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::stream::{Update, Watch as Watcher};
use crate::{Event, Model, Result};
use serde_json::json;

use super::output::{notes, visible, warn};
use super::reading::Reading;
use super::values::rate;

#[derive(clap::Args)]
pub struct Watch {
    /// A model that `conekit train` wrote
    model: PathBuf,
    /// A log or a recording; - follows standard input: lines of text, WAV, or bare 16-bit samples
    #[arg(value_name = "FILE")]
    input: PathBuf,
    /// Print one JSON object an event: start, end, label, confidence, accepted, start_seconds, end_seconds
    #[arg(long)]
    json: bool,
    /// Also print each state as soon as it has begun, with no end
    #[arg(long)]
    starts: bool,
    /// The rows or samples a second [default: as the input says, or else as in training]
    #[arg(long, value_name = "HZ", value_parser = rate)]
    rate: Option<f64>,
    #[command(flatten)]
    reading: Reading,
}

impl Watch {
    pub fn run(&self, out: &mut dyn Write) -> Result<()> {
        let (model, options) = (Model::open(&self.model)?, self.reading.options());
        let (is_alone, is_piped) = (model.labels().len() == 1, self.input == Path::new("-"));
        let name = if is_piped { Path::new("standard input") } else { &self.input };
        let watch = if is_piped {
            Watcher::new(model, io::stdin().lock(), &options)
        } else {
            Watcher::open(model, name, &options)
        };
        let mut watch = watch.map_err(|error| error.in_file(name))?.at_rate(self.rate);
        while let Some(update) = watch.next() {
            let (end, event) = match update.map_err(|error| error.in_file(name))? {
                Update::Over(event) => (Some(event.end), event),
                Update::Begun(event) if self.starts => (None, event),
                Update::Begun(_) => continue,
                Update::Skipped(error) => {
                    warn(&error.in_file(name));
                    continue;
                }
                Update::Note(note) => {
                    notes([note]);
                    continue;
                }
            };
            let line = if self.json {
                to_json(&event, end, watch.rate())
            } else {
                to_text(&event, end, watch.rate(), is_alone)
            };
            writeln!(out, "{line}")?;
            out.flush()?;
        }
        Ok(())
    }
}

fn to_json(event: &Event, end: Option<u64>, rate: Option<f64>) -> String {
    let Event { start, label, confidence, accepted, .. } = event;
    let mut line =
        json!({ "start": start, "end": end, "label": label, "confidence": confidence, "accepted": accepted });
    if let Some(rate) = rate {
        line["start_seconds"] = json!(*start as f64 / rate);
        line["end_seconds"] = json!(end.map(|end| end as f64 / rate));
    }
    line.to_string()
}

fn to_text(event: &Event, end: Option<u64>, rate: Option<f64>, is_alone: bool) -> String {
    let rows = format!("{:>9}..{:<9}", event.start, end.map(|end| end.to_string()).unwrap_or_default());
    let seconds = rate.map(|rate| {
        let time = |row: u64| format!("{:.2} s", row as f64 / rate);
        format!(" {:>10} to {:<10}", time(event.start), end.map_or("now".into(), time))
    });
    let doubt = match (event.accepted, is_alone) {
        (true, _) => "",
        (false, true) => "  (not accepted: an anomaly)",
        (false, false) => "  (not accepted: it may be none of the classes)",
    };
    format!(
        "{rows}{}  {}  confidence {:.3}{doubt}",
        seconds.unwrap_or_default(),
        visible(&event.label),
        event.confidence
    )
}
