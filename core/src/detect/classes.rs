//! The classes that a detector chooses among: a model's own, or those with a device's enrolled examples.

use core::ops::Deref;

use crate::{Answer, Enrolled, Model, Real, Recognizer, Result};

/// A choice of classes. It is a type, so that a program that enrols nothing carries no code for it.
pub(super) trait Classes {
    fn answer<'r, 'a, 'm: 'a, T: Real>(
        &'r self,
        recognizer: &'r mut Recognizer<'a, T, impl Deref<Target = Model<'m>>>,
    ) -> Result<Answer<'r, T>>;

    fn label<'r>(&'r self, model: &Model<'r>, class: usize) -> Option<&'r str>;
}

/// The classes that the model holds.
pub(super) struct Trained;

impl Classes for Trained {
    #[inline(always)]
    fn answer<'r, 'a, 'm: 'a, T: Real>(
        &'r self,
        recognizer: &'r mut Recognizer<'a, T, impl Deref<Target = Model<'m>>>,
    ) -> Result<Answer<'r, T>> {
        recognizer.answer()
    }

    #[inline(always)]
    fn label<'r>(&'r self, model: &Model<'r>, class: usize) -> Option<&'r str> {
        model.label(class)
    }
}

impl<B: AsRef<[u8]>> Classes for Enrolled<B> {
    fn answer<'r, 'a, 'm: 'a, T: Real>(
        &'r self,
        recognizer: &'r mut Recognizer<'a, T, impl Deref<Target = Model<'m>>>,
    ) -> Result<Answer<'r, T>> {
        recognizer.answer_with(self)
    }

    fn label<'r>(&'r self, model: &Model<'r>, class: usize) -> Option<&'r str> {
        model.label_among(&self.for_model(model).ok()?, class)
    }
}
