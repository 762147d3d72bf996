//! Mooyo Mooyo on bit planes.
//!
//! A column is one `u128` a plane, bottom row lowest. Comparing the planes with their own shifts
//! links every cell to its like neighbours, for all colours at once. The links alone show the
//! groups of at least 2, 3 or 4 cells. For a larger K, only the groups of at least 4 are measured,
//! by a flood fill that spreads over 12 rows of the board at a time.

use std::array::from_fn;
use std::io;

const COLUMNS: usize = 10;
const MAX_ROWS: usize = 100;

/// One bit for each row of a column.
type Column = u128;
/// A set of cells.
type Cells = [Column; COLUMNS];
/// Plane `i` holds bit `i` of every digit in a column, so an empty cell is clear in all four.
type Planes = [Column; 4];

#[derive(Clone)]
pub struct Board {
    columns: [Planes; COLUMNS],
    rows: usize,
    /// The size at which a group vanishes.
    k: u32,
}

pub fn parse(input: &str) -> Board {
    let mut tokens = input.split_ascii_whitespace();
    let rows = tokens.next().and_then(|n| n.parse().ok()).expect("N");
    let k = tokens.next().and_then(|k| k.parse().ok()).expect("K");
    let mut columns = [[0; 4]; COLUMNS];
    for (row, line) in (0..rows).rev().zip(tokens) {
        for (planes, digit) in columns.iter_mut().zip(line.bytes()) {
            for (i, plane) in planes.iter_mut().enumerate() {
                *plane |= Column::from(((digit - b'0') >> i) & 1) << row;
            }
        }
    }
    Board { columns, rows, k }
}

pub fn render(board: &Board) -> String {
    let mut text = String::new();
    for row in (0..board.rows).rev() {
        for planes in &board.columns {
            let digit: Column = (0..4).map(|i| ((planes[i] >> row) & 1) << i).sum();
            text.push(char::from(b'0' + digit as u8));
        }
        text.push('\n');
    }
    text
}

/// Plays rounds until nothing vanishes.
pub fn simulate(board: &mut Board) {
    if !simulate_accelerated(board) {
        simulate_portable(board);
    }
}

pub fn simulate_portable(board: &mut Board) {
    play(board, fall);
}

/// Leaves the board alone and returns `false` on a processor without BMI2.
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
pub fn simulate_accelerated(board: &mut Board) -> bool {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("bmi2") && is_x86_feature_detected!("popcnt") {
        // SAFETY: the processor has both features that the function is compiled for.
        unsafe { bmi2::simulate(board) };
        return true;
    }
    false
}

// Inlined, like all that it calls, so that each caller compiles it with its own instruction set.
#[inline(always)]
fn play(board: &mut Board, fall: impl Fn(&mut Planes, Column)) {
    loop {
        let gone = vanishing(board);
        if gone == [0; COLUMNS] {
            return;
        }
        for (planes, gone) in board.columns.iter_mut().zip(gone) {
            fall(planes, gone);
        }
    }
}

/// The cells in groups of K or more.
///
/// A group has four cells or more exactly when one of them has three like neighbours, or two
/// adjacent ones have two each. Call those cells its core: any other cell has a single like
/// neighbour, and that one is in the core.
#[inline(always)]
fn vanishing(board: &Board) -> Cells {
    let links = Links::of(board);
    let filled = board.columns.map(filled);
    match board.k {
        1 => filled,
        2 => links.joined_to(&filled),
        3 => links.grow(&links.with_two_and_three().0),
        k => {
            let (two, three) = links.with_two_and_three();
            let beside_two = links.joined_to(&two);
            let core = from_fn(|c| three[c] | (two[c] & beside_two[c]));
            if k == 4 {
                links.grow(&core)
            } else {
                large_groups(&links, &core, k)
            }
        }
    }
}

#[inline(always)]
fn filled([a, b, c, d]: Planes) -> Column {
    a | b | c | d
}

/// The filled cells that have the colour of the cell above them, and of the cell on their right.
struct Links {
    up: Cells,
    right: Cells,
}

impl Links {
    #[inline(always)]
    fn of(Board { columns, .. }: &Board) -> Self {
        let like = |a: Planes, b: Planes| filled(a) & !filled(from_fn(|i| a[i] ^ b[i]));
        let (mut up, mut right) = ([0; COLUMNS], [0; COLUMNS]);
        for (c, &planes) in columns.iter().enumerate() {
            up[c] = like(planes, planes.map(|plane| plane >> 1));
            right[c] = columns.get(c + 1).map_or(0, |&next| like(planes, next));
        }
        Self { up, right }
    }

    /// The cells with at least two like neighbours, and those with at least three.
    #[inline(always)]
    fn with_two_and_three(&self) -> (Cells, Cells) {
        let (mut two, mut three) = ([0; COLUMNS], [0; COLUMNS]);
        let mut left = 0;
        for c in 0..COLUMNS {
            let (up, down, right) = (self.up[c], self.up[c] << 1, self.right[c]);
            two[c] = (up & down) | (left & right) | ((up | down) & (left | right));
            three[c] = (up & down & (left | right)) | (left & right & (up | down));
            left = right;
        }
        (two, three)
    }

    /// The cells with a like neighbour among `cells`.
    #[inline(always)]
    fn joined_to(&self, cells: &Cells) -> Cells {
        let Self { up, right } = self;
        let mut joined: Cells = from_fn(|c| (up[c] & (cells[c] >> 1)) | ((up[c] & cells[c]) << 1));
        for c in 0..COLUMNS - 1 {
            joined[c] |= right[c] & cells[c + 1];
            joined[c + 1] |= right[c] & cells[c];
        }
        joined
    }

