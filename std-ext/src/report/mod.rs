//! An evaluation as one self-contained HTML page, with SVG plots.
//!
//! ```
//! use conekit::report::Report;
//! use conekit::{Split, Trainer, synthetic::lit_shapes};
//!
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("report.html");
//! conekit::check_output(&path, &[])?;
//!
//! let data = lit_shapes(4, 1);
//! let splits = Split::random(&data, 2, 3, 0)?;
//! Report::run(&Trainer::new(), &splits, || {})?.title("Shapes").save(&path)?;
//! assert!(std::fs::read_to_string(path)?.contains("Confusion matrix"));
//! # Ok::<(), conekit::Error>(())
//! ```

mod curve;
mod generators;
mod likeness;
mod map;
mod mds;
mod page;
mod plots;
mod signals;
mod takes;
mod tally;
mod text;

use std::path::Path;

use self::curve::Curve;
use self::generators::Gallery;
use self::map::Map;
use self::page::Page;
use self::takes::Takes;
use self::tally::Tally;
use crate::parallel::in_order;
use crate::saving::replace_file;
use crate::stream::Watched;
use crate::{Dataset, Evaluation, Model, Result, Split, TrainError, Trainer};

/// An evaluation, and what it takes to draw it.
///
/// Each plot shows a bounded sample of the sets and classes, and says so where that is not all of them.
#[derive(Clone, Debug)]
pub struct Report<'a> {
    evaluation: Evaluation,
    curve: Option<Curve>,
    logs: Vec<Watched<'a>>,
    /// The first split and its model, which the map and the pictures show.
    split: &'a Split<'a>,
    model: Model,
    title: String,
    image_size: Option<(u16, u16)>,
}

impl<'a> Report<'a> {
    /// Trains and tests on each split as [`Evaluation::run`] does, calling `split_done` after each.
    pub fn run(trainer: &Trainer, splits: &'a [Split<'a>], split_done: impl Fn() + Sync) -> Result<Self> {
        Self::of(trainer, splits, None, split_done)
    }

    /// Trains, tests and watches the logs of `tested` as [`Evaluation::run_with_logs`] does.
    pub fn run_with_logs(
        trainer: &Trainer,
        splits: &'a [Split<'a>],
        tested: &'a Dataset,
        split_done: impl Fn() + Sync,
    ) -> Result<Self> {
        Self::of(trainer, splits, Some(tested), split_done)
    }

    fn of(
        trainer: &Trainer,
        splits: &'a [Split<'a>],
        tested: Option<&'a Dataset>,
        split_done: impl Fn() + Sync,
    ) -> Result<Self> {
        let charted = curve::affordable_splits(splits);
        let outcomes = in_order(splits, |index, split| {
            let model = split.fit(trainer)?;
            let verdicts = split.judge(&model)?;
            let curve = if index < charted { Curve::of(trainer, split, &model)? } else { None };
            let logs = tested.map_or(Ok(Vec::new()), |tested| split.watch(&model, tested))?;
            split_done();
            Ok((verdicts, curve, logs, (index == 0).then_some(model)))
        })?;
        let (verdicts, curves, logs, models): (Vec<_>, Vec<_>, Vec<_>, Vec<_>) =
            outcomes.into_iter().collect();
        let Some((split, model)) = splits.first().zip(models.into_iter().flatten().next()) else {
            return Err(TrainError::NoTests.into());
        };
        Ok(Self {
            evaluation: Evaluation { splits: verdicts },
            curve: Curve::pooled(curves.into_iter().flatten().collect()),
            logs: logs.concat(),
            split,
            model,
            title: "Evaluation".into(),
            image_size: None,
        })
    }

    /// The page's heading.
    #[must_use]
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Says that frames given as numbers are grey images of this width and height, so that generators are
    /// shown as pictures. Sets that were read from image files need no such word.
    #[must_use]
    pub fn image_size(self, image_size: impl Into<Option<(u16, u16)>>) -> Self {
        Self { image_size: image_size.into(), ..self }
    }

    /// The verdicts.
    pub fn evaluation(&self) -> &Evaluation {
        &self.evaluation
    }

    /// Returns the logs that were watched.
    pub fn logs(&self) -> &[Watched<'a>] {
        &self.logs
    }

    /// The page. It has no scripts, and loads nothing.
    pub fn html(&self) -> Result<String> {
        Ok(self.page()?.to_string())
    }

    /// The page's map of the cones, as an SVG file's text.
    pub fn map_svg(&self) -> Result<String> {
        let page = self.page()?;
        Ok(plots::map(&page.map, page.gallery.as_ref()))
    }

    /// Writes the page. Whatever was there stays whole until the new one is.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        replace_file(path.as_ref(), self.html()?.as_bytes())
    }

    fn page(&self) -> Result<Page<'_>> {
        let tally = Tally::of(&self.evaluation);
        Ok(Page {
            report: self,
            map: Map::of(self.split, &self.evaluation.splits[0], &self.model, &tally)?,
            gallery: Gallery::of(self.split, self.model.header(), self.image_size, &tally)?,
            takes: Takes::of(self.split, &self.evaluation.splits[0], &self.model, &tally)?,
            tally,
        })
    }
}
