//! Fast against full wCMCM: the first paper's Tables 3 to 5.

use conekit::{Method, Result, Split, Trainer};
use conekit_benches::data::{eth_splits, open};
use conekit_benches::quickest;

use crate::table::{accuracies, head, lead, percent, row};

/// How many test sets are timed.
const TIMED: usize = 20;

pub fn run() -> Result<()> {
    let (gray, resnet) = (open("eth80-gray")?, open("eth80-resnet18")?);
    let (few, full, spoken) = (open("fsdd/few")?, open("fsdd/train")?, open("fsdd/test")?);
    // The paper times 282 references: six videos of each of 47 people.
    let many = Split::random(&full, 28, 3, 0)?;
    let many = many.into_iter().map(|split| Split { test: spoken.sets.iter().collect(), ..split });
    let benchmarks = [
        ("eth-gray-5", eth_splits(&gray, 5)?),
        ("eth-resnet-5", eth_splits(&resnet, 5)?),
        ("fsdd-few", vec![Split::new(&few, &spoken)]),
        ("fsdd, 28 sets a digit", many.collect()),
    ];
    head(
        "Data",
        ["References", "`wcmcm`", "`fast-wcmcm`", "Fast − full", "Full, ms", "Fast, ms", "Speed-up"],
    );
    let [full, fast] =
        [Method::Wcmcm, Method::FastWcmcm].map(|method| Trainer::new().method(method).rank(10));
    for (name, splits) in benchmarks {
        let (full_shares, fast_shares) = (accuracies(&full, &splits)?, accuracies(&fast, &splits)?);
        let (full_time, fast_time) = (milliseconds(&full, &splits[0])?, milliseconds(&fast, &splits[0])?);
        let cells = [
            splits[0].train.len().to_string(),
            percent(&full_shares),
            percent(&fast_shares),
            lead(&fast_shares, &full_shares),
            format!("{full_time:.2}"),
            format!("{fast_time:.2}"),
            format!("{:.1}×", full_time / fast_time),
        ];
        row(name, cells);
    }
    Ok(())
}

/// The median time to classify a set, from its frames, on one thread.
fn milliseconds(trainer: &Trainer, split: &Split) -> Result<f64> {
    let model = split.fit(trainer)?;
    let times = split.test.iter().step_by(split.test.len().div_ceil(TIMED)).map(|set| {
        let (seconds, prediction) = quickest(0.1, || model.classify(&set.frames));
        prediction.map(|_| 1e3 * seconds)
    });
    let mut times = times.collect::<Result<Vec<_>>>()?;
    times.sort_by(f64::total_cmp);
    Ok(times[times.len() / 2])
}
