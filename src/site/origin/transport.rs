//! The byte stream to the origin, with the ways in which real servers end one.

use std::io::{self, ErrorKind, IoSlice};
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use hyper::rt::{Read, ReadBufCursor, Write};
use hyper_util::client::legacy::connect::{Connected, Connection};
use tokio::time::{Sleep, sleep};

/// How long a failed write is held back. An origin that refuses an upload answers and hangs up, and
/// reporting the failure at once would lose that answer.
const AFTER_HANG_UP: Duration = Duration::from_millis(500);
/// Lets the request's own deadline come first, since that one tells the visitor who is to blame.
const AFTER_DEADLINE: Duration = Duration::from_millis(500);

pub(super) struct Transport<S> {
    stream: S,
    /// How long the origin may take nothing of what we send.
    timeout: Duration,
    stall_timer: Option<Pin<Box<Sleep>>>,
    hang_up_timer: Option<Pin<Box<Sleep>>>,
}

impl<S> Transport<S> {
    pub(super) fn new(stream: S, timeout: Duration) -> Self {
        Self {
            stream,
            timeout,
            stall_timer: None,
            hang_up_timer: None,
        }
    }

    /// Fails a write that makes no progress. hyper sends all that it holds before it closes, so an
    /// origin that stops reading would keep the socket long after its request was given up.
    fn watch_write<T>(
        &mut self,
        context: &mut Context<'_>,
        written: Poll<io::Result<T>>,
    ) -> Poll<io::Result<T>> {
        if written.is_ready() {
            self.stall_timer = None;
            return self.delay_hang_up(context, written);
        }
        let patience = self.timeout + AFTER_DEADLINE;
        let timer = (self.stall_timer).get_or_insert_with(|| Box::pin(sleep(patience)));
        ready!(timer.as_mut().poll(context));
        Poll::Ready(Err(ErrorKind::TimedOut.into()))
    }

    fn delay_hang_up<T>(
        &mut self,
        context: &mut Context<'_>,
        written: Poll<io::Result<T>>,
    ) -> Poll<io::Result<T>> {
        if let Poll::Ready(Err(error)) = &written
            && matches!(
                error.kind(),
                ErrorKind::BrokenPipe | ErrorKind::ConnectionReset
            )
        {
            let timer = self
                .hang_up_timer
                .get_or_insert_with(|| Box::pin(sleep(AFTER_HANG_UP)));
            ready!(timer.as_mut().poll(context));
        }
        written
    }
}

impl<S> Connection for Transport<S> {
    fn connected(&self) -> Connected {
        Connected::new()
    }
}

impl<S: Read + Unpin> Read for Transport<S> {
    /// Takes TLS that closes without notice for a normal end, since many servers close it so.
    /// HTTP's own framing still shows a response that is cut short.
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: ReadBufCursor<'_>,
    ) -> Poll<io::Result<()>> {
        match Pin::new(&mut self.stream).poll_read(context, buffer) {
            Poll::Ready(Err(error)) if error.kind() == ErrorKind::UnexpectedEof => {
                Poll::Ready(Ok(()))
            }
            read => read,
        }
    }
}

impl<S: Write + Unpin> Write for Transport<S> {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        let written = Pin::new(&mut self.stream).poll_write(context, bytes);
        self.watch_write(context, written)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        let written = Pin::new(&mut self.stream).poll_write_vectored(context, slices);
        self.watch_write(context, written)
    }

    fn is_write_vectored(&self) -> bool {
        self.stream.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        let written = Pin::new(&mut self.stream).poll_flush(context);
        self.watch_write(context, written)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}

#[cfg(test)]
mod tests {
    use hyper_util::rt::TokioIo;
    use tokio::io::AsyncWriteExt as _;

    use super::*;

    #[tokio::test]
    async fn a_write_fails_if_the_origin_stops_reading() {
        let (ours, _unread) = tokio::io::duplex(4);
        let mut stream = TokioIo::new(Transport::new(TokioIo::new(ours), Duration::ZERO));
        let error = stream.write_all(b"more than four").await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::TimedOut);
    }
}
