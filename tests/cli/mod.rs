//! The command line, as scripts and people rely on it.

mod failures;
mod geometry;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use conekit::input::write_npy;
use conekit::{Dataset, Method, Model, Trainer};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{FEATURES, json_lines, mixtures};

/// A folder to run commands in. It starts with training sets in `data/` and their `model.cone`.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        let (desk, data) = (Self(tempfile::tempdir().unwrap()), mixtures(&[3; 3], 8, 1));
        desk.put_sets("data", &data);
        Trainer::new().rank(3).fit(&data).unwrap().save(desk.path("model.cone")).unwrap();
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn put(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    fn put_sets(&self, folder: &str, data: &Dataset) {
        for set in &data.sets {
            let class = self.path(folder).join(&set.label);
            fs::create_dir_all(&class).unwrap();
            write_npy(class.join(format!("{}.npy", set.name)), set.frames.rows()).unwrap();
        }
    }

    fn model(&self) -> Model {
        Model::open(self.path("model.cone")).unwrap()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_conekit"));
        command.args(line.split_terminator(' ')).current_dir(&self.0);
        command
    }

    fn run(&self, line: &str) -> Output {
        self.command(line).output().unwrap()
    }

    /// Runs a line of the shell, in which `$CONEKIT` is the binary.
    #[cfg(unix)]
    fn shell(&self, line: &str) -> Output {
        let mut shell = Command::new("sh");
        shell
            .args(["-c", line])
            .env("CONEKIT", self.command("").get_program())
            .current_dir(&self.0)
            .output()
            .unwrap()
    }

    /// The standard output of a command that must succeed, and print nothing else.
    #[track_caller]
    fn text(&self, line: &str) -> String {
        let output = self.run(line);
        let only_notes = String::from_utf8_lossy(&output.stderr).lines().all(|it| it.starts_with("note: "));
        assert!(output.status.success() && only_notes, "{line}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    fn json(&self, line: &str) -> Vec<Value> {
        json_lines(&self.run(&format!("{line} --json")))
    }
}

fn keys(object: &Value) -> Vec<&str> {
    object.as_object().unwrap().keys().map(String::as_str).collect()
}

#[test]
fn train_writes_the_librarys_model_and_says_what_it_did() {
    let (desk, data) = (Desk::new(), mixtures(&[3; 3], 8, 1));
    let cones =
        Trainer::new().method(Method::Wcmcm).rank(4).input_rank(2).input_cone(conekit::InputCone::Nmf);
    let cases = [
        ("", Trainer::new()),
        (
            "--max-size 1.5KiB --max-scratch 2kB --accept 80%",
            Trainer::new().max_size(1536).max_scratch(2000).acceptance(0.8),
        ),
        (
            "--method mcm --cones set --search",
            Trainer::new().method(Method::Mcm).cones(conekit::Cones::Set).search(true),
        ),
        (
            "--method wcmcm --rank 4 --input-rank 2 --input-cone nmf --angles 1 --dimensions 7 --shortlist 2",
            cones.angles(1).dimensions(7).shortlist(2),
        ),
    ];
    for (options, trainer) in cases {
        let (said, trained) =
            (desk.text(&format!("train data -o model.cone {options}")), trainer.train(&data).unwrap());
        assert!(desk.model() == trained.model, "{options}");
        assert!(said.contains("9 sets of 3 classes") && said.contains(&trained.to_string()), "{said}");
    }
}

#[test]
fn classify_prints_a_line_a_set_in_the_order_of_the_arguments() {
    let (desk, sets) = (Desk::new(), mixtures(&[3; 3], 8, 1).sets);
    // Enough to be classified in several batches.
    let sets = Vec::from_iter((0..1100).map(|index| &sets[(8 + 5 * index) % 9]));
    let paths = Vec::from_iter(sets.iter().map(|set| format!("data/{}/{}.npy", set.label, set.name)));
    let (model, line) = (desk.model(), format!("classify model.cone {}", paths.join(" ")));
    let (objects, text) = (desk.json(&line), desk.text(&line));
    assert_eq!((objects.len(), text.lines().count()), (sets.len(), sets.len()));
    for ((set, path), (object, line)) in sets.iter().zip(&paths).zip(objects.iter().zip(text.lines())) {
        let found = model.classify(&set.frames).unwrap();
        let scores = json!({ "a": found.scores[0], "b": found.scores[1], "c": found.scores[2] });
        let expected = json!({ "set": path, "label": set.label, "score": found.score(), "scores": scores, "confidence": found.confidence, "accepted": true });
        assert_eq!(object.to_string(), expected.to_string());
        assert_eq!(
            line,
            format!("{path}  {}  {:.3}  confidence {:.3}", set.label, found.score(), found.confidence)
        );
    }
}

#[test]
fn a_set_that_is_not_accepted_keeps_its_best_guess() {
    let desk = Desk::new();
    desk.model().with_threshold(9.0).unwrap().save(desk.path("model.cone")).unwrap();
    let found = &desk.json("classify model.cone data/b/b0.npy")[0];
    assert_eq!((&found["label"], &found["accepted"]), (&json!("b"), &json!(false)));
    assert!(desk.text("classify model.cone data/b/b0.npy").contains("not accepted"));
}

/// Writes `odd/`, with these labels, and `0.npy`, `1.npy`, … of each, and trains on it.
fn train_with_labels(desk: &Desk, labels: &[&str]) -> String {
    let mut data = mixtures(&vec![1; labels.len()], 8, 1);
    for (index, (set, &label)) in data.sets.iter_mut().zip(labels).enumerate() {
        set.label = label.into();
        write_npy(desk.path(&format!("{index}.npy")), set.frames.rows()).unwrap();
    }
    desk.put_sets("odd", &data);
    desk.text("train odd -o model.cone");
    (0..labels.len()).fold("classify model.cone".into(), |line, index| format!("{line} {index}.npy"))
}

#[test]
#[cfg(target_os = "linux")]
fn labels_come_back_exactly_as_given() {
    let labels = [
        "007",
        "7",
        "1.0",
        "null",
        "a  b",
        "A",
        "a",
        "\"\\",
        "é",
        "q\u{301}",
        "猫",
        "שלום",
        "x\n\t\u{1b}[2J",
    ];
    let desk = Desk::new();
    let found = desk.json(&train_with_labels(&desk, &labels));
    assert_eq!(Vec::from_iter(found.iter().map(|line| line["label"].as_str().unwrap())), labels);
    assert!(labels.iter().all(|label| found[0]["scores"][label].is_number()));
}

#[test]
#[cfg(target_os = "linux")]
fn tables_align_any_script_and_escape_control_characters() {
    let desk = Desk::new();
    let text = desk.text(&train_with_labels(&desk, &["猫猫", "q\u{301}", "a\n\u{1b}", "\u{202e}"]));
    let starts =
        Vec::from_iter(text.lines().map(|line| &line[..line.len() - "0.000  confidence 0.000".len()]));
    assert_eq!(
        starts,
        ["0.npy  猫猫       ", "1.npy  q\u{301}          ", r"2.npy  a\n\u{1b}  ", r"3.npy  \u{202e}   "]
    );
    for output in
        [desk.run("inspect model.cone"), desk.run("eval odd --test odd"), desk.run("inspect \u{1b}")]
    {
        assert!(![output.stdout, output.stderr].concat().contains(&0x1b));
    }
}

#[test]
fn eval_gives_the_accuracy_its_spread_and_the_confusion() {
    let (desk, mut test) = (Desk::new(), mixtures(&[2, 1, 1], 8, 2));
    test.sets[0].label = "c".into();
    desk.put_sets("test", &test);
    let [found] = &desk.json("eval data --test test")[..] else { panic!("not one line") };
    assert_eq!((&found["accuracy"], &found["spread"]), (&json!(0.75), &json!(0.0)));
    assert_eq!(found["labels"], json!(["a", "b", "c"]));
    assert_eq!(found["confusion"], json!([[1, 0, 0], [0, 1, 0], [1, 0, 1]]));
    assert!(desk.text("eval data --test test").contains("75.0%"));

    let found = &desk.json("eval data --train-per-class 1 --repeats 4 --method fast-wcmcm --rank 3")[0];
    assert_eq!(
        (&found["accuracy"], &found["confusion"]),
        (&json!(1.0), &json!([[8, 0, 0], [0, 8, 0], [0, 0, 8]]))
    );
}

#[test]
fn inspect_gives_the_method_the_labels_and_the_exact_memory() {
    let desk = Desk::new();
    let bytes = fs::read(desk.path("model.cone")).unwrap();
    let expected = json!({
        "method": "auto",
        "labels": ["a", "b", "c"],
        "features": FEATURES,
        "dimensions": desk.model().header().views[0].dimensions(),
        "flash_bytes": bytes.len(),
        "scratch_bytes": conekit_core::scratch_bytes::<f32>(&bytes),
    });
    let (found, text) = (&desk.json("inspect model.cone")[0], desk.text("inspect model.cone"));
    keys(&expected).into_iter().for_each(|key| assert_eq!(found[key], expected[key], "{key}"));
    assert!(text.contains("a, b, c") && text.contains(&expected["scratch_bytes"].to_string()), "{text}");
}

#[test]
fn the_demo_classifies_its_shapes_and_can_save_them() {
    let desk = Desk::new();
    let text = desk.text("demo --save shapes");
    let accuracy = desk.json("eval shapes/train --test shapes/test")[0]["accuracy"].as_f64().unwrap();
    assert!(accuracy > 0.9 && text.contains(&format!("Accuracy: {:.1}%", 100.0 * accuracy)), "{text}");
}

#[test]
fn each_commands_help_has_an_example_that_parses() {
    let desk = Desk::new();
    let help = desk.text("--help");
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let commands =
        Vec::from_iter(listed.map_while(|line| line.split_whitespace().next()).filter(|&it| it != "help"));
    assert!(commands.len() >= 8, "{help}");
    for command in commands {
        let help = desk.text(&format!("{command} --help"));
        let examples = Vec::from_iter(help.lines().filter_map(|line| line.strip_prefix("  conekit ")));
        assert!(!examples.is_empty() && examples.iter().all(|line| line.starts_with(command)), "{help}");
        // The options before `--help` are checked, and nothing is run.
        examples.iter().for_each(|line| drop(desk.text(&format!("{line} --help"))));
    }
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs `script` from util-linux"]
fn progress_shows_on_a_terminal_and_nowhere_else() {
    let (desk, line) = (Desk::new(), "eval data --train-per-class 2 --repeats 20");
    let terminal = desk.shell(&format!("TERM=xterm script -qec '\"$CONEKIT\" {line}' /dev/null"));
    assert!(String::from_utf8_lossy(&terminal.stdout).contains("evaluating"), "{terminal:?}");
    assert!(!desk.text(line).contains("evaluating"));
}
