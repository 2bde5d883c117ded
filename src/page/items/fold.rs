//! The spelling in which texts are compared, when items are merged and when they are searched.

use unicode_normalization::UnicodeNormalization as _;

/// Lower case without accents, and with single spaces.
pub(crate) fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        if !folded.is_empty() {
            folded.push(' ');
        }
        if word.is_ascii() {
            folded.extend(word.chars().map(|c| c.to_ascii_lowercase()));
            continue;
        }
        // Drop only European accents: other marks, such as Japanese voicing, change the word.
        let bare = word
            .nfkd()
            .flat_map(char::to_lowercase)
            .filter(|c| !('\u{300}'..='\u{36f}').contains(c));
        for c in bare.nfc() {
            match c {
                'ß' => folded.push_str("ss"),
                'æ' => folded.push_str("ae"),
                'œ' => folded.push_str("oe"),
                'ø' => folded.push('o'),
                'ł' => folded.push('l'),
                'đ' => folded.push('d'),
                'ı' => folded.push('i'),
                'ς' => folded.push('σ'),
                '’' => folded.push('\''),
                '\u{ad}' => {}
                c => folded.push(c),
            }
        }
    }
    folded
}
