//! Describes a `repeat`: as one item such as a grid or a matrix, as queries, or just as a block.

use super::Writer;
use super::column::{Class, Column, Rows};
use super::guess::{self, ends};
use super::{bounds, pattern, promises};
use crate::infer::draft::{End, Fact, GuessKind, Item, Kind, Origin, Promise, Range, Spelling};
use crate::infer::samples::shape::{Field, Length, Met, Shape, Var, Visit};

impl Writer {
    /// `is_all` says that it is the whole input.
    pub(super) fn repeat(&mut self, shape: &Shape, met: &Met, is_all: bool) -> Option<()> {
        let Shape::Repeat {
            count,
            sentinel,
            body,
            is_open,
        } = shape
        else {
            return None;
        };
        self.bits += 3.0;
        let seen = ends(met.rounds.iter().copied());
        // What never comes twice, and has no count or sentinel, is not a loop but a leftover.
        if *count == Length::Free && sentinel.is_none() && !is_open && seen.1 < 2 {
            return None;
        }
        let rounds = match count {
            Length::Free => self.free_rounds(seen, sentinel.is_some(), is_all),
            count => Range::exactly(self.length(*count, &met.visits)),
        };
        let mut notes = Vec::new();
        if *count == Length::Free && sentinel.is_none() {
            notes.push("up to the end of the input".to_owned());
        }
        if let Length::Fixed(rows) = *count {
            notes.push(format!("always {rows} lines"));
            // One sample that is a table of numbers, and no square, more likely ends where it likes.
            if is_all && self.samples == 1 && is_oblong_table(met, rows) {
                self.bits += 8.0;
            }
        }
        // One line more than a count is mostly a line of another kind.
        if matches!(
            count,
            Length::Linear {
                times: 1,
                plus: 1,
                ..
            }
        ) {
            self.bits += 7.0;
        }
        // A first number that could count lines most likely does.
        if is_all
            && count.vars().is_empty()
            && sentinel.is_none()
            && could_start_with_count(met, seen.1)
        {
            self.bits += 7.0;
        }

        let outer = (self.scope.len(), self.labels.len(), self.enclosing.len());
        let index = self.declare("i j", true);
        if let ([Shape::Line(fields)], false) = (&body[..], is_open)
            && sentinel.is_none()
            && let Some(mut item) = self.whole_lines(
                *count,
                &rounds,
                fields,
                &Rows::new(&met.inner[0].visits, outer.0),
            )
        {
            self.scope.truncate(outer.0);
            item.notes.extend(notes);
            self.write(vec![item]);
            return Some(());
        }
        self.has_one_round |= is_open;
        let is_named = self.role(outer.0).is_size;
        let mut repeat = Item::new(Kind::Repeat, if is_named { &index } else { "" });
        (repeat.counts, repeat.notes) = (vec![rounds], notes);
        self.enclosing.extend(count.vars().first());
        repeat.inner = vec![self.nested(|writer| writer.block(body, &met.inner))?];
        if let Length::Linear {
            var,
            times: 1,
            plus: 0,
        } = *count
        {
            self.note_what_is_counted(var, outer.0, body);
        }
        if let ([Shape::Line(fields)], true) = (&body[..], self.is_bold) {
            let rows = Rows::new(&met.inner[0].visits, outer.0);
            let counted = count.vars().first().copied();
            let is_queries = counted.is_some_and(|var| self.role(var).counts_queries);
            match (&fields[..], counted) {
                ([Field::One, Field::Many(_)], Some(var)) => {
                    self.note_row_lengths(&repeat, var, outer.0, &rows)
                }
                ([_, ..], Some(_)) if !is_queries && fields.iter().all(|it| *it == Field::One) => {
                    promises::of_rows(&mut repeat, &rows)
                }
                _ => {}
            }
        }
        self.scope.truncate(outer.0);
        self.labels.truncate(outer.1);
        self.enclosing.truncate(outer.2);
        self.write(vec![repeat]);
        if let Some(sentinel) = sentinel {
            let mut last = Item::literal(sentinel);
            last.notes.push("this line ends the input".to_owned());
            self.write(vec![last]);
        }
        Some(())
    }

