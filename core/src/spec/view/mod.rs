//! A view: one way in which a set becomes a cone and is compared.

mod comparison;
mod cone;
mod front_end;

use core::fmt;
use core::ops::Deref;

pub use comparison::{Comparison, SoftSpan};
pub use cone::{ClassSpans, Cone, Range, Space};
pub use front_end::{FrontEnd, MAX_CHANNELS, Normalisation};

use super::{InputCone, MAX_RANK, MAX_VIEWS, Settings, within};

/// One way in which a set becomes a cone and is compared.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// What is measured on the frames.
    pub front_end: FrontEnd,
    /// How those measures are brought to one scale.
    pub normalisation: Normalisation,
    /// How they are gathered into a cone.
    pub cone: Cone,
    /// What training saw of such cones, if the decision checks it.
    pub range: Option<Range>,
    /// The span of each class, if confidence heeds it. Only the first view's counts.
    pub class_spans: Option<ClassSpans>,
    /// Where cones are compared.
    pub space: Space,
    /// How they are compared.
    pub comparison: Comparison,
    /// The most generators in a reference. A timed cone stores two rows more than it has generators.
    pub reference_rank: usize,
    /// This view's share of the similarity. The weights of a model's views sum to 1.
    pub weight: f32,
}

impl View {
    /// Returns the view that streams frames as they are into `rank` generators, and compares their spans.
    pub const fn plain(features: usize, rank: usize) -> Self {
        Self {
            front_end: FrontEnd::AsGiven { features, pool: 1 },
            normalisation: Normalisation::NONE,
            cone: Cone::Orderless { way: InputCone::Stream, rank },
            range: None,
            class_spans: None,
            space: Space::Own,
            comparison: Comparison::Spans { angles: None },
            reference_rank: rank,
            weight: 1.0,
        }
    }

    /// Returns whether the view's cone is timed, so that the order of frames matters.
    pub const fn is_timed(&self) -> bool {
        matches!(self.cone, Cone::Timed { .. })
    }

    /// Returns the number of dimensions in which the cone is built.
    #[inline(always)]
    pub const fn cone_dimensions(&self) -> usize {
        self.front_end.outputs().saturating_add(self.normalisation.lift.is_some() as usize)
    }

    /// Returns the number of dimensions in which cones are compared.
    #[inline(always)]
    pub const fn dimensions(&self) -> usize {
        match self.space {
            Space::Own => self.cone_dimensions(),
            Space::Projected { dimensions } => dimensions,
            Space::Timed { axes } => axes.saturating_add(2),
        }
    }

    /// Returns the number of values that a folded read-out weighs: the upper triangle of a soft span, or
    /// the entries of a dictionary.
    #[inline(always)]
    pub const fn folded_length(&self) -> usize {
        match self.comparison {
            Comparison::Bumps { entries, .. } => entries,
            _ => self.dimensions().saturating_mul(self.dimensions().saturating_add(1)) / 2,
        }
    }

    /// Reads the section that starts a view. Those that follow it change the plain view's settings.
    pub(crate) const fn decode(section: &Settings, features: usize) -> Option<Self> {
        match (&section.tag, section.words()) {
            (b"VIEW", &[weight, rank]) => {
                Some(Self { weight: f32::from_bits(weight), ..Self::plain(features, rank as usize) })
            }
            _ => None,
        }
    }

    /// Takes on the settings of a section, and says whether it was one of a view's.
    pub(crate) const fn adopt(&mut self, section: &Settings) -> bool {
        if let Some(front_end) = FrontEnd::decode(section, self.front_end.inputs()) {
            self.front_end = front_end;
        } else if let Some(normalisation) = Normalisation::decode(section) {
            self.normalisation = normalisation;
        } else if let Some(cone) = Cone::decode(section) {
            self.cone = cone;
        } else if let Some(range) = Range::decode(section) {
            self.range = Some(range);
        } else if let Some(spans) = ClassSpans::decode(section) {
            self.class_spans = Some(spans);
        } else if let Some(space) = Space::decode(section) {
            self.space = space;
        } else if let Some(comparison) = Comparison::decode(section) {
            self.comparison = comparison;
        } else {
            return false;
        }
        true
    }

    pub(crate) fn encode(&self) -> impl Iterator<Item = Settings> {
        let sections = [
            Some(Settings::new(b"VIEW", [self.weight.to_bits(), self.reference_rank as u32])),
            self.front_end.encode(),
            self.normalisation.encode(),
            Some(self.cone.encode()),
            self.range.map(Range::encode),
            self.class_spans.map(ClassSpans::encode),
            self.space.encode(),
            Some(self.comparison.encode()),
        ];
        sections.into_iter().flatten()
    }

    pub(super) const fn is_valid(&self) -> bool {
        let range_suits = match self.range {
            Some(range) => range.is_valid() && self.normalisation.lift.is_some(),
            None => true,
        };
        let parts_suit = match (self.front_end.generators(), self.cone, self.space, self.comparison) {
            (Some(generators), Cone::Timed { rank }, Space::Timed { axes }, Comparison::Bumps { .. }) => {
                rank == generators
                    && self.reference_rank == rank + 2
                    && within(axes, 1, self.cone_dimensions())
                    && axes <= super::MAX_TIMED_AXES
                    && matches!(self.normalisation, Normalisation { standardised: false, lift: None, .. })
            }
            (Some(_), ..)
            | (_, Cone::Timed { .. }, ..)
            | (.., Space::Timed { .. }, _)
            | (.., Comparison::Bumps { .. }) => false,
            _ => within(self.dimensions(), 1, self.cone_dimensions()),
        };
        range_suits
            && !matches!(self.class_spans, Some(spans) if self.is_timed() || !spans.is_valid())
            && self.front_end.is_valid()
            && parts_suit
            && self.normalisation.is_valid()
            && self.comparison.is_valid()
            && within(self.cone.rank(), 1, MAX_RANK)
            && within(self.reference_rank, 1, MAX_RANK)
            && matches!(self.weight, 0.0..=1.0)
    }
}

/// A model's views: a list of up to [`MAX_VIEWS`], which dereferences to a slice.
#[derive(Clone, Copy)]
pub struct Views {
    slots: [View; MAX_VIEWS],
    count: usize,
}

impl Views {
    /// The empty list.
    pub const EMPTY: Self = Self { slots: [View::plain(0, 0); MAX_VIEWS], count: 0 };

    /// Appends a view, and says whether there was room for it.
    pub const fn push(&mut self, view: View) -> bool {
        let has_room = self.count < MAX_VIEWS;
        if has_room {
            self.slots[self.count] = view;
            self.count += 1;
        }
        has_room
    }

    /// Returns the views.
    pub const fn as_slice(&self) -> &[View] {
        self.slots.split_at(if self.count < MAX_VIEWS { self.count } else { MAX_VIEWS }).0
    }

    /// Returns the views, to change.
    pub const fn as_mut_slice(&mut self) -> &mut [View] {
        self.slots.split_at_mut(if self.count < MAX_VIEWS { self.count } else { MAX_VIEWS }).0
    }
}

/// Collects the first [`MAX_VIEWS`].
impl FromIterator<View> for Views {
    fn from_iter<I: IntoIterator<Item = View>>(views: I) -> Self {
        let mut list = Self::EMPTY;
        views.into_iter().all(|view| list.push(view));
        list
    }
}

impl Deref for Views {
    type Target = [View];

    fn deref(&self) -> &[View] {
        self.as_slice()
    }
}

impl PartialEq for Views {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl fmt::Debug for Views {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
