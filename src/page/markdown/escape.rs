//! Keeping page text from being read as Markdown or HTML, with as few backslashes as will do.

/// How far after a `<` an `@` is looked for. The part of a mail address before it is shorter.
const MAX_MAILBOX_BYTES: usize = 80;
/// The longest name of an HTML entity, with room for its `;`.
const MAX_ENTITY_BYTES: usize = 33;

/// Appends a word. Marks that only count at the start of a line are left to [`line_start`].
pub(super) fn push_word(out: &mut String, word: &str, in_brackets: bool, in_table: bool) {
    for (at, c) in word.char_indices() {
        let rest = &word[at..];
        let is_markup = match c {
            '`' | '*' => true,
            '\\' => could_escape(rest),
            '_' => !is_inside_word(out, rest),
            '~' => !means_about(out, rest),
            '<' => could_open_tag(rest),
            '&' => is_entity(rest),
            '[' | ']' => in_brackets,
            // Other brackets stay as they are: only `](` makes a link, and only `]:` defines one.
            '(' | ':' => out.ends_with(']'),
            '|' => in_table,
            _ => false,
        };
        if is_markup {
            out.push('\\');
        }
        out.push(c);
    }
}

// In the rules below, `before` is all that has been written, and `rest` is the word from the
// character in question on. The end of a word counts as unsafe, since more may be joined to it.

fn could_escape(rest: &str) -> bool {
    rest.chars()
        .nth(1)
        .is_none_or(|next| next.is_ascii_punctuation())
}

/// As in `snake_case`.
fn is_inside_word(before: &str, rest: &str) -> bool {
    before.ends_with(char::is_alphanumeric)
        && rest
            .trim_start_matches('_')
            .starts_with(char::is_alphanumeric)
}

/// As in `~10`.
fn means_about(before: &str, rest: &str) -> bool {
    let starts_word = before.is_empty() || before.ends_with(char::is_whitespace);
    starts_word && is_before_digit(rest)
}

/// Anything but `<5%` and the like. `<5@example.com>` would be a link.
pub(super) fn could_open_tag(rest: &str) -> bool {
    !is_before_digit(rest)
        || rest
            .bytes()
            .take(MAX_MAILBOX_BYTES)
            .any(|byte| byte == b'@')
}

fn is_before_digit(rest: &str) -> bool {
    rest.chars()
        .nth(1)
        .is_some_and(|next| next.is_ascii_digit())
}

/// As in `&amp;` and `&#38;`, but not `R&D`.
pub(super) fn is_entity(rest: &str) -> bool {
    let mut name = rest.bytes().skip(1).take(MAX_ENTITY_BYTES);
    let end = name.find(|byte| !byte.is_ascii_alphanumeric() && *byte != b'#');
    end == Some(b';')
}

/// Where a backslash must go so that a line that starts with `word` opens no block.
pub(super) fn line_start(word: &str) -> Option<usize> {
    let digits = word.bytes().take_while(u8::is_ascii_digit).count();
    let only = |marks: &[char]| word.chars().all(|c| marks.contains(&c));
    if digits > 0 {
        matches!(&word[digits..], "." | ")").then_some(digits)
    } else {
        let opens_block = word.starts_with('>')
            || word == "+"
            || only(&['#'])
            || only(&['='])
            || only(&['-', '|', ':']);
        opens_block.then_some(0)
    }
}

/// Whether marks around `text` would be read as emphasis. In `**note:**this` they would show.
pub(super) fn can_emphasise(before: &str, text: &str, word_goes_on: bool) -> bool {
    let opens = text.starts_with(char::is_alphanumeric) || !before.ends_with(char::is_alphanumeric);
    let closes = text.ends_with(char::is_alphanumeric) || !word_goes_on;
    opens && closes && !before.ends_with(['*', '~'])
}

/// A run of backticks that is longer than any in `code`.
pub(super) fn fence(code: &str, shortest: usize) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(shortest.max(longest + 1))
}
