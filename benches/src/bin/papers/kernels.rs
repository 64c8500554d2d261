//! Equal against learnt weights on the partial Grassmann kernels: the second paper's Table 1.

use conekit::{InputCone, Method, Result, Split, Trainer};
use conekit_benches::data::{eth_splits, open};

use crate::table::{accuracies, head, lead, percent, row};

/// The paper does not give the dimension of its subspaces.
const RANKS: [usize; 3] = [5, 10, 20];

pub fn run() -> Result<()> {
    let (gray, resnet) = (open("eth80-gray")?, open("eth80-resnet18")?);
    let (few, spoken) = (open("fsdd/few")?, open("fsdd/test")?);
    let benchmarks = [
        ("eth-gray-5", eth_splits(&gray, 5)?),
        ("eth-resnet-5", eth_splits(&resnet, 5)?),
        ("fsdd-few", vec![Split::new(&few, &spoken)]),
    ];
    head("Data", ["Rank", "`gk`", "`dgk`", "`dgk` − `gk`"]);
    for (name, splits) in &benchmarks {
        for rank in RANKS {
            let trainer = |method| Trainer::new().method(method).rank(rank).input_cone(InputCone::Pca);
            let (equal, learnt) =
                (accuracies(&trainer(Method::Gk), splits)?, accuracies(&trainer(Method::Dgk), splits)?);
            row(name, [rank.to_string(), percent(&equal), percent(&learnt), lead(&learnt, &equal)]);
        }
    }
    Ok(())
}
