//! Following files and pipes, from the library and with `conekit watch`.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use conekit::Event;
use conekit::input::{ReadOptions, Recording, Span, write_npy};
use conekit::resample::resample;
use conekit::stream::{Update, Watch};
use serde_json::Value;

use super::training::{MACHINE_SLACK, machine, machine_model};
use super::{LOG, MODEL, assert_follows};
use crate::support::{conekit, json_lines};

/// Returns a log as a table with a time and a label.
pub fn text(log: &Recording, rate: f64) -> String {
    let line = |(row, values): (usize, &[f32])| {
        let label = log.spans.iter().find(|span| span.rows.contains(&row)).map_or("", |span| &span.label);
        format!("{},{},{},{},{label}\n", row as f64 / rate, values[0], values[1], values[2])
    };
    "time,x,y,z,label\n".to_owned() + &String::from_iter(log.frames.rows().iter().enumerate().map(line))
}

fn events(watch: Watch) -> Vec<Event> {
    watch
        .filter_map(|update| if let Update::Over(event) = update.unwrap() { Some(event) } else { None })
        .collect()
}

fn at_twice_the_rate(log: &Recording) -> Recording {
    let spans =
        log.spans.iter().map(|span| Span { rows: 2 * span.rows.start..2 * span.rows.end, ..span.clone() });
    Recording { spans: spans.collect(), ..Recording::new(resample(&log.frames, 1.0, 2.0).unwrap()) }
}

#[test]
fn a_live_stream_gives_each_event_at_the_row_that_settles_it() {
    let text = text(&LOG, 50.0);
    let watch = Watch::new(MODEL.clone(), text.as_bytes(), &ReadOptions::default()).unwrap();
    assert_eq!(events(watch), MODEL.detect(&LOG.frames).unwrap());
}

#[test]
fn another_rate_is_resampled_and_places_are_those_of_the_input() {
    let log = at_twice_the_rate(&LOG);
    let text = text(&log, 100.0);
    assert_follows(
        &events(Watch::new(MODEL.clone(), text.as_bytes(), &ReadOptions::default()).unwrap()),
        &log,
        48,
    );

    let log = at_twice_the_rate(&machine(3));
    let bytes = Vec::from_iter(
        log.frames.values().iter().flat_map(|&level| ((level * 32768.0) as i16).to_le_bytes()),
    );
    let watch = Watch::new(machine_model(), &bytes[..], &ReadOptions::default()).unwrap();
    assert_follows(&events(watch.at_rate(16_000.0)), &log, 2 * MACHINE_SLACK);
}

#[test]
fn the_command_trains_on_logs_and_watches_tables_and_arrays() {
    let folder = tempfile::tempdir().unwrap();
    let [model, table, array] = ["model.cone", "log.csv", "log.npy"].map(|name| folder.path().join(name));
    fs::write(&table, text(&LOG, 50.0)).unwrap();
    write_npy(&array, LOG.frames.rows()).unwrap();
    assert!(conekit(&[&"train", &table, &"--window", &"1.28s", &"-o", &model]).status.success());
    let lines = json_lines(&conekit(&[&"watch", &model, &table, &"--json"]));
    assert!(lines.iter().map(|line| &line["label"]).eq(LOG.spans.iter().map(|span| &span.label)));
    let (last, rows) = (&lines[lines.len() - 1], LOG.frames.count());
    assert!(last["end"] == rows && (last["end_seconds"].as_f64().unwrap() - rows as f64 / 50.0).abs() < 1e-6);
    let ends = |lines: &[Value]| Vec::from_iter(lines.iter().map(|line| line["end"].clone()));
    assert_eq!(ends(&json_lines(&conekit(&[&"watch", &model, &array, &"--json"]))), ends(&lines));
}

#[test]
fn a_pipe_is_answered_before_it_ends_and_survives_a_bad_line() {
    let folder = tempfile::tempdir().unwrap();
    let model = folder.path().join("model.cone");
    MODEL.save(&model).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_conekit"));
    command.arg("watch").arg(&model).args(["-", "--json", "--starts"]);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (first, text) = (MODEL.detect(&LOG.frames).unwrap().remove(0), text(&LOG, 50.0));
    let mut lines: Vec<_> = text.lines().take(1 + first.known as usize).collect();
    lines.insert(100, "1.99,0.0,garbled");
    writeln!(child.stdin.as_mut().unwrap(), "{}", lines.join("\n")).unwrap();

    let mut output = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut next = || serde_json::from_str::<Value>(&output.next().unwrap().unwrap()).unwrap();
    let (begun, over) = (next(), next());
    assert!(
        begun["label"] == "standing" && begun["end"].is_null() && over["end"] == first.end,
        "{begun} {over}"
    );
    let ended = child.wait_with_output().unwrap();
    assert!(
        ended.status.success() && String::from_utf8_lossy(&ended.stderr).contains("line 101"),
        "{ended:?}"
    );
}
