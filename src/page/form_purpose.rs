//! The purposes of forms that become no tool by themselves, and the words that tell them.
//!
//! The tab is sent these expressions and `init` runs them, so they must read alike in JavaScript
//! and in Rust. Both ignore letter case. A form in doubt is left out.

/// For the names of a form's fields. A secret field needs none, as it is known by itself.
pub(crate) const PAYMENT_FIELDS: &str = "iban|billing|payment|routing.?num";
/// What follows this in an address is a page's title, as in `/how-to-delete-a-file`.
pub(crate) const START_OF_A_TITLE: &str = r"/(\w+-){2}";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Purpose {
    SignIn,
    /// The cart's own tools use these forms.
    Cart,
    Payment,
    Deletion,
}

impl Purpose {
    pub(crate) const ALL: [Self; 4] = [Self::SignIn, Self::Cart, Self::Payment, Self::Deletion];

    /// An expression for what such a form is called: in its heading, button, id, classes or action.
    pub(crate) fn words(self) -> &'static str {
        match self {
            // Count a form that only asks for an address too: it mails a link, or a new password.
            Self::SignIn => concat!(
                r"(\b|_)(log|sign).?[io]n(\b|_|form)|passw|magic.?link|anmelden|einloggen",
                r"|connexion|connecter|sesi[oó]n|accedi|inloggen|ログイン|登录",
            ),
            Self::Cart => concat!(
                r"cart(\b|_)|basket|to.bag\b|coupon|voucher",
                r"|warenkorb|panier|carrito|carrello|winkelwagen",
            ),
            Self::Payment => concat!(
                r"(\b|_)pay(ment|pal)?(\b|_)|checkout|billing|\bbuy\b|purchase|donat(e|ion)",
                r"|(place|complete|confirm)\W.{0,9}order|order.now|transfer.?(money|funds)",
                r"|bezahl|zahlung|kasse|kaufen|payer|paiement|pag(ar|o|amento)\b|comprar",
                r"|betal|afreken|支払|付款",
            ),
            Self::Deletion => concat!(
                r"delet|remove|destroy|erase|purge|deactiv|terminate|unsubscr",
                r"|(cancel|close)\W.{0,9}(account|subscri|member|order|booking)",
                r"|l(ö|oe)sch|entfern|kündig|supprim|elimin|borrar|excluir|verwijder|削除|删除",
            ),
        }
    }
}
