//! An RV32IMC core on QEMU's `virt`.
#![allow(unsafe_code)]

use core::ops::Range;

use crate::Failure;

/// What the stack is filled with at reset. It is the value that cortex-m-rt uses.
pub const PAINT: u32 = 0xCCCC_CCCC;
/// The bytes at the top of the stack that are in use while it is painted, with room to spare.
const IN_USE: usize = 128;

/// Does nothing, since the processor counts instructions from reset.
pub fn start_ticks() -> Result<(), Failure> {
    Ok(())
}

#[inline(always)]
pub fn ticks_now() -> u32 {
    riscv::register::minstret::read() as u32
}

#[inline(always)]
pub fn ticks_between(start: u32, end: u32) -> u32 {
    end.wrapping_sub(start)
}

pub fn instructions(ticks: u32) -> u32 {
    ticks
}

pub fn stack() -> Range<*const u32> {
    unsafe extern "C" {
        static __sstack: u32;
        static __estack: u32;
    }
    &raw const __estack..&raw const __sstack
}

#[riscv_rt::post_init]
unsafe fn paint_stack() {
    let Range { start: mut word, end } = stack();
    while word < end.wrapping_byte_sub(IN_USE) {
        // SAFETY: this is aligned RAM, below all that the stack holds before `main`.
        unsafe { word.cast_mut().write_volatile(PAINT) };
        word = word.wrapping_add(1);
    }
}
