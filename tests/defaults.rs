//! Dirty data under the default settings: mixed units, glitches, uneven classes, copies, junk and strangers.

use conekit::{Dataset, Evaluation, Matrix, Model, Set, Split, Trainer};
use fastrand::Rng;

use crate::support::{accuracy, agree, changed, shared};

/// Synthetic sets that are hard enough for a fault to show, and too wide to be taken as a signal.
fn noisy(features: usize, sets: &[usize], seed: u64) -> Dataset {
    let data = conekit::synthetic::mixtures(features, sets, 14, seed);
    with_noise(&data, 0.6, seed)
}

fn with_noise(data: &Dataset, amount: f32, seed: u64) -> Dataset {
    let rng = std::cell::RefCell::new(Rng::with_seed(seed));
    changed(data, |_, _, value| value + amount * (rng.borrow_mut().f32() - 0.5))
}

/// The data with one more column, which holds `value(set, row)`.
fn with_column(data: &Dataset, value: impl Fn(usize, usize) -> f32) -> Dataset {
    let widened = |(index, set): (usize, &Set)| {
        let entry =
            |row, column| set.frames.row(row).get(column).copied().unwrap_or_else(|| value(index, row));
        Set { frames: Matrix::from_fn(set.frames.count(), set.frames.dimension() + 1, entry), ..set.clone() }
    };
    data.sets.iter().enumerate().map(widened).collect()
}

/// A barometer in pascals: it drifts from set to set, and says nothing of the class.
fn with_barometer(data: &Dataset) -> Dataset {
    with_column(data, |set, row| 101_325.0 + 400.0 * (2.4 * set as f32).sin() + 5.0 * (row as f32).cos())
}

fn scores(model: &Model, data: &Dataset) -> Vec<f32> {
    data.sets.iter().flat_map(|set| model.classify(&set.frames).unwrap().scores).collect()
}

fn accepted(model: &Model, data: &Dataset) -> f64 {
    let count = data.sets.iter().filter(|set| model.classify(&set.frames).unwrap().accepted).count();
    count as f64 / data.sets.len() as f64
}

fn default_and_small(bytes: usize) -> [Trainer; 2] {
    [Trainer::new(), Trainer::new().max_size(bytes)]
}

#[test]
fn the_unit_and_offset_of_any_column_of_a_table_change_no_score() {
    for (features, trainer) in [(6, Trainer::new()), (6, Trainer::new().max_size(6000)), (40, Trainer::new())]
    {
        let data = [noisy(features, &[6; 4], 1), noisy(features, &[5; 4], 2)];
        let converted = |column: usize, value: f32| [1000.0 * value, value / 512.0, value + 40.0][column % 3];
        let other = data.each_ref().map(|data| changed(data, |_, column, value| converted(column, value)));
        let [plain, other] = [data, other].map(|[train, test]| scores(&trainer.fit(&train).unwrap(), &test));
        assert!(agree(&plain, &other, 0.03), "{features} features, {trainer:?}: {plain:?} and {other:?}");
    }
}

#[test]
fn units_change_no_score_where_a_size_limit_pools_columns() {
    let data = [noisy(96, &[6; 4], 1), noisy(96, &[5; 4], 2)];
    let other = data
        .each_ref()
        .map(|data| changed(data, |_, column, value| value * [1024.0, 1.0, 0.125][column % 3]));
    let [plain, other] = [data, other].map(|[train, test]| {
        let model = Trainer::new().max_size(1800).fit(&train).unwrap();
        assert!(model.header().views[0].front_end.pool() > 1);
        scores(&model, &test)
    });
    assert!(agree(&plain, &other, 1e-4), "{plain:?} and {other:?}");
}

#[test]
fn one_large_column_does_not_drown_a_wide_array() {
    let [train, test] = [noisy(300, &[4; 4], 1), noisy(300, &[10; 4], 2)].each_ref().map(with_barometer);
    assert_eq!(accuracy(&Trainer::new().fit(&train).unwrap(), &test), 1.0);
}

