//! What a program prints, and how it ends.

use core::fmt;
use core::panic::PanicInfo;

use conekit_core::{Answer, Event};
use semihosting::{eprintln, println, process};

use crate::Failure;
use crate::meter::stack_peak;

/// Prints one line for a set: the instructions that it took, whether it was accepted, and the best guess.
pub fn show(answer: &Answer<f32>, instructions: u32) {
    let verdict = if answer.accepted { "accepted" } else { "rejected" };
    println!("{instructions} {} {}", Text(verdict), Text(answer.label));
}

/// Prints one line for an event: the instructions since the last line, whether it was accepted, its rows and its label.
pub fn announce(event: &Event<f32>, instructions: u32) {
    let verdict = if event.accepted { "accepted" } else { "rejected" };
    println!("{instructions} {} {} {} {}", Text(verdict), event.start, event.end, Text(event.label));
}

/// Prints one line at the end of a stream, with the instructions since the last line.
pub fn end_stream(instructions: u32) {
    println!("{instructions} stream ended");
}

/// Stops the emulator. The last line is the stack's peak, or else an error, and the status is then 1.
pub fn exit(outcome: Result<(), Failure>) -> ! {
    match &outcome {
        Ok(()) => println!("{} bytes of stack", stack_peak()),
        Err(failure) => eprintln!("error: {failure}"),
    }
    process::exit(outcome.is_err().into())
}

// Printing a panic's message would keep every message, and the code that formats it, in flash.
#[panic_handler]
fn panic(_: &PanicInfo) -> ! {
    exit(Err(Failure::Other("the program panicked")))
}

// SAFETY: the handler touches no shared state, so it cannot break a critical section.
#[cfg(target_arch = "arm")]
#[allow(unsafe_code)]
#[cortex_m_rt::exception]
unsafe fn HardFault(_: &cortex_m_rt::ExceptionFrame) -> ! {
    exit(Err(Failure::Other("the processor faulted")))
}

// SAFETY: riscv-rt calls the function of this name, with this signature, on any exception.
#[cfg(target_arch = "riscv32")]
#[allow(unsafe_code)]
#[unsafe(export_name = "ExceptionHandler")]
extern "C" fn fault(_: &riscv_rt::TrapFrame) -> ! {
    exit(Err(Failure::Other("the processor faulted")))
}

/// Prints as a `str` does, without the code that pads one.
struct Text<'a>(&'a str);

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.0)
    }
}
