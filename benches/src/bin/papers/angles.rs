//! Accuracy against the number of angles: the first paper's section 6.1 and Figure 4.

use conekit::{InputCone, Result, Split};
use conekit_benches::data::{eth_splits, open};

use crate::table::{head, lead, percent, row};
use crate::{PER_CLASS, per_class};

const COUNTS: [usize; 10] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];

pub fn run() -> Result<()> {
    let eth = open("eth80-gray")?;
    let splits = eth_splits(&eth, 1)?;
    for (title, way) in [("Inputs by PCA or NMF", None), ("Inputs streamed", Some(InputCone::Stream))] {
        head(title, COUNTS);
        let mut curves = Vec::new();
        for (method, papers_way) in PER_CLASS {
            let trainer = per_class(method, way.unwrap_or(papers_way));
            let curve = |split: &Split| split.accuracy_by_angles(&trainer, &split.fit(&trainer)?, &COUNTS);
            let by_split = splits.iter().map(curve).collect::<Result<Vec<_>>>()?;
            let by_count = COUNTS.map(|count| Vec::from_iter(by_split.iter().map(|curve| curve[count - 1])));
            row(format!("`{}`", method.name()), by_count.iter().map(|shares| percent(shares)));
            curves.push(by_count);
        }
        row("`cmcm` − `cmsm`", curves[3].iter().zip(&curves[1]).map(|(cones, spans)| lead(cones, spans)));
    }
    Ok(())
}