#[test]
fn dead_pixels_stay_quiet() {
    for features in [100, 400] {
        let dead = |data: Dataset, seed| {
            let rng = std::cell::RefCell::new(Rng::with_seed(seed));
            changed(&data, |_, column, value| if column < 12 { value } else { 1e-3 * rng.borrow_mut().f32() })
        };
        let (train, test) = (dead(noisy(features, &[6; 4], 1), 3), dead(noisy(features, &[10; 4], 2), 4));
        let found = accuracy(&Trainer::new().fit(&train).unwrap(), &test);
        assert!(found >= 0.95, "{features} features: {found}");
    }
}

#[test]
fn a_channel_that_was_constant_in_training_may_move_later() {
    for features in [3, 40] {
        let (train, test) = (noisy(features, &[8; 3], 1), noisy(features, &[5; 3], 2));
        let model = Trainer::new().fit(&with_column(&train, |_, _| 25.3)).unwrap();
        let [same, moved] = [25.3, 25.4].map(|level| with_column(&test, |_, _| level));
        assert!(
            agree(&scores(&model, &same), &scores(&model, &moved), 1e-6) && accepted(&model, &moved) > 0.7
        );
    }
}

#[test]
fn a_glitch_is_named_and_spoils_nothing() {
    for (features, glitch) in [(6, 32767.0), (40, 32767.0), (300, -2e9)] {
        let (clean, test) = (noisy(features, &[6; 4], 1), noisy(features, &[10; 4], 2));
        let mut dirty = clean.clone();
        dirty.sets[7].frames.values_mut()[3 * features + 2] = glitch;
        let [clean, dirty] = [clean, dirty].map(|data| Trainer::new().train(&data).unwrap());
        let found = Vec::from_iter(dirty.glitches.iter().map(|it| (&*it.place, it.column, it.value)));
        assert_eq!((found, clean.glitches), (vec![("b1, row 4", 2, glitch)], Vec::new()));
        assert!(
            accuracy(&dirty.model, &test) >= accuracy(&clean.model, &test) - 0.025,
            "{features} features"
        );
    }
}

