//! Mooyo Mooyo by a recursive flood fill.

use std::io;

const COLUMNS: usize = 10;
const EMPTY: u8 = b'0';

#[derive(Clone)]
pub struct Board {
    /// Top row first, as in the input.
    rows: Vec<[u8; COLUMNS]>,
    /// The size at which a group vanishes.
    k: usize,
}

pub fn parse(input: &str) -> Board {
    let mut tokens = input.split_ascii_whitespace();
    let mut number = || tokens.next().and_then(|token| token.parse().ok());
    let (n, k) = (number().expect("N"), number().expect("K"));
    let rows = tokens
        .take(n)
        .map(|row| row.as_bytes().try_into().expect("a row of 10 digits"))
        .collect();
    Board { rows, k }
}

/// Plays rounds until nothing vanishes.
pub fn simulate(board: &mut Board) {
    while clear_groups(board) {
        fall(&mut board.rows);
    }
}

pub fn render(board: &Board) -> String {
    let mut text = String::new();
    for row in &board.rows {
        text.extend(row.map(char::from));
        text.push('\n');
    }
    text
}

/// Empties every group that is large enough, and tells whether there was one.
fn clear_groups(Board { rows, k }: &mut Board) -> bool {
    let mut seen = vec![[false; COLUMNS]; rows.len()];
    let mut group = Vec::with_capacity(rows.len() * COLUMNS);
    let mut cleared = false;
    for row in 0..rows.len() {
        for column in 0..COLUMNS {
            if rows[row][column] == EMPTY || seen[row][column] {
                continue;
            }
            group.clear();
            fill(rows, &mut seen, &mut group, (row, column));
            if group.len() >= *k {
                for &(r, c) in &group {
                    rows[r][c] = EMPTY;
                }
                cleared = true;
            }
        }
    }
    cleared
}

/// Adds to `group` the cell at `(row, column)` and all that is joined to it.
fn fill(
    rows: &[[u8; COLUMNS]],
    seen: &mut [[bool; COLUMNS]],
    group: &mut Vec<(usize, usize)>,
    (row, column): (usize, usize),
) {
    let colour = rows[row][column];
    seen[row][column] = true;
    group.push((row, column));
    for (r, c) in neighbours(row, column) {
        if r < rows.len() && c < COLUMNS && rows[r][c] == colour && !seen[r][c] {
            fill(rows, seen, group, (r, c));
        }
    }
}

/// A step off the top or left edge wraps to a huge index, so one comparison checks both ends.
fn neighbours(row: usize, column: usize) -> [(usize, usize); 4] {
    [
        (row.wrapping_sub(1), column),
        (row + 1, column),
        (row, column.wrapping_sub(1)),
        (row, column + 1),
    ]
}

fn fall(rows: &mut [[u8; COLUMNS]]) {
    let mut floors = [rows.len(); COLUMNS];
    for row in (0..rows.len()).rev() {
        for (column, floor) in floors.iter_mut().enumerate() {
            let cell = std::mem::replace(&mut rows[row][column], EMPTY);
            if cell != EMPTY {
                *floor -= 1;
                rows[*floor][column] = cell;
            }
        }
    }
}

fn main() -> io::Result<()> {
    let mut board = parse(&io::read_to_string(io::stdin())?);
    simulate(&mut board);
    print!("{}", render(&board));
    Ok(())
}
