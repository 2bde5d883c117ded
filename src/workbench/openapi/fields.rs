//! The fields of an answer that tell its rows apart.
//!
//! Names are compared in lower case, without `_` or `-`.

use super::result::readable_properties;
use super::security::withheld;
use super::shape::{Kind, Property, Shape, Shapes};
use super::text::squeezed;

/// A row of at most this many plain values is kept whole.
const SMALL_ROW: usize = 10;
/// A row of which fewer fields are recognised is filled up to this with its first plain values.
const FEWEST_FIELDS: usize = 6;
/// Objects that hold a row's own fields, as in JSON:API and GeoJSON.
const HOLDERS: [&str; 5] = ["attributes", "fields", "properties", "source", "node"];

const IDS: [&str; 9] = [
    "number", "id", "key", "slug", "sku", "sha", "code", "uuid", "guid",
];
#[rustfmt::skip]
const TITLES: [&str; 10] = [
    "title", "login", "username", "fullname", "name", "displayname", "subject", "label", "tagname",
    "email",
];
const TEXTS: [&str; 6] = [
    "summary",
    "body",
    "text",
    "message",
    "content",
    "description",
];
const STATES: [&str; 3] = ["state", "status", "type"];
const AMOUNTS: [&str; 7] = [
    "value", "price", "amount", "total", "currency", "quantity", "instock",
];
#[rustfmt::skip]
const DATES: [&str; 16] = [
    "date", "start", "startdate", "starttime", "startsat", "publishedat", "createdat", "created",
    "createdon", "createddate", "createtime", "timestamp", "updatedat", "updated", "modified",
    "updatetime",
];
const PEOPLE: [&str; 6] = [
    "user",
    "author",
    "owner",
    "creator",
    "createdby",
    "customer",
];
const GROUPS: [&str; 4] = ["labels", "tags", "categories", "category"];
/// A plain `url` is not here: beside these it is the API's own address, and long.
const PAGES: [&str; 4] = ["htmlurl", "weburl", "permalink", "link"];
const ADDRESS_ENDINGS: [&str; 4] = ["url", "uri", "href", "image"];

pub(super) struct Selection {
    pub(super) kept: Vec<String>,
    pub(super) others: Vec<String>,
}

impl Selection {
    /// The same fields of the rows at `path`, and those `beside` the rows.
    pub(super) fn below(mut self, path: &str, beside: Vec<String>) -> Self {
        for field in self.kept.iter_mut().chain(&mut self.others) {
            *field = format!("{path}.{field}");
        }
        self.kept.extend(beside);
        self
    }
}

struct Field<'a> {
    path: String,
    key: String,
    shape: Shape<'a>,
}

pub(super) fn has_identity(properties: &[Property]) -> bool {
    const IDENTITIES: [&str; 6] = ["id", "uuid", "slug", "sha", "name", "title"];
    let is_identity = |it: &Property| IDENTITIES.contains(&squeezed(it.name).as_str());
    properties
        .iter()
        .any(|it| is_identity(it) && !it.shape.is_nested())
}

