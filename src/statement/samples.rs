//! Takes the samples from their sections, without the explanations around them.

use std::collections::HashSet;

use super::Sample;
use super::headings::Kind;
use super::markup::Block;
use super::phrases::{self, mentions};
use super::sections::{Section, text_of};
use super::side_by_side;

/// How many bytes of the output section are searched for each line that may be an explanation.
const LONGEST_DESCRIPTION: usize = 2000;

/// The samples, and a warning for those that cannot be read.
pub fn find(sections: &[Section]) -> (Vec<Sample>, Vec<String>) {
    let output = text_of(sections, &[Kind::Output]);
    let is_one_line =
        mentions(&output, |it| &it.one_line) && !mentions(&output, |it| &it.many_lines);
    let described = &output[..output.floor_char_boundary(LONGEST_DESCRIPTION)];
    let (mut found, mut has_unsplit) = (Vec::new(), false);
    // The inputs that wait for their outputs. Some pages give all the inputs first.
    let mut waiting = 0;
    for (index, section) in sections.iter().enumerate() {
        let before = index.checked_sub(1).map(|it| &sections[it]);
        let follows_heading = before.is_some_and(|it| it.kind == Kind::SampleInput && is_empty(it));
        match section.kind {
            Kind::SampleInput if is_empty(section) => {}
            Kind::SampleInput => found.push((input_of(section), None)),
            Kind::SampleOutput if !follows_heading => {
                if let Some((_, output)) = found.get_mut(waiting) {
                    *output = output_of(section, described);
                    waiting += 1;
                }
            }
            Kind::SampleOutput | Kind::SideBySide => {
                let pairs = side_by_side::split(section, is_one_line);
                has_unsplit |= pairs.is_empty() && !is_empty(section);
                found.extend(
                    pairs
                        .into_iter()
                        .map(|(input, output)| (input, Some(output))),
                );
                waiting = found.len();
            }
            Kind::Examples if is_last_of_samples(&sections[index + 1..]) => {
                if let [input, output] = codes(section)[..] {
                    found.push((input.to_owned(), Some(output.to_owned())));
                    waiting = found.len();
                }
            }
            _ => {}
        }
        // An input that has no output must not take the next one's.
        if section.kind == Kind::SampleOutput
            && sections
                .get(index + 1)
                .is_none_or(|it| it.kind != Kind::SampleOutput)
        {
            waiting = found.len();
        }
    }
    let samples = found.into_iter().map(|(input, output)| Sample {
        input: trimmed(&input),
        output: output.as_deref().map(trimmed),
    });
    let mut seen = HashSet::new();
    let samples = samples.filter(|it| !it.input.is_empty() && seen.insert(it.clone()));
    let warning = "a sample was left out, as nothing shows where its input ends; \
        put a line `Sample Input` before its input, and a line `Sample Output` before its output";
    (
        samples.collect(),
        Vec::from_iter(has_unsplit.then(|| warning.to_owned())),
    )
}

fn is_empty(section: &Section) -> bool {
    section.body.iter().all(Block::is_blank)
}

fn is_last_of_samples(rest: &[Section]) -> bool {
    rest.first()
        .is_none_or(|next| next.kind == Kind::Examples || !next.is_sample())
}

pub fn codes(section: &Section) -> Vec<&str> {
    let codes = section.body.iter().filter_map(|block| match block {
        Block::Code(code) => Some(code.as_str()),
        _ => None,
    });
    codes.collect()
}

/// The section's lines, up to its first block of another kind.
pub fn lines(section: &Section) -> Vec<&str> {
    let lines = section.body.iter().map_while(|block| match block {
        Block::Line(line) => Some(line.as_str()),
        _ => None,
    });
    lines.skip_while(|line| line.trim().is_empty()).collect()
}

/// A code block, unless the data stands before it, so that the block belongs to an explanation.
fn code_of(section: &Section) -> Option<String> {
    let is_data = |line: &&str| !is_prose(line) && !line.trim_end().ends_with([':', '：']);
    let code = codes(section).first().map(|&code| code.to_owned());
    code.filter(|_| !lines(section).first().is_some_and(is_data))
}

fn input_of(section: &Section) -> String {
    code_of(section).unwrap_or_else(|| {
        let lines = lines(section);
        // An input may be English sentences, but hardly those of another script.
        let end = (1..lines.len()).find(|&at| is_foreign(lines[at]) && !is_foreign(lines[0]));
        lines[..end.unwrap_or(lines.len())].join("\n")
    })
}

fn output_of(section: &Section, described: &str) -> Option<String> {
    let lines = lines(section);
    code_of(section)
        .or_else(|| (!lines.is_empty()).then(|| before_explanation(&lines, described).join("\n")))
}

/// In plain text, nothing marks where an output ends and the words about it begin. A line that the
/// output section quotes, in `described`, is output.
pub fn before_explanation<'a>(lines: &'a [&'a str], described: &str) -> &'a [&'a str] {
    let first_word = |line: &'a str| line.split_whitespace().next().unwrap_or_default();
    let mut openings = HashSet::new();
    let (mut has_prose, mut has_signs) = (false, false);
    for (at, line) in lines.iter().enumerate() {
        let is_after_gap = at > 0 && lines[at - 1].trim().is_empty();
        let is_new = openings.insert(first_word(line));
        let words = line.split_whitespace().filter(|it| is_word(it)).count();
        let is_sentence = is_prose(line) || (words > 2 && line.trim_end().ends_with('.'));
        let is_formula = [" = ", r"\times", " × "].iter().any(|it| line.contains(it));
        let is_explanation = match has_prose {
            true => is_after_gap && is_sentence,
            false => is_sentence || (is_after_gap && words > 1) || (is_formula && !has_signs),
        };
        let is_quoted = || described.contains(line.trim().trim_end_matches('.'));
        if at > 0 && is_new && is_explanation && !is_quoted() {
            return &lines[..at];
        }
        has_prose |= is_sentence && at == 0;
        has_signs |= line.contains('=') || words > 0;
    }
    lines
}

fn is_word(token: &str) -> bool {
    let token = token.trim_end_matches([',', '.', ':']);
    token.len() > 1 && token.chars().all(char::is_alphabetic)
}

fn is_foreign(line: &str) -> bool {
    line.contains(|c: char| !c.is_ascii() && c.is_alphabetic())
}

/// Whether the line reads as a part of a sentence.
pub fn is_prose(line: &str) -> bool {
    let is_common = |word: &&str| {
        let word = word.trim_end_matches([',', ':']);
        let is_shouted = word.len() > 1 && !word.contains(char::is_lowercase);
        !is_shouted && phrases::all(|it| &it.common_words).any(|it| it.eq_ignore_ascii_case(word))
    };
    let words = Vec::from_iter(line.split_whitespace().take(30));
    let common = words.iter().copied().filter(is_common).count();
    let is_sentence = line.trim_start().starts_with(char::is_uppercase) || line.contains('$');
    let opens_sentence = is_sentence && words.first().is_some_and(is_common);
    let is_ended = line.trim_end().ends_with(['.', ':']) && words.len() > 2;
    is_foreign(line)
        || opens_sentence
        || (common > 0 && (is_sentence || is_ended) && words.len() > 2)
        || common > 2
}

/// Without blank lines at either end, or spaces at the ends of lines.
fn trimmed(text: &str) -> String {
    let lines = text.trim_end().lines().map(str::trim_end);
    (lines.skip_while(|line| line.is_empty())).fold(String::new(), |text, line| text + line + "\n")
}
