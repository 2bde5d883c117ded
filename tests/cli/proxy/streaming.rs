//! Bodies that pass piece by piece, and origins that misbehave.

use std::convert::Infallible;
use std::io::Write;

use axum::Router;
use axum::body::Body;
use axum::extract::Request;
use axum::routing::{get, post};
use bytes::Bytes;
use futures_util::{SinkExt, StreamExt, stream};
use http::{HeaderMap, StatusCode};
use http_body::Frame;
use http_body_util::{BodyExt, StreamBody};
use hyper_util::client::legacy::Client;
use hyper_util::rt::{TokioExecutor, TokioIo};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;
use tokio_tungstenite::tungstenite::protocol::Role;

use super::proxy;
use super::running::{Reply, Sitetools, TAG, in_time, page};
use crate::support::until;

/// A body that a test writes piece by piece.
pub(super) fn pipe() -> (mpsc::UnboundedSender<&'static str>, Body) {
    let (sender, mut receiver) = mpsc::unbounded_channel();
    let pieces = stream::poll_fn(move |context| receiver.poll_recv(context));
    (sender, Body::from_stream(pieces.map(Ok::<_, Infallible>)))
}

/// Answers with the request's body as it arrives, under the request's content type.
pub(super) fn mirror() -> Router {
    let reflect = async |request: Request| {
        (
            [("content-type", request.headers()["content-type"].clone())],
            request.into_body(),
        )
    };
    Router::new().route("/mirror", post(reflect))
}

#[tokio::test]
async fn early_bytes_arrive_before_the_rest_is_written() {
    let site = proxy(mirror(), "").await;
    for (content_type, coding, first, rest) in [
        ("text/event-stream", "gzip", "data: 1\n\n", "data: 2\n\n"),
        (
            "text/html",
            "identity",
            "<html><head></head><body>first half",
            "second half",
        ),
        (
            "text/html",
            "identity",
            "<html><head><link rel=preload href=a>",
            "</head><body>late",
        ),
        (
            "text/html",
            "gzip",
            "<html><head></head><body>first half",
            "second half",
        ),
    ] {
        let (writer, body) = pipe();
        writer.send(first).unwrap();
        let headers = [("content-type", content_type), ("accept-encoding", coding)];
        let mut response = site
            .open(site.request("POST", "/mirror", &headers, body))
            .await;
        let is_gzip = response.headers().contains_key("content-encoding");
        let mut decoder = flate2::write::GzDecoder::new(Vec::new());
        let mut text = String::new();
        for (piece, next) in [
            (first, Some(rest)),
            (rest.trim_start_matches("</head>"), None),
        ] {
            while !text.replace(TAG, "").ends_with(piece) {
                let data = in_time(response.frame())
                    .await
                    .unwrap()
                    .unwrap()
                    .into_data()
                    .unwrap();
                if is_gzip {
                    decoder.write_all(&data).unwrap();
                    decoder.flush().unwrap();
                    text = String::from_utf8(decoder.get_ref().clone()).unwrap();
                } else {
                    text.push_str(str::from_utf8(&data).unwrap());
                }
            }
            if let Some(next) = next {
                writer.send(next).unwrap();
            }
        }
        assert_eq!(
            text,
            format!("{first}{rest}").replace("</head>", &format!("{TAG}</head>"))
        );
    }
}

#[tokio::test]
async fn trailers_follow_a_page() {
    let answer = async || {
        let trailers = HeaderMap::from_iter([("x-sum".parse().unwrap(), 7.into())]);
        let frames = [
            Frame::data(Bytes::from(page("a", "b"))),
            Frame::trailers(trailers),
        ]
        .map(Ok::<_, Infallible>);
        (
            [("content-type", "text/html"), ("trailer", "x-sum")],
            Body::new(StreamBody::new(stream::iter(frames))),
        )
    };
    let site = proxy(Router::new().route("/", get(answer)), "").await;
    let response = site
        .open(site.request("GET", "/", &[("te", "trailers")], Body::empty()))
        .await;
    assert_eq!(
        response.collect().await.unwrap().trailers().unwrap()["x-sum"],
        "7"
    );
}

