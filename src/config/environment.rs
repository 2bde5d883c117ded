//! `SITETOOLS_TABLE__KEY` variables, which override the file.

use super::Config;
use super::error::in_plain_words;

const PREFIX: &str = "SITETOOLS_";
/// Stands between a table and its key, since a single `_` occurs within keys.
const SEPARATOR: &str = "__";

/// Puts one variable into `table` if it is a setting, and ignores it otherwise.
pub(super) fn apply(table: &mut toml::Table, name: &str, value: &str) -> Result<(), String> {
    let Some(key) = name.strip_prefix(PREFIX).map(str::to_lowercase) else {
        return Ok(());
    };
    if key.contains(SEPARATOR) {
        *table = with_setting(table, &key, value)?;
        return Ok(());
    }
    // Refuse a name that is a setting but for one underscore: ignoring `SITETOOLS_SITE_EXCLUDE`
    // would publish what its owner meant to hide. Other names are no settings, as `SITETOOLS_LOG`.
    let meant = key.replacen('_', SEPARATOR, 1);
    if with_setting(table, &meant, value).is_ok() {
        return Err(format!("write it as {PREFIX}{}", meant.to_uppercase()));
    }
    Ok(())
}

/// `table` with the first reading of `value` that makes a valid configuration.
fn with_setting(table: &toml::Table, key: &str, value: &str) -> Result<toml::Table, String> {
    let mut first_problem = None;
    for reading in readings(value) {
        let mut changed = table.clone();
        insert(&mut changed, key, reading)?;
        match changed.clone().try_into::<Config>() {
            Ok(_) => return Ok(changed),
            Err(error) => {
                first_problem.get_or_insert_with(|| in_plain_words(error.message()));
            }
        }
    }
    Err(first_problem.unwrap_or_default())
}

/// The value as text, as TOML and as a comma-separated list, since a variable has no type.
fn readings(value: &str) -> Vec<toml::Value> {
    let mut readings = vec![toml::Value::from(value)];
    if let Ok(parsed) = value.parse() {
        readings.push(parsed);
    }
    let entries = value.split(',').map(str::trim);
    let list: Vec<&str> = entries.filter(|entry| !entry.is_empty()).collect();
    readings.push(list.into());
    readings
}

fn insert(table: &mut toml::Table, key: &str, value: toml::Value) -> Result<(), String> {
    let (sections, leaf) = key.rsplit_once(SEPARATOR).unwrap_or_default();
    let mut section = table;
    for name in sections.split(SEPARATOR) {
        section = section
            .entry(name)
            .or_insert_with(|| toml::Table::new().into())
            .as_table_mut()
            .ok_or_else(|| format!("{name} is not a table of settings"))?;
    }
    section.insert(leaf.into(), value);
    Ok(())
}
