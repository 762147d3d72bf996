//! LaTeX as blocks, in the styles of Kattis and Polygon. Formulas stay as they are written.

use super::{Block, single_spaced};

/// Polygon's commands and Kattis's environments that stand for a heading.
const HEADINGS: [(&str, &str); 12] = [
    ("InputFile", "Input"),
    ("Input", "Input"),
    ("OutputFile", "Output"),
    ("Output", "Output"),
    ("Constraints", "Constraints"),
    ("Scoring", "Scoring"),
    ("Interaction", "Interaction"),
    ("Example", "Examples"),
    ("Examples", "Examples"),
    ("Explanation", "Notes"),
    ("Note", "Notes"),
    ("Notes", "Notes"),
];
/// Commands whose arguments are no part of the text, and how many they have.
const UNSEEN: [(&str, usize); 13] = [
    ("includegraphics", 1),
    ("illustration", 3),
    ("caption", 1),
    ("label", 1),
    ("ref", 1),
    ("vspace", 1),
    ("hspace", 1),
    ("documentclass", 1),
    ("usepackage", 1),
    ("newcommand", 2),
    ("renewcommand", 2),
    ("setlength", 2),
    ("exmpfile", 2),
];
const SYMBOLS: [&str; 11] = [
    "le", "leq", "ge", "geq", "ne", "neq", "times", "cdot", "dots", "ldots", "cdots",
];

pub fn is_latex(text: &str) -> bool {
    let signs = [
        r"\section",
        r"\subsection",
        r"\problemname",
        r"\InputFile",
        r"\begin{problem}",
        r"\begin{Input}",
        r"\begin{itemize}",
        r"\exmp{",
    ];
    signs.iter().any(|sign| text.contains(sign))
}

pub fn blocks(text: &str) -> Vec<Block> {
    let mut page = Page {
        rest: text,
        ..Page::default()
    };
    while let Some(c) = page.next() {
        match c {
            '\\' => page.command(),
            '%' => _ = page.until("\n"),
            '$' => {
                let mark = if page.eat("$") { "$$" } else { "$" };
                page.formula(mark);
            }
            '\n' if page.rest.trim_start_matches([' ', '\t']).starts_with('\n') => page.end_line(),
            '&' => page
                .cells
                .push(single_spaced(&std::mem::take(&mut page.line))),
            '~' => page.line.push(' '),
            '{' | '}' => {}
            '`' | '\'' if page.eat(&c.to_string()) => page.line.push('"'),
            _ => page.line.push(c),
        }
    }
    page.end_line();
    page.blocks
}

#[derive(Default)]
struct Page<'a> {
    rest: &'a str,
    blocks: Vec<Block>,
    line: String,
    /// Those before `line`, in a row of a table.
    cells: Vec<String>,
}

impl<'a> Page<'a> {
    fn next(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    fn eat(&mut self, start: &str) -> bool {
        let rest = self.rest.strip_prefix(start);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn until(&mut self, end: &str) -> &'a str {
        let before;
        (before, self.rest) = self.rest.split_once(end).unwrap_or((self.rest, ""));
        before
    }

    /// The next argument in braces, after any in square brackets.
    fn argument(&mut self) -> &'a str {
        self.rest = self.rest.trim_start();
        while self.eat("[") {
            self.until("]");
        }
        if !self.eat("{") {
            return "";
        }
        let (start, mut depth) = (self.rest, 1);
        while let Some(c) = self.next() {
            match c {
                '\\' => _ = self.next(),
                '{' => depth += 1,
                '}' if depth == 1 => return &start[..start.len() - self.rest.len() - 1],
                '}' => depth -= 1,
                _ => {}
            }
        }
        start
    }

    fn formula(&mut self, end: &str) {
        let tex = self.until(end);
        self.line += &format!("${}$", tex.trim());
    }

    fn command(&mut self) {
        let length = self
            .rest
            .bytes()
            .take_while(u8::is_ascii_alphabetic)
            .count();
        let name;
        (name, self.rest) = self.rest.split_at(length);
        if name.is_empty() {
            return self.escape();
        }
        self.eat("*");
        match name {
            "section" | "subsection" | "subsubsection" | "paragraph" | "problemname" => {
                let title = self.argument();
                let title = title.rsplit('{').next().unwrap_or(title).replace('}', "");
                self.heading(if name.ends_with("subsection") { 3 } else { 2 }, &title);
            }
            "begin" => self.environment(),
            "end" => {
                self.argument();
                self.end_line();
            }
            "item" | "par" | "newline" => self.end_line(),
            "verb" => {
                let mark = self.next().unwrap_or('|');
                let text = self.until(&mark.to_string());
                self.line += text;
            }
            "exmp" => {
                for title in ["Sample input", "Sample output"] {
                    self.heading(3, title);
                    let text = self.argument().trim_start_matches('%');
                    self.blocks.push(Block::Code(text.to_owned()));
                }
            }
            _ if SYMBOLS.contains(&name) => self.line += &format!("\\{name} "),
            _ => {
                self.heading_for(name);
                let unseen = UNSEEN.iter().find(|(known, _)| *known == name);
                for _ in 0..unseen.map_or(0, |(_, arguments)| *arguments) {
                    self.argument();
                }
            }
        }
    }

    fn escape(&mut self) {
        match self.next() {
            Some('\\') => self.end_line(),
            Some('(') => self.formula(r"\)"),
            Some('[') => self.formula(r"\]"),
            Some(',' | ';' | '\n') => self.line.push(' '),
            Some('-' | '/' | '!') | None => {}
            Some(c) => self.line.push(c),
        }
    }

    fn environment(&mut self) {
        let name = self.argument();
        self.end_line();
        let end = format!("\\end{{{name}}}");
        match name.trim_end_matches('*') {
            "verbatim" | "lstlisting" | "alltt" => {
                let code = self.until(&end);
                self.blocks.push(Block::Code(code.to_owned()));
            }
            "equation" | "displaymath" => self.formula(&end),
            "figure" | "wrapfigure" | "tikzpicture" | "comment" => _ = self.until(&end),
            "tabular" => _ = self.argument(),
            "problem" => {
                let [title, _, _, time, memory] = [(); 5].map(|()| self.argument());
                self.heading(1, title);
                let limits = [
                    format!("Time limit: {time}"),
                    format!("Memory limit: {memory}"),
                ];
                self.blocks.extend(limits.map(Block::Line));
            }
            _ => self.heading_for(name),
        }
    }

    fn heading_for(&mut self, name: &str) {
        if let Some((_, title)) = HEADINGS.iter().find(|(known, _)| *known == name) {
            self.heading(2, title);
        }
    }

    fn heading(&mut self, level: u8, title: &str) {
        self.end_line();
        self.blocks
            .push(Block::Heading(level, single_spaced(title)));
    }

    fn end_line(&mut self) {
        let line = single_spaced(&std::mem::take(&mut self.line));
        if !self.cells.is_empty() {
            self.cells.push(line);
            self.blocks
                .push(Block::Row(std::mem::take(&mut self.cells)));
        } else if !line.is_empty() {
            self.blocks.push(Block::Line(line));
        }
    }
}
