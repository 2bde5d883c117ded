//! The signals that tell a server to reload or to stop.

use std::io;

use tokio::sync::mpsc;

const MOST_QUEUED: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Signal {
    Reload,
    Stop,
}

pub(super) struct Signals {
    arrivals: mpsc::Receiver<Signal>,
    /// One came while we waited for a stop.
    owes_reload: bool,
}

impl Signals {
    pub(super) fn listen() -> io::Result<Self> {
        let (sender, arrivals) = mpsc::channel(MOST_QUEUED);
        forward_to(sender)?;
        Ok(Self {
            arrivals,
            owes_reload: false,
        })
    }

    /// Gives a stop once no signal can arrive any more, since nothing else could end the server.
    pub(super) async fn next(&mut self) -> Signal {
        if std::mem::take(&mut self.owes_reload) {
            return Signal::Reload;
        }
        self.arrivals.recv().await.unwrap_or(Signal::Stop)
    }

    pub(super) async fn until_stop(&mut self) {
        while self.arrivals.recv().await == Some(Signal::Reload) {
            self.owes_reload = true;
        }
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
