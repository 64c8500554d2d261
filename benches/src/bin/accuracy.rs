//! Prints every method's accuracy on the benchmarks, as a Markdown table. Arguments pick rows by name.

use conekit::{Evaluation, Method, Result, Split, Trainer};
use conekit_benches::data::{eth_arcs, eth_splits, myo, open};

const BENCHMARKS: [&str; 7] =
    ["eth-gray-1", "eth-gray-5", "eth-resnet-5", "fsdd-few", "fsdd-full", "myo", "eth-arc"];

fn main() -> Result<()> {
    let mut rows: Vec<_> =
        Method::ALL.iter().map(|&method| (method.name(), Trainer::new().method(method))).collect();
    rows.insert(1, ("auto-16KiB", Trainer::new().max_size(16 * 1024)));
    let wanted: Vec<_> = std::env::args().skip(1).collect();
    rows.retain(|(name, _)| wanted.is_empty() || wanted.iter().any(|wanted| wanted == name));

    println!("| Method | {} |", BENCHMARKS.join(" | "));
    println!("|---|{}", "--:|".repeat(BENCHMARKS.len()));
    for (name, trainer) in rows {
        print!("| `{name}` |");
        for benchmark in BENCHMARKS {
            print!(" {:.1} |", accuracy(&trainer, benchmark)?);
        }
        println!();
    }
    Ok(())
}

/// The mean over a benchmark's splits, in percent.
fn accuracy(trainer: &Trainer, benchmark: &str) -> Result<f64> {
    let trainer = &trainer.clone().acceptance(1.0);
    let of = |splits: &[Split]| Ok(100.0 * Evaluation::run(trainer, splits, || {})?.accuracy());
    match benchmark {
        "eth-gray-1" => of(&eth_splits(&open("eth80-gray")?, 1)?),
        "eth-gray-5" => of(&eth_splits(&open("eth80-gray")?, 5)?),
        "eth-resnet-5" => of(&eth_splits(&open("eth80-resnet18")?, 5)?),
        "fsdd-few" => of(&[Split::new(&open("fsdd/few")?, &open("fsdd/test")?)]),
        "fsdd-full" => of(&[Split::new(&open("fsdd/train")?, &open("fsdd/test")?)]),
        "myo" => of(&Vec::from_iter(myo()?.iter().map(|(train, test)| Split::new(train, test)))),
        "eth-arc" => {
            let eth = open("eth80-gray")?;
            let one_side = eth_arcs(&eth, std::slice::from_ref(&(25..31)));
            of(&[Split::new(&one_side, &eth_arcs(&eth, &[31..36, 36..41]))])
        }
        _ => unreachable!("{benchmark} is not a benchmark"),
    }
}

#[test]
#[ignore = "needs the shared data"]
fn the_default_meets_every_floor() {
    for (benchmark, floor) in BENCHMARKS.into_iter().zip([77.0, 94.0, 98.0, 94.0, 99.3, 99.0, 76.0]) {
        let found = accuracy(&Trainer::new(), benchmark).unwrap();
        assert!(found >= floor, "{benchmark}: {found}");
    }
}

#[test]
#[ignore = "needs the shared data"]
fn sixteen_kibibytes_are_enough_for_spoken_digits() {
    for (benchmark, floor) in [("fsdd-few", 93.0), ("fsdd-full", 98.7)] {
        let found = accuracy(&Trainer::new().max_size(16 * 1024), benchmark).unwrap();
        assert!(found >= floor, "{benchmark}: {found}");
    }
}

#[test]
#[ignore = "needs the shared data"]
fn the_shortlist_costs_wcmcm_next_to_nothing() {
    let eth = open("eth80-gray").unwrap();
    let splits = Split::random(&eth, 5, 10, 0).unwrap();
    let [fast, full] = [Method::FastWcmcm, Method::Wcmcm].map(|method| {
        Evaluation::run(&Trainer::new().method(method).rank(10).acceptance(1.0), &splits, || {})
            .unwrap()
            .accuracy()
    });
    assert!(fast >= 0.9 && (fast - full).abs() <= 0.01, "{fast} against {full}");
}
