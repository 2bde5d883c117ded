//! Leaving a failing service alone for longer and longer.

use std::time::Duration;

use super::MeaningError;

const FIRST_PAUSE: Duration = Duration::from_secs(1);
/// An endpoint that asks for more is asked again after this long all the same.
const LONGEST_ASKED_PAUSE: Duration = Duration::from_secs(3600);

/// Twice the `last` pause up to the `longest`, or as long as the endpoint has asked for.
pub(super) fn after(error: &MeaningError, last: Duration, longest: Duration) -> Duration {
    let doubled = (last * 2).clamp(FIRST_PAUSE, longest);
    if let MeaningError::Endpoint(failure) = error {
        return doubled.max(failure.asked_pause().min(LONGEST_ASKED_PAUSE));
    }
    doubled
}