    /// Pays for rounds that nothing counts, and spells their range.
    fn free_rounds(&mut self, seen: (usize, usize), has_sentinel: bool, is_all: bool) -> Range {
        let is_steady = self.samples > 1 && seen.0 == seen.1;
        self.bits += match has_sentinel {
            true => 3.0,
            false if is_steady || !is_all => 17.0,
            false => 11.0,
        };
        let seen = (seen.0 as i128, seen.1 as i128);
        let mut rounds = bounds::free_length(seen);
        rounds.reach(End::Low, 1, Origin::Samples);
        rounds
    }

    /// Whether `var` counts tests, queries or elements. The body's variables follow `index` in scope.
    fn note_what_is_counted(&mut self, var: Var, index: Var, body: &[Shape]) {
        let is_bare = |shape: &Shape| matches!(shape, Shape::Line(fields) if fields.iter().all(|f| *f == Field::One));
        let has_own_sizes = self.scope[index + 1..]
            .iter()
            .any(|inner| self.roles[inner.id].is_size);
        let is_query = matches!(body, [Shape::Keyed(_)])
            || (var > 0
                && (0..var).any(|other| self.role_so_far(other).has_elements)
                && body.iter().all(is_bare));
        let is_alone = index == 1 && self.depth == 0;
        let role = self.role_mut(var);
        role.counts_tests = is_alone && has_own_sizes && body.len() > 1;
        role.counts_queries = is_query && !role.has_elements;
        role.has_elements |= !role.counts_tests && !role.counts_queries;
    }

    /// The one item that gives all these lines, if there is one. The loop's index is in scope.
    fn whole_lines(
        &mut self,
        count: Length,
        rounds: &Range,
        fields: &[Field],
        rows: &Rows,
    ) -> Option<Item> {
        let index = self.scope.len() - 1;
        let is_steady =
            |length: &Length| *length != Length::Free && !length.vars().contains(&index);
        let item = match fields {
            _ if rows.visits.is_empty() => return None,
            [Field::One] => {
                let column = rows.column(0);
                let width = self
                    .word_length(&column, column.class()?)
                    .filter(is_steady)
                    .filter(|_| rows.visits.len() > 1)?;
                // Rows such as `12:30` have one length, but are no board.
                let is_fixed = matches!(width, Length::Fixed(_));
                if self.is_bold && is_fixed && pattern::shared(&column.tokens).is_some() {
                    return None;
                }
                self.bits += 5.0;
                self.grid(rounds, width, &column, rows)
            }
            [Field::Many(width)] if is_steady(width) => {
                let column = Column::new(rows.visits, |tokens| self.looked_at(tokens));
                column
                    .class()
                    .filter(|&class| class != Class::Words && !column.tokens.is_empty())?;
                // A square that follows other data is more likely queries, as many as they are wide.
                let is_late_square = *width == count
                    && (0..index).any(|var| {
                        self.role_so_far(var).has_elements && !count.vars().contains(&var)
                    });
                self.bits += if is_late_square { 12.0 } else { 6.0 };
                // A few columns whose count comes before that of the rows are more likely edges.
                let is_narrow = (rows.visits.iter().map(|row| row.tokens.len()))
                    .all(|width| width <= 4 && width == rows.visits[0].tokens.len());
                if is_narrow && !width.vars().is_empty() && width.vars() < count.vars() {
                    self.bits += 5.0;
                }
                let name = self.label("a b c d");
                let columns = Range::exactly(self.length(*width, rows.visits));
                self.note_elements(*width);
                let mut matrix = self.numbers(Kind::Matrix, &name, &column);
                matrix.counts = vec![rounds.clone(), columns];
                if self.is_bold && *width == count && matrix.digits.is_none() {
                    square_matrix(&mut matrix, rows);
                }
                matrix
            }
            [Field::One, Field::One, rest @ ..]
                if rest.iter().all(|field| *field == Field::One) =>
            {
                return self.edges(count, rounds, rest.len(), rows);
            }
            _ => return None,
        };
        self.note_elements(count);
        Some(item)
    }

