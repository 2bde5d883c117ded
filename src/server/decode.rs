//! Undoing a page's compression on its way to a browser, as forgivingly as the browser would have.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use axum::body::Body;
use axum::response::Response;
use bytes::Bytes;
use http::header::CONTENT_ENCODING;
use http_body::Frame;

use crate::site::decompress;

/// A coding that cannot be undone keeps its header and bytes.
pub(super) fn page(response: Response) -> Response {
    match response.headers().get(CONTENT_ENCODING) {
        None => response,
        // Two formats go by this name. Browsers read both, and the decoder only one.
        Some(coding) if coding.as_bytes().eq_ignore_ascii_case(b"deflate") => response,
        Some(_) => decompress(response).map(|body| {
            Body::new(Forgiving {
                body,
                has_output: false,
            })
        }),
    }
}

/// Browsers show a page whose gzip lacks its footer, or is followed by a stray PHP notice.
struct Forgiving {
    body: Body,
    has_output: bool,
}

impl http_body::Body for Forgiving {
    type Data = Bytes;
    type Error = axum::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, axum::Error>>> {
        let frame = ready!(Pin::new(&mut self.body).poll_frame(context));
        if let Some(Err(error)) = &frame
            && self.has_output
            && is_at_the_end(error)
        {
            return Poll::Ready(None);
        }
        self.has_output = true;
        Poll::Ready(frame)
    }
}

/// The decoder tells its faults apart only by their text. The errors of the body that it reads are axum's again.
fn is_at_the_end(error: &axum::Error) -> bool {
    let Some(cause) = std::error::Error::source(error).filter(|cause| !cause.is::<axum::Error>())
    else {
        return false;
    };
    cause
        .downcast_ref::<io::Error>()
        .is_some_and(|cause| cause.kind() == io::ErrorKind::UnexpectedEof)
        || ["gzip header", "extra bytes"]
            .iter()
            .any(|words| cause.to_string().contains(words))
}
