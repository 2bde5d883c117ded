//! Invented sites, each made from a random template, with the data that their pages show.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::{Value, json};

const WORDS: &str = "amber birch cedar delta ember fjord grove heath inlet juniper kelp larch \
    marsh nettle osprey pebble quartz reed sorrel thistle umber vetch willow yarrow zephyr";
const FOLDERS: [&str; 4] = ["vessels", "trails", "courses", "specimens"];
const MONTHS: [&str; 4] = ["January", "February", "March", "April"];
/// Each is in a block that all pages have, and must not be in their content.
pub(super) const FURNITURE: [&str; 4] = [
    "Our office answers every letter within three working days, in all seasons.",
    "Members of the society get the printed yearbook at no further charge.",
    "All rights are reserved by the invented society that keeps this register.",
    "Please quote the name of the entry whenever you write to us about it.",
];

#[derive(Clone, Copy)]
enum Kind {
    Choice([&'static str; 3]),
    Number,
    Money,
    Date,
    Name,
}

const FIELDS: [(&str, Kind); 8] = [
    ("Region", Kind::Choice(["North", "South coast", "Islands"])),
    ("Difficulty", Kind::Choice(["Easy", "Moderate", "Hard"])),
    ("Material", Kind::Choice(["Oak", "Steel", "Glass fibre"])),
    ("Capacity", Kind::Number),
    ("Height", Kind::Number),
    ("Deposit", Kind::Money),
    ("Inspected", Kind::Date),
    ("Keeper", Kind::Name),
];

/// The element around the pairs, and one pair.
const STYLES: [(&str, &str); 7] = [
    ("table", "<tr><th>LABEL</th><td>VALUE</td></tr>"),
    ("table", "<tr><td>LABEL:</td><td>VALUE</td></tr>"),
    ("dl", "<dt>LABEL</dt><dd>VALUE</dd>"),
    ("div", "<p>LABEL: VALUE</p>"),
    ("ul", "<li><b>LABEL:</b> VALUE</li>"),
    ("div", "<h3>LABEL</h3><p>VALUE</p>"),
    ("div", "<div><div>LABEL</div><div>VALUE</div></div>"),
];

pub(super) struct RandomSite {
    pub(super) collection: &'static str,
    pub(super) pages: Vec<RandomPage>,
}

pub(super) struct RandomPage {
    pub(super) path: String,
    pub(super) html: String,
    pub(super) title: String,
    pub(super) paragraphs: Vec<String>,
    /// By the field's name.
    pub(super) values: BTreeMap<String, Value>,
}

struct Template {
    /// Each with whether some pages lack it.
    fields: Vec<(&'static str, Kind, bool)>,
    style: (&'static str, &'static str),
    /// Those of the wrappers and the furniture, which say nothing.
    classes: Vec<String>,
    has_landmarks: bool,
    has_facts_first: bool,
}

fn words(random: &mut Rng, count: usize) -> String {
    let all: Vec<&str> = WORDS.split(' ').collect();
    let chosen: Vec<&str> = (0..count).map(|_| all[random.usize(..all.len())]).collect();
    let text = chosen.join(" ");
    text[..1].to_uppercase() + &text[1..]
}

/// As it is shown, and as it is to be read.
fn value(kind: Kind, number: usize, random: &mut Rng) -> (String, Value) {
    match kind {
        Kind::Choice(choices) => {
            // Take each in turn at first, so that the smallest site has several.
            let turn = if number < 3 {
                number
            } else {
                random.usize(..3)
            };
            (choices[turn].into(), json!([choices[turn]]))
        }
        Kind::Number => {
            let amount = random.u32(2..900);
            (amount.to_string(), json!(f64::from(amount)))
        }
        Kind::Money => {
            let amount = random.u32(5..900);
            (format!("€{amount}.50"), json!(f64::from(amount) + 0.5))
        }
        Kind::Date => {
            let month = random.usize(..MONTHS.len());
            let day = random.u32(1..28);
            let shown = format!("{day} {} 2024", MONTHS[month]);
            (shown, json!(format!("2024-{:02}-{day:02}", month + 1)))
        }
        Kind::Name => {
            let name = format!("{} {}", words(random, 1), words(random, 1));
            (name.clone(), json!([name]))
        }
    }
}

impl RandomSite {
    pub(super) fn new(random: &mut Rng) -> Self {
        let collection = FOLDERS[random.usize(..FOLDERS.len())];
        let template = Template::new(random);
        // Some sites have more pages than a sample.
        let titles: Vec<String> = (0..random.usize(12..32))
            .map(|number| format!("{} {number}", words(random, 2)))
            .collect();
        let pages = (0..titles.len())
            .map(|number| template.page(collection, &titles, number, random))
            .collect();
        Self { collection, pages }
    }
}

impl Template {
    fn new(random: &mut Rng) -> Self {
        let mut fields = FIELDS.to_vec();
        random.shuffle(&mut fields);
        fields.truncate(random.usize(3..=fields.len()));
        let fields = fields.into_iter().enumerate();
        let mut fields: Vec<_> = fields
            .map(|(at, (label, kind))| (label, kind, at >= 2 && random.bool()))
            .collect();
        random.shuffle(&mut fields);
        Self {
            fields,
            style: STYLES[random.usize(..STYLES.len())],
            classes: (0..9)
                .map(|_| format!("x{:06x}", random.u32(..1 << 24)))
                .collect(),
            has_landmarks: random.bool(),
            has_facts_first: random.bool(),
        }
    }

    fn block(&self, landmark: &str, number: usize, inside: &str) -> String {
        let tag = if self.has_landmarks { landmark } else { "div" };
        format!("<{tag} class={}>{inside}</{tag}>", self.classes[number])
    }

    fn page(&self, folder: &str, titles: &[String], number: usize, random: &mut Rng) -> RandomPage {
        let (around, pair) = self.style;
        let mut values = BTreeMap::new();
        let mut facts = String::new();
        for (at, &(label, kind, is_optional)) in self.fields.iter().enumerate() {
            if is_optional && (number + at) % 4 == 3 {
                continue;
            }
            let (shown, read) = value(kind, number, random);
            facts += &pair.replace("LABEL", label).replace("VALUE", &shown);
            values.insert(label.to_lowercase(), read);
        }
        let facts = format!("<{around} class={}>{facts}</{around}>", self.classes[0]);
        let paragraphs: Vec<String> = (0..random.usize(1..4))
            .map(|_| format!("{}.", words(random, 24)))
            .collect();
        let text = self.block("div", 1, &format!("<p>{}</p>", paragraphs.join("</p><p>")));
        let mut parts = [facts, text];
        if !self.has_facts_first {
            parts.reverse();
        }

        let mut furniture: Vec<String> = (FURNITURE.iter().enumerate())
            .map(|(at, text)| self.block("div", 2 + at, &format!("<p>{text}</p>")))
            .collect();
        let others = (1..4).map(|step| (number + step) % titles.len());
        let links: String = others
            .map(|other| format!("<li><a href=/{folder}/{other}>{}</a></li>", titles[other]))
            .collect();
        furniture.push(self.block("aside", 6, &format!("<h2>Others</h2><ul>{links}</ul>")));
        // Shuffle them anew on each page, with some above the content, in it and below it.
        random.shuffle(&mut furniture);
        let title = titles[number].clone();
        let inner = format!("<h1>{title}</h1>{}{}", parts.concat(), furniture[0]);
        let html = format!(
            "<!doctype html><html lang=en><title>{title} | Register</title><body>{}{}{}{}",
            self.block("nav", 7, "<a href=/>Home</a> <a href=/about>About</a>"),
            furniture[1..3].concat(),
            self.block("main", 8, &inner),
            furniture[3..].concat(),
        );
        RandomPage {
            path: format!("/{folder}/{number}"),
            html,
            title,
            paragraphs,
            values,
        }
    }
}
