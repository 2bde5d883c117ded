//! What reaches the origin of a request, and the visitor of its answer.

use axum::body::Body;
use axum::extract::Request;
use axum::response::{AppendHeaders, Html};
use axum::routing::get;
use axum::{Json, Router};
use http::HeaderMap;
use http_body_util::BodyExt;
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::proxy;
use super::running::{Reply, Sitetools, TAG, in_time, origin, page};
use super::streaming::{HangUp, scripted};

fn echo() -> Router {
    Router::new().fallback(async |request: Request| {
        let (parts, body) = request.into_parts();
        let body = String::from_utf8(body.collect().await.unwrap().to_bytes().into()).unwrap();
        let mut seen =
            json!({"method": parts.method.as_str(), "uri": parts.uri.to_string(), "body": body});
        for (name, value) in &parts.headers {
            seen[name.as_str()] = value.to_str().unwrap().into();
        }
        (
            [
                ("connection", "x-hop"),
                ("x-hop", "1"),
                ("keep-alive", "timeout=5"),
            ],
            Json(seen),
        )
    })
}

const CLAIMS: [(&str, &str); 5] = [
    ("x-forwarded-for", "203.0.113.7"),
    ("x-forwarded-proto", "https"),
    ("x-forwarded-host", "public.example"),
    ("x-real-ip", "203.0.113.7"),
    ("forwarded", "for=203.0.113.7"),
];

fn forwarded(seen: &Value) -> Value {
    ["host", "x-forwarded-for", "x-forwarded-proto", "x-real-ip"]
        .map(|name| seen[name].clone())
        .into()
}

#[tokio::test]
async fn methods_addresses_and_bodies_pass_but_hop_by_hop_headers_do_not() {
    let site = proxy(echo(), "").await;
    for method in [
        "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "PROPFIND", "GET",
    ] {
        let headers = [
            ("connection", "x-secret"),
            ("x-secret", "1"),
            ("x-kept", "1"),
        ];
        let reply = site
            .send(method, "/a//b%2Fc/../d?x=%20&x=+", &headers, "the body")
            .await;
        let seen = reply.json();
        assert_eq!(
            [&seen["method"], &seen["uri"], &seen["body"]],
            [method, "/a//b%2Fc/../d?x=%20&x=+", "the body"]
        );
        assert_eq!(
            (&seen["x-kept"], &seen["x-secret"]),
            (&json!("1"), &Value::Null)
        );
        assert_eq!(
            (reply.header("x-hop"), reply.header("keep-alive")),
            ("", "")
        );
    }
}

#[tokio::test]
async fn forwarding_headers_are_believed_only_from_listed_proxies() {
    let site = proxy(echo(), "").await;
    let seen = site.get("/", &CLAIMS).await.json();
    assert_eq!(
        forwarded(&seen),
        json!([site.host, "127.0.0.1", "http", null])
    );
    assert_eq!(seen["forwarded"], Value::Null);
    site.wait_for_log("is not in server.trusted_proxies").await;

    let site = proxy(echo(), "server.trusted_proxies = ['127.0.0.1']").await;
    let seen = site.get("/", &CLAIMS).await.json();
    assert_eq!(
        forwarded(&seen),
        json!(["public.example", "203.0.113.7", "https", "203.0.113.7"])
    );
    assert_eq!(
        site.get("/", &[]).await.json()["x-forwarded-for"],
        "127.0.0.1"
    );
}

#[tokio::test]
async fn a_page_for_local_addresses_only_stays_out_of_the_tools() {
    let staff = async |request: HeaderMap| match request.get("x-forwarded-for") {
        Some(address) if address != "127.0.0.1" => Err(http::StatusCode::FORBIDDEN),
        _ => Ok(Html(page("Staff", "giraffe"))),
    };
    let routes = Router::new()
        .route("/", get(Html(page("Home", "<a href=/staff>Staff</a>"))))
        .route("/staff", get(staff));
    let site = proxy(routes, "").await.ready().await;
    assert_eq!(site.get("/staff", &[]).await.status, 200);
    assert_eq!(
        site.call("search_site", json!({"query": "giraffe"}))
            .await
            .json()["total"],
        0
    );
}

#[tokio::test]
async fn a_connection_that_was_signed_in_serves_nobody_else() {
    let answers = &[
        "HTTP/1.1 200 OK\r\ncontent-length: 3\r\n\r\nnew",
        "HTTP/1.1 200 OK\r\ncontent-length: 4\r\n\r\nused",
    ];
    let site = Sitetools::serve(scripted(answers, HangUp::OnNextRequest).await, "").await;
    for (credentials, connection) in [
        ("NTLM a", "new"),
        ("negotiate a", "new"),
        ("Basic a", "new"),
        ("Basic a", "used"),
    ] {
        assert_eq!(
            site.get("/", &[("authorization", credentials)])
                .await
                .text(),
            connection,
            "{credentials}"
        );
    }
}

