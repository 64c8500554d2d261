//! Markdown tables of accuracies.

use std::fmt::Display;

use conekit::{Evaluation, Result, Split, Trainer};

/// Starts a table whose first column is text, and whose others are numbers.
pub fn head(first: &str, others: impl IntoIterator<Item = impl Display>) {
    let others: Vec<_> = others.into_iter().collect();
    println!();
    row(first, &others);
    println!("|---|{}", "--:|".repeat(others.len()));
}

pub fn row(first: impl Display, others: impl IntoIterator<Item = impl Display>) {
    println!("| {first} |{}", String::from_iter(others.into_iter().map(|cell| format!(" {cell} |"))));
}

/// The accuracy in each split.
pub fn accuracies(trainer: &Trainer, splits: &[Split]) -> Result<Vec<f64>> {
    Ok(Evaluation::run(trainer, splits, || {})?.accuracies())
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The mean of some shares, in percent.
pub fn percent(shares: &[f64]) -> String {
    format!("{:.1}", 100.0 * mean(shares))
}

/// By how many points `new` leads `old` on the same splits, with the standard error if there are several.
pub fn lead(new: &[f64], old: &[f64]) -> String {
    let gains: Vec<_> = new.iter().zip(old).map(|(new, old)| 100.0 * (new - old)).collect();
    let gain = mean(&gains);
    // Adding zero takes the sign off a negative zero.
    let shown = format!("{:+.1}", (10.0 * gain).round() / 10.0 + 0.0);
    if gains.len() < 2 {
        return shown;
    }
    let variance = mean(&Vec::from_iter(gains.iter().map(|each| (each - gain).powi(2))));
    format!("{shown} ± {:.1}", (variance / (gains.len() - 1) as f64).sqrt())
}
