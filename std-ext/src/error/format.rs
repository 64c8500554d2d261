//! Why an array, a sound or an image could not be read.

/// Why an array, a sound or an image could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message shows what the fields of its variant are")]
pub enum FormatError {
    /// The bytes break the rules of their format, in the way that their decoder says.
    #[error("the file is cut short or damaged ({0}); copy or save it again")]
    Damaged(String),
    /// A header claims more bytes of data than follow it.
    #[error(
        "the header claims {claimed} bytes of data, but the file holds {held}: \
         it is cut short or damaged; copy or save it again"
    )]
    CutShort { claimed: u64, held: u64 },
    /// More bytes follow an array than its header claims.
    #[error("{bytes} bytes follow the array; save one array to a file")]
    Surplus { bytes: u64 },
    /// The file may be valid, but its contents are of a kind that is not read.
    #[error(transparent)]
    Unsupported(#[from] Unsupported),
    /// A value, at a row and column from 1, is NaN or infinite.
    #[error("row {row}, column {column}: {value} is not a finite number; replace it or remove its frame")]
    NotFinite { row: usize, column: usize, value: f64 },
    /// A value, at a row and column from 1, overflows `f32`.
    #[error("row {row}, column {column}: {value:e} is too large for 32-bit floats; scale the data down")]
    TooLarge { row: usize, column: usize, value: f64 },
    /// Every value underflows `f32`.
    #[error("its largest value, {peak:e}, is too small for 32-bit floats; scale the data up")]
    TooSmall { peak: f64 },
    /// A file of arrays has none.
    #[error("it holds no arrays; save one with a frame in each row")]
    NoArrays,
    /// More than one array could be meant.
    #[error("{} of its arrays could be meant: {}", names.len(), list(names))]
    SeveralArrays { names: Vec<String> },
    /// No array has the name, or fits the pattern, that was asked for.
    #[error("it has no array called {wanted}, only {}", list(names))]
    NoSuchArray { wanted: String, names: Vec<String> },
    /// One array of a file, or one cell of it, could not be read.
    #[error("array {name}: {cause}")]
    InArray { name: String, cause: Box<Self> },
    /// A MATLAB array of three or more axes could have its frames first or last.
    #[error("its shape is {shape:?}, so its frames could lie along the first axis or the last")]
    Axes { shape: Vec<usize> },
    /// The labels beside a cell array are not one for each cell.
    #[error("it has {cells} cells, but {name} holds {labels} labels; save one for each cell")]
    LabelCount { name: String, labels: usize, cells: usize },
    /// A recording of sound is empty.
    #[error("the recording has no samples; record it again")]
    NoSamples,
    /// A sample of sound, counted from 1, is not finite or is far past full scale.
    #[error("sample {place} is {value:e}; samples must be finite, with full scale at ±1")]
    Sample { place: u64, value: f32 },
    /// A signal cannot be taken from one rate to the other.
    #[error("its rate of {from} Hz is too far from {to} Hz to resample it; record it nearer that rate")]
    Rates { from: f64, to: f64 },
    /// A folder that should be a set has no images.
    #[error(
        "a folder is read as one set of images, and this one has no PNG, JPEG, PGM or BMP files; \
         a set of another kind is one file"
    )]
    NoImages,
    /// The size that images are scaled to makes a set empty or too large.
    #[error("at {width} × {height} pixels an image, the set is empty or past a limit")]
    ImageSize { width: u16, height: u16 },
    /// A network could not be loaded or run, for the reason that its runtime gives.
    #[error("the network cannot be used: {0}")]
    Network(String),
    /// A network's input is not an image. A size of `None` is left open.
    #[error("the network's input has the shape {shape:?}, which is not a batch of grey or RGB images")]
    NetworkInput { shape: Vec<Option<usize>> },
    /// Images need the network that a model was trained with, and it is not at hand.
    #[error("the model's network{} could not be loaded", name.as_ref().map_or(String::new(), |it| format!(", {it},")))]
    NetworkMissing { name: Option<String> },
    /// A network is not the one that a model was trained with. Hashes are SHA-256, in hexadecimal.
    #[error(
        "the model was trained with the network {name} (SHA-256 {expected:.12}…), not this one ({found:.12}…)"
    )]
    OtherNetwork { name: String, expected: String, found: String },
}

/// Contents that a file may rightly have, but that are not read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant is")]
pub enum Unsupported {
    #[error("this is not a whole .npy file; write it with numpy.save")]
    NotNpy,
    #[error("its compression is not one that NumPy writes; save it with numpy.savez_compressed")]
    Compression,
    #[error("this is not a MATLAB v6, v7 or v7.3 file; save it again with save(FILE, '-v7')")]
    NotMat,
    #[error("its HDF5 data cannot be read ({0}); save it again with save(FILE, '-v7')")]
    Hdf5(String),
    #[error("it holds a single number; save an array with one frame a row")]
    Scalar,
    #[error("it is complex; save its magnitudes, abs(x)")]
    Complex,
    #[error("it is sparse; save full(x)")]
    Sparse,
    #[error("it has named fields; save the numbers as a plain array, with one frame a row")]
    Fields,
    #[error("it holds Python objects; save each set as its own array of numbers")]
    Objects,
    #[error("its type, {0:?}, is not a real number; save x.astype(\"float32\")")]
    NumberType(String),
    #[error("it is not a numeric matrix; save one with a frame in each row")]
    NotNumeric,
    #[error("these labels are not read; save them as numbers, or as text with cellstr(x)")]
    Labels,
    #[error("this is not a RIFF or RF64 WAV file with its format before its samples; export it as PCM WAV")]
    NotWav,
    #[error("its samples (format {format}, {bits} bits) are not read; export it as PCM WAV")]
    Encoding { format: u16, bits: u16 },
    #[error("its rate changes part of the way through; save each part as its own file")]
    RateChange,
    #[error("this kind of sound is not read ({0}); export it as WAV or FLAC")]
    Codec(&'static str),
    #[error("this is not a PNG, JPEG, PGM or BMP image; convert it to one")]
    NotImage,
    #[error("this kind of image is not read ({0}); convert it to PNG")]
    Image(String),
}

/// Joins the names of arrays, as many as fit a line or two.
fn list(names: &[String]) -> String {
    let shown = &names[..names.len().min(20)];
    shown.join(", ") + if shown.len() < names.len() { ", …" } else { "" }
}
