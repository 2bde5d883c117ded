//! sitetools in front of an origin.

mod endings;
mod folder;
mod forwarding;
mod injection;
mod markdown;
mod operation;
mod routes;
mod running;
mod streaming;

use axum::Router;

use running::{Sitetools, origin};

async fn proxy(routes: Router, config: &str) -> Sitetools {
    Sitetools::serve(origin(routes).await, config).await
}
