//! Time and memory on synthetic data, as one size at a time moves away from a base case.
//!
//! Each row runs in a process of its own, so that the peak of memory is its own. That is read on Linux only.
//! Arguments pick rows by their kind.

use std::f32::consts::PI;
use std::process::Command;
use std::time::Instant;

use conekit::synthetic::mixtures;
use conekit::{Dataset, Length, Matrix, Method, Result, Set, Trainer};
use conekit_benches::quickest;
use fastrand::Rng;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// Sets of frames in any order.
    Frames(Method),
    Signal,
    Sound,
    /// Long takes, which are cut into windows of 128 rows.
    States,
    /// Signals that a model of two other classes enrols.
    Enrolled,
}

#[derive(Clone, Copy)]
struct Case {
    kind: Kind,
    features: usize,
    classes: usize,
    sets: usize,
    frames: usize,
}

impl Case {
    fn name(self) -> &'static str {
        match self.kind {
            Kind::Frames(method) => method.name(),
            Kind::Signal if self.classes == 1 => "one class",
            Kind::Signal => "signal",
            Kind::Sound => "sound",
            Kind::States => "states",
            Kind::Enrolled => "enrolment",
        }
    }

    fn with_classes(self, classes: usize) -> Self {
        Self { classes, sets: 5 * classes, ..self }
    }

    /// Returns `sets` sets, which take the classes in turn.
    fn data(self, sets: usize, seed: u64) -> Dataset {
        if let Kind::Frames(_) = self.kind {
            let counts = (0..self.classes).map(|class| (sets + self.classes - 1 - class) / self.classes);
            return mixtures(self.features, &Vec::from_iter(counts), self.frames, seed);
        }
        let mut random = Rng::with_seed(seed);
        let data: Dataset = (0..sets).map(|set| self.waves(set % self.classes, &mut random)).collect();
        if self.kind == Kind::Sound { data.as_sound(8000) } else { data }
    }

    /// Returns a take in which each channel has a tone and a slow swing of its class's own, under some noise.
    fn waves(self, class: usize, random: &mut Rng) -> Set {
        let (mut own, pace) = (Rng::with_seed(class as u64), 0.97 + 0.06 * random.f32());
        let settings = Matrix::from_fn(self.features, 3, |_, _| own.f32());
        let sample = |row: usize, channel: usize| {
            let (settings, share) = (settings.row(channel), row as f32 / self.frames as f32);
            let swing = (PI * (share * (1.0 + 5.0 * settings[0]) + 2.0 * settings[1])).sin();
            let tone = ((row % 4096) as f32 * pace * (0.1 + 2.0 * settings[2])).sin();
            0.2 * (swing + 0.5 * tone * (1.0 + swing) + 0.3 * random.f32())
        };
        Set::new(class.to_string(), Matrix::from_fn(self.frames, self.features, sample))
    }
}

fn cases() -> Vec<Case> {
    let signal = Case { kind: Kind::Signal, features: 3, classes: 10, sets: 50, frames: 100 };
    let mut cases = vec![signal];
    cases.extend([1, 32].map(|features| Case { features, ..signal }));
    cases.extend([2, 100, 1000].map(|classes| signal.with_classes(classes)));
    cases.extend([5000, 50_000].map(|sets| Case { sets, ..signal }));
    cases.extend([5, 100_000, 1_000_000].map(|frames| Case { frames, ..signal.with_classes(2) }));
    cases.extend([10, 5000, 50_000].map(|sets| Case { classes: 1, sets, ..signal }));
    cases.extend([10, 100, 1000].map(|classes| Case {
        kind: Kind::Enrolled,
        classes,
        sets: classes,
        ..signal
    }));
    cases.extend([1000, 10_000, 100_000].map(|frames| Case { kind: Kind::States, frames, ..signal }));
    let sound = Case { kind: Kind::Sound, features: 1, frames: 4000, ..signal };
    cases.extend([10, 100, 1000].map(|classes| sound.with_classes(classes)));
    cases.extend([500, 5000].map(|sets| Case { sets, ..sound }));
    cases.extend([100_000, 1_000_000].map(|frames| Case { frames, ..sound.with_classes(2) }));
    let frames = |method| Case { kind: Kind::Frames(method), features: 121, frames: 40, ..signal };
    for base in [Method::Auto, Method::FastWcmcm].map(frames) {
        cases.extend([10, 100, 1000].map(|classes| base.with_classes(classes)));
        cases.extend([2700, 27_000].map(|sets| Case { sets, ..base }));
        cases.push(Case { features: 4096, ..base });
    }
    // The shape of the first paper's Table 4: 282 references and 10 angles.
    let table_4 = |method| Case { features: 2048, classes: 47, sets: 282, frames: 100, ..frames(method) };
    cases.extend([Method::Wcmcm, Method::FastWcmcm].map(table_4));
    cases
}

fn main() -> Result<()> {
    let wanted: Vec<_> = std::env::args().skip(1).collect();
    if let Some(row) = wanted.first().and_then(|row| row.parse::<usize>().ok()) {
        return measure(cases()[row]);
    }
    println!(
        "| Kind | Features | Classes | Sets | Frames | Train, s | Peak, MB | Model, KB | Classify, µs |"
    );
    println!("|---|{}", "--:|".repeat(8));
    for (row, case) in cases().into_iter().enumerate() {
        if wanted.is_empty() || wanted.iter().any(|name| name == case.name()) {
            assert!(Command::new(std::env::current_exe()?).arg(row.to_string()).status()?.success());
        }
    }
    Ok(())
}

fn measure(case: Case) -> Result<()> {
    let Case { kind, features, classes, sets, frames } = case;
    let data = case.data(sets, 1);
    let start = Instant::now();
    let model = match kind {
        Kind::Frames(method) => Trainer::new().method(method).fit(&data)?,
        Kind::States => Trainer::new().window(Length::Rows(128)).fit(&data)?,
        Kind::Signal | Kind::Sound => Trainer::new().fit(&data)?,
        Kind::Enrolled => {
            let mut model = Trainer::new().fit(&case.with_classes(2).data(10, 3))?;
            model.enrol_all(&data)?;
            model
        }
    };
    let (training, peak) = (start.elapsed().as_secs_f64(), peak_megabytes().unwrap_or(f64::NAN));
    let unseen = case.data(1, 2).sets.remove(0).frames;
    let (classifying, found) = quickest(0.1, || model.classify(&unseen));
    found?;
    println!(
        "| {} | {features} | {classes} | {sets} | {frames} | {training:.3} | {peak:.0} | {} | {:.0} |",
        case.name(),
        model.as_bytes().len().div_ceil(1000),
        classifying * 1e6
    );
    Ok(())
}

fn peak_megabytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes: f64 = status.split("VmHWM:").nth(1)?.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes * 1024.0 / 1e6)
}
