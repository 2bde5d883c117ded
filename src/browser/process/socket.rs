//! DevTools over a loopback WebSocket, where the browser cannot be handed a pipe.

use std::io;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use futures_util::{SinkExt as _, StreamExt as _};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Error, Message};

use super::{Connection, LOG, SpawnOptions};

const LOG_POLL_INTERVAL: Duration = Duration::from_millis(20);

pub(super) fn spawn(
    options: SpawnOptions<'_>,
) -> io::Result<(Child, impl Future<Output = io::Result<Connection>> + use<>)> {
    let child = Command::new(options.executable)
        .args(options.switches)
        .arg("--remote-debugging-port=0")
        .stdin(Stdio::null())
        .stdout(options.log.try_clone()?)
        .stderr(options.log)
        .spawn()?;
    Ok((child, connect(options.scratch.join(LOG))))
}

/// Waits for the browser to print its address to `log`, and connects to that.
async fn connect(log: PathBuf) -> io::Result<Connection> {
    let address = loop {
        let printed = tokio::fs::read(&log).await?;
        if let Some(address) = announced_address(&String::from_utf8_lossy(&printed)) {
            break address.to_owned();
        }
        tokio::time::sleep(LOG_POLL_INTERVAL).await;
    };
    let unlimited = WebSocketConfig::default()
        .max_message_size(None)
        .max_frame_size(None);
    let (socket, _) = tokio_tungstenite::connect_async_with_config(address, Some(unlimited), true)
        .await
        .map_err(io::Error::other)?;
    let (outgoing, incoming) = socket.split();
    Ok(Connection::new(
        incoming.filter_map(async |message| Some(message.ok()?.into_data().to_vec())),
        outgoing.with(async |message: String| Ok::<_, Error>(Message::text(message))),
    ))
}

pub(super) fn kill(child: &mut Child) {
    let _ = child.kill();
}

fn announced_address(log: &str) -> Option<&str> {
    let (_, rest) = log.split_once("DevTools listening on ")?;
    let (address, _) = rest.split_once('\n')?;
    Some(address.trim())
}

#[cfg(all(test, unix))]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[tokio::test]
    async fn connects_to_the_address_that_the_program_announces() {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let script = format!(
            "echo DevTools listening on ws://{}/devtools >&2",
            listener.local_addr().unwrap()
        );
        tokio::spawn(async move {
            let mut socket = tokio_tungstenite::accept_async(listener.accept().await.unwrap().0)
                .await
                .unwrap();
            let asked: Value =
                serde_json::from_slice(&socket.next().await.unwrap().unwrap().into_data()).unwrap();
            let reply = json!({"id": asked["id"], "result": {"asked": asked["method"]}});
            socket.send(Message::text(reply.to_string())).await.unwrap();
        });
        let scratch = tempfile::tempdir().unwrap();
        let log = std::fs::File::create(scratch.path().join(LOG)).unwrap();
        let switches = vec!["-c".into(), script.into()];
        let (mut child, connecting) = spawn(SpawnOptions {
            executable: "/bin/sh".as_ref(),
            switches,
            scratch: scratch.path(),
            log,
        })
        .unwrap();

        let reply = connecting
            .await
            .unwrap()
            .root()
            .send("Browser.getVersion", json!({}))
            .await
            .unwrap();
        assert_eq!(reply, json!({"asked": "Browser.getVersion"}));
        kill(&mut child);
        child.wait().unwrap();
    }
}
