//! Prometheus metrics. No label takes its value from a visitor, who could otherwise fill the memory
//! with new series.

use std::time::Duration;

use http::StatusCode;
use jiff::Timestamp;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;

use super::metrics::Metrics;
use super::responder::Responder;
use crate::index::Index;
use crate::tools::ToolError;

const BUCKET_SECONDS: [f64; 11] = [
    0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 5.0, 30.0,
];

type Labels<const N: usize> = [(&'static str, &'static str); N];

pub(crate) struct Prometheus {
    registry: Registry,
    requests: Family<Labels<2>, Counter>,
    durations: Family<Labels<1>, Histogram>,
    pages: Family<Labels<1>, Counter>,
    calls: Family<[(&'static str, String); 2], Counter>,
    connections: Gauge,
    index: IndexGauges,
}

#[derive(Default)]
struct IndexGauges {
    ready: Gauge,
    pages: Gauge,
    age: Gauge,
    has_problem: Gauge,
    held_back: Gauge,
    last_good_crawl: Gauge,
}

impl IndexGauges {
    fn register(&self, registry: &mut Registry) {
        for (name, help, gauge) in [
            ("index_ready", "1 once a whole index is loaded", &self.ready),
            ("index_pages", "Pages in the index", &self.pages),
            (
                "index_age_seconds",
                "Time since the last published crawl began",
                &self.age,
            ),
            (
                "index_problem",
                "1 while the last crawl has failed or was held back",
                &self.has_problem,
            ),
            (
                "index_held_back_pages",
                "Pages that stay though the last crawl did not get them",
                &self.held_back,
            ),
            (
                "last_good_crawl_timestamp_seconds",
                "When the last crawl without a problem began",
                &self.last_good_crawl,
            ),
        ] {
            registry.register(name, help, gauge.clone());
        }
    }

    fn show(&self, index: Option<&Index>) {
        self.ready.set(index.is_some().into());
        let Some(Index { summary, .. }) = index else {
            return;
        };
        let incident = summary.incident.as_ref();
        self.pages.set(summary.catalog.pages as i64);
        self.age.set(
            Timestamp::now()
                .duration_since(summary.crawled_at)
                .as_secs(),
        );
        self.has_problem.set(incident.is_some().into());
        self.held_back
            .set(incident.map_or(0, |incident| incident.held_back as i64));
        self.last_good_crawl
            .set(summary.well_crawled_at().as_second());
    }
}

impl Prometheus {
    pub(crate) fn new() -> Self {
        let mut metrics = Self {
            registry: Registry::with_prefix("sitetools"),
            requests: Family::default(),
            durations: Family::new_with_constructor(|| Histogram::new(BUCKET_SECONDS)),
            pages: Family::default(),
            calls: Family::default(),
            connections: Gauge::default(),
            index: IndexGauges::default(),
        };
        let registry = &mut metrics.registry;
        registry.register(
            "requests",
            "Requests by route and class of status",
            metrics.requests.clone(),
        );
        registry.register(
            "response_seconds",
            "Time until a response's headers",
            metrics.durations.clone(),
        );
        registry.register(
            "pages",
            "HTML responses by whether they got the script",
            metrics.pages.clone(),
        );
        registry.register(
            "tool_calls",
            "Tool calls over HTTP by outcome",
            metrics.calls.clone(),
        );
        registry.register(
            "connections",
            "Open connections from visitors",
            metrics.connections.clone(),
        );
        metrics.index.register(registry);
        metrics
    }

    /// The OpenMetrics text.
    pub(crate) fn to_text(&self, connections: usize, index: Option<&Index>) -> String {
        self.connections.set(connections as i64);
        self.index.show(index);
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry)
            .expect("writing to memory");
        text
    }
}

impl Metrics for Prometheus {
    fn record_request(&self, responder: Responder, status: StatusCode, elapsed: Duration) {
        let route = match responder {
            Responder::Site | Responder::Outside => "site",
            Responder::Markdown => "markdown",
            Responder::Fallback => "file",
            Responder::Own => "sitetools",
        };
        let class = match status.as_u16() {
            ..200 => "1xx",
            200..300 => "2xx",
            300..400 => "3xx",
            400..500 => "4xx",
            500.. => "5xx",
        };
        self.requests
            .get_or_create(&[("route", route), ("status", class)])
            .inc();
        self.durations
            .get_or_create(&[("route", route)])
            .observe(elapsed.as_secs_f64());
    }

    fn record_page(&self, outcome: &'static str) {
        self.pages.get_or_create(&[("outcome", outcome)]).inc();
    }

    fn record_call(&self, tool: &str, error: Option<&ToolError>) {
        let outcome = match error {
            Some(error) => error.to_json()["code"].as_str().unwrap_or_default().into(),
            None => "ok".into(),
        };
        self.calls
            .get_or_create(&[("tool", tool.into()), ("outcome", outcome)])
            .inc();
    }
}
