//! What enrolment in the core gains on spoken digits, beside retraining, and the bytes that it costs.

use conekit::{Dataset, Evaluation, Method, Model, Result, Set, Split, Trainer};
use conekit_benches::data::{open, stem, subset};

fn main() -> Result<()> {
    let (few, test) = (open("fsdd/few")?, open("fsdd/test")?);
    let trainers = [
        ("default", Trainer::new()),
        ("16 KiB", Trainer::new().max_size(16 * 1024)),
        ("`fast-wcmcm`", Trainer::new().method(Method::FastWcmcm)),
    ];
    let speaker = |set: &Set| stem(set).split('_').next().unwrap_or_default().to_owned();
    let speakers: std::collections::BTreeSet<_> = few.sets.iter().map(speaker).collect();

    println!("| Model | Two digits enrolled | Retrained | Bytes a digit | Unheard speaker | Once enrolled |");
    println!("|---|--:|--:|--:|--:|--:|");
    for (name, trainer) in trainers {
        let (mut digits, mut bytes, mut unheard, mut heard) = (Vec::new(), 0, Vec::new(), Vec::new());
        for pair in few.labels().chunks(2) {
            let new = |set: &Set| pair.contains(&&*set.label);
            let model = trainer.fit(&subset(&few.sets, |set| !new(set)))?;
            let (accuracy, used) = enrol_and_test(&model, &subset(&few.sets, new), &test)?;
            digits.push(accuracy);
            bytes = bytes.max(used / 2);
        }
        for name in &speakers {
            let own = |set: &Set| speaker(set) == *name;
            let (model, test) = (trainer.fit(&subset(&few.sets, |set| !own(set)))?, subset(&test.sets, own));
            unheard.push(enrol_and_test(&model, &Dataset::default(), &test)?.0);
            heard.push(enrol_and_test(&model, &subset(&few.sets, own), &test)?.0);
        }
        let retrained = enrol_and_test(&trainer.fit(&few)?, &Dataset::default(), &test)?.0;
        let [digits, unheard, heard] =
            [digits, unheard, heard].map(|all| all.iter().sum::<f64>() / all.len() as f64);
        println!("| {name} | {digits:.1} | {retrained:.1} | {bytes} | {unheard:.1} | {heard:.1} |");
    }
    Ok(())
}

/// The accuracy in percent once the examples are enrolled, and the bytes that they take.
fn enrol_and_test(model: &Model, examples: &Dataset, test: &Dataset) -> Result<(f64, usize)> {
    let mut taught = model.clone();
    taught.enrol_all(examples)?;
    let verdicts = Split::new(examples, test).judge(&taught)?;
    Ok((100.0 * Evaluation { splits: vec![verdicts] }.accuracy(), taught.header().enrolled.bytes))
}
