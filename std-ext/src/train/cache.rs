//! The cones of the training sets, made once and shared by every fold and every recipe that can use them.

use std::sync::Arc;

use conekit_core::internal::spread;
use conekit_core::spec::{Normalisation, Range, View};
use rayon::prelude::*;

use super::examples::{Example, Examples};
use super::recipe::{Projection, Recipe, ViewRecipe};
use crate::frontend::standardise::Standardisation;
use crate::linalg::{stack, unit_rows};
use crate::methods::discriminant::Rivals;
use crate::owned_cone::OwnedCone;
use crate::parallel::in_order;
use crate::{Matrix, Real, Result, Rows};

/// A set is too still under this share of the least spread in training. Held-out sets stay above a third.
const STILL: f32 = 0.1;
/// A spread below this may be rounding.
const NO_SPREAD: f32 = 1e-4;

/// The training sets' cones in each view of a recipe.
pub(crate) struct ConeCache<'a> {
    pub examples: &'a Examples<'a>,
    pub views: Vec<Arc<ViewCones>>,
}

/// The training sets' cones in one view, and the tables that made them.
pub(crate) struct ViewCones {
    recipe: ViewRecipe,
    normalisation: Normalisation,
    range: Option<Range>,
    pub standardisation: Vec<u8>,
    pub bounds: Vec<u8>,
    /// Each set's cone as the classifier makes it.
    pub inputs: Vec<OwnedCone>,
    /// Each set's cone as a reference, where references are single sets and are made another way.
    own_references: Vec<OwnedCone>,
    /// The gaps between those references, where the view needs them.
    rivals: Option<Rivals>,
}

impl<'a> ConeCache<'a> {
    pub fn new(examples: &'a Examples<'a>, recipe: &Recipe) -> Result<Self> {
        let own_references =
            !recipe.readout.is_kernel() && recipe.readout.references() >= examples.list.len();
        let mut views: Vec<Arc<ViewCones>> = Vec::new();
        for view in &recipe.views {
            let cones = match views.iter().find(|cones| cones.suit(view)) {
                Some(cones) => cones.clone(),
                None => Arc::new(ViewCones::new(examples, view, own_references)?),
            };
            views.push(cones);
        }
        Ok(Self { examples, views })
    }

    /// Whether a recipe makes the same cones.
    pub fn suits(&self, recipe: &Recipe) -> bool {
        self.views.len() == recipe.views.len()
            && self.views.iter().zip(&recipe.views).all(|(own, other)| own.suit(other))
    }

    /// Whether the members have nothing but frames of zeros, and so cannot be fitted.
    pub fn is_blank(&self, members: &[usize]) -> bool {
        self.views.iter().any(|view| members.iter().all(|&member| view.inputs[member].masses.is_empty()))
    }

    /// Returns the reference cones of the members in one view, and their classes.
    ///
    /// Past the recipe's limit a kernel keeps a sample, as its read-out still learns from every set. A
    /// nearest-reference method pools each other set with the likest of that sample.
    pub fn references(
        &self,
        recipe: &Recipe,
        view: usize,
        members: &[usize],
    ) -> Result<Vec<(OwnedCone, usize)>> {
        let (examples, cones) = (self.examples, &self.views[view]);
        let seeds = examples.stratified(members, recipe.readout.references());
        if recipe.readout.is_kernel() {
            return Ok(seeds
                .into_iter()
                .map(|seed| (cones.inputs[seed].clone(), examples.class(seed)))
                .collect());
        }
        let classes = examples.by_class(members).into_iter().zip(examples.by_class(&seeds));
        let clusters: Vec<_> = classes.flat_map(|(members, seeds)| cones.clusters(members, seeds)).collect();
        let reference = |cluster: &Vec<usize>| match cluster[..] {
            [only] if !cones.own_references.is_empty() => Ok(cones.own_references[only].clone()),
            _ => cones.reference(stack(cluster.iter().map(|&member| examples.frames(member).rows())).rows()),
        };
        clusters.par_iter().map(|cluster| Ok((reference(cluster)?, examples.class(cluster[0])))).collect()
    }
}

