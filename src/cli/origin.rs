//! The origin that `dev` runs in front of: finding it, and saying how it will be treated.

use std::sync::{Mutex, PoisonError};

use super::print;
use crate::config::{Config, DevConfig};
use crate::site::{Located, locate};

/// Remembers where the typed address led, so that a reload does not ask the site again.
#[derive(Default)]
pub(super) struct Origin(Mutex<Option<(String, Located)>>);

impl Origin {
    /// Points `config` at the origin, if it names one.
    pub(super) async fn settle(&self, config: &mut Config) -> Option<Located> {
        let typed = config.site.source.clone()?;
        let last = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = last().clone().filter(|(earlier, _)| *earlier == typed);
        let located = match known {
            Some((_, located)) => located,
            None => {
                let located = locate(&typed, config).await?;
                if located.has_moved && located.has_answered {
                    print::line(&format!("The site is at {}", located.address()));
                }
                if let Some(warning) = &located.warning {
                    tracing::warn!("{warning}");
                }
                *last() = Some((typed, located.clone()));
                located
            }
        };
        config.site.source = Some(located.address());
        config.dev = DevConfig {
            has_origin: true,
            is_live: located.is_live(),
        };
        Some(located)
    }
}

pub(super) fn describe_live_site(config: &Config) -> String {
    let at_once = print::counted(config.concurrency(), "request", "requests");
    let pace = match config.most_requests_a_second() {
        Some(most) => format!("at most {most} requests a second (set crawl.concurrency for more)"),
        None => format!("{at_once} at once"),
    };
    format!(
        "This is a live site, so the crawl obeys robots.txt and makes {pace}.\n\
         What you send or confirm in the lab really happens there."
    )
}
