//! Awkward training data, and what the result must not depend on. Every test takes every method.

use conekit::{Dataset, Matrix, Set, Trainer};
use fastrand::Rng;

use crate::support::{FEATURES, accuracy, agree, changed, mixtures, trainers};

/// Three classes to train on, and new sets of them.
fn usual() -> [Dataset; 2] {
    [mixtures(&[3; 3], 14, 1), mixtures(&[4; 3], 14, 2)]
}

/// The accuracy of each method that gets a set wrong.
///
/// A named method needs a rank that suits the data. At its default it only has to give finite scores.
fn failures([train, test]: [Dataset; 2]) -> Vec<(&'static str, f64)> {
    let score = |(name, trainer): (_, Trainer)| {
        let [by_default, suited] = [trainer.clone(), trainer.rank(3)].map(|trainer| {
            accuracy(&trainer.fit(&train).unwrap_or_else(|error| panic!("{name}: {error}")), &test)
        });
        (name, if name == "auto" { by_default } else { suited })
    };
    trainers().map(score).filter(|&(_, accuracy)| accuracy < 1.0).collect()
}

#[test]
fn one_set_a_class_is_enough() {
    assert_eq!(failures([mixtures(&[1; 3], 14, 1), mixtures(&[4; 3], 14, 2)]), []);
}

#[test]
fn a_class_of_one_set_holds_its_own_among_large_ones() {
    assert_eq!(failures([mixtures(&[1, 20, 3], 14, 1), mixtures(&[4; 3], 14, 2)]), []);
}

#[test]
fn sets_may_be_shorter_than_the_rank_down_to_one_frame() {
    for (train_frames, test_frames) in [(1, 1), (3, 2), (14, 1), (1, 14)] {
        let data = [mixtures(&[6; 3], train_frames, 1), mixtures(&[4; 3], test_frames, 2)];
        assert_eq!(failures(data), [], "{train_frames} and {test_frames} frames");
    }
}

#[test]
fn a_set_may_have_a_hundred_thousand_frames() {
    let (mut train, mut test) = (mixtures(&[0, 1], 14, 1), mixtures(&[2; 2], 14, 2));
    train.sets.extend(mixtures(&[1], 100_000, 3).sets);
    test.sets.extend(mixtures(&[0, 1], 100_000, 4).sets);
    assert_eq!(failures([train, test]), []);
}

#[test]
fn frames_of_zeros_do_no_harm() {
    let silences = |data| changed(&data, |row, _, value| if row % 3 == 0 { 0.0 } else { value });
    assert_eq!(failures(usual().map(silences)), []);
}

#[test]
fn a_set_of_zeros_does_no_harm() {
    let [mut train, test] = usual();
    train.sets[4].frames = Matrix::zeros(5, FEATURES);
    assert_eq!(failures([train, test]), []);
}

#[test]
fn silence_is_a_class_to_auto_and_unknown_to_the_named_methods() {
    let [mut train, test] = usual();
    let silence = Set {
        group: None,
        origin: Default::default(),
        name: "silence".into(),
        label: "silence".into(),
        frames: Matrix::zeros(5, FEATURES),
    };
    train.sets.extend([silence.clone(), silence.clone()]);
    for (name, trainer) in trainers() {
        let model = trainer.rank(3).fit(&train).unwrap();
        let found = model.classify(&silence.frames).unwrap();
        assert_eq!(accuracy(&model, &test), 1.0, "{name}");
        assert_eq!(found.accepted.then_some(&*found.label), (name == "auto").then_some("silence"), "{name}");
    }
}

#[test]
fn a_set_that_a_projection_leaves_nothing_of_does_no_harm() {
    let sets = [
        ("a", [0.25, -0.74, -0.38, 0.66, -0.6, 0.6]),
        ("b", [0.0, 1.0, 0.0, 0.0, 1.0, 0.0]),
        ("a", [0.5, 0.0, 1.0, 0.0, 0.0, 1.0]),
    ];
    let data: Dataset = sets.into_iter().map(|(label, frame)| Set::new(label, [frame])).collect();
    for (name, trainer) in trainers() {
        assert_eq!(trainer.fit(&data).unwrap().labels(), ["a", "b"], "{name}");
    }
}

#[test]
fn features_may_be_signed() {
    let flipped =
        |data| changed(&data, |_, column, value| if column % 2 == 0 { -value } else { value - 0.3 });
    assert_eq!(failures(usual().map(flipped)), []);
}

#[test]
fn features_may_be_constant() {
    let stuck = |data| changed(&data, |_, column, value| [0.0, 0.7, value, value][column % 4]);
    assert_eq!(failures(usual().map(stuck)), []);
}

#[test]
fn the_default_rank_suits_the_features_that_vary() {
    let [train, test] =
        usual().map(|data| changed(&data, |_, column, value| if column < 9 { value } else { 0.0 }));
    for (name, trainer) in trainers() {
        let accuracy = accuracy(&trainer.fit(&train).unwrap(), &test);
        assert!(accuracy > 0.8, "{name}: {accuracy}");
    }
}

#[test]
fn auto_tells_the_levels_of_a_single_feature_apart() {
    let levels = usual().map(|mut data| {
        for Set { label, frames, .. } in &mut data.sets {
            let level = f32::from(label.as_bytes()[0] - b'a');
            *frames = Matrix::from_fn(frames.count(), 1, |row, _| level + 0.2 * frames.row(row)[0]);
        }
        data
    });
    // The papers' methods see only directions, and there is but one.
    assert!(failures(levels).iter().all(|&(name, _)| name != "auto"));
}

#[test]
fn data_that_cannot_be_told_apart_gives_finite_scores() {
    let same = changed(&usual()[0], |_, column, _| column as f32);
    assert_eq!(failures([same.clone(), same]).len(), trainers().count());
}

