//! Columns in doubt, and what a model remembers of its files.

use std::path::Path;

use conekit::input::{Orientation, ReadOptions, Recording, read_pair, read_sets, write_npy};
use conekit::{Dataset, Matrix, Result, Rows, Schema};

use super::files::put;
use super::refused;
use crate::support::{conekit, json_lines};

/// A wavy value for a row and channel of a take.
fn wave(take: usize, row: usize, channel: usize) -> f32 {
    ((row * (channel + 1) + 3 * take) as f32 * 0.4).sin()
}

fn table(header: &str, rows: usize, row: impl Fn(usize) -> String) -> String {
    (0..rows).fold(header.to_owned(), |text, index| text + &row(index) + "\n")
}

fn read_as(schema: &Schema, dimension: usize, text: &str) -> Result<Matrix> {
    let (folder, schema) = (tempfile::tempdir().unwrap(), Schema::decode(&schema.encode()).unwrap());
    let options = ReadOptions { dimension: Some(dimension), ..ReadOptions::default().expecting(&schema) };
    Ok(read_sets(put(&folder, "new.csv", text), &options)?.remove(0).1)
}

fn schema_of(text: &str, options: &ReadOptions) -> Schema {
    let folder = tempfile::tempdir().unwrap();
    Dataset::open_with(put(&folder, "data.csv", text), options).unwrap().schema
}

fn stderr(arguments: &[&dyn AsRef<std::ffi::OsStr>]) -> String {
    String::from_utf8(conekit(arguments).stderr).unwrap()
}

#[test]
fn all_doubts_come_in_one_message_whose_advice_works() {
    let folder = tempfile::tempdir().unwrap();
    let write = |data: &Path, as_arrays: bool| {
        for take in 0..6 {
            let value = |row: usize, column| match column {
                0 => (9000 * take + 20 * if row / 2 == 4 { row ^ 1 } else { row }) as f32,
                3 => (row / 10 * (take % 2 + 1)) as f32,
                _ => wave(take, row, column),
            };
            let frames = Matrix::from_fn(20, 4, value);
            let text = table("", 20, |row| format!("{:?}", frames.row(row)).replace(['[', ']'], ""));
            let path =
                put(data, &format!("{}/{take}.{}", take % 2, if as_arrays { "npy" } else { "csv" }), text);
            if as_arrays {
                write_npy(path, frames.rows()).unwrap();
            }
        }
    };
    for as_arrays in [false, true] {
        let (data, model) = (folder.path().join(as_arrays.to_string()), folder.path().join("model.cone"));
        write(&data, as_arrays);
        let message = stderr(&[&"train", &data, &"-o", &model]);
        assert!(
            message.contains("column 1 rises") && message.contains("column 4 gives the label"),
            "{message}"
        );
        assert!(message.contains("--ignore-column 1 --ignore-column 4"), "{message}");
        let both = vec!["1".to_owned(), "4".to_owned()];
        let open = |options| Dataset::open_with(&data, &options).unwrap();
        let kept = open(ReadOptions { kept_columns: both.clone(), ..ReadOptions::default() });
        let ignored = open(ReadOptions { ignored_columns: both, ..ReadOptions::default() });
        assert_eq!(ignored.sets[0].frames.row(3), &kept.sets[0].frames.row(3)[1..3]);
        assert_eq!(read_as(&ignored.schema, 2, "7,1.5,2,0\n").unwrap().values(), [1.5, 2.0]);
        assert_eq!(read_as(&ignored.schema, 2, "1.5,2\n").unwrap().values(), [1.5, 2.0]);
    }
}

#[test]
fn channels_are_picked_by_name_and_never_second_guessed() {
    let schema = schema_of("set,label,t,ax (g)\n1,a,21,5\n1,a,20,3\n", &ReadOptions::default());
    for text in ["t,ax (g)\n1,2\n3,4\n", "AX,battery,T\n2,90,1\n4,89,3\n", "1,2\n3,4\n", "ax_g,t\n2,1\n4,3\n"]
    {
        assert_eq!(read_as(&schema, 2, text).unwrap().values(), [1.0, 2.0, 3.0, 4.0], "{text}");
    }
    refused(read_as(&schema, 2, "t,ay\n1,2\n"), &["no column called ax (g)"]);
    refused(read_as(&schema, 2, "t,ax (m/s2)\n1,2\n"), &["no column called ax (g)"]);
    assert_eq!(read_as(&Schema::default(), 2, "t,x\n1,2\n3,4\n").unwrap().dimension(), 2);
}

#[test]
fn reading_options_are_remembered() {
    let options = ReadOptions {
        set_column: Some("1".into()),
        label_column: Some("move".into()),
        decimal: Some(conekit::input::Decimal::Comma),
        ..ReadOptions::default()
    };
    let schema = schema_of("rep\tmove\tx\n1\tup\t1,500\n", &options);
    assert_eq!(read_as(&schema, 1, "x\trep\n2,250\t1\n3\t1\n4\t2\n").unwrap().values(), [2.25, 3.0]);

    let folder = tempfile::tempdir().unwrap();
    put(&folder, "a/1.csv", "400,410\n1,2\n");
    let open = |options| Dataset::open_with(&folder, &options).unwrap().schema;
    let spectra = open(ReadOptions { header: Some(true), ..ReadOptions::default() });
    for text in ["400,410\n3,4\n", "3,4\n"] {
        assert_eq!(read_as(&spectra, 2, text).unwrap().values(), [3.0, 4.0]);
    }
    let turned = open(ReadOptions { orientation: Some(Orientation::Columns), ..ReadOptions::default() });
    assert_eq!(read_as(&turned, 2, "5,2,3\n4,9,6\n").unwrap().row(0), [5.0, 4.0]);
}

