//! Text on its way to a terminal. Whatever enters through here is escaped first.

use anstyle::{AnsiColor, Style};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::results::Verdict;
use crate::text::escape;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const WARY: Style = AnsiColor::Yellow.on_default();
pub const COMMAND: Style = AnsiColor::Cyan.on_default();

/// The width of output that goes to a pipe.
const DEFAULT_WIDTH: usize = 100;

pub fn style_of(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Ac | Verdict::Agree => GOOD,
        Verdict::Ran | Verdict::Skip => WARY,
        _ => BAD,
    }
}

/// One line of styled text.
#[derive(Clone, Default)]
pub struct Line {
    pieces: Vec<(Style, String)>,
}

impl Line {
    pub fn new(style: Style, text: impl AsRef<str>) -> Self {
        Self::default().then(style, text)
    }

    pub fn then(mut self, style: Style, text: impl AsRef<str>) -> Self {
        match self.pieces.last_mut() {
            Some((last, piece)) if *last == style => *piece += &escape(text.as_ref()),
            _ => self.pieces.push((style, escape(text.as_ref()))),
        }
        self
    }

    pub fn join(mut self, other: Self) -> Self {
        self.pieces.extend(other.pieces);
        self
    }

    pub fn width(&self) -> usize {
        self.pieces.iter().map(|(_, text)| text.width()).sum()
    }

    pub fn padded(self, width: usize) -> Self {
        let room = width.saturating_sub(self.width());
        self.then(PLAIN, " ".repeat(room))
    }

    pub fn right_aligned(self, width: usize) -> Self {
        Self::default()
            .padded(width.saturating_sub(self.width()))
            .join(self)
    }

    /// Cut to `width`, with an ellipsis.
    pub fn clipped(mut self, width: usize) -> Self {
        if self.width() <= width {
            return self;
        }
        let mut room = width.saturating_sub(1) as isize;
        for (_, text) in &mut self.pieces {
            text.retain(|character| {
                room -= character.width().unwrap_or(0) as isize;
                room >= 0
            });
        }
        self.then(DIM, "…")
    }
}

pub struct Page {
    pub width: usize,
    /// Sentences are wrapped for a person, and left whole for `grep`.
    wraps: bool,
    text: String,
}

impl Page {
    pub fn for_stdout() -> Self {
        let terminal = terminal_size::terminal_size_of(std::io::stdout()).map(|(w, _)| w.0.into());
        let given = || std::env::var("COLUMNS").ok()?.parse::<usize>().ok();
        let width = terminal.or_else(given);
        Self {
            width: width.unwrap_or(DEFAULT_WIDTH).clamp(24, 400),
            wraps: width.is_some(),
            text: String::new(),
        }
    }

    /// What `write` shows, without styles, and the same whatever the terminal.
    pub fn plain(write: impl FnOnce(&mut Self)) -> String {
        let mut page = Self {
            width: DEFAULT_WIDTH,
            wraps: false,
            text: String::new(),
        };
        write(&mut page);
        anstream::adapter::strip_str(page.text.trim_end()).to_string()
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn blank(&mut self) {
        self.text.push('\n');
    }

    /// A line that is cut to the page's width.
    pub fn line(&mut self, indent: usize, line: Line) {
        self.whole_line(indent, line.clipped(self.width.saturating_sub(indent)));
    }

    /// A line that is never cut or wrapped, so that it can be copied.
    pub fn whole_line(&mut self, indent: usize, line: Line) {
        self.text += &" ".repeat(indent);
        for (style, text) in line.pieces.iter().filter(|(_, text)| !text.is_empty()) {
            self.text += &format!("{style}{text}{style:#}");
        }
        self.text.truncate(self.text.trim_end_matches(' ').len());
        self.text.push('\n');
    }

    pub fn paragraph(&mut self, indent: usize, text: &str) {
        self.sentence(indent, Line::new(PLAIN, text));
    }

    /// A line that is wrapped, with a hanging indent.
    pub fn sentence(&mut self, indent: usize, line: Line) {
        if !self.wraps || indent + line.width() <= self.width {
            return self.whole_line(indent, line);
        }
        let plain: String = line.pieces.iter().map(|(_, text)| text.as_str()).collect();
        let mut styles = (line.pieces.iter())
            .flat_map(|(style, text)| text.chars().map(move |character| (*style, character)));
        let options = textwrap::Options::new(self.width.saturating_sub(indent + 2).max(10))
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        for (row, part) in textwrap::wrap(&plain, options).iter().enumerate() {
            let styled = part
                .chars()
                .filter_map(|c| styles.find(|(_, original)| *original == c));
            let wrapped = styled.fold(Line::default(), |line, (style, c)| {
                line.then(style, c.to_string())
            });
            self.whole_line(indent + if row == 0 { 0 } else { 2 }, wrapped);
        }
    }

    pub fn notices(&mut self, warnings: &[String], errors: &[String]) {
        for warning in warnings {
            self.sentence(0, Line::new(WARY, "warning: ").then(PLAIN, warning));
        }
        for error in errors {
            self.sentence(0, Line::new(BAD, "error: ").then(PLAIN, error));
        }
        if warnings.len() + errors.len() > 0 {
            self.blank();
        }
    }
}
