//! Finds a model's channels among the columns of a file, by name.

use std::collections::{HashMap, VecDeque};

use unicode_normalization::UnicodeNormalization;

use crate::{InputError, Result};

/// Returns the place in `names` of each of the `wanted` names. It fails with those that are missing.
///
/// Letter case and punctuation do not count, and nor does a unit that only one of two names has.
pub(crate) fn pick(names: &[String], wanted: &[String]) -> Result<Vec<usize>> {
    let (mut places, mut is_taken) = (vec![None; wanted.len()], vec![false; names.len()]);
    let exact: fn(&str) -> String = str::to_owned;
    let bare: fn(&str) -> String = |name| letters(without_unit(name));
    for (ours, theirs) in [(exact, exact), (letters, letters), (bare, letters), (letters, bare)] {
        let mut free: HashMap<String, VecDeque<usize>> = HashMap::new();
        for (place, name) in names.iter().enumerate().filter(|&(place, _)| !is_taken[place]) {
            free.entry(ours(name)).or_default().push_back(place);
        }
        for (place, name) in places.iter_mut().zip(wanted).filter(|(place, _)| place.is_none()) {
            *place = free.get_mut(&theirs(name)).and_then(VecDeque::pop_front);
            place.iter().for_each(|&place| is_taken[place] = true);
        }
    }
    let missing =
        wanted.iter().zip(&places).filter(|(_, place)| place.is_none()).map(|(name, _)| name.clone());
    let missing = InputError::MissingChannels(missing.collect());
    Ok(places.into_iter().collect::<Option<_>>().ok_or(missing)?)
}

/// Returns a name without the unit in brackets that ends it.
pub(super) fn without_unit(name: &str) -> &str {
    let start = name.find(['(', '[', '（']).filter(|&start| start > 0 && name.ends_with([')', ']', '）']));
    // Numbers in brackets tell channels apart, as in `emg[3]`.
    let is_unit =
        |&start: &usize| name[start..].contains(|it: char| it.is_alphabetic() || "%°:".contains(it));
    start.filter(is_unit).map_or(name, |start| name[..start].trim_end())
}

fn letters(name: &str) -> String {
    name.nfkc().filter(|it| it.is_alphanumeric() || *it == '+').flat_map(char::to_lowercase).collect()
}
