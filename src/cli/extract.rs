//! `sitetools extract`.

use std::io::Read as _;
use std::path::Path;
use std::sync::Arc;

use anyhow::Context as _;
use serde_json::{Map, Value, json};
use url::Url;

use super::settings::Settings;
use super::{Failure, print};
use crate::address::SitePath;
use crate::config::Config;
use crate::ingest::{RENDERED_TYPE, Rendered, Renderer};
use crate::page::Page;
use crate::page::items::Item;
use crate::site::{Fetched, Site};

const MOST_REDIRECTS: usize = 10;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// An HTML file or an http(s):// address
    #[arg(value_name = "FILE_OR_URL")]
    page: String,
    /// The address that the page is served at, which its links are resolved against
    #[arg(long)]
    url: Option<Url>,
    /// Run the page's scripts in a browser first, for one that JavaScript fills [default: crawl.render]
    #[arg(long)]
    render: bool,
    /// Accepted as by the other commands; the output is always JSON
    #[arg(long)]
    json: bool,
}

struct Source {
    page: Fetched,
    url: Url,
    /// The folder or origin that has its scripts.
    site: String,
}

pub(super) async fn run(arguments: Arguments, settings: Settings) -> anyhow::Result<()> {
    let mut config = Settings {
        render: arguments.render,
        ..settings
    }
    .load()?;
    config.index.read_only = false;
    let config = Arc::new(config);
    let source = match Url::parse(&arguments.page) {
        Ok(url) if matches!(url.scheme(), "http" | "https") => download(url, &config).await?,
        _ => read_file(Path::new(&arguments.page), &config)?,
    };
    let url = arguments.url.unwrap_or_else(|| source.url.clone());
    let mut page = match crate::browser::renderer(&config)? {
        Some(renderer) => render(renderer.as_ref(), &source, &url, &config).await?,
        None => Page::parse(&source.page.body, source.page.content_type(), &url, &config)
            .map_err(Failure::of)?,
    };
    if page.needs_javascript && !config.crawl.render {
        page.warnings
            .push("the page is empty without JavaScript; try --render".into());
    }
    if Url::parse(&arguments.page).is_ok_and(|asked| asked.has_host() && asked != source.url) {
        page.warnings
            .push(format!("the address redirects to {}", source.url));
    }
    let items: Vec<Value> = page
        .items
        .iter()
        .filter_map(|item| shown(item, &url, &config))
        .collect();
    let fields = [
        ("title", json!(page.title)),
        ("language", json!(page.language)),
        ("markdown", json!(page.markdown)),
        ("items", json!(items)),
        ("warnings", json!(page.warnings)),
    ];
    print::json(
        &fields
            .into_iter()
            .filter(|(_, value)| !value.is_null())
            .collect(),
    );
    Ok(())
}

async fn render(
    renderer: &dyn Renderer,
    source: &Source,
    url: &Url,
    config: &Config,
) -> anyhow::Result<Page> {
    let mut direct = Config::default();
    direct.site.source = Some(source.site.clone());
    if !source.site.contains("://") {
        direct.site.public_url = config.site.public_url.clone();
        direct.site.base_path = config.site.base_path.clone();
    }
    let rendering = renderer
        .start(Site::open(&direct)?)
        .await
        .map_err(anyhow::Error::msg)?;
    let failure = |cause: String| Failure::of(format!("{}: {cause}", source.url));
    match rendering
        .render(&source.url, &source.page)
        .await
        .map_err(|error| failure(error.to_string()))?
    {
        Rendered::Left(target) => Err(failure(format!(
            "a script leaves it for {target}; extract that address"
        ))),
        Rendered::Page { html, warnings, .. } => {
            let mut page = Page::parse(html.as_bytes(), Some(RENDERED_TYPE), url, config)
                .map_err(Failure::of)?;
            page.warnings.extend(warnings);
            Ok(page)
        }
    }
}

fn shown(item: &Item, page: &Url, config: &Config) -> Option<Value> {
    let collection = config
        .collections
        .iter()
        .find(|collection| collection.name == item.collection)?;
    let own_page = item
        .url
        .as_ref()
        .filter(|url| !item.main && url.host() == page.host())
        .unwrap_or(page);
    let path =
        SitePath::of(own_page).map_or_else(|| own_page.path().into(), |path| path.to_string());
    let mut fields = Map::from_iter([("collection".into(), item.collection.as_str().into())]);
    fields.extend(item.to_json(collection, &path, true));
    Some(fields.into())
}

fn read_file(path: &Path, config: &Config) -> anyhow::Result<Source> {
    let mut html = Vec::new();
    // One byte past the limit is enough for the page to be refused.
    std::fs::File::open(path)
        .and_then(|file| {
            file.take(config.limits.page_bytes as u64 + 1)
                .read_to_end(&mut html)
        })
        .with_context(|| {
            format!(
                "cannot read {}; give an HTML file or an http(s):// address",
                path.display()
            )
        })?;
    let mut url = config
        .site
        .public_url
        .clone()
        .map_or_else(|| Url::parse("http://localhost/"), Ok)?;
    url.set_path(
        &config
            .site
            .base_path
            .join(&path.file_name().unwrap_or_default().to_string_lossy()),
    );
    let headers = [(
        http::header::CONTENT_TYPE,
        http::HeaderValue::from_static("text/html"),
    )]
    .into_iter()
    .collect();
    let site = std::path::absolute(path)?
        .parent()
        .unwrap_or(path)
        .display()
        .to_string();
    Ok(Source {
        page: Fetched {
            status: http::StatusCode::OK,
            headers,
            body: html.into(),
        },
        url,
        site,
    })
}

async fn download(mut url: Url, config: &Config) -> anyhow::Result<Source> {
    for _ in 0..=MOST_REDIRECTS {
        let mut direct = Config::default();
        direct.site.source = Some(url.origin().ascii_serialization());
        let path = SitePath::of(&url).with_context(|| format!("{url} has no usable path"))?;
        let fetched = Site::open(&direct)?
            .fetch(&path, http::HeaderMap::new(), config.limits.page_bytes)
            .await;
        let fetched =
            fetched.map_err(|error| Failure::of(format!("cannot fetch {url}: {error}")))?;
        match fetched.redirect(&url) {
            Some(target) => url = target,
            None if !fetched.status.is_success() => {
                return Err(Failure::of(format!("{url} answered {}", fetched.status)));
            }
            None if !fetched.is_html() => {
                return Err(Failure::of(format!(
                    "{url} is {}, not HTML",
                    fetched.content_type().unwrap_or("of no stated type")
                )));
            }
            None => {
                return Ok(Source {
                    page: fetched,
                    site: url.origin().ascii_serialization(),
                    url,
                });
            }
        }
    }
    Err(Failure::of(format!(
        "{url} redirects more than {MOST_REDIRECTS} times"
    )))
}
