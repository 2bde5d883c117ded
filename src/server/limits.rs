//! How many tool, Markdown and MCP calls are taken on. Pages are never limited here.
//!
//! Calls that wait on the site have places of their own. A hung site can fill those, and the tools
//! that need only the index go on.

use std::net::{IpAddr, Ipv6Addr};
use std::num::NonZeroU32;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use axum::response::{IntoResponse, Response};
use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota};
use http::HeaderMap;
use http::header::RETRY_AFTER;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::headers::uncached;
use super::warnings::Warning;
use super::{State, calls};
use crate::config::Limits;
use crate::site::{Visitor, X_FORWARDED_FOR};
use crate::tools::{ErrorCode, Tool, ToolError};

const CALLS_BETWEEN_SWEEPS: u32 = 10_000;
/// One call a nanosecond. The limiter counts in nanoseconds, and cannot express a higher rate.
const HIGHEST_RATE: NonZeroU32 = NonZeroU32::new(1_000_000_000).unwrap();
/// The first 64 bits of an IPv6 address.
const SUBSCRIBER_MASK: u128 = u128::MAX << 64;

pub(super) struct Limiter {
    /// `None` if the rate is not limited.
    clients: Option<DefaultKeyedRateLimiter<IpAddr>>,
    calls: AtomicU32,
    places: Arc<Semaphore>,
    places_at_site: Arc<Semaphore>,
}

/// The place of a call whose tool is not known yet. It is free once every clone is dropped.
#[derive(Clone)]
pub(super) struct Place(Arc<Mutex<OwnedSemaphorePermit>>);

pub(super) enum Refused {
    TooFast { wait_seconds: u64 },
    Busy,
}

impl Limiter {
    pub(super) fn new(limits: &Limits) -> Self {
        let places = limits.concurrent_calls.get().min(Semaphore::MAX_PERMITS);
        Self {
            clients: quota(limits).map(DefaultKeyedRateLimiter::keyed),
            calls: AtomicU32::new(0),
            places: Arc::new(Semaphore::new(places)),
            places_at_site: Arc::new(Semaphore::new(places)),
        }
    }

    pub(super) fn admit(
        &self,
        state: &State,
        visitor: &Visitor,
        headers: &HeaderMap,
    ) -> Result<Place, Refused> {
        self.check_rate(state, visitor, headers)?;
        let permit = take(&self.places)?;
        Ok(Place(Arc::new(Mutex::new(permit))))
    }

    /// Admits a call that is known to wait on the site. It counts until the permit is dropped.
    pub(super) fn admit_to_site(
        &self,
        state: &State,
        visitor: &Visitor,
        headers: &HeaderMap,
    ) -> Result<OwnedSemaphorePermit, Refused> {
        self.check_rate(state, visitor, headers)?;
        take(&self.places_at_site)
    }

    /// Exchanges `place` for one among the calls that wait on the site, if `tool` is of that kind.
    pub(super) fn reseat(&self, place: &Place, tool: Option<&Tool>) -> Result<(), Refused> {
        if tool.is_some_and(Tool::waits_on_site) {
            let permit = take(&self.places_at_site)?;
            *place.0.lock().unwrap_or_else(PoisonError::into_inner) = permit;
        }
        Ok(())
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

fn take(places: &Arc<Semaphore>) -> Result<OwnedSemaphorePermit, Refused> {
    places
        .clone()
        .try_acquire_owned()
        .map_err(|_| Refused::Busy)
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

impl Refused {
    fn wait_seconds(&self) -> u64 {
        match self {
            Self::TooFast { wait_seconds } => *wait_seconds,
            Self::Busy => 1,
        }
    }

    pub(super) fn to_error(&self) -> ToolError {
        let (code, cause) = match self {
            Self::TooFast { .. } => (ErrorCode::RateLimited, "too many calls"),
            Self::Busy => (
                ErrorCode::Unavailable,
                "the server is busy with other calls",
            ),
        };
        let seconds = self.wait_seconds();
        ToolError::new(code, format!("{cause}; try again in {seconds} s"))
    }
}

impl IntoResponse for Refused {
    fn into_response(self) -> Response {
        let retry_after = [(RETRY_AFTER, self.wait_seconds().to_string())];
        (retry_after, uncached(calls::failure(&self.to_error()))).into_response()
    }
}
