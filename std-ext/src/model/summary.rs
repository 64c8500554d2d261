//! A model's make-up, in words.

use conekit_core::spec::View;

use super::Model;

impl Model {
    /// Describes the model's views and read-out in a phrase for a person.
    pub fn summary(&self) -> String {
        let spec = self.header();
        let describe = |view: &View| {
            let (comparison, rank, dimensions) =
                (view.comparison.name(), view.reference_rank, view.dimensions());
            let plural = if dimensions == 1 { "" } else { "s" };
            let share =
                if spec.views.len() > 1 { format!(" ({:.0}%)", 100.0 * view.weight) } else { String::new() };
            format!(
                "{comparison} of {} at rank {rank} in {dimensions} dimension{plural}{share}",
                view.front_end.name()
            )
        };
        let views: Vec<_> = spec.views.iter().map(describe).collect();
        format!("{}, with a {} read-out", views.join(" and "), spec.readout.name())
    }
}
