//! Indexing and slicing that leave no panic path in a release build.
//!
//! A range is cut to what exists. An index past the end is a bug: a debug build asserts, and a release
//! build reads zero and writes nothing.

use core::{iter, mem};

use num_traits::Zero;

/// Marks the branch of a bad index as unlikely.
#[cold]
#[inline(always)]
fn out_of_range() {
    debug_assert!(false, "an index is out of range");
}

/// The total forms of `[]`, `split_at`, `copy_from_slice` and `chunks_exact`.
pub(crate) trait Slice<E>: AsRef<[E]> + AsMut<[E]> {
    /// Returns the value at `index`.
    #[inline(always)]
    fn at(&self, index: usize) -> E
    where
        E: Copy + Zero,
    {
        self.at_or(index, E::zero())
    }

    /// Returns the value at `index`, for a type that has no zero.
    #[inline(always)]
    fn at_or(&self, index: usize, missing: E) -> E
    where
        E: Copy,
    {
        let Some(&value) = self.as_ref().get(index) else {
            out_of_range();
            return missing;
        };
        value
    }

    /// Changes the value at `index`.
    #[inline(always)]
    fn update(&mut self, index: usize, change: impl FnOnce(&mut E)) {
        match self.as_mut().get_mut(index) {
            Some(value) => change(value),
            None => out_of_range(),
        }
    }

    /// Sets the value at `index`.
    #[inline(always)]
    fn put(&mut self, index: usize, value: E) {
        self.update(
            index,
            #[inline(always)]
            |place| *place = value,
        );
    }

    /// Returns up to `count` leading values.
    #[inline(always)]
    fn head(&self, count: usize) -> &[E] {
        self.cut(count).0
    }

    /// Returns up to `count` leading values, to change.
    #[inline(always)]
    fn head_mut(&mut self, count: usize) -> &mut [E] {
        self.cut_mut(count).0
    }

    /// Returns the values from `start` on.
    #[inline(always)]
    fn tail(&self, start: usize) -> &[E] {
        self.cut(start).1
    }

    /// Returns the values from `start` on, to change.
    #[inline(always)]
    fn tail_mut(&mut self, start: usize) -> &mut [E] {
        self.cut_mut(start).1
    }

    /// Splits before `middle`, or at the end if that comes first.
    #[inline(always)]
    fn cut(&self, middle: usize) -> (&[E], &[E]) {
        let all = self.as_ref();
        all.split_at_checked(middle.min(all.len())).unwrap_or_default()
    }

    /// Splits before `middle`, or at the end if that comes first, into parts to change.
    #[inline(always)]
    fn cut_mut(&mut self, middle: usize) -> (&mut [E], &mut [E]) {
        let all = self.as_mut();
        all.split_at_mut_checked(middle.min(all.len())).unwrap_or_default()
    }

    /// Copies as many leading values of `other` as fit.
    #[inline(always)]
    fn copy_from(&mut self, other: &[E])
    where
        E: Copy,
    {
        self.as_mut().iter_mut().zip(other).for_each(|(to, &from)| *to = from);
    }

    /// Iterates over the whole rows of `length` values. There are none of length 0.
    #[inline(always)]
    fn rows<'a>(&'a self, length: usize) -> impl Iterator<Item = &'a [E]>
    where
        E: 'a,
    {
        let mut rest = self.as_ref().head(if length == 0 { 0 } else { usize::MAX });
        iter::from_fn(
            #[inline(always)]
            move || {
                let row;
                (row, rest) = rest.split_at_checked(length.max(1))?;
                Some(row)
            },
        )
    }

    /// Iterates over the whole rows of `length` values, to change. There are none of length 0.
    #[inline(always)]
    fn rows_mut<'a>(&'a mut self, length: usize) -> impl Iterator<Item = &'a mut [E]>
    where
        E: 'a,
    {
        let mut rest = self.as_mut().head_mut(if length == 0 { 0 } else { usize::MAX });
        iter::from_fn(
            #[inline(always)]
            move || {
                let row;
                (row, rest) = mem::take(&mut rest).split_at_mut_checked(length.max(1))?;
                Some(row)
            },
        )
    }
}

impl<E> Slice<E> for [E] {}
