//! `tests/cases/apis.json`, which `tests/browser/api-cases.test.mjs` reads too.

use http::header::CONTENT_TYPE;
use http::{HeaderMap, HeaderValue, StatusCode};
use serde_json::{Map, Value, json};

use super::answer::Answer;
use super::fit::how_to_narrow;
use super::request::Request;
use crate::address::SitePath;
use crate::config::AnswerRules;
use crate::shared_cases;
use crate::site::Fetched;

fn cases(kind: &str) -> Vec<Value> {
    let file: Value = shared_cases::read("apis");
    file[kind].as_array().unwrap().clone()
}

fn text_of(pieces: &Value) -> String {
    let pieces = pieces.as_array().unwrap().iter();
    let written = pieces.map(|piece| match piece.as_str() {
        Some(text) => text.to_owned(),
        None => {
            let times = piece[1].as_u64().unwrap() as usize;
            piece[0].as_str().unwrap().repeat(times)
        }
    });
    written.collect()
}

#[test]
fn arguments_make_requests() {
    for case in cases("requests") {
        let name = &case["name"];
        let fetch = serde_json::from_value(case["fetch"].clone()).unwrap();
        let built = Request::new(&fetch, case["input"].as_object().unwrap().clone());
        if let Some(expected) = case["error"].as_str() {
            let message = built.err().unwrap().message;
            assert!(message.contains(expected), "{name}: {message}");
            continue;
        }
        let request = built.unwrap();
        assert_eq!(request.path.as_str(), case["address"], "{name}");
        for (header, value) in case["headers"].as_object().into_iter().flatten() {
            assert_eq!(request.headers[header], value.as_str().unwrap(), "{name}");
        }
    }
}

#[test]
fn answers_make_results() {
    let mut properties = Map::new();
    for name in cases("arguments") {
        properties.insert(name.as_str().unwrap().into(), json!({}));
    }
    let advice = how_to_narrow(&json!({"properties": properties}));
    let content_type = (CONTENT_TYPE, HeaderValue::from_static("application/json"));
    for case in cases("answers") {
        let rules: Option<AnswerRules> = serde_json::from_value(case["rules"].clone()).unwrap();
        let fetched = Fetched {
            status: StatusCode::OK,
            headers: HeaderMap::from_iter([content_type.clone()]),
            body: text_of(&case["answer"]).into(),
        };
        let answer = Answer::new(&SitePath::parse("/api?key=1").unwrap(), &fetched);
        let found = answer.result(&rules.unwrap_or_default(), &advice);
        let expected = match case["error"].as_str() {
            Some(message) => Err(message.to_owned()),
            None => Ok(serde_json::from_str::<Value>(&text_of(&case["result"])).unwrap()),
        };
        let found = found.map_err(|error| error.message);
        assert_eq!(found, expected, "{}", case["name"]);
    }
}
