//! The index and the store each stand in for the other.

use std::path::{Path, PathBuf};

use axum::response::IntoResponse;
use http::StatusCode;

use super::board::{Board, crawl_well, listed_jobs};
use crate::support::{Finished, page};

const JOBS: usize = 30;

fn files_named(board: &Board, ending: &str) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(board.workspace.path(".sitetools")).into_iter();
    let mut files: Vec<_> = entries.map(|entry| entry.unwrap().into_path()).collect();
    files.retain(|file| file.to_str().unwrap().ends_with(ending));
    assert!(!files.is_empty(), "no file ends in {ending}");
    files
}

/// Writes zeros over the middle half of a file, in place.
fn zero_middle(file: &Path) {
    use std::io::{Seek, SeekFrom, Write};

    let mut file = std::fs::File::options().write(true).open(file).unwrap();
    let length = file.metadata().unwrap().len();
    file.seek(SeekFrom::Start(length / 4)).unwrap();
    file.write_all(&vec![0; length as usize / 2]).unwrap();
}

#[tokio::test]
async fn a_damaged_index_is_made_anew_from_the_store_at_the_start() {
    let board = Board::with(JOBS).await;
    board.index(&[]).await;
    board.origin.take_requests();
    for ending in [
        ".store",
        ".idx",
        ".term",
        ".fast",
        "meta.json",
        "index.json",
    ] {
        for file in files_named(&board, ending) {
            zero_middle(&file);
        }
        let server = board.serve().await;
        assert_eq!(server.hits("walrus").await, JOBS, "{ending}");
        assert_eq!(listed_jobs(&server).await, JOBS, "{ending}");
    }
    assert_eq!(board.take_job_requests(), [""; 0]);
}

#[tokio::test]
async fn damage_to_the_index_in_service_is_noticed_with_the_origin_down() {
    let board = Board::with(JOBS).await;
    let server = board.serve().await;
    board.fail(|_| Some(StatusCode::BAD_GATEWAY.into_response()));
    for file in files_named(&board, ".store") {
        zero_middle(&file);
    }
    server.until_hits("walrus", JOBS).await;
    assert!(server.log().contains("made anew"), "{}", server.log());
}

#[tokio::test]
async fn a_store_that_is_damaged_or_lost_costs_no_answer() {
    let board = Board::with(JOBS).await;
    board.index(&[]).await;
    let remove: fn(&Path) = |file| std::fs::remove_file(file).unwrap();
    let overwrite: fn(&Path) = |file| std::fs::write(file, [7; 9000]).unwrap();
    for (number, harm) in [zero_middle, remove, overwrite].into_iter().enumerate() {
        board.fail(|_| Some(StatusCode::BAD_GATEWAY.into_response()));
        harm(&files_named(&board, "store.sqlite")[0]);
        let server = board.serve().await;
        assert_eq!(listed_jobs(&server).await, JOBS);

        board.mend();
        board.publish(number, &format!("Narwhal keeper {number}"));
        assert_eq!(crawl_well(&server).await["pages"], JOBS + 1);
        server.until_hits("narwhal", number + 1).await;
    }
}

#[tokio::test]
async fn an_index_without_a_store_takes_a_new_exclusion_with_the_origin_down() {
    let board = Board::with(JOBS).await;
    board.configure("site.exclude = ['/jobs/1*']\ncontent.drop = ['.perks']");
    board.index(&[]).await;
    std::fs::remove_file(&files_named(&board, "store.sqlite")[0]).unwrap();
    board.fail(|_| Some(StatusCode::BAD_GATEWAY.into_response()));
    board.configure("site.exclude = ['/jobs/1*', '/jobs/2*']\ncontent.drop = ['.perks']");
    assert_eq!(listed_jobs(&board.serve().await).await, JOBS - 22);
}

#[tokio::test]
async fn an_index_without_a_store_outlasts_a_missing_sitemap() {
    let board = Board::with(JOBS).await;
    board.index(&[]).await;
    std::fs::remove_file(&files_named(&board, "store.sqlite")[0]).unwrap();
    board.fail(|path| match path {
        "/sitemap.xml" => Some(StatusCode::NOT_FOUND.into_response()),
        "/robots.txt" => Some("User-agent: *\nDisallow: /admin".into_response()),
        _ => None,
    });
    // The second crawl knows robots.txt from the first, and must not take it for the cause.
    for _ in 0..2 {
        let Finished { stderr, .. } = board.index(&[]).await;
        assert!(stderr.contains("lost 25 of 31 pages"), "{stderr}");
    }
    assert_eq!(listed_jobs(&board.serve().await).await, JOBS);
}

#[tokio::test]
async fn an_index_without_a_store_sheds_the_filters_that_an_earlier_crawl_went_into() {
    let board = Board::with(JOBS).await;
    board.fail(|path| page("Board", path).filter(|_| path.starts_with("/?shade=")));
    let filters: Vec<_> = (0..JOBS).map(|shade| format!("/?shade={shade}")).collect();
    board.configure(&format!("crawl.start = {filters:?}"));
    assert_eq!(board.index(&[]).await.json()["pages"], 2 * JOBS + 1);
    std::fs::remove_file(&files_named(&board, "store.sqlite")[0]).unwrap();
    board.configure("");
    assert_eq!(board.index(&[]).await.json()["pages"], JOBS + 1);
}
