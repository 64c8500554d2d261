//! What a classifier says of a set.

use crate::Real;

/// What a classifier says of a set.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Answer<'a, T> {
    /// The best guess, as an index into `scores`.
    pub class: usize,
    /// The best guess's label.
    pub label: &'a str,
    /// Each class's score: the trained classes, then any enrolled ones. Higher is closer.
    pub scores: &'a [T],
    /// How much the set looks like the best class: its score, times the similarity of its nearest reference
    /// under a ridge read-out. It is 0 for a set far outside the range of training.
    pub confidence: T,
    /// Whether the confidence reaches the model's threshold. If not, the set is "none of these".
    pub accepted: bool,
}

impl<'a, T: Real> Answer<'a, T> {
    /// The best guess's score.
    pub fn score(&self) -> T {
        self.scores.get(self.class).copied().unwrap_or(T::zero())
    }

    /// The label, unless the set looks like none of the classes.
    pub fn accepted_label(&self) -> Option<&'a str> {
        self.accepted.then_some(self.label)
    }
}

/// The index of the first of the greatest values.
pub(crate) fn best<T: Real>(values: &[T]) -> usize {
    let greater = |best: (usize, T), next: (usize, T)| if next.1 > best.1 { next } else { best };
    values.iter().copied().enumerate().reduce(greater).map_or(0, |(index, _)| index)
}
