//! The bitboard solutions against BFS: the simulation alone, on full random boards that are already
//! parsed. docs/internals/performance.md has the method. `-- portable` times the fallback paths.

#![allow(dead_code, reason = "nothing here calls a solution's `main`")]

#[path = "../solutions/mooyo-mooyo/bfs.rs"]
mod mooyo_bfs;
#[allow(unsafe_code, reason = "it picks an instruction set at run time")]
#[path = "../solutions/mooyo-mooyo/bitboard.rs"]
mod mooyo_bitboard;
#[path = "../solutions/puyo-puyo/bfs.rs"]
mod puyo_bfs;
#[allow(unsafe_code, reason = "it picks an instruction set at run time")]
#[path = "../solutions/puyo-puyo/bitboard.rs"]
mod puyo_bitboard;

use std::hint::black_box;
use std::ops::RangeInclusive;
use std::time::Instant;

use rand_pcg::Pcg64;
use rand_pcg::rand_core::Rng;

const ROUNDS: usize = 15;
/// Boards of one kind are timed in this many batches. A long one would seldom run undisturbed on a
/// busy machine, which would count against the slower strategy.
const BATCHES: usize = 20;
const PUYO_BATCH: usize = 100;
const PUYO_COLOURS: RangeInclusive<usize> = 2..=5;
const MOOYO_BATCH: usize = 5;
const MOOYO_COLOURS: RangeInclusive<usize> = 2..=9;
const MOOYO_KS: RangeInclusive<usize> = 2..=10;

/// One solution's three steps. Only `simulate` is timed.
struct Strategy<Board, Score> {
    parse: fn(&str) -> Board,
    simulate: fn(&mut Board) -> Score,
    print: fn(&Board, &Score) -> String,
}

impl<Board, Score> Strategy<Board, Score> {
    /// Nanoseconds a board, and what it would print for each.
    fn time(&self, inputs: &[String]) -> (f64, Vec<String>) {
        let mut boards: Vec<Board> = inputs.iter().map(|input| (self.parse)(input)).collect();
        let mut scores = Vec::with_capacity(boards.len());
        let simulate = black_box(self.simulate);
        let started = Instant::now();
        scores.extend(boards.iter_mut().map(simulate));
        let each = started.elapsed().as_nanos() as f64 / inputs.len() as f64;
        let finished = boards.iter().zip(&scores);
        let outputs = finished.map(|(board, score)| (self.print)(board, score));
        (each, outputs.collect())
    }
}

/// Boards of one kind, and each strategy's best time on them.
struct Batch {
    colours: usize,
    k: usize,
    inputs: Vec<String>,
    bfs_ns: f64,
    bitboard_ns: f64,
}

impl Batch {
    fn new(colours: usize, k: usize, boards: usize, input: impl FnMut() -> String) -> Self {
        Self {
            colours,
            k,
            inputs: std::iter::repeat_with(input).take(boards).collect(),
            bfs_ns: f64::INFINITY,
            bitboard_ns: f64::INFINITY,
        }
    }
}

fn main() {
    let is_portable = std::env::args().any(|word| word == "portable");
    let mut random = Pcg64::new(1, 1);
    puyo(&mut random, is_portable);
    println!();
    mooyo(&mut random, is_portable);
}

fn puyo(random: &mut Pcg64, is_portable: bool) {
    let batch = |colours| {
        let input = || full_grid(random, 12, 6, &b"RGBPY"[..colours]);
        Batch::new(colours, 4, PUYO_BATCH, input)
    };
    let mut batches: Vec<Batch> = repeated(PUYO_COLOURS).map(batch).collect();
    let bfs = Strategy {
        parse: puyo_bfs::parse,
        simulate: puyo_bfs::simulate,
        print: |_, rounds| rounds.to_string(),
    };
    let bitboard = Strategy {
        parse: puyo_bitboard::parse,
        simulate: match is_portable {
            true => puyo_bitboard::simulate_portable,
            false => puyo_bitboard::simulate,
        },
        print: |_, rounds| rounds.to_string(),
    };
    race(&mut batches, &bfs, &bitboard);
    report("puyo-puyo", &batches, PUYO_COLOURS, 4..=4);
}

