//! HTML as blocks. No tree is built, so tags that are never closed cost nothing.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::formula::Formula;
use super::{Block, single_spaced, tidy};

const BLOCKS: [&str; 24] = [
    "p",
    "div",
    "li",
    "ul",
    "ol",
    "dl",
    "dt",
    "dd",
    "table",
    "tr",
    "td",
    "th",
    "section",
    "article",
    "blockquote",
    "center",
    "hr",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "pre",
];
const INLINE: [&str; 16] = [
    "sup", "sub", "var", "b", "i", "u", "a", "em", "strong", "code", "span", "tt", "font", "br",
    "img", "samp",
];
const UNSEEN: [&str; 10] = [
    "script", "style", "title", "nav", "button", "select", "textarea", "noscript", "svg", "footer",
];
const NEVER_CLOSED: [&str; 4] = ["br", "img", "hr", "wbr"];

/// Whether the text starts with a real tag, and not with a comparison such as `<b and c>`.
pub fn starts_with_tag(text: &str) -> bool {
    let Some(rest) = text.strip_prefix("</").or(text.strip_prefix('<')) else {
        return false;
    };
    let (name, rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_alphanumeric).count());
    let rest = rest.trim_start_matches([' ', '/']);
    let attribute = rest.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '-');
    (BLOCKS.iter().chain(&INLINE)).any(|known| known.eq_ignore_ascii_case(name))
        && (rest.starts_with('>') || attribute.starts_with("=\"") || attribute.starts_with("='"))
}

pub fn has_blocks(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    let closings = [
        "</p>", "</div>", "</pre>", "</li>", "</h1>", "</h2>", "</h3>", "</td>",
    ];
    (closings.iter().chain(&["<html", "<br>", "<br/>", "<br />"])).any(|tag| text.contains(tag))
}

/// A line of plain text, with what is left in it of HTML: entities, exponents and indices.
pub fn inline(line: &str) -> String {
    let entities = [
        "&le", "&lt;", "&ge", "&gt;", "&amp;", "&nbsp;", "&times;", "&minus;", "&#8", "&#x",
    ];
    let has_closing = (line.match_indices("</")).any(|(at, _)| starts_with_tag(&line[at..]));
    if !has_closing && !entities.iter().any(|it| line.contains(it)) {
        return line.to_owned();
    }
    let mut escaped = String::new();
    for (at, c) in line.char_indices() {
        match c == '<' && !starts_with_tag(&line[at..]) {
            true => escaped += "&lt;",
            false => escaped.push(c),
        }
    }
    Vec::from_iter(blocks(&escaped).iter().map(Block::text)).join(" ")
}

pub fn blocks(html: &str) -> Vec<Block> {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut page = Page::default();
    for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
        match token {
            Token::StartTag(tag) => page.open(&tag),
            Token::EndTag(tag) => page.close(&String::from_utf8_lossy(&tag.name)),
            Token::String(text) => page.add(&tidy(&String::from_utf8_lossy(&text))),
            _ => {}
        }
    }
    page.end_block();
    page.end_row();
    page.blocks
}

#[derive(Default)]
struct Page {
    blocks: Vec<Block>,
    /// The block that is being read.
    text: String,
    heading: Option<u8>,
    is_code: bool,
    /// The element that is being skipped, and how many of that name are open.
    unseen: Option<(String, usize)>,
    formula: Option<Formula>,
    is_tex_script: bool,
    /// Where in `text` the open `<var>` starts.
    variable: Option<usize>,
    /// Exponents and indices that are still open.
    scripts: usize,
    /// Where in `blocks` each cell of the open row starts.
    cells: Vec<usize>,
}

impl Page {
    fn open(&mut self, tag: &StartTag<()>) {
        let attribute = |name: &str| {
            let value = tag.attributes.get(name.as_bytes());
            value.map_or("".into(), |value| String::from_utf8_lossy(value))
        };
        let (name, class) = (&*String::from_utf8_lossy(&tag.name), &*attribute("class"));
        let is_empty = tag.self_closing || NEVER_CLOSED.contains(&name);
        if let Some((unseen, depth)) = &mut self.unseen {
            *depth += usize::from(unseen == name && !is_empty);
        } else if self.formula.is_some() || Formula::starts_at(name, class) {
            if !is_empty {
                self.formula.get_or_insert_default().open(name, class);
            }
        } else if name == "script" && attribute("type").starts_with("math/tex") {
            self.is_tex_script = true;
        } else if UNSEEN.contains(&name) || is_unseen_class(class) {
            self.unseen = (!is_empty).then(|| (name.to_owned(), 1));
        } else {
            self.open_seen(name);
        }
    }

