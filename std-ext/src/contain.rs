//! Calls into libraries that can panic on a malformed file.

use std::panic::{AssertUnwindSafe, catch_unwind};

/// Returns the result of a call, or the message that it panicked with.
///
/// The library's state may be wrong after a panic, so the caller must treat it as a failure of the file.
pub(crate) fn contain<T>(call: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(call)).map_err(|panic| {
        let message =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        message.unwrap_or("an unknown fault").into()
    })
}
