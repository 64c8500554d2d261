//! The ordinary types that hold a set's frames.

use conekit_core::Sample;
use nalgebra::{Dim, RawStorage};

use crate::{Matrix, Result, Rows};

/// A run of frames: a slice, array or `Vec` of [`Frame`]s, a [`Matrix`], or the columns of a nalgebra matrix.
///
/// ```
/// use conekit::Frames;
///
/// let expected = vec![[1.0f32, 2.0], [3.0, 4.0]].to_matrix();
/// assert_eq!(vec![vec![1.0f64, 2.0], vec![3.0, 4.0]].to_matrix(), expected);
/// assert_eq!([[1i16, 2], [3, 4]].to_matrix(), expected);
/// assert_eq!(nalgebra::Matrix2::new(1.0f32, 3.0, 2.0, 4.0).to_matrix(), expected);
/// ```
pub trait Frames {
    /// Copies the frames to a matrix of `f32`s. Frames of different lengths are refused when it is used.
    fn to_matrix(&self) -> Matrix;

    /// Lends the frames as rows of `f32`s, with no copy where they are that already.
    ///
    /// It fails if the frames differ in length, or as `work` does.
    fn with_rows<R>(&self, work: impl FnOnce(Rows<f32>) -> Result<R>) -> Result<R> {
        work(self.to_matrix().whole()?)
    }
}

/// One frame: a slice, array or `Vec` of numbers, or one number of a single channel such as sound.
pub trait Frame {
    /// Returns the values.
    fn values(&self) -> impl ExactSizeIterator<Item = f32>;
}

macro_rules! single_channel {
    ($($number:ty),*) => {$(
        impl Frame for $number {
            fn values(&self) -> impl ExactSizeIterator<Item = f32> {
                [Sample::<f32>::to_real(*self)].into_iter()
            }
        }
    )*};
}

single_channel!(f32, f64);

macro_rules! lists {
    ($([$($generics:tt)*] $list:ty),*) => {$(
        impl<E: Sample<f32>, $($generics)*> Frame for $list {
            fn values(&self) -> impl ExactSizeIterator<Item = f32> {
                self.iter().map(|value| value.to_real())
            }
        }

        impl<E: Frame, $($generics)*> Frames for $list {
            fn to_matrix(&self) -> Matrix {
                Matrix::from_rows(self.iter().map(Frame::values))
            }
        }
    )*};
}

lists!([] [E], [] Vec<E>, [const N: usize] [E; N]);

impl<F: Frame + ?Sized> Frame for &F {
    fn values(&self) -> impl ExactSizeIterator<Item = f32> {
        (**self).values()
    }
}

impl<F: Frames + ?Sized> Frames for &F {
    fn to_matrix(&self) -> Matrix {
        (**self).to_matrix()
    }

    fn with_rows<R>(&self, work: impl FnOnce(Rows<f32>) -> Result<R>) -> Result<R> {
        (**self).with_rows(work)
    }
}

impl Frames for Matrix {
    fn to_matrix(&self) -> Matrix {
        self.clone()
    }

    fn with_rows<R>(&self, work: impl FnOnce(Rows<f32>) -> Result<R>) -> Result<R> {
        work(self.whole()?)
    }
}

impl Frames for Matrix<f64> {
    fn to_matrix(&self) -> Matrix {
        self.cast()
    }
}

impl Frames for Rows<'_, f32> {
    fn to_matrix(&self) -> Matrix {
        (*self).into()
    }

    fn with_rows<R>(&self, work: impl FnOnce(Rows<f32>) -> Result<R>) -> Result<R> {
        work(*self)
    }
}

impl Frames for Rows<'_, f64> {
    fn to_matrix(&self) -> Matrix {
        Matrix::from_rows(self.iter().map(Frame::values))
    }
}

impl<E: Sample<f32>, R: Dim, C: Dim, S: RawStorage<E, R, C>> Frames for nalgebra::Matrix<E, R, C, S> {
    fn to_matrix(&self) -> Matrix {
        Matrix::from_fn(self.ncols(), self.nrows(), |frame, feature| self[(feature, frame)].to_real())
    }
}
