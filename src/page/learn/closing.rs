//! The notice that a job is closed. Few pages have it, so a sample seldom shows where it stands.

use std::sync::LazyLock;

use super::sheet::Sheet;
use crate::config::learned::{Definition, TableField};
use crate::config::{Collection, Field, FieldType, Locator};
use crate::page::items::shown::locate::{self, Sight};
use crate::page::tree::ROOT;

const FIELD: &str = "closed";
/// A whole sentence, at the start of a line.
const NOTICE: &str = concat!(
    r"(?im)^(?:sorry, )?(?:",
    r"(?:this (?:job|position|vacancy|role)(?: ad| posting| listing)?|applications) ",
    r"(?:(?:is|are|was|has|have)(?: now| been)? )?",
    r"(?:closed|expired|filled|no longer (?:available|open|active|accepting applications))",
    r"(?: on .*\d{4})?|no longer accepting applications)(?:[.!]|$)",
);
/// These speak of other jobs, or are what readers say.
const OF_OTHERS: &str =
    "aside, form, [class*=comment], [id*=comment], [class*=similar], [class*=related]";

static LOCATOR: LazyLock<Locator> = LazyLock::new(|| Locator {
    selector: "body".to_owned().try_into().ok(),
    without: OF_OTHERS.to_owned().try_into().ok(),
    pattern: NOTICE.to_owned().try_into().ok(),
    exists: true,
    ..Locator::default()
});

pub(super) fn is_shown(sheet: &Sheet<'_>) -> bool {
    let field = Field::of_kind(FIELD, FieldType::Boolean);
    locate::texts(&sheet.view, &LOCATOR, ROOT, &field, Sight::Visitor) == ["true"]
}

/// `None` if the name is taken for something else.
pub(super) fn field(jobs: &Collection) -> Option<TableField> {
    let definition = match jobs.field(FIELD) {
        Some(known) if known.kind == FieldType::Boolean => None,
        Some(_) => return None,
        None => Some(Definition {
            kind: FieldType::Boolean,
            detail: true,
            ..Definition::default()
        }),
    };
    Some(TableField {
        name: FIELD.into(),
        locator: LOCATOR.clone(),
        definition,
    })
}
