//! A page's Markdown, a part at a time.

#[cfg(test)]
mod cases;
mod cut;
mod offset;
mod outline;

use percent_encoding::percent_decode_str;
use serde_json::{Map, Value};

use super::budget::{characters, shortened};
use super::error::{ToolError, quoted};
use crate::page::{Page, Section};

const MOST_SUGGESTED_ANCHORS: usize = 8;
const LONGEST_SUGGESTED_ANCHOR: usize = 60;
/// Only this much of two anchors is compared: that takes the product of their lengths.
const COMPARED_CHARACTERS: usize = 100;

/// `{markdown, next_offset, outline}` for the page, or for its section at `anchor`.
pub(super) fn part(
    page: &Page,
    anchor: Option<&str>,
    offset: Option<&str>,
) -> Result<Map<String, Value>, ToolError> {
    let range = match anchor {
        Some(anchor) => section(page, anchor)?.range.clone(),
        None => 0..page.markdown.len(),
    };
    let text = page
        .markdown
        .get(range.clone())
        .unwrap_or_default()
        .trim_end();
    let start = offset::position(text, offset.unwrap_or_default())?;
    let end = cut::part_end(text, start);

    let mut part = Map::new();
    part.insert("markdown".into(), text[start..end].trim_end().into());
    if end == text.len() {
        return Ok(part);
    }
    part.insert("next_offset".into(), offset::at(text, end).into());
    if start == 0 {
        let within: Vec<&Section> = page
            .sections
            .iter()
            .filter(|section| range.contains(&section.range.start))
            .collect();
        let outline = outline::of(&within);
        if !outline.is_empty() {
            part.insert("outline".into(), outline.into());
        }
    }
    Ok(part)
}

/// As many whole parts of `text` from `offset` as fit in `most` characters, and the offset of the
/// rest. There is always one, so that paging advances.
pub(super) fn long_part<'a>(
    text: &'a str,
    offset: &str,
    most: usize,
) -> Result<(&'a str, Option<String>), ToolError> {
    let text = text.trim_end();
    let start = offset::position(text, offset)?;
    let mut end = cut::part_end(text, start);
    let mut used = characters(&text[start..end]);
    while end < text.len() {
        let next_end = cut::part_end(text, end);
        used += characters(&text[end..next_end]);
        if used > most {
            return Ok((text[start..end].trim_end(), Some(offset::at(text, end))));
        }
        end = next_end;
    }
    Ok((&text[start..], None))
}

/// The section with this anchor, else the last that has it as an alias.
pub(super) fn section<'a>(page: &'a Page, anchor: &str) -> Result<&'a Section, ToolError> {
    let decoded = percent_decode_str(anchor).decode_utf8_lossy();
    let is_named = |id: &String| *id == anchor || *id == decoded;
    let sections = &page.sections;
    if let Some(section) = sections.iter().find(|section| is_named(&section.anchor)) {
        return Ok(section);
    }
    if let Some(section) = sections
        .iter()
        .rfind(|section| section.aliases.iter().any(is_named))
    {
        return Ok(section);
    }
    Err(ToolError::not_found(format!(
        "path has the anchor {}, which is no section of the page; leave it out{}",
        quoted(anchor),
        suggested_anchors(sections, &decoded)
    )))
}

/// The end of a message that offers the anchors most like `wanted`.
fn suggested_anchors(sections: &[Section], wanted: &str) -> String {
    if sections.is_empty() {
        return String::new();
    }
    let wanted = compared_start(wanted);
    let mut anchors: Vec<(f64, &str)> = sections
        .iter()
        .map(|section| section.anchor.as_str())
        .map(|anchor| (strsim::jaro_winkler(compared_start(anchor), wanted), anchor))
        .collect();
    anchors.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    let choices: String = anchors
        .iter()
        .take(MOST_SUGGESTED_ANCHORS)
        .map(|(_, anchor)| format!(" #{}", shortened(anchor, LONGEST_SUGGESTED_ANCHOR)))
        .collect();
    format!(", or use one of{choices}")
}

fn compared_start(anchor: &str) -> &str {
    match anchor.char_indices().nth(COMPARED_CHARACTERS) {
        Some((end, _)) => &anchor[..end],
        None => anchor,
    }
}

#[cfg(test)]
mod tests {
    use super::cut::PART_CHARACTERS;
    use super::*;

    fn read_all(page: &Page) -> Vec<String> {
        let mut parts = Vec::new();
        let mut offset: Option<String> = None;
        loop {
            let result = part(page, None, offset.as_deref()).unwrap();
            parts.push(result["markdown"].as_str().unwrap().to_owned());
            match result.get("next_offset") {
                Some(next) => offset = next.as_str().map(String::from),
                None => return parts,
            }
        }
    }

    #[test]
    fn the_parts_are_short_and_make_up_the_page() {
        let mut rng = fastrand::Rng::with_seed(4);
        for _ in 0..40 {
            let block = |rng: &mut fastrand::Rng| {
                rng.choice(["word ", "語😀", "line\n", "x"])
                    .unwrap()
                    .repeat(rng.choice([3, 90, 4000]).unwrap())
            };
            let markdown = (0..rng.usize(1..12))
                .map(|_| block(&mut rng))
                .collect::<Vec<_>>()
                .join("\n\n");
            let parts = read_all(&Page {
                markdown: markdown.clone(),
                ..Page::default()
            });
            assert!(parts.iter().all(|part| characters(part) <= PART_CHARACTERS));
            assert_eq!(
                parts.concat().split_whitespace().collect::<String>(),
                markdown.split_whitespace().collect::<String>()
            );
        }
    }

    #[test]
    fn only_the_start_of_a_huge_anchor_is_compared() {
        let section = |anchor: String| Section {
            heading: String::new(),
            level: 2,
            anchor,
            aliases: Vec::new(),
            range: 0..0,
        };
        let start = "a".repeat(COMPARED_CHARACTERS);
        let rest = "z".repeat(60_000);
        let sections = [section(format!("b{start}{rest}")), section(start.clone())];
        let advice = suggested_anchors(&sections, &format!("{start}{rest}"));
        assert!(advice.starts_with(", or use one of #aaa"), "{advice}");
    }

    #[test]
    fn code_stays_whole_and_a_heading_stays_with_its_text() {
        let markdown = format!(
            "{}\n\n## Code\n\n```\n{}```",
            "a ".repeat(2500),
            "line\n\n".repeat(300)
        );
        assert!(
            read_all(&Page {
                markdown,
                ..Page::default()
            })[1]
                .starts_with("## Code\n\n```")
        );
    }

    #[test]
    fn an_offset_survives_an_edit_above_it_and_refuses_another_text() {
        let body: String = (0..400)
            .map(|number| format!("Paragraph number {number} of many.\n\n"))
            .collect();
        let page = |markdown: String| Page {
            markdown,
            ..Page::default()
        };
        let first = part(&page(body.clone()), None, None).unwrap();
        let second = |markdown| {
            part(&page(markdown), None, first["next_offset"].as_str())
                .map(|part| part["markdown"].clone())
        };
        assert_eq!(
            second(format!("News.\n\n{body}")).unwrap(),
            second(body).unwrap()
        );
        assert!(
            second("Other.".into())
                .unwrap_err()
                .message
                .contains("has changed")
        );
    }
}
