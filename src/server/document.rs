//! A page's Markdown as the body of a response.

use std::convert::Infallible;
use std::sync::Arc;

use axum::body::Body;
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use futures_util::stream;
use http::header::CONTENT_LENGTH;

use crate::page::Page;

/// The bytes of [`Page::to_document`]. They are not copied, so that any number of callers can be
/// sent one large page.
pub(super) struct Document([Bytes; 3]);

struct Markdown<R> {
    page: Arc<Page>,
    _room: R,
}

impl<R> AsRef<[u8]> for Markdown<R> {
    fn as_ref(&self) -> &[u8] {
        self.page.markdown.as_bytes()
    }
}

impl Document {
    /// `room` is what counts the page's memory. It is kept until the last byte has been sent, or
    /// slow readers could hold any number of pages.
    pub(super) fn new(page: Arc<Page>, room: impl Send + 'static) -> Self {
        let head = page.document_head();
        let markdown = Bytes::from_owner(Markdown { page, _room: room });
        Self([head.into(), markdown, Bytes::from_static(b"\n")])
    }
}

impl IntoResponse for Document {
    fn into_response(self) -> Response {
        let length: usize = self.0.iter().map(Bytes::len).sum();
        let pieces = stream::iter(self.0.map(Ok::<_, Infallible>));
        ([(CONTENT_LENGTH, length)], Body::from_stream(pieces)).into_response()
    }
}
