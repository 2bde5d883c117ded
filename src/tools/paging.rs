//! A page's Markdown, a part at a time.

use percent_encoding::percent_decode_str;
use serde_json::{Map, Value, json};

use super::budget::{characters, shortened};
use super::error::{ErrorCode, ToolError, quoted};
use crate::page::{Page, Section};

const PART_CHARACTERS: usize = 6000;
/// With a full part, this keeps a result under the 8,000 characters at which agents cut.
const OUTLINE_CHARACTERS: usize = 1200;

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
    let start = offset
        .map(|offset| resume(text, offset))
        .transpose()?
        .unwrap_or(0);
    let end = start + cut(&text[start..], is_inside_code(&text[..start]));
    let mut part = Map::from_iter([("markdown".into(), text[start..end].trim_end().into())]);
    if end < text.len() {
        part.insert(
            "next_offset".into(),
            format!("{end}-{}", mark(&text[end..])).into(),
        );
        let within = page
            .sections
            .iter()
            .filter(|section| range.contains(&section.range.start));
        let outline = outline(&within.collect::<Vec<_>>());
        part.extend(
            (start == 0 && !outline.is_empty()).then(|| ("outline".into(), outline.into())),
        );
    }
    Ok(part)
}

fn section<'a>(page: &'a Page, anchor: &str) -> Result<&'a Section, ToolError> {
    let decoded = percent_decode_str(anchor).decode_utf8_lossy();
    let is_named = |id: &String| *id == anchor || *id == decoded;
    let found = page
        .sections
        .iter()
        .find(|section| is_named(&section.anchor));
    found
        .or_else(|| {
            page.sections
                .iter()
                .rfind(|section| section.aliases.iter().any(is_named))
        })
        .ok_or_else(|| {
            let mut anchors: Vec<&str> = page
                .sections
                .iter()
                .map(|section| section.anchor.as_str())
                .collect();
            anchors.sort_by(|a, b| {
                strsim::jaro_winkler(b, &decoded).total_cmp(&strsim::jaro_winkler(a, &decoded))
            });
            let choices: String = anchors
                .iter()
                .take(8)
                .map(|anchor| format!(" #{}", shortened(anchor, 60)))
                .collect();
            let advice = if choices.is_empty() {
                String::new()
            } else {
                format!(", or use one of{choices}")
            };
            ToolError::new(
                ErrorCode::NotFound,
                format!(
                    "path has the anchor {}, which is no section of the page; leave it out{advice}",
                    quoted(anchor)
                ),
            )
        })
}

/// Recognises the start of `text` again, even if the page above it changes between calls.
fn mark(text: &str) -> String {
    let digest = text.bytes().take(48).fold(0u32, |digest, byte| {
        digest.wrapping_mul(31).wrapping_add(byte.into())
    });
    format!("{:05x}", digest % 0xf_fffd)
}

fn resume(text: &str, offset: &str) -> Result<usize, ToolError> {
    if matches!(offset, "" | "0") {
        return Ok(0);
    }
    let parsed = offset
        .split_once('-')
        .and_then(|(position, mark)| Some((position.parse::<usize>().ok()?, mark)));
    let (position, expected) = parsed.ok_or_else(|| {
        ToolError::invalid_argument(format!(
            "offset must be the next_offset of the last call, got {}; leave it out to start",
            quoted(offset)
        ))
    })?;
    let line_starts = text.match_indices('\n').map(|(at, _)| at + 1);
    let marked = [position]
        .into_iter()
        .chain(line_starts)
        .filter(|at| text.get(*at..).is_some_and(|rest| mark(rest) == expected));
    marked.min_by_key(|at| at.abs_diff(position)).ok_or_else(|| {
        ToolError::invalid_argument(
            "offset does not fit this path, or the page has changed; leave offset out to start again",
        )
    })
}

fn is_fence(line: &str) -> bool {
    line.trim_start().starts_with("```")
}

fn is_inside_code(before: &str) -> bool {
    before.lines().filter(|line| is_fence(line)).count() % 2 == 1
}

/// How many bytes of `text` make one part: whole blocks if possible, else lines, else words.
fn cut(text: &str, mut in_code: bool) -> usize {
    let mut used = 0;
    let Some((limit, _)) = text.char_indices().find(|(_, c)| {
        used += c.len_utf16();
        used > PART_CHARACTERS
    }) else {
        return text.len();
    };
    let (mut position, mut block_end, mut line_end, mut after_heading) = (0, None, None, false);
    for line in text[..limit]
        .split_inclusive('\n')
        .filter(|line| line.ends_with('\n'))
    {
        position += line.len();
        in_code ^= is_fence(line);
        if !line.trim().is_empty() {
            after_heading = line.starts_with('#') && !in_code;
        } else if !in_code && !after_heading {
            block_end = Some(position);
        }
        line_end = if after_heading {
            line_end
        } else {
            Some(position)
        };
    }
    // A block that needs cutting anyway may as well start in this part.
    let next_fits = |end: &usize| {
        characters(text[*end..].split("\n\n").next().unwrap_or_default()) < PART_CHARACTERS
    };
    let word_end = text[..limit].rfind(' ').map(|space| space + 1);
    let late = |end: &usize| *end > limit / 2;
    block_end
        .filter(|end| late(end) || next_fits(end))
        .or(line_end.filter(late))
        .or(word_end.filter(late))
        .unwrap_or(limit)
}

/// The sections down to the deepest level that fits.
fn outline(sections: &[&Section]) -> Vec<Value> {
    let entries = |deepest: u8| {
        let shown = sections
            .iter()
            .filter(move |section| section.level <= deepest);
        shown.map(
            |section| json!({"heading": shortened(&section.heading, 60), "anchor": section.anchor}),
        )
    };
    let size = |entry: &Value| characters(&entry.to_string()) + 1;
    let mut levels: Vec<u8> = sections.iter().map(|section| section.level).collect();
    levels.sort_unstable();
    levels.dedup();
    let fitting = levels.iter().rfind(|level| {
        entries(**level).map(|entry| size(&entry)).sum::<usize>() <= OUTLINE_CHARACTERS
    });
    // One top heading alone is no outline, so then the next level is shown as far as it fits.
    let useful = levels.iter().find(|level| entries(**level).count() > 1);
    let mut room = OUTLINE_CHARACTERS;
    let fits = |entry: &Value| {
        room.checked_sub(size(entry))
            .map(|left| room = left)
            .is_some()
    };
    entries(fitting.max(useful).copied().unwrap_or(0))
        .take_while(fits)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_all(page: &Page) -> Vec<String> {
        let (mut parts, mut offset) = (Vec::new(), None::<String>);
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
