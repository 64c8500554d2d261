//! Folders of labelled sets.

use conekit::input::{NoteKind, Orientation, ReadOptions, read_sets, write_npy};
use conekit::{Dataset, Result, Rows, check_output};

use super::files::{mat, put, variable, wav};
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
    refused(with(("a/1.csv", "y,z\n1,2")), &["1.csv: it has no column called x"]);
    assert_eq!(with(("a/1.csv", "Y,z,X\n1,7,2")).unwrap().sets[0].frames.values(), [2.0, 1.0]);
    refused(with(("a/1.csv", "label,x,y\nc,1,2")), &["\"c\"", "folder says \"a\""]);
    refused(with(("a/.keep", "")), &["a: this class is empty"]);
    refused(with(("a/1.xlsx", "")), &["1.xlsx", "not read"]);
    refused(with(("a/1.png", "")), &["1.png", "<label>/<set>/*.png"]);
    refused(with(("stray.npy", "")), &["stray.npy", "in no class"]);
    refused(
        open(&[("up1.csv", "1,2"), ("up2.csv", "2,1"), ("down1.csv", "3,1")]),
        &["up2.csv", "in no class"],
    );
    refused(open(&[]), &["no sets"]);
}

#[test]
fn matlab_sets_of_long_columns_need_an_orientation() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["a/1.mat", "b/1.mat"] {
        put(&folder, name, mat(&[variable("X", 9, &[400, 3], 2, &[1; 1200])]));
    }
    refused(Dataset::open(&folder), &["400 × 3"]);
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
    refused(read(2), &["set.npy", "have 2"]);
}

fn labels_and_groups(data: &Dataset) -> Vec<(&str, Option<&str>)> {
    data.sets.iter().map(|set| (set.label.as_str(), set.group.as_deref())).collect()
}

#[test]
fn groups_come_from_folders_or_a_pattern() {
    let data = open(&[("up/ann/1.csv", "1,2"), ("up/bo/1.csv", "3,1"), ("down/ann/1.csv", "5,2")]).unwrap();
    assert_eq!(labels_and_groups(&data), [("down", Some("ann")), ("up", Some("ann")), ("up", Some("bo"))]);

    let folder = tempfile::tempdir().unwrap();
    for name in ["my_own_data/0/ann_5.csv", "my_own_data/1/bo_5.csv"] {
        put(&folder, name, "1,2");
    }
    let with = |pattern: &str| {
        let options = ReadOptions { group_pattern: Some(pattern.into()), ..ReadOptions::default() };
        Dataset::open_with(folder.path().join("my_own_data"), &options)
    };
    for pattern in ["^[a-z]+", "([a-z]+)_", "/([a-z]+)_", "_([a-z]+)_"] {
        assert_eq!(labels_and_groups(&with(pattern).unwrap()), [("0", Some("ann")), ("1", Some("bo"))]);
    }
    refused(with("ann"), &["bo_5.csv", "finds nothing"]);
    refused(with("(ann"), &["not a regular expression"]);
}

#[test]
fn one_folder_of_files_takes_labels_from_their_names() {
    let data =
        open(&[("up.01.csv", "1,2"), ("up.02.csv", "2,2"), ("down.csv", "3,1"), ("info.labels", "{}")]);
    assert_eq!(labels_and_groups(&data.unwrap()), [("down", None), ("up", None), ("up", None)]);
}

#[test]
fn documents_and_lists_are_passed_over_with_a_note() {
    let others =
        ["LICENSE", "README.md", "a/readme.txt", "files.csv", "testing_list.txt"].map(|name| (name, "?"));
    let data = open(&[&others[..], &[("a/1.csv", "1,2"), ("licence/1.csv", "2,1")]].concat()).unwrap();
    assert_eq!(data.labels(), ["a", "licence"]);
    assert_eq!((&data.notes[0].kind, data.notes[0].others), (&NoteKind::Skipped, 4));
}

#[test]
fn a_label_track_makes_a_log_and_background_is_no_class() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["day.wav", "_background_noise_/hum.wav"] {
        put(&folder, name, wav(1, 1, 8000, 8, &[0; 8000]));
    }
    put(&folder, "day.txt", "0.5\t0.75\toff \r\n\\\t100\t200\r\n0,1\t0,2\ton\r\n0.3\t0.4\t\r\n");
    let data = Dataset::open(&folder).unwrap();
    let spans: Vec<_> =
        data.logs[0].spans.iter().map(|span| (span.rows.clone(), span.label.as_str())).collect();
    assert_eq!(spans, [(800..1600, "on"), (4000..6000, "off")]);
    assert_eq!((data.labels(), data.background[0].frames.count()), (vec!["off", "on"], 8000));
    put(&folder, "day.txt", "0.1\t0.2\ton\n2\t3\toff\n");
    refused(Dataset::open(&folder), &["day.txt: line 2"]);
}

#[test]
#[cfg(unix)]
fn no_name_of_an_input_may_be_written_to() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let (set, outside) = (put(&folder, "data/tap/ann/0.csv", "1,2"), put(&folder, "outside.csv", "1,2"));
    std::fs::hard_link(&set, path("hard")).unwrap();
    std::os::unix::fs::symlink(&set, path("soft")).unwrap();
    std::os::unix::fs::symlink(&outside, path("data/tap/1.csv")).unwrap();
    for output in [set, outside, path("hard"), path("soft")] {
        refused(check_output(&output, &[&path("data")]), &["would replace the data"]);
    }
    check_output(&put(&folder, "data/old.cone", ""), &[&path("data")]).unwrap();
}
