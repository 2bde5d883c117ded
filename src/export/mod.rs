//! The static build: a copy of a site whose tools run wholly in the browser.

mod data;
mod hosts;
mod output;
mod script;
mod source;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use percent_encoding::percent_decode_str;
use serde::Serialize;
use serde_json::{Value, json};

use crate::address;
use crate::config::Config;
use crate::index::entry::PageRecord;
use crate::index::{Index, IndexError};
use crate::publish::discovery::{self, Discovery, markdown_path};
use crate::site::Site;
use crate::tools::{Kind, Tool, definitions};
use data::Data;
use hosts::{HEADERS_FILE, HeadersFile, Settings, VERCEL_FILE, VercelFile};
pub(crate) use output::Output;
use output::{in_folder, write_file};
use script::Scripts;
pub(crate) use source::Source;

/// A host's settings, by the name of their file.
type HostFile = (&'static str, Box<dyn Settings>);

const OUR_FOLDER: &str = "_sitetools/";
const SERVER_FEATURES: [&str; 4] = [
    "MCP and POST /_sitetools/tools/NAME",
    "Markdown by `Accept: text/markdown` (the .md addresses work)",
    "the call log, metrics and rate limits",
    "following the site's changes (build again instead)",
];

#[derive(Debug, thiserror::Error)]
pub(crate) enum ExportError {
    /// The command was given something that it cannot work with.
    #[error("{0}")]
    Refused(String),
    #[error("cannot read {}: {cause}; check its permissions", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("cannot write {}: {cause}; check the permissions and the free space there", path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error(transparent)]
    Index(#[from] IndexError),
}

impl ExportError {
    fn reading(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Read {
            path: path.into(),
            cause,
        }
    }

    fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Write {
            path: path.into(),
            cause,
        }
    }
}

#[derive(Debug, Default, Serialize)]
pub(crate) struct Report {
    pub(crate) files: usize,
    /// Files of the site that were not copied, each with the reason.
    pub(crate) left_out: Vec<String>,
    pub(crate) warnings: Vec<String>,
    pub(crate) needs_server: Vec<String>,
}

/// A crawled site, ready to be written out.
pub(crate) struct Export<'a> {
    pub(crate) config: &'a Config,
    pub(crate) site: &'a Site,
    pub(crate) source: &'a Source,
    pub(crate) index: &'a Index,
    /// `tools.json` as a server would give it.
    pub(crate) manifest: Value,
}

