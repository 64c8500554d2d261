//! Everything that decides a model, given its training sets; and each named method's defaults.

use conekit_core::spec::{
    Comparison, Cone, Decision, FrontEnd, InputCone, Learning, Method, ModelSpec, Normalisation, Precision,
    Range, Readout, SoftSpan, Space, View,
};

use super::examples::Examples;
use super::options::{Cones, Options};
use crate::methods::whiten::SMOOTHING;

/// Past these, sets share reference cones, so that a model's size and speed level off.
const NEAREST_REFERENCES: usize = 1024;
const KERNEL_REFERENCES: usize = 512;
/// A kernel read-out grows as the square of the classes.
pub(crate) const KERNEL_CLASSES: usize = 2048;
/// More dimensions than these cost time, and gained no accuracy on images or spoken digits.
pub(super) const DISCRIMINANT_DIMENSIONS: usize = 128;
const WHITENED_AXES: usize = 256;
/// The ridge λ of a kernel read-out, whose kernel is 1 between a set and itself. From 0.01 to 0.1 did as well.
const RIDGE: f32 = 0.03;

/// How the space in which a view compares cones is learnt.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Projection {
    /// The features' own space, or their principal axes.
    Plain,
    /// Principal axes, whitened by the scatter within sets and within classes.
    Whitened,
    /// Means of neighbouring features, whitened in the same way.
    Smoothed,
    /// The generalized difference subspace, without this many leading directions.
    Difference(usize),
    /// The discriminant space of the gaps between all classes at once (eq. 9-12).
    ClassGaps,
    /// The discriminant space of the gaps between pairs of cones (eq. 13-18).
    PairGaps { weighted: bool },
}

/// How one view is fitted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ViewRecipe {
    /// The view's settings. Fitting fills in those that depend on the sets.
    pub view: View,
    /// How references are built.
    pub reference_cone: InputCone,
    pub projection: Projection,
    /// The most principal axes to work in.
    pub axes: usize,
    /// The most dimensions to keep of a discriminant space, if not the default.
    pub dimensions: Option<usize>,
}

/// How a model is fitted.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Recipe {
    pub method: Method,
    pub precision: Precision,
    pub views: Vec<ViewRecipe>,
    /// The read-out, with the most references that it may have. Each class has at least one.
    pub readout: Readout,
}

impl Recipe {
    /// Returns the recipe of the options' method, with each option that is set in place of its default.
    pub fn of(options: &Options, examples: &Examples) -> Self {
        use Method::*;
        let (method, kernel, classes) =
            (options.method_to_run(), options.has_kernel(), examples.labels.len());
        let usual_cones = if matches!(method, Msm | Cmsm | Mcm | Cmcm) { Cones::Class } else { Cones::Set };
        let per_class = options.cones.unwrap_or(usual_cones) == Cones::Class;
        let varying = examples.columns.deviations.iter().filter(|&&deviation| deviation > 0.0).count();
        // A span that fills the space says nothing, and each cone angle uses up two dimensions.
        let usual_rank =
            if method == Auto { 16 } else { (varying / 3).clamp(1, if per_class { 20 } else { 10 }) };
        let rank = options.rank.or(options.input_rank.filter(|_| kernel)).unwrap_or(usual_rank);
        let input_rank = options.input_rank.unwrap_or(if kernel { rank } else { rank.min(10) });
        let way = options.input_cone.unwrap_or_default();
        let angles =
            options.angles.or((method == Dgk).then_some(rank)).map(|angles| angles.min(rank).min(input_rank));
        let shortlist = options.shortlist.or((method == FastWcmcm).then_some(5));
        let comparison = match method {
            _ if options.has_cone_angles() => Comparison::Cones { angles, shortlist, starts: 1 },
            Auto | Gk if angles.is_none() => Comparison::SoftSpans(SoftSpan::default()),
            _ => Comparison::Spans { angles },
        };
        let mut view = View {
            cone: Cone::Orderless { way, rank: input_rank },
            comparison,
            ..View::plain(examples.features(), rank)
        };
        if method == Auto {
            // Fitting finds the lift and the least spread.
            view.normalisation = Normalisation { standardised: true, weighted: false, lift: Some(1.0) };
            view.range = Some(Range { least_spread: 0.0 });
        }
        let projection = match method {
            Auto => Projection::Whitened,
            Cmsm => Projection::Difference((rank / 2).min(5)),
            Cmcm if per_class => Projection::ClassGaps,
            Cmcm | Ecmcm => Projection::PairGaps { weighted: false },
            Wcmcm | FastWcmcm => Projection::PairGaps { weighted: true },
            _ => Projection::Plain,
        };
        let discriminant = !matches!(projection, Projection::Plain | Projection::Whitened);
        let usual_axes = if projection == Projection::Whitened { WHITENED_AXES } else { usize::MAX };
        let view = ViewRecipe {
            view,
            reference_cone: match comparison {
                _ if kernel => way,
                Comparison::Spans { .. } => InputCone::Pca,
                _ if examples.is_signed() => InputCone::Stream,
                _ => InputCone::Nmf,
            },
            projection,
            axes: options.dimensions.filter(|_| !discriminant).unwrap_or(usual_axes),
            dimensions: options.dimensions.filter(|_| discriminant),
        };
        let readout = match (kernel, per_class) {
            (true, _) => Readout::Ridge { references: KERNEL_REFERENCES.max(2 * classes) },
            (false, true) => Readout::Nearest { references: classes },
            (false, false) => Readout::Nearest { references: NEAREST_REFERENCES.max(4 * classes) },
        };
        Self { method: options.method, precision: Precision::Float, views: vec![view], readout }
    }

