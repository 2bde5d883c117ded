//! Small invented sites, each of one kind.

use serde_json::json;

use super::harbour::{NAMES, item, page, pages, prose};
use super::{learn, read_site};
use crate::page::learn::Memory;

fn post(number: usize) -> String {
    let tags = [["sail", "rope"], ["sail", "tar"], ["oar", "tar"]][number % 3];
    let tags = tags.map(|tag| format!("<a href=/tags/{tag}/># {tag}</a>"));
    format!(
        "<time datetime=2025-03-1{number}>March</time>{}<footer>{}</footer>",
        prose(number),
        tags.join(" ")
    )
}

#[test]
fn dated_posts_are_articles_and_the_pages_of_their_tags_are_not() {
    let mut site = pages("/posts", post);
    for (number, tag) in ["sail", "rope"].into_iter().enumerate() {
        let only_post = format!("<time datetime=2025-03-1{number}>March</time>");
        let body =
            format!("<main><h1>{tag}</h1>{only_post}<a href=/posts/anchor>Anchor</a></main>");
        site.push(page(format!("/tags/{tag}"), tag, &body));
    }
    let read = read_site(&site);
    assert_eq!(
        item(&read[1]),
        json!(["articles", {"published": "2025-03-11", "tags": ["sail", "tar"]}])
    );
    assert_eq!([item(&read[8]), item(&read[9])], [0, 0]);
}

#[test]
fn a_byline_is_parted_and_what_a_sidebar_repeats_is_no_field() {
    let read = read_site(&pages("/blog", |number| {
        let author = ["Ana Example", "Bo Sample"][number % 2];
        format!(
            "<p>{author} · 1{number} March 2025</p>{}\
             <aside><a href=/tags/sail/>sail</a> <a href=/tags/tar/>tar</a></aside>",
            prose(number)
        )
    }));
    assert_eq!(
        item(&read[1]),
        json!(["articles", {"published": "2025-03-11", "author": ["Bo Sample"]}])
    );
}

#[test]
fn a_manual_has_no_collection() {
    let read = read_site(&pages("/manual", |number| {
        format!(
            "<p>Source code: lib/{}.py</p>{}<h2>Note</h2><p>See page {number} for more on this.</p>\
             <pre>limit: {number}\nwidth: 1{number}</pre>",
            NAMES[number],
            prose(number)
        )
    }));
    assert!(read.iter().all(|page| page.items.is_empty()));
}

#[test]
fn three_pages_are_too_few_to_learn_from() {
    let learned = learn(&pages("/posts", post)[..3], &mut Memory::default());
    assert!(learned.tables.is_empty() && learned.layouts.is_empty());
}

fn product(number: usize) -> String {
    let price = match number % 4 {
        1 => format!("<del>€9{number}.00</del> <ins>€1{number}.00</ins>"),
        _ => format!("€1{number}.00"),
    };
    let stock = match number {
        2 => "<p class=gone>Sold out</p>",
        _ => "<p class=here>In stock (3 available)</p><button>Add to basket</button>",
    };
    format!("<p class=price>{price}</p>{stock}{}", prose(number))
}

#[test]
fn a_shop_gives_the_price_to_pay_the_stock_and_the_breadcrumb() {
    let mut site = pages("/catalogue", product);
    for (number, (_, html)) in site.iter_mut().enumerate() {
        let shelf = ["Deck", "Cabin"][number % 2];
        let trail = format!(
            "<ol class=breadcrumb><li><a href=/>Home</a><li><a href=/c/gear>Gear</a>\
             <li><a href=/c/{shelf}>{shelf}</a></ol><main>"
        );
        *html = html.replace("<main>", &trail);
    }
    let read = read_site(&site);
    assert_eq!(
        item(&read[1]),
        json!(["products", {"price": 11.0, "in_stock": true, "category": ["Gear > Cabin"]}])
    );
    assert_eq!(item(&read[2])[1]["in_stock"], false);
}

