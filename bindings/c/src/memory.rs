//! The caller's pointers as references, after every check that can be made.

use core::ffi::c_void;
use core::mem::MaybeUninit;
use core::slice;

use conekit_core::Rows;

use crate::status::{Result, Status};

/// Refuses a pointer that is null or misaligned, or a length that no object can have.
#[inline(always)]
pub fn check<T>(pointer: *const T, length: usize) -> Result<()> {
    if pointer.is_null() {
        Err(Status::ConekitErrorNull)
    } else if !pointer.is_aligned() {
        Err(Status::ConekitErrorMisaligned)
    } else if length > isize::MAX as usize / size_of::<T>() {
        Err(Status::ConekitErrorDimension)
    } else {
        Ok(())
    }
}

/// Views values that the caller has written. They must be there, unchanged, for `'a`.
#[inline(always)]
pub unsafe fn values<'a, T>(pointer: *const T, length: usize) -> Result<&'a [T]> {
    check(pointer, length)?;
    // SAFETY: the pointer and the length are checked, and the caller vouches for the memory.
    Ok(unsafe { slice::from_raw_parts(pointer, length) })
}

/// Views `count` rows that lie end to end, as [`values`] does. It fails if there are none.
#[inline(always)]
pub unsafe fn rows<'a, T>(pointer: *const T, count: usize, dimension: usize) -> Result<Rows<'a, T>> {
    // SAFETY: the caller's duty is the same.
    Ok(Rows::new(unsafe { values(pointer, count.saturating_mul(dimension)) }?, dimension)?)
}

/// Zeroes a buffer, which may never have been written, and lends it. Nothing else may use it for `'a`.
pub unsafe fn zeroed<'a, T: Number>(pointer: *mut T, length: usize) -> Result<&'a mut [T]> {
    check(pointer, length)?;
    // SAFETY: the pointer and the length are checked, the caller vouches for the memory, and zeros are numbers.
    unsafe {
        pointer.write_bytes(0, length);
        Ok(slice::from_raw_parts_mut(pointer, length))
    }
}

/// Lends working memory as [`zeroed`] does.
pub unsafe fn bytes<'a>(pointer: *mut c_void, length: usize) -> Result<&'a mut [u8]> {
    // SAFETY: the caller's duty is the same.
    unsafe { zeroed(pointer.cast(), length) }
}

/// Lends the place of a result. Nothing else may use it for `'a`.
#[inline(always)]
pub unsafe fn output<'a, T>(pointer: *mut T) -> Result<&'a mut MaybeUninit<T>> {
    check(pointer, 1)?;
    // SAFETY: the pointer is checked, the caller vouches for the memory, and its contents do not matter.
    Ok(unsafe { &mut *pointer.cast() })
}

/// A type for which bytes of zero are a value.
pub trait Number {}

impl Number for u8 {}
impl Number for f32 {}
