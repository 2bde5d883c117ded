//! What the shop sells. All of it is invented.

use serde_json::{Value, json};

pub(super) struct Product {
    pub(super) slug: &'static str,
    pub(super) name: &'static str,
    pub(super) category: &'static str,
    description: &'static str,
    /// The names of its options, in the order of each variant's `choices`.
    pub(super) options: &'static [&'static str],
    /// In pence, before a reduction.
    list_price: Option<u32>,
    pub(super) variants: &'static [Variant],
}

pub(super) struct Variant {
    pub(super) sku: &'static str,
    pub(super) choices: &'static [&'static str],
    /// In pence.
    pub(super) price: u32,
    pub(super) stock: u32,
}

const fn variant(
    sku: &'static str,
    choices: &'static [&'static str],
    price: u32,
    stock: u32,
) -> Variant {
    Variant {
        sku,
        choices,
        price,
        stock,
    }
}

pub(super) const PRODUCTS: &[Product] = &[
    Product {
        slug: "field-shirt",
        name: "Field Shirt",
        category: "Clothing",
        description: "A cotton shirt with two deep pockets. The green one is waxed.",
        options: &["Color", "Size"],
        list_price: None,
        variants: &[
            variant("FS-BS", &["Blue", "S"], 2400, 12),
            variant("FS-BM", &["Blue", "M"], 2400, 20),
            variant("FS-BL", &["Blue", "L"], 2400, 0),
            variant("FS-GS", &["Green", "S"], 3200, 4),
            variant("FS-GM", &["Green", "M"], 3200, 9),
        ],
    },
    Product {
        slug: "ridge-hoodie",
        name: "Ridge Hoodie",
        category: "Clothing",
        description: "Heavy fleece for cold mornings, with a hood that fits over a cap.",
        options: &["Color"],
        list_price: None,
        variants: &[
            variant("RH-R", &["Red"], 4200, 15),
            variant("RH-B", &["Blue"], 4500, 8),
            variant("RH-G", &["Green"], 4500, 0),
        ],
    },
    Product {
        slug: "wool-socks",
        name: "Wool Socks",
        category: "Clothing",
        description: "Thick at the heel and the toe, and thin where a boot is tight.",
        options: &["Size"],
        list_price: Some(1200),
        variants: &[
            variant("WS-M", &["M"], 900, 30),
            variant("WS-L", &["L"], 900, 30),
        ],
    },
    Product {
        slug: "enamel-mug",
        name: "Enamel Mug",
        category: "Kitchen",
        description: "Holds 350 ml, and can stand on the stove.",
        options: &[],
        list_price: Some(1000),
        variants: &[variant("EM", &[], 750, 40)],
    },
    Product {
        slug: "camp-kettle",
        name: "Camp Kettle",
        category: "Kitchen",
        description: "A steel kettle of one litre, whose handle folds flat.",
        options: &[],
        list_price: None,
        variants: &[variant("CK", &[], 2800, 3)],
    },
    Product {
        slug: "storm-lantern",
        name: "Storm Lantern",
        category: "Gear",
        description: "Burns for twenty hours on one filling, in any wind.",
        options: &[],
        list_price: None,
        variants: &[variant("SL", &[], 3600, 0)],
    },
    Product {
        slug: "trail-notebook",
        name: "Trail Notebook",
        category: "Gear",
        description: "Ninety-six squared pages that take pencil in the rain.",
        options: &[],
        list_price: None,
        variants: &[variant("TN", &[], 600, 100)],
    },
];

pub(super) fn product(slug: &str) -> Option<&'static Product> {
    PRODUCTS.iter().find(|product| product.slug == slug)
}

pub(super) fn by_sku(sku: &str) -> Option<(&'static Product, &'static Variant)> {
    PRODUCTS.iter().find_map(|product| {
        let variant = product.variants.iter().find(|variant| variant.sku == sku)?;
        Some((product, variant))
    })
}

fn decimal(pence: u32) -> String {
    format!("{}.{:02}", pence / 100, pence % 100)
}

pub(super) fn pounds(pence: u32) -> String {
    format!("£{}", decimal(pence))
}

impl Product {
    /// For the templates.
    pub(super) fn to_json(&self) -> Value {
        let prices = || self.variants.iter().map(|variant| variant.price);
        let lowest = prices().min().unwrap_or_default();
        let highest = prices().max().unwrap_or_default();
        let price = if lowest == highest {
            pounds(lowest)
        } else {
            format!("{} – {}", pounds(lowest), pounds(highest))
        };
        let option = |(position, name): (usize, &&str)| {
            let choices = self.choices(position);
            json!({"name": name, "choices": choices})
        };
        let row = |variant: &Variant| {
            let price = pounds(variant.price);
            json!({"choices": variant.choices, "price": price, "stock": variant.stock})
        };
        json!({
            "slug": self.slug,
            "name": self.name,
            "category": self.category,
            "description": self.description,
            "price": price,
            "list_price": self.list_price.map(pounds),
            "in_stock": self.variants.iter().any(|variant| variant.stock > 0),
            "options": self.options.iter().enumerate().map(option).collect::<Value>(),
            "variants": self.variants.iter().map(row).collect::<Value>(),
        })
    }

    fn choices(&self, option: usize) -> Vec<&'static str> {
        let mut choices = Vec::new();
        for variant in self.variants {
            if !choices.contains(&variant.choices[option]) {
                choices.push(variant.choices[option]);
            }
        }
        choices
    }

    pub(super) fn schema(&self) -> Value {
        let mut schema = json!({
            "@context": "https://schema.org",
            "@type": "Product",
            "name": self.name,
            "description": self.description,
            "category": self.category,
        });
        if let [only] = self.variants {
            schema["sku"] = only.sku.into();
            schema["offers"] = self.offer(only);
            return schema;
        }
        let describe = |variant: &Variant| {
            let mut described = json!({
                "@type": "Product",
                "name": format!("{}, {}", self.name, variant.choices.join(" ")),
                "sku": variant.sku,
                "offers": self.offer(variant),
            });
            for (option, choice) in self.options.iter().zip(variant.choices) {
                described[option.to_lowercase()] = (*choice).into();
            }
            described
        };
        let property = |option: &&str| format!("https://schema.org/{}", option.to_lowercase());
        schema["@type"] = "ProductGroup".into();
        schema["variesBy"] = self.options.iter().map(property).collect();
        schema["hasVariant"] = self.variants.iter().map(describe).collect();
        schema
    }

    fn offer(&self, variant: &Variant) -> Value {
        let availability = if variant.stock > 0 {
            "https://schema.org/InStock"
        } else {
            "https://schema.org/OutOfStock"
        };
        let mut offer = json!({
            "@type": "Offer",
            "price": decimal(variant.price),
            "priceCurrency": "GBP",
            "availability": availability,
        });
        if let Some(list_price) = self.list_price {
            offer["priceSpecification"] = json!({
                "@type": "UnitPriceSpecification",
                "priceType": "https://schema.org/StrikethroughPrice",
                "price": decimal(list_price),
                "priceCurrency": "GBP",
            });
        }
        offer
    }
}
