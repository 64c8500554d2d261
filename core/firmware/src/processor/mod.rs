//! What differs between the emulated processors: the instruction counter and the stack.

#[cfg_attr(target_arch = "arm", path = "cortex_m.rs")]
#[cfg_attr(target_arch = "riscv32", path = "riscv.rs")]
mod chosen;

pub(crate) use chosen::{PAINT, instructions, stack, start_ticks, ticks_between, ticks_now};
