//! Parts what a page says of the input from its story.

use super::headings::Kind;
use super::limits::is_limit;
use super::markup::Block;
use super::phrases::mentions;
use super::sections::{Section, text_of_blocks};

const COMPARISONS: [&str; 10] = ["<", ">", "≤", "≥", "≦", "≧", "⩽", "⩾", r"\le", r"\ge"];
/// In bytes. Longer text in brackets is a remark, not a bound.
const LONGEST_BOUND: usize = 120;

/// The input's text and the story's. A page with limits is a whole page.
pub fn find(sections: &[Section], has_limits: bool) -> (String, String) {
    let has = |kind| sections.iter().any(|it| it.kind == kind);
    let (has_input, is_whole) = (has(Kind::Input), has_limits || has(Kind::Story));
    let [mut input, mut constraints, mut subtasks, mut story] = [const { Vec::new() }; 4];
    let mut is_after_samples = false;
    for section in sections {
        let mut body = Vec::from_iter(&section.body);
        body.retain(|block| !matches!(block, Block::Line(line) if is_limit(line)));
        let position = |list| body.iter().position(|it| mentions(&it.text(), list));
        is_after_samples |= section.is_sample();
        match section.kind {
            Kind::Input => input.push(text_of_blocks(body)),
            Kind::Constraints => constraints.push(text_of_blocks(body)),
            Kind::Subtasks => subtasks.push(format!("{}\n{}", section.title, text_of_blocks(body))),
            Kind::Top | Kind::Story if !has_input => {
                let start = if is_whole {
                    position(|it| &it.input_openings)
                } else {
                    Some(0)
                };
                let (before, from) = body.split_at(start.unwrap_or(body.len()));
                story.push(text_of_blocks(before.iter().copied()));
                input.push(text_of_blocks(from.iter().copied()));
            }
            Kind::Top | Kind::Story | Kind::Output => story.push(text_of_blocks(body)),
            // What explains a sample need not hold for every input.
            Kind::Notes if is_after_samples => {
                let start = position(|it| &it.bounds_in_notes).unwrap_or(body.len());
                constraints.push(text_of_blocks(body.drain(start..)));
            }
            Kind::Notes => story.push(text_of_blocks(body)),
            _ => {}
        }
    }
    let story = joined(story);
    let mut titles = sections.iter().filter(|it| it.kind == Kind::Input);
    let has_bounds = input.iter().chain(&constraints).any(|it| compares(it));
    if titles.any(|it| mentions(&it.title, |it| &it.bounds_in_story)) || (has_input && !has_bounds)
    {
        constraints.push(bounds_in_brackets(&story));
    }
    (joined([input, constraints, subtasks].concat()), story)
}

fn joined(parts: Vec<String>) -> String {
    let parts = parts.iter().map(|it| it.trim()).filter(|it| !it.is_empty());
    Vec::from_iter(parts).join("\n\n")
}

fn compares(text: &str) -> bool {
    COMPARISONS.iter().any(|sign| text.contains(sign))
        && text.contains(|c: char| c.is_ascii_digit())
}

/// Such as `1 ≤ N ≤ 100` of "There are N cows (1 ≤ N ≤ 100)", one on each line.
fn bounds_in_brackets(story: &str) -> String {
    let inner = (story.split('(').skip(1)).filter_map(|rest| Some(rest.split_once(')')?.0));
    let bounds = inner.filter(|it| it.len() <= LONGEST_BOUND && compares(it));
    Vec::from_iter(bounds).join("\n")
}

/// Whether a text with no headings can be a part of a statement.
pub fn tells_of_input(text: &str) -> bool {
    compares(text)
        || mentions(text, |it| &it.input_openings)
        || mentions(text, |it| &it.input_words)
}

pub fn is_program(text: &str) -> bool {
    let starts = [
        "#include", "import ", "def ", "fn main", "int main", "package ", "using ", "print(",
    ];
    let is_code =
        |line: &str| starts.iter().any(|it| line.starts_with(it)) || line.contains("input()");
    text.lines().any(is_code)
}