fn mooyo(random: &mut Pcg64, is_portable: bool) {
    let kinds = MOOYO_COLOURS.flat_map(|colours| MOOYO_KS.map(move |k| (colours, k)));
    let batch = |(colours, k)| {
        let palette = &b"123456789"[..colours];
        let input = || format!("100 {k}\n{}", full_grid(random, 100, 10, palette));
        Batch::new(colours, k, MOOYO_BATCH, input)
    };
    let mut batches: Vec<Batch> = repeated(kinds).map(batch).collect();
    let bfs = Strategy {
        parse: mooyo_bfs::parse,
        simulate: mooyo_bfs::simulate,
        print: |board, ()| mooyo_bfs::render(board),
    };
    let bitboard = Strategy {
        parse: mooyo_bitboard::parse,
        simulate: match is_portable {
            true => mooyo_bitboard::simulate_portable,
            false => mooyo_bitboard::simulate,
        },
        print: |board, ()| mooyo_bitboard::render(board),
    };
    race(&mut batches, &bfs, &bitboard);
    report("mooyo-mooyo", &batches, MOOYO_COLOURS, MOOYO_KS);
}

fn repeated<T: Clone>(kinds: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
    kinds.flat_map(|kind| std::iter::repeat_n(kind, BATCHES))
}

fn full_grid(random: &mut Pcg64, rows: usize, columns: usize, palette: &[u8]) -> String {
    let mut grid = String::new();
    for _ in 0..rows {
        let mut cell = || char::from(palette[random.next_u32() as usize % palette.len()]);
        grid.extend((0..columns).map(|_| cell()));
        grid.push('\n');
    }
    grid
}

/// Noise only adds time, so the best of many short rounds is kept. Every other batch runs between
/// two rounds of one, which keeps the branch predictor from learning its boards.
fn race<A, B, Score>(
    batches: &mut [Batch],
    bfs: &Strategy<A, Score>,
    bitboard: &Strategy<B, Score>,
) {
    for _ in 0..ROUNDS {
        for batch in &mut *batches {
            let (bfs_ns, expected) = bfs.time(&batch.inputs);
            let (bitboard_ns, outputs) = bitboard.time(&batch.inputs);
            for ((input, output), expected) in batch.inputs.iter().zip(outputs).zip(expected) {
                assert_eq!(output, expected, "bitboard differs from bfs on:\n{input}");
            }
            batch.bfs_ns = batch.bfs_ns.min(bfs_ns);
            batch.bitboard_ns = batch.bitboard_ns.min(bitboard_ns);
        }
    }
}

/// The mean time of a board for BFS and for the bitboard, over the batches that are `chosen`.
fn mean_ns(batches: &[Batch], chosen: impl Fn(&Batch) -> bool) -> (f64, f64) {
    let chosen: Vec<&Batch> = batches.iter().filter(|batch| chosen(batch)).collect();
    let mean = |ns: fn(&&Batch) -> f64| chosen.iter().map(ns).sum::<f64>() / chosen.len() as f64;
    (mean(|batch| batch.bfs_ns), mean(|batch| batch.bitboard_ns))
}

fn report(
    problem: &str,
    batches: &[Batch],
    colour_counts: RangeInclusive<usize>,
    ks: RangeInclusive<usize>,
) {
    let (bfs, bitboard) = mean_ns(batches, |_| true);
    println!("{problem} bitboard/bfs: {:.1}x", bfs / bitboard);

    // `None` is the row or column that takes them all together.
    let columns: Vec<Option<usize>> = ks.map(Some).chain([None]).collect();
    let label = |number: Option<usize>| number.map_or("all".to_owned(), |n| n.to_string());
    print!("  colours");
    for &k in &columns {
        print!("{:>8}", format!("K={}", label(k)));
    }
    println!("    bfs ns  bitboard ns");
    for colours in colour_counts.map(Some).chain([None]) {
        let is_in_row = |batch: &Batch| colours.is_none_or(|colours| colours == batch.colours);
        print!("{:>9}", label(colours));
        for k in &columns {
            let is_in_cell = |batch: &Batch| is_in_row(batch) && k.is_none_or(|k| k == batch.k);
            let (bfs, bitboard) = mean_ns(batches, is_in_cell);
            print!("{:>7.1}x", bfs / bitboard);
        }
        let (bfs, bitboard) = mean_ns(batches, is_in_row);
        println!("{bfs:>10.0}{bitboard:>13.0}");
    }
}
