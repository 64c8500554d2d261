//! A Cortex-M4F on QEMU's `mps2-an386`, or a Cortex-M0 on its `microbit`.

use core::ops::Range;

use cortex_m::peripheral::SYST;
use cortex_m::peripheral::syst::SystClkSource;

use crate::Failure;

/// What the stack is filled with at reset.
pub const PAINT: u32 = cortex_m_rt::STACK_PAINT_VALUE;

/// Under `-icount shift=0` an instruction takes 1 ns, and SysTick runs at 25 MHz or 16 MHz.
const INSTRUCTIONS_IN_TWO_TICKS: u32 = if cfg!(target_abi = "eabihf") { 80 } else { 125 };
/// SysTick counts down in 24 bits.
const TICK_MASK: u32 = (1 << 24) - 1;

/// Takes SysTick and starts it.
pub fn start_ticks() -> Result<(), Failure> {
    let mut timer = cortex_m::Peripherals::take().ok_or(Failure::Other("SysTick is taken"))?.SYST;
    timer.set_clock_source(SystClkSource::Core);
    timer.set_reload(TICK_MASK);
    timer.clear_current();
    timer.enable_counter();
    Ok(())
}

#[inline(always)]
pub fn ticks_now() -> u32 {
    SYST::get_current()
}

#[inline(always)]
pub fn ticks_between(start: u32, end: u32) -> u32 {
    start.wrapping_sub(end) & TICK_MASK
}

pub fn instructions(ticks: u32) -> u32 {
    ticks.saturating_mul(INSTRUCTIONS_IN_TWO_TICKS) / 2
}

#[allow(unsafe_code)]
pub fn stack() -> Range<*const u32> {
    unsafe extern "C" {
        static _stack_start: u32;
        static _stack_end: u32;
    }
    &raw const _stack_end..&raw const _stack_start
}