    fn grid(&mut self, rounds: &Range, width: Length, column: &Column, rows: &Rows) -> Item {
        let mut grid = Item::new(Kind::Grid, &self.label("g"));
        grid.counts = vec![
            rounds.clone(),
            Range::exactly(self.explained_length(width, column)),
        ];
        if let Length::Fixed(columns) = width {
            grid.notes.push(format!("always {columns} columns"));
        }
        let characters = Spelling::Characters(guess::alphabet(&column.tokens, true));
        let mut spelling = Fact::from_samples(characters);
        let any = Spelling::Characters(guess::whole_classes(&column.tokens));
        if spelling.value != any {
            spelling.allow(any, GuessKind::Characters, 0.1);
        }
        grid.spelling = Some(spelling);
        let board = |group: &&[Visit]| {
            group
                .iter()
                .map(|row| row.tokens[0].text.chars().collect())
                .collect()
        };
        let boards: Vec<guess::Board> = rows
            .groups
            .iter()
            .filter(|_| self.is_bold)
            .map(board)
            .collect();
        if rounds.exact().is_some() && rounds.exact() == grid.counts[1].exact() {
            // A picture is often symmetric too, but a table of links also has an even diagonal.
            if let Some(cell) = promises::diagonal(&boards) {
                grid.promise(Promise::Diagonal(cell.to_string()), Origin::Samples, 0.4);
                promises::symmetry(&mut grid, &boards);
                return grid;
            }
        }
        if let Some(empty) = guess::falls(&boards) {
            grid.promise(Promise::Falls(empty), Origin::Samples, 0.15);
        } else if let marks = guess::once(&boards)
            && !marks.is_empty()
        {
            grid.promise(Promise::Once(marks), Origin::Samples, 0.2);
        }
        grid
    }
}

fn square_matrix(matrix: &mut Item, rows: &Rows) {
    let row = |row: &Visit| Vec::from_iter(row.tokens.iter().filter_map(|it| it.integer()));
    let squares = rows
        .groups
        .iter()
        .map(|group| group.iter().map(row).collect());
    let squares: Vec<promises::Square<i128>> = squares.collect();
    promises::symmetry(matrix, &squares);
    if let Some(cell) = promises::diagonal(&squares) {
        let cells = squares.iter().flat_map(|square| square.iter().enumerate());
        let others = cells.flat_map(|(at, row)| row[..at].iter().chain(&row[at + 1..]));
        let others = Vec::from_iter(others.copied());
        matrix.values = Some(bounds::integers(&others));
        matrix.promise(Promise::Diagonal(cell.to_string()), Origin::Samples, 0.15);
        // Without the promise, the bounds would not allow the samples' own diagonal.
        if let Some(rule) = matrix.rules.last_mut().filter(|_| !others.contains(&cell)) {
            rule.holds.looser.clear();
        }
    }
}

fn is_oblong_table(met: &Met, rows: i128) -> bool {
    let first = met.inner.first().and_then(|inner| inner.visits.first());
    first.is_some_and(|row| {
        row.tokens.len() > 1 && row.tokens.len() as i128 != rows && row.tokens[0].number.is_some()
    })
}

fn could_start_with_count(met: &Met, most_rounds: usize) -> bool {
    let first =
        (met.inner.first()).and_then(|inner| inner.visits.first()?.tokens.first()?.integer());
    most_rounds >= 5 && first.is_some_and(|first| (2..=most_rounds as i128).contains(&first))
}
