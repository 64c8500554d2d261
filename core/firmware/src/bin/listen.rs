//! Listens to a microphone that never stops, and announces each word.
#![no_std]
#![no_main]

use conekit_core::Detector;
use conekit_firmware::meter::Stopwatch;
use conekit_firmware::{Failure, Sensor, console, include_model};

include_model!();

const SCRATCH_BYTES: usize = MODEL.header().detector_bytes::<f32>(0);

/// The samples that the microphone hands over at a time: 20 ms at 8 kHz.
const BLOCK: usize = 160;

conekit_firmware::main!(listen, SCRATCH_BYTES);

fn listen(scratch: &mut [u8]) -> Result<(), Failure> {
    let (mut microphone, mut stopwatch) = (Sensor::open()?, Stopwatch::new()?);
    let mut detector = Detector::<f32, _>::new(BuiltIn, scratch)?;
    let mut block = [0i16; BLOCK];
    while microphone.next_set() {
        while let mut samples @ [_, ..] = microphone.next_samples(&mut block)? {
            while let Some(event) = stopwatch.time(|| detector.next_event(&mut samples))? {
                console::announce(&event, stopwatch.take());
            }
        }
        if let Some(event) = stopwatch.time(|| detector.finish())? {
            console::announce(&event, stopwatch.take());
        }
        console::end_stream(stopwatch.take());
    }
    Ok(())
}
