//! `.npy`, `.npz` and `.mat` files.

use conekit::input::{Orientation, ReadOptions, parse_mat, parse_npy, parse_npz};
use conekit::{Matrix, Result};

use super::files::{compressed, doubles, mat, npy, npz, variable};
use super::refused;

pub const VALUES: [f64; 6] = [1.0, 2.0, 3.0, 4.0, 5.0, 100.0];
pub const BY_COLUMN: [f64; 6] = [1.0, 4.0, 2.0, 5.0, 3.0, 100.0];

pub fn expected() -> Matrix<f64> {
    Matrix::new(VALUES.to_vec(), 3).unwrap()
}

pub fn plain() -> ReadOptions {
    ReadOptions::default()
}

fn oriented(orientation: Orientation) -> ReadOptions {
    ReadOptions { orientation: Some(orientation), ..plain() }
}

pub fn named(array: &str) -> ReadOptions {
    ReadOptions { array: Some(array.into()), ..plain() }
}

fn singles(values: &[f64]) -> Result<Matrix> {
    parse_npy(&npy("<f8", false, "(2, 2)", &doubles(values)), &plain())
}

#[test]
fn every_type_and_order_gives_the_same_frames() {
    macro_rules! check {
        ($($code:literal $stored:ty),*) => {$(
            let little = VALUES.map(|value| (value as $stored).to_le_bytes()).concat();
            let big = BY_COLUMN.map(|value| (value as $stored).to_be_bytes()).concat();
            let little = npy(concat!("<", $code), false, "(2, 3)", &little);
            let big = npy(concat!(">", $code), true, "(2L, 3L)", &big);
            assert_eq!([little, big].map(|bytes| parse_npy(&bytes, &plain()).unwrap()), [expected(), expected()]);
        )*};
    }
    check!("u1" u8, "i1" i8, "u2" u16, "i2" i16, "u4" u32, "i4" i32, "u8" u64, "i8" i64, "f4" f32, "f8" f64);
    check!("B" u8, "b" i8, "H" u16, "h" i16, "I" u32, "i" i32, "Q" u64, "q" i64, "f" f32, "d" f64);
}

#[test]
fn half_and_extended_floats_are_exact() {
    let halves = [0x3c00_u16, 0xc100, 0x0001, 0x7bff, 0].map(u16::to_le_bytes).concat();
    let frame = parse_npy::<f32>(&npy("<f2", false, "(5,)", &halves), &plain()).unwrap();
    assert_eq!(frame.row(0), [1.0, -2.5, 2f32.powi(-24), 65504.0, 0.0]);
    refused(parse_npy::<f32>(&npy("<f2", false, "(1,)", &[0, 0x7c]), &plain()), &["inf"]);
    if cfg!(target_arch = "x86_64") {
        let extended = [0xc000_a000_0000_0000_0000_u128, 0].map(u128::to_le_bytes).concat();
        let frame = parse_npy::<f64>(&npy("<f16", false, "(2,)", &extended), &plain()).unwrap();
        assert_eq!(frame.row(0), [-2.5, 0.0]);
    }
}

#[test]
fn further_axes_flatten_alike_in_any_order() {
    // Each value spells its frame, row and column.
    let frames = Matrix::new([0, 1, 10, 11, 100, 101, 110, 111].map(f64::from).to_vec(), 4).unwrap();
    for (fortran, orientation, stored) in [
        (false, Orientation::Rows, [0, 1, 10, 11, 100, 101, 110, 111]),
        (true, Orientation::Rows, [0, 100, 10, 110, 1, 101, 11, 111]),
        (false, Orientation::Columns, [0, 100, 1, 101, 10, 110, 11, 111]),
        (true, Orientation::Columns, [0, 10, 1, 11, 100, 110, 101, 111]),
    ] {
        assert_eq!(
            parse_npy(&npy("|u1", fortran, "(2, 2, 2)", &stored), &oriented(orientation)).unwrap(),
            frames
        );
    }
}

#[test]
fn values_that_cannot_be_kept_are_refused_with_their_place() {
    refused(singles(&[1.0, 2.0, f64::NAN, 4.0]), &["row 2, column 1", "NaN"]);
    refused(singles(&[1.0, -1e300, 3.0, 4.0]), &["row 1, column 2", "-1e300", "too large"]);
    refused(singles(&[1e-60, 0.0, 2e-44, 0.0]), &["too small"]);
    assert_eq!(singles(&[1e-60, 0.0, 2.0, 0.0]).unwrap().values(), [0.0, 0.0, 2.0, 0.0]);
    assert_eq!(singles(&[0.0; 4]).unwrap().values(), [0.0; 4]);
    let extremes = [1e-310, 1e300, 0.1];
    assert_eq!(
        parse_npy::<f64>(&npy("<f8", false, "(3,)", &doubles(&extremes)), &plain()).unwrap().values(),
        extremes
    );
}

