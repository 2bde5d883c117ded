//! Where an image's picture is. A page that loads it lazily has a placeholder in `src`, or nothing.

use crate::page::tree::{Node, Tree};

/// The addresses that an image may have, the likeliest first.
pub(super) fn addresses<'t>(tree: &'t Tree<'_>, image: usize) -> Vec<&'t str> {
    let node = &tree[image];
    let mut addresses = deferred(node, is_deferred_source);
    // These may also be the address of a page.
    let others = ["data-url", "data-image", "data-hi-res-src"].map(|name| node.attr(name));
    addresses.extend(
        others
            .into_iter()
            .flatten()
            .filter(|address| is_image_file(address)),
    );
    // A deferred set beats `src`, which is then a preview under any name.
    addresses.extend(
        deferred(node, is_deferred_set)
            .into_iter()
            .filter_map(widest),
    );
    addresses.extend(node.attr("src").filter(|src| !is_placeholder(src)));
    addresses.extend(node.attr("srcset").and_then(widest));
    addresses.extend(of_picture(tree, image));
    addresses.extend(of_noscript_twin(tree, image));
    // Last, what only looked like a placeholder, unless the page says that it loads lazily.
    if !node.classes().any(|class| class.contains("lazy")) {
        addresses.extend(node.attr("src"));
    }
    addresses
}

fn deferred<'n>(node: &'n Node<'_>, is_wanted: fn(&str) -> bool) -> Vec<&'n str> {
    node.attributes()
        .filter(|&(name, value)| is_wanted(name) && is_address(value))
        .map(|(_, value)| value.trim())
        .collect()
}

/// Some loaders have a switch of the same name, or a pattern with `{width}` in it.
fn is_address(value: &str) -> bool {
    value.contains(['/', '.']) && !value.contains('{')
}

#[rustfmt::skip]
fn is_deferred_source(name: &str) -> bool {
    name.ends_with("lazy-src")
        || matches!(
            name,
            "data-src" | "data-original" | "data-original-src" | "data-orig-src" | "data-lazy"
                | "data-lazyload" | "data-lazysrc" | "data-lzl-src" | "data-echo" | "data-cfsrc"
                | "data-actualsrc" | "data-delayed-url" | "data-ezsrc" | "data-img-src"
        )
}

fn is_image_file(address: &str) -> bool {
    let path = address.split('?').next().unwrap_or_default();
    let extension = path.rsplit('.').next().unwrap_or_default();
    is_address(address)
        && matches!(
            extension,
            "jpg" | "jpeg" | "png" | "gif" | "webp" | "avif" | "svg"
        )
}

fn is_deferred_set(name: &str) -> bool {
    name.ends_with("-srcset")
}

/// Go by the whole name of the file: `loading-dock.jpg` is a picture.
fn is_placeholder(address: &str) -> bool {
    let file = address.rsplit('/').next().unwrap_or_default();
    let name = file.split(['.', '?']).next().unwrap_or_default();
    let mut words = name.split(['-', '_']);
    address.is_empty() || name.contains("placeholder") || words.all(is_placeholder_word)
}

#[rustfmt::skip]
fn is_placeholder_word(word: &str) -> bool {
    matches!(
        word,
        "blank" | "spacer" | "pixel" | "transparent" | "trans" | "empty" | "loading" | "loader"
            | "spinner" | "lazy" | "lazyload" | "1x1" | "1px" | "grey" | "gray"
    )
}

/// A `<picture>` has a few sources, and its image after them.
const MAX_SOURCES: usize = 16;

fn of_picture<'t>(tree: &'t Tree<'_>, image: usize) -> Option<&'t str> {
    let parent = tree[image].parent;
    if tree[parent].tag() != "picture" {
        return None;
    }
    tree.children(parent).take(MAX_SOURCES).find_map(|source| {
        let source = &tree[source];
        widest(source.attr("data-srcset").or(source.attr("srcset"))?)
    })
}

/// The same image for visitors without JavaScript, directly before or after this one.
fn of_noscript_twin<'t>(tree: &'t Tree<'_>, image: usize) -> Option<&'t str> {
    // The `<noscript>`, the image in it, and white space around each.
    const MAX_NODES_TO_TWIN: usize = 4;
    let end = tree.len().min(image + MAX_NODES_TO_TWIN + 1);
    let twin = (image.saturating_sub(MAX_NODES_TO_TWIN)..end)
        .rev()
        .find(|&node| {
            tree[node].tag() == "img"
                && tree[tree[node].parent].tag() == "noscript"
                && tree[node].attr("alt") == tree[image].attr("alt")
        })?;
    tree[twin].attr("src")
}

/// The address of the largest image in a `srcset`. An address may have commas in it.
fn widest(srcset: &str) -> Option<&str> {
    let mut widest: Option<(&str, f32)> = None;
    let mut rest = srcset;
    loop {
        rest = rest.trim_start_matches(|c: char| c == ',' || c.is_ascii_whitespace());
        if rest.is_empty() {
            return widest.map(|(address, _)| address);
        }
        let (address, after) = rest
            .split_once(|c: char| c.is_ascii_whitespace())
            .unwrap_or((rest, ""));
        let (descriptor, after) = if address.ends_with(',') {
            ("", after)
        } else {
            after.split_once(',').unwrap_or((after, ""))
        };
        rest = after;
        let size = descriptor
            .trim()
            .trim_end_matches(['w', 'x'])
            .parse()
            .unwrap_or(1.0);
        if !address.starts_with("data:") && widest.is_none_or(|(_, most)| size > most) {
            widest = Some((address.trim_end_matches(','), size));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::widest;

    #[test]
    fn the_widest_of_any_set_is_found() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..2000 {
            let mut sizes: Vec<u32> = (2..random.u32(3..8)).collect();
            random.shuffle(&mut sizes);
            let folder = random
                .choice(["/a/", "/w_1,h_2/", "é/", "//b.example/"])
                .unwrap();
            let unit = random.choice(["w", "x", ".5x"]).unwrap();
            let comma = random.choice([",", ", ", " ,\n ", ",,"]).unwrap();
            let mut images: Vec<String> = sizes
                .iter()
                .map(|size| format!("{folder}{size}.png {size}{unit}"))
                .collect();
            images.insert(
                random.usize(..images.len()),
                "plain.png, data:a,b 99w".into(),
            );
            let set = images.join(comma);
            let expected = format!("{folder}{}.png", sizes.iter().max().unwrap());
            assert_eq!(widest(&set), Some(&*expected), "{set}");
        }
    }
}
