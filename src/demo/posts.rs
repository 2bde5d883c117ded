//! The blog. Each file in `posts/` is TOML front matter, a `+++` line, and the body as a template.

use std::cmp::Reverse;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(super) struct Post {
    #[serde(skip_deserializing)]
    pub(super) slug: &'static str,
    pub(super) title: String,
    pub(super) summary: String,
    pub(super) author: String,
    pub(super) section: String,
    pub(super) keywords: Vec<String>,
    pub(super) published: String,
    #[serde(skip)]
    pub(super) body: &'static str,
    /// What the site's own search looks through.
    #[serde(skip)]
    pub(super) text: String,
}

macro_rules! files {
    ($($slug:literal),* $(,)?) => {
        [$(($slug, include_str!(concat!("posts/", $slug, ".jinja")))),*]
    };
}

/// Newest first.
pub(super) static POSTS: LazyLock<Vec<Post>> = LazyLock::new(|| {
    let files = files![
        "contractor-day-rate",
        "first-ninety-days",
        "home-office-budget",
        "how-waypost-works",
        "learning-rust-on-the-job",
        "negotiating-an-offer",
        "on-call-pay",
        "reading-stock-options",
        "returning-after-a-break",
        "take-home-exercises",
        "working-across-time-zones",
        "writing-a-job-ad",
    ];
    let mut posts = Vec::from(files.map(|(slug, file)| Post::parse(slug, file)));
    posts.sort_by_key(|post| Reverse(post.published.clone()));
    posts
});

impl Post {
    fn parse(slug: &'static str, file: &'static str) -> Self {
        let (front_matter, body) = file
            .split_once("+++")
            .expect("a +++ line after the front matter");
        let post: Self = toml::from_str(front_matter).expect("complete front matter");
        let text = format!(
            "{} {} {}",
            post.title,
            post.summary,
            dom_query::Document::from(body).text()
        );
        Self {
            slug,
            body,
            text,
            ..post
        }
    }
}
