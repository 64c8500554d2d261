//! The most accurate recipe that fits a device's flash and RAM.
//!
//! Every way to shrink is listed, a rough merit draws up a shortlist, and held-out sets decide.

use std::mem::discriminant;

use conekit_core::spec::{Comparison, Cone, Method, Precision, Readout, SoftSpan};

use super::cross_validation::best;
use crate::Result;
use crate::train::calibrate::HeldOut;
use crate::train::examples::Examples;
use crate::train::options::Options;
use crate::train::recipe::{Recipe, Sizer, ViewRecipe, with_references};

const RANKS: [usize; 10] = [1, 2, 3, 4, 6, 8, 9, 10, 12, 16];
/// How many of the best by merit are tried, of each read-out.
const SHORTLIST: usize = 12;
/// Past this a folded read-out is slower to fit than references are.
const FOLDED_AXES: usize = 64;
/// A folded span cannot bend, and did better this soft on spoken digits.
const FOLDED_SOFTNESS: f32 = 0.02;

/// A ridge read-out is costly from one part in this many of the flash. Then `auto` tries a nearest one too.
const COSTLY: usize = 8;

/// The most bytes of flash and of scratch.
pub(super) struct Budget<'a> {
    options: &'a Options,
    fixed_rank: bool,
    sizer: Sizer<'a>,
}

impl<'a> Budget<'a> {
    pub fn new(options: &'a Options, examples: &'a Examples<'a>) -> Self {
        Self {
            options,
            fixed_rank: options.rank.or(options.input_rank).is_some(),
            sizer: Sizer::new(examples),
        }
    }

    /// Returns the recipe itself if it fits, and otherwise its best smaller form.
    pub fn meet(&self, full: Recipe) -> Result<Recipe> {
        if self.allows(&full) {
            return Ok(full);
        }
        let smaller = self.smaller(&full);
        let fitting: Vec<_> = smaller.iter().filter_map(|recipe| self.fill(recipe, &full)).collect();
        let keeps_ridge = !self.is_ridge_costly() && fitting.iter().any(|recipe| recipe.readout.is_kernel());
        let fitting = fitting.into_iter().filter(|recipe| recipe.readout.is_kernel() || !keeps_ridge);
        let mut fitting: Vec<_> =
            fitting.map(|recipe| (self.merit(&recipe), self.sizer.largest(&recipe), recipe)).collect();
        fitting.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (mut shortlist, mut specs) = (Vec::<Recipe>::new(), Vec::new());
        for (_, spec, recipe) in fitting {
            let peers = shortlist
                .iter()
                .filter(|other| discriminant(&other.readout) == discriminant(&recipe.readout));
            if peers.count() < SHORTLIST && !specs.contains(&spec) {
                shortlist.push(recipe);
                specs.push(spec);
            }
        }
        // Squared error separates close recipes far better than a count of misses, where scores aim at 0 and 1.
        let (kernels, nearest) = shortlist.into_iter().partition(|recipe| recipe.readout.is_kernel());
        let examples = self.sizer.examples;
        let finalists =
            [best(kernels, examples, HeldOut::squared_error)?, best(nearest, examples, HeldOut::error_rate)?];
        let mut finalists: Vec<_> = finalists.into_iter().flatten().collect();
        finalists.sort_by(|a, b| self.merit(b).total_cmp(&self.merit(a)));
        best(finalists, examples, HeldOut::error_rate)?.ok_or_else(|| {
            self.options.refusal(smaller.iter().map(|recipe| self.sizer.largest(recipe))).into()
        })
    }

    /// Whether a ridge read-out, which grows as the square of the classes, would crowd the references out.
    fn is_ridge_costly(&self) -> bool {
        self.options.max_size.is_some_and(|bytes| COSTLY * self.sizer.examples.labels.len().pow(2) > bytes)
    }

    fn allows(&self, recipe: &Recipe) -> bool {
        self.options.allows(&self.sizer.largest(recipe))
    }

    /// Returns the recipe with as many references, or folded axes, as fit.
    fn fill(&self, least: &Recipe, full: &Recipe) -> Option<Recipe> {
        let (view, folded) = (least.views[0], least.readout == Readout::Folded);
        let grown = |size: usize| match folded {
            true => Recipe { views: vec![ViewRecipe { axes: size, ..view }], ..*least },
            false => Recipe { readout: with_references(least.readout, size), ..least.clone() },
        };
        let sizes: Vec<_> = match folded {
            true => view.axes..=full.views[0].axes.min(FOLDED_AXES),
            false => least.readout.references()..=full.readout.references(),
        }
        .collect();
        let fitting = sizes.partition_point(|&size| self.allows(&grown(size)));
        sizes.get(fitting.checked_sub(1)?).map(|&size| grown(size))
    }

