//! The cases that the tab's copy of these rules is tested against too.

use serde::Deserialize;
use url::Url;

use super::{Form, FormKind, Markup, Purpose};
use crate::config::Limits;
use crate::shared_cases;

#[derive(Deserialize)]
struct CaseFile {
    address: Url,
    rules: Vec<Rule>,
}

#[derive(Deserialize)]
struct Rule {
    rule: String,
    /// Each is a verdict and a piece of HTML.
    cases: Vec<(String, String)>,
}

/// Asserts that `judge` gives every case in the file its verdict, and names all that differ.
fn assert_verdicts(name: &str, judge: fn(&str, &Url) -> &'static str) {
    let file: CaseFile = shared_cases::read(name);
    let mut wrong = Vec::new();
    for Rule { rule, cases } in &file.rules {
        for (expected, html) in cases {
            let verdict = judge(html, &file.address);
            if verdict != expected {
                wrong.push(format!("{rule}: {verdict}, not {expected}: {html}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn first_form(body: &str, address: &Url) -> Form {
    let html = format!("<!doctype html><body>{body}");
    let addresses = std::slice::from_ref(address);
    let mut markup = Markup::read(html.as_bytes(), None, addresses, &Limits::default()).unwrap();
    markup.forms.remove(0)
}

#[test]
fn secret_fields_get_the_shared_verdicts() {
    assert_verdicts("secret-fields", |html, address| {
        let form = if html.contains("<form") {
            first_form(html, address)
        } else {
            first_form(&format!("<form>{html}</form>"), address)
        };
        if !form.fields.is_empty() {
            "offered"
        } else if form.kind == FormKind::Secret {
            "secret"
        } else {
            "left out"
        }
    });
}

#[test]
fn search_forms_get_the_shared_verdicts() {
    assert_verdicts("search-forms", |html, address| {
        if first_form(html, address).kind == FormKind::Search {
            "search"
        } else {
            "other"
        }
    });
}

#[test]
fn a_purpose_is_read_from_the_button_the_markup_or_the_action() {
    use FormKind::{Elsewhere, Other, Reserved};
    use Purpose::{Cart, Deletion, Payment, SignIn};
    let address = Url::parse("https://pay.example/").unwrap();
    for (attributes, more, expected) in [
        ("", "<button>Log in</button>", Reserved(SignIn)),
        ("action=/users/sign_in", "", Reserved(SignIn)),
        ("id=password_reset_form", "", Reserved(SignIn)),
        ("", "<button>Add to basket</button>", Reserved(Cart)),
        ("action=/de/warenkorb/add/3", "", Reserved(Cart)),
        ("class=coupon-form", "", Reserved(Cart)),
        ("", "<button>Place order</button>", Reserved(Payment)),
        ("", "<input name=IBAN>", Reserved(Payment)),
        ("", "<h2>Close your account</h2>", Reserved(Deletion)),
        ("action=/posts/7/delete", "", Reserved(Deletion)),
        (
            "",
            "<input type=hidden name=_method value=DELETE>",
            Reserved(Deletion),
        ),
        ("action=https://search.example/", "", Elsewhere),
        ("action=https://pay.example/contact", "", Other),
        (
            "action=/how-to-delete-a-file",
            "<button>Comment</button>",
            Other,
        ),
        (
            "id=cartoon",
            "<label>Expected pay <input name=pay></label>",
            Other,
        ),
    ] {
        let html = format!("<form method=post {attributes}><input name=a>{more}</form>");
        assert_eq!(first_form(&html, &address).kind, expected, "{html}");
    }
}
