//! The shipped Rust solutions agree with each other and with the shipped answers, and every shipped
//! input is legal. Including the solutions as modules also puts them under rustfmt and clippy.

#![allow(dead_code, reason = "no test calls a solution's `main`")]

#[path = "../solutions/mooyo-mooyo/bfs.rs"]
mod mooyo_bfs;
#[allow(unsafe_code, reason = "it picks an instruction set at run time")]
#[path = "../solutions/mooyo-mooyo/bitboard.rs"]
mod mooyo_bitboard;
#[path = "../solutions/mooyo-mooyo/dfs.rs"]
mod mooyo_dfs;
#[path = "../solutions/puyo-puyo/bfs.rs"]
mod puyo_bfs;
#[allow(unsafe_code, reason = "it picks an instruction set at run time")]
#[path = "../solutions/puyo-puyo/bitboard.rs"]
mod puyo_bitboard;
#[path = "../solutions/puyo-puyo/dfs.rs"]
mod puyo_dfs;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

/// What each strategy prints for one input, by name.
type Outputs = Vec<(&'static str, String)>;

struct Problem {
    name: &'static str,
    outputs: fn(&str) -> Outputs,
    validate: fn(&str) -> Result<(), &'static str>,
    generate: fn(&mut Random) -> String,
}

const MOOYO: Problem = Problem {
    name: "mooyo-mooyo",
    outputs: mooyo_outputs,
    validate: validate_mooyo,
    generate: generate_mooyo,
};

const PUYO: Problem = Problem {
    name: "puyo-puyo",
    outputs: puyo_outputs,
    validate: validate_puyo,
    generate: generate_puyo,
};

/// The empty cell, then the colours.
const MOOYO_SYMBOLS: &[u8] = b"0123456789";
const PUYO_SYMBOLS: &[u8] = b".RGBPY";

#[test]
fn mooyo_strategies_agree_on_random_boards() {
    assert_agreement(&MOOYO, 1000);
}

/// The bitboard measures groups by their shape, and random boards seldom hold a ring or a long line.
#[test]
fn mooyo_strategies_agree_on_every_shape_of_up_to_nine_cells() {
    let mut shapes = BTreeSet::from([vec![(0, 0)]]);
    for size in 2..=9 {
        shapes = shapes.iter().flat_map(with_one_more_cell).collect();
        for grid in grids_holding(&shapes) {
            for k in [size, size + 1] {
                assert_agreement_on(&MOOYO, &format!("100 {k}\n{grid}"));
            }
        }
    }
    assert_eq!(shapes.len(), 9910, "the number of fixed nonominoes");
}

/// The bitboard looks at a column through two windows, which must hide no part of a group.
#[test]
fn mooyo_strategies_agree_on_a_tall_group_at_every_height() {
    for (length, k) in [(9, 9), (9, 10), (10, 10), (30, 30), (30, 31)] {
        for top in 0..=100 - length {
            let mut grid = checkerboard();
            (top..top + length).for_each(|row| grid[row][top % 10] = b'1');
            assert_agreement_on(&MOOYO, &format!("100 {k}\n{}", text_of(grid)));
        }
    }
}

#[test]
fn puyo_strategies_agree_on_random_boards() {
    assert_agreement(&PUYO, 5000);
}

#[test]
fn every_strategy_gives_the_shipped_answers() {
    for problem in [MOOYO, PUYO] {
        for path in shipped_inputs(&problem) {
            let expected = read(&path.with_extension("out"));
            for (strategy, output) in (problem.outputs)(&read(&path)) {
                assert_eq!(output, expected, "{strategy} on {}", path.display());
            }
        }
    }
}

#[test]
fn every_shipped_input_is_legal() {
    for problem in [MOOYO, PUYO] {
        for path in shipped_inputs(&problem) {
            let verdict = (problem.validate)(&read(&path));
            assert_eq!(verdict, Ok(()), "{}", path.display());
        }
    }
}

#[test]
fn illegal_inputs_are_refused() {
    for (input, reason) in [
        ("0 1\n", "N out of range"),
        ("1 11\n0000000000\n", "K out of range"),
        ("2 1\n0000000000\n", "wrong number of rows"),
        ("1 1\n000000000\n", "wrong row length"),
        ("1 1\n00000R0000\n", "unknown symbol"),
        ("2 1\n0000000001\n1111111110\n", "a cell floats"),
    ] {
        assert_eq!(validate_mooyo(input), Err(reason), "{input}");
    }
    let floating = format!("R.....\n{}", "......\n".repeat(11));
    assert_eq!(validate_puyo(&floating), Err("a cell floats"));
}

/// Otherwise the accelerated paths could drop out of the other tests unnoticed.
#[test]
fn accelerated_paths_run_exactly_where_the_processor_allows() {
    #[cfg(target_arch = "x86_64")]
    let (bmi2, avx2) = (
        is_x86_feature_detected!("bmi2") && is_x86_feature_detected!("popcnt"),
        is_x86_feature_detected!("avx2"),
    );
    #[cfg(not(target_arch = "x86_64"))]
    let (bmi2, avx2) = (false, false);
    for (problem, supported) in [(MOOYO, bmi2 && avx2), (PUYO, bmi2)] {
        let outputs = (problem.outputs)(&(problem.generate)(&mut Random(0)));
        let ran = outputs.iter().any(|(name, _)| *name == ACCELERATED);
        assert_eq!(ran, supported, "{}", problem.name);
    }
}

fn assert_agreement(problem: &Problem, boards: u64) {
    for seed in 0..boards {
        let input = (problem.generate)(&mut Random(seed));
        assert_agreement_on(problem, &input);
    }
}

fn assert_agreement_on(problem: &Problem, input: &str) {
    assert_eq!((problem.validate)(input), Ok(()), "\n{input}");
    let outputs = (problem.outputs)(input);
    let (reference, expected) = &outputs[0];
    for (strategy, output) in &outputs[1..] {
        assert_eq!(
            output, expected,
            "{strategy} differs from {reference} on:\n{input}"
        );
    }
}

const ACCELERATED: &str = "accelerated bitboard";

fn mooyo_outputs(input: &str) -> Outputs {
    macro_rules! output {
        ($solution:ident :: $simulate:ident) => {{
            let mut board = $solution::parse(input);
            $solution::$simulate(&mut board);
            $solution::render(&board)
        }};
    }
    let mut outputs = vec![
        ("bfs", output!(mooyo_bfs::simulate)),
        ("dfs", output!(mooyo_dfs::simulate)),
        ("bitboard", output!(mooyo_bitboard::simulate)),
        (
            "portable bitboard",
            output!(mooyo_bitboard::simulate_portable),
        ),
    ];
    let mut board = mooyo_bitboard::parse(input);
    if mooyo_bitboard::simulate_accelerated(&mut board) {
        outputs.push((ACCELERATED, mooyo_bitboard::render(&board)));
    }
    outputs
}

fn puyo_outputs(input: &str) -> Outputs {
    use puyo_bitboard::{parse, simulate, simulate_accelerated, simulate_portable};
    let mut rounds = vec![
        ("bfs", puyo_bfs::simulate(&mut puyo_bfs::parse(input))),
        ("dfs", puyo_dfs::simulate(&mut puyo_dfs::parse(input))),
        ("bitboard", simulate(&mut parse(input))),
        ("portable bitboard", simulate_portable(&mut parse(input))),
    ];
    rounds.extend(simulate_accelerated(&mut parse(input)).map(|n| (ACCELERATED, n)));
    let print = |(name, n)| (name, format!("{n}\n"));
    rounds.into_iter().map(print).collect()
}

/// Only the top of the folder: what `crosscheck stress` saves under `found/` is not shipped.
fn shipped_inputs(problem: &Problem) -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("cases");
    let inputs: Vec<_> = fs::read_dir(folder.join(problem.name))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "in"))
        .collect();
    assert!(!inputs.is_empty(), "{} has no cases", problem.name);
    inputs
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

