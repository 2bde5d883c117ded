//! The cart's rows in the table of built-in tools. `web/src/cart` runs them.

use super::built_in_tools::{Argument, BuiltIn, BuiltInTool, Effect, Needs, ResultShape, Runs};

pub(super) fn rows() -> [BuiltInTool; 5] {
    [
        row(
            "add_to_cart",
            "Add a product to the user's cart. Gives the cart.",
            Effect::Changes,
            vec![
                Argument::OptionalText {
                    name: "path",
                    description: "Such as /products/mug. Default: this page.",
                },
                Argument::Options,
                Argument::Count {
                    name: "quantity",
                    description: None,
                    minimum: 1,
                    default: Some(1),
                },
            ],
        ),
        row(
            "get_cart",
            "Read the user's cart: its lines and total.",
            Effect::Reads,
            Vec::new(),
        ),
        row(
            "update_cart",
            "Change the quantity of a line in the cart, or remove it.",
            Effect::Changes,
            vec![
                Argument::Count {
                    name: "line",
                    description: Some("From the cart."),
                    minimum: 1,
                    default: None,
                },
                Argument::Count {
                    name: "quantity",
                    description: Some("0 removes the line."),
                    minimum: 0,
                    default: None,
                },
            ],
        ),
        BuiltInTool {
            needs: Needs::CouponField,
            ..row(
                "apply_coupon",
                "Apply a discount code to the cart.",
                Effect::Changes,
                vec![Argument::RequiredText {
                    name: "code",
                    description: "As the user gave it.",
                }],
            )
        },
        BuiltInTool {
            result: ResultShape::Opened,
            ..row(
                "proceed_to_checkout",
                "Open the checkout in the user's tab. It orders and pays nothing.",
                Effect::MovesTab,
                Vec::new(),
            )
        },
    ]
}

/// The runner has the tool's own name.
fn row(
    name: &'static str,
    description: &str,
    effect: Effect,
    arguments: Vec<Argument>,
) -> BuiltInTool {
    BuiltInTool {
        id: BuiltIn::Cart,
        name: name.into(),
        description: description.into(),
        arguments,
        result: ResultShape::Cart,
        effect,
        needs: Needs::Cart,
        runs: Runs::InTab(name),
    }
}
