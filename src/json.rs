//! Reading JSON whose shape we do not control.

use serde_json::Value;

/// The members of an array. Anything else has none.
pub(crate) fn members(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}
