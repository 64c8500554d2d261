//! Everything that decides a model, given its training sets; and each named method's defaults.

use conekit_core::model::{Comparison, Header, InputCone, Learning, Method, Readout, SoftSpan};

use super::examples::Examples;
use super::{Cones, Trainer};

/// The space in which cones are compared.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Space {
    /// The features', or their principal axes.
    Plain,
    /// That, whitened by the scatter within sets.
    Whitened,
    /// The generalized difference subspace, without this many leading directions.
    Difference(usize),
    /// The discriminant space of the gaps between all classes at once (eq. 9-12).
    ClassGaps,
    /// The discriminant space of the gaps between pairs of cones (eq. 13-18).
    PairGaps { weighted: bool },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Recipe {
    /// The model's settings. Fitting fills in what depends on the sets.
    pub header: Header,
    /// How references are built.
    pub reference_cone: InputCone,
    /// The most references. Each class has at least one.
    pub references: usize,
    pub space: Space,
    /// The most principal axes to work in.
    pub axes: usize,
    /// The most dimensions to keep of a discriminant space, if not the default.
    pub dimensions: Option<usize>,
    /// Whether angles get their weights by kernel alignment.
    pub aligned: bool,
}

/// Past these, sets share reference cones, so that a model's size and speed level off.
const NEAREST_REFERENCES: usize = 1024;
const KERNEL_REFERENCES: usize = 512;
/// A kernel read-out grows as the square of the classes.
pub(super) const KERNEL_CLASSES: usize = 2048;
/// More dimensions than these cost time and gain no accuracy.
pub(super) const DISCRIMINANT_DIMENSIONS: usize = 128;
const WHITENED_AXES: usize = 256;

pub(super) fn has_kernel(method: Method) -> bool {
    matches!(method, Method::Auto | Method::Gk | Method::Dgk)
}

pub(super) fn comparison(method: Method, options: &Trainer) -> Comparison {
    use Method::*;
    match method {
        Msm | Cmsm | Dgk => Comparison::Spans,
        Gk if options.angles.is_some() => Comparison::Spans,
        Auto | Gk => Comparison::SoftSpans,
        _ => Comparison::Cones,
    }
}

impl Recipe {
    /// The recipe of a method, with the trainer's options in place of its defaults.
    pub fn of(method: Method, options: &Trainer, examples: &Examples) -> Self {
        use Method::*;
        let (kernel, comparison) = (has_kernel(method), comparison(method, options));
        let usual_cones = if matches!(method, Msm | Cmsm | Mcm | Cmcm) { Cones::Class } else { Cones::Set };
        let per_class = options.cones.unwrap_or(usual_cones) == Cones::Class;
        let usual_rank = || match method {
            Auto => 16,
            // A span that fills the space says nothing, and each cone angle uses up two dimensions.
            _ => (examples.varying_features() / 3).clamp(1, if per_class { 20 } else { 10 }),
        };
        let rank = options.rank.or(options.input_rank.filter(|_| kernel)).unwrap_or_else(usual_rank);
        let input_rank = options.input_rank.unwrap_or(if kernel { rank } else { rank.min(10) });
        let input_cone = options.input_cone.unwrap_or_default();
        let header = Header {
            method: options.method,
            input_cone,
            comparison,
            readout: if kernel { Readout::Ridge } else { Readout::Nearest },
            standardised: method == Auto,
            features: examples.features(),
            pool: 1,
            input_rank,
            rank,
            angles: options.angles.or((method == Dgk).then_some(rank)).unwrap_or(0).min(rank.min(input_rank)),
            shortlist: options.shortlist.unwrap_or(if method == FastWcmcm { 5 } else { 0 }),
            starts: 1,
            // A standardised front finds its own lift.
            lift: if method == Auto { 1.0 } else { 0.0 },
            soft_span: SoftSpan::default(),
            learning: Learning {
                ridge: if kernel { 0.03 } else { 0.0 },
                explained: 0,
                likeness: 1.0,
                enrolled_gain: 1.0,
            },
            threshold: f32::NEG_INFINITY,
            ..Header::default()
        };
        let space = match method {
            Auto => Space::Whitened,
            Cmsm => Space::Difference((rank / 2).min(5)),
            Cmcm if per_class => Space::ClassGaps,
            Cmcm | Ecmcm => Space::PairGaps { weighted: false },
            Wcmcm | FastWcmcm => Space::PairGaps { weighted: true },
            _ => Space::Plain,
        };
        let discriminant = !matches!(space, Space::Plain | Space::Whitened);
        let usual_axes = if space == Space::Whitened { WHITENED_AXES } else { usize::MAX };
        Self {
            header,
            reference_cone: match comparison {
                _ if kernel => input_cone,
                Comparison::Spans => InputCone::Pca,
                _ if examples.is_signed() => InputCone::Stream,
                _ => InputCone::Nmf,
            },
            references: match (kernel, per_class) {
                (true, _) => KERNEL_REFERENCES.max(2 * examples.labels.len()),
                (false, true) => 0,
                (false, false) => NEAREST_REFERENCES.max(4 * examples.labels.len()),
            },
            space,
            axes: options.dimensions.filter(|_| !discriminant).unwrap_or(usual_axes),
            dimensions: options.dimensions.filter(|_| discriminant),
            aligned: method == Dgk,
        }
    }

    pub fn is_kernel(&self) -> bool {
        self.header.readout != Readout::Nearest
    }

    /// How many of `all` axes a difference subspace keeps.
    pub fn kept_axes(&self, all: usize, dropped: usize) -> usize {
        self.dimensions.unwrap_or(all.saturating_sub(dropped)).clamp(1, all)
    }

    /// The header of the largest model that this recipe can make of the examples.
    pub fn largest(&self, examples: &Examples) -> Header {
        let (classes, lifted) = (examples.labels.len(), self.header.lifted());
        let cones = self.references.clamp(classes, examples.list.len());
        let own = examples.list.iter().map(|example| example.set.frames.count().min(self.header.rank));
        let pooled = !self.is_kernel() && cones < examples.list.len();
        let rank = if pooled { self.header.rank } else { own.clone().max().unwrap_or(1) };
        let generators = if pooled { rank * cones } else { own.sum() };
        let projection = match self.space {
            Space::Plain if self.axes >= lifted => 0,
            Space::Whitened if self.axes >= lifted => lifted,
            Space::Plain | Space::Whitened => self.axes.min(generators),
            Space::Difference(dropped) => self.kept_axes(self.axes.min(generators).min(lifted), dropped),
            _ => self.dimensions.unwrap_or(DISCRIMINANT_DIMENSIONS).min(self.axes).min(generators),
        };
        Header {
            classes,
            rank: if self.header.readout == Readout::Folded { self.header.rank } else { rank },
            label_bytes: examples.labels.iter().map(|label| label.len()).sum(),
            references: if self.header.readout == Readout::Folded { 0 } else { cones },
            projection: projection.min(lifted),
            learning: Learning {
                explained: super::ridge::most_explained(&self.header, classes),
                ..self.header.learning
            },
            ..self.header
        }
    }
}
