//! The most accurate recipe that fits a device's flash and RAM.
//!
//! Every way to shrink is listed, a rough merit draws up a shortlist, and held-out sets decide.

use conekit_core::model::{Comparison, Header, Readout, SoftSpan};

use super::examples::Examples;
use super::recipe::Recipe;
use super::trial::Trial;
use crate::{Error, Result};

const RANKS: [usize; 10] = [1, 2, 3, 4, 6, 8, 9, 10, 12, 16];
/// How many of the best by merit are tried, of each read-out.
const SHORTLIST: usize = 12;
/// Past this a folded read-out is slower to fit than references are.
const FOLDED_AXES: usize = 64;
/// A folded span cannot bend, and does better softer.
const FOLDED_SOFTNESS: f32 = 0.02;

/// The most bytes of flash and of scratch.
#[derive(Clone, Copy, Debug)]
pub(super) struct Budget {
    pub size: usize,
    pub scratch: usize,
}

impl Budget {
    pub fn allows(self, recipe: &Recipe, examples: &Examples) -> bool {
        let header = recipe.largest(examples);
        header.file_bytes() <= self.size && header.scratch_bytes::<f32>(0) <= self.scratch
    }

    /// `fixed_rank` keeps the ranks as they are.
    pub fn shrink(self, full: &Recipe, fixed_rank: bool, examples: &Examples) -> Result<Recipe> {
        let smaller = smaller(full, fixed_rank, examples);
        let mut fitting: Vec<_> =
            smaller.iter().filter_map(|recipe| self.fill(*recipe, full, examples)).collect();
        fitting.sort_by(|a, b| merit(b, examples).total_cmp(&merit(a, examples)));
        let mut shortlist: Vec<Recipe> = Vec::new();
        for recipe in fitting {
            let peers = shortlist.iter().filter(|other| other.header.readout == recipe.header.readout);
            if peers.count() < SHORTLIST
                && !shortlist.iter().any(|other| other.largest(examples) == recipe.largest(examples))
            {
                shortlist.push(recipe);
            }
        }
        // Squared error separates close recipes far better than a count of misses, where scores aim at 0 and 1.
        let loss =
            |trial: &Trial| if full.is_kernel() { trial.squared_error() } else { trial.misses() as f64 };
        let trials = Trial::run_each(&shortlist, examples)?;
        let best = shortlist.into_iter().zip(trials).min_by(|a, b| loss(&a.1).total_cmp(&loss(&b.1)));
        best.map(|(recipe, _)| recipe).ok_or_else(|| self.refusal(&smaller, examples))
    }

    /// The recipe with as many references, or folded axes, as fit.
    fn fill(self, least: Recipe, full: &Recipe, examples: &Examples) -> Option<Recipe> {
        let folded = least.header.readout == Readout::Folded;
        let grown = |size: usize| {
            if folded { Recipe { axes: size, ..least } } else { Recipe { references: size, ..least } }
        };
        let sizes: Vec<_> =
            if folded { least.axes..=full.axes.min(FOLDED_AXES) } else { 0..=full.references }.collect();
        let fitting = sizes.partition_point(|&size| self.allows(&grown(size), examples));
        sizes.get(fitting.checked_sub(1)?).map(|&size| grown(size))
    }

    fn refusal(self, recipes: &[Recipe], examples: &Examples) -> Error {
        let costs = || {
            recipes
                .iter()
                .map(|recipe| recipe.largest(examples))
                .map(|header| (header.file_bytes(), header.scratch_bytes::<f32>(0)))
        };
        let smallest = costs().filter(|&(_, scratch)| scratch <= self.scratch).map(|(size, _)| size).min();
        Error::invalid(match smallest {
            Some(size) => {
                format!("no model fits in {} bytes; the smallest possible takes {size} bytes", self.size)
            }
            None => {
                let least = costs().map(|(_, scratch)| scratch).min().unwrap_or(0);
                format!(
                    "no model runs in {} bytes of scratch; the smallest possible needs {least} bytes",
                    self.scratch
                )
            }
        })
    }
}

/// Every compact variant of a recipe, with the fewest references or folded axes.
fn smaller(full: &Recipe, fixed_rank: bool, examples: &Examples) -> Vec<Recipe> {
    let Header { features, rank, input_rank, .. } = full.header;
    // 1, 2, 3, 4, 6, 8, 12, 16 and so on.
    let steps = || [1].into_iter().chain((0..24).flat_map(|power| [2 << power, 3 << power]));
    let pools = steps().take_while(|&pool| pool == 1 || features / pool >= 4);
    let ranks = || RANKS.into_iter().filter(|&lower| lower < rank && !fixed_rank).chain([rank]);
    let mut recipes = Vec::new();
    for (pool, rank) in pools.flat_map(|pool| ranks().map(move |rank| (pool, rank))) {
        let input_rank = if fixed_rank { input_rank } else { input_rank.min(rank) };
        let angles = full.header.angles.min(rank).min(input_rank);
        let header = Header { compact: true, pool, rank, input_rank, angles, ..full.header };
        let recipe = Recipe { header, references: 0, ..*full };
        let most = recipe.largest(examples).dimensions();
        recipes.extend(
            steps()
                .skip(1)
                .take_while(|&axes| axes < most)
                .chain([full.axes])
                .map(|axes| Recipe { axes, ..recipe }),
        );
        if header.comparison == Comparison::SoftSpans {
            let SoftSpan { softness, .. } = header.soft_span;
            let softness = if softness > 0.0 { softness.max(FOLDED_SOFTNESS) } else { 0.0 };
            let header = Header {
                readout: Readout::Folded,
                soft_span: SoftSpan { softness, ..SoftSpan::default() },
                ..header
            };
            recipes.push(Recipe { header, axes: full.axes.min(2), ..*full });
        }
    }
    recipes
}

/// A rough guess at the share of accuracy that a recipe keeps: each resource has diminishing returns.
fn merit(recipe: &Recipe, examples: &Examples) -> f64 {
    let header = recipe.largest(examples);
    let share = |have: usize, half: f64| have as f64 / (have as f64 + half);
    let references = if header.readout == Readout::Folded { examples.list.len() } else { header.references };
    // A straight span needs dimensions beyond its rank to say anything.
    let crowded = header.soft_span.bend == 0.0 && header.dimensions() < 2 * header.rank;
    share(header.rank, 1.5)
        * share(header.dimensions(), 8.0)
        * share(header.pooled(), 8.0)
        * share(references, 0.5 * header.classes as f64)
        * if crowded { 0.5 } else { 1.0 }
}
