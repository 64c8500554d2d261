//! One task on one take, through the core and through the library, as a caller of each would write it.

use conekit::{Matrix, Model, Result};
use conekit_core::{Detector, Enrolled, Recognizer};

use crate::quickest;

/// The label of an enrolled take.
const NEW: &str = "new";

/// Times a task in the core, on buffers that are set up once. Its answer is a class, or a count of events.
pub fn core(heat: f64, task: &str, model: &Model, take: &Matrix) -> Result<(f64, usize)> {
    let (model, spec) = (model.core(), model.header());
    let (mut scratch, mut store) =
        (vec![0; spec.detector_bytes::<f32>(1)], vec![0; spec.enrolment_bytes(1, NEW.len())]);
    let (seconds, answer) = if task == "watch" {
        let mut detector = Detector::<f32>::new(&model, &mut scratch)?;
        quickest(heat, || {
            let (mut samples, mut events) = (take.values(), 0);
            while detector.next_event(&mut samples)?.is_some() {
                events += 1;
            }
            conekit_core::Result::Ok(events + detector.finish()?.iter().count())
        })
    } else {
        let mut recognizer = Recognizer::<f32>::new(&model, &mut scratch)?;
        quickest(heat, || {
            recognizer.reset();
            recognizer.push_rows(take.rows())?;
            if task != "enrol" {
                return Ok(recognizer.answer()?.class);
            }
            let mut enrolled = Enrolled::new(&model, &mut store[..])?;
            recognizer.enrol(NEW, &mut enrolled)?;
            Ok(recognizer.answer_with(&enrolled)?.class)
        })
    };
    Ok((seconds, answer?))
}

/// Times a task in the library. Its answer is that of [`core`].
pub fn library(heat: f64, task: &str, model: &Model, take: &Matrix) -> Result<(f64, usize)> {
    let (seconds, answer) = quickest(heat, || {
        let mut model = model.clone();
        match task {
            "watch" => return Ok(model.detect(take)?.len()),
            "enrol" => model.enrol(NEW, take)?,
            _ => {}
        }
        model.classify(take).map(|found| found.class)
    });
    Ok((seconds, answer?))
}
