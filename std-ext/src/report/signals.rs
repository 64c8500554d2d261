//! The sections of the page that show signals: streams, takes, and missed takes.

use std::collections::BTreeSet;
use std::fmt::{Formatter, Result};

use super::page::{Page, section, table, user, when};
use super::plots::{self, CHANNELS, Scales};
use super::text::counted;
use crate::Set;
use crate::linalg::evenly;
use crate::stream::StreamScore;

/// The most logs that are drawn.
const LOGS: usize = 10;

impl Page<'_> {
    pub(super) fn streams(&self, f: &mut Formatter) -> Result {
        let logs = &self.report.logs;
        if logs.is_empty() {
            return Ok(());
        }
        let figures = StreamScore::of(logs).figures().into_iter().map(|(name, value)| [name.into(), value]);
        let mut body = table(1, ["Figure", "Value"], figures);
        let shown: Vec<_> = evenly(logs.len(), LOGS).map(|index| &logs[index]).collect();
        let mut labels = BTreeSet::new();
        for watched in &shown {
            labels.extend(
                watched
                    .log
                    .spans
                    .iter()
                    .map(|span| &*span.label)
                    .chain(watched.events.iter().map(|event| &*event.label)),
            );
        }
        let labels = Vec::from_iter(labels);
        for watched in &shown {
            let name = user(watched.log.name.as_deref().unwrap_or_default());
            let part = when(plots::rows_drawn(watched) < watched.log.frames.count(), ", its start".into());
            body += &format!(
                "<figure class=\"stream\"><figcaption>{name}{part}</figcaption>{}</figure>\n",
                plots::stream(watched, &labels)
            );
        }
        let note = "What the model finds in each test log, played as a stream. A thin span was not accepted."
            .to_owned()
            + &when(
                shown.len() < logs.len(),
                format!(" These are {} of the {} logs.", shown.len(), logs.len()),
            );
        section(f, "wide", "Streams", &note, &body)
    }

    pub(super) fn takes(&self, f: &mut Formatter) -> Result {
        let Some(takes) = &self.takes else { return Ok(()) };
        let sets = || takes.classes.iter().flat_map(|(_, sets)| sets);
        let scales = Scales::of(sets().map(|set| &set.frames));
        let figure = |set: &Set, caption: String| {
            format!(
                "<figure><figcaption>{caption}</figcaption>{}<small>{}</small></figure>",
                plots::take(&set.frames, &scales),
                user(&set.name)
            )
        };
        let grid = |figures: String| format!("<div class=\"takes\">{figures}</div>\n");

        let class = |(label, sets): &(&str, Vec<&Set>)| {
            grid(sets.iter().map(|set| figure(set, user(label))).collect())
        };
        let (classes, channels) =
            (self.report.model.header().classes, sets().next().map_or(0, |set| set.frames.dimension()));
        let notes = [
            "A few training takes of each class, stretched to one width. Each channel has a colour and a scale.".into(),
            when(channels > CHANNELS, format!(" They show {CHANNELS} of the {channels} channels.")),
            when(takes.classes.len() < classes, format!(" These are the {} most confused classes.", takes.classes.len())),
        ];
        section(f, "wide", "Takes", &notes.concat(), &String::from_iter(takes.classes.iter().map(class)))?;

        if takes.misses.is_empty() {
            return Ok(());
        }
        let pairs = takes.misses.iter().map(|(set, verdict, nearest)| {
            figure(set, format!("{}, given <b>{}</b>", user(&set.label), user(&verdict.predicted)))
                + &figure(nearest, format!("nearest: {}", user(&nearest.label)))
        });
        let notes = [
            "Each missed take, and to its right the training take that is most like it.".into(),
            when(self.report.evaluation.splits.len() > 1, " This is the first split.".into()),
            when(
                takes.misses.len() < takes.missed,
                format!(" These are {} of {}.", takes.misses.len(), counted(takes.missed, "miss")),
            ),
            when(takes.is_sample, " Only a sample of the training takes was searched.".into()),
        ];
        section(f, "wide", "Missed takes", &notes.concat(), &grid(pairs.collect()))
    }
}