#[tokio::test]
async fn a_websocket_works_both_ways() {
    let accept = async |mut request: Request| {
        let key = derive_accept_key(request.headers()["sec-websocket-key"].as_bytes());
        tokio::spawn(async move {
            let stream = TokioIo::new(hyper::upgrade::on(&mut request).await.unwrap());
            let (output, input) = WebSocketStream::from_raw_socket(stream, Role::Server, None)
                .await
                .split();
            input.forward(output).await
        });
        let headers = [("connection", "upgrade"), ("upgrade", "websocket")];
        (
            StatusCode::SWITCHING_PROTOCOLS,
            headers,
            [("sec-websocket-accept", key)],
        )
    };
    let site = proxy(Router::new().route("/socket", get(accept)), "").await;
    let (mut socket, _) = in_time(tokio_tungstenite::connect_async(format!(
        "ws://{}/socket",
        site.host
    )))
    .await
    .unwrap();
    for text in ["one", "two"] {
        socket.send(text.into()).await.unwrap();
        assert_eq!(
            in_time(socket.next())
                .await
                .unwrap()
                .unwrap()
                .to_text()
                .unwrap(),
            text
        );
    }
}

/// When a scripted origin closes a connection.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum HangUp {
    AfterLastAnswer,
    OnNextRequest,
}

/// An origin that gives each connection the `answers`, one for each request.
pub(super) async fn scripted(answers: &'static [&'static str], hang_up: HangUp) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            tokio::spawn(follow_script(stream, answers, hang_up));
        }
    });
    address
}

async fn follow_script(stream: TcpStream, answers: &[&str], hang_up: HangUp) {
    let mut lines = BufReader::new(stream).lines();
    let mut answers = answers.iter();
    while let Ok(Some(line)) = lines.next_line().await {
        let ends_request = line.is_empty();
        if !ends_request {
            continue;
        }
        let Some(answer) = answers.next() else { return };
        let _ = lines.get_mut().write_all(answer.as_bytes()).await;
        if hang_up == HangUp::AfterLastAnswer && answers.len() == 0 {
            return;
        }
    }
}

#[tokio::test]
async fn a_read_is_repeated_when_the_origin_drops_a_kept_connection() {
    let answers = &["HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nok"];
    let site = Sitetools::serve(scripted(answers, HangUp::OnNextRequest).await, "").await;
    for _ in 0..4 {
        assert_eq!(site.get("/", &[]).await.text(), "ok");
    }
}

#[tokio::test]
async fn a_link_that_fills_a_cart_is_not_repeated() {
    let answers = &["HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nok"];
    let site = Sitetools::serve(scripted(answers, HangUp::OnNextRequest).await, "").await;
    let add = async || site.get("/?add-to-cart=7", &[("cookie", "cart=1")]).await;
    // Only a request on a kept connection is dropped, and the one before it may not have left one.
    until("a request that is dropped", async || {
        (add().await.status == 502).then_some(())
    })
    .await;
}

#[tokio::test]
async fn a_page_that_breaks_off_does_not_look_whole() {
    let cut = &[
        "HTTP/1.1 200 OK\r\ncontent-type: text/html\r\ntransfer-encoding: chunked\r\n\r\n\
         9\r\n<body>cut\r\n",
    ];
    let site = Sitetools::serve(scripted(cut, HangUp::AfterLastAnswer).await, "").await;
    let client = Client::builder(TokioExecutor::new()).build_http();
    let whole = async {
        let request = site.request("GET", "/", &[], Body::empty());
        let response = client.request(request).await.ok()?;
        response.collect().await.ok()
    };
    assert!(in_time(whole).await.is_none());
}

#[tokio::test]
async fn headers_that_browsers_accept_are_accepted() {
    let cookies: String = (0..300)
        .map(|number| format!("set-cookie: c{number}=1\r\n"))
        .collect();
    let odd = "x-spaced : 1\r\nx-folded: a\r\n b\r\nno colon\r\n";
    let answer: &str =
        format!("HTTP/1.1 200 OK\r\n{odd}{cookies}content-length: 2\r\n\r\nok").leak();
    let site = Sitetools::serve(
        scripted(vec![answer].leak(), HangUp::OnNextRequest).await,
        "",
    )
    .await;
    let mut client = Client::builder(TokioExecutor::new());
    let request = client
        .http1_max_headers(400)
        .build_http()
        .request(site.request("GET", "/", &[], Body::empty()));
    let reply = Reply::of(in_time(request).await.unwrap()).await;
    assert_eq!(
        (
            reply.header("x-spaced"),
            reply.header("x-folded"),
            reply.text()
        ),
        ("1", "a b", "ok")
    );
    assert_eq!(reply.headers.get_all("set-cookie").iter().count(), 300);
}
