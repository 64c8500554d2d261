//! Classifies sound: 16-bit samples become frames of mel bands, by the code that read the training WAVs.
#![no_std]
#![no_main]

use conekit_core::mel::{self, Mel};
use conekit_core::{Preprocessing, Recognizer};
use conekit_firmware::meter::Stopwatch;
use conekit_firmware::{Failure, Sensor, console, include_model};
use cortex_m_rt::entry;

include_model!();

const SCRATCH_BYTES: usize = MODEL.header().scratch_bytes::<f32>(0);
const SAMPLE_RATE: u32 = match MODEL.header().preprocessing {
    Preprocessing::Audio { sample_rate } => sample_rate,
    _ => panic!("this program needs a model that was trained on WAV files"),
};

#[entry]
fn main() -> ! {
    static mut SCRATCH: [u8; SCRATCH_BYTES] = [0; SCRATCH_BYTES];
    console::exit(listen(SCRATCH))
}

fn listen(scratch: &mut [u8]) -> Result<(), Failure> {
    let (mut microphone, mut stopwatch) = (Sensor::open()?, Stopwatch::new()?);
    let mut recognizer = Recognizer::<f32, _>::new(BuiltIn, scratch)?;
    let mut mel = Mel::<{ mel::capacity(SAMPLE_RATE) }>::new(SAMPLE_RATE)?;
    let mut sample = [0i16];
    while microphone.next_set() {
        while microphone.next_frame(&mut sample)? {
            let level = f32::from(sample[0]) / 32768.0;
            stopwatch.time(|| mel.push(level).map_or(Ok(()), |frame| recognizer.push(frame)))?;
        }
        let answer = stopwatch.time(|| {
            mel.finish().map_or(Ok(()), |frame| recognizer.push(frame))?;
            recognizer.answer()
        })?;
        console::show(&answer, stopwatch.take());
        recognizer.reset();
    }
    Ok(())
}
