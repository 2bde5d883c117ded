//! How many tool, Markdown and MCP calls are taken on. Pages are never limited here.

use std::net::{IpAddr, Ipv6Addr};
use std::num::NonZeroU32;
use std::sync::atomic::{AtomicU32, Ordering};

use axum::response::{IntoResponse, Response};
use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota};
use http::HeaderMap;
use http::header::RETRY_AFTER;
use tokio::sync::{Semaphore, SemaphorePermit};

use super::headers::uncached;
use super::warnings::Warning;
use super::{State, calls};
use crate::config::Limits;
use crate::site::{Visitor, X_FORWARDED_FOR};
use crate::tools::{ErrorCode, ToolError};

const CALLS_BETWEEN_SWEEPS: u32 = 10_000;
/// One call a nanosecond. The limiter counts in nanoseconds, and cannot express a higher rate.
const HIGHEST_RATE: NonZeroU32 = NonZeroU32::new(1_000_000_000).unwrap();
/// The first 64 bits of an IPv6 address.
const SUBSCRIBER_MASK: u128 = u128::MAX << 64;

pub(super) struct Limiter {
    /// `None` if the rate is not limited.
    clients: Option<DefaultKeyedRateLimiter<IpAddr>>,
    calls: AtomicU32,
    in_progress: Semaphore,
}

pub(super) enum Refused {
    TooFast { wait_seconds: u64 },
    Busy,
}

impl Limiter {
    pub(super) fn new(limits: &Limits) -> Self {
        Self {
            clients: quota(limits).map(DefaultKeyedRateLimiter::keyed),
            calls: AtomicU32::new(0),
            in_progress: Semaphore::new(limits.concurrent_calls.get().min(Semaphore::MAX_PERMITS)),
        }
    }

    /// The call counts as in progress until the permit is dropped.
    pub(super) fn admit(
        &self,
        state: &State,
        visitor: &Visitor,
        headers: &HeaderMap,
    ) -> Result<SemaphorePermit<'_>, Refused> {
        self.check_rate(state, visitor, headers)?;
        self.in_progress.try_acquire().map_err(|_| Refused::Busy)
    }

    fn check_rate(
        &self,
        state: &State,
        visitor: &Visitor,
        headers: &HeaderMap,
    ) -> Result<(), Refused> {
        let Some(clients) = &self.clients else {
            return Ok(());
        };
        // Exempt this machine: its calls are the owner's own checks and tests.
        if visitor.is_local(headers) {
            return Ok(());
        }
        let Some(address) = visitor.address(headers, &state.config) else {
            return Ok(());
        };
        // Forget idle clients now and then, or the table would grow with every address ever seen.
        let earlier_calls = self.calls.fetch_add(1, Ordering::Relaxed);
        if earlier_calls.is_multiple_of(CALLS_BETWEEN_SWEEPS) {
            clients.retain_recent();
        }
        let Err(refused) = clients.check_key(&subscriber(address)) else {
            return Ok(());
        };
        if state.config.server.trusted_proxies.is_empty() && headers.contains_key(X_FORWARDED_FOR) {
            state.warnings.once(Warning::UnlistedProxy, address);
        }
        let wait = refused.wait_time_from(clients.clock().now());
        Err(Refused::TooFast {
            wait_seconds: wait.as_secs() + 1,
        })
    }
}

fn quota(limits: &Limits) -> Option<Quota> {
    let rate = NonZeroU32::new(limits.calls_per_second)?.min(HIGHEST_RATE);
    let burst = NonZeroU32::new(limits.call_burst).unwrap_or(NonZeroU32::MIN);
    Some(Quota::per_second(rate).allow_burst(burst))
}

/// Counts a whole IPv6 /64 as one client: a subscriber has all of it, and could otherwise take a
/// new address for each call.
fn subscriber(address: IpAddr) -> IpAddr {
    match address {
        IpAddr::V4(_) => address,
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() & SUBSCRIBER_MASK).into(),
    }
}

impl IntoResponse for Refused {
    fn into_response(self) -> Response {
        let (code, cause, seconds) = match self {
            Self::TooFast { wait_seconds } => {
                (ErrorCode::RateLimited, "too many calls", wait_seconds)
            }
            Self::Busy => (
                ErrorCode::Unavailable,
                "the server is busy with other calls",
                1,
            ),
        };
        let error = ToolError::new(code, format!("{cause}; try again in {seconds} s"));
        let retry_after = [(RETRY_AFTER, seconds.to_string())];
        (retry_after, uncached(calls::failure(&error))).into_response()
    }
}
