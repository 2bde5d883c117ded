//! Pages that invite a wrong value, a junk list or a loss of text.

use serde_json::json;

use super::harbour::{NAMES, item, page, pages, prose};
use super::{learn, read, read_site, values};
use crate::config::Config;
use crate::page::learn::Memory;

fn table(headers: [&str; 3], row: impl Fn(usize) -> String) -> String {
    let rows: String = (0..NAMES.len()).map(row).collect();
    format!(
        "<main><table><tr><th>{}{rows}</table></main>",
        headers.join("<th>")
    )
}

fn score(number: usize) -> String {
    format!("<tr><td>{}<td>1{number}<td>{number}", NAMES[number])
}

#[test]
fn a_price_that_a_class_strikes_out_is_not_the_price() {
    let read = read_site(&pages("/shop", |number| {
        let former = ["", "<p class='big line-through'>€99</p>"][number % 2];
        format!(
            "<div class=flex>{former}<p class=big>€1{number}</p></div>{}",
            prose(number)
        )
    }));
    assert_eq!(item(&read[1]), json!(["products", {"price": 11.0}]));
    assert!(read[1].markdown.contains("~~€99~~"), "{}", read[1].markdown);
}

#[test]
fn stock_is_read_from_a_notice_or_a_working_button_and_not_from_one_size() {
    let buy = "<button>Add to cart</button>";
    let offers = [
        (buy.to_owned(), json!(true)),
        (
            format!("<ul><li>Small<li>Large <div>Sold out</div></ul>{buy}"),
            json!(true),
        ),
        (
            "<input value=1><button disabled>Sold out</button>".into(),
            json!(false),
        ),
        (format!("<p>Currently out of stock</p>{buy}"), json!(false)),
        (format!("<p>Available to pre-order</p>{buy}"), json!(null)),
        ("<button disabled>Add to cart</button>".into(), json!(null)),
    ];
    let read = read_site(&pages("/shop", |number| {
        let (offer, _) = &offers[number % offers.len()];
        format!("<p class=price>€1{number}</p>{offer}{}", prose(number))
    }));
    for (page, (offer, in_stock)) in read.iter().zip(&offers) {
        assert_eq!(item(page)[1]["in_stock"], *in_stock, "{offer}");
    }
}

#[test]
fn an_event_starts_on_its_first_day_and_not_when_it_was_posted() {
    let read = read_site(&pages("/events", |number| {
        let days = ["20 May 2031", "21–23 May 2031", "May 24-26, 2031"][number % 3];
        format!(
            "<p>Posted on <time>1{number} March 2025</time></p><dl><dt>When<dd>{days}</dl>{}",
            prose(number)
        )
    }));
    let starts = [0, 1, 2].map(|number| item(&read[number])[1]["starts"].clone());
    assert_eq!(starts, ["2031-05-20", "2031-05-21", "2031-05-24"]);
}

#[test]
fn the_date_of_an_update_is_not_that_of_publication() {
    let read = read_site(&pages("/blog", |number| {
        let word = if number == 2 { "Updated" } else { "Published" };
        format!(
            "<p>{word} <time>1{number} March 2025</time></p>{}",
            prose(number)
        )
    }));
    assert_eq!(item(&read[1])[1]["published"], "2025-03-11");
    assert_eq!(item(&read[2])[1]["published"], json!(null));
}

#[test]
fn a_column_is_found_by_its_header_after_it_has_moved() {
    let site = [page(
        "/teams".into(),
        "Teams",
        &table(["Name", "Won", "Lost"], score),
    )];
    let config = Config::parse("").with_learned(&learn(&site, &mut Memory::default()));
    let first_row = |headers| {
        let items = read("/teams", &table(headers, score), &config).items;
        json!(items.first().map(values))
    };
    assert_eq!(
        first_row(["Name", "Won", "Lost"]),
        json!({"won": 10.0, "lost": 0.0})
    );
    assert_eq!(
        first_row(["Name", "Lost", "Won"]),
        json!({"won": 0.0, "lost": 10.0})
    );
    assert_eq!(first_row(["Port", "Tide", "Depth"]), json!(null));
}

#[test]
fn tables_that_only_explain_or_that_join_cells_give_no_list() {
    let whole = table(["Name", "Days", "Size"], score);
    let joined = table(["Name", "Days", "Size"], |number| match number % 4 {
        3 => format!("<tr><td>1{number}<td>{number}"),
        _ => score(number),
    });
    for (path, body, tables) in [
        ("/ropes", &whole, 1),
        ("/ropes", &joined, 0),
        ("/cookie-policy", &whole, 0),
        ("/docs/options", &whole, 0),
    ] {
        let site = [page(path.into(), "Table", body)];
        let learned = learn(&site, &mut Memory::default());
        assert_eq!(learned.tables.len(), tables, "{path} {body}");
    }
}

#[test]
fn names_and_amounts_with_commas_stay_whole_and_a_rent_is_no_price() {
    let site = pages("/boats", |number| {
        let yard = ["Tar, Rope and Sons", "Oak, Elm and Ash", "Keel"][number % 3];
        format!("<dl><dt>Yard<dd>{yard}<dt>Price<dd>€1{number},000</dl>")
    });
    let config = Config::parse("").with_learned(&learn(&site, &mut Memory::default()));
    let (path, html) = &site[0];
    assert_eq!(
        item(&read(path, html, &config))[1],
        json!({"yard": ["Tar, Rope and Sons"], "price": 10_000.0})
    );
    let rented = html.replace(",000", " a month");
    assert_eq!(item(&read(path, &rented, &config))[1]["price"], json!(null));
}

