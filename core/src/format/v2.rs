//! Format 2: a run of sections, each a tag, a length and a body. Settings have upper-case tags, and tables
//! lower-case ones.

use super::container::{CHECKSUM_BYTES, MAGIC, PREAMBLE_BYTES, VERSION, take, word};
use super::parts::{Contents, Part, Tables, ViewPart};
use crate::spec::{
    Decision, Gating, Learning, MAX_VIEWS, Method, ModelSpec, Precision, Preprocessing, Readout, Settings,
    Tag, View, Window,
};

/// The bytes of a section's tag and length.
const SECTION_HEADER: usize = 8;

/// Reads what lies between the preamble and the checksum.
pub(super) const fn decode(mut body: &[u8]) -> Option<Contents<'_>> {
    let Some(mut contents) = head(&mut body) else { return None };
    while !body.is_empty() {
        match section(&mut body) {
            Some((tag, bytes)) if adopt(&mut contents, tag, bytes) => {}
            _ => return None,
        }
    }
    let (spec, shared) = (&mut contents.spec, &contents.tables.shared);
    spec.biased = !shared[Part::Bias as usize].is_empty();
    spec.label_bytes = shared[Part::LabelText as usize].len();
    spec.schema_bytes = shared[Part::Schema as usize].len();
    spec.enrolled.bytes = shared[Part::Enrolled as usize].len();
    Some(contents)
}

/// Takes a section's tag and body off the front.
const fn section<'a>(bytes: &mut &'a [u8]) -> Option<(Tag, &'a [u8])> {
    let (Some(tag), Some(length)) = (word(bytes), word(bytes)) else { return None };
    let Some(body) = take(bytes, length as usize) else { return None };
    Some((tag.to_le_bytes(), body))
}

const fn head<'a>(bytes: &mut &[u8]) -> Option<Contents<'a>> {
    let Some((tag, body)) = section(bytes) else { return None };
    let Some(head) = Settings::read(tag, body) else { return None };
    let (b"HEAD", &[identity, method, quantized @ 0..2, features, classes]) = (&tag, head.words()) else {
        return None;
    };
    let Some(method) = Method::from_code(method) else { return None };
    let precision = if quantized == 0 { Precision::Float } else { Precision::Quantized };
    Some(Contents::new(ModelSpec::new(method, features as usize, classes as usize, precision), identity))
}

/// Takes on a section, and says whether it is one that the format has. A view's go to the latest view.
const fn adopt<'a>(contents: &mut Contents<'a>, tag: Tag, body: &'a [u8]) -> bool {
    let Contents { spec, tables, .. } = contents;
    if let Some(part) = Part::from_tag(&tag) {
        tables.shared[part as usize] = body;
        return true;
    }
    if let (Some(part), views @ 1..=MAX_VIEWS) = (ViewPart::from_tag(&tag), spec.views.as_slice().len()) {
        tables.views[views - 1][part as usize] = body;
        return true;
    }
    let Some(section) = &Settings::read(tag, body) else { return false };
    if let Some(view) = View::decode(section, spec.features) {
        return spec.views.push(view);
    } else if let Some(preprocessing) = Preprocessing::decode(section) {
        spec.preprocessing = preprocessing;
    } else if let Some(readout) = Readout::decode(section) {
        spec.readout = readout;
    } else if let Some(learning) = Learning::decode(section) {
        spec.learning = learning;
    } else if let Some(decision) = Decision::decode(section) {
        spec.decision = decision;
    } else if let Some(window) = Window::decode(section) {
        spec.window = Some(window);
    } else if let Some(gating) = Gating::decode(section) {
        spec.gating = Some(gating);
    } else {
        let Some(view) = spec.views.as_mut_slice().last_mut() else { return false };
        return view.adopt(section);
    }
    true
}

/// A section to write.
enum Section {
    Settings(Settings),
    Table(Part),
    ViewTable(usize, ViewPart),
}

/// Visits each section that a model has, in order, with the length of its body.
fn visit(spec: &ModelSpec, identity: u32, mut visit: impl FnMut(Section, usize)) {
    let quantized = spec.precision == Precision::Quantized;
    let head = [identity, spec.method as u32, quantized.into(), spec.features as u32, spec.classes as u32];
    let shared = [
        Some(Settings::new(b"HEAD", head)),
        spec.preprocessing.encode(),
        Some(spec.readout.encode()),
        Some(spec.learning.encode()),
        Some(spec.decision.encode()),
        spec.window.map(Window::encode),
        spec.gating.map(Gating::encode),
    ];
    let settings = |settings: Settings| (Section::Settings(settings), size_of_val(settings.words()));
    let views = spec.views.iter().enumerate().flat_map(|(index, view)| {
        let tables = ViewPart::ALL.map(|part| (Section::ViewTable(index, part), part.bytes(spec, view)));
        view.encode().map(settings).chain(tables)
    });
    let tables = Part::ALL.map(|part| (Section::Table(part), part.bytes(spec)));
    let sections = shared.into_iter().flatten().map(settings).chain(views).chain(tables);
    sections.filter(|&(_, length)| length > 0).for_each(|(section, length)| visit(section, length));
}

impl ModelSpec {
    /// Returns the length of the file that this release writes for such a model.
    pub fn file_bytes(&self) -> usize {
        let mut total = PREAMBLE_BYTES + CHECKSUM_BYTES;
        visit(self, 0, |_, length| total = total.saturating_add(length).saturating_add(SECTION_HEADER));
        total
    }
}

/// Writes all of a model but its checksum. A table that is shorter than the spec says is filled with zeros.
#[cfg_attr(not(feature = "std"), expect(dead_code, reason = "only a host writes models"))]
pub fn write(spec: &ModelSpec, identity: u32, tables: &Tables<impl AsRef<[u8]>>, mut put: impl FnMut(&[u8])) {
    const ZEROS: [u8; 256] = [0; 256];
    put([MAGIC, VERSION, spec.file_bytes() as u32].map(u32::to_le_bytes).as_flattened());
    visit(spec, identity, |section, length| {
        let mut start = |tag: Tag| put([tag, (length as u32).to_le_bytes()].as_flattened());
        let table = match section {
            Section::Settings(settings) => {
                start(settings.tag);
                return settings.words().iter().for_each(|word| put(&word.to_le_bytes()));
            }
            Section::Table(part) => {
                start(part.tag());
                tables.shared[part as usize].as_ref()
            }
            Section::ViewTable(view, part) => {
                start(part.tag());
                tables.views[view][part as usize].as_ref()
            }
        };
        put(&table[..length.min(table.len())]);
        (table.len()..length)
            .step_by(ZEROS.len())
            .for_each(|done| put(&ZEROS[..ZEROS.len().min(length - done)]));
    });
}
