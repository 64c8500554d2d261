//! Archives of time series, and Edge Impulse's JSON.

use conekit::Dataset;
use conekit::input::{ReadOptions, parse_impulse, parse_table, parse_track, parse_ts, read_sets};

use super::files::put;
use super::refused;

#[test]
fn ts_files_give_a_take_a_line() {
    let head = "# About\n@problemName p\n@classLabel true up down\n@DATA\n";
    let read = |rows: &str| parse_ts::<f32>(format!("{head}{rows}").as_bytes());
    let takes = read("1,2,?:5,6,NaN:up\r\n\n(2027-01-02 10:00:00,7),(1,8):(0,9),(1,0.5): down\n").unwrap();
    let found: Vec<_> = takes.iter().map(|take| (take.label.as_deref(), take.frames.values())).collect();
    assert_eq!(found, [(Some("up"), &[1.0, 5.0, 2.0, 6.0][..]), (Some("down"), &[7.0, 9.0, 8.0, 0.5])]);
    refused(read("1,2:5:up\n"), &["line 5", "differ in length"]);
    refused(read("1,?,3:up\n"), &["line 5, column 2", "not a number"]);
    refused(parse_ts::<f32>(b"export const x = 1;\n"), &["line 1", "not sktime's"]);
    assert_eq!(parse_ts::<f32>(b"@classLabel false\n@data\n1,2:3,4\n").unwrap()[0].frames.dimension(), 2);
}

#[test]
fn ucr_tables_are_known_by_name_or_by_option_and_then_by_the_model() {
    let (folder, text) = (tempfile::tempdir().unwrap(), "1\t0.5\t2\t1\n-1\t4\t3\tNaN\n");
    let (named, plain) = (put(&folder, "Toy_TRAIN.tsv", text), put(&folder, "toy.tsv", text));
    let options = ReadOptions { take_per_row: true, ..ReadOptions::default() };
    for data in [Dataset::open(named).unwrap(), Dataset::open_with(&plain, &options).unwrap()] {
        let found: Vec<_> = data.sets.iter().map(|set| (&*set.label, set.frames.values())).collect();
        assert_eq!(found, [("1", &[0.5, 2.0, 1.0][..]), ("-1", &[4.0, 3.0])]);
        let later = ReadOptions { dimension: Some(1), ..ReadOptions::default().expecting(&data.schema) };
        assert_eq!(read_sets(&plain, &later).unwrap().len(), 2);
        assert_eq!(read_sets(put(&folder, "one.csv", "5\n3\n4\n"), &later).unwrap()[0].1.count(), 3);
    }
}

#[test]
fn takes_in_rows_are_read_as_other_tables_are() {
    let options = ReadOptions { take_per_row: true, ..ReadOptions::default() };
    let read = |text: &str| parse_table::<f32>(text.as_bytes(), &options);
    for text in ["Two takes\n\n1;0,5;2;1\n2;4;3\n", "label,0,1,2\n1,0.5,2,1\n2,4,3,\n"] {
        let takes = read(text).unwrap();
        assert_eq!(
            Vec::from_iter(takes.iter().map(|it| it.frames.values())),
            [&[0.5, 2.0, 1.0][..], &[4.0, 3.0]]
        );
    }
    refused(read("1,about 5,2,1\n2,4,3,7\n"), &["line 1, column 2"]);
}

#[test]
fn a_label_track_may_have_any_line_ends() {
    for end in ["\n", "\r\n", "\r"] {
        let spans = parse_track(format!("0\t1\tup{end}1\t2\tdown{end}").as_bytes(), 10.0, 20).unwrap();
        assert_eq!(Vec::from_iter(spans.iter().map(|span| &*span.label)), ["up", "down"]);
    }
}

#[test]
fn edge_impulse_json_and_csv_make_one_data_set() {
    let json = |sensors: &str, values: &str| {
        format!(
            r#"{{"protected": {{}}, "payload": {{"interval_ms": 16, "sensors": [{sensors}], "values": {values}}}}}"#
        )
    };
    let (x, y) = (r#"{"name": "accX", "units": "g"}"#, r#"{"name": "accY"}"#);
    let folder = tempfile::tempdir().unwrap();
    put(&folder, "down.1.csv", "timestamp,accX,accY\n0,1,2\n16,4,3\n");
    put(&folder, "up.1.json", json(&format!("{x},{y}"), "[[1, 2], [4, 3]]"));
    put(&folder, "up.2.json", json(&format!("{y},{x}"), "[[2, 1], [3, 4]]"));
    let data = Dataset::open(&folder).unwrap();
    assert_eq!((data.labels(), data.sets.len(), data.schema.rate), (vec!["down", "up"], 3, Some(62.5)));
    assert!(data.sets.iter().all(|set| set.frames.values() == [1.0, 2.0, 4.0, 3.0]));

    let read = |text: String| parse_impulse::<f32>(text.as_bytes(), &ReadOptions::default());
    assert_eq!(read(json(x, "[1, 2, 3]")).unwrap().frames.count(), 3);
    refused(read(json(x, "[1, null]")), &["row 2"]);
    refused(read("[1, 2]".into()), &["Edge Impulse"]);
}
