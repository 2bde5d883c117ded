//! Whether a tool's own words say that it reads or that it changes something.
//!
//! A verb counts only where it gives an order, so "Delete this account" changes something, and
//! "Search for how to delete an account" does not.

use super::words;
use crate::address::is_action_caption;
use crate::page::forms::wording::{speaks_of_deleting, speaks_of_paying};

pub(crate) const READING_VERBS: &str =
    "count describe fetch find get list lookup query read search";
pub(crate) const CHANGING_VERBS: &str = "add book buy cancel checkout create delete donate edit \
    pay post publish purchase register remove reserve save send submit subscribe transfer \
    unsubscribe update upload";
/// These are said of a view as often as of data, so they count only for a POST.
const VERBS_OF_A_POST: &str = "archive assign block change clear close empty invite join leave \
    mark merge modify move order rename replace reset set";
/// A search may be given these orders too, as in "Submit a query", or be named so: "Book finder".
const VERBS_THAT_FIT_A_SEARCH: &str = "add book confirm edit pay post purchase register reserve \
    send submit transfer update";
const WORDS_OF_A_SEARCH: &str = "search find finder lookup query results by";
/// Whatever is done to these is done to the view.
const PARTS_OF_A_VIEW: &str = "filter filters sort sorting";
/// What may come before the verb, as in "This will permanently delete…".
const LEAD_INS: &str = "allows also form immediately instantly irreversibly it lets permanently \
    please the this to tool use user visitor will yes you";
const DETERMINERS: &str = "a all an it one the their them this your";
const CONJUNCTIONS: &str = "and or then";
/// The rest of the sentence is a topic, as in "Find guides on how to edit or delete a post".
const TOPIC_OPENERS: &str = "about for how on that to where whether which";

/// What a form that submits itself says of itself.
pub(super) struct FormWords<'a> {
    pub(super) name: &'a str,
    pub(super) description: &'a str,
    /// The caption of the button that is pressed.
    pub(super) button: &'a str,
    pub(super) is_post: bool,
}

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

fn starts_with_one_of(list: &str, text: &str) -> bool {
    words(text).first().is_some_and(|first| is_in(list, first))
}

fn has_one_of(list: &str, words: &[String]) -> bool {
    words.iter().any(|word| is_in(list, word))
}

pub(super) fn is_named_for_reading(name: &str) -> bool {
    starts_with_one_of(READING_VERBS, name)
}

pub(super) fn is_named_for_changing(name: &str) -> bool {
    starts_with_one_of(CHANGING_VERBS, name)
}

