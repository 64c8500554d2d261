//! The cones of the training sets, made once and shared by every fold and every recipe that can use them.

use conekit_core::Front;
use conekit_core::model::{Header, InputCone};
use rayon::prelude::*;

use super::examples::{Example, Examples};
use super::recipe::Recipe;
use super::standardise::Standardisation;
use crate::linalg::{stack, unit_rows};
use crate::parallel::in_order;
use crate::summary::Summary;
use crate::{Matrix, Result, Rows};

pub(super) struct Material<'a> {
    pub examples: &'a Examples<'a>,
    pub standardisation: Standardisation,
    /// Each set's cone as the classifier makes it.
    pub inputs: Vec<Summary>,
    /// Each set's cone as a reference, where references are single sets and are made another way.
    own_references: Vec<Summary>,
    recipe: Recipe,
}

impl<'a> Material<'a> {
    pub fn new(examples: &'a Examples<'a>, recipe: &Recipe) -> Result<Self> {
        let header = &recipe.header;
        let standardisation = Standardisation::of(examples, header);
        let front = standardisation.front(header);
        let inputs = in_order(&examples.list, |_, Example { set, .. }| {
            Summary::of(set.frames.rows(), header.input_cone, header.input_rank, front)
                .map_err(|error| error.in_file(&set.name))
        })?;
        let own = !recipe.is_kernel() && recipe.references >= examples.list.len();
        let own_references = in_order(if own { &examples.list } else { &[] }, |_, Example { set, .. }| {
            Summary::of_reference(set.frames.rows(), recipe.reference_cone, header.rank, front)
        })?;
        Ok(Self { examples, standardisation, inputs, own_references, recipe: *recipe })
    }

    /// Whether a recipe makes the same cones.
    pub fn suits(&self, recipe: &Recipe) -> bool {
        fn cones(recipe: &Recipe) -> (bool, [usize; 3], [InputCone; 2]) {
            let Header { standardised, pool, input_rank, rank, input_cone, .. } = recipe.header;
            (standardised, [pool, input_rank, rank], [input_cone, recipe.reference_cone])
        }
        cones(&self.recipe) == cones(recipe)
    }

    pub fn class(&self, member: usize) -> usize {
        self.examples.list[member].class
    }

    /// Whether the members have nothing but frames of zeros, and so cannot be fitted.
    pub fn is_blank(&self, members: &[usize]) -> bool {
        members.iter().all(|&member| self.inputs[member].masses.is_empty())
    }

    fn front(&self) -> Front<'_> {
        self.standardisation.front(&self.recipe.header)
    }

    /// The reference cones of the members, and their classes.
    ///
    /// Past the recipe's limit a kernel keeps a sample, as its read-out still learns from every set. A
    /// nearest-reference method pools each other set with the likest of that sample.
    pub fn references(&self, recipe: &Recipe, members: &[usize]) -> Result<Vec<(Summary, usize)>> {
        let seeds = self.examples.stratified(members, recipe.references);
        if recipe.is_kernel() {
            return Ok(seeds.into_iter().map(|seed| (self.inputs[seed].clone(), self.class(seed))).collect());
        }
        let classes = self.examples.by_class(members).into_iter().zip(self.examples.by_class(&seeds));
        let groups: Vec<_> = classes.flat_map(|(members, seeds)| self.groups(members, seeds)).collect();
        let reference = |group: &Vec<usize>| match group[..] {
            [only] if !self.own_references.is_empty() => Ok(self.own_references[only].clone()),
            _ => {
                let frames = stack(group.iter().map(|&member| self.examples.list[member].set.frames.rows()));
                Summary::of_reference(frames.rows(), recipe.reference_cone, recipe.header.rank, self.front())
            }
        };
        groups.par_iter().map(|group| Ok((reference(group)?, self.class(group[0])))).collect()
    }

    /// Each seed, with the members whose mean direction is nearest to its own.
    fn groups(&self, members: &[usize], seeds: &[usize]) -> Vec<Vec<usize>> {
        let mean = |member: usize| {
            let Summary { generators, masses } = &self.inputs[member];
            unit_rows(Matrix::combine(Rows::single(masses), generators.rows()).rows())
        };
        let mut groups: Vec<_> = seeds.iter().map(|&seed| vec![seed]).collect();
        let centres: Vec<_> = seeds.iter().map(|&seed| mean(seed)).collect();
        for &member in members.iter().filter(|member| seeds.binary_search(member).is_err()) {
            let own = mean(member);
            let cosines =
                centres.iter().map(|centre| <f32 as crate::Real>::dot(own.values(), centre.values()));
            let nearest =
                cosines.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index);
            groups[nearest].push(member);
        }
        groups
    }
}
