//! `sitetools extract`.

use std::io::Read as _;
use std::path::Path;
use std::sync::Arc;

use anyhow::Context as _;
use http::header::CONTENT_TYPE;
use http::{HeaderMap, HeaderValue, StatusCode};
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
    /// Run the page's scripts in a browser first, for one that JavaScript fills
    /// [default: crawl.render]
    #[arg(long)]
    render: bool,
    /// Accepted as by the other commands; the output is always JSON
    #[arg(long)]
    json: bool,
}

/// The page as it was read, before any script has run.
struct Input {
    page: Fetched,
    url: Url,
    /// The folder or origin that has its scripts.
    site: String,
}

pub(super) async fn run(arguments: Arguments, settings: Settings) -> anyhow::Result<()> {
    let settings = Settings {
        render: arguments.render,
        ..settings
    };
    let mut config = settings.load()?;
    // Ignore `read_only`, which would switch rendering off.
    config.index.read_only = false;
    let config = Arc::new(config);
    let input = match Url::parse(&arguments.page) {
        Ok(url) if matches!(url.scheme(), "http" | "https") => download(url, &config).await?,
        _ => read_file(Path::new(&arguments.page), &config)?,
    };
    let url = arguments.url.unwrap_or_else(|| input.url.clone());
    let mut page = match crate::browser::renderer(&config)? {
        Some(renderer) => render(renderer.as_ref(), &input, &url, &config).await?,
        None => Page::parse(&input.page.body, input.page.content_type(), &url, &config)
            .map_err(Failure::of)?,
    };
    if page.needs_javascript && !config.crawl.render {
        page.warnings
            .push("the page is empty without JavaScript; try --render".into());
    }
    let was_redirected =
        Url::parse(&arguments.page).is_ok_and(|asked| asked.has_host() && asked != input.url);
    if was_redirected {
        page.warnings
            .push(format!("the address redirects to {}", input.url));
    }
    print::json(&page_to_json(&page, &url, &config));
    Ok(())
}

async fn render(
    renderer: &dyn Renderer,
    input: &Input,
    url: &Url,
    config: &Config,
) -> anyhow::Result<Page> {
    let mut direct = Config::default();
    direct.site.source = Some(input.site.clone());
    let is_folder = !input.site.contains("://");
    if is_folder {
        direct.site.public_url = config.site.public_url.clone();
        direct.site.base_path = config.site.base_path.clone();
    }
    let rendering = renderer
        .start(Site::open(&direct)?)
        .await
        .map_err(anyhow::Error::msg)?;
    let failure = |cause: String| Failure::of(format!("{}: {cause}", input.url));
    match rendering
        .render(&input.url, &input.page)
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

fn page_to_json(page: &Page, url: &Url, config: &Config) -> Value {
    let items: Vec<Value> = page
        .items
        .iter()
        .filter_map(|item| item_to_json(item, url, config))
        .collect();
    let mut fields = json!({
        "title": page.title,
        "language": page.language,
        "markdown": page.markdown,
        "items": items,
        "warnings": page.warnings,
    });
    if let Value::Object(fields) = &mut fields {
        fields.retain(|_, value| !value.is_null());
    }
    fields
}

fn item_to_json(item: &Item, page: &Url, config: &Config) -> Option<Value> {
    let collection = config
        .collections
        .iter()
        .find(|collection| collection.name == item.collection)?;
    let own_page = match &item.url {
        Some(url) if !item.main && url.host() == page.host() => url,
        _ => page,
    };
    let path =
        SitePath::of(own_page).map_or_else(|| own_page.path().into(), |path| path.to_string());
    let mut fields = Map::from_iter([("collection".into(), item.collection.as_str().into())]);
    fields.extend(item.to_json(collection, &path, true));
    Some(fields.into())
}

fn read_file(path: &Path, config: &Config) -> anyhow::Result<Input> {
    let mut html = Vec::new();
    // Read only one byte past the limit, which is enough for the page to be refused.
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
    let mut url = match &config.site.public_url {
        Some(url) => url.clone(),
        None => Url::parse("http://localhost/")?,
    };
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    url.set_path(&config.site.base_path.join(&name));
    let headers = HeaderMap::from_iter([(CONTENT_TYPE, HeaderValue::from_static("text/html"))]);
    let full_path = std::path::absolute(path)?;
    let site = full_path.parent().unwrap_or(path).display().to_string();
    Ok(Input {
        page: Fetched {
            status: StatusCode::OK,
            headers,
            body: html.into(),
        },
        url,
        site,
    })
}

async fn download(mut url: Url, config: &Config) -> anyhow::Result<Input> {
    for _ in 0..=MOST_REDIRECTS {
        let page = fetch(&url, config).await?;
        if let Some(target) = page.redirect(&url) {
            url = target;
            continue;
        }
        if !page.status.is_success() {
            return Err(Failure::of(format!("{url} answered {}", page.status)));
        }
        if !page.is_html() {
            let kind = page.content_type().unwrap_or("of no stated type");
            return Err(Failure::of(format!("{url} is {kind}, not HTML")));
        }
        let site = url.origin().ascii_serialization();
        return Ok(Input { page, url, site });
    }
    Err(Failure::of(format!(
        "{url} redirects more than {MOST_REDIRECTS} times"
    )))
}

async fn fetch(url: &Url, config: &Config) -> anyhow::Result<Fetched> {
    let mut direct = Config::default();
    direct.site.source = Some(url.origin().ascii_serialization());
    let path = SitePath::of(url).with_context(|| format!("{url} has no usable path"))?;
    Site::open(&direct)?
        .fetch(&path, HeaderMap::new(), config.limits.page_bytes)
        .await
        .map_err(|error| Failure::of(format!("cannot fetch {url}: {error}")))
}
