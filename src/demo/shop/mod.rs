//! Fernhill Supply: a small shop of plain forms, with variants, a cart and a coupon.

mod cart;
mod goods;

use std::collections::HashMap;
use std::sync::Arc;

use axum::Router;
use axum::extract::{Form, Path, State};
use axum::http::header::{CACHE_CONTROL, SET_COOKIE};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{any, get, post};
use serde_json::{Value, json};

use super::view::{PRIVATE, View, templates};
use cart::Cart;
use goods::{PRODUCTS, Product};

type Fields = HashMap<String, String>;

pub(super) fn router(base_path: &str) -> Router {
    let routes = [
        ("/", get(home)),
        ("/products/{slug}", get(product)),
        ("/cart", get(cart)),
        ("/cart/{change}", post(change)),
        ("/checkout", get(checkout)),
    ];
    let pages = templates!["layout", "home", "product", "cart", "checkout", "missing"];
    super::mount(base_path, routes, pages, any(missing))
}

/// Every page shows the visitor's count, so none may be shared.
fn page(view: &View, headers: &HeaderMap, template: &str, mut context: Value) -> Response {
    context["cart"] = Cart::of(headers).to_json();
    let page = view.render(template, context);
    ([(CACHE_CONTROL, PRIVATE)], Html(page)).into_response()
}

async fn home(State(view): State<Arc<View>>, headers: HeaderMap) -> Response {
    let products: Value = PRODUCTS.iter().map(Product::to_json).collect();
    page(&view, &headers, "home", json!({"products": products}))
}

async fn product(view: State<Arc<View>>, Path(slug): Path<String>, headers: HeaderMap) -> Response {
    let Some(product) = goods::product(&slug) else {
        return missing(view, headers).await;
    };
    let context = json!({"product": product.to_json(), "schema": product.schema()});
    page(&view, &headers, "product", context)
}

async fn cart(State(view): State<Arc<View>>, headers: HeaderMap) -> Response {
    page(&view, &headers, "cart", json!({}))
}

async fn checkout(State(view): State<Arc<View>>, headers: HeaderMap) -> Response {
    page(&view, &headers, "checkout", json!({}))
}

async fn missing(State(view): State<Arc<View>>, headers: HeaderMap) -> Response {
    let page = page(&view, &headers, "missing", json!({}));
    (StatusCode::NOT_FOUND, page).into_response()
}

async fn change(
    State(view): State<Arc<View>>,
    Path(change): Path<String>,
    headers: HeaderMap,
    Form(fields): Form<Fields>,
) -> Response {
    let refuse = |status: StatusCode, problem: &str| {
        let page = page(&view, &headers, "cart", json!({"problem": problem}));
        (status, page).into_response()
    };
    if fields.get("csrf_token") != Some(&view.csrf_token) {
        let problem = "This page has expired. Load it again.";
        return refuse(StatusCode::FORBIDDEN, problem);
    }
    let mut cart = Cart::of(&headers);
    match apply(&mut cart, &change, &fields) {
        Ok(()) => {
            let cookie = [(SET_COOKIE, cart.to_cookie(&view.base))];
            (cookie, Redirect::to(&format!("{}/cart", view.base))).into_response()
        }
        Err(problem) => refuse(StatusCode::UNPROCESSABLE_ENTITY, &problem),
    }
}

fn apply(cart: &mut Cart, change: &str, fields: &Fields) -> Result<(), String> {
    let field = |name: &str| fields.get(name).map_or("", String::as_str);
    let quantity = || (field("quantity").parse()).map_err(|_| "Give a whole number.");
    match change {
        "add" => {
            let product = goods::product(field("product")).ok_or("We do not sell that.")?;
            let chosen: Vec<&str> = product.options.iter().map(|name| field(name)).collect();
            let mut variants = product.variants.iter();
            let variant = variants
                .find(|variant| variant.choices == chosen)
                .ok_or("We do not make it in that combination.")?;
            cart.add(variant.sku, quantity()?)
        }
        "update" => cart.set(field("sku"), quantity()?),
        "remove" => cart.set(field("sku"), 0),
        "coupon" => cart.apply(field("coupon")),
        _ => Err("The cart cannot do that.".into()),
    }
}
