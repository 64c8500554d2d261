//! Measures instructions and the stack. The counts mean something only under QEMU.

use core::ops::Range;
use core::sync::atomic::{Ordering, compiler_fence};

use crate::{Failure, processor};

/// Adds up the instructions of the calls that it is given.
pub struct Stopwatch {
    ticks: u32,
}

impl Stopwatch {
    /// Starts the processor's counter, or fails if that is taken.
    pub fn new() -> Result<Self, Failure> {
        processor::start_ticks().map(|()| Self { ticks: 0 })
    }

    /// Counts one call, of up to 671 million instructions.
    pub fn time<R>(&mut self, work: impl FnOnce() -> R) -> R {
        let start = processor::ticks_now();
        // The fences keep the compiler from moving work out from between the two readings.
        compiler_fence(Ordering::SeqCst);
        let result = work();
        compiler_fence(Ordering::SeqCst);
        self.ticks += processor::ticks_between(start, processor::ticks_now());
        result
    }

    /// Returns the instructions since this was last asked.
    pub fn take(&mut self) -> u32 {
        processor::instructions(core::mem::take(&mut self.ticks))
    }
}

/// Returns the most bytes that the stack has held since it was painted at reset.
#[allow(unsafe_code)]
pub fn stack_peak() -> usize {
    let Range { start: mut word, end: top } = processor::stack();
    // SAFETY: the linker gives the two ends of the stack, which is aligned RAM.
    while word < top && unsafe { word.read_volatile() } == processor::PAINT {
        word = word.wrapping_add(1);
    }
    top.addr() - word.addr()
}
