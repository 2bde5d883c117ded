//! A site in trouble must not take its index with it.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use axum::body::Body;
use axum::response::{Html, IntoResponse, Redirect, Response};
use http::{Request, StatusCode};
use serde_json::json;

use super::board::{
    Board, LINKED_JOBS, crawl_into_trouble, crawl_well, is_job, job_page, listed_jobs, readiness,
    refresh,
};
use crate::support::{Answer, Server, Workspace, html, page, until};

const JOBS: usize = 30;
const SIGN_IN_FORM: &str = "<form method=post><input name=user><input type=password name=word>\
                            <button>Sign in</button></form>";

fn status(code: u16) -> Option<Response> {
    Some(StatusCode::from_u16(code).unwrap().into_response())
}

fn maintenance(_: &str) -> Option<Response> {
    page("Back soon", "We are down for maintenance.")
}

fn forbidden(_: &str) -> Option<Response> {
    status(403)
}

fn sign_in_wall(path: &str) -> Option<Response> {
    if path.starts_with("/login") {
        return page("Sign in", SIGN_IN_FORM);
    }
    Some(Redirect::to(&format!("/login?next={path}")).into_response())
}

async fn metrics_of(server: &Server) -> String {
    let host = until("the address of the metrics", async || {
        let log = server.log();
        let (_, rest) = log.split_once("/metrics on ")?;
        Some(rest.split_once('\n')?.0.to_owned())
    })
    .await;
    let url = format!("http://{host}/metrics");
    Answer::of(Request::get(url).body(Body::empty()).unwrap())
        .await
        .text()
}

/// Checks that `fault` is told of, costs no job even over a restart, and ends with its cause.
async fn assert_outlasted(
    fault: impl FnMut(&str) -> Option<Response> + Send + 'static,
    expected: &str,
) {
    let board = Board::with(JOBS).await;
    let server = board.serve().await;
    board.fail(fault);
    let ready = crawl_into_trouble(&server).await;
    let problem = ready["problem"].as_str().unwrap();
    assert!(problem.contains(expected), "{ready}");
    assert_eq!(ready["pages"], JOBS + 1);
    assert_eq!(listed_jobs(&server).await, JOBS);
    until("a warning in the log", async || {
        server.log().contains("WARN").then_some(())
    })
    .await;

    drop(server);
    let server = board.serve().await;
    assert_eq!(listed_jobs(&server).await, JOBS);
    board.mend();
    until("a crawl that nobody asked for", async || {
        readiness(&server).await["problem"].as_null()
    })
    .await;
    assert_eq!(listed_jobs(&server).await, JOBS);
}

#[tokio::test]
async fn a_maintenance_page_is_held_back() {
    assert_outlasted(maintenance, "held back").await;
}

#[tokio::test]
async fn a_maintenance_page_that_shows_its_address_is_held_back_behind_a_good_sitemap() {
    let notice = |path: &str| match path {
        "/sitemap.xml" | "/robots.txt" => None,
        _ => page("Back soon", &format!("{path} is down for maintenance.")),
    };
    assert_outlasted(notice, "held back").await;
}

#[tokio::test]
async fn a_notice_is_known_whatever_varies_in_it() {
    let notices: [fn(&str) -> Option<Response>; 3] = [
        |path| {
            page(
                &format!("Cannot show {path}"),
                "We are down for maintenance.",
            )
        },
        |path| {
            page(
                "Back soon",
                &format!("{} Request {path}", "We are sorry. ".repeat(200)),
            )
        },
        |path| match path.strip_prefix("/down?from=") {
            Some(from) => page("Back soon", &format!("{from} is down.")),
            None => Some(Redirect::to(&format!("/down?from={path}")).into_response()),
        },
    ];
    let board = Board::with(JOBS).await;
    board.index(&[]).await;
    for notice in notices {
        board.fail(move |path| {
            if is_job(path) || path.starts_with("/down") {
                notice(path)
            } else {
                None
            }
        });
        let held = board.index(&[]).await;
        assert!(held.stderr.contains("held back"), "{}", held.stdout);
    }
}

#[tokio::test]
async fn pages_that_are_unlisted_and_withheld_leave_even_in_an_incident() {
    const OPEN: usize = 18;
    let noindex: fn(&str) -> Option<Response> = |path| {
        let page = job_page(&format!("Keeper {}", &path["/jobs/".len()..]));
        Some(([("x-robots-tag", "noindex")], page).into_response())
    };
    for withheld in [forbidden, noindex] {
        let board = Board::with(JOBS).await;
        board.index(&[]).await;
        (OPEN..JOBS).for_each(|number| board.remove(number));
        board.fail(move |path| {
            let number: usize = path.strip_prefix("/jobs/")?.parse().ok()?;
            if number < OPEN { None } else { withheld(path) }
        });
        board.index(&[]).await;
        board.configure("index.read_only = true");
        assert_eq!(listed_jobs(&board.serve().await).await, OPEN);
    }
}

