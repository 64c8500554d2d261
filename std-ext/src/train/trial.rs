//! Cross-validation on the training sets: how a recipe does on sets that it was not fitted to.

use rayon::prelude::*;

use super::examples::Examples;
use super::fit::fit;
use super::material::Material;
use super::recipe::Recipe;
use crate::linalg::evenly;
use crate::{Method, Prediction, Result};

/// `auto` stakes its choice on the folds. For a named method three do, at a third of the cost of five.
const AUTO_FOLDS: usize = 5;
const NAMED_FOLDS: usize = 3;
/// No further fold is run once this many sets have been held out.
const ENOUGH: usize = 300;
/// The most sets that one fold holds out.
const MOST_HELD: usize = 1000;
/// The most sets that recipes are compared on.
const SAMPLE: usize = 600;
/// A gain counts when it is this many standard errors. Less is mostly noise.
const CLEAR: f64 = 2.0;

/// How a model did on one held-out set.
#[derive(Clone, Copy)]
pub(super) struct Outcome {
    pub missed: bool,
    pub confidence: f32,
    /// The squared distance of the scores from 1 for the right class and 0 for the rest.
    pub squared_error: f64,
}

impl Outcome {
    fn of(prediction: &Prediction, class: usize) -> Self {
        let errors = prediction
            .scores
            .iter()
            .enumerate()
            .map(|(index, &score)| f64::from(score) - f64::from(index == class));
        Self {
            missed: prediction.class != class,
            confidence: prediction.confidence,
            squared_error: errors.map(|error| error * error).sum(),
        }
    }
}

/// The outcomes of one recipe. Those of two recipes on the same sets pair up.
#[derive(Clone, Default)]
pub(super) struct Trial(pub Vec<Outcome>);

impl Trial {
    /// A class's only set is never held out, so with one set a class there are no outcomes.
    pub fn run(recipe: &Recipe, material: &Material) -> Result<Self> {
        let all = material.examples.all();
        let fold = |held: &Vec<usize>| {
            let kept: Vec<_> =
                all.iter().copied().filter(|member| held.binary_search(member).is_err()).collect();
            if material.is_blank(&kept) {
                return Ok(Vec::new());
            }
            let model = fit(recipe, material, &kept)?;
            let outcome = |&member: &usize| {
                let cone = material.inputs[member].cone();
                let prediction = model.recognize(|recognizer| Ok(recognizer.answer_cone(cone)?.into()))?;
                Ok(Outcome::of(&prediction, material.class(member)))
            };
            held.par_iter().map(outcome).collect::<Result<Vec<_>>>()
        };
        Ok(Self(folds(recipe, material.examples).par_iter().map(fold).collect::<Result<Vec<_>>>()?.concat()))
    }

    /// Tries each recipe on a bounded sample. With too few sets to hold any out, the trials are empty.
    pub fn run_each(recipes: &[Recipe], examples: &Examples) -> Result<Vec<Self>> {
        let sample = examples.sample(SAMPLE);
        let mut trials = vec![Self::default(); recipes.len()];
        let mut waiting: Vec<_> = recipes.iter().zip(&mut trials).collect();
        while let Some(&(first, _)) = waiting.first().filter(|(first, _)| !folds(first, &sample).is_empty()) {
            let material = Material::new(&sample, first)?;
            let suited: Vec<_> = waiting.extract_if(.., |(recipe, _)| material.suits(recipe)).collect();
            suited
                .into_par_iter()
                .try_for_each(|(recipe, trial)| Self::run(recipe, &material).map(|found| *trial = found))?;
        }
        Ok(trials)
    }

    pub fn misses(&self) -> usize {
        self.0.iter().filter(|outcome| outcome.missed).count()
    }

    pub fn squared_error(&self) -> f64 {
        self.0.iter().map(|outcome| outcome.squared_error).sum()
    }

    /// Whether this misses clearly fewer sets than `other`, by McNemar's test.
    pub fn clearly_beats(&self, other: &Self) -> bool {
        let differing = self.0.iter().zip(&other.0).filter(|(own, other)| own.missed != other.missed).count();
        self.0.len() == other.0.len()
            && other.misses() as f64 - self.misses() as f64 > CLEAR * (differing as f64).sqrt()
    }

    /// Whether a recipe that missed nothing would clearly beat this.
    pub fn can_be_beaten(&self) -> bool {
        self.misses() as f64 > CLEAR * CLEAR
    }

    /// The confidence that about `acceptance` of known sets will reach, if there are enough sets to tell.
    pub fn threshold(&self, acceptance: f64) -> Option<f32> {
        let mut scores: Vec<f32> = self.0.iter().map(|outcome| outcome.confidence).collect();
        scores.sort_by(f32::total_cmp);
        // A new set is equally likely to fall in each of the n + 1 gaps between these.
        let below = ((1.0 - acceptance) * (scores.len() + 1) as f64 + 1e-9) as usize;
        scores.get(below.min(scores.len()).checked_sub(1)?).copied()
    }
}

/// The sets that each fold holds out, ascending.
fn folds(recipe: &Recipe, examples: &Examples) -> Vec<Vec<usize>> {
    let count = if recipe.header.method == Method::Auto { AUTO_FOLDS } else { NAMED_FOLDS };
    let all = examples.all();
    let classes: Vec<_> = examples.by_class(&all).into_iter().filter(|sets| sets.len() > 1).collect();
    let fold = |fold: usize| {
        let sets: Vec<_> = classes.iter().flat_map(|sets| sets.iter().skip(fold).step_by(count)).collect();
        evenly(sets.len(), MOST_HELD).map(|index| *sets[index]).collect()
    };
    let mut held = 0;
    let needed = |fold: &Vec<usize>| {
        held += fold.len();
        !fold.is_empty() && held - fold.len() < ENOUGH
    };
    (0..count).map(fold).take_while(needed).collect()
}