fn validate_mooyo(input: &str) -> Result<(), &'static str> {
    let (header, grid) = input.split_once('\n').ok_or("no header")?;
    let (n, k) = header.split_once(' ').ok_or("no K")?;
    let n: usize = n.parse().map_err(|_| "N is not a number")?;
    let k: usize = k.parse().map_err(|_| "K is not a number")?;
    require((1..=100).contains(&n), "N out of range")?;
    require((1..=10 * n).contains(&k), "K out of range")?;
    validate_grid(grid, n, 10, MOOYO_SYMBOLS)
}

fn validate_puyo(input: &str) -> Result<(), &'static str> {
    validate_grid(input, 12, 6, PUYO_SYMBOLS)
}

fn validate_grid(
    grid: &str,
    rows: usize,
    columns: usize,
    symbols: &[u8],
) -> Result<(), &'static str> {
    let grid = grid.strip_suffix('\n').ok_or("no final newline")?;
    let lines: Vec<_> = grid.split('\n').map(str::as_bytes).collect();
    require(lines.len() == rows, "wrong number of rows")?;
    for line in &lines {
        require(line.len() == columns, "wrong row length")?;
        require(line.iter().all(|c| symbols.contains(c)), "unknown symbol")?;
    }
    let empty = symbols[0];
    for pair in lines.windows(2) {
        for (&upper, &lower) in pair[0].iter().zip(pair[1]) {
            require(upper == empty || lower != empty, "a cell floats")?;
        }
    }
    Ok(())
}

