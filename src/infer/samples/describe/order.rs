//! Ties a number to those before it that the samples never let it pass.

use super::Writer;
use super::bounds;
use super::column::{Column, Rows};
use crate::infer::draft::{End, Item, Range, formula};
use crate::infer::samples::shape::{Values, Var, Visit};

/// The lengths of the rows of an earlier `repeat`, for queries that point into those rows.
pub struct RowLengths {
    name: String,
    /// What counts the rows.
    count: Var,
    /// For each occurrence: the values before it, and the length of each row.
    tables: Vec<(Values, Vec<i128>)>,
}

impl Writer {
    /// Orders the integer that was just declared against another of its line, which starts at `first`.
    pub(super) fn tie_by_order(&self, column: &Column, first: Var, range: &mut Range) {
        let own = self.scope.len() - 1;
        let is_free = [&range.low, &range.high].map(|end| formula::integer(&end.value).is_some());
        if !self.is_bold || own == first || is_free != [true; 2] || column.visits.len() < 2 {
            return;
        }
        let (previous, width) = (own - 1, column.visits[0].tokens.len());
        let leads = |other: Var| {
            (column.visits.iter())
                .all(|it| it.values[other..].iter().all(|x| *x <= it.values[other]))
        };
        // Each number of a long line is in some order with its neighbour, so those need more evidence.
        let is_few = column.visits.len() <= 3 && self.depth == 0;
        let is_last = own + 1 == column.visits[0].values.len();
        let rises = (column.visits.iter()).all(|it| it.values[first..].is_sorted());
        let candidates = match (width, is_few) {
            (2, true) => vec![(previous, End::High, 1), (previous, End::Low, 1)],
            (2, false) => vec![(previous, End::High, 4)],
            (_, true) if leads(first) => vec![(first, End::High, 2)],
            (4.., true) if is_last || rises => vec![(previous, End::Low, 2)],
            _ => vec![(previous, End::Low, 6)],
        };
        for (other, end, enough) in candidates {
            let sign = if end == End::High { -1 } else { 1 };
            let differences = column.differences(other);
            if differences >= enough && column.always(other, |own, it| (own - it) * sign >= 0) {
                let is_strict = differences == column.visits.len() && differences >= 3;
                let chance = 0.6 / (1.0 + differences as f32 / 8.0);
                return bounds::order(range, end, self.name(other), is_strict, chance);
            }
        }
    }

    /// Remembers rows that each start with their own length. The loop's index is `index`.
    pub(super) fn note_row_lengths(&mut self, repeat: &Item, count: Var, index: Var, rows: &Rows) {
        if let [length, _] = &repeat.inner[0][0][..]
            && length.is_size
        {
            let tables = rows.groups.iter().map(|group| {
                let lengths = group.iter().filter_map(|row| row.values[index + 1]);
                (group[0].values[..index].to_vec(), lengths.collect())
            });
            self.row_lengths = Some(RowLengths {
                name: length.name.clone(),
                count,
                tables: tables.collect(),
            });
        }
    }

    /// After the number of a row, a number that never passes that row's length is a place in it.
    pub(super) fn tie_to_row(&self, column: &Column, first: Var) -> Option<Range> {
        let rows = self.row_lengths.as_ref()?;
        let row = (self.scope.len() - 1)
            .checked_sub(1)
            .filter(|&row| row >= first)?;
        let values = column.integers();
        let base = values.iter().min().copied()?.min(1);
        let fits = |(value, visit): (&i128, &&Visit)| {
            let at = visit.values[row].and_then(|at| usize::try_from(at - 1).ok());
            let tables = rows
                .tables
                .iter()
                .filter(|it| visit.values.starts_with(&it.0));
            (tables.filter_map(|(_, lengths)| lengths.get(at?)))
                .any(|length| value - base < *length)
        };
        let is_place = self.scope[row].indexes.contains(&rows.count)
            && self.scope.iter().all(|var| var.name != rows.name)
            && base >= 0
            && values.len() >= 2
            && values.iter().zip(&column.visits).all(fits);
        is_place.then(|| {
            let length = formula::name(&format!("{}[{}]", rows.name, self.scope[row].name));
            let mut range = bounds::integers(&values);
            bounds::tie(
                &mut range,
                End::High,
                formula::offset(length, base - 1),
                0.1,
            );
            range
        })
    }
}
