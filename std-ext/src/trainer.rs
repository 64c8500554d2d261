//! The trainer that callers configure and run.

use conekit_core::spec::{InputCone, Method};

use crate::frontend::sound::framed;
use crate::select::{self, Candidate};
use crate::train::calibrate::Trained;
use crate::train::examples::Examples;
use crate::train::gating;
use crate::train::options::{Cones, Options, Order};
use crate::train::windows::{self, Length, Windows};
use crate::{Dataset, Model, Preprocessing, Result, Set};

/// Trains models. With no option set, it finds the best classifier that it can.
///
/// The result does not depend on the order of the sets or on the number of threads.
///
/// ```
/// use conekit::{Trainer, synthetic::lit_shapes};
///
/// let model = Trainer::new().max_size(16 * 1024).fit(&lit_shapes(5, 1))?;
/// let unseen = &lit_shapes(1, 2).sets[0];
/// assert_eq!(model.classify(&unseen.frames)?.label, unseen.label);
/// # Ok::<(), conekit::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Trainer(Options);

macro_rules! options {
    ($($(#[$doc:meta])* $name:ident: $type:ty,)*) => {$(
        $(#[$doc])*
        #[must_use]
        pub fn $name(self, $name: impl Into<Option<$type>>) -> Self {
            Self(Options { $name: $name.into(), ..self.0 })
        }
    )*};
}

impl Trainer {
    /// Returns a trainer with every option at its default.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the method, which is [`Method::Auto`] by default.
    #[must_use]
    pub fn method(self, method: Method) -> Self {
        Self(Options { method, ..self.0 })
    }

    /// Sets whether a named method's ranks come from the first paper's grid search.
    #[must_use]
    pub fn search(self, search: bool) -> Self {
        Self(Options { search, ..self.0 })
    }

    options! {
            /// Sets the most generators in a reference cone.
            rank: usize,
            /// Sets the most generators in the cone of a set that is classified.
            input_rank: usize,
            /// Sets how a set that is classified becomes a cone; streamed by default.
            input_cone: InputCone,
            /// Sets how many of the first angles count; all by default.
            angles: usize,
            /// Sets the most dimensions of the space in which cones are compared.
            dimensions: usize,
            /// Sets how many references, the nearest by subspace similarity, get cone angles.
            shortlist: usize,
            /// Sets whether a reference stands for a class or a set.
            cones: Cones,
            /// Sets whether the order of frames counts. By default it may, for frames of up to 32 values.
            order: Order,
            /// Sets the most bytes that the model may take.
            max_size: usize,
            /// Sets the most bytes of scratch that the model may need in `f32`: in a detector, if it has a window.
            max_scratch: usize,
            /// Sets the share of known sets to accept; 0.95 by default. At 1 nothing is rejected.
            acceptance: f64,
    /// Sets the length of the windows that recordings are cut into, for a model of states. There are none by default.
    window: Length,
        }

    /// Trains a model.
    ///
    /// It fails with a [`TrainError`](crate::TrainError) if the options contradict each other, the sets cannot
    /// be learnt from, or no model meets the limits.
    pub fn fit(&self, data: &Dataset) -> Result<Model> {
        self.fit_sets(&data.sets, data)
    }

    /// Trains a model, and says what was chosen and what to expect of it. It fails as [`fit`](Self::fit) does.
    pub fn train(&self, data: &Dataset) -> Result<Trained> {
        self.train_sets(&data.sets, data, true)
    }

    /// Refuses options that are out of range or that the method has no use for, as training would.
    pub fn check(&self) -> Result<()> {
        self.0.check()
    }

    /// Trains on some sets that were read as those of `source` were.
    pub(crate) fn fit_sets<'a>(
        &self,
        sets: impl IntoIterator<Item = &'a Set>,
        source: &Dataset,
    ) -> Result<Model> {
        // A model that accepts everything needs no held-out sets.
        Ok(self.train_sets(sets, source, self.0.acceptance != Some(1.0))?.model)
    }

    fn train_windows<'a>(
        &self,
        sets: impl IntoIterator<Item = &'a Set>,
        source: &Dataset,
        length: Length,
    ) -> Result<Trained> {
        let window = windows::layout(length, source)?;
        let Windows { sets, has_groups } =
            windows::cut(&Vec::from_iter(sets), source, &window, self.0.has_kernel())?;
        let examples = Examples { window: Some(window), ..Examples::new(&sets, source)? };
        let Candidate { model, held_out } = select::best(&self.0, &examples, true)?;
        let window = windows::smoothed(window, &model, &examples)?;
        let model = model.changed(|spec| spec.window = Some(window))?;
        let trained = Trained::new(&model, &held_out, &examples, &self.0)?;
        Ok(Trained { groups: trained.groups.filter(|_| has_groups), ..trained })
    }

    fn train_sets<'a>(
        &self,
        sets: impl IntoIterator<Item = &'a Set>,
        source: &Dataset,
        validate: bool,
    ) -> Result<Trained> {
        self.check()?;
        if let Some(length) = self.0.window {
            return self.train_windows(sets, source, length);
        }
        let sets = framed(sets, source.preprocessing)?;
        let are_takes = !matches!(source.preprocessing, Preprocessing::Image { .. });
        let examples = Examples { are_takes, ..Examples::new(sets.iter().map(AsRef::as_ref), source)? };
        let Candidate { model, held_out } = select::best(&self.0, &examples, validate)?;
        let gating = are_takes.then(|| gating::fit(&model, &examples));
        Trained::new(&model.changed(|spec| spec.gating = gating)?, &held_out, &examples, &self.0)
    }
}
