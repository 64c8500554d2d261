//! Which sets are held out together: whole groups where there are any, and always a set with its copies.

use std::collections::{BTreeMap, HashMap};

use super::examples::Examples;

/// The sets that one fit leaves out, and those that it keeps. Both ascend, and every class is kept.
pub(crate) struct Fold {
    pub held: Vec<usize>,
    pub kept: Vec<usize>,
}

/// A division of the sets into folds.
pub(crate) struct Folds {
    pub list: Vec<Fold>,
    /// The number of groups, if each fold holds whole groups out.
    pub groups: Option<usize>,
}

impl Folds {
    /// Deals the sets into `count` folds, or their groups into up to `group_count`.
    ///
    /// A class is never held out whole, so a class's only set is in no fold, and there may be no folds at all.
    pub fn new(examples: &Examples, count: usize, group_count: usize) -> Self {
        Self::of_groups(examples, group_count).unwrap_or_else(|| {
            // Each class's families take the folds in turn.
            let (mut places, mut dealt) = (HashMap::new(), vec![0; examples.labels.len()]);
            for example in examples.list.iter().filter(|example| !example.is_copy) {
                places.insert(example.family, dealt[example.class] % count);
                dealt[example.class] += 1;
            }
            Self {
                list: folds(examples, count, |member| places[&examples.list[member].family]),
                groups: None,
            }
        })
    }

    fn of_groups(examples: &Examples, count: usize) -> Option<Self> {
        let mut groups: BTreeMap<_, _> =
            examples.list.iter().filter_map(|it| Some((it.set.group.as_deref()?, 0))).collect();
        groups.values_mut().enumerate().for_each(|(index, place)| *place = index);
        let count = groups.len().min(count);
        if count < 2 {
            return None;
        }
        let own =
            |member: usize| examples.list[member].set.group.as_deref().map_or(member, |group| groups[group]);
        // A copy goes with its original, in whatever group it was filed.
        let originals = examples.all().into_iter().filter(|&member| !examples.list[member].is_copy);
        let places: HashMap<_, _> =
            originals.map(|member| (examples.list[member].family, own(member) % count)).collect();
        let list = folds(examples, count, |member| places[&examples.list[member].family]);
        // Where most classes come from one group each, the groups are the classes, and cannot be held out.
        let mut is_held = vec![false; examples.labels.len()];
        list.iter().flat_map(|fold| &fold.held).for_each(|&member| is_held[examples.class(member)] = true);
        let held_classes = is_held.iter().filter(|&&is_held| is_held).count();
        (2 * held_classes > is_held.len()).then_some(Self { list, groups: Some(groups.len()) })
    }
}

/// Returns the folds that hold anything out, given the place of each set.
fn folds(examples: &Examples, count: usize, place: impl Fn(usize) -> usize) -> Vec<Fold> {
    let all = examples.all();
    let fold = |index: usize| {
        let mut fold = Fold { held: Vec::new(), kept: Vec::new() };
        for members in examples.by_class(&all) {
            let (held, kept): (Vec<usize>, Vec<usize>) =
                members.iter().partition(|&&member| place(member) == index);
            let (held, kept) = if kept.is_empty() { (kept, held) } else { (held, kept) };
            fold.held.extend(held);
            fold.kept.extend(kept);
        }
        fold
    };
    (0..count).map(fold).filter(|fold| !fold.held.is_empty()).collect()
}
