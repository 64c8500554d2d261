//! Links only if the core has no panic path. It is never run.
//!
//! Every input is hidden from the compiler, so the image holds all that any model or matrix could reach.
//! The panic handler calls a function that does not exist, and the linker drops that call only if nothing
//! leads to the handler. To see what does, link with `--why-live=*rust_begin_unwind`.
#![no_std]
#![no_main]

use core::hint::black_box;
use core::panic::PanicInfo;

use conekit_core::angles::{Grams, cone_pairs};
use conekit_core::nnls::{Cone, solve_gram};
use conekit_core::subspace::canonical_angles;
use conekit_core::{Detector, Enrolled, Model, Recognizer, Result, Rows, Scratch};

#[cfg_attr(target_arch = "arm", cortex_m_rt::entry)]
#[cfg_attr(target_arch = "riscv32", riscv_rt::entry)]
fn main() -> ! {
    loop {
        keep((classify_and_enrol(), detect(), geometry()));
        #[cfg(feature = "planted-panic")]
        keep(any::<&[u8]>()[0]);
    }
}

fn classify_and_enrol() -> Result<()> {
    let model = Model::from_bytes(any())?;
    let mut recognizer = Recognizer::<f32>::new(&model, any())?;
    let mut enrolled = Enrolled::new(&model, any::<&mut [u8]>())?;
    recognizer.push::<f32>(any())?;
    recognizer.push::<i16>(any())?;
    recognizer.push_rows(Rows::<i32>::strided(any(), any(), any(), any()))?;
    recognizer.push_sound::<i16>(any())?;
    keep(recognizer.answer()?);
    keep(recognizer.answer_cone(Rows::strided(any(), any(), any(), any()))?);
    recognizer.enrol(any(), &mut enrolled)?;
    recognizer.learn_normal(&mut enrolled)?;
    keep(enrolled.as_bytes());
    keep(recognizer.answer_with(&Enrolled::restore(&model, any::<&[u8]>())?)?);
    recognizer.reset();
    keep(Recognizer::<f32>::resume(&model, any())?.answer()?);
    Ok(())
}

fn detect() -> Result<()> {
    let model = Model::from_bytes(any())?;
    let (mut detector, enrolled) =
        (Detector::<f32>::new(&model, any())?, Enrolled::restore(&model, any::<&[u8]>())?);
    keep(detector.push::<f32>(any())?);
    keep(detector.next_event_with::<i16>(&mut any(), &enrolled)?);
    keep(detector.current());
    keep(detector.finish_with(&enrolled)?);
    keep(Detector::<f32>::resume(&model, any())?.finish()?);
    Ok(())
}

fn geometry() -> Result<()> {
    let rows = || Rows::<f32>::strided(any(), any(), any(), any());
    let scratch = || Scratch::new(any(), any());
    keep(Cone::prepare(rows(), any())?.project(any(), any(), any(), scratch())?);
    keep(solve_gram(rows(), any(), any(), any(), scratch())?);
    keep(black_box(Grams::of(rows(), rows(), &mut scratch())?).similarity(any(), scratch())?);
    keep(cone_pairs(rows(), rows(), any(), scratch())?);
    keep(canonical_angles(rows(), rows(), scratch())?);
    Ok(())
}

#[cfg(target_arch = "riscv32")]
#[riscv_rt::post_init]
fn before_main() {}

/// A value that the compiler knows nothing about.
fn any<T: Default>() -> T {
    black_box(T::default())
}

/// Makes the compiler work the value out.
fn keep<T>(value: T) {
    black_box(&value);
}

#[allow(unsafe_code)]
#[panic_handler]
fn panic(_: &PanicInfo) -> ! {
    unsafe extern "C" {
        safe fn a_panic_path_is_linked() -> !;
    }
    a_panic_path_is_linked()
}
