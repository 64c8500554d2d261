//! Measures instructions and the stack.

use core::sync::atomic::{Ordering, compiler_fence};

use cortex_m::peripheral::SYST;
use cortex_m::peripheral::syst::SystClkSource;
use cortex_m_rt::STACK_PAINT_VALUE;

use crate::Failure;

/// Under `-icount shift=0` an instruction takes 1 ns, and this board's SysTick runs at 25 MHz. On hardware a
/// tick is a cycle.
const INSTRUCTIONS_A_TICK: u32 = 40;
/// SysTick counts down in 24 bits.
const TICK_MASK: u32 = (1 << 24) - 1;

/// Adds up the instructions of the calls that it is given.
pub struct Stopwatch {
    ticks: u32,
}

impl Stopwatch {
    /// Takes SysTick and starts it.
    pub fn new() -> Result<Self, Failure> {
        let mut timer = cortex_m::Peripherals::take().ok_or(Failure::Other("SysTick is taken"))?.SYST;
        timer.set_clock_source(SystClkSource::Core);
        timer.set_reload(TICK_MASK);
        timer.clear_current();
        timer.enable_counter();
        Ok(Self { ticks: 0 })
    }

    /// Counts one call, of up to 671 million instructions.
    pub fn time<R>(&mut self, work: impl FnOnce() -> R) -> R {
        let start = SYST::get_current();
        // The fences keep the compiler from moving work out from between the two readings.
        compiler_fence(Ordering::SeqCst);
        let result = work();
        compiler_fence(Ordering::SeqCst);
        self.ticks += start.wrapping_sub(SYST::get_current()) & TICK_MASK;
        result
    }

    /// The instructions since this was last asked.
    pub fn take(&mut self) -> u32 {
        core::mem::take(&mut self.ticks).saturating_mul(INSTRUCTIONS_A_TICK)
    }
}

/// The most bytes that the stack has held since reset, when cortex-m-rt painted it.
#[allow(unsafe_code)]
pub fn stack_peak() -> usize {
    unsafe extern "C" {
        static _stack_start: u32;
        static _stack_end: u32;
    }
    let (mut word, top) = (&raw const _stack_end, &raw const _stack_start);
    // SAFETY: the linker puts these at the two ends of the stack, which is aligned RAM.
    while word < top && unsafe { word.read_volatile() } == STACK_PAINT_VALUE {
        word = word.wrapping_add(1);
    }
    top.addr() - word.addr()
}
