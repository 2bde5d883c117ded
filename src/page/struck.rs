//! Text that is struck through, as the price before a reduction is.

/// `class` and `style` are the element's attributes.
pub(super) fn is_struck(tag: &str, class: Option<&str>, style: Option<&str>) -> bool {
    const STRUCK: &str = "line-through";
    // Pass over `hover:line-through` and its like, which hold only at times.
    let strikes = |class: &str| class.ends_with(STRUCK) && !class.contains(':');
    matches!(tag, "del" | "s" | "strike")
        || class.is_some_and(|all| all.contains(STRUCK) && all.split_whitespace().any(strikes))
        || style.is_some_and(|style| style.contains(STRUCK))
}