#[test]
fn no_claim_is_made_for_a_class_that_was_never_held_out() {
    let lopsided = Trainer::new().train(&noisy(40, &[40, 1, 1], 1)).unwrap();
    assert_eq!((lopsided.expected_accuracy, lopsided.acceptance), (None, None));
    assert!(lopsided.to_string().contains(r#"No claim is made for "b", "c""#), "{lopsided}");
    assert!(accepted(&lopsided.model, &noisy(40, &[0, 10, 10], 2)) > 0.9);
}

#[test]
fn the_estimate_weighs_classes_equally() {
    // Two small classes are the same thing under different labels, so a third of the classes' sets are missed.
    let mut data = noisy(40, &[100, 16], 1);
    data.sets.iter_mut().skip(100).step_by(2).for_each(|set| set.label = "c".into());
    let expected = Trainer::new().train(&data).unwrap().expected_accuracy.unwrap();
    assert!((0.45..0.85).contains(&expected), "{expected}");
}

#[test]
fn copies_and_near_copies_change_neither_acceptance_nor_the_estimate() {
    for features in [6, 40] {
        let (clean, test) = (noisy(features, &[15; 4], 1), noisy(features, &[50; 4], 2));
        let usual = Trainer::new().train(&clean).unwrap();
        for jitter in [0.0, 0.02] {
            let copies = (0..2).flat_map(|seed| with_noise(&clean, jitter, seed).sets);
            let found = Trainer::new().train(&clean.sets.iter().cloned().chain(copies).collect()).unwrap();
            let shares = [&usual, &found].map(|trained| accepted(&trained.model, &test));
            assert!((shares[0] - shares[1]).abs() <= 0.05, "{features} features, {jitter}: {shares:?}");
            assert_eq!(found.held_out, usual.held_out);
        }
    }
}

fn junk(data: &Dataset) -> [(&'static str, Dataset); 4] {
    [
        ("zeros", changed(data, |_, _, _| 0.0)),
        ("negated", changed(data, |_, _, value| -value)),
        ("times 1000", changed(data, |_, _, value| 1000.0 * value)),
        ("offset", changed(data, |_, _, value| value + 50.0)),
    ]
}

#[test]
fn a_set_far_outside_training_is_not_accepted_however_few_the_sets() {
    for (features, sets) in [(6, 1), (6, 3), (6, 10), (40, 1), (40, 3), (40, 10)] {
        let positive = |data| changed(&data, |_, _, value| value + 1.0);
        let (train, test) = (positive(noisy(features, &[sets; 3], 1)), positive(noisy(features, &[5; 3], 2)));
        for model in default_and_small(6000).map(|trainer| trainer.fit(&train).unwrap()) {
            assert!(accepted(&model, &test) >= 0.8, "{features} features, {sets} sets");
            for (name, junk) in junk(&test) {
                assert_eq!(accepted(&model, &junk), 0.0, "{name}, {features} features, {sets} sets");
            }
        }
    }
}

#[test]
fn a_class_enrolled_from_outside_the_range_of_training_is_accepted() {
    let mut model = Trainer::new().fit(&noisy(40, &[8; 3], 1)).unwrap();
    let loud = |seed| changed(&noisy(40, &[0, 0, 0, 6], seed), |_, _, value| 4.0 * value + 2.0);
    assert_eq!(accepted(&model, &loud(2)), 0.0);
    model.enrol_all(&loud(3)).unwrap();
    assert_eq!((accuracy(&model, &loud(2)), accepted(&model, &loud(2))), (1.0, 1.0));
}

/// Four people whose own habits count for more than the class. Each class is another mixture for each.
fn people() -> Dataset {
    let mut sets = noisy(40, &[5; 12], 1).sets;
    for (index, set) in sets.iter_mut().enumerate() {
        (set.label, set.group) = ((index / 5 % 3).to_string(), Some(format!("person {}", index / 15)));
    }
    sets.into_iter().collect()
}

#[test]
fn with_groups_the_estimate_is_that_of_a_stranger() {
    let grouped = people();
    let plain: Dataset = grouped.sets.iter().map(|set| Set { group: None, ..set.clone() }).collect();
    let [grouped, plain] = [grouped, plain].map(|data| Trainer::new().train(&data).unwrap());
    assert!(plain.expected_accuracy > Some(0.95) && plain.groups.is_none(), "{plain}");
    assert!(grouped.expected_accuracy.unwrap() < 0.7 && grouped.groups == Some(4), "{grouped}");
    assert!(grouped.to_string().contains("never met"), "{grouped}");
}

#[test]
fn the_default_splits_hold_each_group_out_whole() {
    let data = people();
    let splits = Split::folds(&data).unwrap();
    assert!(splits.len() == 4 && splits.iter().all(|split| split.test.len() == 15 && !split.shares_groups()));
    let evaluation = Evaluation::run(&Trainer::new(), &splits, || {}).unwrap();
    assert_eq!(Vec::from_iter(evaluation.by_group().values().map(|shares| shares.sets)), [15; 4]);
}

#[test]
fn groups_that_are_the_classes_are_not_held_out() {
    let own = |set: Set| set.clone().in_group(set.label);
    let trained = Trainer::new().train(&noisy(40, &[6; 3], 1).sets.into_iter().map(own).collect()).unwrap();
    assert_eq!((trained.groups, trained.held_out), (None, 18));
}

#[test]
fn an_evaluation_honours_the_share_to_accept() {
    let (train, test) = (noisy(40, &[30; 3], 1), noisy(40, &[50; 3], 2));
    let shares = [0.5, 1.0].map(|share| {
        let trainer = Trainer::new().acceptance(share);
        Evaluation::run(&trainer, &[Split::new(&train, &test)], || {}).unwrap().shares().accepted
    });
    assert!((0.3..0.75).contains(&shares[0]) && shares[1] == 1.0, "{shares:?}");
}

fn real(name: &str) -> Dataset {
    Dataset::open(shared(&format!("data/{name}"))).unwrap()
}

#[test]
#[ignore = "needs the shared data"]
fn a_barometer_or_other_units_cost_muscle_signals_at_most_a_point() {
    let subject =
        std::fs::read_dir(shared("data/myo")).unwrap().map(|entry| entry.unwrap().path()).min().unwrap();
    let data = ["train", "test"].map(|part| Dataset::open(subject.join(part)).unwrap());
    let of = |[train, test]: [Dataset; 2]| accuracy(&Trainer::new().fit(&train).unwrap(), &test);
    let mixed =
        |data| changed(data, |_, column, value| if column < 32 { 1000.0 * value } else { value - 3.0 });
    let [barometer, mixed, plain] =
        [data.each_ref().map(with_barometer), data.each_ref().map(mixed), data].map(of);
    assert!(barometer >= plain - 0.01 && (mixed - plain).abs() <= 0.01, "{barometer}, {mixed} and {plain}");
}

#[test]
#[ignore = "needs the shared data"]
fn spoken_digits_withstand_a_glitch_copies_and_junk() {
    let (few, test) = (real("fsdd/few"), real("fsdd/test"));
    let mut glitched = few.clone();
    glitched.sets[20].frames.values_mut()[500] = 32767.0;
    let copied: Dataset = few.sets.iter().cloned().chain(with_noise(&few, 0.01, 1).sets).collect();
    for trainer in default_and_small(16 * 1024) {
        let [clean, glitched, copied] = [&few, &glitched, &copied].map(|data| trainer.fit(data).unwrap());
        assert!(accuracy(&glitched, &test) >= accuracy(&clean, &test) - 0.02, "{trainer:?}");
        assert!(
            accepted(&clean, &test) >= 0.92
                && (accepted(&copied, &test) - accepted(&clean, &test)).abs() <= 0.05
        );
        junk(&test)
            .iter()
            .for_each(|(name, junk)| assert_eq!(accepted(&clean, junk), 0.0, "{name}, {trainer:?}"));
    }
}

#[test]
#[ignore = "needs the shared data"]
fn ninety_takes_of_one_digit_help_single_takes_of_the_rest() {
    let (all, few, test) = (real("fsdd/train"), real("fsdd/few"), real("fsdd/test"));
    let of = |zeros: usize, speaker: usize| {
        let data = all.sets.iter().step_by(3).take(zeros).chain(few.sets.iter().skip(6 + speaker).step_by(6));
        accuracy(&Trainer::new().acceptance(1.0).fit(&data.cloned().collect()).unwrap(), &test)
    };
    // One draw moves by a point or two by chance, so the single takes come from each speaker in turn.
    let means = [1, 10, 90].map(|zeros| (0..6).map(|speaker| of(zeros, speaker)).sum::<f64>() / 6.0);
    assert!(means.is_sorted() && of(90, 0) >= 0.6, "{means:?}, {}", of(90, 0));
}

#[test]
#[ignore = "needs the shared data"]
fn the_estimate_by_speaker_is_within_eight_points_of_what_strangers_get() {
    let by_speaker = |data: Dataset| -> Dataset {
        let speaker =
            |set: &Set| set.name.rsplit(['/', '\\']).next().unwrap().split('_').next().unwrap().to_owned();
        data.sets.into_iter().map(|set| set.clone().in_group(speaker(&set))).collect()
    };
    let (few, test) = (by_speaker(real("fsdd/few")), by_speaker(real("fsdd/test")));
    let mut splits = Split::folds(&few).unwrap();
    for split in &mut splits {
        let stranger = &split.test[0].group;
        split.test = test.sets.iter().filter(|set| set.group == *stranger).collect();
    }
    let measured = Evaluation::run(&Trainer::new(), &splits, || {}).unwrap();
    let expected = Trainer::new().train(&few).unwrap().expected_accuracy.unwrap();
    assert!((expected - measured.accuracy()).abs() <= 0.08, "{expected} and {}", measured.accuracy());
    assert!(measured.shares().accepted >= 0.87, "{:?}", measured.shares());
}
