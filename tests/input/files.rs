//! Writers of the formats under test, after their published layouts.

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::{DeflateEncoder, ZlibEncoder};
use image::{DynamicImage, ImageFormat};

/// Writes a file, and the folders above it.
pub fn put(root: impl AsRef<Path>, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
    let path = root.as_ref().join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, bytes).unwrap();
    path
}

pub fn doubles(values: &[f64]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

pub fn npy(descr: &str, fortran: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if fortran { "True" } else { "False" };
    let header = format!("{{'descr': '{descr}', 'fortran_order': {order}, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data].concat()
}

/// A compressed archive of named `.npy` files.
pub fn npz(arrays: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut archive = rawzip::ZipArchiveWriter::new(&mut bytes);
    for (name, array) in arrays {
        let name = format!("{name}.npy");
        let file = archive.new_file(&name).compression_method(rawzip::CompressionMethod::DEFLATE);
        let (mut entry, config) = file.start().unwrap();
        let mut writer = config.wrap(DeflateEncoder::new(&mut entry, Compression::fast()));
        writer.write_all(array).unwrap();
        let (encoder, descriptor) = writer.finish().unwrap();
        encoder.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap();
    bytes
}

fn element(kind: u32, body: &[u8]) -> Vec<u8> {
    let (mut bytes, padded) = match body.len() as u32 {
        length @ 1..=4 => ((length << 16 | kind).to_le_bytes().to_vec(), 8),
        length => ([kind, length].map(u32::to_le_bytes).concat(), 8 + body.len().next_multiple_of(8)),
    };
    bytes.extend(body);
    bytes.resize(padded, 0);
    bytes
}

/// A MATLAB variable of a class (6 is double), with data of a stored type (9 is double).
pub fn variable(name: &str, class: u32, shape: &[u32], stored: u32, data: &[u8]) -> Vec<u8> {
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<u8>>();
    let flags = element(6, &words(&[class, 0]));
    element(
        14,
        &[flags, element(5, &words(shape)), element(1, name.as_bytes()), element(stored, data)].concat(),
    )
}

/// A MATLAB cell array of variables with no names, the first index fastest.
pub fn cells(name: &str, shape: &[u32], cells: &[Vec<u8>]) -> Vec<u8> {
    let head = variable(name, 1, shape, 0, &[]);
    element(14, &[&head[8..head.len() - 8], &cells.concat()].concat())
}

pub fn compressed(variable: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(variable).unwrap();
    let body = encoder.finish().unwrap();
    [[15, body.len() as u32].map(u32::to_le_bytes).concat(), body].concat()
}

pub fn mat(variables: &[Vec<u8>]) -> Vec<u8> {
    [format!("{:124}\0\x01IM", "MATLAB 5.0 MAT-file").into_bytes(), variables.concat()].concat()
}

/// A recording of integer (format 1) or float (format 3) samples, with a chunk of odd length before them.
pub fn wav(format: u16, channels: u16, rate: u32, bits: u16, data: &[u8]) -> Vec<u8> {
    let block = channels * bits / 8;
    let mut bytes = [b"RIFF", &(48 + data.len() as u32).to_le_bytes()[..], b"WAVEfmt \x10\0\0\0"].concat();
    bytes.extend([format, channels].map(u16::to_le_bytes).concat());
    bytes.extend([rate, rate * u32::from(block)].map(u32::to_le_bytes).concat());
    bytes.extend([block, bits].map(u16::to_le_bytes).concat());
    [&bytes[..], b"note\x03\0\0\0abc\0data", &(data.len() as u32).to_le_bytes(), data].concat()
}

pub fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}