#[test]
fn posts_and_products_at_like_addresses_stay_apart() {
    let mut site = pages("", product);
    for (path, html) in pages("", post) {
        let html = html.replace("<main>", "<main><article>");
        site.push((format!("{path}-story"), html));
    }
    let read = read_site(&site);
    assert_eq!(item(&read[0])[0], "products");
    assert_eq!(item(&read[8])[0], "articles");
}

fn job(number: usize, notice: &str) -> String {
    let company = ["Sailworks", "Tar & Rope"][number % 2];
    let place = ["Remote (NL)", "Oslo (NO)", "Lisbon"][number % 3];
    format!(
        "{notice}<dl><dt>Company<dd>{company}<dt>Location<dd>{place}</dl>{}",
        prose(number)
    )
}

#[test]
fn a_job_that_says_it_is_closed_has_expired() {
    let read = read_site(&pages("/jobs", |number| match number {
        3 => job(number, "<p>This position has been filled.</p>"),
        4 => job(number, "<p>This job closes on Friday.</p>"),
        5 => job(number, "<p>This role is closed to agencies.</p>"),
        6 => job(number, "<aside><p>This job has expired</p></aside>"),
        _ => job(number, ""),
    }));
    let expired = (0..read.len()).filter(|&number| read[number].items[0].expires.is_some());
    assert_eq!(expired.collect::<Vec<_>>(), [3]);
    assert_eq!(
        item(&read[0]),
        json!(["jobs", {"company": ["Sailworks"], "location": ["NL"], "remote": true, "closed": false}])
    );
    assert_eq!(item(&read[1])[1]["location"], json!(["Oslo (NO)"]));
}

#[test]
fn a_reason_for_reporting_a_job_does_not_close_it() {
    let reasons = "<ul><li>This job has expired<li>This job is a fraud</ul>";
    let read = read_site(&pages("/jobs", |number| job(number, "") + reasons));
    assert!(read.iter().all(|page| page.items[0].expires.is_none()));
}

#[test]
fn learning_fills_what_markup_lacks_and_changes_nothing_that_it_has() {
    let read = read_site(&pages("/jobs", |number| {
        let posting = json!({
            "@context": "https://schema.org", "@type": "JobPosting", "title": NAMES[number],
            "hiringOrganization": {"name": "The Harbour Group"},
        });
        job(
            number,
            &format!("<script type=application/ld+json>{posting}</script>"),
        )
    }));
    let item = item(&read[2]);
    assert_eq!(item[1]["company"], json!(["The Harbour Group"]));
    assert_eq!(item[1]["location"], json!(["Lisbon"]));
}

#[test]
fn a_thread_keeps_its_replies_and_loses_what_all_pages_say() {
    let read = read_site(&pages("/issues", |number| {
        let reply = format!("<div class=comment><p>Reply {number}: turn the key.</p></div>");
        format!(
            "<div class=comment-list><div class=comment>{}</div>{}\
             <div class=hint>Sign in to join this conversation.</div></div>",
            prose(number),
            if number == 4 { reply.as_str() } else { "" }
        )
    }));
    let markdown = &read[4].markdown;
    assert!(markdown.contains("The Ensign was first"), "{markdown}");
    assert!(markdown.contains("Reply 4: turn the key."), "{markdown}");
    assert!(!markdown.contains("Sign in"), "{markdown}");
}

#[test]
fn figures_in_different_units_stay_text_and_one_date_tells_how_to_read_the_rest() {
    let read = read_site(&pages("/boats", |number| {
        let weight = ["2 kg", "500 g"][number % 2];
        let day = if number == 7 { 25 } else { number + 1 };
        format!("<p>Weight: {weight}</p><p>Built: {day:02}/03/2020</p><p>Berth: none</p>")
    }));
    assert_eq!(
        item(&read[1]),
        json!(["boats", {"weight": ["500 g"], "built": "2020-03-02"}])
    );
}
