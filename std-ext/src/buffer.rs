//! The memory behind a matrix.
//!
//! Reading a large array mostly costs the faults of its fresh pages. So, as in NumPy, large ones ask for
//! huge pages, which a `Vec` cannot do without `unsafe`.

use std::any::Any;
use std::fmt::{self, Debug};
use std::ops::{Deref, DerefMut};

use conekit_core::Real;
use memmap2::MmapMut;

/// A huge page on x86-64, and on AArch64 with 4 KiB pages.
const HUGE_PAGE: usize = 2 << 20;

/// A slice that owns its values.
pub(crate) enum Buffer<T> {
    Heap(Vec<T>),
    /// The first `bytes` of an anonymous map. The casts stand in for `T: Pod`, which `Real` does not ask.
    Mapped {
        map: MmapMut,
        bytes: usize,
        cast: fn(&[u8]) -> &[T],
        cast_mut: fn(&mut [u8]) -> &mut [T],
    },
}

impl<T: Real> Buffer<T> {
    /// Returns `length` zeros, or `None` if there is not enough memory.
    pub fn zeros(length: usize) -> Option<Self> {
        let (mut buffer, bytes) = (Self::Heap(Vec::new()), length.checked_mul(size_of::<T>())?);
        if let Some(floats) = buffer.as_f32().filter(|_| bytes >= 2 * HUGE_PAGE) {
            // Linux aligns a map to huge pages if its length is a multiple of them.
            let map = MmapMut::map_anon(bytes.next_multiple_of(HUGE_PAGE)).ok()?;
            #[cfg(target_os = "linux")]
            let _ = map.advise(memmap2::Advice::HugePage);
            *floats =
                Buffer::Mapped { map, bytes, cast: bytemuck::cast_slice, cast_mut: bytemuck::cast_slice_mut };
        } else if let Self::Heap(values) = &mut buffer {
            values.try_reserve_exact(length).ok()?;
            values.resize(length, T::zero());
        }
        Some(buffer)
    }

    /// Keeps only the first `length` values.
    pub fn truncate(&mut self, length: usize) {
        match self {
            Self::Heap(values) => values.truncate(length),
            Self::Mapped { bytes, .. } => *bytes = (*bytes).min(length * size_of::<T>()),
        }
    }

    /// Returns the buffer itself if `T` is `f32`.
    pub fn as_f32(&mut self) -> Option<&mut Buffer<f32>> {
        (self as &mut dyn Any).downcast_mut()
    }
}

impl<T> From<Vec<T>> for Buffer<T> {
    fn from(values: Vec<T>) -> Self {
        Self::Heap(values)
    }
}

impl<T> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match self {
            Self::Heap(values) => values,
            Self::Mapped { map, bytes, cast, .. } => cast(&map[..*bytes]),
        }
    }
}

impl<T> DerefMut for Buffer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        match self {
            Self::Heap(values) => values,
            Self::Mapped { map, bytes, cast_mut, .. } => cast_mut(&mut map[..*bytes]),
        }
    }
}

impl<T: Clone> Clone for Buffer<T> {
    fn clone(&self) -> Self {
        self.to_vec().into()
    }
}

impl<T: PartialEq> PartialEq for Buffer<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: Debug> Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
