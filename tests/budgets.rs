//! Limits on a model's flash and scratch.

use conekit::{Dataset, ErrorKind, Model, TrainError, Trainer};

use crate::support::{accuracy, mixtures, trainers};

fn cost(model: &Model) -> [usize; 2] {
    [model.as_bytes().len(), model.header().scratch_bytes::<f32>(0)]
}

fn within(trainer: &Trainer, [size, scratch]: [usize; 2]) -> Trainer {
    trainer.clone().max_size(size).max_scratch(scratch)
}

/// The bytes that a refusal names as the least.
fn least(trainer: &Trainer, data: &Dataset) -> usize {
    match trainer.fit(data).expect_err("a model fits").kind() {
        ErrorKind::Train(TrainError::Size { least, .. } | TrainError::Scratch { least, .. }) => *least,
        other => panic!("{other}"),
    }
}

#[test]
fn every_method_keeps_to_both_limits_and_stays_accurate() {
    let (train, test) = (mixtures(&[3; 3], 14, 1), mixtures(&[10; 3], 14, 2));
    for (name, trainer) in trainers() {
        for limits in [[1000, usize::MAX], [usize::MAX, 1800], [1500, 2500]] {
            let model = within(&trainer, limits).fit(&train).unwrap();
            let (cost, accuracy) = (cost(&model), accuracy(&model, &test));
            let fits = cost[0] <= limits[0] && cost[1] <= limits[1];
            assert!(
                fits && accuracy >= 0.8,
                "{name} in {limits:?}: {cost:?}, {accuracy} by {:?}",
                model.header()
            );
        }
    }
}

#[test]
fn limits_that_the_full_model_meets_change_nothing() {
    let data = mixtures(&[3; 3], 14, 1);
    for (name, trainer) in trainers() {
        let full = trainer.fit(&data).unwrap();
        let limited = within(&trainer, cost(&full)).fit(&data).unwrap();
        assert!(limited == full, "{name}: {:?} for {:?}", cost(&limited), cost(&full));
    }
}

#[test]
fn a_refusal_states_the_least_limit_that_is_met() {
    let data = mixtures(&[2; 3], 14, 1);
    for (name, trainer) in trainers().flat_map(|(name, it)| [(name, it.clone().rank(4)), (name, it)]) {
        for resource in 0..2 {
            let limited =
                |bytes| within(&trainer, [0, 1].map(|it| if it == resource { bytes } else { usize::MAX }));
            let stated = least(&limited(10), &data);
            assert_eq!(least(&limited(stated - 1), &data), stated, "{name}");
            assert!(cost(&limited(stated).fit(&data).unwrap())[resource] <= stated, "{name}");
        }
    }
}

#[test]
fn a_limit_keeps_the_options_that_were_given() {
    let data = mixtures(&[3; 3], 14, 1);
    for (name, trainer) in trainers() {
        let model = trainer.rank(5).dimensions(6).max_size(1200).fit(&data).unwrap();
        let header = &model.header().views[0];
        assert!(
            header.reference_rank == 5 && header.dimensions() <= 6 && cost(&model)[0] <= 1200,
            "{name}: {header:?}"
        );
    }
}

#[test]
fn a_limit_works_with_one_set_a_class() {
    let (train, test) = (mixtures(&[1; 3], 14, 1), mixtures(&[10; 3], 14, 2));
    for (name, trainer) in trainers() {
        let model = trainer.max_size(1000).fit(&train).unwrap();
        assert!(cost(&model)[0] <= 1000 && accuracy(&model, &test) >= 0.8, "{name}: {:?}", model.header());
    }
}

#[test]
fn many_classes_fit_where_their_ridge_read_out_would_not() {
    let [train, test] = [1, 2].map(|seed| conekit::synthetic::mixtures(100, &[1; 150], 6, seed));
    let found = accuracy(&Trainer::new().max_size(16 * 1024).fit(&train).unwrap(), &test);
    assert!(found >= 0.99, "{found}");
}
