//! Exit codes, messages, and what is left after a failure.

use std::fs;
use std::process::Output;

use conekit::Matrix;
use conekit::input::write_npy;

use super::Desk;
use crate::support::{FEATURES, mixtures};

#[track_caller]
fn assert_fails(output: &Output, code: i32, words: &[&str]) {
    let message = String::from_utf8_lossy(&output.stderr);
    let said = message.starts_with("error: ") && words.iter().all(|word| message.contains(word));
    assert!(output.status.code() == Some(code) && said && output.stdout.is_empty(), "{words:?}: {output:?}");
}

/// A desk with some files that cannot be used.
fn cluttered() -> Desk {
    let desk = Desk::new();
    let model = desk.model();
    let frames = |value| Matrix::from_fn(3, FEATURES, |i, j| if (i, j) == (1, 6) { value } else { 1.0 });
    for (name, frames) in [("nan.npy", frames(f32::NAN)), ("turned.npy", frames(1.0).transposed())] {
        write_npy(desk.path(name), frames.rows()).unwrap();
    }
    desk.put("cut.cone", &model.as_bytes()[..500]);
    desk.put("newer.cone", [b"CONE\xff", &model.as_bytes()[5..]].concat());
    desk.put("table.csv", "set,label,x\n1,a,1\n2,b,2\n");
    desk.put_sets("single", &mixtures(&[2], 3, 1));
    desk
}

#[test]
fn a_slip_in_usage_exits_2() {
    let desk = Desk::new();
    for (line, word) in [
        ("fit", "fit"),
        ("train missing", "--output"),
        ("classify missing", "SET"),
        ("eval missing --repeats 3", "--train-per-class"),
        ("eval missing --test missing --train-per-class 1", "cannot be used with"),
        ("eval missing --train-per-class 1 --repeats 0", "from 1"),
        ("train missing -o x --method svm", "fast-wcmcm"),
        ("train missing -o x --rank 0", "from 1 to 256"),
        ("train missing -o x --input-rank 257", "from 1 to 256"),
        ("train missing -o x --dimensions 0", "from 1"),
        ("train missing -o x --max-size 16KiBs", "16KiB"),
        ("train missing -o x --search", "name a method"),
        ("train missing -o x --method msm --shortlist 3", "no shortlist"),
        ("eval data --test data --method gk --cones class", "one cone a set"),
        ("train missing -o x --accept 95", "90%"),
    ] {
        assert_fails(&desk.run(line), 2, &[word]);
    }
}

#[test]
fn an_error_exits_1_and_names_the_file_and_the_cause() {
    let desk = cluttered();
    for (line, words) in [
        ("inspect missing.cone", ["missing.cone: ", "os error 2"]),
        ("inspect cut.cone --json", ["cut.cone: ", "cut short"]),
        ("inspect newer.cone", ["newer.cone: ", "newer than"]),
        ("classify nan.npy model.cone", ["nan.npy: ", "not a conekit model"]),
        ("classify model.cone nan.npy --json", ["nan.npy", "row 2, column 7"]),
        ("classify model.cone turned.npy", ["turned.npy: ", "--frames columns"]),
        ("angles data/a/a0.npy turned.npy", ["turned.npy: ", "3 values"]),
        ("project data/a/a0.npy nan.npy", ["nan.npy", "row 2, column 7"]),
        ("eval data --train-per-class 3", ["\"a\"", "--train-per-class"]),
        ("train single -o x --method msm", ["single", "one class"]),
        ("train data -o x --max-size 10", ["data: ", "smallest possible"]),
        ("train missing -o data", ["data: ", "is a folder"]),
        ("train missing -o new/", ["new/: ", "is a folder"]),
        ("train missing -o nowhere/x", ["nowhere/x: ", "does not exist"]),
        ("train table.csv -o ./table.csv", ["table.csv: ", "would replace the data"]),
    ] {
        assert_fails(&desk.run(line), 1, &words);
    }
}

#[test]
fn bad_files_among_many_are_reported_and_the_rest_are_classified() {
    let desk = cluttered();
    for option in ["", "--json"] {
        let output = desk
            .run(&format!("classify model.cone nan.npy data/c/c0.npy missing.npy data/a/a1.npy {option}"));
        let good = desk.text(&format!("classify model.cone data/c/c0.npy data/a/a1.npy {option}"));
        assert_eq!((str::from_utf8(&output.stdout), good.lines().count()), (Ok(&*good), 2));
        assert_fails(&Output { stdout: Vec::new(), ..output }, 1, &["nan.npy", "missing.npy"]);
    }
}

#[test]
#[cfg(unix)]
fn a_failure_a_full_disk_or_a_kill_leaves_the_old_model_whole() {
    let desk = cluttered();
    let (old, files) = (desk.model(), || fs::read_dir(desk.path("")).unwrap().count());
    let before = files();
    assert_fails(&desk.run("train single -o model.cone --method msm"), 1, &[]);
    // A limit on file size stops the write halfway: with an error if its signal is ignored, or else a kill.
    let cut_short = "ulimit -c 0; ulimit -f 1; exec \"$CONEKIT\" train data -o model.cone";
    assert_fails(&desk.shell(&format!("trap '' XFSZ; {cut_short}")), 1, &["model.cone: "]);
    assert!(desk.model() == old && files() == before);
    assert_eq!(desk.shell(cut_short).status.code(), None);
    assert!(desk.model() == old);
}

#[test]
fn the_demo_saves_over_no_one_elses_sets() {
    let desk = Desk::new();
    let first = conekit::synthetic::lit_shapes(8, 1).sets.remove(0);
    let name = format!("mine/train/{}/{}.npy", first.label, first.name);
    fs::create_dir_all(desk.path(&name).parent().unwrap()).unwrap();
    desk.put(&name, "someone's data");
    assert_fails(&desk.run("demo --save mine"), 1, &["would replace the data"]);
    assert_eq!(fs::read(desk.path(&name)).unwrap(), b"someone's data");
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let desk = Desk::new();
    for line in [
        "--help",
        "train data -o new.cone",
        "classify model.cone data/a/a0.npy",
        "classify model.cone data/a/a0.npy --json",
        "eval data --test data",
        "inspect model.cone",
        "angles data/a/a0.npy data/b/b0.npy",
        "project data/a/a0.npy data/b/b0.npy --json",
    ] {
        let (_, closed) = std::io::pipe().unwrap();
        let output = desk.command(line).stdout(closed).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{line}: {output:?}");
    }
    assert!(desk.path("new.cone").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn output_that_cannot_be_written_is_an_error() {
    assert_fails(&Desk::new().shell("\"$CONEKIT\" inspect model.cone >/dev/full"), 1, &["standard output: "]);
}