#[test]
fn a_label_in_a_users_text_fills_no_field() {
    let read = read_site(&pages("/issues", |number| {
        let priority = ["High", "Low"][number % 2];
        let (row, remark) = match number {
            0 => (String::new(), "<p>Priority: as you like</p>"),
            _ => (format!("<tr><th>Priority:<td>{priority}"), ""),
        };
        format!("<table><tr><th>Hours:<td>{number}{row}</table><div>{remark}</div>")
    }));
    assert_eq!(item(&read[0]), json!(["issues", {"hours": 0.0}]));
    assert_eq!(item(&read[1])[1]["priority"], json!(["Low"]));
}

#[test]
fn text_that_the_sample_never_showed_beside_the_content_is_kept() {
    let feedback = "<div class=ask>Was this page of any help to you? Tell us about it.</div>";
    let mut site = pages("/guides", |number| {
        format!("{}</div>{feedback}", prose(number))
    });
    for (_, html) in &mut site {
        *html = html.replace("<main>", "<main><div class=doc>");
    }
    let config = Config::parse("").with_learned(&learn(&site, &mut Memory::default()));
    let errata = "The third step was wrong in the first edition, and has since been corrected.";
    let (path, html) = &site[0];
    let html = html.replace(
        feedback,
        &format!("<section><p>{errata}</p></section>{feedback}"),
    );
    let markdown = read(path, &html, &config).markdown;
    assert!(
        markdown.contains(errata) && !markdown.contains("any help"),
        "{markdown}"
    );
}

#[test]
fn a_section_that_all_pages_have_within_their_text_is_kept() {
    let read = read_site(&pages("/calls", |number| {
        format!(
            "{}<h2>Rights</h2><p>It needs a token.</p><h2>Result</h2>{}<p>Thanks for reading.</p>",
            prose(number),
            prose(number).replace("letter", "reply")
        )
    }));
    let markdown = &read[0].markdown;
    assert!(
        markdown.contains("## Rights\n\nIt needs a token."),
        "{markdown}"
    );
    assert!(!markdown.contains("Thanks"), "{markdown}");
}

#[test]
fn a_link_that_all_pages_have_is_kept_if_it_leads_below_each_page() {
    let read = read_site(&pages("/boats", |number| {
        let own = NAMES[number].to_lowercase();
        format!(
            "<p><a href=/boats/{own}/reviews/new>Write a review</a></p>{}\
             <p><a href=/newsletter>Get our letters</a></p>",
            prose(number)
        )
    }));
    let markdown = &read[0].markdown;
    let link = "[Write a review](/boats/anchor/reviews/new)";
    assert!(markdown.contains(link), "{markdown}");
    assert!(!markdown.contains("letters]"), "{markdown}");
}

#[test]
fn a_label_over_the_authors_own_name_on_some_pages_is_a_field_of_its_own() {
    let read = read_site(&pages("/tickets", |number| {
        let assignee = ["Ana", "No assignee", "No assignee"][number % 3];
        let state = ["Open", "Closed"][number % 2];
        format!(
            "<p class=author>Ana</p><dl><dt>State<dd>{state}<dt>Hours<dd>{number}\
             <dt>Assignee<dd>{assignee}</dl>{}",
            prose(number)
        )
    }));
    assert_eq!(item(&read[0])[1]["assignee"], json!(["Ana"]));
    assert_eq!(item(&read[1])[1]["author"], json!(["Ana"]));
    assert_eq!(item(&read[1])[1]["assignee"], json!(null));
}

#[test]
fn a_relative_time_counts_only_with_its_date_and_a_forms_choices_do_not_count() {
    let read = read_site(&pages("/issues", |number| {
        let choice = ["Owner", "Status"][number % 2];
        format!(
            "<dl><dt>Hours<dd>{number}<dt>Seen<dd>{number} days ago\
             <dt>Opened<dd><a title='1{number} March 2025'>{number} weeks ago</a></dl>\
             <p><b>Show:</b> <label><input type=checkbox>{choice}</label></p>"
        )
    }));
    assert_eq!(
        item(&read[2]),
        json!(["issues", {"hours": 2.0, "opened": "2025-03-12"}])
    );
}

#[test]
fn a_post_is_named_by_the_header_of_its_section_where_the_top_heading_is_the_sites() {
    let post = |(number, name): (usize, &&str)| {
        let body = format!(
            "<header><h1><a href=/>Harbour</a></h1></header><section id=content>\
             <header><h2 class=entry-title>{name}</h2></header>\
             <footer><time datetime=2026-03-1{number}>1{number} March 2026</time></footer>\
             <div>{}</div></section>",
            prose(number)
        );
        page(format!("/blog/{}", name.to_lowercase()), name, &body)
    };
    let site: Vec<_> = NAMES.iter().enumerate().map(post).collect();
    let read = read_site(&site);
    let titles: Vec<&str> = read.iter().map(|page| &*page.items[0].title).collect();
    assert_eq!(titles, NAMES);
}
