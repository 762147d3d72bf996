//! Grids: a few colours or one, sparse or full, as noise, blobs, stripes or a snake.

use super::super::random::Random;
use super::super::tree::Table;
use super::super::value::Cells;
use super::plan::{Extreme, Plan, Strategy};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Picture {
    Noise,
    /// A cell mostly copies a neighbour.
    Blobs,
    /// Small groups, side by side.
    Clumps,
    Stripes,
    Chequers,
    /// One long corridor.
    Snake,
    Rings,
}

/// Symbols for a grid, or indices into a palette of `symbols` values for a matrix.
pub fn paint(
    table: &Table,
    [rows, columns]: [usize; 2],
    symbols: usize,
    plan: Plan,
    extreme: Option<Extreme>,
    random: &mut Random,
) -> Cells {
    let mut cells = Cells {
        rows,
        columns,
        atoms: vec![0; rows * columns],
    };
    if cells.atoms.is_empty() {
        return cells;
    }
    // A grid that falls is painted full, and then has its columns cut down.
    let first = usize::from(table.falls && symbols > 1);
    let mut colours: Vec<i128> = (first as i128..symbols as i128).collect();
    let is_uniform = plan.strategy == Strategy::Uniform;
    match extreme {
        _ if is_uniform => cells.atoms.fill_with(|| random.below(symbols) as i128),
        Some(Extreme::Highest) => cells.atoms.fill(symbols as i128 - 1),
        Some(Extreme::Lowest) => {}
        Some(Extreme::Scattered) => draw(&mut cells, Picture::Noise, &colours, random),
        Some(Extreme::Deep) => draw(&mut cells, Picture::Snake, &colours, random),
        Some(Extreme::Rising) => draw(&mut cells, Picture::Blobs, &colours, random),
        Some(Extreme::Falling) => draw(&mut cells, Picture::Chequers, &colours, random),
        None => {
            use Picture::*;
            random.shuffle(&mut colours);
            colours.truncate(random.weighted(&[(1, 2), (2, 8), (3, 5), (4, 2), (symbols, 4)]));
            let picture = random.weighted(&[
                (Noise, 7),
                (Blobs, 5),
                (Clumps, 5),
                (Stripes, 1),
                (Chequers, 1),
                (Snake, 1),
                (Rings, 1),
            ]);
            if picture == Noise && random.one_in(2) {
                // Mostly one colour: open ground with a few walls, or the reverse.
                let common = if !table.falls && random.one_in(2) {
                    0
                } else {
                    colours[0]
                };
                colours.extend(std::iter::repeat_n(
                    common,
                    colours.len() * random.pick(&[1, 3, 12]),
                ));
            }
            draw(&mut cells, picture, &colours, random);
            if random.one_in(5) {
                let at = random.below(cells.atoms.len());
                cells.atoms[at] = random.below(symbols) as i128;
            }
            if table.falls {
                cut_columns(&mut cells, plan, random);
            }
        }
    }
    let area = cells.atoms.len();
    for (index, &symbol) in table.once.iter().enumerate() {
        let anywhere = random.below(area);
        let corner = [0, area - 1, columns - 1, area - columns][index % 4];
        let is_cornered = !is_uniform && (extreme.is_some() || random.one_in(4));
        cells.atoms[if is_cornered { corner } else { anywhere }] = symbol;
    }
    cells
}

fn draw(cells: &mut Cells, picture: Picture, colours: &[i128], random: &mut Random) {
    let (rows, columns) = (cells.rows, cells.columns);
    let colour = |index: usize| colours[index % colours.len()];
    let (is_turned, thickness) = (random.one_in(2), random.pick(&[1, 1, 2, 3]));
    let cohesion = random.pick(&[2, 4, 10]);
    if picture == Picture::Clumps {
        return clumps(cells, colours, random);
    }
    for at in 0..rows * columns {
        let (row, column) = (at / columns, at % columns);
        let (along, across, breadth) = if is_turned {
            (column, row, rows)
        } else {
            (row, column, columns)
        };
        cells.atoms[at] = match picture {
            Picture::Blobs if at > 0 && !random.one_in(cohesion) => {
                cells.atoms[if column == 0 || (row > 0 && random.one_in(2)) {
                    at - columns
                } else {
                    at - 1
                }]
            }
            Picture::Noise | Picture::Blobs | Picture::Clumps => random.pick(colours),
            Picture::Stripes => colour(along / thickness),
            Picture::Chequers => colour(row / thickness + column / thickness),
            Picture::Snake => colour(usize::from(
                along % 2 == 1 && across != [breadth - 1, 0][along / 2 % 2],
            )),
            Picture::Rings => colour(
                row.min(column)
                    .min(rows - 1 - row)
                    .min(columns - 1 - column)
                    / thickness,
            ),
        };
    }
}

/// Grows a group of about the same size from each unpainted cell, from the bottom up.
fn clumps(cells: &mut Cells, colours: &[i128], random: &mut Random) {
    let (columns, area) = (cells.columns, cells.atoms.len());
    let size = 2 + random.below(5);
    let mut is_painted = vec![false; area];
    for (turn, start) in (0..area).rev().enumerate() {
        let colour = if random.one_in(2) {
            colours[turn % colours.len()]
        } else {
            random.pick(colours)
        };
        let mut edge = vec![start];
        let mut left = size + random.below(2);
        while left > 0 && !edge.is_empty() {
            let at = edge.swap_remove(random.below(edge.len()));
            if !std::mem::replace(&mut is_painted[at], true) {
                (cells.atoms[at], left) = (colour, left - 1);
                edge.extend(at.checked_sub(columns));
                edge.extend((at % columns > 0).then(|| at - 1));
                edge.extend((at % columns + 1 < columns).then_some(at + 1));
            }
        }
    }
}

/// Empties the top of each column. A grid of fixed size thus starts tiny and grows too.
fn cut_columns(cells: &mut Cells, plan: Plan, random: &mut Random) {
    let (rows, columns) = (cells.rows, cells.columns);
    let width = if random.one_in(2) {
        columns
    } else {
        1 + random.below(columns)
    };
    let anywhere = random.below(columns - width + 1);
    let left = random.pick(&[0, columns - width, anywhere]);
    let most_cells = plan.scale().min(1 << 30) as usize * 4;
    let tallest = if plan.is_top() || !random.one_in(4) {
        most_cells.div_ceil(width).min(rows)
    } else {
        1 + random.below(rows)
    };
    let shortest = random.pick(&[0, tallest / 2, tallest - 1, tallest]);
    for column in 0..columns {
        let is_used = (left..left + width).contains(&column);
        let height = if is_used {
            shortest + random.below(tallest - shortest + 1)
        } else {
            0
        };
        (0..rows - height).for_each(|row| cells.atoms[row * columns + column] = 0);
    }
}
