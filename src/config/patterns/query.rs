//! The part of a pattern after its `?`: parameters that an address must have, in any position.

use percent_encoding::percent_decode_str;

/// An expression for each parameter of `query`, to be matched against `name=value`. A name alone
/// stands for any value.
pub(super) fn expressions(query: &str) -> Option<Vec<String>> {
    let mut expressions = Vec::new();
    for parameter in query.split('&') {
        let (name, value) = parameter.split_once('=').unwrap_or((parameter, "*"));
        if name.is_empty() {
            return None;
        }
        let name = regex::escape(&decoded(name)).replace(r"\*", "[^=]*");
        let value = regex::escape(&decoded(value)).replace(r"\*", ".*");
        expressions.push(format!("^{name}={value}$"));
    }
    Some(expressions)
}

/// Each parameter of an address, decoded, as `name=value`.
pub(super) fn parameters(address: &str) -> Vec<String> {
    let pairs = pairs(address, &['&']);
    pairs
        .map(|(name, value)| format!("{name}={value}"))
        .collect()
}

/// Also the parameters that some server would find there: after a `;`, or as a list, as `a[]=1`.
pub(super) fn lookalikes(address: &str) -> Vec<String> {
    let mut lookalikes = parameters(address);
    for (name, value) in pairs(address, &['&', ';']) {
        let plain_name = name.split('[').next().unwrap_or_default();
        lookalikes.push(format!("{}={}", plain_name.trim(), value.trim()));
    }
    lookalikes
}

fn pairs(address: &str, separators: &[char]) -> impl Iterator<Item = (String, String)> {
    let address = address.split('#').next().unwrap_or_default();
    let (_, query) = address.split_once('?').unwrap_or_default();
    let written = query.split(separators).filter(|pair| !pair.is_empty());
    written.map(|pair| {
        let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
        (decoded(name), decoded(value))
    })
}

fn decoded(text: &str) -> String {
    let spaced = text.replace('+', " ");
    percent_decode_str(&spaced).decode_utf8_lossy().into_owned()
}
