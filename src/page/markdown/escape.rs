//! Keeping page text from being read as Markdown or HTML, with as few backslashes as will do.

/// Appends a word. Marks that only count at the start of a line are left to [`line_start`].
pub(super) fn push_word(out: &mut String, word: &str, in_brackets: bool, in_table: bool) {
    for (at, c) in word.char_indices() {
        let after = || word[at + 1..].chars().next();
        let before = || out.chars().next_back();
        let is_markup = match c {
            '`' | '*' => true,
            '\\' => after().is_none_or(|next| next.is_ascii_punctuation()),
            '_' => {
                !(before().is_some_and(char::is_alphanumeric)
                    && word[at..]
                        .trim_start_matches('_')
                        .starts_with(char::is_alphanumeric))
            }
            '~' => {
                !after().is_some_and(|next| next.is_ascii_digit())
                    || before().is_some_and(|c| !c.is_whitespace())
            }
            '<' => after().is_none_or(|next| {
                !next.is_ascii_digit() || word[at..].bytes().take(80).any(|byte| byte == b'@')
            }),
            '&' => {
                word[at + 1..]
                    .bytes()
                    .take(33)
                    .find(|byte| !byte.is_ascii_alphanumeric() && *byte != b'#')
                    == Some(b';')
            }
            '[' | ']' => in_brackets,
            // Brackets are harmless unless they make a link or define one.
            '(' | ':' => before() == Some(']'),
            '|' => in_table,
            _ => false,
        };
        if is_markup {
            out.push('\\');
        }
        out.push(c);
    }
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

/// Whether marks around `text` would be read as emphasis. In `**note:**this` they would show instead.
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
