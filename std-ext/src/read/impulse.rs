//! Edge Impulse's data acquisition format, in JSON.

use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde_json::Value;

use super::channels::pick;
use super::{ReadOptions, Recording, limits};
use crate::{InputError, Matrix, Real, Result};

/// Reads the bytes of a JSON file whose `payload` has `interval_ms`, `sensors` and `values`.
///
/// It fails on other JSON, on a row that is not one number a sensor, and if an expected channel is missing.
pub fn parse_impulse<T: Real>(bytes: &[u8], options: &ReadOptions) -> Result<Recording<T>> {
    let mut text = Vec::new();
    DecodeReaderBytesBuilder::new().strip_bom(true).build(bytes).read_to_end(&mut text)?;
    let file: Value = serde_json::from_slice(&text).map_err(InputError::Json)?;
    let payload = &file["payload"];
    let name = |sensor: &Value| Some(sensor["name"].as_str()?.to_owned());
    let names = payload["sensors"].as_array().and_then(|sensors| sensors.iter().map(name).collect());
    let (names, rows): (Vec<String>, _) =
        names.zip(payload["values"].as_array()).ok_or(InputError::NotImpulse)?;
    let columns = match &options.schema.channels[..] {
        [] => (0..names.len()).collect(),
        wanted => pick(&names, wanted)?,
    };
    limits::check_shape(rows.len(), columns.len())?;
    let mut values = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        // The values of a single sensor have no brackets of their own.
        let cells = row.as_array().map_or(std::slice::from_ref(row), Vec::as_slice);
        for &column in &columns {
            let value = cells.get(column).filter(|_| cells.len() == names.len()).and_then(Value::as_f64);
            let value = value.map(T::from_f64).filter(|value| value.is_finite());
            values.push(value.ok_or(InputError::SensorRow { row: index + 1, sensors: names.len() })?);
        }
    }
    Ok(Recording {
        channels: columns.iter().map(|&column| names[column].clone()).collect(),
        rate: payload["interval_ms"]
            .as_f64()
            .map(|ms| 1e3 / ms)
            .filter(|rate| rate.is_normal() && *rate > 0.0),
        ..Recording::new(Matrix::new(values, columns.len())?)
    })
}