#[test]
fn very_many_names_take_few_bytes_and_keep_their_order() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut names: Vec<_> = (0..300).map(|_| format!("c{}", random.u32(..))).collect();
    let text = |names: &[String]| format!("set,label,{}\n1,a{}\n", names.join(","), ",0.5".repeat(300));
    let schema = schema_of(&text(&names), &ReadOptions::default());
    assert!(schema.encode().len() < 100 && Schema::default().encode().is_empty());
    read_as(&schema, 300, &text(&names)).unwrap();
    names.swap(3, 200);
    refused(read_as(&schema, 300, &text(&names)), &["another order"]);
    refused(Schema::decode(&schema.encode()[..20]), &["damaged"]);
}

#[test]
fn a_signal_at_another_rate_is_resampled() {
    let log = |rate: usize| {
        table("label,time,x\n", 2 * rate, |row| {
            let time = row as f32 / rate as f32;
            format!("up,{time},{}", (3.0 * time).sin())
        })
    };
    let schema = schema_of(&log(50), &ReadOptions::default());
    let [usual, fast] = [50, 120].map(|rate| read_as(&schema, 1, &log(rate)).unwrap());
    assert_eq!((usual.count(), fast.count()), (100, 100));
    assert!(usual.values().iter().zip(fast.values()).all(|(a, b)| (a - b).abs() < 0.04));
    assert_eq!(read_as(&schema, 1, &log(51)).unwrap().count(), 102);
}

#[test]
fn project_loses_no_point_and_names_their_lines() {
    let folder = tempfile::tempdir().unwrap();
    let cone = put(&folder, "cone.csv", "500,520\n1.0,0\n0,1.0\n");
    let message =
        stderr(&[&"project", &cone, &put(&folder, "bare.csv", "0.5,0.2\n3,1\n"), &"--header", &"yes"]);
    assert!(message.contains("bare.csv: its first row was taken as a header"), "{message}");
    let spectra = put(&folder, "spectra.csv", "500,520,540,560\n0.5,0.1,0.3,0.2\n");
    let bare = put(&folder, "bare.csv", "0.1,0.2,0.3,0.4\n1,0,0,2\n");
    assert_eq!(json_lines(&conekit(&[&"project", &spectra, &bare, &"--header=yes", &"--json"])).len(), 2);
    let points = put(&folder, "points.csv", ",u,v\n8,1.5,2\n,,\n4,0.5,1\n");
    let output = conekit(&[&"project", &put(&folder, "eye.csv", "1,0\n0,1\n"), &points, &"--json"]);
    assert_eq!(json_lines(&output).iter().map(|it| it["line"].as_u64().unwrap()).collect::<Vec<_>>(), [2, 4]);
    assert!(String::from_utf8_lossy(&output.stderr).contains("points.csv: left out: 1"));
}

#[test]
fn classify_and_eval_need_no_option_repeated() {
    let folder = tempfile::tempdir().unwrap();
    let rows = "1,a,9,1\n2,a,7,2\n3,b,1,8\n4,b,2,6\n";
    let data = put(&folder, "data.csv", format!("rep,move,x,y\n{rows}"));
    let (model, options) = (folder.path().join("model.cone"), ["--set-column=rep", "--label-column=move"]);
    let roles = stderr(&[&"train", &data, &"-o", &model, &options[0], &options[1]]);
    assert!(roles.contains("channels: x, y; label: move; set: rep"), "{roles}");
    let labels = |text: &str| {
        let found = json_lines(&conekit(&[&"classify", &model, &put(&folder, "new.csv", text), &"--json"]));
        found.iter().map(|it| it["label"].as_str().unwrap()).collect::<String>()
    };
    assert_eq!(labels(&format!("rep,move,Y,X\n{rows}")), "bbaa");
    assert_eq!(["8,1\n", "time,y (g),x (g)\n0,1,8\n"].map(labels), ["a", "a"]);
    let message = stderr(&[&"classify", &model, &put(&folder, "new.csv", "u,v\n8,1\n")]);
    assert!(message.contains("no column called x or y") && message.contains("--header no"), "{message}");
    let test = put(&folder, "test.csv", "rep,move,y,x\n1,a,1,9\n2,c,8,1\n");
    let output = conekit(&[&"eval", &data, &"--test", &test, &options[0], &options[1], &"--json"]);
    assert_eq!(json_lines(&output)[0]["accuracy"], 0.5);
    assert!(String::from_utf8_lossy(&output.stderr).contains("no training set has the label c"));
}

#[test]
fn two_tables_to_compare_go_by_their_names() {
    let folder = tempfile::tempdir().unwrap();
    let (a, b) = (put(&folder, "a.csv", "x,y\n1,2\n"), put(&folder, "b.csv", "Y,X\n2,1\n"));
    let ([a, b], _) = read_pair::<f64>([&a, &b], &ReadOptions::default()).unwrap();
    assert_eq!(a.frames, b.frames);
}

#[test]
fn columns_in_memory_have_the_roles_of_those_in_a_file() {
    let names = ["timestamp", "y", "user", "x"].map(String::from);
    let table = [[1.7e12, 2.0, 7.0, 1.0], [1.7e12 + 20.0, 4.0, 7.0, 3.0]];
    let mut options = ReadOptions::default();
    let found = Recording::from_columns(&names, Rows::from(&table), &options).unwrap();
    assert_eq!((found.frames.values(), found.rate), (&[2.0, 1.0, 4.0, 3.0][..], Some(50.0)));
    options.schema.channels = vec!["X".into(), "Y".into()];
    assert_eq!(
        Recording::from_columns(&names, Rows::from(&table), &options).unwrap().frames.row(0),
        [1.0, 2.0]
    );
}