impl Export<'_> {
    /// Blocks.
    pub(crate) fn write(mut self, output: Output) -> Result<Report, ExportError> {
        let (staged, tools) = (
            output.staged(),
            definitions(self.config, self.index.catalog()),
        );
        let our_folder = staged.join(OUR_FOLDER);
        let mut report = Report {
            left_out: self.source.left_out.clone(),
            ..Report::default()
        };
        let mut scripts = Scripts::new(self.config);
        let mut settings = self.host_settings(&mut report)?;
        for (_, settings) in &mut settings {
            scripts
                .header_policies
                .extend(settings.policies().into_iter().map(|policy| policy.clone()));
        }
        self.copy(&staged, &scripts, &mut report)?;

        let mut data = Data::new(self.index, self.config, &our_folder)?;
        data::each_page(self.index, |record| {
            self.write_twins(&staged, &record, &mut report);
            data.add(&record)
        })?;
        let pages = self
            .site
            .pages()
            .transpose()
            .map_err(ExportError::reading(&self.source.root))?;
        self.manifest["files"] = data.finish(&pages.unwrap_or_default(), &tools)?;
        self.manifest["files"]["stemmers"] =
            json!(scripts.write(&our_folder, &self.index.catalog().languages)?);
        write_file(
            &our_folder.join("tools.json"),
            self.manifest.to_string().as_bytes(),
        )?;

        let rules = hosts::rules(self.config, &self.write_discovery(&staged, &tools)?);
        for (name, mut settings) in settings {
            for policy in settings.policies() {
                match scripts.tag().admit_in_header(policy) {
                    Ok(amended) => *policy = amended.unwrap_or_else(|| policy.clone()),
                    Err(reason) => report
                        .warnings
                        .push(format!("{name}: the script cannot run where {reason}")),
                }
            }
            report.warnings.extend(
                settings
                    .obstacles()
                    .iter()
                    .map(|obstacle| format!("{name}: {obstacle}")),
            );
            settings.merge(&rules);
            write_file(&staged.join(name), settings.to_text().as_bytes())?;
        }
        // Without this, GitHub Pages leaves out `_sitetools` and `.well-known`.
        write_new(&staged.join(".nojekyll"), "")?;

        if self.index.catalog().pages == 0 {
            report
                .warnings
                .push("no page was indexed, so search and read_page will find nothing".into());
        }
        if staged.join("ngsw.json").exists() {
            let problem = "ngsw.json has hashes of the pages without the script";
            report.warnings.push(format!(
                "{problem}; run ngsw-config on the output, or the service worker rejects them"
            ));
        }
        report.needs_server = self.needs_server(&tools);
        report.files = output.publish()?;
        Ok(report)
    }

    fn host_settings(&self, report: &mut Report) -> Result<Vec<HostFile>, ExportError> {
        let read = |name: &str| -> Result<Option<String>, ExportError> {
            if !self.source.files.iter().any(|file| file == Path::new(name)) {
                return Ok(None);
            }
            let path = self.source.root.join(name);
            let bytes = fs::read(&path).map_err(ExportError::reading(&path))?;
            match encoding_rs::UTF_8.decode(&bytes) {
                (text, _, false) => Ok(Some(text.into_owned())),
                _ => Err(ExportError::Refused(format!(
                    "{} is not UTF-8; save it as UTF-8",
                    path.display()
                ))),
            }
        };
        let headers = HeadersFile::parse(&read(HEADERS_FILE)?.unwrap_or_default());
        let vercel = VercelFile::parse(read(VERCEL_FILE)?.as_deref().unwrap_or("{}")).map_err(
            |problem| {
                ExportError::Refused(format!(
                    "cannot add to {}: {problem}",
                    self.source.root.join(VERCEL_FILE).display()
                ))
            },
        )?;
        let mut settings: Vec<(_, Box<dyn Settings>)> = vec![(HEADERS_FILE, Box::new(headers))];
        if vercel.has_routes() {
            report.warnings.push(format!(
                "{VERCEL_FILE} has \"routes\", so it gets no headers; copy those of {HEADERS_FILE}"
            ));
        } else {
            settings.push((VERCEL_FILE, Box::new(vercel)));
        }
        Ok(settings)
    }

    fn copy(
        &self,
        staged: &Path,
        scripts: &Scripts<'_>,
        report: &mut Report,
    ) -> Result<(), ExportError> {
        let mut without_script: BTreeMap<&str, Vec<&Path>> = BTreeMap::new();
        for file in &self.source.files {
            let (from, to) = (self.source.root.join(file), staged.join(file));
            if source::is_page(file) {
                let (page, problem) =
                    scripts.inject(fs::read(&from).map_err(ExportError::reading(&from))?.into());
                problem
                    .into_iter()
                    .for_each(|problem| without_script.entry(problem).or_default().push(file));
                write_file(&to, &page)?;
            } else {
                let mut content = fs::File::open(&from).map_err(ExportError::reading(&from))?;
                in_folder(&to, || io::copy(&mut content, &mut fs::File::create(&to)?))?;
            }
        }
        for (problem, files) in without_script {
            let others = if files.len() > 1 {
                format!(" (and {} more)", files.len() - 1)
            } else {
                String::new()
            };
            report.warnings.push(format!(
                "{}{others} gets no script, because {problem}",
                files[0].display()
            ));
        }
        Ok(())
    }

    /// `/a/` is at `/a/index.md` and `/a.html` at `/a.html.md`. Both are at `/a.md` too, as links often say `/a`.
    fn write_twins(&self, staged: &Path, record: &PageRecord, report: &mut Report) {
        let addresses = [
            markdown_path(&record.path),
            format!("{}.md", address::stem(&record.path)),
        ];
        let routes = addresses
            .iter()
            .filter_map(|address| self.config.site.base_path.strip(address));
        for route in routes.filter(|_| record.path.query().is_none()) {
            let file = percent_decode_str(route).decode_utf8_lossy();
            // A name may be too long with `.md` added, which should cost only the twin.
            if file
                .split('/')
                .all(|name| !name.starts_with('.') || name == ".well-known")
                && let Err(error) = write_new(&staged.join(&*file), &record.page.to_document())
            {
                report.warnings.push(error.to_string());
            }
        }
    }

    /// Gives the files whose media type a host cannot tell by their name.
    fn write_discovery(
        &self,
        staged: &Path,
        tools: &[Tool],
    ) -> Result<Vec<(String, &'static str)>, ExportError> {
        let origin = self
            .config
            .site
            .public_url
            .as_ref()
            .map(|url| url.origin().ascii_serialization());
        let origin = origin.as_deref().unwrap_or_default();
        let discovery = Discovery {
            config: self.config,
            index: self.index,
            tools,
            origin,
            has_server: false,
        };
        let mut typed = Vec::new();
        for route in discovery::FILES {
            let Some(file) = discovery.file(route)? else {
                continue;
            };
            if write_new(&staged.join(route), &file.body)? && Path::new(route).extension().is_none()
            {
                typed.push((route.into(), file.content_type));
            }
        }
        Ok(typed)
    }

    fn needs_server(&self, tools: &[Tool]) -> Vec<String> {
        let sending = tools.iter().filter_map(|tool| {
            let Kind::Owner(position) = tool.kind else {
                return None;
            };
            let action = json!(self.config.owner_tools[position].action);
            let method = action["method"]
                .as_str()
                .filter(|method| *method != "GET")?;
            Some(format!(
                "{}, unless your host answers {method} {}",
                tool.name,
                action["path"].as_str()?
            ))
        });
        SERVER_FEATURES
            .into_iter()
            .map(String::from)
            .chain(sending)
            .collect()
    }
}

/// The site's own file wins. Says whether there was none.
fn write_new(path: &Path, text: &str) -> Result<bool, ExportError> {
    if path.exists() {
        Ok(false)
    } else {
        write_file(path, text.as_bytes()).map(|()| true)
    }
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
