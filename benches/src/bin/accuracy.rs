//! Prints every method's accuracy on the benchmarks, as a Markdown table. Arguments pick rows by name.

use conekit::{Evaluation, Method, Result, Split, Trainer};
use conekit_benches::data::{eth_arcs, eth_splits, myo, open};

fn main() -> Result<()> {
    let (gray, resnet, myo) = (open("eth80-gray")?, open("eth80-resnet18")?, myo()?);
    let (few, full, spoken) = (open("fsdd/few")?, open("fsdd/train")?, open("fsdd/test")?);
    let (one_side, other_sides) =
        (eth_arcs(&gray, std::slice::from_ref(&(25..31))), eth_arcs(&gray, &[31..36, 36..41]));
    let benchmarks = [
        ("eth-gray-1", eth_splits(&gray, 1)?),
        ("eth-gray-5", eth_splits(&gray, 5)?),
        ("eth-resnet-5", eth_splits(&resnet, 5)?),
        ("fsdd-few", vec![Split::new(&few, &spoken)]),
        ("fsdd-full", vec![Split::new(&full, &spoken)]),
        ("myo", myo.iter().map(|(train, test)| Split::new(train, test)).collect()),
        ("eth-arc", vec![Split::new(&one_side, &other_sides)]),
    ];
    let mut rows: Vec<_> =
        Method::ALL.iter().map(|&method| (method.name(), Trainer::new().method(method))).collect();
    rows.insert(1, ("auto-16KiB", Trainer::new().max_size(16 * 1024)));
    let wanted: Vec<_> = std::env::args().skip(1).collect();
    rows.retain(|(name, _)| wanted.is_empty() || wanted.iter().any(|wanted| wanted == name));

    println!("| Method | {} |", benchmarks.each_ref().map(|(name, _)| *name).join(" | "));
    println!("|---|{}", "--:|".repeat(benchmarks.len()));
    for (name, trainer) in rows {
        print!("| `{name}` |");
        for (_, splits) in &benchmarks {
            print!(" {:.1} |", 100.0 * Evaluation::run(&trainer, splits, || {})?.accuracy());
        }
        println!();
    }
    Ok(())
}
