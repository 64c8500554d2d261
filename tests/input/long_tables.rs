//! One table for a whole data set.

use conekit::input::{ReadOptions, read_matrix, read_sets};
use conekit::{Dataset, Result};

use super::files::put;
use super::refused;
use crate::support::{conekit, json_lines};

/// Each set as `name|label|values`.
fn open_with(text: &str, options: &ReadOptions) -> Result<Vec<String>> {
    let folder = tempfile::tempdir().unwrap();
    let sets = Dataset::open_with(put(&folder, "all.CSV", text), options)?.sets;
    Ok(sets.iter().map(|set| format!("{}|{}|{:?}", set.name, set.label, set.frames.values())).collect())
}

fn open(text: &str) -> Result<Vec<String>> {
    open_with(text, &ReadOptions::default())
}

#[test]
fn rows_gather_into_sets_with_their_labels_as_given() {
    let expected = ["01|007|[1.0, 2.0, 0.5, 6.0]", "b|手 を振る|[3.0, 4.0]"];
    for text in [
        "set,label,x,y\n01,007,1,2\nb,手 を振る,3,4\n01,007,0.5,6\n",
        "Day,3\nX;Label;Y;SET\n1;007;2;01\n0,5;007;6;01\n3;手 を振る;4;b\n",
        ",set,label,0,1\n0,01,007,1,2\n1,01,007,0.5,6\n2,b,\"手 を振る\",3,4\n",
        "# set label x y\n01 007 1 2\n01 007 0.5 6\nb \"手 を振る\" 3 4\n",
    ] {
        assert_eq!(open(text).unwrap(), expected, "{text}");
    }
}

#[test]
fn options_name_the_columns() {
    let text = "take,gesture,when,x\na,up,2027-01-02 10:00,1\nb,down,2027-01-02 10:01,2\n";
    refused(open(text), &["all.CSV", "line 2, column 1", "--set-column"]);
    let options = |ignored: &str| ReadOptions {
        set_column: Some("take".into()),
        label_column: Some("2".into()),
        ignored_columns: vec![ignored.into()],
        ..ReadOptions::default()
    };
    assert_eq!(open_with(text, &options("when")).unwrap(), ["a|up|[1.0]", "b|down|[2.0]"]);
    refused(open_with(text, &options("wehn")), &["no column called \"wehn\""]);
}

#[test]
fn set_names_may_start_again_under_each_label() {
    let sets = open("set,label,x\n1,a,5\n2,a,3\n1,b,4\n2,b,1\n").unwrap();
    assert_eq!(sets, ["a/1|a|[5.0]", "a/2|a|[3.0]", "b/1|b|[4.0]", "b/2|b|[1.0]"]);
}

#[test]
fn a_row_that_starts_with_a_hash_is_not_lost() {
    assert_eq!(open("label,set,x\n#,a,5\n# a note\n$,#2,3\n").unwrap(), ["a|#|[5.0]", "#2|$|[3.0]"]);
    refused(open("set,label,x\n# 1,a,5\n2,b,3\n"), &["line 2", "could be a comment"]);
}

#[test]
fn slips_are_refused() {
    refused(open("set,label,x\n1,wave,5\n1,wvae,3\n2,tap,4\n"), &["line 3", "\"wvae\"", "line 2"]);
    refused(open("set,label,x\n1,a,5\n2,,3\n"), &["line 3, column 2", "empty"]);
    refused(open("set,label,x,y\n1,a,,\n1,a,2,3\n"), &["line 2, column 3", "empty"]);
    refused(open("label,x\na,5\nb,3\n"), &["line 3", "--set-column"]);
    refused(open("set,x\na,5\nb,3\n"), &["no labels"]);
    refused(open("set,label,time,x\n1,a,0,5\n1,a,9,3\n2,b,0,4\n"), &["--ignore-column time"]);
}

#[test]
fn a_table_to_classify_needs_no_labels() {
    let folder = tempfile::tempdir().unwrap();
    let names = |path| {
        read_sets(path, &ReadOptions::default())
            .unwrap()
            .into_iter()
            .map(|(name, _)| name)
            .collect::<Vec<_>>()
    };
    let (many, one) = (put(&folder, "many.csv", "set,x\nb,1\na,2\n"), put(&folder, "one.csv", "1,2\n"));
    assert_eq!(names(&many), ["b", "a"]);
    assert_eq!(names(&one), [one.to_str().unwrap()]);
    refused(read_matrix::<f64>(&many, &ReadOptions::default()), &["many.csv", "2 sets"]);
}

#[test]
fn a_model_refuses_its_own_columns_in_another_order() {
    let folder = tempfile::tempdir().unwrap();
    let rows = "1,a,9,1\n2,a,7,2\n3,b,1,8\n4,b,2,6\n";
    let data = put(&folder, "data.csv", format!("set,label,x,y\n{rows}"));
    let swapped = put(&folder, "swapped.csv", format!("set,label,Y,X\n{rows}"));
    let model = folder.path().join("model.cone");
    assert!(conekit(&[&"train", &data, &"-o", &model]).status.success());
    for output in [conekit(&[&"classify", &model, &swapped]), conekit(&[&"eval", &data, &"--test", &swapped])]
    {
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && message.contains("swapped.csv: its columns"), "{message}");
    }
    let scores = ["X, Y\n8,1\n", "8,1\n", "u,v\n8,1\n"]
        .map(|text| json_lines(&conekit(&[&"classify", &model, &put(&folder, "set.csv", text), &"--json"])));
    assert!(scores.iter().all(|found| found[0]["label"] == "a" && *found == scores[0]));
}