#[tokio::test]
async fn a_wall_is_known_by_where_it_leads_and_stands_through_maintenance() {
    let gate: fn(&str) -> Option<Response> = |path| match path.split('?').next()? {
        "/welcome" => page("Opening soon", SIGN_IN_FORM),
        _ => Some(Redirect::to(&format!("/welcome?from={path}")).into_response()),
    };
    let provider = |_: &str| Some(Redirect::to("https://id.example/start").into_response());
    for wall in [gate, provider] {
        let board = Board::with(JOBS).await;
        board.index(&[]).await;
        for fault in [wall, maintenance] {
            board.fail(fault);
            let held = board.index(&[]).await;
            assert!(held.stderr.contains("suspended"), "{}", held.stderr);
        }
    }
}

#[tokio::test]
async fn a_site_that_times_out_keeps_its_index() {
    assert_outlasted(|_| status(408), "does not answer").await;
}

#[tokio::test]
async fn a_sitemap_that_is_missing_loses_no_page() {
    let missing = |path: &str| status(404).filter(|_| path == "/sitemap.xml");
    assert_outlasted(missing, "a sitemap is missing or empty").await;
}

#[tokio::test]
async fn a_sitemap_that_fails_loses_no_page() {
    let failing = |path: &str| status(500).filter(|_| path == "/sitemap.xml");
    assert_outlasted(failing, "a sitemap is missing or empty").await;
}

#[tokio::test]
async fn a_sitemap_that_is_empty_loses_no_page() {
    let empty = |path: &str| (path == "/sitemap.xml").then(|| "<urlset/>".into_response());
    assert_outlasted(empty, "a sitemap is missing or empty").await;
}

#[tokio::test]
async fn a_wall_across_the_site_suspends_the_tools_and_keeps_the_store() {
    for wall in [sign_in_wall, forbidden] {
        let board = Board::with(JOBS).await;
        let server = board.serve().await;
        board.fail(wall);
        let ready = crawl_into_trouble(&server).await;
        let problem = ready["problem"].as_str().unwrap();
        assert!(problem.contains("anonymous visitors"), "{ready}");

        drop(server);
        let server = board.serve().await;
        for (tool, arguments) in [
            ("search_site", json!({"query": "walrus"})),
            ("list_jobs", json!({})),
            ("read_page", json!({"path": "/jobs/7"})),
        ] {
            let answer = server.call(tool, arguments).await;
            assert_eq!(answer["code"], "unavailable", "{tool}: {answer}");
        }

        // Lift the wall as a crawl begins, and count from there: one may be under way now.
        let fetched = Arc::new(AtomicUsize::new(0));
        let counter = fetched.clone();
        let mut is_lifted = false;
        board.fail(move |path| {
            is_lifted |= path == "/robots.txt";
            if !is_lifted {
                return wall(path);
            }
            counter.fetch_add(usize::from(path.starts_with("/jobs/")), Ordering::Relaxed);
            None
        });
        server.until_hits("walrus", JOBS).await;
        assert!(fetched.load(Ordering::Relaxed) < JOBS, "all were fetched");
    }
}

/// A board all of whose jobs have changed, and whose pages give `fault` for some of their requests.
async fn board_in_passing_trouble(
    fault: fn(&str) -> Option<Response>,
    requests: Range<usize>,
) -> Board {
    let board = Board::with(JOBS).await;
    board.index(&[]).await;
    for number in 0..JOBS {
        board.publish(number, &format!("Senior keeper {number}"));
    }
    let mut count = 0;
    board.fail(move |path| {
        count += 1;
        if requests.contains(&count) {
            fault(path)
        } else {
            None
        }
    });
    board
}

#[tokio::test]
async fn trouble_that_ends_during_a_crawl_costs_no_page() {
    for fault in [maintenance, sign_in_wall, forbidden] {
        let board = board_in_passing_trouble(fault, 10..15).await;
        assert_eq!(board.index(&[]).await.json()["pages"], JOBS + 1);
        assert_eq!(board.serve().await.hits("senior").await, JOBS);
    }
}

#[tokio::test]
async fn trouble_that_begins_near_the_end_of_a_crawl_is_held_back() {
    for fault in [maintenance, sign_in_wall, forbidden] {
        let board = board_in_passing_trouble(fault, JOBS..usize::MAX).await;
        let held = board.index(&[]).await;
        assert!(held.stderr.contains("held back"), "{}", held.stderr);
        board.configure("index.read_only = true");
        assert_eq!(listed_jobs(&board.serve().await).await, JOBS);
    }
}

