//! Undoing a page's compression on its way to a browser, as forgivingly as the browser would.

use std::error::Error;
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
        // Leave deflate alone: two formats go by that name, and the decoder reads only one.
        Some(coding) if coding.as_bytes().eq_ignore_ascii_case(b"deflate") => response,
        Some(_) => decompress(response).map(|body| {
            Body::new(ForgivingBody {
                body,
                has_output: false,
            })
        }),
    }
}

/// Takes damage after the last byte of a page for its end. Browsers show a page whose gzip lacks
/// its footer or is followed by a stray PHP notice, so it must not break because of us.
struct ForgivingBody {
    body: Body,
    has_output: bool,
}

impl http_body::Body for ForgivingBody {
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

fn is_at_the_end(error: &axum::Error) -> bool {
    let Some(cause) = error.source() else {
        return false;
    };
    // Never forgive an error of the body underneath, which axum has wrapped twice: a page that
    // broke off must not look whole.
    if cause.is::<axum::Error>() {
        return false;
    }
    let lacks_footer = cause
        .downcast_ref::<io::Error>()
        .is_some_and(|cause| cause.kind() == io::ErrorKind::UnexpectedEof);
    // Go by the text: the decoder tells its other faults apart in no other way.
    let text = cause.to_string();
    let has_stray_bytes = text.contains("gzip header") || text.contains("extra bytes");
    lacks_footer || has_stray_bytes
}
