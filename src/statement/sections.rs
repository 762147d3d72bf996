//! Groups a page's blocks under their headings, and tells a sample's "Input" from the format's.

use std::collections::HashSet;

use super::Refusal;
use super::headings::{self, Heading, Kind};
use super::markup::{Block, with_dollars};
use super::phrases::{self, is_one_of, mentions};
use super::samples::is_prose;

/// The level of a heading that is only a line of text.
const LOWEST: u8 = 7;

pub struct Section {
    pub kind: Kind,
    pub title: String,
    pub body: Vec<Block>,
    language: usize,
    level: u8,
}

impl Section {
    pub fn text(&self) -> String {
        text_of_blocks(&self.body)
    }

    pub fn is_sample(&self) -> bool {
        use Kind::{Examples, SampleInput, SampleOutput, SideBySide};
        matches!(
            self.kind,
            Examples | SampleInput | SampleOutput | SideBySide
        )
    }

    fn first(&self) -> Option<&Block> {
        self.body.iter().find(|block| !block.is_blank())
    }
}

pub fn text_of_blocks<'a>(blocks: impl IntoIterator<Item = &'a Block>) -> String {
    let lines = blocks.into_iter().map(|block| with_dollars(&block.text()));
    Vec::from_iter(lines).join("\n").trim().to_owned()
}

pub fn text_of(sections: &[Section], kinds: &[Kind]) -> String {
    let chosen = sections.iter().filter(|it| kinds.contains(&it.kind));
    Vec::from_iter(chosen.map(Section::text)).join("\n\n")
}

pub fn split(blocks: Vec<Block>) -> Result<Vec<Section>, Refusal> {
    let mut page = Splitter {
        done: Vec::new(),
        open: Section {
            kind: Kind::Top,
            title: String::new(),
            body: Vec::new(),
            language: 0,
            level: 0,
        },
    };
    blocks.into_iter().for_each(|block| page.add(block));
    let mut sections = page.done;
    sections.push(page.open);
    sections.iter_mut().for_each(undo_header);
    mark_by_neighbours(&mut sections);
    mark_samples(&mut sections)?;
    keep_one_language(&mut sections);
    Ok(sections)
}

struct Splitter {
    done: Vec<Section>,
    open: Section,
}

impl Splitter {
    fn add(&mut self, block: Block) {
        match block {
            Block::Heading(level, title) => match headings::of_title(&title) {
                Some(heading) => self.start(heading, level, &title),
                None if level <= self.open.level => {
                    let is_story = matches!(self.open.kind, Kind::Story);
                    self.start_kind(
                        if is_story { Kind::Story } else { Kind::Notes },
                        level,
                        &title,
                    );
                }
                None => self.add_line(title),
            },
            Block::Line(line) => self.add_line(line),
            // Some judges put a whole sample, with its headings, in one block.
            Block::Code(code) if self.is_page_in_code(&code) => {
                code.lines().for_each(|line| self.add_line(line.to_owned()));
            }
            Block::Row(cells) if matches!(&cells[..], [.., a, b] if headings::are_a_pair(a, b)) => {
                self.start_kind(Kind::SideBySide, LOWEST, &cells.join("\t"));
            }
            other => self.open.body.push(other),
        }
    }

    fn is_page_in_code(&self, code: &str) -> bool {
        let has = |kinds: [Kind; 2]| {
            (code.lines().filter_map(headings::of_line)).any(|it| kinds.contains(&it.kind))
        };
        !matches!(
            self.open.kind,
            Kind::SampleInput | Kind::SampleOutput | Kind::Input
        ) && has([Kind::Input, Kind::SampleInput])
            && has([Kind::Output, Kind::SampleOutput])
    }

    fn add_line(&mut self, line: String) {
        if !line.contains(char::is_alphabetic) {
            self.open.body.push(Block::Line(line));
        } else if is_one_of(&line, |it| &it.buttons) || is_page_number(&line) {
            // It is no part of the statement.
        } else if headings::is_pair(&line) {
            self.start_kind(Kind::SideBySide, LOWEST, &line);
        } else if let Some(heading) = headings::of_line(&line) {
            self.start(heading, LOWEST, &line);
        } else if self.open.kind == Kind::Other && mentions(&line, |it| &it.time_limit) {
            // The statement starts after a sidebar.
            self.start_kind(Kind::Top, 0, "");
            self.open.body.push(Block::Line(line));
        } else if is_footer(&line) {
            self.start_kind(Kind::Other, LOWEST, "");
        } else if let Some((heading, rest)) = self.heading_at_start(&line) {
            let text = if heading.kind == Kind::Subtasks {
                &line
            } else {
                rest
            };
            self.start(heading, LOWEST, "");
            self.open.body.push(Block::Line(text.to_owned()));
        } else {
            self.open.body.push(Block::Line(line));
        }
    }

