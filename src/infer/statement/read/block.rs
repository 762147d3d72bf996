//! Reads a format block: a picture of the input, such as `N` and then `A_1 A_2 … A_N`.

use super::super::text::{Name, Token, TokenKind, tokens};
use super::formulas::{Formula, Notation};
use super::outline::{Group, Outline, Value};
use super::runs::span_of;
use crate::spec::Expr;

/// No real block has more rows, and no row more tokens.
const LARGEST: usize = 100;

/// A single name, or a run of names with one letter.
struct Cell {
    first: Name,
    last: Name,
    members: i128,
    has_dots: bool,
    /// Its members have no spaces between them.
    is_text: bool,
}

struct Row {
    cells: Vec<Cell>,
    /// It starts with a number or a sign, as one kind of query does.
    is_keyed: bool,
    follows_dots: bool,
}

/// The first block is the input. Later ones spell out its `case_i` or its `query_i`.
pub fn outline(blocks: &[&[String]], notation: &Notation) -> Outline {
    let mut outline = Outline::default();
    let mut queries = None;
    for (place, lines) in blocks.iter().enumerate() {
        let rows = rows(lines);
        if let Some(group) = queries {
            for cell in rows.iter().flat_map(|row| &row.cells) {
                if outline.find(&cell.first).is_empty() {
                    outline.add_value(Value::named(&cell.first, Some(group)));
                }
            }
            continue;
        } else if place > 0 && !(outline.has_tests && outline.groups.len() == 1) {
            // Beside a block that says the same, prose often has names on lines of their own.
            continue;
        }
        let mut rest = &rows[..];
        while !rest.is_empty() {
            let (length, count) = repeated(rest, notation);
            let first = &rest[0];
            rest = &rest[length..];
            let base = match &first.cells[..] {
                [only] if count.is_some() => only.first.base.to_lowercase(),
                _ => String::new(),
            };
            if base.contains("case") || base.contains("test") {
                outline.has_tests = true;
                continue;
            }
            let group = outline.groups.len();
            let is_repeated = count.is_some();
            outline.add_group(Group {
                rows: count,
                ..Group::default()
            });
            if base.contains("query") {
                queries = Some(group).filter(|&it| it < outline.groups.len());
            } else if group < outline.groups.len() && (!first.is_keyed || is_repeated) {
                (first.cells.iter())
                    .for_each(|cell| add(&mut outline, cell, is_repeated, notation));
            }
        }
    }
    outline
}

fn add(outline: &mut Outline, cell: &Cell, is_repeated: bool, notation: &Notation) {
    let mut value = Value::named(&cell.first, Some(outline.groups.len() - 1));
    if cell.members > 1 || cell.has_dots {
        value.count = match cell.has_dots {
            true => span_of(&cell.first.index, &cell.last.index, notation),
            false => Some(Expr::int(cell.members)),
        };
    }
    if is_repeated || cell.members > 1 || cell.has_dots {
        // `x_{1,1} x_{1,2}` and `x1_i x2_i` are two columns.
        let twins = outline
            .values
            .iter()
            .filter(|it| it.group == value.group && it.name.base == value.name.base);
        value.name.index = Some(twins.count())
            .filter(|&it| it > 0)
            .map_or(String::new(), |it| (it + 1).to_string());
        value.is_indexed = true;
    }
    value.is_text = cell.is_text;
    outline.add_value(value);
}

/// How many rows are of the first one's kind, and the count of lines that they stand for.
fn repeated(rows: &[Row], notation: &Notation) -> (usize, Option<Formula>) {
    let first = &rows[0];
    let is_alike = |row: &&Row| {
        let pairs = || first.cells.iter().zip(&row.cells);
        row.cells.len() == first.cells.len()
            && pairs().all(|(a, b)| {
                a.first.base == b.first.base && a.first.index.is_empty() == b.first.index.is_empty()
            })
    };
    let alike = Vec::from_iter(rows.iter().take_while(is_alike));
    let (last, is_table) = (
        alike[alike.len() - 1],
        first.cells.iter().any(|it| it.members > 1),
    );
    let pairs = first.cells.iter().zip(&last.cells);
    let count = pairs
        .into_iter()
        .find_map(|(a, b)| span_of(&a.first.index, &b.first.index, notation));
    let has_dots = alike[1..].iter().any(|row| row.follows_dots);
    match count {
        // Each of `x_1 y_1` and `x_2 y_2` may have bounds of its own.
        Some(Expr::Constant(_)) if !has_dots && !is_table => (1, None),
        None => (1, None),
        count => (alike.len(), count),
    }
}

fn rows(lines: &[String]) -> Vec<Row> {
    let (mut rows, mut follows_dots) = (Vec::new(), false);
    for line in lines.iter().take(LARGEST) {
        let mut all = tokens(line);
        all.truncate(LARGEST);
        let cells = cells(&all);
        if cells.is_empty() {
            follows_dots |= !all.is_empty();
            continue;
        }
        rows.push(Row {
            cells,
            is_keyed: !matches!(all[0].kind, TokenKind::Word(_) | TokenKind::Sign('{')),
            follows_dots: std::mem::take(&mut follows_dots),
        });
    }
    rows
}

fn cells(all: &[Token]) -> Vec<Cell> {
    let mut cells: Vec<Cell> = Vec::new();
    let mut follows_dots = false;
    for (at, token) in all.iter().enumerate() {
        let Some(word) = token.word().filter(|it| it.base.is_ascii()) else {
            follows_dots |= token.is('…') || token.is('.') || token.is('・');
            continue;
        };
        let mut name = word.clone();
        // `xN` is a flattened x_N.
        if name.index.is_empty()
            && name.base.len() == 2
            && (follows_dots || name.base.ends_with(['N', 'M', 'n', 'm', 'Q', 'K']))
        {
            name.index = name.base.split_off(1);
        }
        if let [
            minus,
            Token {
                kind: TokenKind::Number(number),
                ..
            },
            ..,
        ] = &all[at + 1..]
            && minus.is('-')
            && !name.index.is_empty()
        {
            name.index += &format!("-{number}");
        }
        let is_glued = at > 0 && !token.follows_space && all[at - 1].word().is_some();
        let dots_come = all[at..]
            .iter()
            .take_while(|it| it.word().is_none_or(|it| it.base == word.base))
            .any(|it| it.is('…'));
        let is_next = |cell: &&mut Cell| {
            let is_open = cell.has_dots
                || follows_dots
                || dots_come
                || is_glued
                || !name.index.ends_with(|c: char| c.is_ascii_digit()) && cell.members > 1;
            cell.first.base == name.base
                && !name.index.is_empty()
                && !cell.first.index.is_empty()
                && is_open
        };
        match cells.last_mut().filter(is_next) {
            Some(cell) => {
                cell.is_text |= is_glued;
                cell.has_dots |= follows_dots;
                (cell.last, cell.members) = (name, cell.members + 1);
            }
            None => cells.push(Cell {
                first: name.clone(),
                last: name,
                members: 1,
                has_dots: false,
                is_text: false,
            }),
        }
        follows_dots = false;
    }
    cells
}
