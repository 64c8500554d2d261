//! MATLAB's matrices and cell arrays, in both of its formats.

use conekit::input::{Orientation, ReadOptions, Recording, parse_mat, parse_mat_sets};
use conekit::{Dataset, Matrix};

use super::arrays::{BY_COLUMN, VALUES, expected, named, plain};
use super::files::{cells, compressed, doubles, mat, put, variable};
use super::refused;
use crate::support::conekit;

// SciPy and h5py wrote these.
const CELLS: &[u8] = include_bytes!("../../fuzz/seeds/mat/cells.mat");
const CELLS_V73: &[u8] = include_bytes!("../../fuzz/seeds/hdf5/cells.mat");
const BIG_ENDIAN_V73: &[u8] = include_bytes!("../../fuzz/seeds/hdf5/matrix.mat");

/// A cell's matrix, with one value throughout.
fn filled(shape: &[u32], value: u8) -> Vec<u8> {
    variable("", 6, shape, 2, &vec![value; shape.iter().product::<u32>() as usize])
}

fn sets(bytes: &[u8], options: &ReadOptions) -> conekit::Result<Vec<Recording>> {
    parse_mat_sets(bytes, options)
}

#[test]
fn matlab_matrices_are_read_however_they_are_stored() {
    let full = variable("X", 6, &[2, 3], 9, &doubles(&BY_COLUMN));
    let narrowed = variable("features", 6, &[2, 3], 1, &BY_COLUMN.map(|value| value as u8));
    let integers =
        variable("X", 12, &[2, 3], 5, &BY_COLUMN.map(|value| (value as i32).to_le_bytes()).concat());
    for stored in [compressed(&full), compressed(&narrowed), full.clone(), narrowed, integers] {
        assert_eq!(parse_mat(&mat(&[stored]), &plain()).unwrap(), expected());
    }
    let two = mat(&[compressed(&variable("note", 4, &[1, 2], 16, b"hi")), full]);
    refused(parse_mat::<f64>(&two, &plain()), &["note, X"]);
    refused(parse_mat::<f64>(&two, &named("note")), &["array note", "not a numeric matrix"]);
    assert_eq!(parse_mat(&two, &named("X")).unwrap(), expected());
}

#[test]
fn matlab_files_in_doubt_name_the_remedy() {
    let stack = mat(&[variable("X", 6, &[1, 3, 2], 9, &doubles(&VALUES))]);
    refused(parse_mat::<f64>(&stack, &plain()), &["[1, 3, 2]"]);
    assert_eq!(
        parse_mat(&stack, &ReadOptions { orientation: Some(Orientation::Columns), ..plain() }).unwrap(),
        expected()
    );
    refused(
        parse_mat::<f64>(format!("{:124}\0\x02IM", "MATLAB 7.3").as_bytes(), &plain()),
        &["HDF5", "'-v7'"],
    );
    refused(parse_mat::<f64>(&mat(&[variable("X", 0x806, &[1, 1], 2, &[1])]), &plain()), &["complex"]);
}

#[test]
fn the_binary_names_the_flags_that_settle_a_doubt() {
    let folder = tempfile::tempdir().unwrap();
    let stack = |name| variable(name, 6, &[1, 3, 2], 9, &doubles(&VALUES));
    let file = put(&folder, "two.mat", mat(&[stack("X"), stack("Y")]));
    let said = |output: std::process::Output| String::from_utf8(output.stderr).unwrap();
    assert!(said(conekit(&[&"angles", &file, &file])).contains("--array NAME"));
    assert!(said(conekit(&[&"angles", &file, &file, &"--array", &"Y"])).contains("--frames columns"));
    assert!(conekit(&[&"angles", &file, &file, &"--array", &"Y", &"--frames", &"columns"]).status.success());
}

#[test]
fn a_cell_array_and_its_labels_are_a_data_set_in_either_format() {
    assert_eq!(parse_mat(BIG_ENDIAN_V73, &plain()).unwrap(), expected());
    let folder = tempfile::tempdir().unwrap();
    for bytes in [CELLS, CELLS_V73] {
        let data = Dataset::open(put(&folder, "sets.mat", bytes)).unwrap();
        assert_eq!(data.sets.iter().map(|set| &set.label).collect::<Vec<_>>(), ["cup", "pear", "café"]);
        for (index, set) in data.sets.iter().enumerate() {
            // Only the number of columns varies, so those are the frames.
            let frames = Matrix::from_fn(index + 3, 2, |row, column| (10 * index + 2 * row + column) as f32);
            assert_eq!((&set.name, &set.frames), (&format!("X{{{}}}", index + 1), &frames));
        }
    }
}

