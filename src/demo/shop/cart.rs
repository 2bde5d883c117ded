//! A visitor's cart, kept in a cookie.

use axum::http::HeaderMap;
use serde_json::{Value, json};

use super::goods::{self, Product, Variant, pounds};
use crate::demo::cookie;

const COUPON: &str = "TRAIL10";
const COUPON_PERCENT: u32 = 10;
/// A day. A cookie with no lifetime would not last from one `sitetools call` to the next.
const COOKIE_SECONDS: u32 = 86_400;

#[derive(Default)]
pub(super) struct Cart {
    lines: Vec<Line>,
    has_coupon: bool,
}

struct Line {
    product: &'static Product,
    variant: &'static Variant,
    quantity: u32,
}

impl Cart {
    /// The cookie reads `EM:2/FS-BS:1/TRAIL10`. A part that breaks the shop's rules is dropped.
    pub(super) fn of(headers: &HeaderMap) -> Self {
        let mut cart = Self::default();
        for part in cookie(headers, "cart").split('/') {
            let _ = match part.split_once(':') {
                Some((sku, quantity)) => cart.set(sku, quantity.parse().unwrap_or(0)),
                None => cart.apply(part),
            };
        }
        cart
    }

    pub(super) fn to_cookie(&self, base: &str) -> String {
        let describe = |line: &Line| format!("{}:{}", line.variant.sku, line.quantity);
        let mut parts: Vec<String> = self.lines.iter().map(describe).collect();
        if self.has_coupon {
            parts.push(COUPON.into());
        }
        let parts = parts.join("/");
        format!("cart={parts}; Path={base}/; Max-Age={COOKIE_SECONDS}; HttpOnly; SameSite=Lax")
    }

    pub(super) fn add(&mut self, sku: &str, quantity: u32) -> Result<(), String> {
        let held = self.lines.iter().find(|line| line.variant.sku == sku);
        let held = held.map_or(0, |line| line.quantity);
        self.set(sku, held.saturating_add(quantity))
    }

    /// The error is a sentence for the visitor.
    pub(super) fn set(&mut self, sku: &str, quantity: u32) -> Result<(), String> {
        let (product, variant) = goods::by_sku(sku).ok_or("We do not sell that.")?;
        if quantity > variant.stock {
            return Err(match variant.stock {
                0 => format!("Sorry, this {} is sold out.", product.name),
                stock => format!("We have only {stock} of this {}.", product.name),
            });
        }
        match self.lines.iter_mut().find(|line| line.variant.sku == sku) {
            Some(line) => line.quantity = quantity,
            None => self.lines.push(Line {
                product,
                variant,
                quantity,
            }),
        }
        self.lines.retain(|line| line.quantity > 0);
        Ok(())
    }

    pub(super) fn apply(&mut self, code: &str) -> Result<(), String> {
        if !code.trim().eq_ignore_ascii_case(COUPON) {
            return Err("We do not know that coupon.".into());
        }
        self.has_coupon = true;
        Ok(())
    }

    /// For the templates.
    pub(super) fn to_json(&self) -> Value {
        let subtotal: u32 = self.lines.iter().map(Line::total).sum();
        let percent = if self.has_coupon { COUPON_PERCENT } else { 0 };
        let discount = subtotal * percent / 100;
        json!({
            "count": self.lines.iter().map(|line| line.quantity).sum::<u32>(),
            "lines": self.lines.iter().map(Line::to_json).collect::<Value>(),
            "subtotal": pounds(subtotal),
            "coupon": self.has_coupon.then_some(COUPON),
            "discount": pounds(discount),
            "total": pounds(subtotal - discount),
        })
    }
}

impl Line {
    fn total(&self) -> u32 {
        self.variant.price * self.quantity
    }

    fn to_json(&self) -> Value {
        let options = self.product.options.iter().zip(self.variant.choices);
        json!({
            "slug": self.product.slug,
            "name": self.product.name,
            "sku": self.variant.sku,
            "options": options.collect::<Vec<_>>(),
            "quantity": self.quantity,
            "price": pounds(self.variant.price),
            "total": pounds(self.total()),
        })
    }
}
