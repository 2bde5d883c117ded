//! How many tool, Markdown and MCP calls are taken on. Pages are never limited here.

use std::net::{IpAddr, Ipv6Addr};
use std::num::NonZeroU32;
use std::sync::atomic::{AtomicU32, Ordering};

use axum::response::{IntoResponse, Response};
use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota};
use http::HeaderMap;
use http::header::{CACHE_CONTROL, RETRY_AFTER};
use tokio::sync::{Semaphore, SemaphorePermit};

use super::warnings::Warning;
use super::{State, calls};
use crate::config::Limits;
use crate::site::Visitor;
use crate::tools::{ErrorCode, ToolError};

const CALLS_BETWEEN_SWEEPS: u32 = 10_000;

pub(super) struct Limiter {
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
        let quota = NonZeroU32::new(limits.calls_per_second)
            .map(|rate| {
                Quota::per_second(rate.min(const { NonZeroU32::new(1_000_000_000).unwrap() }))
            })
            .map(|quota| {
                quota.allow_burst(NonZeroU32::new(limits.call_burst).unwrap_or(NonZeroU32::MIN))
            });
        Self {
            clients: quota.map(DefaultKeyedRateLimiter::keyed),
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
        if let Some(clients) = self.clients.as_ref().filter(|_| !visitor.is_local(headers))
            && let Some(address) = visitor.address(headers, &state.config)
        {
            if self
                .calls
                .fetch_add(1, Ordering::Relaxed)
                .is_multiple_of(CALLS_BETWEEN_SWEEPS)
            {
                clients.retain_recent();
            }
            if let Err(refused) = clients.check_key(&subscriber(address)) {
                if state.config.server.trusted_proxies.is_empty()
                    && headers.contains_key("x-forwarded-for")
                {
                    state.warnings.once(Warning::UnlistedProxy, address);
                }
                let wait = refused.wait_time_from(clients.clock().now());
                return Err(Refused::TooFast {
                    wait_seconds: wait.as_secs() + 1,
                });
            }
        }
        self.in_progress.try_acquire().map_err(|_| Refused::Busy)
    }
}

/// One IPv6 subscriber has a whole /64.
fn subscriber(address: IpAddr) -> IpAddr {
    match address {
        IpAddr::V4(_) => address,
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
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
        (
            [(RETRY_AFTER, seconds.to_string())],
            [(CACHE_CONTROL, "no-store")],
            calls::failure(&error),
        )
            .into_response()
    }
}
