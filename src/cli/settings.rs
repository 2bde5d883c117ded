//! From flags, environment and file to a configuration, and from there to the site and its state.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::config::{BasePath, Config};
use crate::demo::Demo;
use crate::index;
use crate::ingest::Subject;
use crate::server::Beside;
use crate::site::Site;

pub(super) const USUAL_FILE: &str = "sitetools.toml";

/// What the command line says. It beats the environment, which beats the file.
#[derive(Clone, Default)]
pub(super) struct Settings {
    pub(super) config_file: Option<PathBuf>,
    pub(super) site: Option<String>,
    pub(super) listen: Option<String>,
    pub(super) state_dir: Option<PathBuf>,
    pub(super) base_path: Option<BasePath>,
    pub(super) demo: Option<Demo>,
    pub(super) render: bool,
    pub(super) beside: bool,
    /// `init` writes the file, so there is none to read.
    pub(super) without_file: bool,
}

impl Settings {
    /// The configuration file that was named, or else one in a usual place.
    pub(super) fn file(&self) -> Option<PathBuf> {
        if self.config_file.is_some() || self.demo.is_some() {
            return self.config_file.clone();
        }
        let here = PathBuf::from(USUAL_FILE);
        if here.is_file() {
            return Some(here);
        }
        let in_site = Path::new(self.site.as_ref()?).join(USUAL_FILE);
        in_site.is_file().then_some(in_site)
    }

    pub(super) fn load(&self) -> anyhow::Result<Config> {
        let mut environment: Vec<_> = Config::environment().collect();
        // Pass the base path as a variable: path patterns need it while the configuration is read.
        if let Some(path) = &self.base_path {
            environment.push(("SITETOOLS_SITE__BASE_PATH".into(), path.as_str().into()));
        }
        let environment = environment.into_iter();
        let mut config = if self.without_file {
            Config::load(None, environment)?
        } else if let Some(demo) = self.demo
            && self.config_file.is_none()
        {
            Config::from_text("the demo's configuration", demo.config(), environment)?
        } else {
            Config::load(self.file().as_deref(), environment)?
        };
        if let Some(site) = &self.site {
            config.site.source = Some(site.clone());
        }
        if self.render {
            config.crawl.render = true;
        }
        if self.beside {
            config.server.beside = true;
        }
        if let Some(listen) = &self.listen {
            config.server.listen = listen.clone();
        }
        if let Some(state_dir) = &self.state_dir {
            config.server.state_dir = state_dir.clone();
        }
        let lacks_an_address = config.site.source.is_some() && Beside::of(&config).is_none();
        if config.server.beside && lacks_an_address {
            anyhow::bail!(
                "to run beside a site, sitetools must know where visitors see it; give the site \
                 as an http(s):// address, or set site.public_url"
            );
        }
        Ok(config)
    }

    /// The site, and the name that its state is kept under.
    pub(super) fn identify(&self, config: &Config) -> anyhow::Result<(Site, String)> {
        if let Some(demo) = self.demo {
            let router = demo.router(config.site.base_path.as_str());
            return Ok((Site::from_service(router, config), demo.name().into()));
        }
        let site = Site::open(config)?;
        let identity = match site.folder() {
            Some(folder) => folder.display().to_string(),
            None => {
                let origin = config.site.source.as_deref().unwrap_or_default();
                url::Url::parse(origin)?.origin().ascii_serialization()
            }
        };
        Ok((site, identity))
    }

    pub(super) fn open(&self, config: Config) -> anyhow::Result<Subject> {
        let (site, identity) = self.identify(&config)?;
        let folder = index::create_site_folder(&config, &identity)?;
        Ok(Subject::new(Arc::new(config), site, folder))
    }
}

/// The index from an earlier run. A damaged one is as good as none, since it is made anew.
pub(super) async fn stored_index(subject: &Subject) -> anyhow::Result<Option<index::Index>> {
    let subject = subject.clone();
    match tokio::task::spawn_blocking(move || subject.stored_index(None)).await? {
        Err(error @ index::IndexError::NewerFormat(_)) => Err(error.into()),
        Err(error) => {
            tracing::warn!("the stored index is not used: {error}");
            Ok(None)
        }
        Ok(stored) => Ok(stored),
    }
}
