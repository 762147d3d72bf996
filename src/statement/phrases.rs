//! The words of each language. To add a language, add its file to `FILES`.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::headings::Kind;

/// Of a page in two languages, the one that comes first here is read.
pub const FILES: [&str; 5] = [
    include_str!("phrases/en.toml"),
    include_str!("phrases/ko.toml"),
    include_str!("phrases/ja.toml"),
    include_str!("phrases/zh.toml"),
    include_str!("phrases/ru.toml"),
];

#[derive(Deserialize)]
struct File {
    page: Page,
}

/// `phrases/en.toml` explains each list.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Page {
    pub headings: HashMap<Kind, Vec<String>>,
    pub buttons: Vec<String>,
    pub footers: Vec<String>,
    pub page_numbers: Vec<String>,
    pub input_streams: Vec<String>,
    pub output_streams: Vec<String>,
    pub input_openings: Vec<String>,
    pub input_words: Vec<String>,
    pub bounds_in_story: Vec<String>,
    pub bounds_in_notes: Vec<String>,
    pub common_words: Vec<String>,
    pub time_limit: Vec<String>,
    pub memory_limit: Vec<String>,
    pub seconds: Vec<String>,
    pub milliseconds: Vec<String>,
    pub kilobytes: Vec<String>,
    pub megabytes: Vec<String>,
    pub gigabytes: Vec<String>,
    pub tolerance: Vec<String>,
    pub any_case: Vec<String>,
    pub any_answer: Vec<String>,
    pub any_answer_in_output: Vec<String>,
    pub not_any_answer: Vec<String>,
    pub one_line: Vec<String>,
    pub many_lines: Vec<String>,
    pub interactive: Vec<String>,
}

pub type List = fn(&Page) -> &Vec<String>;

pub static LANGUAGES: LazyLock<[Page; FILES.len()]> = LazyLock::new(|| {
    FILES.map(|text| {
        let file: File = toml::from_str(text).expect("a valid table of phrases");
        file.page
    })
});

/// One list, in all languages.
pub fn all(list: List) -> impl Iterator<Item = &'static str> {
    LANGUAGES.iter().flat_map(list).map(String::as_str)
}

/// The text as phrases are written: in lower case, with single spaces.
pub fn folded(text: &str) -> String {
    Vec::from_iter(text.split_whitespace())
        .join(" ")
        .to_lowercase()
}

/// Where the phrases stand in a folded text. A phrase in Latin letters must be whole words.
pub fn places(text: &str, list: List) -> impl Iterator<Item = (usize, &str)> {
    let is_letter = |c: char| c.is_ascii_alphabetic();
    all(list)
        .flat_map(|phrase| text.match_indices(phrase))
        .filter(move |&(at, phrase)| {
            let joins_before = phrase.starts_with(is_letter) && text[..at].ends_with(is_letter);
            let joins_after =
                phrase.ends_with(is_letter) && text[at + phrase.len()..].starts_with(is_letter);
            !joins_before && !joins_after
        })
}

pub fn mentions(text: &str, list: List) -> bool {
    places(&folded(text), list).next().is_some()
}

/// Whether the text is one of the phrases, and nothing else.
pub fn is_one_of(text: &str, list: List) -> bool {
    text.len() < 80 && {
        let text = folded(text);
        all(list).any(|phrase| phrase == text)
    }
}
