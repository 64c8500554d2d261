//! The HTML around the plots.

use std::collections::BTreeSet;
use std::fmt::{Display, Formatter, Result};

use conekit_core::spec::Comparison;

use super::generators::Gallery;
use super::map::Map;
use super::takes::Takes;
use super::tally::{Miss, Tally};
use super::text::{Escaped, counted};
use super::{Report, plots};
use crate::ImageFeatures;

/// The most classes that the bars and the matrix show.
const CLASSES: usize = 48;
/// The most missed sets, or groups, that are listed.
const MISSES: usize = 2000;

pub(super) struct Page<'a> {
    pub report: &'a Report<'a>,
    pub tally: Tally<'a>,
    pub map: Map<'a>,
    pub gallery: Option<Gallery<'a>>,
    pub takes: Option<Takes<'a>>,
}

/// Users' text, whose direction of writing does not spill onto its neighbours.
pub(super) fn user(text: &str) -> String {
    format!("<bdi>{}</bdi>", Escaped(text))
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// A note that holds only at times.
pub(super) fn when(applies: bool, note: String) -> String {
    if applies { note } else { String::new() }
}

pub(super) fn section(f: &mut Formatter, class: &str, heading: &str, note: &str, body: &str) -> Result {
    writeln!(f, "<section class=\"{class}\"><h2>{heading}</h2>\n<p>{note}</p>\n{body}</section>")
}

/// A table whose first `text_columns` are text, and the rest numbers.
pub(super) fn table<const N: usize>(
    text_columns: usize,
    head: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> String {
    let row = |tag: &str, cells: [String; N]| {
        let class = |column| if column < text_columns { "" } else { " class=\"number\"" };
        let cells =
            cells.iter().enumerate().map(|(column, cell)| format!("<{tag}{}>{cell}</{tag}>", class(column)));
        format!("<tr>{}</tr>\n", String::from_iter(cells))
    };
    let (head, rows) =
        (row("th", head.map(String::from)), String::from_iter(rows.map(|cells| row("td", cells))));
    format!("<div class=\"scroll\"><table>{head}{rows}</table></div>")
}

impl Display for Page<'_> {
    fn fmt(&self, f: &mut Formatter) -> Result {
        writeln!(
            f,
            r#"<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"/>
<meta name="viewport" content="width=device-width, initial-scale=1"/>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'"/>
<title>{} · conekit</title>
<style>{}</style></head><body>"#,
            Escaped(&self.report.title),
            include_str!("style.css")
        )?;
        self.summary(f)?;
        writeln!(f, "<main>")?;
        for part in [
            Self::streams,
            Self::classes,
            Self::confusion,
            Self::groups,
            Self::misses,
            Self::takes,
            Self::angles,
            Self::cones,
            Self::generators,
        ] {
            part(self, f)?;
        }
        writeln!(f, "</main></body></html>")
    }
}

impl Page<'_> {
    fn summary(&self, f: &mut Formatter) -> Result {
        let Report { evaluation, split, model, title, .. } = self.report;
        let (header, splits) = (model.header(), evaluation.splits.len());
        writeln!(
            f,
            "<header><h1>{}</h1>\n<p>Method <b>{}</b>{}: {}.</p>",
            user(title),
            header.method.name(),
            when(splits > 1, ", in the first split".into()),
            model.summary()
        )?;
        let spread = when(splits > 1, format!(", ± {:.1} over {splits} splits", 100.0 * evaluation.spread()));
        let each = when(splits > 1, " in a split".into());
        let figures = [
            (percent(evaluation.accuracy()), format!("accuracy{spread}")),
            (percent(evaluation.shares().accepted), "accepted".into()),
            (percent(evaluation.shares().wrongly_accepted), "wrongly accepted".into()),
            (header.classes.to_string(), "classes".into()),
            (split.train.len().to_string(), format!("training sets{each}")),
            (split.test.len().to_string(), format!("test sets{each}")),
        ];
        let figures = figures.map(|(figure, name)| format!("<div><b>{figure}</b> {name}</div>")).concat();
        writeln!(f, "<div class=\"figures\">{figures}</div></header>")
    }

    fn classes(&self, f: &mut Formatter) -> Result {
        let (classes, trained) = (&self.tally.classes, self.report.model.labels());
        let mut body = plots::bars(&classes[..classes.len().min(CLASSES)]);
        let rows = classes.iter().map(|class| {
            [
                user(class.label),
                format!("{} of {}", class.right, class.tests),
                format!("{:.1}%", class.percent()),
            ]
        });
        let all = table(1, ["Class", "Right", "Accuracy"], rows);
        body += &format!("<details><summary>Every class, as a table</summary>{all}</details>");
        let untrained = classes.iter().filter(|class| trained.binary_search(&class.label).is_err()).count();
        let notes = [
            "The share of each class's tests that were right, worst first.".into(),
            when(classes.len() > CLASSES, format!(" These are the worst {CLASSES} of {}.", classes.len())),
            when(untrained > 0, format!(" {} had no training sets.", counted(untrained, "class"))),
        ];
        section(f, "", "Accuracy by class", &notes.concat(), &body)
    }

    fn confusion(&self, f: &mut Formatter) -> Result {
        let all = &self.tally.labels;
        let note = "Each true label against the label given.".to_owned()
            + &when(all.len() > CLASSES, format!(" These are the {CLASSES} most confused of {}.", all.len()));
        let matrix = plots::confusion(&self.tally, &self.tally.most_confused(all, CLASSES));
        section(f, "", "Confusion matrix", &note, &matrix)
    }

    fn groups(&self, f: &mut Formatter) -> Result {
        let mut groups = Vec::from_iter(self.report.evaluation.by_group());
        if groups.is_empty() {
            return Ok(());
        }
        groups.sort_by(|a, b| a.1.right.total_cmp(&b.1.right));
        let rows = groups.iter().take(MISSES).map(|(group, it)| {
            [
                user(group),
                it.sets.to_string(),
                percent(it.right),
                percent(it.accepted),
                percent(it.wrongly_accepted),
            ]
        });
        let note = "How each group's test sets fared, worst first.".to_owned()
            + &when(groups.len() > MISSES, format!(" These are the worst {MISSES} of {}.", groups.len()))
            + &when(
                self.report.split.shares_groups(),
                " Some groups were trained on too, so this says nothing of a new one.".into(),
            );
        section(
            f,
            "wide",
            "Groups",
            &note,
            &table(1, ["Group", "Sets", "Accuracy", "Accepted", "Wrongly accepted"], rows),
        )
    }

    fn misses(&self, f: &mut Formatter) -> Result {
        let misses = &self.tally.misses;
        let row = |Miss { wrong, tests }: &Miss| {
            let given = BTreeSet::from_iter(wrong.iter().map(|verdict| user(&verdict.predicted)));
            let score = wrong.iter().map(|verdict| verdict.score).sum::<f32>() / wrong.len() as f32;
            let (set, label, given) =
                (user(&wrong[0].set), user(&wrong[0].label), Vec::from_iter(given).join(", "));
            [set, label, given, format!("{score:.3}"), format!("{} of {tests}", wrong.len())]
        };
        let (note, body) = match misses.len() {
            0 => ("None: every test set was given its own label.".into(), String::new()),
            count => (
                format!(
                    "{} got a wrong label. One that is always missed may be mislabelled.",
                    counted(count, "set")
                ) + &when(count > MISSES, format!(" These are the {MISSES} missed most often.")),
                table(
                    3,
                    ["Set", "True label", "Given", "Its score", "Missed"],
                    misses.iter().take(MISSES).map(row),
                ),
            ),
        };
        section(f, "wide", "Missed sets", &note, &body)
    }

    fn angles(&self, f: &mut Formatter) -> Result {
        let Some(curve) = &self.report.curve else { return Ok(()) };
        let used = self.report.model.header().views[0].comparison.angles().unwrap_or(curve.most_angles());
        let note = format!(
            "Accuracy when only the first angles count, from {} in {}{}. The ring marks the number in use.",
            counted(curve.tests, "test"),
            counted(curve.splits, "split"),
            curve
                .training_sample
                .map_or(String::new(), |sets| format!(", trained on a sample of {sets} sets"))
        );
        section(f, "wide", "Accuracy against the number of angles", &note, &plots::curve(curve, used))
    }

    fn cones(&self, f: &mut Formatter) -> Result {
        let (map, Report { model, split, evaluation, .. }) = (&self.map, self.report);
        let (header, sets) = (model.header(), split.train.len() + split.test.len());
        let measure = if map.is_timed {
            "similarities in the timed views"
        } else if matches!(header.views[0].comparison, Comparison::Cones { .. }) {
            "cone angles"
        } else {
            "spans"
        };
        let notes = [
            format!(
                "Each mark is one set's cone, placed by multi-dimensional scaling (MDS) of their {measure}."
            ),
            " Distances show only which cones are nearer, and classes that overlap may still be distinct."
                .into(),
            " The similarities are means between test and training sets.".into(),
            when(evaluation.splits.len() > 1, " This is the first split.".into()),
            when(map.dots.len() < sets, format!(" It shows {} of the {sets} sets", map.dots.len())),
            when(
                map.labels.len() < header.classes,
                format!(", from the {} most confused classes", map.labels.len()),
            ),
            when(map.dots.len() < sets, ".".into()),
            when(map.after.is_none() && !map.is_timed, " This model has no discriminant space.".into()),
        ];
        section(f, "wide", "Map of the cones", &notes.concat(), &plots::map(map, self.gallery.as_ref()))
    }

    fn generators(&self, f: &mut Formatter) -> Result {
        let Some(gallery) = &self.gallery else { return Ok(()) };
        let figure = |(label, pictures): (&&str, &Vec<String>)| {
            let images = String::from_iter(
                pictures.iter().map(|address| format!("<img alt=\"\" src=\"{address}\"/>")),
            );
            let caption =
                user(label) + &when(pictures.is_empty(), " (no picture: blank or unreadable images)".into());
            format!("<figure><figcaption>{caption}</figcaption>{images}</figure>\n")
        };
        let (shown, classes) = (gallery.pictures.len(), self.report.model.header().classes);
        let way = if gallery.by_nmf { "non-negative matrix factorisation" } else { "streaming" };
        let notes = [
            format!(
                "The edges of one cone for each class, made by {way} from a sample of its training images."
            ),
            when(
                gallery.features != ImageFeatures::Pixels,
                " A generator is a histogram here, so its picture blends the images that it explains.".into(),
            ),
            when(shown < classes, format!(" These are the {shown} most confused classes of {classes}.")),
        ];
        let body = format!(
            "<div class=\"gallery\">{}</div>",
            String::from_iter(gallery.pictures.iter().map(figure))
        );
        section(f, "wide", "Generators", &notes.concat(), &body)
    }
}