#[test]
fn labels_may_be_numbers_or_rows_of_text_and_must_match_the_cells() {
    let two = cells("X", &[2, 1], &[filled(&[4, 2], 1), filled(&[3, 2], 2)]);
    let labels = |stored, options| {
        let sets = sets(&mat(&[stored, compressed(&two)]), &options)?;
        Ok(sets.into_iter().map(|set| set.label.unwrap()).collect::<Vec<_>>())
    };
    assert_eq!(labels(variable("Label", 6, &[2, 1], 2, &[7, 3]), plain()).unwrap(), ["7", "3"]);
    let chosen = ReadOptions { label_column: Some("y".into()), ..plain() };
    assert_eq!(labels(variable("y", 4, &[2, 3], 16, b"ucpu p"), chosen).unwrap(), ["up", "cup"]);
    refused(labels(variable("labels", 6, &[1, 3], 2, &[1, 2, 3]), plain()), &["2 cells", "3 labels"]);
    refused(labels(variable("y", 6, &[1, 2], 2, &[1, 2]), plain()), &["y, X"]);
}

#[test]
fn the_first_of_several_indices_is_the_class_unless_a_folder_gives_one() {
    let folder = tempfile::tempdir().unwrap();
    let set = |value| filled(&[3, 2], value);
    let grid = cells("X", &[2, 2], &[set(11), set(21), set(12), filled(&[0, 0], 0)]);
    let nested =
        cells("X", &[1, 2], &[cells("", &[1, 2], &[set(11), set(12)]), cells("", &[1, 1], &[set(21)])]);
    for (stored, names) in
        [(grid, ["X{1,1}", "X{1,2}", "X{2,1}"]), (nested, ["X{1}{1}", "X{1}{2}", "X{2}{1}"])]
    {
        let file = put(&folder, "cups/all.mat", mat(&[stored]));
        let found = Dataset::open(file).unwrap().sets;
        assert_eq!(found.iter().map(|set| &set.name).collect::<Vec<_>>(), names);
        let found: Vec<_> = found.iter().map(|set| (set.label.as_str(), set.frames.row(0)[0])).collect();
        assert_eq!(found, [("1", 11.0), ("1", 12.0), ("2", 21.0)]);
        assert_eq!(Dataset::open(&folder).unwrap().labels(), ["cups"]);
    }
    let list = put(&folder, "list.mat", mat(&[cells("X", &[1, 2], &[set(1), set(2)])]));
    refused(Dataset::open(list), &["no labels"]);
}

#[test]
fn cells_of_images_show_their_frames_by_the_axis_that_varies() {
    let read = |second: &[u32]| {
        sets(&mat(&[cells("X", &[1, 2], &[filled(&[4, 5, 6], 1), filled(second, 2)])]), &plain())
    };
    let shape = |second| read(second).map(|sets| (sets[0].frames.count(), sets[0].frames.dimension()));
    assert_eq!(shape(&[4, 5, 7]).unwrap(), (6, 20));
    assert_eq!(shape(&[7, 5, 6]).unwrap(), (4, 30));
    refused(shape(&[4, 5, 6]), &["array X{1}", "first axis or the last"]);
}

#[test]
fn cells_that_are_not_sets_or_never_end_are_refused() {
    let note = cells("X", &[1, 2], &[filled(&[2, 2], 1), variable("", 4, &[1, 2], 16, b"hi")]);
    refused(sets(&mat(&[note]), &plain()), &["array X{2}", "not a numeric matrix"]);
    refused(sets(&mat(&[cells("X", &[60_000, 60_000], &[])]), &plain()), &["cells", "limit"]);
    let deep = (0..100).fold(filled(&[2, 2], 1), |inner, _| cells("X", &[1, 1], &[inner]));
    refused(sets(&mat(&[deep]), &plain()), &["levels", "limit"]);
    for bytes in [CELLS, CELLS_V73] {
        assert!((1..40).all(|cut| sets(&bytes[..bytes.len() - cut], &plain()).is_err()));
    }
}