#[test]
fn the_unit_of_the_features_changes_nothing() {
    for (name, trainer) in trainers() {
        let scores = |unit: f32| {
            let [train, test] = usual().map(|data| changed(&data, |_, _, value| unit * value));
            let model = trainer.clone().rank((name != "auto").then_some(3)).fit(&train).unwrap();
            Vec::from_iter(test.sets.iter().flat_map(|set| model.classify(&set.frames).unwrap().scores))
        };
        let plain = scores(1.0);
        // A power of two rounds nothing. Other units do, and NMF and the search for angles magnify that.
        let rounding = if name.ends_with("mcm") { 0.05 } else { 1e-3 };
        for (unit, tolerance) in
            [(0.5f32.powi(90), rounding), (1e30, rounding), (255.0, rounding), (1024.0, 1e-6)]
        {
            let scaled = scores(unit);
            // From one start, rounding can also send the search for a far class's angles to another optimum.
            let jumps = scaled.iter().zip(&plain).filter(|&(&a, &b)| !agree(&[a], &[b], tolerance));
            let allowed = usize::from(name.ends_with("mcm") && unit != 1024.0);
            let is_far = jumps.clone().all(|(a, b)| a.max(*b) < 0.5);
            assert!(jumps.count() <= allowed && is_far, "{name} in {unit:e}: {scaled:?} and {plain:?}");
        }
    }
}

#[test]
fn neither_the_order_of_the_sets_nor_the_number_of_threads_changes_a_byte() {
    let data = mixtures(&[7, 8, 6], 14, 1);
    let mut shuffled = data.clone();
    Rng::with_seed(1).shuffle(&mut shuffled.sets);
    shuffled.sets.iter_mut().enumerate().for_each(|(place, set)| set.name = place.to_string());
    let pools = [1, 5].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    for (name, trainer) in trainers().chain([("a budget", Trainer::new().max_size(2000))]) {
        let fit = |pool: &rayon::ThreadPool, data| pool.install(|| trainer.fit(data).unwrap());
        assert!(fit(&pools[0], &data) == fit(&pools[1], &shuffled), "{name}");
    }
}

#[test]
fn auto_says_what_accuracy_to_expect_or_that_it_cannot_tell() {
    let told = |data: &Dataset| Trainer::new().train(data).unwrap();
    let few = told(&mixtures(&[1; 3], 14, 1));
    assert!(few.expected_accuracy.is_none() && few.to_string().contains("too few sets to tell"), "{few}");
    let easy = told(&mixtures(&[6; 3], 14, 1));
    assert!(easy.expected_accuracy == Some(1.0) && easy.to_string().contains("100%"), "{easy}");

    // Labels that mean nothing can be learnt by heart, but not foreseen.
    let mut random = mixtures(&[80], 6, 1);
    random.sets.iter_mut().enumerate().for_each(|(index, set)| set.label = (index % 4).to_string());
    assert!(told(&random).expected_accuracy.unwrap() < 0.45);
}

#[test]
fn data_that_cannot_train_is_refused_with_the_reason() {
    let with = |frames| {
        let mut data = mixtures(&[2, 2], 4, 1);
        data.sets[2].frames = frames;
        data
    };
    let cases = [
        (Dataset::default(), "no sets"),
        (with(Matrix::zeros(0, FEATURES)), "b0: "),
        (with(Matrix::zeros(3, 5)), "b0: its frames have 5 values"),
        (
            with(Matrix::from_fn(3, FEATURES, |i, j| if (i, j) == (1, 6) { f32::NAN } else { 1.0 })),
            "b0: row 2, column 7",
        ),
    ];
    for ((name, trainer), (data, reason)) in
        trainers().flat_map(|it| cases.iter().map(move |case| (it.clone(), case)))
    {
        let refusal = trainer.fit(data).err().map(|error| error.to_string()).unwrap_or_default();
        assert!(refusal.contains(reason), "{name}: {refusal:?} where {reason:?} is expected");
    }
}

#[test]
fn more_classes_than_a_kernel_takes_get_a_nearest_read_out() {
    let mut rng = fastrand::Rng::with_seed(1);
    let set = |class: usize| conekit::Set {
        group: None,
        origin: Default::default(),
        name: class.to_string(),
        label: class.to_string(),
        frames: conekit::Matrix::from_fn(2, 12, |_, _| rng.f32()),
    };
    let data = Dataset { sets: (0..2049).map(set).collect(), ..Dataset::default() };
    let model = Trainer::new().fit(&data).unwrap();
    assert!(model.as_bytes().len() < 300_000, "the size is linear in the classes and in the frames");
    assert!(data.sets[..50].iter().all(|set| model.classify(&set.frames).unwrap().label == set.label));
    let refusal = Trainer::new().method(conekit::Method::Gk).fit(&data).unwrap_err();
    assert!(refusal.to_string().contains("at most 2048 classes"));
}

#[test]
fn one_set_that_is_not_zero_is_enough_to_train() {
    let set = |(label, frame): (&str, [f32; 2])| conekit::Set {
        group: None,
        origin: Default::default(),
        name: label.into(),
        label: label.into(),
        frames: conekit::Matrix::new(frame.into(), 2).unwrap(),
    };
    let sets = [("a", [0.0, 0.0]), ("b", [0.0, 0.0]), ("a", [0.5, 0.47])].map(set).into();
    let data = Dataset { sets, ..Dataset::default() };
    for (name, trainer) in trainers() {
        assert_eq!(trainer.fit(&data).unwrap().classify(&data.sets[2].frames).unwrap().label, "a", "{name}");
    }
}