#[tokio::test]
async fn head_over_http2_has_no_body() {
    let site = proxy(
        Router::new().route("/", get(Html(page("Home", &"words ".repeat(500))))),
        "",
    )
    .await
    .ready()
    .await;
    for path in ["/", "/index.md", "/llms.txt"] {
        let mut request = site.request("HEAD", path, &[("accept-encoding", "gzip")], Body::empty());
        *request.version_mut() = http::Version::HTTP_2;
        let reply = Reply::of(site.open(request).await).await;
        assert_eq!((reply.status, reply.body.len()), (200, 0), "{path}");
    }
}

#[tokio::test]
async fn an_origin_that_keeps_its_own_name_sees_it_in_origin_too() {
    let address = origin(echo()).await;
    let site = Sitetools::serve(&address, "server.forward_host = false").await;
    let seen = site
        .send(
            "POST",
            "/",
            &[("origin", &format!("http://{}", site.host))],
            (),
        )
        .await
        .json();
    assert_eq!(
        [&seen["host"], &seen["origin"]],
        [&address["http://".len()..], &address]
    );
    let foreign = site
        .send("POST", "/", &[("origin", "https://other.example")], ())
        .await
        .json();
    assert_eq!(foreign["origin"], "https://other.example");
}

#[tokio::test]
async fn an_absolute_request_address_cannot_choose_another_server() {
    let site = proxy(echo(), "").await;
    let other = origin(Router::new().fallback("the other server")).await;
    let mut stream = TcpStream::connect(&site.host).await.unwrap();
    let request = format!("GET {other}/a HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n");
    stream.write_all(request.as_bytes()).await.unwrap();
    let mut reply = String::new();
    in_time(stream.read_to_string(&mut reply)).await.unwrap();
    assert!(reply.contains(r#""uri":"/a""#), "{reply}");
}

#[tokio::test]
async fn redirects_links_and_cookies_stay_on_the_public_address() {
    let login = async |request: HeaderMap| {
        let own = request["host"].to_str().unwrap();
        let headers = [
            ("location", format!("http://{own}/home?next=http://{own}/")),
            ("refresh", format!("0; URL='http://{own}/later'")),
            (
                "link",
                format!(
                    "<http://{own}/a.css>; rel=preload, <https://cdn.example/b>, <http://{own}9/c>"
                ),
            ),
            ("set-cookie", "a=1; Domain=127.0.0.1; Path=/".into()),
            (
                "set-cookie",
                "b=2; Expires=Wed, 01 Jan 2031 00:00:00 GMT".into(),
            ),
            ("set-cookie", "c=3; domain=.public.example; HttpOnly".into()),
        ];
        (http::StatusCode::FOUND, AppendHeaders(headers))
    };
    let linked = async |request: HeaderMap| {
        Html(page(
            "a",
            &format!("<a href='http://{}/'>", request["host"].to_str().unwrap()),
        ))
    };
    let address = origin(
        Router::new()
            .route("/login", get(login))
            .route("/linked", get(linked)),
    )
    .await;
    let site = Sitetools::serve(
        &address,
        "site.public_url = 'https://public.example'\nserver.forward_host = false",
    )
    .await;

    let reply = site.get("/login", &[]).await;
    assert_eq!(
        reply.header("location"),
        format!("https://public.example/home?next={address}/")
    );
    assert_eq!(
        reply.header("refresh"),
        "0; URL='https://public.example/later'"
    );
    assert_eq!(
        reply.header("link"),
        format!(
            "<https://public.example/a.css>; rel=preload, <https://cdn.example/b>, <{address}9/c>"
        )
    );
    let cookies: Vec<_> = reply.headers.get_all("set-cookie").iter().collect();
    assert_eq!(
        cookies,
        [
            "a=1; Path=/",
            "b=2; Expires=Wed, 01 Jan 2031 00:00:00 GMT",
            "c=3; domain=.public.example; HttpOnly"
        ]
    );

    assert!(site.get("/linked", &[]).await.text().contains(&address));
    site.wait_for_log("forward Host").await;
}

#[tokio::test]
async fn http2_visitors_get_pages_and_their_cookies_are_joined() {
    let site = proxy(echo().route("/page", get(Html(page("a", "b")))), "").await;
    let send = async |method, path, body| {
        let mut request = site.request(method, path, &[("cookie", "a=1"), ("cookie", "b=2")], body);
        *request.version_mut() = http::Version::HTTP_2;
        Reply::of(site.open(request).await).await
    };
    assert!(
        send("GET", "/page", Body::empty())
            .await
            .text()
            .contains(TAG)
    );
    let seen = send(
        "POST",
        "/",
        Body::from_stream(Body::from("streamed").into_data_stream()),
    )
    .await
    .json();
    assert_eq!(
        [&seen["cookie"], &seen["host"], &seen["body"]],
        ["a=1; b=2", &site.host, "streamed"]
    );
}