    /// A "Note:" inside the input section is a part of that section.
    fn heading_at_start<'a>(&self, line: &'a str) -> Option<(Heading, &'a str)> {
        headings::at_start(line).filter(|(heading, _)| match heading.kind {
            Kind::Story | Kind::Examples => false,
            Kind::Notes | Kind::Other => self.open.is_sample() || self.open.kind == Kind::Output,
            Kind::Subtasks => {
                !matches!(self.open.kind, Kind::Top | Kind::Input | Kind::Constraints)
            }
            // Such as "Inputs 2-3: n ≤ 9".
            Kind::Input => self.open.kind != Kind::Subtasks,
            _ => true,
        })
    }

    fn start_kind(&mut self, kind: Kind, level: u8, title: &str) {
        let language = self.open.language;
        self.start(Heading { kind, language }, level, title);
    }

    fn start(&mut self, Heading { kind, language }: Heading, level: u8, title: &str) {
        let next = Section {
            kind,
            title: title.to_owned(),
            body: Vec::new(),
            language,
            level,
        };
        self.done.push(std::mem::replace(&mut self.open, next));
    }
}

fn is_page_number(line: &str) -> bool {
    let words = || Vec::from_iter(line.split(' ').filter(|it| it.parse::<u32>().is_err()));
    line.len() < 80 && is_one_of(&words().join(" "), |it| &it.page_numbers)
}

fn is_footer(line: &str) -> bool {
    let line = line.trim_start().to_lowercase();
    phrases::all(|it| &it.footers).any(|footer| line.starts_with(footer))
}

/// At the top of Codeforces's pages, "input" and "output" only name the streams.
fn undo_header(section: &mut Section) {
    let streams: phrases::List = match section.kind {
        Kind::Input => |it| &it.input_streams,
        Kind::Output => |it| &it.output_streams,
        _ => return,
    };
    let names_stream = |line: &str| {
        let is_file = [".in", ".out"].iter().any(|it| line.trim().ends_with(it));
        is_one_of(line, streams) || (is_file && !line.trim().contains(' '))
    };
    if matches!(section.first(), Some(Block::Line(line)) if names_stream(line)) {
        section.kind = Kind::Top;
    }
}

fn mark_by_neighbours(sections: &mut [Section]) {
    for at in 1..sections.len().saturating_sub(1) {
        let [before, kind, after] = [at - 1, at, at + 1].map(|it| sections[it].kind);
        let has_code = matches!(sections[at].first(), Some(Block::Code(_)));
        sections[at].kind = match (before, kind, after) {
            (Kind::Input, Kind::Notes, Kind::Output) => Kind::Constraints,
            (_, Kind::Examples, Kind::Output | Kind::SampleOutput) if has_code => Kind::SampleInput,
            _ => kind,
        };
    }
}

fn mark_samples(sections: &mut [Section]) -> Result<(), Refusal> {
    let mut seen = HashSet::new();
    let (mut is_in_examples, mut last) = (false, Kind::Top);
    for section in sections {
        let language = section.language;
        let is_described = [Kind::Input, Kind::Output].map(|it| seen.contains(&(it, language)));
        match section.kind {
            Kind::Input => {
                let (is_description, is_data) = match section.first() {
                    Some(Block::Line(line)) => {
                        (mentions(line, |it| &it.input_openings), !is_prose(line))
                    }
                    _ => (false, true),
                };
                let is_numbered = section.title.trim_end().ends_with(char::is_numeric);
                let is_again = is_described == [true; 2];
                if is_description && is_again && seen.contains(&(Kind::SampleOutput, language)) {
                    return Err(Refusal::SeveralProblems);
                } else if !is_description
                    && (is_in_examples && (is_data || is_described[0])
                        || (is_data && (is_again || is_numbered)))
                {
                    section.kind = Kind::SampleInput;
                }
            }
            Kind::Output if last == Kind::SampleInput => section.kind = Kind::SampleOutput,
            // "Input Output", over the description of both.
            Kind::SideBySide
                if !is_in_examples
                    && mentions(&section.text(), |it| &it.input_openings)
                    && !is_described[0] =>
            {
                section.kind = Kind::Input;
            }
            _ => {}
        }
        last = section.kind;
        is_in_examples = section.is_sample() || (is_in_examples && last == Kind::Notes);
        let kind = if last == Kind::SideBySide {
            Kind::SampleOutput
        } else {
            last
        };
        seen.insert((kind, language));
    }
    Ok(())
}

/// The samples of every language stay, as one language may lack them.
fn keep_one_language(sections: &mut Vec<Section>) {
    let inputs = (sections.iter()).filter(|it| it.kind == Kind::Input && it.first().is_some());
    let mut others: HashSet<usize> = inputs.map(|it| it.language).collect();
    if let Some(&first) = others.iter().min() {
        others.remove(&first);
    }
    let is_kept = |it: &Section| it.is_sample() || !others.contains(&it.language);
    sections.retain(is_kept);
}
