//! Lines that name each of their values, as those for Arduino's serial plotter do: `ax:0.1,ay:0.2`.

use super::number::is_number;

/// Returns the names and the values of a line, if it is nothing but such pairs and has a number.
pub(super) fn pairs(mut line: &[u8]) -> Option<[Vec<&[u8]>; 2]> {
    let is_gap = |byte: &u8| b",;|\t ".contains(byte);
    let is_word = |word: &[u8]| !is_number(word) && !word.iter().any(is_gap);
    let (mut names, mut values) = (Vec::new(), Vec::new());
    while let Some(start) = line.iter().position(|byte| !is_gap(byte)) {
        let mut halves = line[start..].splitn(2, |byte| b":=".contains(byte)).map(<[u8]>::trim_ascii);
        let (name, rest) = (halves.next()?, halves.next()?);
        if !name.first()?.is_ascii_alphabetic() || !name.split(|&byte| byte == b' ').all(is_word) {
            return None;
        }
        let value = rest.split(is_gap).next()?;
        names.push(name);
        values.push(value);
        line = &rest[value.len()..];
    }
    values.iter().any(|value| is_number(value)).then_some([names, values])
}

/// Returns the names that at least half of some lines give their values, or else none.
pub(super) fn shared_names(lines: &[&[u8]]) -> Vec<Vec<u8>> {
    let Some([names, _]) = lines.get(lines.len() / 2).and_then(|line| pairs(line)) else { return Vec::new() };
    let sharing = lines.iter().filter_map(|line| pairs(line)).filter(|[others, _]| *others == names);
    if 2 * sharing.count() >= lines.len() { names.into_iter().map(Vec::from).collect() } else { Vec::new() }
}
