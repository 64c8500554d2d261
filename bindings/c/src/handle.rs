//! Rust values that live in the caller's opaque structures.

use core::mem::MaybeUninit;

use crate::memory::check;
use crate::status::{Result, Status};

/// What an opaque structure holds: a value, if the tag says so.
#[repr(C)]
struct Slot<T> {
    tag: u32,
    value: MaybeUninit<T>,
}

/// An opaque structure, and the value that it holds.
pub(crate) trait Handle: Sized {
    type Value;
    /// Marks a structure of this kind that has been set up. A repeated byte is one instruction on Arm.
    const TAG: u8;

    /// Sets up a structure, which nothing else may be using. If `make` fails, it is left not ready.
    #[inline(always)]
    unsafe fn set_up(handle: *mut Self, make: impl FnOnce() -> Result<Self::Value>) -> Result<()> {
        let slot = slot(handle)?;
        // SAFETY: the slot fits the structure, whose pointer is checked, and the caller vouches for the memory.
        unsafe {
            (*slot).tag = 0;
            (*slot).value = MaybeUninit::new(make()?);
            (*slot).tag = u32::from_ne_bytes([Self::TAG; 4]);
        }
        Ok(())
    }

    /// Returns the value, which nothing may change for `'a`.
    #[inline(always)]
    unsafe fn get<'a>(handle: *const Self) -> Result<&'a Self::Value> {
        // SAFETY: the value is there, and the caller vouches for the memory.
        unsafe { Ok(&*value(handle.cast_mut())?) }
    }

    /// Returns the value, which nothing else may use for `'a`.
    #[inline(always)]
    unsafe fn get_mut<'a>(handle: *mut Self) -> Result<&'a mut Self::Value> {
        // SAFETY: the value is there, and the caller vouches for the memory.
        unsafe { Ok(&mut *value(handle)?) }
    }
}

#[inline(always)]
fn slot<H: Handle>(handle: *mut H) -> Result<*mut Slot<H::Value>> {
    const {
        assert!(size_of::<Slot<H::Value>>() <= size_of::<H>(), "the opaque structure must grow");
        assert!(align_of::<Slot<H::Value>>() <= align_of::<H>());
    }
    check(handle, 1).map(|()| handle.cast())
}

/// Returns the place of the value, if `set_up` has written one. The structure must be readable.
#[inline(always)]
unsafe fn value<H: Handle>(handle: *mut H) -> Result<*mut H::Value> {
    let slot = slot(handle)?;
    // SAFETY: the slot fits the structure, whose pointer is checked, and the caller vouches for the memory.
    let (tag, value) = unsafe { ((*slot).tag, &raw mut (*slot).value) };
    if tag == u32::from_ne_bytes([H::TAG; 4]) { Ok(value.cast()) } else { Err(Status::ConekitErrorNotReady) }
}
