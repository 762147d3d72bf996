//! Puyo Puyo on bit planes: a round is a few dozen word operations and visits no cell.
//!
//! A set of cells is one `u128` with 16 bits a column, bottom row lowest. The four spare bits on
//! top of each column stay clear, so a shift by one row never joins two columns.

use std::io;

type Cells = u128;

const ROWS: usize = 12;
const COLUMNS: usize = 6;
/// The distance in bits from a cell to the one on its right.
const STRIDE: usize = 16;
const BOTTOM_ROW: Cells = 0x0001_0001_0001_0001_0001_0001;
const WHOLE_BOARD: Cells = BOTTOM_ROW * ((1 << ROWS) - 1);
/// A cell's code is its place here, so an empty cell is clear in every plane.
const SYMBOLS: &str = ".RGBPY";

#[derive(Clone)]
pub struct Board {
    /// Plane `i` holds bit `i` of every cell's code.
    planes: [Cells; 3],
}

pub fn parse(input: &str) -> Board {
    let mut planes = [0; 3];
    for (row, line) in (0..ROWS).rev().zip(input.split_ascii_whitespace()) {
        for (column, symbol) in (0..COLUMNS).zip(line.chars()) {
            let code = SYMBOLS.find(symbol).expect("one of .RGBPY") as Cells;
            for (i, plane) in planes.iter_mut().enumerate() {
                *plane |= ((code >> i) & 1) << (column * STRIDE + row);
            }
        }
    }
    Board { planes }
}

/// Plays rounds until nothing vanishes, and counts those in which something did.
pub fn simulate(board: &mut Board) -> u32 {
    simulate_accelerated(board).unwrap_or_else(|| simulate_portable(board))
}

pub fn simulate_portable(board: &mut Board) -> u32 {
    play(board, fall)
}

/// Leaves the board alone and returns `None` on a processor without BMI2.
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
pub fn simulate_accelerated(board: &mut Board) -> Option<u32> {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("bmi2") && is_x86_feature_detected!("popcnt") {
        // SAFETY: the processor has both features that the function is compiled for.
        return Some(unsafe { bmi2::simulate(board) });
    }
    None
}

// Inlined, like `vanishing`, so that each caller compiles it with its own instruction set.
#[inline(always)]
fn play(board: &mut Board, fall: impl Fn(&mut Board, Cells)) -> u32 {
    let mut rounds = 0;
    loop {
        let gone = vanishing(board);
        if gone == 0 {
            return rounds;
        }
        fall(board, gone);
        rounds += 1;
    }
}

/// The cells in groups of four or more, of all colours at once.
///
/// A group is that large exactly when one of its cells has three like neighbours, or two adjacent
/// ones have two each. Call those cells its core: any other cell has a single like neighbour, and
/// that one is in the core.
#[inline(always)]
fn vanishing(board: &Board) -> Cells {
    let [a, b, c] = board.planes;
    let like = |[x, y, z]: [Cells; 3]| (a | b | c) & !((a ^ x) | (b ^ y) | (c ^ z));
    let up = like(board.planes.map(lowered));
    let right = like(board.planes.map(|plane| plane >> STRIDE));
    let (down, left) = (raised(up), right << STRIDE);
    let joined_to = |cells: Cells| {
        (up & lowered(cells))
            | (down & raised(cells))
            | (right & (cells >> STRIDE))
            | (left & (cells << STRIDE))
    };

    let two = (up & down) | (left & right) | ((up | down) & (left | right));
    let three = (up & down & (left | right)) | (left & right & (up | down));
    let core = three | (two & joined_to(two));
    core | joined_to(core)
}

/// No column spans both words, so they shift apart, which is quicker than carrying a bit across.
#[inline(always)]
fn lowered(cells: Cells) -> Cells {
    Cells::from(cells as u64 >> 1) | (Cells::from((cells >> 64) as u64 >> 1) << 64)
}

#[inline(always)]
fn raised(cells: Cells) -> Cells {
    Cells::from((cells as u64) << 1) | (Cells::from(((cells >> 64) as u64) << 1) << 64)
}

/// Each pass closes the lowest hole of every column.
fn fall(board: &mut Board, mut gone: Cells) {
    while gone != 0 {
        // The spare bits stop the borrow in a column with no hole.
        let below = ((gone | !WHOLE_BOARD) - BOTTOM_ROW) & !gone & WHOLE_BOARD;
        let above = WHOLE_BOARD & !below;
        let close = |cells: Cells| (cells & below) | (lowered(cells) & above);
        board.planes = board.planes.map(close);
        gone = close(gone);
    }
}

#[cfg(target_arch = "x86_64")]
mod bmi2 {
    use super::{Board, COLUMNS, Cells, STRIDE, WHOLE_BOARD, play};
    use std::arch::x86_64::{_pdep_u64, _pext_u64};

    #[target_feature(enable = "bmi2,popcnt")]
    pub fn simulate(board: &mut Board) -> u32 {
        play(board, |board, gone| fall(board, gone))
    }

    /// PEXT gathers the cells that stay, and PDEP deals them out to the bottoms of their columns.
    #[inline]
    #[target_feature(enable = "bmi2,popcnt")]
    fn fall(board: &mut Board, gone: Cells) {
        let from = WHOLE_BOARD & !gone;
        let mut to = 0;
        for shift in (0..COLUMNS).map(|column| column * STRIDE) {
            let height = ((from >> shift) as u16).count_ones();
            to |= Cells::from((1_u32 << height) - 1) << shift;
        }
        for plane in &mut board.planes {
            let half = |shift: u32| {
                let staying = _pext_u64((*plane >> shift) as u64, (from >> shift) as u64);
                Cells::from(_pdep_u64(staying, (to >> shift) as u64)) << shift
            };
            *plane = half(0) | half(64);
        }
    }
}

fn main() -> io::Result<()> {
    let mut board = parse(&io::read_to_string(io::stdin())?);
    println!("{}", simulate(&mut board));
    Ok(())
}
