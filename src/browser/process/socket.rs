//! DevTools over a loopback WebSocket, where the browser cannot be handed a pipe.

use std::io;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use futures_util::{SinkExt as _, StreamExt as _};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Error, Message};

use super::{Connection, LOG, Launch};

pub(super) fn spawn(
    launch: Launch<'_>,
) -> io::Result<(Child, impl Future<Output = io::Result<Connection>> + use<>)> {
    let child = Command::new(launch.executable)
        .args(launch.switches)
        .arg("--remote-debugging-port=0")
        .stdin(Stdio::null())
        .stdout(launch.log.try_clone()?)
        .stderr(launch.log)
        .spawn()?;
    let log = launch.scratch.join(LOG);
    let connecting = async move {
        let address = loop {
            if let Some(address) =
                announced_address(&String::from_utf8_lossy(&tokio::fs::read(&log).await?))
            {
                break address.to_owned();
            }
            tokio::time::sleep(Duration::from_millis(20)).await;
        };
        let unlimited = WebSocketConfig::default()
            .max_message_size(None)
            .max_frame_size(None);
        let connected =
            tokio_tungstenite::connect_async_with_config(address, Some(unlimited), true).await;
        let (outgoing, incoming) = connected.map_err(io::Error::other)?.0.split();
        Ok(Connection::new(
            incoming.filter_map(async |message| Some(message.ok()?.into_data().to_vec())),
            outgoing.with(async |message: String| Ok::<_, Error>(Message::text(message))),
        ))
    };
    Ok((child, connecting))
}

pub(super) fn kill(child: &mut Child) {
    let _ = child.kill();
}

fn announced_address(log: &str) -> Option<&str> {
    Some(
        log.split_once("DevTools listening on ")?
            .1
            .split_once('\n')?
            .0
            .trim(),
    )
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
        let (mut child, connecting) = spawn(Launch {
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
