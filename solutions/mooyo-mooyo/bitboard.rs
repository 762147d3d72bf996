//! Mooyo Mooyo on bit planes.
//!
//! A column is one `u128` a plane, bottom row lowest. Comparing the planes with their own shifts
//! links every cell to its like neighbours, for all colours at once. Up to K = 10, all groups are
//! then measured together: each is made a tree, and its leaves are folded inwards with their
//! weights. For a larger K, the groups of 10 or more are measured one by one, by a flood fill.

use std::array::from_fn;
use std::io;
use std::ops::{BitAnd, BitOr, BitXor, Not};

const COLUMNS: usize = 10;
const MAX_ROWS: usize = 100;

/// One bit for each row of a column.
type Column = u128;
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
    play::<u128>(board, fall);
}

/// Leaves the board alone and returns `false` on a processor without AVX2 and BMI2.
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
pub fn simulate_accelerated(board: &mut Board) -> bool {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt")
    {
        // SAFETY: the processor has all the features that the function is compiled for.
        unsafe { x86::simulate(board) };
        return true;
    }
    false
}

// Inlined, like all that it calls, so that each caller compiles it with its own instruction set.
#[inline(always)]
fn play<W: Windows>(board: &mut Board, fall: impl Fn(&mut Planes, Column)) {
    loop {
        let gone = vanishing::<W>(board);
        if gone == [0; COLUMNS] {
            return;
        }
        for (planes, gone) in board.columns.iter_mut().zip(gone) {
            fall(planes, gone);
        }
    }
}

/// The cells in groups of K or more.
#[inline(always)]
fn vanishing<W: Windows>(board: &Board) -> [Column; COLUMNS] {
    let links = Links::<W>::of(board);
    match board.k {
        1 => board.columns.map(|[a, b, c, d]| a | b | c | d),
        2 => joined(&links.neighbours_of(&[!W::none(); COLUMNS])),
        3 => joined(&links.grow(&links.with_two())),
        k => {
            let large = joined(&links.groups_of_at_least(k.min(LARGEST_FOLDED)));
            if k <= LARGEST_FOLDED {
                large
            } else {
                large_groups(&links, &large, k)
            }
        }
    }
}

/// A column as two overlapping windows of 64 rows, which are worked on apart, in one vector.
///
/// Each window answers for its own half of the board, and sees 14 rows more. So a group of that
/// half is cut short only where 15 cells of it are in view, and it counts as large either way.
trait Windows:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    fn new(lower: u64, upper: u64) -> Self;
    fn words(self) -> [u64; 2];
    /// Every cell moved up a row.
    fn raised(self) -> Self;
    /// Every cell moved down a row.
    fn lowered(self) -> Self;

    #[inline(always)]
    fn none() -> Self {
        Self::new(0, 0)
    }

    #[inline(always)]
    fn of(column: Column) -> Self {
        Self::new(column as u64, (column >> UPPER_WINDOW) as u64)
    }
}

/// A set of cells.
type Cells<W> = [W; COLUMNS];

const UPPER_WINDOW: usize = MAX_ROWS - 64;
const LOWER_HALF: Column = (1 << (MAX_ROWS / 2)) - 1;

/// The portable form: the lower window in the low word.
impl Windows for u128 {
    #[inline(always)]
    fn new(lower: u64, upper: u64) -> Self {
        Self::from(lower) | (Self::from(upper) << 64)
    }

    #[inline(always)]
    fn words(self) -> [u64; 2] {
        [self as u64, (self >> 64) as u64]
    }

    #[inline(always)]
    fn raised(self) -> Self {
        let [lower, upper] = self.words();
        Self::new(lower << 1, upper << 1)
    }

    #[inline(always)]
    fn lowered(self) -> Self {
        let [lower, upper] = self.words();
        Self::new(lower >> 1, upper >> 1)
    }
}

/// Whole columns again, each half from its own window.
#[inline(always)]
fn joined<W: Windows>(cells: &Cells<W>) -> [Column; COLUMNS] {
    each_column(|c| {
        let [lower, upper] = cells[c].words().map(Column::from);
        (lower & LOWER_HALF) | ((upper << UPPER_WINDOW) & !LOWER_HALF)
    })
}

