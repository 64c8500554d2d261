//! MATLAB's `.mat` files: a matrix is one set, and a cell array is many.

mod cells;
#[cfg(feature = "hdf5")]
mod hdf5;
mod level5;
mod value;

use super::archive::choose;
use super::options::ReadOptions;
use super::recording::Recording;
use crate::{Error, FormatError, InputError, Matrix, Real, Result, Unsupported};
use level5::Level5;
use value::{Value, Variables};

/// The names, in any letter case, of a variable that labels the cells of another.
const LABEL_NAMES: [&str; 2] = ["label", "labels"];

/// Reads one matrix from the bytes of a `.mat` file.
///
/// It fails as [`parse_mat_sets`] does, or if the variable holds several sets.
pub fn parse_mat<T: Real>(bytes: &[u8], options: &ReadOptions) -> Result<Matrix<T>> {
    let [recording] = <[_; 1]>::try_from(parse_mat_sets(bytes, options)?)
        .map_err(|all| InputError::SeveralSets { count: all.len() })?;
    Ok(recording.frames)
}

/// Reads one variable from the bytes of a `.mat` file: a matrix, or each matrix in a cell array.
///
/// It fails if the file is damaged or past a limit, if the options do not single out a variable, or if that
/// holds anything but finite real numbers.
pub fn parse_mat_sets<T: Real>(bytes: &[u8], options: &ReadOptions) -> Result<Vec<Recording<T>>> {
    match bytes.get(124..128) {
        Some(b"\x00\x01IM") => read(&Level5::open(&bytes[128..], false)?, options),
        Some(b"\x01\x00MI") => read(&Level5::open(&bytes[128..], true)?, options),
        #[cfg(feature = "hdf5")]
        Some(b"\x00\x02IM" | b"\x02\x00MI") => read(&hdf5::Hdf5::open(bytes)?, options),
        #[cfg(not(feature = "hdf5"))]
        Some(b"\x00\x02IM" | b"\x02\x00MI") => Err(InputError::Feature("hdf5").into()),
        _ => Err(Unsupported::NotMat.into()),
    }
}

fn read<T: Real>(file: &dyn Variables, options: &ReadOptions) -> Result<Vec<Recording<T>>> {
    let names = file.names();
    let open = |index: usize| file.value(index).map_err(|cause| cause.in_array(&names[index]));
    let labels = names.iter().position(|name| match &options.label_column {
        Some(wanted) => name == wanted,
        None => LABEL_NAMES.iter().any(|usual| usual.eq_ignore_ascii_case(name)),
    });
    // A cell array and its labels need no choice between them.
    if let (Some(labels), None, 2) = (labels, &options.array, names.len())
        && let Ok(cells @ Value::Cells { .. }) = open(1 - labels)
    {
        return sets(file, 1 - labels, cells, Some(labels), options);
    }
    let index = choose(names, options.array.as_deref())?;
    sets(file, index, open(index)?, labels.filter(|&labels| labels != index), options)
}

/// Returns the sets in the `value` of a variable, which is given by its place, as is that of its labels.
fn sets<T: Real>(
    file: &dyn Variables,
    index: usize,
    value: Value,
    labels: Option<usize>,
    options: &ReadOptions,
) -> Result<Vec<Recording<T>>> {
    let name = &file.names()[index];
    let frames = match value {
        Value::Cells { ref cells, .. } => {
            let labels = labels.map(|labels| labels_of(file, labels, cells.len())).transpose()?;
            return cells::recordings(name, value, &labels.unwrap_or_default(), options.orientation);
        }
        Value::Numbers(numbers) => numbers.frames(options.orientation),
        Value::Empty => Err(InputError::Empty { frames: 0, dimension: 0 }.into()),
        Value::Text(_) => Err(Unsupported::NotNumeric.into()),
        Value::Other(kind) => Err(Error::from(kind)),
    };
    Ok(vec![Recording::new(frames.map_err(|cause| cause.in_array(name))?)])
}

fn labels_of(file: &dyn Variables, index: usize, cells: usize) -> Result<Vec<String>> {
    let name = &file.names()[index];
    let labels = file.value(index).and_then(cells::labels).map_err(|cause| cause.in_array(name))?;
    match labels.len() {
        1 => Ok(labels),
        count if count == cells => Ok(labels),
        count => Err(FormatError::LabelCount { name: name.clone(), labels: count, cells }.into()),
    }
}
