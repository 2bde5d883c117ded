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

use crate::address::{self, SitePath};
use crate::config::Config;
use crate::index::entry::PageRecord;
use crate::index::{Index, IndexError, keys};
use crate::publish::discovery::{self, Discovery, markdown_path};
use crate::site::Site;
use crate::tools::{Kind, Tool, definitions, prepared};
use data::Data;
pub(crate) use data::Documents;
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
    pub(crate) documents: Documents,
    /// `tools.json` as a server would give it.
    pub(crate) manifest: Value,
}

impl Export<'_> {
    /// Writes the whole build. It blocks.
    pub(crate) fn write(mut self, output: Output) -> Result<Report, ExportError> {
        let staged = output.staged();
        let mut defined = definitions(self.config, Some(self.index));
        for tool in &mut defined {
            prepared::move_to_tab(tool, self.config);
        }
        let (tools, server_tools): (Vec<Tool>, Vec<Tool>) = defined
            .into_iter()
            .partition(|tool| prepared::works_without_server(tool, self.config));
        let mut report = Report {
            left_out: self.source.left_out.clone(),
            needs_server: self.needs_server(&tools, &server_tools),
            ..Report::default()
        };

        let mut scripts = Scripts::new(self.config);
        let mut host_files = self.host_settings(&mut report)?;
        for (_, settings) in &mut host_files {
            scripts.header_policies.extend(settings.policies());
        }
        self.copy(&staged, &scripts, &mut report)?;
        self.write_tools(&staged, &tools, &scripts, &mut report)?;

        let rules = hosts::rules(self.config, &self.write_discovery(&staged, &tools)?);
        for (name, mut settings) in host_files {
            let mut warnings = settings.excesses();
            warnings.extend(settings.admit_script(&|| scripts.tag()));
            warnings.extend(settings.obstacles());
            warnings.extend(settings.merge(&rules));
            for warning in warnings {
                report.warnings.push(format!("{name}: {warning}"));
            }
            write_file(&staged.join(name), settings.to_text().as_bytes())?;
        }
        // Without this, GitHub Pages leaves out `_sitetools` and `.well-known`.
        write_new(&staged.join(".nojekyll"), "")?;

        if self.index.catalog().pages == 0 {
            let warning = "no page was indexed, so search and read_page will find nothing";
            report.warnings.push(warning.into());
        }
        if staged.join("ngsw.json").exists() {
            let warning = "ngsw.json has hashes of the pages without the script; \
                           run ngsw-config on the output, or the service worker rejects them";
            report.warnings.push(warning.into());
        }
        report.files = output.publish()?;
        Ok(report)
    }

    /// Writes `tools.json`, the scripts and data that the tools need, and each page's Markdown.
    fn write_tools(
        &mut self,
        staged: &Path,
        tools: &[Tool],
        scripts: &Scripts<'_>,
        report: &mut Report,
    ) -> Result<(), ExportError> {
        let our_folder = staged.join(OUR_FOLDER);
        let mut data = Data::new(self.index, self.config, &our_folder);
        for document in self.documents.take_with(keys::PAGE) {
            self.write_markdown(staged, &data.add_page(document)?, report)?;
        }
        data.add_items(&mut self.documents)?;
        let pages = self
            .site
            .pages()
            .transpose()
            .map_err(ExportError::reading(&self.source.root))?;
        let paths: Vec<SitePath> = pages.into_iter().flatten().map(|file| file.path).collect();
        let mut files = data.finish(&paths, tools)?;
        files["stemmers"] = json!(scripts.write(&our_folder, &self.index.catalog().languages)?);
        self.manifest["tools"] = tools.iter().map(Tool::to_json).collect();
        self.manifest["files"] = files;
        write_file(
            &our_folder.join("tools.json"),
            self.manifest.to_string().as_bytes(),
        )
    }

    fn host_settings(&self, report: &mut Report) -> Result<Vec<HostFile>, ExportError> {
        let read = |name: &str| -> Result<Option<String>, ExportError> {
            if !self.source.files.iter().any(|file| file == Path::new(name)) {
                return Ok(None);
            }
            let path = self.source.root.join(name);
            let bytes = fs::read(&path).map_err(ExportError::reading(&path))?;
            let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
            if is_malformed {
                let problem = format!("{} is not UTF-8; save it as UTF-8", path.display());
                return Err(ExportError::Refused(problem));
            }
            Ok(Some(text.into_owned()))
        };
        let headers = HeadersFile::parse(
            &read(HEADERS_FILE)?.unwrap_or_default(),
            hosts::cloudflare::may_be_the_host(),
        );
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
            let from = self.source.root.join(file);
            let to = staged.join(file);
            if source::is_page(file) {
                let (page, problem) =
                    scripts.inject(fs::read(&from).map_err(ExportError::reading(&from))?.into());
                if let Some(problem) = problem {
                    without_script.entry(problem).or_default().push(file);
                }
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

    /// `/a/` is at `/a/index.md` and `/a.html` at `/a.html.md`. Both are at `/a.md` too, as links
    /// often say `/a`.
    fn write_markdown(
        &self,
        staged: &Path,
        record: &PageRecord,
        report: &mut Report,
    ) -> Result<(), ExportError> {
        // No file can stand for an address with a query.
        if record.path.query().is_some() {
            return Ok(());
        }
        let mut addresses = vec![markdown_path(&record.path)];
        if !self.has_more_usual_spelling(&record.path)? {
            addresses.push(format!("{}.md", address::stem(&record.path)));
        }
        let routes = addresses
            .iter()
            .filter_map(|address| self.config.site.base_path.strip(address));
        for route in routes {
            let file = percent_decode_str(route).decode_utf8_lossy();
            let is_hidden = file
                .split('/')
                .any(|name| name.starts_with('.') && name != ".well-known");
            if is_hidden {
                continue;
            }
            // Only warn of a failure, since a name may be too long once `.md` is added.
            if let Err(error) = write_new(&staged.join(&*file), &record.page.to_document()) {
                report.warnings.push(error.to_string());
            }
        }
        Ok(())
    }

    /// Whether the site has another page that `path` without its ending means, as `/a.html` is
    /// beside `/a.htm`.
    fn has_more_usual_spelling(&self, path: &SitePath) -> Result<bool, ExportError> {
        let spellings = address::spellings(path);
        for spelling in spellings.iter().take_while(|spelling| *spelling != path) {
            if self.index.record(spelling)?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Writes the discovery files, and gives those whose media type a host cannot tell by name.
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
            own_origin: origin,
            has_markdown: true,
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

    /// What a static host cannot do. `server_tools` are those that the build leaves out.
    fn needs_server(&self, tools: &[Tool], server_tools: &[Tool]) -> Vec<String> {
        let mut missing: Vec<String> = SERVER_FEATURES.map(String::from).into();
        for tool in server_tools {
            missing.push(match tool.kind {
                Kind::Owner(_) => format!(
                    "{}, since a build would publish its fetch.headers; if they are no secret, \
                     remove public = true",
                    tool.name
                ),
                Kind::BuiltIn(_) | Kind::Form | Kind::App(_) => tool.name.clone(),
            });
        }
        for tool in tools {
            let Kind::Owner(position) = tool.kind else {
                continue;
            };
            let action = json!(self.config.owner_tools[position].action);
            if let Some(method) = action["method"].as_str()
                && let Some(path) = action["path"].as_str()
                && method != "GET"
            {
                missing.push(format!(
                    "{}, unless your host answers {method} {path}",
                    tool.name
                ));
            }
        }
        missing
    }
}

/// Writes a file unless the site has its own of that name, and says whether it did.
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
