//! A visitor's socket, which ends without losing the last request or the last response.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::{Sleep, sleep};

use super::activity::Activity;

/// How long a request goes on after its sender has hung up. Pings and webhooks hang up at once, and
/// would otherwise never reach the site.
const AFTER_HANG_UP: Duration = Duration::from_millis(500);
/// How long the rest of a refused upload is read. Closing with bytes unread would reset the
/// connection, and the sender would never see the refusal.
const AFTER_REFUSAL: Duration = Duration::from_secs(2);

pub(super) struct VisitorStream {
    socket: TcpStream,
    activity: Arc<Activity>,
    end_timer: Option<Pin<Box<Sleep>>>,
    /// Held here, so that a WebSocket still counts after its upgrade.
    _place: OwnedSemaphorePermit,
}

impl VisitorStream {
    pub(super) fn new(
        socket: TcpStream,
        activity: Arc<Activity>,
        place: OwnedSemaphorePermit,
    ) -> Self {
        let _ = socket.set_nodelay(true);
        Self {
            socket,
            activity,
            end_timer: None,
            _place: place,
        }
    }

    fn poll_end_timer(
        &mut self,
        context: &mut Context<'_>,
        delay: Duration,
    ) -> Poll<io::Result<()>> {
        self.end_timer
            .get_or_insert_with(|| Box::pin(sleep(delay)))
            .as_mut()
            .poll(context)
            .map(Ok)
    }
}

impl AsyncRead for VisitorStream {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let room = buffer.remaining();
        ready!(Pin::new(&mut self.socket).poll_read(context, buffer))?;
        let has_hung_up = room > 0 && buffer.remaining() == room;
        if has_hung_up && self.activity.has_open_requests() {
            return self.poll_end_timer(context, AFTER_HANG_UP);
        }
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for VisitorStream {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        let written = Pin::new(&mut self.socket).poll_write(context, bytes);
        self.activity.note_write(written)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        let written = Pin::new(&mut self.socket).poll_write_vectored(context, slices);
        self.activity.note_write(written)
    }

    fn is_write_vectored(&self) -> bool {
        self.socket.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        ready!(Pin::new(&mut self.socket).poll_shutdown(context))?;
        if !self.activity.may_be_uploading() {
            return Poll::Ready(Ok(()));
        }
        let mut scrap = [0; 16 << 10];
        while self.poll_end_timer(context, AFTER_REFUSAL).is_pending() {
            let mut rest = ReadBuf::new(&mut scrap);
            let read = ready!(Pin::new(&mut self.socket).poll_read(context, &mut rest));
            if read.is_err() || rest.filled().is_empty() {
                break;
            }
        }
        Poll::Ready(Ok(()))
    }
}
