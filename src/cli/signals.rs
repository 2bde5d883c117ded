//! The signals that tell a server to reload or to stop.

use std::io;

use tokio::sync::mpsc;

const MOST_QUEUED: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Signal {
    Reload,
    Stop,
}

pub(super) struct Signals(mpsc::Receiver<Signal>);

impl Signals {
    pub(super) fn listen() -> io::Result<Self> {
        let (sender, receiver) = mpsc::channel(MOST_QUEUED);
        forward_to(sender)?;
        Ok(Self(receiver))
    }

    /// Gives a stop once no signal can arrive any more, since nothing else could end the server.
    pub(super) async fn next(&mut self) -> Signal {
        self.0.recv().await.unwrap_or(Signal::Stop)
    }

    pub(super) async fn until_stop(&mut self) {
        while self.next().await != Signal::Stop {}
    }
}

#[cfg(unix)]
fn forward_to(sender: mpsc::Sender<Signal>) -> io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};

    for (kind, meaning) in [
        (SignalKind::hangup(), Signal::Reload),
        (SignalKind::interrupt(), Signal::Stop),
        (SignalKind::terminate(), Signal::Stop),
    ] {
        let mut arrivals = signal(kind)?;
        let sender = sender.clone();
        tokio::spawn(async move {
            while arrivals.recv().await.is_some() {
                if sender.send(meaning).await.is_err() {
                    break;
                }
            }
        });
    }
    Ok(())
}

#[cfg(not(unix))]
fn forward_to(sender: mpsc::Sender<Signal>) -> io::Result<()> {
    tokio::spawn(async move {
        while tokio::signal::ctrl_c().await.is_ok() {
            if sender.send(Signal::Stop).await.is_err() {
                break;
            }
        }
    });
    Ok(())
}
