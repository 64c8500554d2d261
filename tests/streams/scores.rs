//! The figures of streams, and `conekit eval` on logs.

use std::fs;

use conekit::input::{Recording, Span};
use conekit::stream::{StreamScore, Watched};
use conekit::synthetic::activity;

use super::watch::text;
use super::{LOG, MODEL};
use crate::support::{conekit, json_lines};

#[test]
fn the_figures_are_those_of_states_worked_by_hand() {
    let model = MODEL.with_threshold(f32::NEG_INFINITY).unwrap();
    let found = model.detect(&LOG.frames).unwrap();
    let rows = |index: usize| found[index].start as usize..found[index].end as usize;
    // The first span takes in 50 rows of the second event, and the second starts 60 rows into that.
    let spans = [
        (0..rows(0).end + 50, "standing"),
        (rows(1).start + 60..rows(1).end, "walking"),
        (rows(2), "running"),
    ];
    let log = Recording {
        spans: spans.map(|(rows, label)| Span { rows, label: label.into() }).into(),
        ..LOG.clone()
    };
    let score = StreamScore::of(&[Watched::new(&model, &log).unwrap()]);
    let [first, second, third] = [rows(0).len(), rows(1).len() - 60, rows(2).len()].map(|rows| rows as f64);
    assert_eq!((score.hits, score.misses, score.false_events), (2, 1, 1));
    assert_eq!(score.rows_right(), Some((first + second) / (first + 50.0 + second + third)));
    assert!((score.class_mean().unwrap() - (first / (first + 50.0) + 1.0) / 3.0).abs() < 1e-12);
    assert_eq!(score.false_events_an_hour(), Some(3600.0 / (log.frames.count() as f64 / 50.0)));
}

#[test]
fn eval_scores_held_out_logs_and_draws_them() {
    let folder = tempfile::tempdir().unwrap();
    let (logs, page) = (folder.path().join("logs"), folder.path().join("report.html"));
    fs::create_dir(&logs).unwrap();
    for (number, log) in activity(3, 1).logs.iter().enumerate() {
        fs::write(logs.join(format!("{number}.csv")), text(log, 50.0).replace("lying", "<b>&")).unwrap();
    }
    let summary =
        &json_lines(&conekit(&[&"eval", &logs, &"--window", &"64", &"--json", &"--report", &page]))[0];
    let streams = &summary["streams"];
    assert_eq!(
        [&streams["logs"], &streams["hits"], &streams["misses"], &streams["false_events"]],
        [3, 24, 0, 0]
    );
    assert!(
        streams["rows_right"].as_f64().unwrap() > 0.95 && streams["delay"].as_f64().unwrap() < 2.5,
        "{streams}"
    );

    let html = fs::read_to_string(page).unwrap();
    let page = crate::report::parse(&html);
    let hints = crate::report::texts(crate::report::section(&page, "Streams").unwrap(), "title");
    for start in ["True: <b>&", "Found: <b>&"] {
        assert_eq!(hints.iter().filter(|hint| hint.starts_with(start)).count(), 6, "{hints:?}");
    }
    assert_eq!(crate::report::rows(crate::report::section(&page, "Groups").unwrap()).len(), 3);
}
