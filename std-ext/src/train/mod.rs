//! Training: from labelled sets to model bytes.

mod auto;
mod blueprint;
mod budget;
mod enrolment;
mod examples;
mod fit;
mod material;
mod recipe;
mod ridge;
mod search;
mod standardise;
mod trained;
mod trial;
mod whiten;

use conekit_core::model::{Comparison, InputCone, MAX_RANK, Method};
pub use trained::Trained;

use self::budget::Budget;
use self::examples::Examples;
use self::material::Material;
use self::recipe::{KERNEL_CLASSES, Recipe, comparison, has_kernel};
use self::trial::Trial;
use crate::{Dataset, Error, Model, Preprocessing, Result, Set};

/// What a reference cone stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cones {
    /// All of a class's sets.
    Class,
    /// One set.
    Set,
}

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
pub struct Trainer {
    method: Method,
    rank: Option<usize>,
    input_rank: Option<usize>,
    input_cone: Option<InputCone>,
    angles: Option<usize>,
    dimensions: Option<usize>,
    shortlist: Option<usize>,
    cones: Option<Cones>,
    search: bool,
    max_size: Option<usize>,
    max_scratch: Option<usize>,
    acceptance: Option<f64>,
}

macro_rules! options {
    ($($(#[$doc:meta])* $name:ident: $type:ty,)*) => {$(
        $(#[$doc])*
        #[must_use]
        pub fn $name(self, $name: impl Into<Option<$type>>) -> Self {
            Self { $name: $name.into(), ..self }
        }
    )*};
}

impl Trainer {
    /// A trainer with every option at its default.
    pub fn new() -> Self {
        Self::default()
    }

    /// The method; [`Method::Auto`] by default.
    #[must_use]
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Whether a named method's ranks come from the first paper's grid search.
    #[must_use]
    pub fn search(self, search: bool) -> Self {
        Self { search, ..self }
    }

    options! {
        /// The most generators in a reference cone.
        rank: usize,
        /// The most generators in the cone of a set that is classified.
        input_rank: usize,
        /// How a set that is classified becomes a cone; streamed by default.
        input_cone: InputCone,
        /// How many of the first angles count; all by default.
        angles: usize,
        /// The most dimensions of the space in which cones are compared.
        dimensions: usize,
        /// How many references, the nearest by subspace similarity, get cone angles.
        shortlist: usize,
        /// Whether a reference stands for a class or a set.
        cones: Cones,
        /// The most bytes that the model may take.
        max_size: usize,
        /// The most bytes of scratch that it may need in `f32`.
        max_scratch: usize,
        /// The share of known sets to accept; 0.95 by default. At 1 nothing is rejected.
        acceptance: f64,
    }

    /// Trains a model.
    pub fn fit(&self, data: &Dataset) -> Result<Model> {
        Ok(self.train(data)?.model)
    }

    /// Trains a model, and says what was chosen and what to expect of it.
    pub fn train(&self, data: &Dataset) -> Result<Trained> {
        let examples = Examples::new(&data.sets)?;
        let recipe = self.choose(&examples, data.preprocessing)?;
        let material = Material::new(&examples, &recipe)?;
        let (model, (trial, gain)) = rayon::join(
            || fit::fit(&recipe, &material, &examples.all()),
            || rayon::join(|| Trial::run(&recipe, &material), || enrolment::gain(&recipe, &material)),
        );
        Trained::new(&model?, &trial?, self.acceptance.unwrap_or(0.95), gain?)
    }

    /// Trains a model that accepts everything, which spares the calibration.
    pub(crate) fn fit_uncalibrated<'a>(
        &self,
        sets: impl IntoIterator<Item = &'a Set>,
        preprocessing: Preprocessing,
    ) -> Result<Model> {
        let examples = Examples::new(sets)?;
        let recipe = self.choose(&examples, preprocessing)?;
        fit::fit(&recipe, &Material::new(&examples, &recipe)?, &examples.all())
    }

    fn choose(&self, examples: &Examples, preprocessing: Preprocessing) -> Result<Recipe> {
        self.check()?;
        let budget = Budget {
            size: self.max_size.unwrap_or(usize::MAX),
            scratch: self.max_scratch.unwrap_or(usize::MAX),
        };
        let mut recipe = match self.method {
            Method::Auto => auto::choose(self, budget, examples)?,
            named => Recipe::of(named, self, examples),
        };
        if recipe.is_kernel() && examples.labels.len() > KERNEL_CLASSES {
            return Err(Error::invalid(format!(
                "the method {} takes at most {KERNEL_CLASSES} classes, not {}; auto takes more",
                self.method.name(),
                examples.labels.len()
            )));
        }
        if self.search {
            recipe = search::search(recipe, self, examples)?;
        }
        if !budget.allows(&recipe, examples) {
            recipe = budget.shrink(&recipe, self.rank.or(self.input_rank).is_some(), examples)?;
        }
        recipe.header.preprocessing = preprocessing;
        Ok(recipe)
    }

    /// Refuses options that are out of range or that the method has no use for, as training would.
    pub fn check(&self) -> Result<()> {
        let counts = [
            ("the rank", self.rank, MAX_RANK),
            ("the input rank", self.input_rank, MAX_RANK),
            ("the number of angles", self.angles, MAX_RANK),
            ("the number of dimensions", self.dimensions, u32::MAX as usize),
            ("the length of the shortlist", self.shortlist, u32::MAX as usize),
        ];
        for (name, count, most) in counts {
            if let Some(count) = count.filter(|count| !(1..=most).contains(count)) {
                return Err(Error::invalid(format!("{name} must be from 1 to {most}, not {count}")));
            }
        }
        match self.acceptance {
            Some(share) if !(share > 0.0 && share <= 1.0) => {
                Err(Error::invalid(format!("the share to accept must be above 0 and at most 1, not {share}")))
            }
            _ => self.check_suits(),
        }
    }

    /// Whether both ranks are given, and differ.
    fn ranks_differ(&self) -> bool {
        self.rank.zip(self.input_rank).is_some_and(|(rank, input_rank)| rank != input_rank)
    }

    fn check_suits(&self) -> Result<()> {
        let method = if self.method == Method::Auto { auto::usual_method(self) } else { self.method };
        let (kernel, by_cones) = (has_kernel(method), comparison(method, self) == Comparison::Cones);
        let conflicts = [
            (self.search && self.method == Method::Auto, "makes its own search; name a method for --search"),
            (self.shortlist.is_some() && !by_cones, "has no cone angles, so it takes no shortlist"),
            (
                self.input_cone == Some(InputCone::Pca) && by_cones,
                "compares cones, which principal components are not",
            ),
            (kernel && self.cones == Some(Cones::Class), "learns from one cone a set"),
            (kernel && self.ranks_differ(), "needs the rank and the input rank to be equal"),
        ];
        match conflicts.into_iter().find(|&(conflict, _)| conflict) {
            Some((_, why)) => Err(Error::invalid(format!("the method {} {why}", self.method.name()))),
            None => Ok(()),
        }
    }
}
