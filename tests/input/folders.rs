//! Folders of labelled sets.

use conekit::input::{Orientation, ReadOptions, read_sets, write_npy};
use conekit::{Dataset, Result, Rows};

use super::files::{mat, put, variable};
use super::refused;

fn open(files: &[(&str, &str)]) -> Result<Dataset> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        put(&folder, name, text);
    }
    Dataset::open(&folder)
}

#[test]
fn sets_come_in_natural_order_without_litter() {
    let litter = [".DS_Store", "007/Thumbs.db", "007/._1.csv", "__MACOSX/007/1.csv"].map(|name| (name, ""));
    let sets = [("été chaud/1.tsv", "4\t0"), ("007/take10.TXT", "3 0"), ("007/take2.csv", "2,0")];
    let data = open(&[&litter[..], &sets].concat()).unwrap();
    let found: Vec<_> = data.sets.iter().map(|set| (set.label.as_str(), set.frames.values()[0])).collect();
    assert_eq!(found, [("007", 2.0), ("007", 3.0), ("été chaud", 4.0)]);
}

#[test]
fn the_odd_file_is_named() {
    let with = |odd| open(&[odd, ("b/1.csv", "x,y\n1,2"), ("b/2.csv", "x,y\n3,4")]);
    refused(with(("a/1.csv", "1,2,3")), &["1.csv: its frames have 3 values", "have 2"]);
    refused(with(("a/1.csv", "1,2,3\n5,4,6")), &["--frames columns"]);
    refused(with(("a/1.csv", "y,x\n1,2")), &["1.csv: it has column \"y\"", "one order"]);
    refused(with(("a/1.csv", "label,x,y\nc,1,2")), &["\"c\"", "folder says \"a\""]);
    refused(with(("a/.keep", "")), &["a: this class is empty"]);
    refused(with(("a/1.xlsx", "")), &["1.xlsx", "not read"]);
    refused(with(("a/1.png", "")), &["1.png", "<label>/<set>/*.png"]);
    refused(with(("a/day/1.csv", "1,2")), &["day: a folder is read as one set of images"]);
    refused(with(("notes.txt", "")), &["notes.txt", "in no class"]);
    refused(open(&[]), &["empty"]);
}

#[test]
fn matlab_sets_of_long_columns_need_an_orientation() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["a/1.mat", "b/1.mat"] {
        put(&folder, name, mat(&[variable("X", 9, &[400, 3], 2, &[1; 1200])]));
    }
    refused(Dataset::open(&folder), &["400 × 3", "--frames"]);
    let options = ReadOptions { orientation: Some(Orientation::Columns), ..ReadOptions::default() };
    assert_eq!(Dataset::open_with(&folder, &options).unwrap().sets[1].frames.dimension(), 400);
}

#[test]
fn written_frames_come_back_unless_their_length_is_not_the_expected_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("set.npy");
    write_npy(&path, Rows::from(&[[0.1, -2.0, 3.0], [4.0, 5.0, 6e-30]])).unwrap();
    let read =
        |dimension| read_sets(&path, &ReadOptions { dimension: Some(dimension), ..ReadOptions::default() });
    assert_eq!(read(3).unwrap()[0].1.values(), [0.1, -2.0, 3.0, 4.0, 5.0, 6e-30]);
    refused(read(2), &["set.npy", "have 2", "--frames columns"]);
}
