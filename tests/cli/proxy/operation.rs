//! Running in production: timeouts, signals, metrics and logs.

use std::time::Duration;

use axum::Router;
use axum::response::Html;
use axum::routing::{get, post};
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::oneshot;

use super::proxy;
use super::running::{Reply, Sitetools, folder, in_time, origin, page};
use super::streaming::{mirror, pipe};

fn home() -> Router {
    Router::new().route("/", get(Html(page("Home", "All about otters"))))
}

#[tokio::test]
async fn an_origin_that_is_down_gives_502_while_search_goes_on() {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    let (stop, stopped) = oneshot::channel();
    let server =
        axum::serve(listener, home()).with_graceful_shutdown(async { stopped.await.unwrap() });
    let server = tokio::spawn(server.into_future());
    let site = Sitetools::serve(format!("http://{address}"), "")
        .await
        .ready()
        .await;
    assert_eq!(site.get("/", &[]).await.status, 200);
    stop.send(()).unwrap();
    in_time(server).await.unwrap().unwrap();

    let reply = site.get("/", &[]).await;
    assert_eq!(
        (reply.status, reply.header("cache-control")),
        (502, "no-store")
    );
    assert_eq!(
        site.call("search_site", json!({"query": "otters"}))
            .await
            .json()["total"],
        1
    );
}

#[tokio::test]
async fn a_silent_origin_gives_504_but_an_upload_may_take_longer() {
    let routes = home()
        .route("/slow", get(std::future::pending::<()>))
        .route("/upload", post(async |body: String| body));
    let site = proxy(routes, "limits.origin_timeout = '2s'").await;
    let (writer, body) = pipe();
    let trickle = async move {
        for _ in 0..30 {
            writer.send("x").unwrap();
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    };
    let (slow, upload, ()) = tokio::join!(
        site.get("/slow", &[]),
        site.send("POST", "/upload", &[], body),
        trickle
    );
    assert_eq!((slow.status, upload.text()), (504, "x".repeat(30).as_str()));
}

#[tokio::test]
async fn a_connection_without_a_whole_request_gives_up_its_place() {
    let site = proxy(home(), "[limits]\nconnections = 2\nclient_timeout = '1s'").await;
    let mut idle = Vec::new();
    for start in ["", "GET / HTTP/1.1\r\nHost:"] {
        let mut stream = TcpStream::connect(&site.host).await.unwrap();
        stream.write_all(start.as_bytes()).await.unwrap();
        idle.push(stream);
    }
    assert_eq!(site.get("/", &[]).await.status, 200);
    site.wait_for_log("limits.connections").await;
    for mut stream in idle {
        assert_eq!(in_time(stream.read(&mut [0])).await.unwrap_or(0), 0);
    }
}

#[tokio::test]
async fn stopping_lets_open_requests_finish() {
    let mut site = proxy(mirror(), "").await;
    let _idle = TcpStream::connect(&site.host).await.unwrap();
    let (writer, body) = pipe();
    writer.send("before ").unwrap();
    let response = site
        .open(site.request("POST", "/mirror", &[("content-type", "text/plain")], body))
        .await;
    site.signal("TERM").await;
    site.wait_for_log("stopping").await;
    writer.send("and after").unwrap();
    drop(writer);
    assert_eq!(Reply::of(response).await.text(), "before and after");
    assert!(
        crate::support::until("the exit", async || site.server.child.try_wait().unwrap())
            .await
            .success()
    );
    assert!(
        !site.server.log().contains("cut off"),
        "{}",
        site.server.log()
    );
}

#[tokio::test]
async fn sighup_applies_a_good_configuration_and_survives_a_bad_one() {
    let site = proxy(home(), "").await.ready().await;
    std::fs::write(&site.config_file, "tools.prefix = 'new_'").unwrap();
    site.signal("HUP").await;
    site.wait_for_log("reloaded the configuration").await;
    assert_eq!(
        site.call("new_search_site", json!({"query": "otters"}))
            .await
            .json()["total"],
        1
    );

    std::fs::write(&site.config_file, "tools.prefiks = 'bad_'").unwrap();
    site.signal("HUP").await;
    assert!(
        site.wait_for_log("the old one stays")
            .await
            .contains("prefiks")
    );
    assert_eq!(
        site.call("new_search_site", json!({"query": "otters"}))
            .await
            .json()["total"],
        1
    );
}

#[tokio::test]
async fn metrics_have_a_listener_of_their_own_and_logs_can_be_json() {
    let address = origin(home()).await;
    let config = "[server]\nmetrics_listen = '127.0.0.1:0'\naccess_log = true";
    let site = Sitetools::start(
        folder(&[("sitetools.toml", config)]),
        &["serve", &address, "--log-format", "json"],
    )
    .await;
    let site = site.ready().await;
    site.get("/?token=secret", &[]).await;
    site.call("invented_by_a_visitor", json!({})).await;
    assert_eq!(site.get("/metrics", &[]).await.status, 404);

    let host = site.wait_for_log("/metrics on ").await;
    let request = http::Request::get(format!(
        "http://{}/metrics",
        host.split('"').next().unwrap()
    ));
    let reply = Reply::of(site.open(request.body(().into()).unwrap()).await).await;
    let metrics = reply.text();
    for line in [
        r#"sitetools_requests_total{route="site",status="2xx"} 1"#,
        "sitetools_index_ready 1",
        r#"tool="unknown""#,
    ] {
        assert!(metrics.contains(line), "{line} in {metrics}");
    }
    site.wait_for_log(r#""method":"GET","path":"/","status":200"#)
        .await;
    assert!(!site.server.log().contains("secret"));
}