    /// Returns the spec of a model that has these views, and `references` of them unless it is folded.
    pub fn spec(
        &self,
        examples: &Examples,
        views: impl Iterator<Item = View>,
        references: usize,
    ) -> ModelSpec {
        let readout = with_references(self.readout, references);
        let ridge = if readout.is_kernel() { RIDGE } else { 0.0 };
        let learning = Learning { ridge, ..Learning::NONE };
        ModelSpec { views: views.collect(), readout, learning, ..examples.spec(self.method, self.precision) }
    }

    /// Returns how many directions are stored for enrolment. They would otherwise grow as the classes squared.
    pub fn most_explained(&self, classes: usize) -> usize {
        // Where angles have weights, enrolled examples are compared by another kernel.
        if !self.readout.is_kernel() || matches!(self.views[0].view.comparison, Comparison::Spans { .. }) {
            return 0;
        }
        most_explained(classes, self.precision)
    }
}

/// Returns how many directions a kernel read-out stores for enrolment, which would otherwise be one a class.
pub(crate) fn most_explained(classes: usize, precision: Precision) -> usize {
    classes.min(if precision == Precision::Quantized { 12 } else { 64 })
}

/// Returns the same kind of read-out with another number of references.
pub(crate) fn with_references(readout: Readout, references: usize) -> Readout {
    match readout {
        Readout::Nearest { .. } => Readout::Nearest { references },
        Readout::Ridge { .. } => Readout::Ridge { references },
        other => other,
    }
}

impl ViewRecipe {
    /// Has the view sum each run of `pool` features. Those of a table lose their units first.
    pub fn pool(&mut self, pool: usize, examples: &Examples) {
        let View { front_end, normalisation, .. } = &mut self.view;
        *front_end = FrontEnd::AsGiven { features: examples.features(), pool };
        normalisation.weighted = normalisation.standardised && pool > 1 && !examples.share_unit;
    }

    /// Returns how many of `all` axes a difference subspace keeps.
    pub fn kept_axes(&self, all: usize, dropped: usize) -> usize {
        self.dimensions.unwrap_or(all.saturating_sub(dropped)).clamp(1, all)
    }
}

/// Bounds the models that recipes make of some sets.
pub(crate) struct Sizer<'a> {
    pub examples: &'a Examples<'a>,
    /// For each rank from 0, the generators of all sets together.
    generators: Vec<usize>,
    pub longest_set: usize,
}

impl<'a> Sizer<'a> {
    pub fn new(examples: &'a Examples<'a>) -> Self {
        let lengths = || examples.list.iter().map(|example| example.set.frames.count());
        let generators = |rank: usize| lengths().map(|length| length.min(rank)).sum();
        let generators = (0..=conekit_core::spec::MAX_RANK).map(generators).collect();
        Self { examples, generators, longest_set: lengths().max().unwrap_or(1) }
    }

    /// Returns the spec of the largest model that a recipe can make.
    pub fn largest(&self, recipe: &Recipe) -> ModelSpec {
        let (classes, sets) = (self.examples.labels.len(), self.examples.list.len());
        let cones = recipe.readout.references().clamp(classes, sets);
        let pooled = !recipe.readout.is_kernel() && cones < sets;
        let view = |recipe_of_view: &ViewRecipe| {
            let ViewRecipe { view, axes, .. } = *recipe_of_view;
            let (rank, lifted) = (view.reference_rank, view.cone_dimensions());
            let generators = if pooled { rank * cones } else { self.generators[rank] };
            let dimensions = match recipe_of_view.projection {
                Projection::Plain if axes >= lifted => None,
                Projection::Whitened if axes >= lifted => Some(lifted),
                Projection::Smoothed => Some(view.front_end.outputs().div_ceil(SMOOTHING) + 1),
                Projection::Plain | Projection::Whitened => Some(axes.min(generators)),
                Projection::Difference(dropped) => {
                    Some(recipe_of_view.kept_axes(axes.min(generators).min(lifted), dropped))
                }
                _ => Some(
                    recipe_of_view.dimensions.unwrap_or(DISCRIMINANT_DIMENSIONS).min(axes).min(generators),
                ),
            };
            View {
                space: dimensions
                    .map_or(Space::Own, |dimensions| Space::Projected { dimensions: dimensions.min(lifted) }),
                reference_rank: if pooled || recipe.readout == Readout::Folded {
                    rank
                } else {
                    rank.min(self.longest_set)
                },
                ..view
            }
        };
        let mut spec = recipe.spec(self.examples, recipe.views.iter().map(view), cones);
        spec.learning.explained = recipe.most_explained(classes);
        ModelSpec { decision: Decision::InRange, ..spec }
    }
}
