//! Overlapping windows over a stream, in memory that does not grow with their length.
//!
//! The recognizer holds the oldest window. A view whose buckets line up with the hop takes each row once, and
//! slides by dropping its oldest buckets. Any other view keeps a *lane* of state for each later window. Either
//! way a window's cone is the one that its rows give alone, as they do in training.

use core::ops::Deref;

use crate::spec::{ModelSpec, View, Window};
use crate::view::builder::ConeBuilder;
use crate::{Model, Need, Real, Recognizer, Result, Rows, Sample, Scratch};

/// The windows that have begun, on borrowed memory. Indices that are all zero start a stream.
pub(super) struct Windows<'a, T> {
    /// The rows in the oldest window.
    filled: &'a mut u32,
    lanes: Scratch<'a, T>,
}

/// Returns the number of windows for which a view keeps state beside the recognizer's.
#[inline(always)]
const fn lanes(view: &View, window: &Window) -> usize {
    if ConeBuilder::can_slide(view, window) { 0 } else { window.overlap().saturating_sub(1) }
}

impl<'a, T: Real> Windows<'a, T> {
    pub const fn need(spec: &ModelSpec, window: &Window) -> Need {
        let (mut views, mut need) = (spec.views.as_slice(), Need::new(0, 1));
        while let [view, rest @ ..] = views {
            let (Need { reals, indices }, count) = (ConeBuilder::need::<T>(view), lanes(view, window));
            (views, need) =
                (rest, need.and(Need::new(reals.saturating_mul(count), indices.saturating_mul(count))));
        }
        need
    }

    /// Takes the windows as they were left in `memory`. It fails if that is empty.
    #[inline(always)]
    pub fn resume(mut memory: Scratch<'a, T>) -> Result<Self> {
        let [filled] = memory.counters()?;
        Ok(Self { filled, lanes: memory })
    }

    /// Returns the number of rows after which a window next starts or is full.
    #[inline(always)]
    pub fn room(&self, window: &Window) -> usize {
        let filled = *self.filled as usize;
        window.length.saturating_sub(filled).min(window.hop - filled % window.hop.max(1)).max(1)
    }

    /// Returns whether the recognizer holds a whole window.
    #[inline(always)]
    pub fn is_full(&self, window: &Window) -> bool {
        *self.filled as usize >= window.length
    }

    /// Adds up to [`room`](Self::room) rows to every window that has begun. It fails as the recognizer does.
    #[inline(always)]
    pub fn push<'r, 'm: 'r, S: Sample<T>>(
        &mut self,
        recognizer: &mut Recognizer<'r, T, impl Deref<Target = Model<'m>>>,
        window: &Window,
        rows: Rows<S>,
    ) -> Result<()> {
        recognizer.push_frames(rows)?;
        let (model, mut memory) = (recognizer.model(), self.lanes.reborrow());
        for view in model.views() {
            for lane in 0..lanes(view.spec, window) {
                let mut state = memory.split(ConeBuilder::need::<T>(view.spec))?;
                if (lane + 1) * window.hop <= *self.filled as usize {
                    model.push_to(view, rows, &mut state)?;
                }
            }
        }
        *self.filled += rows.count() as u32;
        Ok(())
    }

    /// Forgets the oldest window, so that the recognizer holds the next.
    #[inline(always)]
    pub fn advance<'r, 'm: 'r>(
        &mut self,
        recognizer: &mut Recognizer<'r, T, impl Deref<Target = Model<'m>>>,
        window: &Window,
    ) -> Result<()> {
        let ((model, mut states), mut memory) = (recognizer.view_states()?, self.lanes.reborrow());
        for view in model.views() {
            let need = ConeBuilder::need::<T>(view.spec);
            let mut state = states.split(need)?;
            if ConeBuilder::can_slide(view.spec, window) {
                view.builder().slide(window.hop, &mut state)?;
                continue;
            }
            for _ in 0..lanes(view.spec, window) {
                let next = memory.split(need)?;
                state.copy_from(&next);
                state = next;
            }
            state.clear_indices();
        }
        *self.filled = self.filled.saturating_sub(window.hop as u32);
        Ok(())
    }
}