#[tokio::test]
async fn a_firewall_that_closes_in_the_middle_of_a_crawl_loses_no_page() {
    let board = Board::with(JOBS).await;
    let server = board.serve().await;
    for number in 0..JOBS {
        board.publish(number, &format!("Senior keeper {number}"));
    }
    let mut requests = 0;
    board.fail(move |_| {
        requests += 1;
        status(403).filter(|_| requests > 10)
    });
    assert_eq!(crawl_into_trouble(&server).await["pages"], JOBS + 1);
    board.mend();
    server.until_hits("senior", JOBS).await;
}

#[tokio::test]
async fn the_terminal_and_the_metrics_tell_of_a_loss_until_it_is_accepted() {
    let board = Board::with(JOBS).await;
    board.index(&[]).await;
    for number in LINKED_JOBS..JOBS {
        board.remove(number);
    }
    let held = board.index(&[]).await;
    assert_eq!(held.code, Some(1));
    assert!(
        held.stderr.contains("lost 25 of 31 pages") && held.stderr.contains("--accept-loss"),
        "{}",
        held.stderr
    );

    board.configure("index.read_only = true\nserver.metrics_listen = '127.0.0.1:0'");
    let replica = board.serve().await;
    assert_eq!(readiness(&replica).await["held_back"], 25);
    let metrics = metrics_of(&replica).await;
    for line in [
        "sitetools_index_pages 31",
        "sitetools_index_held_back_pages 25",
        "sitetools_index_problem 1",
        "sitetools_index_age_seconds ",
        "sitetools_last_good_crawl_timestamp_seconds 1",
    ] {
        assert!(metrics.contains(line), "no {line} in {metrics}");
    }

    let accepted = board.index(&["--accept-loss"]).await;
    assert_eq!(accepted.json()["pages"], LINKED_JOBS + 1);
    replica.until_hits("walrus", LINKED_JOBS).await;
    assert!(readiness(&replica).await["problem"].is_null());
}

#[tokio::test]
async fn single_pages_that_are_withdrawn_leave_at_once() {
    let board = Board::with(JOBS).await;
    let server = board.serve().await;
    for number in 0..6 {
        board.publish(number, "Withdrawn");
    }
    board.fail(|path| match path {
        "/jobs/0" => status(404),
        "/jobs/1" => status(410),
        "/jobs/2" => status(401),
        "/jobs/3" => status(403),
        "/jobs/4" => Some(([("x-robots-tag", "noindex")], Html(html("A", "a"))).into_response()),
        "/jobs/5" => page("Sign in", SIGN_IN_FORM),
        _ => None,
    });
    crawl_well(&server).await;
    assert_eq!(listed_jobs(&server).await, JOBS - 6);
}

#[tokio::test]
async fn pushes_and_reads_during_maintenance_put_no_notice_in_the_index() {
    let board = Board::with(JOBS).await;
    let server = board.serve().await;
    board.fail(maintenance);
    refresh(&server, json!({"paths": ["/jobs/1", "/jobs/2"]})).await;
    server.call("read_page", json!({"path": "/jobs/3"})).await;
    until("the incident", async || {
        readiness(&server).await["problem"].as_str().map(drop)
    })
    .await;
    assert_eq!(server.hits("maintenance").await, 0);
    assert_eq!(listed_jobs(&server).await, JOBS);
}

#[tokio::test]
async fn failing_pages_hold_up_no_others() {
    let board = Board::with(JOBS).await;
    board.fail(|path| match path {
        "/jobs/1" => {
            Some((StatusCode::SERVICE_UNAVAILABLE, [("retry-after", "3600")]).into_response())
        }
        _ if is_job(path) && path.ends_with('0') => status(500),
        _ => None,
    });
    let report = board.index(&[]).await.json();
    assert_eq!(report["collections"]["jobs"], JOBS - 4);
    assert_eq!(report["skipped"]["failing on the site"]["count"], 4);
    assert_eq!(board.origin.requests_for("/jobs/1").len(), 1);
}

#[tokio::test]
async fn serve_starts_with_no_index_and_no_origin_and_keeps_trying() {
    // Bound but not listening, so that no other test can get the port.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let url = format!("http://{}", socket.local_addr().unwrap());
    let workspace = Workspace::new();
    let server = workspace.start(&["serve", &url]).await;
    assert_eq!(server.get("/", &[]).await.status, 502);
    let ready = until("the failure", async || {
        Some(readiness(&server).await).filter(|ready| ready["problem"].is_string())
    })
    .await;
    assert_eq!(ready["ready"], false);

    let site = axum::Router::new().route("/", axum::routing::get(Html(html("Home", "walrus"))));
    tokio::select! {
        _ = axum::serve(socket.listen(16).unwrap(), site) => unreachable!(),
        () = server.until_hits("walrus", 1) => {}
    }
}
