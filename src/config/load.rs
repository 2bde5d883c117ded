//! Reading the configuration from a file and the environment.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use miette::{Diagnostic, NamedSource, SourceSpan};

use super::Config;

const ENVIRONMENT_PREFIX: &str = "SITETOOLS_";

#[derive(Debug, thiserror::Error, Diagnostic)]
pub(crate) enum ConfigError {
    #[error("cannot read the configuration {}: {cause}", path.display())]
    #[diagnostic(help("check the path, or leave it out to run with the defaults"))]
    Unreadable {
        path: PathBuf,
        cause: std::io::Error,
    },
    #[error("{}, line {line}: {message}", file.name())]
    Invalid {
        message: String,
        line: usize,
        #[source_code]
        file: Arc<NamedSource<String>>,
        #[label]
        span: SourceSpan,
        #[help]
        help: Option<String>,
    },
    #[error("the environment variable {name} is wrong: {message}")]
    Environment { name: String, message: String },
    #[error("{0}")]
    Conflict(String),
}

impl Config {
    /// Reads `file`, if any, and lets `SITETOOLS_TABLE__KEY` variables override it. Relative
    /// paths in the file start at its folder.
    pub(crate) fn load(
        file: Option<&Path>,
        environment: impl Iterator<Item = (String, String)>,
    ) -> Result<Self, ConfigError> {
        let Some(path) = file else {
            return Self::from_text("", "", environment);
        };
        let bytes = std::fs::read(path).map_err(|cause| ConfigError::Unreadable {
            path: path.into(),
            cause,
        })?;
        let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
        let name = path.display().to_string();
        if malformed {
            let at = text.find(char::REPLACEMENT_CHARACTER).unwrap_or_default();
            return Err(invalid(
                &name,
                &text,
                "the file is not UTF-8; save it as UTF-8",
                at..at,
            ));
        }
        let mut table = checked_table(&name, &text)?;
        anchor_paths(&mut table, path.parent().unwrap_or(Path::new("")));
        let mut config = Self::from_table(table, environment)?;
        config.server.config_file = Some(path.into());
        Ok(config)
    }

    /// This process's variables. One that is not Unicode cannot be a setting.
    pub(crate) fn environment() -> impl Iterator<Item = (String, String)> {
        std::env::vars_os()
            .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)))
    }

    /// Reads TOML `text`, which errors call `name`.
    pub(crate) fn from_text(
        name: &str,
        text: &str,
        environment: impl Iterator<Item = (String, String)>,
    ) -> Result<Self, ConfigError> {
        Self::from_table(checked_table(name, text)?, environment)
    }

    fn from_table(
        mut table: toml::Table,
        environment: impl Iterator<Item = (String, String)>,
    ) -> Result<Self, ConfigError> {
        for (name, value) in environment {
            let Some(key) = name.strip_prefix(ENVIRONMENT_PREFIX).map(str::to_lowercase) else {
                continue;
            };
            if key.contains("__") {
                table = with_setting(&table, &key, &value)
                    .map_err(|message| ConfigError::Environment { name, message })?;
            } else if let meant = key.replacen('_', "__", 1)
                && with_setting(&table, &meant, &value).is_ok()
            {
                let message = format!("write it as {ENVIRONMENT_PREFIX}{}", meant.to_uppercase());
                return Err(ConfigError::Environment { name, message });
            }
        }
        if let Some(index) = table.get_mut("index").and_then(toml::Value::as_table_mut)
            && index.contains_key("url")
        {
            index.entry("read_only").or_insert(true.into());
        }
        let settings = index_settings(&table);
        let mut config: Self = table
            .try_into()
            .map_err(|error| ConfigError::Conflict(error.message().into()))?;
        config.index_settings = settings;
        config.check_tool_names().map_err(ConfigError::Conflict)?;
        config.rebase_patterns();
        Ok(config)
    }

    fn rebase_patterns(&mut self) {
        let base = self.site.base_path.clone();
        [&mut self.site.exclude, &mut self.site.session_paths]
            .into_iter()
            .chain(
                self.collections
                    .iter_mut()
                    .map(|collection| &mut collection.when),
            )
            .chain(self.forms.iter_mut().map(|form| &mut form.when))
            .chain(self.owner_tools.iter_mut().map(|tool| &mut tool.when))
            .chain(
                self.tools
                    .overrides
                    .values_mut()
                    .filter_map(|change| change.when.as_mut()),
            )
            .for_each(|patterns| patterns.rebase(&base));
    }
}

/// Checks the text as a whole configuration first, because only the text knows its lines.
fn checked_table(name: &str, text: &str) -> Result<toml::Table, ConfigError> {
    toml::from_str::<Config>(text)
        .and_then(|_| text.parse())
        .map_err(|error| {
            invalid(
                name,
                text,
                error.message(),
                error.span().unwrap_or_default(),
            )
        })
}

