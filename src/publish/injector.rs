//! Adding the script tag to a page as it streams past.
//!
//! The tag goes last in the head: there it follows the encoding declaration and every policy, and
//! frameworks that hydrate the whole document ignore it. It moves up only to precede a `<base>`
//! that may name another host or, for the early polyfill, the page's first script.

use std::collections::VecDeque;
use std::ops::Range;

use bytes::{Bytes, BytesMut};

use super::tag::Tag;
use super::tokens::{self, BYTE_ORDER_MARK, Token};

/// Browsers look this far for `<meta charset>`.
const PRESCAN_BYTES: usize = 1024;
const STRAY_OUTPUT: &str = "something stands before its doctype, such as a PHP notice; remove that";
/// The length of the longest name that `read_element` knows.
const LONGEST_NAME: usize = "frameset".len();
/// Elements in which a script tag would not run.
const INERT: [&[u8]; 8] = [
    b"template",
    b"textarea",
    b"svg",
    b"math",
    b"iframe",
    b"xmp",
    b"noembed",
    b"plaintext",
];
/// Elements of the head that have no end tag. Browsers ignore a stray one.
const VOID: [&[u8]; 3] = [b"meta", b"link", b"base"];

pub(crate) type Pieces = VecDeque<Bytes>;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Outcome {
    /// The page grew by this many bytes.
    Injected(isize),
    /// It is part of a page, or has the tag already.
    NotNeeded,
    /// No place was found within the limit.
    TooFar,
    /// A policy or a fault in the page keeps the script out, for this reason.
    Forbidden(&'static str),
}

/// Whether the page's head has been read to its end.
#[derive(PartialEq)]
enum Head {
    GoesOn,
    Ended,
}

pub(crate) struct Injector {
    tag: Tag,
    /// The most that is held back, so that a page with an endless head cannot fill the memory.
    limit: usize,
    /// How much of the page has been given out. Positions below count from there.
    released: usize,
    held: Bytes,
    /// The end of the last whole token.
    scanned: usize,
    /// A script asked for this. Then a title or a `<meta>` does not make it a page, because the
    /// fragments that scripts fetch often start with one.
    is_for_script: bool,
    is_page: bool,
    in_head: bool,
    /// The first thing that the tag has to precede.
    anchor: Option<usize>,
    /// The first `<base>` that may name another host.
    foreign_base: Option<usize>,
    /// The end of what declares the encoding.
    charset_end: Option<usize>,
    /// What to replace in `held` on release, in the order of the page.
    edits: Vec<(Range<usize>, Bytes)>,
    growth: isize,
    outcome: Option<Outcome>,
}

impl Injector {
    pub(crate) fn new(tag: Tag, limit: usize, is_for_script: bool) -> Self {
        Self {
            tag,
            limit,
            released: 0,
            held: Bytes::new(),
            scanned: 0,
            is_for_script,
            is_page: false,
            in_head: false,
            anchor: None,
            foreign_base: None,
            charset_end: None,
            edits: Vec::new(),
            growth: 0,
            outcome: None,
        }
    }

    /// Once this is known, nothing is held and later chunks pass as they are.
    pub(crate) fn outcome(&self) -> Option<&Outcome> {
        self.outcome.as_ref()
    }

    pub(crate) fn push(&mut self, chunk: Bytes, output: &mut Pieces) {
        if self.outcome.is_some() {
            return output.push_back(chunk);
        }
        self.held = if self.held.is_empty() {
            chunk
        } else {
            let mut joined = BytesMut::from(std::mem::take(&mut self.held));
            joined.extend_from_slice(&chunk);
            joined.freeze()
        };
        match self.scan() {
            Err(outcome) => self.give_up(outcome, output),
            Ok(Head::Ended) => self.finish(output),
            Ok(Head::GoesOn) if self.held.len() <= self.limit => {}
            // A head with a huge inline style or script gets the tag in front of that.
            Ok(Head::GoesOn) if self.in_head => self.finish(output),
            Ok(Head::GoesOn) => self.give_up(Outcome::TooFar, output),
        }
    }

    /// Gives out all that a browser could already use, because the rest is slow in coming.
    pub(crate) fn flush(&mut self, output: &mut Pieces) {
        if self.outcome.is_some() {
            return;
        }
        if self.anchor.is_none() {
            self.release(self.scanned, output);
            self.scanned = 0;
            if self.charset_end.is_some() {
                self.charset_end = Some(0);
            }
        } else if self.is_page {
            // Nothing from the anchor on can go out before the tag does, so place it now.
            self.finish(output);
        }
    }

    /// Places the tag by what has been seen, as at the end of the page.
    pub(crate) fn finish(&mut self, output: &mut Pieces) {
        if self.outcome.is_some() {
            return;
        }
        if !self.is_page {
            let outcome = if self.has_late_doctype() {
                Outcome::Forbidden(STRAY_OUTPUT)
            } else {
                Outcome::NotNeeded
            };
            return self.give_up(outcome, output);
        }
        let (place, tag) = self.placed_tag();
        let order = self.edits.partition_point(|(range, _)| range.start < place);
        self.edits.insert(order, (place..place, tag));
        self.release(self.held.len(), output);
        self.outcome = Some(Outcome::Injected(self.growth));
    }

    /// Where the tag goes, and its text there.
    fn placed_tag(&self) -> (usize, Bytes) {
        let place = self.anchor.unwrap_or(self.scanned);
        let tag = self.tag.to_html(false);
        // Go behind an encoding declaration that the tag would push out of the bytes in which
        // browsers look for it: the page would be shown in the wrong encoding.
        let at_risk = PRESCAN_BYTES.saturating_sub(tag.len())..=PRESCAN_BYTES;
        if let Some(end) = self.charset_end.or_else(|| self.charset_after_head())
            && end > place
            && at_risk.contains(&(self.released + end))
        {
            let follows_foreign_base = self.foreign_base.is_some_and(|base| base < end);
            return (end, self.tag.to_html(follows_foreign_base));
        }
        (place, tag)
    }

    /// Gives out what is held as it came, without the tag.
    fn give_up(&mut self, outcome: Outcome, output: &mut Pieces) {
        self.edits.clear();
        self.release(self.held.len(), output);
        self.outcome = Some(outcome);
    }

    /// Gives out the first `length` bytes that are held, with the edits made.
    fn release(&mut self, length: usize, output: &mut Pieces) {
        let front = self.held.split_to(length);
        let mut emit = |piece: Bytes| {
            if !piece.is_empty() {
                output.push_back(piece);
            }
        };
        let mut done = 0;
        for (range, text) in self.edits.drain(..) {
            self.growth += text.len().cast_signed() - range.len().cast_signed();
            emit(front.slice(done..range.start));
            emit(text);
            done = range.end;
        }
        emit(front.slice(done..));
        self.released += length;
        if self.held.is_empty() {
            // Let go of the empty slice: it would keep the connection's read buffer alive.
            self.held = Bytes::new();
        }
    }

    /// Reads on through what is held. An error is the outcome of a page that gets no tag.
    fn scan(&mut self) -> Result<Head, Outcome> {
        let held = self.held.clone();
        while let Some((token, length)) = tokens::next(&held[self.scanned..]) {
            let html = &held[self.scanned..self.scanned + length];
            match token {
                // A byte order mark settles the encoding, whatever is declared later.
                Token::Blank if html == BYTE_ORDER_MARK && self.released + self.scanned == 0 => {
                    self.charset_end = Some(0);
                }
                Token::Blank => {}
                Token::Doctype => self.is_page |= contains(html, b"html"),
                Token::Start(name) => {
                    if self.read_element(name, html)? == Head::Ended {
                        return Ok(Head::Ended);
                    }
                }
                Token::End(name) if is_any(name, &VOID) => {}
                Token::End(_) | Token::Text => return Ok(Head::Ended),
            }
            self.scanned += length;
        }
        Ok(Head::GoesOn)
    }

    /// Takes note of the element `html`, which starts at `scanned`.
    fn read_element(&mut self, name: &[u8], html: &[u8]) -> Result<Head, Outcome> {
        // Fold the case on the stack: this runs for every element of every head.
        let mut buffer = [0; LONGEST_NAME];
        let Some(lowercase) = buffer.get_mut(..name.len()) else {
            return Ok(Head::Ended);
        };
        lowercase.copy_from_slice(name);
        lowercase.make_ascii_lowercase();
        match &*lowercase {
            b"html" => {
                self.is_page = true;
                return Ok(Head::GoesOn);
            }
            b"body" | b"frameset" => {
                self.is_page = true;
                return Ok(Head::Ended);
            }
            b"head" => self.is_page = true,
            b"title" => self.is_page |= !self.is_for_script,
            b"meta" => self.read_meta(html)?,
            b"base" => self.read_base(html),
            b"script" => self.read_script(html)?,
            b"link" | b"style" | b"noscript" | b"noframes" => {}
            _ => return Ok(Head::Ended),
        }
        self.in_head = true;
        Ok(Head::GoesOn)
    }

    fn read_meta(&mut self, meta: &[u8]) -> Result<(), Outcome> {
        self.is_page |= !self.is_for_script;
        if self.charset_end.is_none() && declares_charset(meta) {
            self.charset_end = Some(self.scanned + meta.len());
        }
        if stands_for_header(meta, b"content-security-policy") {
            self.read_policy(meta).map_err(Outcome::Forbidden)?;
        }
        Ok(())
    }

    /// Keeps the tag in front of a base on another host, which would otherwise supply our script.
    fn read_base(&mut self, base: &[u8]) {
        if value(base, b"href").is_some_and(may_name_a_host) {
            self.anchor.get_or_insert(self.scanned);
            self.foreign_base.get_or_insert(self.scanned);
        }
    }

    fn read_script(&mut self, script: &[u8]) -> Result<(), Outcome> {
        let source = value(script, b"src").unwrap_or_default();
        let is_ours = self.tag.is_source(source);
        let is_to_be_outrun = self.tag.outruns_other_servers() && may_name_a_host(source);
        if is_ours && !is_to_be_outrun {
            return Err(Outcome::NotNeeded);
        }
        if is_ours || self.tag.is_early() {
            self.anchor.get_or_insert(self.scanned);
        }
        Ok(())
    }

    /// Amends the policy in `meta`, if it would keep our script out.
    fn read_policy(&mut self, meta: &[u8]) -> Result<(), &'static str> {
        let Some(range) = tokens::attribute(meta, b"content") else {
            return Ok(());
        };
        let written = String::from_utf8_lossy(&meta[range.clone()]);
        let policy = html_escape::decode_html_entities(&written);
        let Some(amended) = self.tag.admit_in_page(&policy)? else {
            return Ok(());
        };
        // Write back only ASCII: the page's encoding is unknown, and the rest could be garbled.
        if !amended.is_ascii() {
            return Err("the policy in its <meta> tag has characters that are not ASCII");
        }
        let mut replaced = self.scanned + range.start..self.scanned + range.end;
        let is_quoted = matches!(meta[range.start - 1], b'"' | b'\'');
        if is_quoted {
            replaced = replaced.start - 1..replaced.end + 1;
        }
        let escaped = html_escape::encode_double_quoted_attribute(&amended);
        self.edits.push((replaced, format!("\"{escaped}\"").into()));
        Ok(())
    }

    /// Whether a doctype follows soon after what ended the head. That is grounds only for telling
    /// the owner, not for adding the tag: it may be a fragment that quotes a page.
    fn has_late_doctype(&self) -> bool {
        let doctype = b"<!doctype html";
        let mut near = self.held[self.scanned..]
            .windows(doctype.len())
            .take(PRESCAN_BYTES);
        !self.is_for_script && near.any(|text| text.eq_ignore_ascii_case(doctype))
    }

    /// The end of an encoding declaration that strayed into the first bytes of the body, where it
    /// still counts. The search ends at an element in which our tag would not run.
    fn charset_after_head(&self) -> Option<usize> {
        let prescan_end = PRESCAN_BYTES.saturating_sub(self.released);
        let prescan = &self.held[..prescan_end.min(self.held.len())];
        let mut at = self.scanned;
        loop {
            let (token, length) = tokens::next(prescan.get(at..)?)?;
            let html = &prescan[at..at + length];
            at += length;
            let Token::Start(name) = token else { continue };
            if is_any(name, &INERT) {
                return None;
            }
            if name.eq_ignore_ascii_case(b"meta") && declares_charset(html) {
                return Some(at);
            }
        }
    }
}

fn value<'a>(element: &'a [u8], attribute: &[u8]) -> Option<&'a [u8]> {
    tokens::attribute(element, attribute).map(|range| &element[range])
}

fn stands_for_header(meta: &[u8], header: &[u8]) -> bool {
    value(meta, b"http-equiv").is_some_and(|name| name.eq_ignore_ascii_case(header))
}

fn declares_charset(meta: &[u8]) -> bool {
    value(meta, b"charset").is_some() || stands_for_header(meta, b"content-type")
}

/// Errs towards yes: a backslash, a character reference or white space can each disguise a `//`.
fn may_name_a_host(href: &[u8]) -> bool {
    let is_plain = |byte: &u8| byte.is_ascii_graphic() && !b":\\&".contains(byte);
    href.starts_with(b"//") || !href.iter().all(is_plain)
}

/// Ignores letter case.
fn contains(text: &[u8], word: &[u8]) -> bool {
    text.windows(word.len())
        .any(|part| part.eq_ignore_ascii_case(word))
}

fn is_any(name: &[u8], names: &[&[u8]]) -> bool {
    names.iter().any(|other| other.eq_ignore_ascii_case(name))
}
