//! Stopping long work from another thread.

use std::cell::OnceCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{ErrorKind, Result};

thread_local! {
    /// The interrupt that this thread works under.
    static CURRENT: OnceCell<Interrupt> = const { OnceCell::new() };
}

/// What unwinds the stack of work that was stopped.
struct Stopped;

/// Stops training, NMF or a search for cone angles from another thread. Clones stop the same work.
///
/// Work stops by unwinding, so this is of no use in a program that aborts on panic.
///
/// ```
/// use conekit::{ErrorKind, Interrupt, Trainer, synthetic::lit_shapes};
///
/// let interrupt = Interrupt::default();
/// interrupt.clone().stop();
/// let outcome = interrupt.run(|| Trainer::new().fit(&lit_shapes(3, 1)));
/// assert!(matches!(outcome.unwrap_err().kind(), ErrorKind::Interrupted));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// Runs `work` on a pool of threads of its own.
    ///
    /// It fails with [`ErrorKind::Interrupted`] if the work was stopped, or if no thread can be started.
    pub fn run<R: Send>(&self, work: impl FnOnce() -> Result<R> + Send) -> Result<R> {
        let shared = self.clone();
        let adopt = move |_| CURRENT.with(|current| _ = current.set(shared.clone()));
        let pool =
            rayon::ThreadPoolBuilder::new().start_handler(adopt).build().map_err(std::io::Error::other)?;
        match catch_unwind(AssertUnwindSafe(|| pool.install(work))) {
            Ok(outcome) => outcome,
            Err(cause) if cause.is::<Stopped>() => Err(ErrorKind::Interrupted.into()),
            Err(panic) => resume_unwind(panic),
        }
    }

    /// Asks the work to stop, which it does at its next step.
    pub fn stop(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// Leaves the work that this thread is doing, if that is under an interrupt and has been asked to stop.
pub(crate) fn checkpoint() {
    if CURRENT.with(|current| current.get().is_some_and(|interrupt| interrupt.0.load(Ordering::Relaxed))) {
        resume_unwind(Box::new(Stopped));
    }
}