impl ViewCones {
    fn new(examples: &Examples, recipe: &ViewRecipe, own_references: bool) -> Result<Self> {
        let View { normalisation, range, .. } = recipe.view;
        let [standardisation, bounds] = [Vec::new(), Vec::new()];
        let [inputs, references] = [Vec::new(), Vec::new()];
        let mut cones = Self {
            recipe: *recipe,
            normalisation,
            range,
            standardisation,
            bounds,
            inputs,
            own_references: references,
            rivals: None,
        };
        if normalisation.standardised {
            let found = Standardisation::new(
                &recipe.view,
                &examples.columns,
                &examples.measured(),
                examples.share_unit,
            );
            if range.is_some() {
                cones.bounds =
                    found.range(&recipe.view, &Vec::from_iter(examples.list.iter().map(|it| &it.set.frames)));
            }
            (cones.standardisation, cones.normalisation.lift) = (found.table, Some(found.lift));
        }
        let view = cones.fitted(&recipe.view);
        cones.inputs = in_order(&examples.list, |_, Example { set, .. }| {
            OwnedCone::of(set.frames.rows(), &view, &cones.standardisation)
                .map_err(|error| error.in_file(&set.name))
        })?;
        if own_references {
            cones.own_references =
                in_order(&examples.list, |_, example| cones.reference(example.set.frames.rows()))?;
            if let Projection::PairGaps { .. } = recipe.projection {
                let units: Vec<_> =
                    cones.own_references.iter().map(|cone| unit_rows(cone.generators.rows())).collect();
                cones.rivals =
                    Some(Rivals::new(&units, &Vec::from_iter(examples.list.iter().map(|it| it.class)))?);
            }
        }
        let mut mean = vec![0.0; view.cone_dimensions()];
        cones.range = range.map(|_| {
            let least = cones.inputs.iter().map(|input| spread(input.cone(), &mut mean)).fold(1.0, f32::min);
            Range { least_spread: if least > NO_SPREAD { STILL * least } else { 0.0 } }
        });
        Ok(cones)
    }

    /// Returns the gaps between the members' own references, if those have been found.
    pub fn rivals(&self, members: &[usize]) -> Option<Rivals> {
        self.rivals.as_ref().map(|rivals| rivals.among(members))
    }

    /// Returns a view that makes these cones, with the settings that were learnt for them.
    pub fn fitted(&self, view: &View) -> View {
        View { normalisation: self.normalisation, range: self.range, ..*view }
    }

    fn suit(&self, other: &ViewRecipe) -> bool {
        let cones = |it: &ViewRecipe| {
            let View { front_end, normalisation, cone, range, reference_rank, .. } = it.view;
            (front_end, normalisation, cone, range, reference_rank, it.reference_cone)
        };
        cones(&self.recipe) == cones(other)
    }

    fn reference(&self, frames: Rows<f32>) -> Result<OwnedCone> {
        OwnedCone::reference(
            frames,
            self.recipe.reference_cone,
            &self.fitted(&self.recipe.view),
            &self.standardisation,
        )
    }

    /// Returns each seed, with the members whose mean direction is nearest to its own.
    fn clusters(&self, members: &[usize], seeds: &[usize]) -> Vec<Vec<usize>> {
        let mean = |member: usize| {
            let OwnedCone { generators, masses } = &self.inputs[member];
            unit_rows(Matrix::combine(Rows::single(masses), generators.rows()).rows())
        };
        let mut clusters: Vec<_> = seeds.iter().map(|&seed| vec![seed]).collect();
        let centres: Vec<_> = seeds.iter().map(|&seed| mean(seed)).collect();
        for &member in members.iter().filter(|member| seeds.binary_search(member).is_err()) {
            let own = mean(member);
            let cosines = centres.iter().map(|centre| f32::dot(own.values(), centre.values()));
            let nearest =
                cosines.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index);
            clusters[nearest].push(member);
        }
        clusters
    }
}
