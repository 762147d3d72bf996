//! Writes changes into the spec's text, and leaves the rest of it as it is.

use super::super::Span;
use super::super::expr::{Expr, Op};
use super::formula::{self, Formula, show};
use super::items::{Items, Kind};

pub const LOW: usize = 0;
pub const HIGH: usize = 1;

#[derive(Clone, PartialEq)]
pub enum Change {
    /// An item, `LOW` or `HIGH`, and the bound.
    Bound(usize, usize, Formula),
    /// A line to follow that of an item.
    Require(usize, String),
    Sum(String),
}

pub struct Draft<'a> {
    pub text: &'a str,
    pub items: &'a Items,
    pub changes: Vec<Change>,
}

impl Draft<'_> {
    fn stated(&self, at: usize, end: usize) -> Vec<Formula> {
        let bounds = self.changes.iter().filter_map(|change| match change {
            Change::Bound(item, side, bound) if (*item, *side) == (at, end) => Some(bound),
            _ => None,
        });
        bounds
            .flat_map(|bound| formula::parts(bound, [Op::Max, Op::Min][end]))
            .collect()
    }

    /// A guessed number gives way to the statement. A relation to another name stays.
    fn parts(&self, at: usize, end: usize) -> Vec<Formula> {
        let stated = self.stated(at, end);
        let mut parts = formula::parts(&self.items.all[at].bounds[end], [Op::Max, Op::Min][end]);
        parts.retain(|part| stated.is_empty() || !matches!(part, Expr::Constant(_)));
        [parts, stated].concat()
    }

    fn bound(&self, at: usize, end: usize) -> String {
        let mut parts = self.parts(at, end);
        if end == LOW {
            // `max(l, 1)` is `l`, where `l` itself starts at 1.
            let floors: Vec<_> = (parts.iter())
                .filter_map(|part| match part {
                    Expr::Name(name) => self.items.visible(name, at),
                    _ => None,
                })
                .flat_map(|other| self.parts(other, LOW))
                .collect();
            let is_implied =
                |part: &Formula| floors.iter().any(|floor| formula::is_at_most(part, floor));
            parts.retain(|part| !matches!(part, Expr::Constant(_)) || !is_implied(part));
        }
        let bound = formula::tightest(parts, [Op::Max, Op::Min][end]);
        show(bound.as_ref().unwrap_or(&self.items.all[at].bounds[end]))
    }

    pub fn describe(&self, change: &Change) -> String {
        match *change {
            Change::Bound(at, ..) => {
                let item = &self.items.all[at];
                let what = if item.kind == Kind::Word {
                    "the length of "
                } else {
                    ""
                };
                format!(
                    "{what}{} is now {}..{}",
                    item.name,
                    self.bound(at, LOW),
                    self.bound(at, HIGH)
                )
            }
            Change::Require(_, ref line) | Change::Sum(ref line) => {
                format!("the spec now has `{line}`")
            }
        }
    }

    pub fn render(&self) -> String {
        let (mut text, mut start) = (String::new(), 0);
        for line in self.text.split_inclusive('\n') {
            text += &self.line(start..start + line.len());
            start += line.len();
        }
        for change in &self.changes {
            if let Change::Sum(sum) = change
                && !text.lines().any(|line| line == sum)
            {
                add_line(&mut text, "", sum);
            }
        }
        text
    }

    fn line(&self, span: Span) -> String {
        let original = &self.text[span.clone()];
        let all = &self.items.all;
        let [first, last] =
            [span.start, span.end].map(|edge| all.partition_point(|item| item.span.start < edge));
        let (mut line, mut known) = (original.to_owned(), Vec::new());
        for at in (first..last).rev() {
            let item = &all[at];
            let is_stated = [LOW, HIGH].map(|end| !self.stated(at, end).is_empty());
            if is_stated.contains(&true) {
                let joint = if item.kind == Kind::Word { ".." } else { ", " };
                let bounds = [LOW, HIGH].map(|end| self.bound(at, end)).join(joint);
                line.replace_range(
                    item.span.start - span.start..item.span.end - span.start,
                    &bounds,
                );
            }
            if is_stated == [true; 2] {
                known.push(format!("{} ", item.name));
            }
        }
        let mut line = without_clauses(&line, &known);
        let indent = &original[..original.len() - original.trim_start().len()];
        for change in &self.changes {
            if let Change::Require(at, condition) = change
                && (first..last).contains(at)
            {
                add_line(&mut line, indent, condition);
            }
        }
        line
    }
}

fn add_line(text: &mut String, indent: &str, line: &str) {
    if !text.ends_with('\n') {
        text.push('\n');
    }
    text.extend([indent, line, "\n"]);
}

fn without_clauses(line: &str, starts: &[String]) -> String {
    let Some(hash) = comment_start(line).filter(|_| !starts.is_empty()) else {
        return line.to_owned();
    };
    let (body, ending) = line.split_at(line.trim_end().len());
    let comment = body[hash + 1..].trim_start();
    let clauses = comment.strip_prefix("guess: ").unwrap_or(comment);
    let kept: Vec<_> = (clauses.split("; "))
        .filter(|clause| !starts.iter().any(|start| clause.starts_with(start)))
        .collect();
    match kept.is_empty() {
        true => [body[..hash].trim_end(), ending].concat(),
        false => [
            &body[..body.len() - clauses.len()],
            &kept.join("; "),
            ending,
        ]
        .concat(),
    }
}

/// A `#` in quotes is a grid's wall.
pub fn comment_start(line: &str) -> Option<usize> {
    let (mut in_text, mut is_escaped) = (false, false);
    line.bytes().position(|byte| {
        if !std::mem::take(&mut is_escaped) {
            in_text ^= byte == b'"';
            is_escaped = in_text && byte == b'\\';
        }
        byte == b'#' && !in_text
    })
}
