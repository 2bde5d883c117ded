//! What the tab needs to make tools of the forms in a page's main content.
//!
//! Only the tab can find them, since a script may draw a form, or only a signed-in visitor see it.
//! `web/src/runtime/page-forms.ts` does that by the rules from here.

use serde_json::{Value, json};

use crate::address::SitePath;
use crate::config::Config;

/// A dialog counts, since it stands in front of the content when it is open.
const CONTENT: &str = "main,[role=main],dialog,[role=dialog],body:not(:has(main,[role=main]))";
/// An element that is named so but holds the page's heading is the page's wrapper.
const BESIDE_CONTENT: &str = ":is(nav,aside,header,footer,search,[role=search],[role=navigation],\
    [role=banner],[role=contentinfo],[role=complementary],#header,[id*=footer],.footer,\
    [id*=sidebar],.sidebar):not(body,:has(h1,main))";

// Expressions for what a form is called, in its heading, button, id, classes or action.
const SIGN_IN: &str = r"(log|sign).?[io]n(\b|_)|passw|magic.?link|anmelden|einloggen|connexion|connecter|sesi[oó]n|accedi|inloggen|ログイン|登录";
const PAYMENT: &str = r"\bpay(ment|pal)?(\b|_)|checkout|billing|(place|complete|confirm)\W.{0,9}order|\bbuy\b|purchase|donat|transfer.?(money|funds)|zahl(en|ung)|kasse|kaufen|payer|paiement|pag(ar|o|amento)\b|betal|支払|付款";
const DELETION: &str = r"delet|remov|destroy|erase|deactiv|terminat|unsubscr|(cancel|close)\W.{0,9}(account|subscri|member|order|booking)|l[oö]e?sch|kündig|supprim|elimin|borrar|excluir|verwijder|削除|删除";
/// The cart's own tools use these forms.
const CART: &str = r"cart(\b|_)|basket|to.bag\b|coupon|voucher|warenkorb|panier|carrito|carrello";
const NEWSLETTER: &str = "newsletter|subscri|mailing.?list";

/// An expression for the fields' names. A secret field needs none: the tab knows those.
const PAYMENT_OR_SIGN_IN_FIELDS: &str = r"iban|billing|payment|routing.?num|^(username|login)$";

/// A `PageForms` of `web/src/types.ts`. `everywhere` has the signatures of the template's forms.
pub(super) fn for_tab(config: &Config, page: Option<&SitePath>, everywhere: &[String]) -> Value {
    let mut words = vec![SIGN_IN, PAYMENT, DELETION, CART];
    let mut fields = vec![PAYMENT_OR_SIGN_IN_FIELDS.to_owned()];
    if !page.is_some_and(is_about_the_newsletter) {
        words.push(NEWSLETTER);
        let exactly = |signature: &String| format!("^{}$", regex::escape(signature));
        fields.extend(everywhere.iter().map(exactly));
    }
    json!({
        "tool": {
            "name": format!("{}fill_", config.tools.prefix),
            "description": "Fill in a form for the person to send.",
            "annotations": {"consequentialHint": true},
            "run": {"kind": "form"},
        },
        "selector": selector(config),
        "refusedWords": words.join("|"),
        "refusedFields": fields.join("|"),
    })
}

/// There the box that other pages repeat is the content.
fn is_about_the_newsletter(page: &SitePath) -> bool {
    let path = page.without_query().trim_end_matches('/').to_lowercase();
    let last = path.rsplit('/').next().unwrap_or_default();
    last.starts_with("newsletter") || last.starts_with("subscribe")
}

/// Puts the owner's selectors in `:is()`, which passes over one that the browser cannot read.
fn selector(config: &Config) -> String {
    let mut inside = vec![CONTENT];
    inside.extend(config.content.keep.iter().map(|one| one.as_str()));
    let mut outside = vec![BESIDE_CONTENT];
    outside.extend(config.content.drop.iter().map(|one| one.as_str()));
    let inside = inside.join(",");
    let outside = outside.join(",");
    format!(":is({inside}) form:has(button,[type=submit]):not(:is({outside}) *)")
}
