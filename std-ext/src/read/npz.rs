//! NumPy's `.npz` format: a zip archive of `.npy` files.

use std::io::Read;

use rawzip::{CompressionMethod, ZipArchive};

use super::archive::{DEFLATE_RATIO, choose, unpack};
use super::npy::read_header;
use super::options::ReadOptions;
use crate::error::damaged;
use crate::{Matrix, Real, Result, Unsupported};

/// Reads one array from the bytes of a `.npz` file.
///
/// It fails as [`parse_npy`](super::parse_npy) does, or if the options do not single out an array.
pub fn parse_npz<T: Real>(bytes: &[u8], options: &ReadOptions) -> Result<Matrix<T>> {
    let archive = ZipArchive::from_slice(bytes).map_err(damaged)?;
    let (mut directory, mut names, mut records) = (archive.entries(), Vec::new(), Vec::new());
    while let Some(record) = directory.next_entry().map_err(damaged)? {
        let path = record.file_path();
        let name = String::from_utf8_lossy(path.as_ref());
        names.push(name.strip_suffix(".npy").unwrap_or(&name).to_owned());
        records.push(record);
    }
    let index = choose(&names, options.array.as_deref())?;
    let read = || {
        let record = &records[index];
        let entry = archive.get_entry(record.wayfinder()).map_err(damaged)?;
        let packed = entry.data();
        let (source, ratio): (Box<dyn Read>, _) = match record.compression_method() {
            CompressionMethod::STORE => (Box::new(packed), 1),
            CompressionMethod::DEFLATE => {
                (Box::new(flate2::bufread::DeflateDecoder::new(packed)), DEFLATE_RATIO)
            }
            _ => return Err(Unsupported::Compression.into()),
        };
        let mut source = entry.verifying_reader(source);
        let (array, header) = read_header(&mut source, options)?;
        let claimed = record.uncompressed_size_hint().saturating_sub(header);
        unpack(&array, source, claimed.min(packed.len() as u64 * ratio))
    };
    read().map_err(|cause| cause.in_array(&names[index]))
}
