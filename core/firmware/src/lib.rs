//! What the programs need from a board. Here it is QEMU, whose sensor, storage and console are the host's
//! files and terminal, reached by semihosting. On a real board, replace these with your drivers.
#![no_std]

pub mod console;
mod failure;
pub mod meter;
mod processor;
mod sensor;
pub mod storage;

pub use failure::Failure;
pub use sensor::Sensor;

/// Defines the entry point, which runs `program` on a static buffer of each size in bytes, and then exits.
#[macro_export]
macro_rules! main {
    ($program:path $(, $bytes:expr)*) => {
        #[cfg_attr(target_arch = "arm", cortex_m_rt::entry)]
        #[cfg_attr(target_arch = "riscv32", riscv_rt::entry)]
        fn main() -> ! {
            $crate::console::exit($program($({
                static mut BUFFER: [u8; $bytes] = [0; $bytes];
                // SAFETY: the entry point runs once, and nothing else can name this buffer.
                #[allow(unsafe_code, static_mut_refs)]
                unsafe { &mut BUFFER }
            }),*))
        }
    };
}

/// Defines `MODEL`, the file that `CONEKIT_MODEL` names, checked while compiling; and `BuiltIn`, which stands
/// for it in a recognizer's type, so that the program holds only the code that this model runs.
#[macro_export]
macro_rules! include_model {
    () => {
        static MODEL: conekit_core::Model =
            match conekit_core::Model::from_bytes(include_bytes!(env!("CONEKIT_MODEL"))) {
                Ok(model) => model,
                Err(_) => panic!("the model cannot be read; `conekit inspect` says why"),
            };

        struct BuiltIn;

        impl core::ops::Deref for BuiltIn {
            type Target = conekit_core::Model<'static>;

            fn deref(&self) -> &Self::Target {
                &MODEL
            }
        }
    };
}