    fn open_seen(&mut self, name: &str) {
        match (name, name.as_bytes()) {
            ("br", _) if self.is_code => self.text.push('\n'),
            ("br", _) if self.heading.is_some() => self.text.push(' '),
            ("br", _) if self.text.trim().is_empty() => {
                self.blocks.push(Block::Line(String::new()));
                self.clear();
            }
            ("br", _) => self.end_block(),
            ("sup" | "sub", _) => {
                self.text += if name == "sup" { "^{" } else { "_{" };
                self.scripts += 1;
            }
            ("var", _) => self.variable = Some(self.text.len()),
            ("pre", _) => {
                self.end_block();
                self.is_code = true;
            }
            (_, &[b'h', level @ b'1'..=b'6']) => {
                self.end_block();
                self.heading = Some(level - b'0');
            }
            ("tr", _) => {
                self.end_block();
                self.end_row();
            }
            ("td" | "th", _) => {
                self.end_block();
                self.cells.push(self.blocks.len());
            }
            // A table that holds another only lays out the page.
            ("table", _) => {
                self.end_block();
                self.cells.clear();
            }
            _ => self.break_at(name),
        }
    }

    fn close(&mut self, name: &str) {
        if let Some((unseen, depth)) = &mut self.unseen {
            *depth -= usize::from(unseen == name);
            self.unseen.take_if(|(_, depth)| *depth == 0);
        } else if let Some(formula) = &mut self.formula {
            if let Some(tex) = formula.close() {
                self.formula = None;
                self.add_formula(&tex);
            }
        } else {
            self.close_seen(name);
        }
    }

    fn close_seen(&mut self, name: &str) {
        match (name, name.as_bytes()) {
            ("script", _) => self.is_tex_script = false,
            ("sup" | "sub", _) if self.scripts > 0 => {
                self.text.push('}');
                self.scripts -= 1;
            }
            ("var", _) => {
                if let Some(start) = self.variable.take() {
                    let tex = self.text.split_off(start);
                    self.add_formula(&format!("${}$", tex.replace('$', "")));
                }
            }
            ("pre" | "td" | "th", _) | (_, [b'h', b'1'..=b'6']) => self.end_block(),
            ("tr" | "table", _) => {
                self.end_block();
                self.end_row();
            }
            _ => self.break_at(name),
        }
    }

    fn add(&mut self, text: &str) {
        match &mut self.formula {
            _ if self.unseen.is_some() => {}
            Some(formula) => formula.add(text),
            None if self.is_tex_script => self.add_formula(&format!("${text}$")),
            None => self.text += text,
        }
    }

    /// A format block is all formulas, so it needs no dollar signs.
    fn add_formula(&mut self, formula: &str) {
        match self.is_code || formula == "$$" {
            true => self.text += formula.trim_matches('$'),
            // Two dollar signs in a row would read as one.
            false if self.text.ends_with('$') => self.text += &format!(" {formula}"),
            false => self.text += formula,
        }
    }

    fn break_at(&mut self, name: &str) {
        if !BLOCKS.contains(&name) {
            return;
        }
        if !self.is_code {
            self.end_block();
        } else if !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push('\n');
        }
    }

    fn end_block(&mut self) {
        let line = single_spaced(&self.text);
        match self.heading {
            _ if self.is_code => self.blocks.push(Block::Code(self.text.clone())),
            _ if line.is_empty() => {}
            Some(level) => self.blocks.push(Block::Heading(level, line)),
            None => self.blocks.push(Block::Line(line)),
        }
        self.clear();
    }

    fn clear(&mut self) {
        self.text.clear();
        (self.heading, self.is_code, self.variable, self.scripts) = (None, false, None, 0);
    }

    /// Makes one block of the row, if each of its cells is only lines, or only code.
    fn end_row(&mut self) {
        let starts = std::mem::take(&mut self.cells);
        let ends = starts.iter().copied().skip(1).chain([self.blocks.len()]);
        let cell = |(&start, end): (&usize, usize)| match &self.blocks[start..end] {
            [Block::Code(text) | Block::Heading(_, text)] => Some(text.clone()),
            blocks => (blocks.iter().all(|block| matches!(block, Block::Line(_))))
                .then(|| Vec::from_iter(blocks.iter().map(Block::text)).join("\n")),
        };
        let cells: Option<Vec<String>> = starts.iter().zip(ends).map(cell).collect();
        if let Some(cells) = cells.filter(|cells| cells.len() > 1) {
            self.blocks.truncate(starts[0]);
            self.blocks.push(Block::Row(cells));
        }
    }
}

/// Buttons, and the drawing of a formula whose TeX follows in a script.
fn is_unseen_class(class: &str) -> bool {
    (class.split(' ')).any(|name| {
        name.starts_with("MathJax")
            || matches!(name, "btn" | "div-btn-copy" | "input-output-copier")
    })
}
