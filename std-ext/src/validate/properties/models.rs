//! Discriminant vectors solve their eigenproblem, and a saved model answers as the one in memory does.

use conekit_core::Recognizer;
use conekit_core::spec::Comparison;
use proptest::collection::vec;
use proptest::prelude::{Strategy, any};
use proptest::sample::select;

use crate::discriminant::{Gaps, Scatter};
use crate::validate::strategies::cones;
use crate::validate::{Property, Verdict, all, check, same};
use crate::{Dataset, Matrix, Method, Model, Prediction, Set, Trainer};

pub(super) fn list() -> Vec<Property> {
    let gaps = select(&[Gaps::Joint, Gaps::Pairs, Gaps::WeightedPairs]);
    vec![
        Property::new("discriminant: eigenproblem", (sets(), gaps), |(cones, gaps)| {
            discriminant(cones, *gaps)
        }),
        Property::new("model: saved against in memory", (sets(), select(Method::ALL), any::<u8>()), |case| {
            saved(&case.0, case.1, case.2)
        }),
    ]
}

/// Sets of frames in one space. The last has a frame that is not zero, so there is something to learn.
fn sets() -> impl Strategy<Value = Vec<Matrix>> {
    const WIDEST: usize = 10;
    (vec(cones::<f32>(1..=5, WIDEST..=WIDEST), 3..=6), 2..=WIDEST).prop_map(|(sets, dimension)| {
        let narrowed = |set: &Matrix| Matrix::from(set.rows().columns(0..dimension));
        let mut sets: Vec<_> = sets.iter().map(narrowed).collect();
        sets.last_mut().into_iter().for_each(|set| set.values_mut()[0] = 0.5);
        sets
    })
}

fn discriminant(cones: &[Matrix], gaps: Gaps) -> Verdict {
    let classes: Vec<usize> = (0..cones.len()).map(|index| index % 3).collect();
    let scatter =
        Scatter::new(&cones.iter().map(Matrix::rows).collect::<Vec<_>>(), &classes, gaps, usize::MAX)?;
    let found = scatter.discriminant()?;
    check::discriminant(&scatter, found.values(), found.vectors(usize::MAX).rows())
}

/// The copy is read as a device reads it: at any alignment, on exactly the stated scratch, left dirty.
fn saved(sets: &[Matrix], method: Method, byte: u8) -> Verdict {
    let set = |(index, frames): (usize, &Matrix)| Set {
        group: None,
        origin: Default::default(),
        name: index.to_string(),
        label: ["a", "b"][index % 2].into(),
        frames: frames.clone(),
    };
    let data = Dataset { sets: sets.iter().skip(1).enumerate().map(set).collect(), ..Dataset::default() };
    let model = Trainer::new().method(method).fit(&data)?;
    let expected = model.classify(&sets[0])?;

    let offset = usize::from(byte % 8);
    let flash = [&vec![byte; offset], model.as_bytes()].concat();
    let reopened = Model::from_bytes(flash[offset..].to_vec())?;
    let answer = same("the reopened model's answer", &reopened.classify(&sets[0])?, &expected);
    if !model.header().views[0].cone.is_streamed() {
        return answer;
    }
    let device = conekit_core::Model::from_bytes(&flash[offset..])?;
    let exact = device.header().scratch_bytes::<f32>(0);
    let on = |scratch: &mut [u8]| -> conekit_core::Result<Prediction> {
        let mut recognizer = Recognizer::<f32>::new(&device, scratch)?;
        sets[0].rows().iter().try_for_each(|frame| recognizer.push(frame))?;
        Ok(recognizer.answer()?.into())
    };
    let found = on(&mut vec![byte; offset + exact][offset..])?;
    if !matches!(device.header().views[0].comparison, Comparison::Cones { .. }) {
        return all([answer, same("the device's answer", &found, &expected)]);
    }
    // With more room the search for cone angles uses SIMD, as the host does, and rounds differently.
    // "angles: invariances" bounds that change.
    all([
        answer,
        same("the device's answer on clean scratch", &on(&mut vec![0; exact])?, &found),
        same("the answer with room for SIMD", &on(&mut vec![byte; exact + (1 << 16)])?, &expected),
    ])
}
