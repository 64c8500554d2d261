//! Models of states: their windows, the detector, `watch`, and the scores of streams.

mod detector;
mod scores;
mod training;
mod watch;

use std::sync::LazyLock;

use conekit::input::Recording;
use conekit::synthetic::activity;
use conekit::{Event, Length, Model, Trainer};

fn trainer() -> Trainer {
    Trainer::new().window(Length::Rows(64))
}

static MODEL: LazyLock<Model> = LazyLock::new(|| trainer().fit(&activity(3, 1)).unwrap());

/// The log of a person whom [`MODEL`] has not met.
static LOG: LazyLock<Recording> = LazyLock::new(|| activity(1, 2).logs.remove(0));

/// Checks that events tile a log, and match its spans to within `slack` rows.
fn assert_follows(events: &[Event], log: &Recording, slack: u64) {
    assert_eq!(events.len(), log.spans.len(), "{events:?}");
    assert_eq!((events[0].start, events[events.len() - 1].end), (0, log.frames.count() as u64));
    assert!(events.windows(2).all(|pair| pair[0].end == pair[1].start));
    for (event, span) in events.iter().zip(&log.spans) {
        assert!(
            event.label == span.label && event.start.abs_diff(span.rows.start as u64) <= slack,
            "{event:?} for {span:?}"
        );
    }
}