/// `from_fn`, written out so that every index is a constant and the tests for an edge fold away.
#[inline(always)]
#[rustfmt::skip]
fn each_column<T>(mut f: impl FnMut(usize) -> T) -> [T; COLUMNS] {
    [f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7), f(8), f(9)]
}

/// Column `c`, or nothing if that is off the board.
#[inline(always)]
fn at<W: Windows>(cells: &Cells<W>, c: usize) -> W {
    cells.get(c).copied().unwrap_or(W::none())
}

/// The filled cells that are joined to the cell above them, and to the cell on their right.
struct Links<W> {
    up: Cells<W>,
    right: Cells<W>,
}

impl<W: Windows> Links<W> {
    #[inline(always)]
    fn of(board: &Board) -> Self {
        let planes = each_column(|c| board.columns[c].map(W::of));
        let any = |[a, b, c, d]: [W; 4]| a | b | c | d;
        let like = |a: [W; 4], b: [W; 4]| any(a) & !any(from_fn(|i| a[i] ^ b[i]));
        Self {
            up: each_column(|c| like(planes[c], planes[c].map(W::lowered))),
            right: each_column(|c| {
                planes
                    .get(c + 1)
                    .map_or(W::none(), |&next| like(planes[c], next))
            }),
        }
    }

    /// The cells of a column that have a link up, down, left and right.
    #[inline(always)]
    fn around(&self, c: usize) -> [W; 4] {
        let left = at(&self.right, c.wrapping_sub(1));
        [self.up[c], self.up[c].raised(), left, self.right[c]]
    }

    /// The cells with two links or more.
    #[inline(always)]
    fn with_two(&self) -> Cells<W> {
        each_column(|c| {
            let [up, down, left, right] = self.around(c);
            (up & down) | (left & right) | ((up | down) & (left | right))
        })
    }

    /// The cells with a link to one of `cells`.
    #[inline(always)]
    fn neighbours_of(&self, cells: &Cells<W>) -> Cells<W> {
        each_column(|c| {
            let [up, down, left, right] = self.around(c);
            (up & cells[c].lowered())
                | (down & cells[c].raised())
                | (left & at(cells, c.wrapping_sub(1)))
                | (right & at(cells, c + 1))
        })
    }

    /// `cells` and their neighbours.
    #[inline(always)]
    fn grow(&self, cells: &Cells<W>) -> Cells<W> {
        let neighbours = self.neighbours_of(cells);
        each_column(|c| cells[c] | neighbours[c])
    }

    /// The same groups, with those of up to 9 cells as trees.
    ///
    /// Their only cycles are 2 by 2 squares and the ring around one cell. Each loses its top left
    /// link, whose ends stay joined by way of links that lie lower or further right.
    #[inline(always)]
    fn without_cycles(&self) -> Self {
        let Self { up, right } = self;
        let right = each_column(|c| right[c] & !(right[c] & up[c] & at(up, c + 1)).raised());
        let two_up = each_column(|c| up[c] & up[c].lowered());
        let right = each_column(|c| {
            let two_right = right[c] & at(&right, c + 1);
            let bottom_and_sides = two_right & two_up[c] & at(&two_up, c + 2);
            right[c] & !(two_right & bottom_and_sides.raised().raised())
        });
        Self { up: *up, right }
    }

    /// The cells in groups of `k` or more, for `k` from 3 to `LARGEST_FOLDED`.
    ///
    /// Let a cell weigh one less than it has links. A tree of n cells then weighs n - 2, all of
    /// it in its core: the cells that are not leaves. Each fold shortens the core's longest path
    /// at both ends, so a group of under `k` cells ends as one cell that holds its whole weight.
    #[inline(always)]
    fn groups_of_at_least(&self, k: u32) -> Cells<W> {
        let trees = self.without_cycles();
        let core = trees.with_two();
        let folds = (k - 3) / 2;
        let mut forest = Forest::of(&trees, &core);
        for _ in 0..folds {
            forest.fold();
        }
        let mut small = forest.roots_lighter_than(k - 2);
        for _ in 0..folds {
            trees.unfold(&mut small);
        }
        trees.grow(&each_column(|c| core[c] & !small[c]))
    }