fn invalid(name: &str, text: &str, message: &str, span: std::ops::Range<usize>) -> ConfigError {
    let line = text
        .get(..span.start)
        .unwrap_or_default()
        .matches('\n')
        .count()
        + 1;
    let written = text.lines().nth(line - 1).unwrap_or_default();
    let pasted = match written.contains('\u{a0}') {
        true => Some("this line has a no-break space; type an ordinary one instead"),
        false => written
            .starts_with("```")
            .then_some("remove the lines of backticks that came with the text"),
    };
    ConfigError::Invalid {
        help: nearest_key(message)
            .map(|key| format!("did you mean `{key}`?"))
            .or(pasted.map(String::from)),
        message: in_plain_words(message),
        line,
        file: Arc::new(NamedSource::new(name, without_secrets(text))),
        span: span.into(),
    }
}

/// An error shows the lines around it. Each byte keeps its place.
fn without_secrets(text: &str) -> String {
    let secret = regex::Regex::new(r"(?i)(password\s*=)([^\r\n]*)|(://[^\s:]*:)(\S*@)")
        .expect("a valid pattern");
    let hide = |found: &regex::Captures<'_>| {
        let (_, [label, value]) = found.extract();
        format!("{label}{}", "*".repeat(value.len()))
    };
    secret.replace_all(text, hide).into_owned()
}

fn in_plain_words(message: &str) -> String {
    let words = [
        ("unknown field", "unknown key"),
        ("expected usize", "expected a whole number, with no unit"),
        ("expected u32", "expected a whole number"),
        ("a nonzero usize", "a whole number above 0"),
        ("expected a sequence", "expected a list in [brackets]"),
    ];
    words
        .into_iter()
        .fold(message.into(), |message, (theirs, ours)| {
            message.replace(theirs, ours)
        })
}

/// Picks from serde's "unknown field `x`, expected one of `a`, `b`".
fn nearest_key(message: &str) -> Option<&str> {
    let mut quoted = message
        .strip_prefix("unknown ")?
        .split('`')
        .skip(1)
        .step_by(2);
    let written = quoted.next()?.to_lowercase();
    quoted
        .map(|key| (strsim::jaro_winkler(key, &written), key))
        .filter(|(likeness, _)| *likeness > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, key)| key)
}

fn index_settings(table: &toml::Table) -> String {
    let keys = ["site.base_path", "site.exclude", "content", "collection"];
    let written = keys.into_iter().filter_map(|key| {
        let (section, leaf) = key.split_once('.').unwrap_or((key, ""));
        let value = if leaf.is_empty() {
            table.get(section)
        } else {
            table.get(section)?.get(leaf)
        };
        Some(format!("{key}={};", serde_json::to_string(value?).ok()?))
    });
    written.collect()
}

fn anchor_paths(table: &mut toml::Table, folder: &Path) {
    for (section, key) in [("site", "source"), ("server", "state_dir")] {
        if let Some(toml::Value::String(path)) = table
            .get_mut(section)
            .and_then(|section| section.get_mut(key))
            && !path.contains("://")
        {
            *path = folder.join(&*path).display().to_string();
        }
    }
}

/// A variable has no type, so its value is tried as text, as TOML, and as a comma-separated list.
fn with_setting(table: &toml::Table, key: &str, value: &str) -> Result<toml::Table, String> {
    let list: Vec<&str> = value
        .split(',')
        .map(str::trim)
        .filter(|entry| !entry.is_empty())
        .collect();
    let readings = [
        Some(toml::Value::from(value)),
        value.parse().ok(),
        Some(list.into()),
    ];
    let mut problem = None::<String>;
    for reading in readings.into_iter().flatten() {
        let mut changed = table.clone();
        let (sections, leaf) = key.rsplit_once("__").unwrap_or_default();
        let mut section = &mut changed;
        for name in sections.split("__") {
            let entry = section
                .entry(name)
                .or_insert_with(|| toml::Table::new().into());
            section = entry
                .as_table_mut()
                .ok_or_else(|| format!("{name} is not a table of settings"))?;
        }
        section.insert(leaf.into(), reading);
        match changed.clone().try_into::<Config>() {
            Ok(_) => return Ok(changed),
            Err(error) => drop(problem.get_or_insert_with(|| in_plain_words(error.message()))),
        }
    }
    Err(problem.unwrap_or_default())
}

