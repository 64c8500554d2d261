//! conekit for C and C++: a static library with no heap. `include/conekit.h` is generated from these files.
//!
//! Every function has one contract, which heads that file: see `cbindgen.toml`. Each `SAFETY` comment that
//! names "the contract" means that one.
#![cfg_attr(target_os = "none", no_std)]
#![cfg_attr(not(all(feature = "enrolment", feature = "detector", feature = "geometry")), allow(unused))]

mod handle;
mod memory;
mod store;

// The header lists the functions in the order of these modules.
pub mod status;

pub mod model;
#[cfg(feature = "recognizer")]
pub mod recognizer;

#[cfg(feature = "detector")]
pub mod detector;
#[cfg(feature = "enrolment")]
pub mod enrolment;
#[cfg(feature = "geometry")]
pub mod geometry;

/// The core has no path that leads here, but a library without `std` must name a handler.
#[cfg(target_os = "none")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