    /// Returns every quantized variant of a recipe's first view, with the fewest references or folded axes.
    fn smaller(&self, full: &Recipe) -> Vec<Recipe> {
        let (first, examples) = (full.views[0], self.sizer.examples);
        let (features, full_rank) = (examples.features(), first.view.reference_rank);
        let Cone::Orderless { way, rank: input_rank } = first.view.cone else { return Vec::new() };
        // 1, 2, 3, 4, 6, 8, 12, 16 and so on.
        let steps = || [1].into_iter().chain((0..24).flat_map(|power| [2 << power, 3 << power]));
        let pools = steps().take_while(|&pool| pool == 1 || features / pool >= 4);
        let ranks =
            || RANKS.into_iter().filter(|&lower| lower < full_rank && !self.fixed_rank).chain([full_rank]);
        let recipe =
            |view, readout| Recipe { precision: Precision::Quantized, views: vec![view], readout, ..*full };
        let mut recipes = Vec::new();
        for (pool, rank) in pools.flat_map(|pool| ranks().map(move |rank| (pool, rank))) {
            let (mut small, input_rank) =
                (first, if self.fixed_rank { input_rank } else { input_rank.min(rank) });
            small.pool(pool, examples);
            small.view.class_spans = None;
            small.view.cone = Cone::Orderless { way, rank: input_rank };
            (small.view.reference_rank, small.view.weight) = (rank, 1.0);
            if let Comparison::Spans { angles } | Comparison::Cones { angles, .. } =
                &mut small.view.comparison
            {
                *angles = angles.map(|angles| angles.min(rank).min(input_rank));
            }
            let fewest = with_references(full.readout, examples.labels.len());
            let most = self.sizer.largest(&recipe(small, fewest)).views[0].dimensions();
            let axes = steps().skip(1).take_while(|&axes| axes < most).chain([first.axes]);
            recipes.extend(axes.clone().map(|axes| recipe(ViewRecipe { axes, ..small }, fewest)));
            if let Comparison::SoftSpans(SoftSpan { softness, .. }) = small.view.comparison {
                let softness = if softness > 0.0 { softness.max(FOLDED_SOFTNESS) } else { 0.0 };
                small.view.comparison = Comparison::SoftSpans(SoftSpan { softness, ..SoftSpan::default() });
                if full.method == Method::Auto && full.readout.is_kernel() {
                    let nearest = Readout::Nearest { references: examples.labels.len() };
                    recipes.extend(axes.map(|axes| recipe(ViewRecipe { axes, ..small }, nearest)));
                }
                // A few dimensions cost less as they are than a projection to two.
                let all =
                    Some(small.view.cone_dimensions()).filter(|&all| all <= first.axes.min(FOLDED_AXES));
                let axes = [first.axes.min(2)].into_iter().chain(all);
                recipes.extend(axes.map(|axes| recipe(ViewRecipe { axes, ..small }, Readout::Folded)));
            }
        }
        recipes
    }

    /// Guesses at the share of accuracy that a recipe keeps: each resource has diminishing returns.
    ///
    /// The halfway points are rough, as they only draw up the shortlist.
    fn merit(&self, recipe: &Recipe) -> f64 {
        let spec = self.sizer.largest(recipe);
        let (view, share) = (&spec.views[0], |have: usize, half: f64| have as f64 / (have as f64 + half));
        let references = match spec.readout {
            Readout::Folded => self.sizer.examples.list.len(),
            readout => readout.references(),
        };
        // A straight span needs dimensions beyond its rank to say anything.
        let is_bent = matches!(view.comparison, Comparison::SoftSpans(kernel) if kernel.bend > 0.0);
        let crowded = !is_bent && view.dimensions() < 2 * view.reference_rank;
        share(view.reference_rank.min(self.sizer.longest_set), 1.5)
            * share(view.dimensions(), 8.0)
            * share(view.front_end.outputs(), 8.0)
            * share(references, 0.5 * spec.classes as f64)
            * if crowded { 0.5 } else { 1.0 }
    }
}
