//! Finds the grids of characters or of small numbers in a text.

use std::fmt;
use std::ops::Range;

/// Beyond this, cells would be too small to see.
const WIDEST: usize = 200;
/// Common answers, which look like a grid when they happen to have the same length.
const WORDS: [&str; 7] = ["yes", "no", "true", "false", "possible", "impossible", "-1"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cells {
    Characters,
    Words,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Grid {
    /// Indices of lines.
    pub rows: Range<usize>,
    pub cells: Cells,
}

/// As `texts.js` reads it.
impl fmt::Display for Grid {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { rows, cells } = self;
        write!(formatter, "{}:{}:{cells:?}", rows.start, rows.end)
    }
}

impl Cells {
    /// Where each cell lies in the line, in bytes.
    pub fn of(self, line: &str) -> Vec<Range<usize>> {
        let mut cells: Vec<Range<usize>> = Vec::new();
        for (at, character) in line
            .char_indices()
            .filter(|(_, c)| !c.is_ascii_whitespace())
        {
            let end = at + character.len_utf8();
            match cells.last_mut() {
                Some(last) if self == Self::Words && last.end == at => last.end = end,
                _ => cells.push(at..end),
            }
        }
        cells
    }
}

pub fn find(lines: &[&str]) -> Vec<Grid> {
    let shapes = Vec::from_iter(lines.iter().map(|line| shape_of(line)));
    let (mut grids, mut start) = (Vec::new(), 0);
    for run in shapes.chunk_by(|a, b| a == b) {
        let mut rows = start..start + run.len();
        start = rows.end;
        let Some((cells, columns)) = run[0] else {
            continue;
        };
        // A header may be as wide as the rows under it.
        if cells == Cells::Words && states_size(lines[rows.start], rows.len() - 1, columns) {
            rows.start += 1;
        }
        let header = rows.start.checked_sub(1).map(|at| lines[at]);
        let has_header = header.is_some_and(|it| states_size(it, rows.len(), columns));
        if (has_header && rows.len() > 1) || looks_like_grid(&lines[rows.clone()], cells, columns) {
            grids.push(Grid { rows, cells });
        }
    }
    // In a long list, a few lines are of one length by chance.
    let in_grids: usize = grids.iter().map(|grid| grid.rows.len()).sum();
    let filled = lines.iter().filter(|line| !line.trim().is_empty()).count();
    grids.retain(|grid| 2 * in_grids >= filled || is_drawing(&lines[grid.rows.clone()]));
    grids
}

/// With the number of cells, if the line could be a row.
fn shape_of(line: &str) -> Option<(Cells, usize)> {
    let line = line.trim_end_matches(' ');
    let words = Vec::from_iter(line.split_ascii_whitespace());
    let is_small =
        |word: &&str| word.len() == 1 || (word.len() <= 3 && word.parse::<i16>().is_ok());
    let shape = match words[..] {
        _ if !line.bytes().all(|byte| matches!(byte, b' '..=b'~')) => return None,
        [word] if word == line && !WORDS.iter().any(|it| it.eq_ignore_ascii_case(word)) => {
            (Cells::Characters, word.len())
        }
        _ if words.iter().all(is_small) => (Cells::Words, words.len()),
        _ => return None,
    };
    Some(shape).filter(|(_, columns)| (2..=WIDEST).contains(columns))
}

/// Whether the line starts with the grid's size.
fn states_size(header: &str, rows: usize, columns: usize) -> bool {
    let numbers = header.split_ascii_whitespace().map(str::parse::<usize>);
    match Vec::from_iter(numbers.map_while(Result::ok))[..] {
        [side] => side == rows && side == columns,
        [a, b] | [a, b, _] => [a, b] == [rows, columns] || [b, a] == [rows, columns],
        _ => false,
    }
}

fn looks_like_grid(rows: &[&str], cells: Cells, columns: usize) -> bool {
    let is_quantity = |row: &&str| row.trim_end().parse::<f64>().is_ok();
    // No number is written with a leading zero.
    let is_padded = |row: &&str| row.starts_with('0') && row.bytes().all(|it| it.is_ascii_digit());
    match cells {
        _ if is_drawing(rows) || rows.iter().any(is_padded) => rows.len() > 1 || columns > 4,
        _ if rows.len() < 3 || columns < 3 => false,
        // Three numbers on each of many lines are edges or queries.
        Cells::Words => columns > 3 || rows.len() == 3,
        Cells::Characters if rows.iter().all(is_quantity) => has_few_digits(rows, columns),
        Cells::Characters => true,
    }
}

/// It has no digit, and more signs such as `.` and `#` than a word or a name would.
fn is_drawing(rows: &[&str]) -> bool {
    let bytes = || rows.iter().flat_map(|row| row.bytes());
    let signs = bytes().filter(|byte| b".#*".contains(byte)).count();
    signs > 1 && !bytes().any(|byte| byte.is_ascii_digit())
}

/// Numbers use all ten digits, whereas a grid has only a few colours.
fn has_few_digits(rows: &[&str], columns: usize) -> bool {
    let is_used = |sign: char| rows.iter().any(|row| row.contains(sign));
    let digits = ('0'..='9').filter(|&digit| is_used(digit)).count();
    !is_used('.') && !is_used('-') && (columns > 19 || (columns > 3 && digits <= 6))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> String {
        let grids = find(&Vec::from_iter(text.lines()));
        Vec::from_iter(grids.iter().map(Grid::to_string)).join(" ")
    }

    #[test]
    fn finds_grids_with_and_without_a_header() {
        assert_eq!(found("......\nRRGG..\n"), "0:2:Characters");
        assert_eq!(found("3 4\n0000\n0540\n1254\n"), "1:4:Characters");
        assert_eq!(found("1 2\n0000000122\n"), "1:2:Characters");
        assert_eq!(found("2 2\n1 0\n-1 12\n"), "1:3:Words");
        assert_eq!(found("1 2 3 4\n5 6 7 8\n9 10 11 12\n"), "0:3:Words");
        assert_eq!(
            found("2\n.#\n#.\n\n#..\n..#\n"),
            "1:3:Characters 4:6:Characters"
        );
    }

    #[test]
    fn leaves_lists_as_text() {
        for text in [
            "",
            "#..#\t\n.##.\t\n",
            "1 2\n",
            "Impossible.\n",
            "YES\nYES\nYES\n",
            "998244352\n123456789\n500000004\n",
            "0.500\n0.250\n1.000\n",
            "5 4\n1 2\n2 3\n3 4\n4 5\n",
            "5 4\n1 2 7\n2 3 1\n3 4 9\n4 5 2\n",
            ".\u{202e}.\n.\u{202e}.\n",
        ] {
            assert_eq!(found(text), "", "{text}");
        }
    }
}
