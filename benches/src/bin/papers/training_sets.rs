//! Accuracy against the number of training sets: the first paper's section 6.2 and Table 1.

use conekit::{Result, Split};
use conekit_benches::data::open;

use crate::table::{accuracies, head, lead, percent, row};
use crate::{PER_CLASS, per_class};

const SETS: [usize; 5] = [1, 2, 3, 4, 5];
const REPEATS: usize = 10;
/// The paper says that the first of each pair of [`PER_CLASS`] beats the second.
const CLAIMS: [(usize, usize); 3] = [(2, 0), (3, 1), (3, 2)];

pub fn run() -> Result<()> {
    let names = PER_CLASS.map(|(method, _)| format!("`{}`", method.name()));
    for name in ["eth80-resnet18", "eth80-gray"] {
        let data = open(name)?;
        head(name, SETS);
        let mut rows = Vec::new();
        for ((method, input_cone), name) in PER_CLASS.into_iter().zip(&names) {
            let cell =
                |sets| accuracies(&per_class(method, input_cone), &Split::random(&data, sets, REPEATS, 0)?);
            let cells = SETS.into_iter().map(cell).collect::<Result<Vec<_>>>()?;
            row(name, cells.iter().map(|shares| percent(shares)));
            rows.push(cells);
        }
        for (new, old) in CLAIMS {
            let leads = rows[new].iter().zip(&rows[old]).map(|(new, old)| lead(new, old));
            row(format!("{} − {}", names[new], names[old]), leads);
        }
    }
    Ok(())
}
