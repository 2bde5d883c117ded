//! Reading a [wording](crate::index::wording) as tantivy's tokens.

use tantivy::tokenizer::{Token, TokenStream, Tokenizer};

use crate::index::wording;

#[derive(Clone, Default)]
pub(super) struct WordingTokenizer {
    /// Kept to save allocating one for each text.
    token: Token,
}

pub(super) struct Tokens<'a> {
    terms: Box<dyn Iterator<Item = (u32, &'a str)> + 'a>,
    token: &'a mut Token,
}

impl Tokenizer for WordingTokenizer {
    type TokenStream<'a> = Tokens<'a>;

    fn token_stream<'a>(&'a mut self, text: &'a str) -> Tokens<'a> {
        Tokens {
            terms: Box::new(wording::terms(text)),
            token: &mut self.token,
        }
    }
}

impl TokenStream for Tokens<'_> {
    fn advance(&mut self) -> bool {
        let Some((position, term)) = self.terms.next() else {
            return false;
        };
        self.token.position = position as usize;
        term.clone_into(&mut self.token.text);
        true
    }

    fn token(&self) -> &Token {
        self.token
    }

    fn token_mut(&mut self) -> &mut Token {
        self.token
    }
}
