//! Working memory that the caller lends to an algorithm.

use core::mem;

use bytemuck::Pod;

use super::slice::Slice;
use crate::{Error, Result};

/// Vector loads are fastest from the start of a cache line.
const CACHE_LINE: usize = 64;

/// How much working memory an algorithm needs. Each has a `const fn` that returns one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Need {
    /// The number of floats.
    pub reals: usize,
    /// The number of `u32`s, for indices and flags.
    pub indices: usize,
}

impl Need {
    /// Returns a need of `reals` floats and `indices` integers.
    pub const fn new(reals: usize, indices: usize) -> Self {
        Self { reals, indices }
    }

    /// Returns room for both needs at once: their sum.
    pub const fn and(self, other: Self) -> Self {
        Self::new(self.reals.saturating_add(other.reals), self.indices.saturating_add(other.indices))
    }

    /// Returns room for either need in turn: their maximum.
    pub const fn or(self, other: Self) -> Self {
        Self::new(larger(self.reals, other.reals), larger(self.indices, other.indices))
    }

    /// Returns the length of a byte buffer, at any alignment, that [`Scratch::from_bytes`] accepts.
    pub const fn bytes<T>(self) -> usize {
        let reals = self.reals.saturating_mul(size_of::<T>());
        let indices = self.indices.saturating_mul(size_of::<u32>());
        reals.saturating_add(indices).saturating_add(CACHE_LINE)
    }
}

/// `usize::max` for constant expressions.
pub(crate) const fn larger(a: usize, b: usize) -> usize {
    if a > b { a } else { b }
}

/// `usize::min` for constant expressions.
pub(crate) const fn smaller(a: usize, b: usize) -> usize {
    if a < b { a } else { b }
}

/// Working memory. Its contents mean nothing before a call or after it.
#[derive(Debug)]
pub struct Scratch<'a, T> {
    reals: &'a mut [T],
    indices: &'a mut [u32],
}

impl<'a, T> Scratch<'a, T> {
    /// Lends two slices, of at least the lengths in a [`Need`].
    pub fn new(reals: &'a mut [T], indices: &'a mut [u32]) -> Self {
        Self { reals, indices }
    }

    /// Lends a byte buffer, or fails with [`Error::Scratch`] if it is shorter than [`Need::bytes`].
    pub fn from_bytes(bytes: &'a mut [u8], need: Need) -> Result<Self>
    where
        T: Pod,
    {
        let short = Error::Scratch { needed: need.bytes::<T>(), given: bytes.len() };
        let padding = bytes.as_ptr().addr().wrapping_neg() % CACHE_LINE;
        let bytes = bytes.get_mut(padding..need.bytes::<T>()).ok_or(short)?;
        let (reals, rest) = bytes.split_at_mut_checked(need.reals * size_of::<T>()).ok_or(short)?;
        let (indices, _) = rest.split_at_mut_checked(need.indices * size_of::<u32>()).ok_or(short)?;
        Ok(Self {
            reals: bytemuck::try_cast_slice_mut(reals).map_err(|_| short)?,
            indices: bytemuck::try_cast_slice_mut(indices).map_err(|_| short)?,
        })
    }

    /// Lends what is left for one call, and gets it back afterwards.
    #[inline]
    pub fn reborrow(&mut self) -> Scratch<'_, T> {
        Scratch { reals: self.reals, indices: self.indices }
    }

    /// Fails with [`Error::Scratch`] unless what is left covers `need`.
    #[inline]
    pub fn require(&self, need: Need) -> Result<()> {
        let left = Need::new(self.reals.len(), self.indices.len());
        if left.or(need) == left {
            return Ok(());
        }
        Err(self.lacking(need))
    }

    /// Returns the error for a need that what is left does not cover.
    #[inline(always)]
    fn lacking(&self, need: Need) -> Error {
        let (needed, given) = shortfall::<T>(Need::new(self.reals.len(), self.indices.len()), need);
        Error::Scratch { needed, given }
    }

    /// Takes `count` floats off the front, or fails with [`Error::Scratch`].
    #[inline(always)]
    pub fn reals(&mut self, count: usize) -> Result<&'a mut [T]> {
        if count > self.reals.len() {
            return Err(self.lacking(Need::new(count, 0)));
        }
        Ok(take(&mut self.reals, count))
    }

    /// Takes `count` floats off the end, which leaves the alignment of the rest as it is.
    #[inline]
    pub(crate) fn last_reals(&mut self, count: usize) -> Result<&'a mut [T]> {
        self.require(Need::new(count, 0))?;
        let kept = self.reals.len().saturating_sub(count);
        let front = take(&mut self.reals, kept);
        Ok(mem::replace(&mut self.reals, front))
    }

    /// Takes `need` off the front, as scratch of its own. It fails if less is left.
    #[inline]
    pub fn split(&mut self, need: Need) -> Result<Self> {
        Ok(Self { reals: self.reals(need.reals)?, indices: self.indices(need.indices)? })
    }

    /// Takes `N` integers off the front. It fails if fewer are left.
    #[inline(always)]
    pub(crate) fn counters<const N: usize>(&mut self) -> Result<&'a mut [u32; N]> {
        self.indices(N)?.first_chunk_mut().ok_or(Error::Empty)
    }

    /// Copies the contents of a scratch of the same size.
    #[inline]
    pub(crate) fn copy_from(&mut self, other: &Scratch<T>)
    where
        T: Copy,
    {
        self.reals.copy_from(other.reals);
        self.indices.copy_from(other.indices);
    }

    /// Sets every integer to zero.
    #[inline]
    pub fn clear_indices(&mut self) {
        self.indices.fill(0);
    }

    /// Takes `count` integers off the front, or fails with [`Error::Scratch`].
    #[inline(always)]
    pub fn indices(&mut self, count: usize) -> Result<&'a mut [u32]> {
        if count > self.indices.len() {
            return Err(self.lacking(Need::new(0, count)));
        }
        Ok(take(&mut self.indices, count))
    }
}

/// Returns the bytes that would cover `need`, and those that are `left`. One copy serves every check.
#[cold]
#[inline(never)]
fn shortfall<T>(left: Need, need: Need) -> (usize, usize) {
    (left.or(need).bytes::<T>(), left.bytes::<T>())
}

#[inline(always)]
fn take<'a, E>(slice: &mut &'a mut [E], count: usize) -> &'a mut [E] {
    let (front, rest) = mem::take(slice).split_at_mut_checked(count).unwrap_or_default();
    *slice = rest;
    front
}
