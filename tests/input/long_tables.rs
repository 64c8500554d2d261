//! One table for a whole data set.

use conekit::input::{NoteKind, ReadOptions, read_matrix, read_sets};
use conekit::{Dataset, Result};

use super::files::put;
use super::refused;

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
    refused(open(text), &["all.CSV", "no labels"]);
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
    refused(open("set,x\na,5\nb,3\n"), &["no labels"]);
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

fn dataset(text: &str, options: &ReadOptions) -> Dataset {
    let folder = tempfile::tempdir().unwrap();
    Dataset::open_with(put(&folder, "all.csv", text), options).unwrap()
}

#[test]
fn a_group_column_is_no_channel_and_names_may_start_again_under_it() {
    for name in ["group", "Subject", "user_id", "PersonID", "speaker", "participant id", "session"] {
        let data =
            dataset(&format!("set,label,{name},x\n1,a,70,5\n1,a,81,3\n2,b,70,4\n"), &ReadOptions::default());
        let found: Vec<_> =
            data.sets.iter().map(|set| (&*set.name, set.group.as_deref(), set.frames.values())).collect();
        assert_eq!(
            found,
            [("70/1", Some("70"), &[5.0][..]), ("81/1", Some("81"), &[3.0]), ("70/2", Some("70"), &[4.0])]
        );
    }
    let data = dataset("set,label,session,user,x\n1,a,3,ann,5\n", &ReadOptions::default());
    assert!(
        data.notes[0]
            .to_string()
            .ends_with("channels: x; label: label; set: set; group: user; left out: session")
    );
}

#[test]
fn labels_that_look_the_same_are_one_and_near_ones_are_pointed_out() {
    let text = "set,label,x\n1,thé,5\n1,the\u{301},3\n2,\"thé\u{a0}\",4\n3,Up,1\n4,up,2\n";
    let data = dataset(text, &ReadOptions::default());
    assert_eq!((data.labels(), data.sets.len()), (vec!["Up", "thé", "up"], 4));
    assert_eq!(data.notes.last().unwrap().kind, NoteKind::SimilarLabels("Up".into(), "up".into()));
    let near = dataset("set,label,x\n1,go-on,5\n2,Go on.,3\n3,1,4\n4,-1,2\n", &ReadOptions::default());
    assert_eq!(near.notes[1..], [NoteKind::SimilarLabels("Go on.".into(), "go-on".into()).into()]);
    let test = dataset("set,label,x\n1,up,5\n2,UP,3\n", &ReadOptions::default());
    assert_eq!(test.unknown_labels(&data).unwrap().kind, NoteKind::UnknownLabels(vec!["UP".into()]));
    assert_eq!(data.unknown_labels(&data), None);
}

#[test]
fn a_set_knows_the_line_of_each_row() {
    let data =
        dataset("set,label,x\r\n1,a,5\r\n2,b,3\r\n\r\n# note\r\n1,a,4\r\n1,a,2\r\n", &ReadOptions::default());
    for (row, line) in [2, 6, 7].into_iter().enumerate() {
        assert!(data.sets[0].place(row).ends_with(&format!("all.csv, line {line}")));
    }
}

#[test]
fn a_log_is_one_recording_with_spans_and_its_gaps_are_reported() {
    let times = [0, 10, 20, 30, 40, 900, 910, 920];
    let labels = ["", "sit", "sit", "", "sit", "walk", "walk", ""];
    let rows = times.iter().zip(labels).map(|(time, label)| format!("{time},{}.5,{label}\n", time % 7));
    let data = dataset(&("ms,x,label\n".to_owned() + &rows.collect::<String>()), &ReadOptions::default());
    let [log] = &data.logs[..] else { panic!("{data:?}") };
    let spans: Vec<_> = log.spans.iter().map(|span| (span.rows.clone(), &*span.label)).collect();
    assert_eq!(spans, [(1..3, "sit"), (4..5, "sit"), (5..7, "walk")]);
    assert_eq!((log.frames.count(), log.rate, &log.group), (8, Some(100.0), &log.name));
    assert_eq!((data.sets[2].frames.values(), &data.sets[2].group), (&[4.5, 0.5][..], &log.name));
    assert!(data.notes.iter().any(|note| note.kind == NoteKind::ClockGaps { count: 1, line: 7 }));
}

#[test]
fn columns_with_no_names_take_roles_by_number() {
    let options = ReadOptions {
        set_column: Some("1".into()),
        label_column: Some("2".into()),
        time_columns: vec!["3".into()],
        ..ReadOptions::default()
    };
    let data = dataset("4,Jog,9000000000,0.5,1.5;\n4,Jog,9050000000,2.5,3.5;\n", &options);
    assert_eq!((data.sets[0].frames.values(), data.schema.rate), (&[0.5, 1.5, 2.5, 3.5][..], Some(20.0)));
}
