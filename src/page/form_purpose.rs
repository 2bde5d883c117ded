//! The purposes of forms that become no tool by themselves, and the words that tell them.
//!
//! The tab is sent these expressions and `init` runs them, so they must read alike in JavaScript
//! and in Rust. Both ignore letter case. A form in doubt is left out.

/// For the names of a form's fields. A secret field needs none, as it is known by itself.
pub(crate) const PAYMENT_FIELDS: &str = "iban|billing|payment.?(method|token)|routing.?num";
/// The frames in which payment providers take a card.
pub(crate) const PAYMENT_FRAMES: &str = "iframe:is([name*=stripe i],[src*=stripe],[src*=braintree],\
    [src*=adyen],[src*=paypal],[title*=payment i],[title*=card i])";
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
                r"(\b|_)(log|sign).?[io]n(\b|_|form)|passw|(magic|reset).?link|forgot",
                r"|/sessions?/?$|recover.{0,9}account|(^|,)\s*anmelden|einloggen|connexion",
                r"|connecter|sesi[oó]n|accedi|inloggen|ログイン|登录",
            ),
            Self::Cart => concat!(
                r"cart(\b|_)|basket(\b|_)|to.bag\b|coupon|voucher",
                r"|warenkorb|panier|carrito|carrello|winkelwagen",
            ),
            // Ask for more than "pay" alone: a job has its "Pay and benefits".
            Self::Payment => concat!(
                r"\bpay(\s*($|[,$€£/_-]|\d)|\s(now|with|by|for|and.(book|order)))",
                r"|payment(\b|_)|paypal",
                r"|check.?out\s*($|[,/_-])|billing|\bbuy\b|purchase|donat(e|ion)|order.now",
                r"|(place|complete|confirm|submit)\W.{0,9}order|(send|transfer).?(money|funds)",
                r"|bezahl|zahlung|pflichtig|kasse\b|kaufen|payer|paiement|commander",
                r"|pag(ar|o|a|amento)\b|comprar|acquista|betal|afreken|支払|付款",
            ),
            Self::Deletion => concat!(
                r"delet|remove|destroy|erase|purge|deactiv|terminate|unsubscr|danger.zone",
                r"|(cancel|close)\W.{0,9}(account|subscri|member|order|booking)",
                r"|l(ö|oe)sch|entfern|kündig|supprim|elimin|borrar|excluir|verwijder",
                r"|削除|删除",
            ),
        }
    }
}
