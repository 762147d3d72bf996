//! Puyo Puyo by a recursive flood fill.

use std::io;

const ROWS: usize = 12;
const COLUMNS: usize = 6;
const EMPTY: u8 = b'.';
/// The size at which a group vanishes.
const GROUP: usize = 4;

/// Top row first, as in the input.
pub type Board = [[u8; COLUMNS]; ROWS];

pub fn parse(input: &str) -> Board {
    let mut rows = input.split_ascii_whitespace();
    std::array::from_fn(|_| {
        let row = rows.next().expect("12 rows");
        row.as_bytes().try_into().expect("a row of 6 cells")
    })
}

/// Plays rounds until nothing vanishes, and counts those in which something did.
pub fn simulate(board: &mut Board) -> u32 {
    let mut rounds = 0;
    while clear_groups(board) {
        fall(board);
        rounds += 1;
    }
    rounds
}

/// Empties every group that is large enough, and tells whether there was one.
fn clear_groups(board: &mut Board) -> bool {
    let mut seen = [[false; COLUMNS]; ROWS];
    let mut group = Vec::with_capacity(ROWS * COLUMNS);
    let mut cleared = false;
    for row in 0..ROWS {
        for column in 0..COLUMNS {
            if board[row][column] == EMPTY || seen[row][column] {
                continue;
            }
            group.clear();
            fill(board, &mut seen, &mut group, (row, column));
            if group.len() >= GROUP {
                for &(r, c) in &group {
                    board[r][c] = EMPTY;
                }
                cleared = true;
            }
        }
    }
    cleared
}

/// Adds to `group` the cell at `(row, column)` and all that is joined to it.
fn fill(
    board: &Board,
    seen: &mut [[bool; COLUMNS]; ROWS],
    group: &mut Vec<(usize, usize)>,
    (row, column): (usize, usize),
) {
    let colour = board[row][column];
    seen[row][column] = true;
    group.push((row, column));
    for (r, c) in neighbours(row, column) {
        if r < ROWS && c < COLUMNS && board[r][c] == colour && !seen[r][c] {
            fill(board, seen, group, (r, c));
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

fn fall(board: &mut Board) {
    let mut floors = [ROWS; COLUMNS];
    for row in (0..ROWS).rev() {
        for (column, floor) in floors.iter_mut().enumerate() {
            let cell = std::mem::replace(&mut board[row][column], EMPTY);
            if cell != EMPTY {
                *floor -= 1;
                board[*floor][column] = cell;
            }
        }
    }
}

fn main() -> io::Result<()> {
    let mut board = parse(&io::read_to_string(io::stdin())?);
    println!("{}", simulate(&mut board));
    Ok(())
}
