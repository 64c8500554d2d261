//! A cell array as sets: one for each matrix in it, at any depth.

use super::value::{Numbers, Value};
use crate::read::array::product;
use crate::read::limits;
use crate::read::recording::Recording;
use crate::schema::Orientation;
use crate::{Error, FormatError, Real, Result, Unsupported};

/// A matrix in a cell array.
struct Leaf<'a> {
    /// As MATLAB would index it, such as `X{2}{5}`.
    name: String,
    /// Its indices from 1, outermost first. A row or a column of cells takes one.
    indices: Vec<usize>,
    label: Option<String>,
    numbers: Numbers<'a>,
}

/// Returns the sets of the cell array `name`, in order of their indices. `labels` has one for each cell.
pub(super) fn recordings<T: Real>(
    name: &str,
    value: Value,
    labels: &[String],
    orientation: Option<Orientation>,
) -> Result<Vec<Recording<T>>> {
    let mut leaves = Vec::new();
    gather(value, name, &[], labels, &mut leaves)?;
    if leaves.is_empty() {
        return Err(FormatError::NoArrays.into());
    }
    leaves.sort_by(|a, b| a.indices.cmp(&b.indices));
    let shapes: Vec<&[usize]> = leaves.iter().map(|leaf| leaf.numbers.array.shape.as_slice()).collect();
    let values = shapes.iter().fold(0, |all: usize, shape| all.saturating_add(product(shape)));
    limits::check("values", values, limits::VALUES)?;
    let orientation = orientation.or_else(|| varying_axis(&shapes));
    let recording = |Leaf { name, indices, label, numbers }| {
        let frames = numbers.frames(orientation).map_err(|cause| cause.in_array(&name))?;
        let implied_label = (indices.len() > 1).then(|| indices[0].to_string());
        Ok(Recording { name: Some(name), label, implied_label, ..Recording::new(frames) })
    };
    leaves.into_iter().map(recording).collect()
}

fn gather<'a>(
    value: Value<'a>,
    name: &str,
    indices: &[usize],
    labels: &[String],
    leaves: &mut Vec<Leaf<'a>>,
) -> Result<()> {
    match value {
        Value::Empty => {}
        Value::Numbers(numbers) => {
            leaves.push(Leaf {
                name: name.into(),
                indices: indices.into(),
                label: labels.first().cloned(),
                numbers,
            });
        }
        Value::Cells { shape, cells } => {
            let mut sizes: Vec<usize> = shape.into_iter().filter(|&size| size > 1).collect();
            if sizes.is_empty() {
                sizes.push(1);
            }
            for (place, cell) in cells.into_iter().enumerate() {
                let index = |axis: usize| place / product(&sizes[..axis]) % sizes[axis] + 1;
                let own: Vec<usize> = (0..sizes.len()).map(index).collect();
                let written: Vec<String> = own.iter().map(usize::to_string).collect();
                let name = format!("{name}{{{}}}", written.join(","));
                // The cells inside a labelled cell all take its label.
                let label = labels.get(place..=place).unwrap_or(labels);
                gather(cell, &name, &[indices, &own].concat(), label, leaves)?;
            }
        }
        Value::Text(_) => return Err(Error::from(Unsupported::NotNumeric).in_array(name)),
        Value::Other(kind) => return Err(Error::from(kind).in_array(name)),
    }
    Ok(())
}

/// Returns the axis that counts frames, if the shapes show it by differing along that one alone.
fn varying_axis(shapes: &[&[usize]]) -> Option<Orientation> {
    let alike = |part: fn(&[usize]) -> Option<&[usize]>| shapes.iter().all(|it| part(it) == part(shapes[0]));
    match (alike(|shape| shape.get(1..)), alike(|shape| Some(shape.split_last()?.1))) {
        (true, false) => Some(Orientation::Rows),
        (false, true) => Some(Orientation::Columns),
        _ => None,
    }
}

/// Returns the labels that a variable holds: numbers, rows of text, or a cell array of either.
pub(super) fn labels(value: Value) -> Result<Vec<String>> {
    match value {
        Value::Text(rows) => Ok(rows),
        Value::Numbers(mut numbers) => {
            numbers.array.shape = vec![product(&numbers.array.shape)];
            Ok(numbers.frames::<f64>(None)?.values().iter().map(f64::to_string).collect())
        }
        Value::Cells { cells, .. } => {
            let single = |cell| Ok(<[_; 1]>::try_from(labels(cell)?).map_err(|_| Unsupported::Labels)?);
            Ok(cells.into_iter().map(single).collect::<Result<Vec<_>>>()?.into_flattened())
        }
        Value::Empty | Value::Other(_) => Err(Unsupported::Labels.into()),
    }
}
