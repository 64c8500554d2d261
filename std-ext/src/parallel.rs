//! Parallel work whose outcome does not depend on the threads.

use rayon::prelude::*;

use crate::Result;

/// Works on each item and its index in parallel. The error is that of the first item to have one.
pub(crate) fn in_order<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(usize, &T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let results: Vec<_> = items.par_iter().enumerate().map(|(index, item)| work(index, item)).collect();
    results.into_iter().collect()
}