fn require(holds: bool, complaint: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(complaint) }
}

fn generate_mooyo(random: &mut Random) -> String {
    let any = random.between(1, 100);
    let few = random.between(1, 14);
    let word_edge = random.between(63, 65);
    let n = random.pick(&[any, few, word_edge, 100]);
    let largest_k = random.pick(&[4, 10, 10, 50, 1000]).min(10 * n);
    let k = random.between(1, largest_k);
    format!("{n} {k}\n{}", generate_grid(random, n, 10, MOOYO_SYMBOLS))
}

fn generate_puyo(random: &mut Random) -> String {
    generate_grid(random, 12, 6, PUYO_SYMBOLS)
}

/// A settled board: full, ragged or low; as noise, or clumped into streaks and blobs.
fn generate_grid(random: &mut Random, rows: usize, columns: usize, symbols: &[u8]) -> String {
    let palette: Vec<_> = (0..random.between(1, 12))
        .map(|_| random.pick(&symbols[1..]))
        .collect();
    let (lowest, highest) =
        random.pick(&[(rows, rows), (rows / 2, rows), (0, rows), (0, rows / 3)]);
    let percent_like_below = random.pick(&[0, 0, 30, 80]);
    let percent_like_left = random.pick(&[0, 0, 30, 80]);

    let empty = symbols[0];
    let mut grid = vec![vec![empty; columns]; rows];
    for column in 0..columns {
        for row in 0..random.between(lowest, highest) {
            let like_left = column > 0 && random.chance(percent_like_left);
            grid[row][column] = if row > 0 && random.chance(percent_like_below) {
                grid[row - 1][column]
            } else if like_left && grid[row][column - 1] != empty {
                grid[row][column - 1]
            } else {
                random.pick(&palette)
            };
        }
    }
    grid.reverse();
    text_of(grid)
}

fn text_of(grid: Vec<Vec<u8>>) -> String {
    let line = |row| String::from_utf8(row).unwrap() + "\n";
    grid.into_iter().map(line).collect()
}

/// A full Mooyo Mooyo board with no two like neighbours, and no `1`.
fn checkerboard() -> Vec<Vec<u8>> {
    let row = |row: usize| (0..10).map(|column| b"23"[(row + column) % 2]).collect();
    (0..100).map(row).collect()
}

/// Rows and columns, sorted, and touching row 0 and column 0.
type Shape = Vec<(usize, usize)>;

fn with_one_more_cell(shape: &Shape) -> Vec<Shape> {
    let moved: Shape = shape.iter().map(|&(r, c)| (r + 1, c + 1)).collect();
    let beside = |&(r, c): &(usize, usize)| [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)];
    let with = |(row, column): (usize, usize)| {
        let cells = moved.iter().copied().chain([(row, column)]);
        let mut grown: Shape = cells
            .map(|(r, c)| (r - row.min(1), c - column.min(1)))
            .collect();
        grown.sort_unstable();
        grown
    };
    let free = moved
        .iter()
        .flat_map(beside)
        .filter(|cell| !moved.contains(cell));
    free.map(with).collect()
}

/// Checkerboards with the shapes drawn one under another, at either side.
fn grids_holding(shapes: &BTreeSet<Shape>) -> Vec<String> {
    let mut grids = Vec::new();
    let (mut grid, mut top) = (checkerboard(), 0);
    for (index, shape) in shapes.iter().enumerate() {
        let height = shape[shape.len() - 1].0 + 1;
        if top + height > grid.len() {
            grids.push(text_of(std::mem::replace(&mut grid, checkerboard())));
            top = 0;
        }
        let width = shape.iter().map(|&(_, column)| column + 1).max().unwrap();
        let (left, colour) = [(0, b'1'), (10 - width, b'8')][index % 2];
        for &(row, column) in shape {
            grid[top + row][left + column] = colour;
        }
        top += height;
    }
    grids.push(text_of(grid));
    grids
}

/// SplitMix64.
struct Random(u64);

impl Random {
    /// Both ends included.
    fn between(&mut self, low: usize, high: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        low + ((z ^ (z >> 31)) % (high - low + 1) as u64) as usize
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.between(0, choices.len() - 1)]
    }

    fn chance(&mut self, percent: usize) -> bool {
        self.between(1, 100) <= percent
    }
}