#[cfg(test)]
impl Config {
    pub(crate) fn parse(text: &str) -> Self {
        Self::from_text("test", text, std::iter::empty()).unwrap()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn problem(text: &str) -> String {
        let error = Config::from_text("sitetools.toml", text, std::iter::empty()).unwrap_err();
        format!(
            "{error} {}",
            error
                .help()
                .map(|help| help.to_string())
                .unwrap_or_default()
        )
    }

    #[test]
    fn a_mistyped_key_names_its_line_and_the_right_key() {
        let message = problem("version = 1\n[site]\nexlude = []\n");
        assert!(
            message.contains("line 3") && message.contains("did you mean `exclude`"),
            "{message}"
        );
    }

    #[test]
    fn wrong_values_say_how_to_write_them() {
        let tool = "[[tool]]\nname = 'a'\ndescription = 'b'\n";
        for (text, expected) in [
            ("version = 2".to_owned(), "upgrade sitetools"),
            ("[crawl]\nrefresh = 'often'".into(), "\"1h\""),
            ("[limits]\npage_bytes = '10 MiB'".into(), "a whole number"),
            ("[site]\nexclude = '/admin'".into(), "a list in [brackets]"),
            ("[site]\nexclude = ['admin']".into(), "must start with /"),
            ("[site]\npublic_url = 'jobs.example'".into(), "full address"),
            ("[content]\nkeep = ['main >']".into(), "not a CSS selector"),
            (
                "[tools.override.search]\nenabled = false".into(),
                "names no tool",
            ),
            (
                "[tools.override.read_page]\nname = 'search_site'".into(),
                "two tools are named search_site",
            ),
            (
                format!("{tool}navigate = '//evil.example'"),
                "not a path on this site",
            ),
            (format!("{tool}navigate = '/a/{{id}}'"), "{id}"),
            (tool.into(), "exactly one of"),
            ("[[collection]]\nname = 'courses'".into(), "needs types"),
        ] {
            assert!(
                problem(&text).contains(expected),
                "{text}: {}",
                problem(&text)
            );
        }
    }

    #[test]
    fn the_environment_beats_the_file() {
        let environment = [
            ("SITETOOLS_SERVER__LISTEN", "0.0.0.0:80"),
            ("SITETOOLS_SERVER__MCP", "false"),
            ("SITETOOLS_SITE__NAME", "2048"),
            ("SITETOOLS_SITE__EXCLUDE", "/a/**, /b"),
        ];
        let variables = environment
            .map(|(name, value)| (name.to_owned(), value.to_owned()))
            .into_iter();
        let config = Config::from_text("", "[server]\nlisten = '127.0.0.1:1'", variables).unwrap();
        assert_eq!(
            (config.server.listen.as_str(), config.server.mcp),
            ("0.0.0.0:80", false)
        );
        assert_eq!(config.site.name.as_deref(), Some("2048"));
        assert!(config.site.exclude.matches("/b"));

        let mistyped = [("SITETOOLS_SERVER__LISTN".to_owned(), "x".to_owned())].into_iter();
        assert!(
            Config::from_text("", "", mistyped)
                .unwrap_err()
                .to_string()
                .contains("SITETOOLS_SERVER__LISTN")
        );
        let read = |name: &str| {
            Config::from_text("", "", [(name.to_owned(), "/a".to_owned())].into_iter())
        };
        assert!(
            read("SITETOOLS_SITE_EXCLUDE")
                .unwrap_err()
                .to_string()
                .contains("SITETOOLS_SITE__EXCLUDE")
        );
        assert!(read("SITETOOLS_SERVICE_HOST").is_ok() && read("SITETOOLS_LOG").is_ok());
    }

    #[test]
    fn an_error_shows_no_password() {
        for text in [
            "[index]\npassword = 'hünter2'\nusernme = 'a'",
            "[index]\nurl = 'http://bob:hün/ter2@search:9200'",
        ] {
            let error = Config::from_text("sitetools.toml", text, std::iter::empty()).unwrap_err();
            assert!(!format!("{error:?}").contains("ter2"), "{error:?}");
            let ConfigError::Invalid { file, .. } = error else {
                panic!("{error}")
            };
            assert!(
                file.inner().len() == text.len() && !file.inner().contains("ter2"),
                "{}",
                file.inner()
            );
        }
    }

    #[test]
    fn a_built_in_collection_is_extended_field_by_field() {
        let config =
            Config::parse("[[collection]]\nname = 'jobs'\nfields.salary = { selector = '.pay' }");
        let salary = config.collections[0]
            .fields
            .iter()
            .find(|field| field.name == "salary")
            .unwrap();
        assert!(salary.periodic && salary.selector.is_some() && !salary.from.is_empty());
        assert_eq!(salary.filters()[0].0, "min_salary");
    }

    #[test]
    fn patterns_work_with_and_without_the_base_path() {
        let config = Config::parse("[site]\nbase_path = 'docs'\nexclude = ['/a/**', '/docs/b']");
        assert!(config.site.exclude.covers("/docs/a/x") && config.site.exclude.covers("/docs/b"));
    }
}