#[test]
fn a_place_far_into_a_file_is_named_in_any_order() {
    let mut values = vec![1.0; 30_000];
    values[20_501] = f64::INFINITY;
    for (fortran, orientation, place) in [
        (false, Orientation::Rows, "row 69, column 102"),
        (true, Orientation::Rows, "row 2, column 171"),
        (false, Orientation::Columns, "row 684, column 12"),
    ] {
        let bytes = npy("<f8", fortran, "(100, 10, 30)", &doubles(&values));
        refused(parse_npy::<f32>(&bytes, &oriented(orientation)), &[place, "inf is not"]);
    }
}

#[test]
fn arrays_that_are_not_frames_say_what_to_do() {
    let read = |descr, shape, length| parse_npy::<f32>(&npy(descr, false, shape, &vec![0; length]), &plain());
    refused(read("<c8", "(1, 1)", 8), &["complex", "abs"]);
    refused(read("|O", "(1,)", 8), &["objects"]);
    refused(read("<f4", "()", 4), &["single number"]);
    refused(read("<f4", "(0, 3)", 0), &["empty"]);
    refused(read("<f4", "(1, 1)", 12), &["8 bytes follow"]);
}

#[test]
fn an_archive_of_several_arrays_needs_a_name() {
    let frames = ("frames", npy("<f8", false, "(2, 3)", &doubles(&VALUES)));
    assert_eq!(parse_npz(&npz(std::slice::from_ref(&frames)), &plain()).unwrap(), expected());
    let two = npz(&[("rate", npy("|u1", false, "()", &[50])), frames]);
    refused(parse_npz::<f64>(&two, &plain()), &["rate, frames"]);
    refused(parse_npz::<f64>(&two, &named("x")), &["no array called x", "rate, frames"]);
    assert_eq!(parse_npz(&two, &named("frames")).unwrap(), expected());
}

#[test]
fn a_pattern_chooses_the_one_array_that_fits_it() {
    let array = |value| npy("|u1", false, "(1,)", &[value]);
    let file = npz(&[("X105_DE_time", array(1)), ("X105_FE_time", array(2)), ("X105*", array(3))]);
    for (pattern, value) in [("*_DE_time", 1.0), ("X???_F*", 2.0), ("X105*", 3.0)] {
        assert_eq!(parse_npz::<f32>(&file, &named(pattern)).unwrap().values(), [value]);
    }
    refused(parse_npz::<f32>(&file, &named("*_time")), &["2 of its arrays", "X105_DE_time, X105_FE_time"]);
}

#[test]
fn a_large_array_is_read_whole_and_checked_to_its_end() {
    let mut values: Vec<f32> = (0..1_500_000).map(|index| (index % 2000) as f32).collect();
    let read = |descr, fortran, data: &[u8]| parse_npy(&npy(descr, fortran, "(500000, 3)", data), &plain());
    let expected = Matrix::new(values.clone(), 3).unwrap();
    let little = |values: &[f32]| values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>();
    assert!(read("<f4", false, &little(&values)).unwrap().clone() == expected);
    assert!(read("<f4", true, &little(expected.transposed().values())).unwrap() == expected);
    let halves: Vec<_> = values.iter().flat_map(|&value| half::f16::from_f32(value).to_be_bytes()).collect();
    assert!(read(">f2", false, &halves).unwrap() == expected);
    values[1_499_998] = f32::NAN;
    refused(read("<f4", false, &little(&values)).map(|_| ()), &["row 500000, column 2"]);
}

#[test]
fn a_cut_file_is_refused_and_a_damaged_archive_is_never_misread() {
    type Parser = fn(&[u8], &ReadOptions) -> Result<Matrix<f64>>;
    let array = npy("<f8", false, "(2, 3)", &doubles(&VALUES));
    assert!((0..array.len()).all(|length| parse_npy::<f64>(&array[..length], &plain()).is_err()));
    let matlab = mat(&[compressed(&variable("X", 6, &[2, 3], 9, &doubles(&BY_COLUMN)))]);
    for (bytes, parse) in [(npz(&[("x", array)]), parse_npz as Parser), (matlab, parse_mat)] {
        assert!((0..bytes.len()).all(|length| parse(&bytes[..length], &plain()).is_err()));
        for bit in 0..8 * bytes.len() {
            let mut damaged = bytes.clone();
            damaged[bit / 8] ^= 1 << (bit % 8);
            assert!(parse(&damaged, &plain()).ok().is_none_or(|frames| frames == expected()), "bit {bit}");
        }
    }
}
