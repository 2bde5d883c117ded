//! `vercel.json`.

use serde_json::{Value, json};

use super::{Header, Rule, Settings};

pub(in crate::export) struct VercelFile(Value);

impl VercelFile {
    pub(in crate::export) fn parse(text: &str) -> Result<Self, String> {
        let settings: Value =
            serde_json::from_str(text).map_err(|error| format!("it is not JSON ({error})"))?;
        let can_take_headers = matches!(settings["headers"], Value::Null | Value::Array(_));
        if !settings.is_object() || !can_take_headers {
            return Err("it must be an object whose \"headers\" is a list".into());
        }
        Ok(Self(settings))
    }

    /// Such a file must get no headers: Vercel refuses one that has both `routes` and `headers`.
    pub(in crate::export) fn has_routes(&self) -> bool {
        self.0.get("routes").is_some() && self.0.get("headers").is_none()
    }
}

impl Settings for VercelFile {
    fn headers(&mut self) -> Vec<Header<'_>> {
        let mut headers = Vec::new();
        for rule in headers_list(&mut self.0) {
            let pattern = rule["source"].as_str().unwrap_or_default().to_owned();
            for header in headers_list(rule) {
                let name = header["key"].as_str().unwrap_or_default().to_owned();
                if let Some(Value::String(value)) = header.get_mut("value") {
                    headers.push(Header {
                        pattern: pattern.clone(),
                        name,
                        value,
                        limited_label: None,
                    });
                }
            }
        }
        headers
    }

    fn append(&mut self, rule: &Rule) -> Result<(), String> {
        let entry = json!({
            "source": rule.pattern.replace('*', "(.*)"),
            "headers": [{"key": rule.name, "value": rule.value}],
        });
        match &mut self.0["headers"] {
            Value::Array(rules) => rules.push(entry),
            missing => *missing = json!([entry]),
        }
        Ok(())
    }

    fn to_text(&self) -> String {
        format!("{:#}\n", self.0)
    }
}

/// The list under `"headers"`, which both the file and each of its rules have.
fn headers_list(object: &mut Value) -> &mut [Value] {
    match object.get_mut("headers") {
        Some(Value::Array(list)) => list,
        _ => &mut [],
    }
}
