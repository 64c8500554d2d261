//! Format 1: a fixed header and then its tables, read in place as a model of one view.

use super::container::{take, word};
use super::parts::{Contents, Part, ViewPart};
use crate::spec::{
    Comparison, Cone, Decision, FrontEnd, Learning, MAX_RANK, Method, ModelSpec, Normalisation, Precision,
    Preprocessing, Readout, SoftSpan, Space, View, optional, within,
};

/// The words of the header after the preamble.
const WORDS: usize = 27;

#[derive(Clone, Copy)]
enum Table {
    Shared(Part),
    View(ViewPart),
}

const ORDER: [Table; 11] = [
    Table::Shared(Part::LabelEnds),
    Table::Shared(Part::LabelText),
    Table::View(ViewPart::References),
    Table::View(ViewPart::Standardisation),
    Table::View(ViewPart::Projection),
    Table::View(ViewPart::AngleWeights),
    Table::View(ViewPart::Generators),
    Table::View(ViewPart::Mixings),
    Table::Shared(Part::Readout),
    Table::View(ViewPart::Folded),
    Table::Shared(Part::Explained),
];

/// Reads what lies between the preamble and the checksum, which is also the model's identity.
pub(super) const fn decode(mut body: &[u8], checksum: u32) -> Option<Contents<'_>> {
    let (mut words, mut index) = ([0; WORDS], 0);
    while index < WORDS {
        let Some(next) = word(&mut body) else { return None };
        words[index] = next;
        index += 1;
    }
    let (Some(mut spec), Some(view)) = (spec(&words), view(&words)) else { return None };
    spec.views.push(view);
    let (mut contents, mut order) = (Contents::new(spec, checksum), ORDER.as_slice());
    while let [table, rest @ ..] = order {
        let (slot, length) = match *table {
            Table::Shared(part) => (&mut contents.tables.shared[part as usize], part.bytes(&spec)),
            Table::View(part) => (&mut contents.tables.views[0][part as usize], part.bytes(&spec, &view)),
        };
        let Some(bytes) = take(&mut body, length) else { return None };
        (*slot, order) = (bytes, rest);
    }
    if body.is_empty() { Some(contents) } else { None }
}

const fn spec(words: &[u32; WORDS]) -> Option<ModelSpec> {
    let [
        method,
        _,
        _,
        readout,
        flags,
        source,
        detail,
        features,
        _,
        _,
        _,
        classes,
        label_bytes,
        references,
        ..,
    ] = *words;
    let [.., ridge, explained, likeness, gain, threshold] = *words;
    let (Some(method), Some(preprocessing), Some(readout), 0..4, 0..6) = (
        Method::from_code(method),
        Preprocessing::from_words(source, detail),
        Readout::from_words(readout, references),
        flags,
        source,
    ) else {
        return None;
    };
    let precision = if flags & 1 == 0 { Precision::Float } else { Precision::Quantized };
    Some(ModelSpec {
        preprocessing,
        readout,
        learning: Learning::from_words([ridge, explained, likeness, gain]),
        decision: Decision::from_threshold(f32::from_bits(threshold)),
        label_bytes: label_bytes as usize,
        ..ModelSpec::new(method, features as usize, classes as usize, precision)
    })
}

const fn view(words: &[u32; WORDS]) -> Option<View> {
    let [_, way, comparison, readout, flags, _, _, features, pool, input_rank, projection, ..] = *words;
    let [.., references, rank, angles, shortlist, starts, lift, softness, bend, sharpness, _, _, _, _, _] =
        *words;
    let kernel = SoftSpan::from_words([softness, bend, sharpness]);
    // The header has every field whatever the comparison, and each has its range.
    let in_range = kernel.is_valid()
        && (comparison == 0 || kernel.bend == 0.0)
        && angles as usize <= MAX_RANK
        && shortlist <= if readout == 0 { references } else { 0 }
        && within(starts as usize, 1, 2 * MAX_RANK);
    let (angles, shortlist) = (optional(angles), optional(shortlist));
    let comparison = match comparison {
        0 => Comparison::SoftSpans(kernel),
        1 => Comparison::Spans { angles },
        2 => Comparison::Cones { angles, shortlist, starts: starts as usize },
        _ => return None,
    };
    let (Some(cone), true) = (Cone::from_words(way, input_rank), in_range) else { return None };
    Some(View {
        front_end: FrontEnd::AsGiven { features: features as usize, pool: pool as usize },
        normalisation: Normalisation::from_words(flags & 2 != 0, lift),
        cone,
        space: if projection == 0 {
            Space::Own
        } else {
            Space::Projected { dimensions: projection as usize }
        },
        comparison,
        ..View::plain(features as usize, rank as usize)
    })
}
