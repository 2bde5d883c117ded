//! Reading the configuration from a file and the environment.

use std::path::Path;

use serde::de::IgnoredAny;

use super::{Config, ConfigError, environment};

/// Keep this list as it is: stored indexes are compared by the text that it gives.
const INDEX_SETTINGS: [&str; 4] = ["site.base_path", "site.exclude", "content", "collection"];
const READING_SETTINGS: [&str; 3] = ["site.base_path", "content", "collection"];

impl Config {
    /// Reads `file`, if any, and lets `SITETOOLS_TABLE__KEY` variables override it. Relative
    /// paths in the file start at its folder.
    pub(crate) fn load(
        file: Option<&Path>,
        variables: impl Iterator<Item = (String, String)>,
    ) -> Result<Self, ConfigError> {
        let Some(path) = file else {
            return Self::from_text("", "", variables);
        };
        let bytes = std::fs::read(path).map_err(|cause| ConfigError::Unreadable {
            path: path.into(),
            cause,
        })?;
        let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
        let name = path.display().to_string();
        if malformed {
            let at = text.find(char::REPLACEMENT_CHARACTER).unwrap_or_default();
            return Err(ConfigError::in_file(
                &name,
                &text,
                "the file is not UTF-8; save it as UTF-8",
                at..at,
            ));
        }
        let mut table = checked_table(&name, &text)?;
        anchor_paths(&mut table, path.parent().unwrap_or(Path::new("")));
        let mut config = Self::from_table(table, variables)?;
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
        variables: impl Iterator<Item = (String, String)>,
    ) -> Result<Self, ConfigError> {
        Self::from_table(checked_table(name, text)?, variables)
    }

    fn from_table(
        mut table: toml::Table,
        variables: impl Iterator<Item = (String, String)>,
    ) -> Result<Self, ConfigError> {
        for (name, value) in variables {
            environment::apply(&mut table, &name, &value)
                .map_err(|message| ConfigError::Environment { name, message })?;
        }
        // A shared index is read-only by default, so that replicas do not all crawl into it.
        if let Some(index) = table.get_mut("index").and_then(toml::Value::as_table_mut)
            && index.contains_key("url")
        {
            index.entry("read_only").or_insert(true.into());
        }
        let index_settings = as_written(&table, &INDEX_SETTINGS);
        let reading_settings = as_written(&table, &READING_SETTINGS);
        let mut config: Self = table
            .try_into()
            .map_err(|error| ConfigError::Conflict(error.message().into()))?;
        config.index_settings = index_settings;
        config.reading_settings = reading_settings;
        config.check_tool_names().map_err(ConfigError::Conflict)?;
        config
            .search
            .embeddings
            .check()
            .map_err(ConfigError::Conflict)?;
        config.rebase_patterns();
        Ok(config)
    }

    /// Whether these `index_settings` are ours, but for any difference in `site.exclude`.
    pub(crate) fn reads_as(&self, index_settings: &str) -> bool {
        let Some((before, rest)) = index_settings.split_once("site.exclude=") else {
            return index_settings == self.reading_settings;
        };
        let mut values = serde_json::Deserializer::from_str(rest).into_iter::<IgnoredAny>();
        values.next();
        let after = rest[values.byte_offset()..].trim_start_matches(';');
        format!("{before}{after}") == self.reading_settings
    }

    fn rebase_patterns(&mut self) {
        let base = &self.site.base_path;
        self.site.exclude.rebase(base);
        self.site.session_paths.rebase(base);
        let shop_paths = self.shop.cart.iter_mut().chain(&mut self.shop.checkout);
        for path in self.crawl.start.iter_mut().chain(shop_paths) {
            *path = base.place(path);
        }
        for collection in &mut self.collections {
            for source in &mut collection.sources {
                source.when.rebase(base);
            }
        }
        for form in &mut self.forms {
            form.when.rebase(base);
        }
        for tool in &mut self.owner_tools {
            tool.rebase(base);
        }
        for change in self.tools.overrides.values_mut() {
            if let Some(when) = &mut change.when {
                when.rebase(base);
            }
        }
    }
}

/// Checks the text as a whole configuration first, because only the text knows its lines.
fn checked_table(name: &str, text: &str) -> Result<toml::Table, ConfigError> {
    toml::from_str::<Config>(text)
        .and_then(|_| text.parse())
        .map_err(|error| {
            ConfigError::in_file(
                name,
                text,
                error.message(),
                error.span().unwrap_or_default(),
            )
        })
}

/// The values of `keys`, as one text that changes when any of them does.
fn as_written(table: &toml::Table, keys: &[&str]) -> String {
    let written = keys.iter().filter_map(|key| {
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

/// Makes the relative paths in a file start at its `folder`.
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

#[cfg(test)]
impl Config {
    pub(crate) fn parse(text: &str) -> Self {
        Self::from_text("test", text, std::iter::empty()).unwrap()
    }
}

#[cfg(test)]
mod tests {
    use miette::Diagnostic as _;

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
        assert!(salary.periodic && !salary.from.is_empty());
        let (name, locator) = &config.collections[0].sources[0].fields[0];
        assert_eq!(name, "salary");
        assert_eq!(locator.selector.as_ref().unwrap().as_str(), ".pay");
        assert_eq!(salary.filters()[0].0, "min_salary");
    }

    #[test]
    fn patterns_work_with_and_without_the_base_path() {
        let config = Config::parse("[site]\nbase_path = 'docs'\nexclude = ['/a/**', '/docs/b']");
        assert!(config.site.exclude.covers("/docs/a/x") && config.site.exclude.covers("/docs/b"));
    }
}