impl FormWords<'_> {
    /// The first of its name, description and button that says that it changes something.
    pub(super) fn part_that_changes(&self) -> Option<&'static str> {
        // Trust a doubtful verb in a name even for a GET: an agent chooses a tool by its name.
        let has_changing_name = is_named_for_changing(self.name) && !self.is_search();
        let mut sentences = self.description.split(['.', '!', '?', ';', ':']);
        // A plain "Submit" says nothing of what is submitted.
        let is_plain_button = words(self.button) == ["submit"];
        if has_changing_name || self.label_changes(self.name) {
            Some("name")
        } else if sentences.any(|sentence| self.sentence_changes(sentence)) {
            Some("description")
        } else if !is_plain_button && self.label_changes(self.button) {
            Some("button")
        } else {
            None
        }
    }

    fn is_search(&self) -> bool {
        let has_search_word = |text: &str| has_one_of(WORDS_OF_A_SEARCH, &words(text));
        is_named_for_reading(self.name)
            || starts_with_one_of(READING_VERBS, self.description)
            || starts_with_one_of(READING_VERBS, self.button)
            || has_search_word(self.name)
            || has_one_of(PARTS_OF_A_VIEW, &words(self.name))
    }

    /// A name or a caption is short, so its verb may also come last, or be several words.
    fn label_changes(&self, label: &str) -> bool {
        if self.sentence_changes(label) {
            return true;
        }
        let words = words(label);
        let is_about_a_view =
            has_one_of(WORDS_OF_A_SEARCH, &words) || has_one_of(PARTS_OF_A_VIEW, &words);
        if is_about_a_view || is_named_for_reading(label) {
            return false;
        }
        let is_one_action = words.len() > 1 && is_action_caption(label);
        let pays = self.is_post && speaks_of_paying(label) && !self.is_search();
        is_one_action || pays || speaks_of_deleting(label)
    }

    fn sentence_changes(&self, sentence: &str) -> bool {
        let words = words(sentence);
        let lead_ins = words
            .iter()
            .take_while(|word| is_in(LEAD_INS, word))
            .count();
        let words = &words[lead_ins..];
        let is_topic = |word: &String| is_in(TOPIC_OPENERS, word);
        let orders = words.split(is_topic).next().unwrap_or_default();
        let mut clauses = orders.split(|word| is_in(CONJUNCTIONS, word));
        clauses.any(|clause| self.clause_changes(clause))
    }

    fn clause_changes(&self, clause: &[String]) -> bool {
        let Some(position) = clause.iter().position(|word| !is_in(LEAD_INS, word)) else {
            return false;
        };
        if has_one_of(PARTS_OF_A_VIEW, clause) {
            return false;
        }
        let word = clause[position].as_str();
        let verb = word.strip_suffix('s').unwrap_or(word);
        if !is_in(VERBS_THAT_FIT_A_SEARCH, verb) && !is_in(VERBS_OF_A_POST, verb) {
            return is_in(CHANGING_VERBS, verb)
                || is_action_caption(verb)
                || speaks_of_deleting(verb);
        }
        // Take "Books a table" for a verb, and "Books in stock" for a noun.
        let has_object = (clause.get(position + 1)).is_some_and(|next| is_in(DETERMINERS, next));
        let is_plural_noun = verb != word && !has_object;
        let is_search = self.is_search() || has_one_of(WORDS_OF_A_SEARCH, clause);
        self.is_post && !is_plural_noun && !is_search
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each case is a method, a name, a description and a button.
    fn verdict(case: &str) -> Option<&'static str> {
        let [method, name, description, button] = case.split('|').collect::<Vec<_>>()[..] else {
            panic!("{case}")
        };
        let is_post = method == "post";
        FormWords {
            name,
            description,
            button,
            is_post,
        }
        .part_that_changes()
    }

    #[test]
    fn any_part_may_say_that_a_form_changes_something() {
        for (case, part) in [
            ("post|close_account|Delete this account|", "name"),
            ("get|accountDelete|An account.|", "name"),
            ("post|account_removal|An account.|", "name"),
            ("get|save_search|A search.|", "name"),
            ("get|book_table|A table.|", "name"),
            ("post|change_email|An address.|", "name"),
            ("post|find_and_delete|Posts.|", "name"),
            (
                "get|finish|This will permanently erase your data.|",
                "description",
            ),
            ("post|finish|Closes the ticket.|", "description"),
            (
                "post|finish|Use this form to cancel a subscription.|",
                "description",
            ),
            (
                "post|get_rid|Find old posts and delete them.|",
                "description",
            ),
            (
                "post|finish|The last step. Sends the message.|",
                "description",
            ),
            ("post|finish|The last step.|Yes, delete it", "button"),
            ("post|finish|Der letzte Schritt.|Konto löschen", "button"),
            ("post|finish|The last step.|Place order", "button"),
            ("get|get_mug|A mug.|Add to cart", "button"),
        ] {
            assert_eq!(verdict(case), Some(part), "{case}");
        }
    }

    #[test]
    fn a_search_changes_nothing() {
        for case in [
            "post|search_help|Search for how to edit or delete an account.|Search",
            "get|book_search|Books by title.|Go",
            "post|post_code_lookup|Submit a post code.|Send",
            "post|flights|Find flights. Add a date to narrow them. Remove filters for more.|Submit",
            "post|order_status|Get the status of an order.|Check",
            "post|find_deleted|Find deleted or cancelled orders.|Update results",
            "post|search_removal_firms|Search for firms that remove furniture.|Find",
            "post|search_pay|Find pay and benefits.|Search",
            "get|view|Change the order of the list.|Apply",
            "post|set_filters|Update filters.|Apply filters",
            "post|catalogue|Books in stock.|Go",
            "post|rooms|Rooms that are free.|Submit",
        ] {
            assert_eq!(verdict(case), None, "{case}");
        }
    }
}