/// For a row of a list. `None` if it is small, or has no title or text.
pub(super) fn of_row<'a>(shapes: &Shapes<'a>, row: &Shape<'a>) -> Option<Selection> {
    let fields = fields_of(shapes, row);
    let plain: Vec<&Field> = fields.iter().filter(|it| !it.shape.is_nested()).collect();
    if plain.len() == fields.len() && plain.len() <= SMALL_ROW {
        return None;
    }
    let named = |names: &[&str], most: usize| -> Vec<&Field> {
        let found = names
            .iter()
            .filter_map(|name| plain.iter().find(|it| it.key == *name));
        found.take(most).copied().collect()
    };
    // Keep a text only for a row without a title, such as a comment: texts are long.
    let mut titles = named(&TITLES, 2);
    if titles.is_empty() {
        titles = named(&TEXTS, 1);
    }
    // Keep a row with neither whole, since it is a record in which any value may be the point.
    if titles.is_empty() {
        return None;
    }
    let mut chosen = named(&IDS, 2);
    if chosen.is_empty() {
        chosen.extend(plain.iter().find(|it| it.key.ends_with("id")));
    }
    chosen.extend(titles);
    chosen.extend(named(&STATES, 2));
    chosen.extend(named(&AMOUNTS, 3));
    chosen.extend(named(&DATES, 2));
    let mut kept: Vec<String> = chosen.iter().map(|field| field.path.clone()).collect();
    for names in [&PEOPLE[..], &GROUPS, &AMOUNTS, &STATES] {
        let mut related = names
            .iter()
            .flat_map(|name| fields.iter().find(|it| it.key == *name));
        let field = related.find(|field| !kept.contains(&field.path));
        kept.extend(field.map(|field| short_path(shapes, field).unwrap_or(field.path.clone())));
    }
    kept.extend(named(&PAGES, 1).iter().map(|field| field.path.clone()));
    for field in &plain {
        let is_address = ADDRESS_ENDINGS.iter().any(|end| field.key.ends_with(end));
        if kept.len() < FEWEST_FIELDS && !is_address && !kept.contains(&field.path) {
            kept.push(field.path.clone());
        }
    }
    let is_kept = |path: &str| {
        let below = format!("{path}.");
        kept.iter().any(|it| it == path || it.starts_with(&below))
    };
    let others = fields.iter().map(|it| it.path.clone());
    let others = others.filter(|path| !is_kept(path)).collect();
    Some(Selection { kept, others })
}

/// For one thing: all its fields, with the other things in it cut down to their names. `None` if
/// it has no others in it.
pub(super) fn of_single<'a>(shapes: &Shapes<'a>, thing: &Shape<'a>) -> Option<Selection> {
    if !has_identity(&readable_properties(shapes, thing)) {
        return None;
    }
    let mut kept = Vec::new();
    let mut is_shortened = false;
    for field in fields_of(shapes, thing) {
        // Keep other lists whole, since they are parts of the thing, such as an order's lines.
        let is_part = field.shape.may_be(Kind::Array) && !is_list_of_references(&field.key);
        match short_path(shapes, &field) {
            Some(path) if !is_part => {
                is_shortened = true;
                kept.push(path);
            }
            _ => kept.push(field.path),
        }
    }
    if !is_shortened {
        return None;
    }
    let others = Vec::new();
    Some(Selection { kept, others })
}

fn is_list_of_references(key: &str) -> bool {
    GROUPS.contains(&key)
        || ["assignees", "reviewers", "authors"]
            .iter()
            .any(|it| key.ends_with(it))
}

/// The fields of an object and of its holders, without secrets.
fn fields_of<'a>(shapes: &Shapes<'a>, object: &Shape<'a>) -> Vec<Field<'a>> {
    let mut fields = Vec::new();
    let mut add = |prefix: &str, property: Property<'a>| {
        if withheld(shapes, "", property.name, &property.shape).is_none() {
            fields.push(Field {
                path: format!("{prefix}{}", property.name),
                key: squeezed(property.name),
                shape: property.shape,
            });
        }
    };
    for property in readable_properties(shapes, object) {
        let mut held = Vec::new();
        if HOLDERS.contains(&squeezed(property.name).as_str()) {
            held = readable_properties(shapes, &property.shape);
        }
        let prefix = format!("{}.", property.name);
        if held.is_empty() {
            add("", property);
        }
        for inner in held {
            add(&prefix, inner);
        }
    }
    fields
}

/// `user.login` for a `user`, and `labels.name` for `labels`. `None` for an object that has no
/// id, which is a value such as an address and not a thing of its own.
fn short_path<'a>(shapes: &Shapes<'a>, field: &Field<'a>) -> Option<String> {
    let mut object = field.shape.clone();
    if object.is(Kind::Array) {
        object = shapes.items(&object);
    }
    let mut properties = readable_properties(shapes, &object.only(|kind| kind == Kind::Object));
    properties.retain(|it| !it.shape.is_nested());
    let find = |name: &&str| properties.iter().find(|it| squeezed(it.name) == *name);
    find(&"id")?;
    let name = TITLES.iter().find_map(find)?;
    Some(format!("{}.{}", field.path, name.name))
}
