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

pub(crate) struct Injector {
    tag: Tag,
    limit: usize,
    /// Positions below count from the start of `held`, which is this far into the page.
    released: usize,
    held: Bytes,
    scanned: usize,
    /// Scripts fetch fragments that start with a title, so for them only `<html>` and its kin mark a page.
    is_for_script: bool,
    is_page: bool,
    in_head: bool,
    /// The first thing that the tag has to precede.
    anchor: Option<usize>,
    foreign_base: Option<usize>,
    charset_end: Option<usize>,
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
            Err(outcome) => self.conclude(outcome, output),
            Ok(true) => self.finish(output),
            Ok(false) if self.held.len() <= self.limit => {}
            // A head with a huge inline style or script gets the tag in front of that.
            Ok(false) if self.in_head => self.finish(output),
            Ok(false) => self.conclude(Outcome::TooFar, output),
        }
    }

    /// Gives up all that a browser could already use, because the rest is slow in coming.
    pub(crate) fn flush(&mut self, output: &mut Pieces) {
        match self.anchor {
            _ if self.outcome.is_some() => {}
            Some(_) if self.is_page => self.finish(output),
            Some(_) => {}
            None => {
                self.release(self.scanned, output);
                (self.scanned, self.charset_end) = (0, self.charset_end.map(|_| 0));
            }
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
            return self.conclude(outcome, output);
        }
        let mut place = self.anchor.unwrap_or(self.scanned);
        let mut tag = self.tag.to_html(false);
        if let Some(end) = self.charset_end.or_else(|| self.charset_after_head())
            && end > place
            && (PRESCAN_BYTES.saturating_sub(tag.len())..=PRESCAN_BYTES)
                .contains(&(self.released + end))
        {
            place = end;
            tag = self
                .tag
                .to_html(self.foreign_base.is_some_and(|base| base < end));
        }
        self.edits.insert(
            self.edits.partition_point(|(range, _)| range.start < place),
            (place..place, tag),
        );
        self.release(self.held.len(), output);
        self.outcome = Some(Outcome::Injected(self.growth));
    }

    fn conclude(&mut self, outcome: Outcome, output: &mut Pieces) {
        self.edits.clear();
        self.release(self.held.len(), output);
        self.outcome = Some(outcome);
    }

    fn release(&mut self, length: usize, output: &mut Pieces) {
        let front = self.held.split_to(length);
        let mut emit = |piece: Bytes| output.extend((!piece.is_empty()).then_some(piece));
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
            // An empty slice would still keep the connection's read buffer alive.
            self.held = Bytes::new();
        }
    }

    /// Reads on, and says whether the head has ended.
    fn scan(&mut self) -> Result<bool, Outcome> {
        let held = self.held.clone();
        while let Some((token, length)) = tokens::next(&held[self.scanned..]) {
            let html = &held[self.scanned..self.scanned + length];
            match token {
                Token::Blank if html == BYTE_ORDER_MARK && self.released + self.scanned == 0 => {
                    self.charset_end = Some(0);
                }
                Token::Blank => {}
                Token::Doctype => {
                    self.is_page |= html
                        .windows(4)
                        .any(|word| word.eq_ignore_ascii_case(b"html"))
                }
                Token::End(name) if is_any(name, &[b"meta", b"link", b"base"]) => {}
                Token::Start(name) if self.read_element(name, html)? => {}
                Token::Start(_) | Token::End(_) | Token::Text => return Ok(true),
            }
            self.scanned += length;
        }
        Ok(false)
    }

    /// Takes note of an element, and says whether the head goes on after it.
    fn read_element(&mut self, name: &[u8], html: &[u8]) -> Result<bool, Outcome> {
        let value = |name: &[u8]| tokens::attribute(html, name).map(|range| &html[range]);
        let mut lowercase = [0; 8];
        let Some(lowercase) = lowercase.get_mut(..name.len()) else {
            return Ok(false);
        };
        lowercase.copy_from_slice(name);
        lowercase.make_ascii_lowercase();
        match &*lowercase {
            b"html" => {
                self.is_page = true;
                return Ok(true);
            }
            b"body" | b"frameset" => {
                self.is_page = true;
                return Ok(false);
            }
            b"head" => self.is_page = true,
            b"title" => self.is_page |= !self.is_for_script,
            b"meta" => {
                self.is_page |= !self.is_for_script;
                if self.charset_end.is_none() && declares_charset(html) {
                    self.charset_end = Some(self.scanned + html.len());
                }
                if value(b"http-equiv")
                    .is_some_and(|name| name.eq_ignore_ascii_case(b"content-security-policy"))
                {
                    self.read_policy(html).map_err(Outcome::Forbidden)?;
                }
            }
            b"base" if value(b"href").is_some_and(may_name_a_host) => {
                self.anchor.get_or_insert(self.scanned);
                self.foreign_base.get_or_insert(self.scanned);
            }
            b"script" if value(b"src").is_some_and(|source| self.tag.is_source(source)) => {
                return Err(Outcome::NotNeeded);
            }
            b"script" if self.tag.is_early() => drop(self.anchor.get_or_insert(self.scanned)),
            b"base" | b"script" | b"link" | b"style" | b"noscript" | b"noframes" => {}
            _ => return Ok(false),
        }
        self.in_head = true;
        Ok(true)
    }

    fn read_policy(&mut self, meta: &[u8]) -> Result<(), &'static str> {
        let Some(range) = tokens::attribute(meta, b"content") else {
            return Ok(());
        };
        let written = String::from_utf8_lossy(&meta[range.clone()]);
        let Some(amended) = self
            .tag
            .admit_in_page(&html_escape::decode_html_entities(&written))?
        else {
            return Ok(());
        };
        if !amended.is_ascii() {
            return Err("the policy in its <meta> tag has characters that are not ASCII");
        }
        let quotes = usize::from(matches!(meta[range.start - 1], b'"' | b'\''));
        let quoted = format!(
            "\"{}\"",
            html_escape::encode_double_quoted_attribute(&amended)
        );
        self.edits.push((
            self.scanned + range.start - quotes..self.scanned + range.end + quotes,
            quoted.into(),
        ));
        Ok(())
    }

    /// It may be a fragment that quotes a page, so this is only grounds for telling the owner.
    fn has_late_doctype(&self) -> bool {
        let doctype = b"<!doctype html";
        let mut near = self.held[self.scanned..]
            .windows(doctype.len())
            .take(PRESCAN_BYTES);
        !self.is_for_script && near.any(|text| text.eq_ignore_ascii_case(doctype))
    }

    /// The end of a declaration that strayed into the first bytes of the body, where it still counts.
    fn charset_after_head(&self) -> Option<usize> {
        let inert: [&[u8]; 8] = [
            b"template",
            b"textarea",
            b"svg",
            b"math",
            b"iframe",
            b"xmp",
            b"noembed",
            b"plaintext",
        ];
        let prescan = &self.held[..self
            .held
            .len()
            .min(PRESCAN_BYTES.saturating_sub(self.released))];
        let mut at = self.scanned;
        loop {
            let (token, length) = tokens::next(prescan.get(at..)?)?;
            at += length;
            match token {
                Token::Start(name) if is_any(name, &inert) => return None,
                Token::Start(name)
                    if is_any(name, &[b"meta"]) && declares_charset(&prescan[at - length..at]) =>
                {
                    return Some(at);
                }
                _ => {}
            }
        }
    }
}

fn declares_charset(meta: &[u8]) -> bool {
    tokens::attribute(meta, b"charset").is_some()
        || tokens::attribute(meta, b"http-equiv")
            .is_some_and(|name| meta[name].eq_ignore_ascii_case(b"content-type"))
}

fn may_name_a_host(href: &[u8]) -> bool {
    let is_plain = |byte: &u8| byte.is_ascii_graphic() && !b":\\&".contains(byte);
    href.starts_with(b"//") || !href.iter().all(is_plain)
}

fn is_any(name: &[u8], names: &[&[u8]]) -> bool {
    names.iter().any(|other| other.eq_ignore_ascii_case(name))
}
