mod doubts;
mod harbour;
mod kinds;
mod properties;
mod random_site;

use std::collections::BTreeMap;

use serde_json::json;
use url::Url;

use super::{Member, Memory, Specimen, conclude, groups, study};
use crate::address::SitePath;
use crate::config::{Config, Learned};
use crate::page::Page;
use crate::page::items::{Item, Value};

fn url(path: &str) -> Url {
    Url::parse(&format!("https://site.example{path}")).unwrap()
}

fn read(path: &str, html: &str, config: &Config) -> Page {
    Page::parse(html.as_bytes(), None, &url(path), config).unwrap()
}

/// `site` has each page's path and HTML.
fn learn(site: &[(String, String)], memory: &mut Memory) -> Learned {
    let config = Config::parse("");
    let pages: BTreeMap<SitePath, (Page, &String)> = (site.iter())
        .map(|(path, html)| {
            let page = read(path, html, &config);
            (SitePath::parse(path).unwrap(), (page, html))
        })
        .collect();
    let groups = groups(pages.iter().map(|(path, (page, _))| Member {
        path,
        frame: page.frame,
        language: page.language.as_deref(),
    }));
    let specimen = |path: &SitePath| Specimen {
        path: path.clone(),
        url: url(path.as_str()),
        html: pages[path].1.clone().into(),
        content_type: None,
    };
    let findings: Vec<_> = (groups.iter())
        .map(|group| {
            let specimens: Vec<Specimen> = group.sample.iter().map(specimen).collect();
            study(group, &specimens, &config)
        })
        .collect();
    let found: Vec<_> = groups.iter().zip(&findings).collect();
    conclude(&found, Some("en"), &config, memory).0
}

/// Each page, read with what the whole site teaches.
fn read_site(site: &[(String, String)]) -> Vec<Page> {
    let config = Config::parse("").with_learned(&learn(site, &mut Memory::default()));
    let pages = site.iter();
    pages
        .map(|(path, html)| read(path, html, &config))
        .collect()
}

fn values(item: &Item) -> BTreeMap<String, serde_json::Value> {
    let plain = |value: &Value| match value {
        Value::Texts(texts) => json!(texts),
        Value::Number(number) => json!(number),
        Value::Boolean(answer) => json!(answer),
        Value::Money(money) => json!(money.min),
        Value::Date(moment) => json!(moment.day.to_string()[..10]),
        Value::Places(places) => places.iter().map(|place| json!(place.label)).collect(),
    };
    let values = item.values.iter();
    values
        .map(|(name, value)| (name.clone(), plain(value)))
        .collect()
}
