//! "None of these": the threshold that training calibrates.

use conekit::{Dataset, Model, Trainer};

use crate::support::{mixtures, trainers};

fn accepted(model: &Model, data: &Dataset) -> f64 {
    let count = data.sets.iter().filter(|set| model.classify(&set.frames).unwrap().accepted).count();
    count as f64 / data.sets.len() as f64
}

#[test]
fn most_known_sets_are_accepted_and_most_others_are_not() {
    let (train, known) = (mixtures(&[27; 3], 6, 1), mixtures(&[100; 3], 6, 2));
    let unknown = mixtures(&[0, 0, 0, 10, 10, 10, 10], 6, 3);
    for (name, trainer) in trainers() {
        let model = trainer.rank(3).fit(&train).unwrap();
        let shares = (accepted(&model, &known), accepted(&model, &unknown));
        assert!((0.88..1.0).contains(&shares.0) && shares.1 < 0.2, "{name}: {shares:?}");
    }
}

#[test]
fn the_share_to_accept_can_be_chosen() {
    let (train, known) = (mixtures(&[50; 3], 6, 1), mixtures(&[100; 3], 6, 2));
    for (share, tolerance) in [(0.6, 0.12), (0.8, 0.1), (1.0, 0.0)] {
        let found = accepted(&Trainer::new().rank(3).acceptance(share).fit(&train).unwrap(), &known);
        assert!((found - share).abs() <= tolerance, "{found} for {share}");
    }
}

#[test]
fn with_too_few_sets_to_calibrate_all_is_accepted_and_training_says_so() {
    let unknown = mixtures(&[0, 0, 0, 3, 3], 6, 3);
    for ((name, trainer), sets) in trainers().zip([1, 4].into_iter().cycle()) {
        let trained = trainer.train(&mixtures(&[sets; 3], 6, 1)).unwrap();
        assert_eq!((trained.acceptance, accepted(&trained.model, &unknown)), (None, 1.0), "{name}");
        assert!(trained.to_string().contains("too few sets to calibrate"), "{trained}");
    }
}

#[test]
fn the_spans_of_wide_classes_keep_a_stranger_out_until_it_is_enrolled() {
    let wide = |sets: &[usize], seed| conekit::synthetic::mixtures(400, sets, 30, seed);
    let mut model = Trainer::new().fit(&wide(&[8; 3], 1)).unwrap();
    assert!(model.header().views[0].class_spans.is_some());
    let accepted = |model: &conekit::Model, data: conekit::Dataset| {
        data.sets.iter().filter(|set| model.classify(&set.frames).unwrap().accepted).count()
    };
    assert!(accepted(&model, wide(&[10; 3], 2)) >= 24);
    assert_eq!(accepted(&model, wide(&[0, 0, 0, 10], 2)), 0);
    model.enrol_all(&wide(&[0, 0, 0, 4], 3)).unwrap();
    assert!(accepted(&model, wide(&[0, 0, 0, 10], 2)) >= 7);
}
