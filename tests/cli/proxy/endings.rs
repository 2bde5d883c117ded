//! Connections that end early, on either side.

use axum::Router;
use axum::body::Body;
use axum::routing::{get, post};
use futures_util::stream;
use hyper_util::rt::{TokioExecutor, TokioIo};
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::sync::mpsc;

use super::proxy;
use super::running::{Sitetools, in_time};
use super::streaming::{HangUp, scripted};

async fn sent(site: &Sitetools, request: &str) -> TcpStream {
    let mut stream = TcpStream::connect(&site.host).await.unwrap();
    stream.write_all(request.as_bytes()).await.unwrap();
    stream
}

async fn all_of(mut stream: TcpStream) -> String {
    let mut text = String::new();
    in_time(stream.read_to_string(&mut text)).await.unwrap();
    text
}

#[tokio::test]
async fn a_request_arrives_though_its_sender_hangs_up_at_once() {
    let (sender, mut pings) = mpsc::unbounded_channel();
    let site = proxy(
        Router::new().route(
            "/",
            post(async move |body: String| sender.send(body).unwrap()),
        ),
        "",
    )
    .await;
    for _ in 0..5 {
        let ping = "POST / HTTP/1.1\r\nhost: a\r\ncontent-length: 4\r\n\r\nping";
        let stream = sent(&site, ping).await;
        // Hang up without waiting for the answer.
        drop(stream);
        assert_eq!(in_time(pings.recv()).await.unwrap(), "ping");
    }
}

#[tokio::test]
async fn what_came_before_a_break_is_passed_on() {
    let short = &["HTTP/1.1 200 OK\r\ncontent-length: 99\r\n\r\nall there is"];
    let site = Sitetools::serve(scripted(short, HangUp::AfterLastAnswer).await, "").await;
    for _ in 0..10 {
        let answer = all_of(sent(&site, "GET / HTTP/1.1\r\nhost: a\r\n\r\n").await).await;
        assert!(
            answer.starts_with("HTTP/1.1 200") && answer.ends_with("all there is"),
            "{answer}"
        );
    }
}

#[tokio::test]
async fn the_refusal_of_an_upload_reaches_its_sender() {
    let refusal =
        &["HTTP/1.1 413 Content Too Large\r\nconnection: close\r\ncontent-length: 0\r\n\r\n"];
    let site = Sitetools::serve(scripted(refusal, HangUp::AfterLastAnswer).await, "").await;
    let upload = format!(
        "POST / HTTP/1.1\r\nhost: a\r\ncontent-length: 8000000\r\n\r\n{}",
        "x".repeat(8_000_000)
    );
    for _ in 0..5 {
        let answer = all_of(sent(&site, &upload).await).await;
        assert!(answer.starts_with("HTTP/1.1 413"), "{answer}");
    }
}

#[tokio::test]
async fn a_tunnel_whose_origin_has_gone_gives_up_its_place() {
    let upgrade =
        &["HTTP/1.1 101 Switching Protocols\r\nconnection: upgrade\r\nupgrade: websocket\r\n\r\n"];
    let site = Sitetools::serve(
        scripted(upgrade, HangUp::AfterLastAnswer).await,
        "limits.connections = 1",
    )
    .await;
    let mut tunnel = sent(
        &site,
        "GET / HTTP/1.1\r\nhost: a\r\nconnection: upgrade\r\nupgrade: websocket\r\n\r\n",
    )
    .await;
    in_time(tunnel.read_to_end(&mut Vec::new())).await.unwrap();
    in_time(async { while tunnel.write_all(&[0; 1024]).await.is_ok() {} }).await;
    assert_eq!(site.get("/_sitetools/health", &[]).await.status, 200);
}

#[tokio::test]
async fn an_http2_visitor_who_stops_reading_is_let_go() {
    let endless = async || Body::from_stream(stream::repeat(Ok::<_, String>(vec![0; 1 << 16])));
    let site = proxy(
        Router::new().route("/endless", get(endless)),
        "limits.client_timeout = '1s'",
    )
    .await;
    let socket = TokioIo::new(TcpStream::connect(&site.host).await.unwrap());
    let (mut client, connection) =
        hyper::client::conn::http2::handshake(TokioExecutor::new(), socket)
            .await
            .unwrap();
    let connection = tokio::spawn(connection);
    let unread = client
        .send_request(site.request("GET", "/endless", &[], Body::empty()))
        .await
        .unwrap();
    assert_eq!(unread.status(), 200);
    let _ = in_time(connection).await.unwrap();
}

#[tokio::test]
async fn the_side_that_stalls_an_upload_gets_the_blame() {
    let routes = Router::new().route(
        "/",
        post(async |_: String| std::future::pending::<()>().await),
    );
    let site = proxy(routes, "limits.origin_timeout = '1s'").await;
    let status = async |body: &str| {
        let start = "POST / HTTP/1.1\r\nhost: localhost\r\nconnection: close\r\ncontent-length: 4";
        let answer = all_of(sent(&site, &format!("{start}\r\n\r\n{body}")).await).await;
        answer.split(' ').nth(1).unwrap().to_owned()
    };
    assert_eq!(
        tokio::join!(status("ha"), status("half")),
        ("408".into(), "504".into())
    );
}

#[tokio::test]
async fn a_stalled_mcp_call_gives_up_its_place() {
    let site = proxy(Router::new().fallback("ok"), "limits.concurrent_calls = 1")
        .await
        .ready()
        .await;
    let start =
        "POST /_sitetools/mcp HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\n";
    let answer = all_of(sent(&site, &format!("{start}content-length: 50\r\n\r\n{{")).await).await;
    assert!(answer.starts_with("HTTP/1.1 408"), "{answer}");
    assert_eq!(
        site.call("search_site", json!({"query": "a"})).await.status,
        200
    );
}
