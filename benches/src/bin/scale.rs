//! Time and memory on synthetic sets, as one size at a time moves away from a base case.
//!
//! Each row runs in a process of its own, so that the peak of memory is its own. That is read on Linux only.

use std::process::Command;
use std::time::Instant;

use conekit::synthetic::mixtures;
use conekit::{Method, Result, Trainer};
use conekit_benches::quickest;

#[derive(Clone, Copy)]
struct Case {
    method: Method,
    features: usize,
    classes: usize,
    sets_a_class: usize,
    frames: usize,
    rank: usize,
}

fn cases() -> Vec<Case> {
    let base = |method| Case { method, features: 121, classes: 10, sets_a_class: 5, frames: 40, rank: 10 };
    let mut cases: Vec<_> = Method::ALL.iter().copied().map(base).collect();
    for base in [Method::Auto, Method::FastWcmcm].map(base) {
        cases.extend([3, 409, 4096].map(|features| Case { features, ..base }));
        cases.extend([2, 100, 1000].map(|classes| Case { classes, ..base }));
        cases.extend([270, 2700].map(|sets_a_class| Case { sets_a_class, ..base }));
        cases.push(Case { frames: 1, ..base });
        cases.extend([10_000, 100_000].map(|frames| Case { frames, classes: 2, sets_a_class: 3, ..base }));
        cases.extend([1, 50].map(|rank| Case { rank, frames: 100, ..base }));
    }
    // The shape of the first paper's Table 4: 282 references and 10 angles.
    let table_4 = |method| Case { features: 2048, classes: 47, sets_a_class: 6, frames: 100, ..base(method) };
    cases.extend([Method::Wcmcm, Method::FastWcmcm].map(table_4));
    cases
}

fn main() -> Result<()> {
    if let Some(row) = std::env::args().nth(1).and_then(|row| row.parse::<usize>().ok()) {
        return measure(cases()[row]);
    }
    println!(
        "| Method | Features | Classes | Sets | Frames | Rank | Train, s | Peak, MB | Model, KB | Classify, µs |"
    );
    println!("|---|{}", "--:|".repeat(9));
    for row in 0..cases().len() {
        assert!(Command::new(std::env::current_exe()?).arg(row.to_string()).status()?.success());
    }
    Ok(())
}

fn measure(Case { method, features, classes, sets_a_class, frames, rank }: Case) -> Result<()> {
    let data = mixtures(features, &vec![sets_a_class; classes], frames, 1);
    let start = Instant::now();
    let model = Trainer::new().method(method).rank(rank).fit(&data)?;
    let (training, peak) = (start.elapsed().as_secs_f64(), peak_megabytes().unwrap_or(f64::NAN));
    let unseen = mixtures(features, &[1], frames, 2).sets.remove(0).frames;
    let (classifying, found) = quickest(0.1, || model.classify(&unseen));
    found?;
    println!(
        "| `{}` | {features} | {classes} | {} | {frames} | {rank} | {training:.3} | {peak:.0} | {} | {:.0} |",
        method.name(),
        data.sets.len(),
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
