//! `conekit angles` and `conekit project`, both in `f64`.

use std::io::Write;
use std::path::{Path, PathBuf};

use crate::cone::{Comparer, Cone, ConeAngles, Status};
use crate::input::{Recording, read_pair};
use crate::subspace::{CanonicalAngles, canonical_angles};
use crate::{Error, NumericsError, Result};
use indicatif::ProgressBar;
use serde_json::json;

use super::output::{notes, progress, row, table, warn};
use super::reading::Reading;

#[derive(clap::Args)]
pub struct Angles {
    /// The generators of one cone, one a row; at most 2048, unless spans are compared
    a: PathBuf,
    /// The generators of the other
    b: PathBuf,
    /// Give the canonical angles between the spans, ascending
    #[arg(long)]
    subspace: bool,
    /// Print one JSON object: cosines, angles (radians), similarity
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

#[derive(clap::Args)]
pub struct Project {
    /// The cone's generators, one a row
    cone: PathBuf,
    /// The points, one a row
    points: PathBuf,
    /// Print one JSON object a point: weights, residual, angle (radians), and its line in a table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

impl Angles {
    pub fn run(&self, out: &mut dyn Write) -> Result<()> {
        let [a, b] = read(&self.a, &self.b, &self.reading)?.map(|set| set.frames);
        let (cosines, angles, similarity) = if self.subspace {
            let _spinner = progress("finding angles", None);
            let CanonicalAngles { cosines, angles, similarity } = canonical_angles(&a, &b)?;
            (cosines, angles, similarity)
        } else {
            let bar = progress("finding angles", Some(a.count().min(b.count())));
            let found = Comparer::default().angles_with_progress(&a, &b, |found, all| {
                bar.set_length(all as u64);
                bar.set_position(found as u64);
            });
            let larger = if a.count() >= b.count() { &self.a } else { &self.b };
            let ConeAngles { cosines, angles, similarity } = found.map_err(|error| error.in_file(larger))?;
            (cosines, angles, similarity)
        };
        if self.json {
            return Ok(writeln!(
                out,
                "{}",
                json!({ "cosines": cosines, "angles": angles, "similarity": similarity })
            )?);
        }
        let mut rows = vec![row!["", "cosine", "radians", "degrees"]];
        for (number, (cosine, angle)) in (1..).zip(cosines.iter().zip(angles)) {
            rows.push(row![
                number,
                format!("{cosine:.6}"),
                format!("{angle:.6}"),
                format!("{:.2}", angle.to_degrees())
            ]);
        }
        table(out, 0, &rows)?;
        Ok(writeln!(out, "similarity {similarity:.6}")?)
    }
}

impl Project {
    pub fn run(&self, out: &mut dyn Write) -> Result<()> {
        let [generators, points] = read(&self.cone, &self.points, &self.reading)?;
        let mut cone = Cone::new(&generators.frames).map_err(|error| error.in_file(&self.cone))?;
        let mut rows = vec![row!["point", "residual", "angle", "weights"]];
        // Lines of JSON show the progress themselves.
        let bar = if self.json {
            ProgressBar::hidden()
        } else {
            progress("projecting", Some(points.frames.count()))
        };
        for (number, point) in (1..).zip(bar.wrap_iter(points.frames.rows().iter())) {
            let found = cone.project(point).map_err(|error| error.in_file(&self.points))?;
            let (row, doubt) = (number - 1, |cause| Error::from(cause).in_file(&self.points));
            match found.status {
                Status::Optimal => {}
                Status::Inexact => bar.suspend(|| warn(&doubt(NumericsError::Inexact { row }))),
                _ => return Err(doubt(NumericsError::Unsolved { row })),
            }
            if self.json {
                let mut answer =
                    json!({ "weights": found.weights, "residual": found.residual, "angle": found.angle });
                if let Some(line) = points.lines.of(row) {
                    answer["line"] = line.into();
                }
                writeln!(out, "{answer}")?;
            } else {
                let weights: Vec<_> = found.weights.iter().map(|&weight| short(weight)).collect();
                rows.push(row![
                    points.lines.of(row).map_or(number.to_string(), |line| format!("{number} (line {line})")),
                    short(found.residual),
                    found.angle.map_or("none".into(), short),
                    weights.join(" ")
                ]);
            }
        }
        drop(bar);
        Ok(if self.json { Ok(()) } else { table(out, 4, &rows) }?)
    }
}

/// A number to about six digits, at any scale.
fn short(number: f64) -> String {
    if number == 0.0 || (1e-3..1e6).contains(&number.abs()) {
        format!("{number:.6}")
    } else {
        format!("{number:.5e}")
    }
}

fn read(first: &Path, second: &Path, reading: &Reading) -> Result<[Recording<f64>; 2]> {
    let (pair, found) = read_pair([first, second], &reading.options())?;
    notes(&found);
    Ok(pair)
}