    /// `cells` and their like neighbours.
    #[inline(always)]
    fn grow(&self, cells: &Cells) -> Cells {
        let joined = self.joined_to(cells);
        from_fn(|c| cells[c] | joined[c])
    }
}

/// A slice of the board, 12 bits a column. Most groups lie within one, so they fill in registers.
type Band = u128;

const BAND_ROWS: usize = 12;
const BANDS: usize = MAX_ROWS.div_ceil(BAND_ROWS);
const BAND_COLUMN: Band = (1 << BAND_ROWS) - 1;
const BAND_BOTTOM: Band = ((1 << (BAND_ROWS * COLUMNS)) - 1) / BAND_COLUMN;
const BAND_TOP: Band = BAND_BOTTOM << (BAND_ROWS - 1);

/// Cuts `cells` into bands; or, the same exchange of rows and columns, puts bands back together.
#[inline(always)]
fn transpose<const FROM: usize, const TO: usize>(words: &[u128; FROM]) -> [u128; TO] {
    let mut result = [0; TO];
    for (i, word) in words.iter().enumerate() {
        for (j, target) in result.iter_mut().enumerate() {
            *target |= ((word >> (j * BAND_ROWS)) & BAND_COLUMN) << (i * BAND_ROWS);
        }
    }
    result
}

/// Of the groups that have a cell among `seeds`, those of `k` cells or more.
#[inline(always)]
fn large_groups(links: &Links, seeds: &Cells, k: u32) -> Cells {
    let up: [Band; BANDS] = transpose(&links.up);
    let right: [Band; BANDS] = transpose(&links.right);
    let mut seeds: [Band; BANDS] = transpose(seeds);
    let mut large = [0; BANDS];
    for b in 0..BANDS {
        // The cells through which a group may leave this band.
        let from_below = if b > 0 { up[b - 1] & BAND_TOP } else { 0 };
        let exits = (up[b] & BAND_TOP) | (from_below >> (BAND_ROWS - 1));
        while seeds[b] != 0 {
            let lowest = seeds[b] & seeds[b].wrapping_neg();
            let part = fill_band(lowest, up[b], right[b]);
            if part & exits == 0 {
                seeds[b] &= !part;
                large[b] |= if part.count_ones() >= k { part } else { 0 };
                continue;
            }
            let (group, size) = fill_across_bands(b, part, &up, &right);
            for (i, part) in group.into_iter().enumerate() {
                seeds[i] &= !part;
                large[i] |= if size >= k { part } else { 0 };
            }
        }
    }
    transpose(&large)
}

/// All that is joined to `cells` without leaving their band.
#[inline(always)]
fn fill_band(mut cells: Band, up: Band, right: Band) -> Band {
    let up = up & !BAND_TOP;
    loop {
        let before = cells;
        cells |= ((cells & up) << 1) | ((cells >> 1) & up);
        cells |= ((cells & right) << BAND_ROWS) | ((cells >> BAND_ROWS) & right);
        if cells == before {
            return cells;
        }
    }
}

/// The whole group, and its size, given one filled `part` of it in band `start`.
#[inline(always)]
fn fill_across_bands(
    start: usize,
    part: Band,
    up: &[Band; BANDS],
    right: &[Band; BANDS],
) -> ([Band; BANDS], u32) {
    let mut group = [0; BANDS];
    group[start] = part;
    let mut size = part.count_ones();
    // One bit for each band that has grown since its neighbours last looked at it.
    let mut pending = 1_u32 << start;
    while pending != 0 {
        let b = pending.trailing_zeros() as usize;
        pending &= pending - 1;
        let cells = group[b];
        let mut enter = |next: usize, entries: Band| {
            if entries & !group[next] != 0 {
                let added = fill_band(entries & !group[next], up[next], right[next]);
                group[next] |= added;
                size += added.count_ones();
                pending |= 1 << next;
            }
        };
        if b + 1 < BANDS {
            enter(b + 1, (cells & up[b] & BAND_TOP) >> (BAND_ROWS - 1));
        }
        if b > 0 {
            enter(b - 1, (cells << (BAND_ROWS - 1)) & up[b - 1] & BAND_TOP);
        }
    }
    (group, size)
}

/// Each pass closes the lowest run of holes.
fn fall(planes: &mut Planes, mut gone: Column) {
    while gone != 0 {
        let start = gone.trailing_zeros();
        let length = (gone >> start).trailing_ones();
        let below = (1 << start) - 1;
        let close = |cells: Column| (cells & below) | ((cells >> length) & !below);
        *planes = planes.map(close);
        gone = close(gone);
    }
}

#[cfg(target_arch = "x86_64")]
mod bmi2 {
    use super::{Board, Column, Planes, play};
    use std::arch::x86_64::_pext_u64;

    #[target_feature(enable = "bmi2,popcnt")]
    pub fn simulate(board: &mut Board) {
        play(board, |planes, gone| fall(planes, gone));
    }

    /// PEXT packs each half of the column, and the upper half lands on the lower.
    #[inline]
    #[target_feature(enable = "bmi2,popcnt")]
    fn fall(planes: &mut Planes, gone: Column) {
        let (keep_low, keep_high) = (!gone as u64, (!gone >> 64) as u64);
        for plane in planes {
            let low = Column::from(_pext_u64(*plane as u64, keep_low));
            let high = Column::from(_pext_u64((*plane >> 64) as u64, keep_high));
            *plane = low | (high << keep_low.count_ones());
        }
    }
}

fn main() -> io::Result<()> {
    let mut board = parse(&io::read_to_string(io::stdin())?);
    simulate(&mut board);
    print!("{}", render(&board));
    Ok(())
}
