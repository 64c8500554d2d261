//! A model's make-up, in words.

use conekit_core::spec::{FrontEnd, View};

use super::Model;

impl Model {
    /// Whether a set of this many frames is under about a third as long as the model's training takes.
    ///
    /// Such a set is seldom accepted. It is false for a model of sound, or one that records no length.
    pub fn is_far_shorter(&self, frames: usize) -> bool {
        /// The longest event is 1.75 long takes, so a third of a take is about a fifth of it.
        const PARTS: usize = 5;
        let spec = self.header();
        let longest = spec.gating.map_or(0, |gating| gating.longest);
        !matches!(spec.preprocessing, crate::Preprocessing::Audio { .. })
            && frames.saturating_mul(PARTS) < longest
    }

    /// Describes the model's views and read-out in a phrase for a person.
    pub fn summary(&self) -> String {
        let spec = self.header();
        if spec.views.iter().all(|view| matches!(view.front_end, FrontEnd::Sound(_))) {
            let views =
                if spec.views.len() == 1 { "a view".into() } else { format!("{} views", spec.views.len()) };
            return format!(
                "{views} of the sound's loud part in order, with a {} read-out",
                spec.readout.name()
            );
        }
        let describe = |view: &View| {
            let share =
                if spec.views.len() > 1 { format!(" ({:.0}%)", 100.0 * view.weight) } else { String::new() };
            if view.is_timed() {
                return format!("timed cones of {}{share}", view.front_end.name());
            }
            let (comparison, rank, dimensions) =
                (view.comparison.name(), view.reference_rank, view.dimensions());
            let plural = if dimensions == 1 { "" } else { "s" };
            format!(
                "{comparison} of {} at rank {rank} in {dimensions} dimension{plural}{share}",
                view.front_end.name()
            )
        };
        let views: Vec<_> = spec.views.iter().map(describe).collect();
        let views = Vec::from_iter(views.iter().enumerate().map(|(index, view)| match index {
            0 => view.as_str(),
            _ => view.trim_start_matches("timed cones of "),
        }));
        let views = match views.split_last() {
            Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
            _ => views.concat(),
        };
        format!("{views}, with a {} read-out", spec.readout.name())
    }
}
