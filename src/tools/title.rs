//! What people are shown in place of a tool's name.

/// `List jobs` for `list_jobs`, `list-jobs` and `listJobs`.
pub(super) fn of_name(name: &str) -> String {
    let mut words = words(name);
    for word in &mut words {
        let is_abbreviation = word.len() > 1 && !word.contains(|c: char| c.is_ascii_lowercase());
        if !is_abbreviation {
            word.make_ascii_lowercase();
        }
    }
    let mut title = words.join(" ");
    let Some(initial) = title.get_mut(..1) else {
        return name.to_owned();
    };
    initial.make_ascii_uppercase();
    title
}

fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for c in name.chars() {
        if c.is_ascii_uppercase() && spaced.ends_with(|last: char| last.is_ascii_lowercase()) {
            spaced.push(' ');
        }
        spaced.push(if c.is_alphanumeric() { c } else { ' ' });
    }
    spaced.split_whitespace().map(String::from).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_becomes_words() {
        for (name, title) in [
            ("proceed_to_checkout", "Proceed to checkout"),
            ("repo.list-issues", "Repo list issues"),
            ("getOrderByID", "Get order by ID"),
            ("_", "_"),
        ] {
            assert_eq!(super::of_name(name), title);
        }
    }
}
