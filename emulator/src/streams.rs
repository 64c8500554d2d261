//! A board's events in logs, beside the host's.

use conekit::input::Recording as Log;
use conekit::stream::{StreamScore, Watched};
use conekit::{Event, Model, Set};
use serde_json::{Value, json};

use crate::board::{Board, Recording, Reply};
use crate::error::{Error, Result};

/// Plays the logs to the board. Returns the figures, and whether its events are those of the host's `model`.
pub fn run(
    board: &Board,
    model: &Model,
    logs: &[Log],
    record: fn(&Set) -> Recording,
) -> Result<(Value, bool)> {
    if logs.is_empty() {
        return Err(Error::NoLogs);
    }
    let watched = logs.iter().map(|log| Watched::new(model, log)).collect::<conekit::Result<Vec<_>>>()?;
    let run = board.run(&Vec::from_iter(logs.iter().map(|log| record(&Set::new("", &log.frames)))))?;
    let streams: Vec<_> = run.replies.split_inclusive(|reply| reply.label == "ended").collect();
    if streams.len() != logs.len() {
        return Err(Error::Answers { replies: streams.len(), sets: logs.len() });
    }
    let (mut events, mut agree) = (0, 0);
    for (host, replies) in watched.iter().zip(streams) {
        let replies = &replies[..replies.len() - 1];
        for event in host.events.iter().filter(|event| !replies.iter().any(|reply| is_same(event, reply))) {
            eprintln!("{}: the board did not give {event:?}", host.log.name.as_deref().unwrap_or_default());
        }
        events += replies.len().max(host.events.len());
        agree += replies.iter().filter(|reply| host.events.iter().any(|event| is_same(event, reply))).count();
    }
    let (score, instructions) =
        (StreamScore::of(&watched), run.replies.iter().map(|reply| reply.instructions).sum::<u64>());
    let rows: usize = logs.iter().map(|log| log.frames.count()).sum();
    let figures = json!({
        "events": events,
        "agree": agree,
        "hits": score.hits,
        "misses": score.misses,
        "flash_bytes": board.flash_bytes,
        "ram_bytes": board.static_bytes + run.stack_bytes,
        "instructions_a_row": instructions / rows as u64,
        "instructions_a_second": score.is_timed.then(|| (instructions as f64 / score.length) as u64),
    });
    Ok((figures, agree == events))
}

fn is_same(event: &Event, reply: &Reply) -> bool {
    reply.accepted == event.accepted
        && reply.label == format!("{} {} {}", event.start, event.end, event.label)
}
