//! A model as a C header.

use std::collections::HashSet;
use std::fmt;
use std::path::Path;

use super::Model;
use crate::saving::replace_file;
use crate::{Preprocessing, Result};

/// The examples that the sizes for enrolment allow for, unless another number is asked for.
const EXAMPLES: usize = 16;
/// The bytes that are allowed for each example's label.
const LABEL_BYTES: usize = 32;
/// The model's bytes on one line.
const LINE: usize = 20;
/// The most letters of a name that go into an identifier.
const NAME_LENGTH: usize = 48;

/// A header for C99 and C++ with a model's bytes, its buffer sizes and its labels. Display gives its text.
///
/// ```
/// use conekit::{CHeader, Trainer, synthetic::lit_shapes};
///
/// let model = Trainer::new().max_size(16 * 1024).fit(&lit_shapes(3, 1))?;
/// assert!(CHeader::new(&model, "shapes").to_string().contains("SHAPES_LABEL_RING"));
/// # Ok::<(), conekit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct CHeader<'a> {
    model: &'a Model,
    prefix: String,
    examples: usize,
}

impl<'a> CHeader<'a> {
    /// Returns the header whose identifiers start with `name`, as far as C allows its letters.
    pub fn new(model: &'a Model, name: &str) -> Self {
        let prefix = match identifier(name) {
            name if name.starts_with(char::is_alphabetic) && name != "CONEKIT" => name,
            name => identifier(&format!("model {name}")),
        };
        Self { model, prefix, examples: EXAMPLES }
    }

    /// Sets how many examples the sizes for enrolment allow for; 16 by default.
    #[must_use]
    pub fn examples(self, examples: impl Into<Option<usize>>) -> Self {
        Self { examples: examples.into().unwrap_or(EXAMPLES), ..self }
    }

    /// Returns what the names of the constants start with.
    pub fn prefix(&self) -> &str {
        &self.prefix
    }

    /// Writes the header. If that fails, whatever was there stays whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        replace_file(path.as_ref(), self.to_string().as_bytes())
    }

    /// Returns each constant's name, value and meaning.
    fn constants(&self) -> Vec<(&'static str, usize, &'static str)> {
        let (spec, examples) = (self.model.header(), self.examples);
        let mut constants = vec![
            ("CLASSES", self.model.labels().len(), "The number of labels."),
            ("CHANNELS", spec.sample_length(), "The values in one sample."),
            ("MODEL_BYTES", self.model.as_bytes().len(), "The size of the model."),
            ("SCRATCH_BYTES", spec.scratch_bytes::<f32>(0), "The scratch of a recognizer."),
            ("DETECTOR_BYTES", spec.detector_bytes::<f32>(0), "The scratch of a detector."),
            ("EXAMPLES", examples, "The enrolled examples that the sizes below allow for."),
            (
                "ENROLLED_BYTES",
                spec.enrolment_bytes(examples, examples.saturating_mul(LABEL_BYTES)),
                "The buffer of a store of those examples.",
            ),
            (
                "ENROLLING_SCRATCH_BYTES",
                spec.scratch_bytes::<f32>(examples),
                "The scratch of a recognizer that uses them.",
            ),
            (
                "ENROLLING_DETECTOR_BYTES",
                spec.detector_bytes::<f32>(examples),
                "That of a detector that uses them.",
            ),
        ];
        if let Preprocessing::Audio { sample_rate } = spec.preprocessing {
            constants.insert(2, ("SOUND_RATE", sample_rate as usize, "Samples of sound a second."));
        }
        constants
    }
}

impl fmt::Display for CHeader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (upper, lower) = (&self.prefix, self.prefix.to_lowercase());
        let (labels, bytes) = (self.model.labels(), self.model.as_bytes());
        writeln!(
            f,
            "// A conekit model, for use with conekit.h. Generated: export it again to change it.\n"
        )?;
        writeln!(f, "#ifndef {upper}_CONEKIT_MODEL_H\n#define {upper}_CONEKIT_MODEL_H\n")?;
        for (name, value, meaning) in self.constants() {
            writeln!(f, "// {meaning}\n#define {upper}_{name} {value}")?;
        }
        if let Ok(schema) = self.model.schema() {
            if let Some(rate) = schema.rate {
                writeln!(f, "// Samples a second in training.\n#define {upper}_RATE {rate:?}")?;
            }
            if !schema.channels.is_empty() {
                let names = Vec::from_iter(schema.channels.iter().map(|name| literal(name))).join(", ");
                writeln!(f, "// The channels, in the order in which to push them.")?;
                writeln!(f, "#define {upper}_CHANNEL_NAMES {{{names}}}")?;
            }
        }

        writeln!(f, "\n// The `index` of an answer or an event.\nenum {lower}_label {{")?;
        for (index, name) in distinct(&labels).iter().enumerate() {
            writeln!(f, "    {upper}_LABEL_{name} = {index},")?;
        }
        writeln!(f, "}};\n\nstatic const char *const {lower}_labels[{upper}_CLASSES] = {{")?;
        labels.iter().try_for_each(|label| writeln!(f, "    {},", literal(label)))?;

        let checksum = bytes.last_chunk().map_or(0, |&last| u32::from_le_bytes(last));
        writeln!(f, "}};\n\n// {upper}_LOAD(&model) sets up a conekit_model, and returns a conekit_status.")?;
        writeln!(f, "#ifdef CONEKIT_BUILT_IN_MODEL")?;
        writeln!(f, "#define {upper}_LOAD(model) conekit_load_built_in(model, {checksum:#010x}u)\n#else")?;
        writeln!(f, "#define {upper}_LOAD(model) conekit_load(model, {lower}_bytes, {upper}_MODEL_BYTES)\n")?;
        writeln!(f, "static const unsigned char {lower}_bytes[{upper}_MODEL_BYTES] = {{")?;
        for line in bytes.chunks(LINE) {
            f.write_str("    ")?;
            line.iter().try_for_each(|byte| write!(f, "{byte:#04x},"))?;
            writeln!(f)?;
        }
        writeln!(f, "}};\n#endif\n\n#endif")
    }
}

/// Returns the runs of ASCII letters and digits in `text`, in upper case, between underscores.
fn identifier(text: &str) -> String {
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let name = Vec::from_iter(words).join("_").to_uppercase();
    name[..name.len().min(NAME_LENGTH)].trim_end_matches('_').into()
}

/// Returns an identifier for each label. One that is empty or shared ends in its class's number.
fn distinct(labels: &[&str]) -> Vec<String> {
    let names = Vec::from_iter(labels.iter().map(|label| identifier(label)));
    let mut taken = HashSet::new();
    let shared = HashSet::<_>::from_iter(names.iter().filter(|&name| !taken.insert(name.clone())));
    let named = |(index, name): (usize, &String)| {
        if !name.is_empty() && !shared.contains(name) {
            return name.clone();
        }
        let mut name = if name.is_empty() { format!("CLASS_{index}") } else { format!("{name}_{index}") };
        while !taken.insert(name.clone()) {
            name.push('X');
        }
        name
    };
    names.iter().enumerate().map(named).collect()
}

/// Returns a C string of the same bytes. An octal escape has a fixed length, and `?` could start a trigraph.
fn literal(text: &str) -> String {
    let escape = |byte: u8| match byte {
        b' '..=b'~' if !b"\"\\?".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", text.bytes().map(escape).collect::<String>())
}