    /// Spreads `cells` by the moves of `Forest::fold`, backwards.
    #[inline(always)]
    fn unfold(&self, cells: &mut Cells<W>) {
        for c in 1..COLUMNS {
            cells[c] = cells[c] | (self.right[c - 1] & cells[c - 1]);
        }
        for c in (0..COLUMNS).rev() {
            cells[c] = cells[c] | (self.right[c] & at(cells, c + 1));
        }
        for (column, &up) in cells.iter_mut().zip(&self.up) {
            *column = *column | (up & *column).raised();
            *column = *column | (up & column.lowered());
        }
    }
}

/// Weights have three bits, so they tell sizes apart up to this one.
const LARGEST_FOLDED: u32 = 10;

/// What is left of the trees' cores while they are folded.
struct Forest<W> {
    links: Links<W>,
    cells: Cells<W>,
    weights: [Weight<W>; COLUMNS],
}

/// A number for each cell of a column.
#[derive(Clone, Copy)]
struct Weight<W> {
    bits: [W; 3],
    overflow: W,
}

impl<W: Windows> Weight<W> {
    #[inline(always)]
    fn add(&mut self, [x, y, z]: [W; 3]) {
        let [a, b, c] = self.bits;
        let into_twos = a & x;
        let into_fours = (b & y) | ((b ^ y) & into_twos);
        self.overflow = self.overflow | (c & z) | ((c ^ z) & into_fours);
        self.bits = [a ^ x, b ^ y ^ into_twos, c ^ z ^ into_fours];
    }
}

impl<W: Windows> Forest<W> {
    #[inline(always)]
    fn of(trees: &Links<W>, core: &Cells<W>) -> Self {
        let weights = each_column(|c| {
            let [up, down, left, right] = trees.around(c);
            let has_three = (up & down & (left | right)) | (left & right & (up | down));
            Weight {
                bits: [!(up ^ down ^ left ^ right), has_three, W::none()],
                overflow: W::none(),
            }
        });
        let links = Links {
            up: each_column(|c| trees.up[c] & core[c] & core[c].lowered()),
            right: each_column(|c| trees.right[c] & core[c] & at(core, c + 1)),
        };
        Self {
            links,
            cells: *core,
            weights,
        }
    }

    /// Moves every leaf into its neighbour. One direction goes at a time, so that of two leaves
    /// that face each other, one stays.
    #[inline(always)]
    fn fold(&mut self) {
        for c in 0..COLUMNS {
            let [up, down, left, right] = self.links.around(c);
            let (leaves, weight) = self.take(c, up & !(down | left | right));
            self.links.up[c] = up ^ leaves;
            self.weights[c].add(weight.map(W::raised));

            let [up, down, left, right] = self.links.around(c);
            let (leaves, weight) = self.take(c, down & !(up | left | right));
            self.links.up[c] = up ^ leaves.lowered();
            self.weights[c].add(weight.map(W::lowered));
        }
        for c in 0..COLUMNS - 1 {
            let [up, down, left, right] = self.links.around(c);
            let (leaves, weight) = self.take(c, right & !(up | down | left));
            self.links.right[c] = right ^ leaves;
            self.weights[c + 1].add(weight);
        }
        for c in (1..COLUMNS).rev() {
            let [up, down, left, right] = self.links.around(c);
            let (leaves, weight) = self.take(c, left & !(up | down | right));
            self.links.right[c - 1] = left ^ leaves;
            self.weights[c - 1].add(weight);
        }
    }

    /// Removes `leaves`, and gives them with their weights. One that has overflowed stays, and
    /// its link shows that the group is large.
    #[inline(always)]
    fn take(&mut self, c: usize, leaves: W) -> (W, [W; 3]) {
        let leaves = leaves & !self.weights[c].overflow;
        self.cells[c] = self.cells[c] ^ leaves;
        (leaves, self.weights[c].bits.map(|bit| bit & leaves))
    }

