//! The flags that settle an error. The library knows none by name.

use crate::{CellFault, ErrorKind, FormatError, InputError, TrainError};

/// What to type, for the errors that an option can settle.
pub fn advice(kind: &ErrorKind) -> Option<String> {
    match kind {
        ErrorKind::Input(error) => reading(error),
        ErrorKind::Train(TrainError::ClassTooSmall { .. }) => Some("lower --train-per-class".into()),
        ErrorKind::Train(TrainError::NothingToHoldOut) => Some("--test names other data".into()),
        ErrorKind::Core(conekit_core::Error::NeedsCone) => Some("train with --input-cone stream".into()),
        ErrorKind::Format(error) => format(error),
        _ => None,
    }
}

fn reading(error: &InputError) -> Option<String> {
    Some(match error {
        InputError::Cell { name: Some(name), fault: CellFault::Empty | CellFault::NotANumber, .. } => {
            format!("if the column is no channel, give --ignore-column {}", word(name))
        }
        InputError::Cell { fault: CellFault::AmbiguousMark, .. } | InputError::OneColumn => {
            "give --decimal point or --decimal comma".into()
        }
        InputError::Header { .. } => "give --header yes or --header no".into(),
        InputError::OtherHeader { .. } => {
            "--header applies to both files, so give them the same header".into()
        }
        InputError::Feature(name) => format!("install conekit again with --features {name}"),
        InputError::NoChannels => "name one with --keep-column".into(),
        InputError::MissingChannels(_) => {
            "rename its columns, or give --header no to take them by their places".into()
        }
        InputError::NoLabel => {
            "--label-column and --set-column name other columns, and --take-per-row reads \
                                a take from each row, with its label first"
                .into()
        }
        InputError::LabelConflict { .. } => "move the file, or give --ignore-column for that column".into(),
        InputError::SeveralSets { .. } => {
            "to take all rows of a table as one, give --ignore-column for its set, label and group columns"
                .into()
        }
        InputError::Dimension { frames, expected, .. } if frames == expected => {
            "if each column is a frame, give --frames columns".into()
        }
        InputError::Dimension { .. } => "every set needs the same features, with one frame a row".into(),
        InputError::Orientation { .. } => "give --frames rows or --frames columns".into(),
        InputError::Doubts(doubts) => {
            let flags = |flag| doubts.iter().map(move |doubt| format!("{flag} {}", word(doubt.column())));
            let [ignore, keep] =
                ["--ignore-column", "--keep-column"].map(|flag| flags(flag).collect::<Vec<_>>());
            format!("give {} to leave out, or {} to use", ignore.join(" "), keep.join(" "))
        }
        _ => return None,
    })
}

fn format(error: &FormatError) -> Option<String> {
    Some(match error {
        FormatError::InArray { cause, .. } => return format(cause),
        FormatError::SeveralArrays { .. } | FormatError::NoSuchArray { .. } => {
            "choose one with --array NAME, or with a pattern such as --array '*_x'".into()
        }
        FormatError::Axes { .. } => {
            "give --frames rows for the first, or --frames columns for the last".into()
        }
        FormatError::NetworkMissing { .. } => "give its path with --features".into(),
        FormatError::ImageSize { .. } => "give a smaller --size".into(),
        _ => return None,
    })
}

/// Quotes text where a shell would not take it as one word.
fn word(text: &str) -> String {
    if text.chars().all(|letter| letter.is_alphanumeric() || letter == '_') {
        return text.into();
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}
