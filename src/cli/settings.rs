//! From flags, environment and file to a configuration, and from there to the site and its state.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::config::Config;
use crate::demo;
use crate::index::{self, Store};
use crate::site::Site;

pub(super) const USUAL_FILE: &str = "sitetools.toml";

/// What the command line says. It beats the environment, which beats the file.
#[derive(Clone, Default)]
pub(super) struct Settings {
    pub(super) config_file: Option<PathBuf>,
    pub(super) site: Option<String>,
    pub(super) listen: Option<String>,
    pub(super) state_dir: Option<PathBuf>,
    pub(super) base_path: Option<crate::config::BasePath>,
    pub(super) demo: bool,
    pub(super) render: bool,
    /// `init` writes the file, so there is none to read.
    pub(super) without_file: bool,
}

/// A site with its place in the state folder.
pub(super) struct Opened {
    pub(super) config: Arc<Config>,
    pub(super) site: Site,
    pub(super) folder: PathBuf,
    pub(super) store: Store,
}

impl Settings {
    /// The configuration file that was named, or else one in a usual place.
    pub(super) fn file(&self) -> Option<PathBuf> {
        let in_site = self
            .site
            .iter()
            .map(|site| Path::new(site).join(USUAL_FILE));
        let mut usual = [PathBuf::from(USUAL_FILE)].into_iter().chain(in_site);
        self.config_file
            .clone()
            .or_else(|| usual.find(|file| !self.demo && file.is_file()))
    }

    pub(super) fn load(&self) -> anyhow::Result<Config> {
        let environment = Config::environment();
        // Path patterns depend on it, so it has to be known while the configuration is read.
        let base_path = self
            .base_path
            .iter()
            .map(|path| ("SITETOOLS_SITE__BASE_PATH".into(), path.as_str().into()));
        let environment = environment.chain(base_path);
        let mut config = match &self.config_file {
            _ if self.without_file => Config::load(None, environment)?,
            None if self.demo => {
                Config::from_text("the demo's configuration", demo::CONFIG, environment)?
            }
            _ => Config::load(self.file().as_deref(), environment)?,
        };
        config.site.source = self.site.clone().or(config.site.source);
        config.crawl.render |= self.render;
        config.server.listen = self.listen.clone().unwrap_or(config.server.listen);
        config.server.state_dir = self.state_dir.clone().unwrap_or(config.server.state_dir);
        Ok(config)
    }

    /// The site, and the name that its state is kept under.
    pub(super) fn identify(&self, config: &Config) -> anyhow::Result<(Site, String)> {
        let site = if self.demo {
            Site::from_service(demo::router(config.site.base_path.as_str()), config)
        } else {
            Site::open(config)?
        };
        let identity = match (site.folder(), &config.site.source) {
            (Some(folder), _) => folder.display().to_string(),
            (None, Some(origin)) if !self.demo => {
                url::Url::parse(origin)?.origin().ascii_serialization()
            }
            _ => "demo".into(),
        };
        Ok((site, identity))
    }

    pub(super) fn open(&self, config: Config) -> anyhow::Result<Opened> {
        let (site, identity) = self.identify(&config)?;
        let folder = index::create_site_folder(&config, &identity)?;
        let config = Arc::new(config);
        Ok(Opened {
            store: Store::new(folder.clone(), config.clone()),
            config,
            site,
            folder,
        })
    }
}

impl Opened {
    /// The index from an earlier run. A damaged one is as good as none, since a crawl replaces it.
    pub(super) async fn stored_index(&self) -> anyhow::Result<Option<index::Index>> {
        let store = self.store.clone();
        match tokio::task::spawn_blocking(move || store.open_unless(None)).await? {
            Err(error @ index::IndexError::NewerFormat(_)) => Err(error.into()),
            opened => Ok(opened
                .inspect_err(|error| tracing::warn!("the stored index is not used: {error}"))
                .unwrap_or(None)),
        }
    }
}