    /// The cells that are all that is left of their group, and weigh less than `limit`, at most 8.
    #[inline(always)]
    fn roots_lighter_than(&self, limit: u32) -> Cells<W> {
        let headroom = from_fn(|i| {
            if ((8 - limit) >> i) & 1 == 1 {
                !W::none()
            } else {
                W::none()
            }
        });
        each_column(|c| {
            let [up, down, left, right] = self.links.around(c);
            let mut weight = self.weights[c];
            weight.add(headroom);
            self.cells[c] & !(up | down | left | right | weight.overflow)
        })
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
fn large_groups<W: Windows>(
    links: &Links<W>,
    seeds: &[Column; COLUMNS],
    k: u32,
) -> [Column; COLUMNS] {
    let up: [Band; BANDS] = transpose(&joined(&links.up));
    let right: [Band; BANDS] = transpose(&joined(&links.right));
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
mod x86 {
    use super::{Board, Column, Planes, Windows, play};
    use std::arch::x86_64::*;
    use std::ops::{BitAnd, BitOr, BitXor, Not};

    #[target_feature(enable = "avx2,bmi2,popcnt")]
    pub fn simulate(board: &mut Board) {
        play::<Vector>(board, |planes, gone| fall(planes, gone));
    }

    /// PEXT packs each half of the column, and the upper half lands on the lower.
    #[inline]
    #[target_feature(enable = "avx2,bmi2,popcnt")]
    fn fall(planes: &mut Planes, gone: Column) {
        let (keep_low, keep_high) = (!gone as u64, (!gone >> 64) as u64);
        for plane in planes {
            let low = Column::from(_pext_u64(*plane as u64, keep_low));
            let high = Column::from(_pext_u64((*plane >> 64) as u64, keep_high));
            *plane = low | (high << keep_low.count_ones());
        }
    }

    /// Left to itself, the compiler keeps most of this work in ordinary registers.
    #[derive(Clone, Copy)]
    struct Vector(__m128i);

    macro_rules! sse2 {
        ($intrinsic:ident($($argument:expr),*)) => {
            // SAFETY: every x86-64 processor has SSE2, and these intrinsics touch no memory.
            unsafe { $intrinsic($($argument),*) }
        };
    }

    macro_rules! operator {
        ($operator:ident, $method:ident, $intrinsic:ident) => {
            impl $operator for Vector {
                type Output = Self;

                #[inline(always)]
                fn $method(self, other: Self) -> Self {
                    Self(sse2!($intrinsic(self.0, other.0)))
                }
            }
        };
    }

    operator!(BitAnd, bitand, _mm_and_si128);
    operator!(BitOr, bitor, _mm_or_si128);
    operator!(BitXor, bitxor, _mm_xor_si128);

    impl Not for Vector {
        type Output = Self;

        #[inline(always)]
        fn not(self) -> Self {
            self ^ Self::new(!0, !0)
        }
    }

    impl Windows for Vector {
        #[inline(always)]
        fn new(lower: u64, upper: u64) -> Self {
            Self(sse2!(_mm_set_epi64x(upper as i64, lower as i64)))
        }

        #[inline(always)]
        fn words(self) -> [u64; 2] {
            let upper = sse2!(_mm_unpackhi_epi64(self.0, self.0));
            [self.0, upper].map(|vector| sse2!(_mm_cvtsi128_si64(vector)) as u64)
        }

        #[inline(always)]
        fn raised(self) -> Self {
            Self(sse2!(_mm_slli_epi64(self.0, 1)))
        }

        #[inline(always)]
        fn lowered(self) -> Self {
            Self(sse2!(_mm_srli_epi64(self.0, 1)))
        }
    }
}

fn main() -> io::Result<()> {
    let mut board = parse(&io::read_to_string(io::stdin())?);
    simulate(&mut board);
    print!("{}", render(&board));
    Ok(())
}
