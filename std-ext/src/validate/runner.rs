//! Runs properties on seeded cases, in parallel, and shrinks the first case that fails.

use std::fmt;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use rayon::prelude::*;

use super::{Measure, Violation};

const SHRINK_STEPS: usize = 2000;

/// Which cases to try. The same settings give the same outcomes on any number of threads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Suite {
    /// The number of cases for each property.
    pub cases: u32,
    /// Chooses the cases. A longer run starts with those of a shorter one.
    pub seed: u64,
}

impl Default for Suite {
    fn default() -> Self {
        Self { cases: 1000, seed: 0 }
    }
}

/// How one property fared.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// The property's name.
    pub property: &'static str,
    /// The number of cases tried.
    pub cases: u32,
    /// The number that the property does not apply to.
    pub discarded: u32,
    /// The number that failed.
    pub failed: u32,
    /// Of the errors in cases that passed, the one that came nearest its bound.
    pub worst: Option<Measure>,
    /// The first case that failed.
    pub failure: Option<Failure>,
}

/// A case that failed, shrunk.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    /// Its place in the run, from 0.
    pub index: u32,
    /// What is wrong.
    pub violation: Violation,
    /// The smallest input found that still fails.
    pub input: String,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "case {}: {}\n  input: {}", self.index, self.violation, self.input)
    }
}

/// A claim about every case that a strategy makes.
///
/// ```
/// use conekit::cone::Cone;
/// use conekit::validate::{Property, Suite, check, strategies::nnls_problems};
///
/// let optimal = Property::new("optimal", nnls_problems::<f64>(1..=8, 1..=8), |problem| {
///     let weights = Cone::new(&problem.cone)?.project(&problem.point)?.weights;
///     check::kkt(problem.cone.rows(), &[], &problem.point, &weights)
/// });
/// assert_eq!(optimal.run(Suite::default()).failure, None);
/// ```
pub struct Property {
    /// The claim, in a few words.
    pub name: &'static str,
    run: Box<dyn Fn(u64, Range<u32>) -> Outcome>,
}

impl Property {
    /// Creates a property whose `test` returns a [`Measure`], or `None` for a case that it does not apply to.
    pub fn new<S: Strategy + Sync + 'static, M: Into<Option<Measure>>>(
        name: &'static str,
        strategy: S,
        test: impl Fn(&S::Value) -> Result<M, Violation> + Sync + 'static,
    ) -> Self {
        Self { name, run: Box::new(move |seed, cases| outcome(name, seed, cases, &strategy, &test)) }
    }

    /// Tries the suite's cases in parallel, and shrinks the first that fails.
    pub fn run(&self, suite: Suite) -> Outcome {
        self.run_cases(suite.seed, 0..suite.cases)
    }

    /// Tries some of a seed's cases, such as the one whose [`Failure::index`] a longer run gave.
    pub fn run_cases(&self, seed: u64, cases: Range<u32>) -> Outcome {
        (self.run)(seed, cases)
    }
}

fn outcome<S: Strategy + Sync, M: Into<Option<Measure>>>(
    property: &'static str,
    seed: u64,
    cases: Range<u32>,
    strategy: &S,
    test: impl Fn(&S::Value) -> Result<M, Violation> + Sync,
) -> Outcome {
    let judge = |case: &S::Value| match catch_unwind(AssertUnwindSafe(|| test(case))) {
        Ok(verdict) => verdict.map(Into::into),
        Err(_) => Err(Violation::Broken("it panicked".into())),
    };
    let tally = tally(cases.clone(), &|index| judge(&case(strategy, seed, index).current()));
    let failure = tally.first_failure.map(|(index, mut violation)| {
        let mut tree = case(strategy, seed, index);
        let mut input = tree.current();
        let mut moved = tree.simplify();
        for _ in 0..SHRINK_STEPS {
            if !moved {
                break;
            }
            let smaller = tree.current();
            moved = match judge(&smaller) {
                Ok(_) => tree.complicate(),
                Err(found) => {
                    (input, violation) = (smaller, found);
                    tree.simplify()
                }
            };
        }
        Failure { index, violation, input: format!("{input:?}") }
    });
    let Tally { discarded, failed, worst, .. } = tally;
    Outcome { property, cases: cases.len() as u32, discarded, failed, worst, failure }
}

/// Each case has a generator of its own, so the order of work cannot matter.
pub(super) fn case<S: Strategy>(strategy: &S, seed: u64, index: u32) -> S::Tree {
    let run = fastrand::Rng::with_seed(seed).u64(..);
    let mut seed = [0; 16];
    fastrand::Rng::with_seed(run ^ u64::from(index)).fork().fill(&mut seed);
    let random = TestRng::from_seed(RngAlgorithm::XorShift, &seed);
    let tree = strategy.new_tree(&mut TestRunner::new_with_rng(Config::default(), random));
    tree.expect("the strategy's filters reject nearly everything")
}

fn tally(cases: Range<u32>, judge: &(dyn Fn(u32) -> Result<Option<Measure>, Violation> + Sync)) -> Tally {
    let one = |index| match judge(index) {
        Ok(worst) => Tally { worst, discarded: worst.is_none().into(), ..Tally::default() },
        Err(violation) => Tally { failed: 1, first_failure: Some((index, violation)), ..Tally::default() },
    };
    cases.into_par_iter().map(one).reduce(Tally::default, Tally::then)
}

#[derive(Default)]
struct Tally {
    discarded: u32,
    failed: u32,
    worst: Option<Measure>,
    first_failure: Option<(u32, Violation)>,
}

impl Tally {
    fn then(self, later: Self) -> Self {
        Self {
            discarded: self.discarded + later.discarded,
            failed: self.failed + later.failed,
            worst: self.worst.into_iter().chain(later.worst).reduce(Measure::or_worse),
            first_failure: self.first_failure.or(later.first_failure),
        }
    }
}
