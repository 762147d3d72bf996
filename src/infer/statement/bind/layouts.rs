//! Offers the statement's layout to the samples' search. The samples fill in what it leaves open.

use super::super::read::{Formula, Group, Outline};
use crate::infer::samples::{Field, Length, Proposal, Sample, Shape, Visit, Walk, line_shapes};

const MOST_PROPOSALS: usize = 5;
const MOST_WALKS: usize = 300;

pub(super) struct Search<'a> {
    pub outline: &'a Outline,
    pub samples: &'a [Sample<'a>],
    /// All but the first line is repeated, once for each test.
    pub has_tests: bool,
    pub walks: usize,
    pub found: Vec<Vec<Shape>>,
}

/// The value that each variable in scope is, if it has a name.
pub(super) type Scope = Vec<Option<usize>>;

pub fn propose(outline: &Outline, samples: &[Sample]) -> Vec<Proposal> {
    let mut found = Vec::new();
    for has_tests in [true, false]
        .into_iter()
        .filter(|&it| outline.has_tests || !it)
    {
        let mut search = Search {
            outline,
            samples,
            has_tests,
            walks: 0,
            found: Vec::new(),
        };
        search.extend(0, &[], &Scope::new());
        found.extend(search.found);
    }
    let propose = |shapes| Proposal {
        shapes,
        is_vague: false,
    };
    found.into_iter().map(propose).collect()
}

impl<'a> Search<'a> {
    fn wrapped(&self, shapes: &[Shape], is_open: bool) -> Vec<Shape> {
        match shapes {
            [first, body @ ..] if self.has_tests => {
                vec![first.clone(), repeat(Length::of(0), body.to_vec(), is_open)]
            }
            _ => shapes.to_vec(),
        }
    }

    /// The line that follows the shapes in each sample, if they fit.
    fn next_lines(&mut self, shapes: &[Shape]) -> Option<Vec<Visit<'a>>> {
        self.walks += 1;
        let mut walk = Walk {
            most_visits: 0,
            work: 0,
        };
        let (_, threads) = walk.all(shapes, self.samples)?;
        let present = threads.iter().filter(|it| !it.is_absent);
        let visits = present.map(|it| Visit {
            tokens: it.tokens(),
            values: it.values.clone(),
        });
        Some(visits.collect())
    }

    fn extend(&mut self, at: usize, shapes: &[Shape], scope: &Scope) {
        if self.walks > MOST_WALKS || self.found.len() >= MOST_PROPOSALS {
            return;
        }
        let Some(group) = self.outline.groups.get(at) else {
            let whole = self.wrapped(shapes, false);
            let walked = Walk {
                most_visits: 0,
                work: 0,
            }
            .all(&whole, self.samples);
            let is_read =
                walked.is_some_and(|(_, threads)| threads.iter().all(|it| it.lines_left() == 0));
            if is_read && shapes.len() > usize::from(self.has_tests) && !self.found.contains(&whole)
            {
                self.found.push(whole);
            }
            return;
        };
        if self.next_lines(&self.wrapped(shapes, true)).is_none() {
            return;
        }
        let is_unnamed = self.outline.values_in(at).next().is_none();
        for rows in self.row_counts(at, group, scope) {
            let opened = Vec::from_iter(
                shapes
                    .iter()
                    .cloned()
                    .chain(rows.map(|it| repeat(it, Vec::new(), true))),
            );
            let Some(visits) = self.next_lines(&self.wrapped(&opened, true)) else {
                continue;
            };
            let inner = [&scope[..], &Vec::from_iter(rows.map(|_| None))].concat();
            for (line, mut longer) in self.lines(at, &visits, &inner, rows.is_some()) {
                let shape = match rows {
                    Some(rows) => {
                        longer.truncate(scope.len());
                        repeat(rows, vec![line], false)
                    }
                    None if self.has_tests && shapes.is_empty() && longer.len() != 1 => continue,
                    None => line,
                };
                if self.has_tests && shapes.is_empty() && rows.is_some() {
                    continue;
                }
                longer.extend((self.has_tests && shapes.is_empty()).then_some(None));
                let shapes = [shapes, &[shape]].concat();
                self.extend(at + 1, &shapes, &longer);
                // "Then the start and the end are given" may be two lines.
                if rows.is_none()
                    && is_unnamed
                    && at + 1 == self.outline.groups.len()
                    && shapes.len() < at + 4
                {
                    self.extend(at, &shapes, &longer);
                }
            }
        }
        // The sentence may have described a line a second time.
        if is_unnamed {
            self.extend(at + 1, shapes, scope);
        }
    }

    /// `None` stands for a single line.
    fn row_counts(&self, at: usize, group: &Group, scope: &Scope) -> Vec<Option<Length>> {
        let values = Vec::from_iter(
            self.outline
                .values_in(at)
                .map(|it| &self.outline.values[it]),
        );
        let count = match values[..] {
            [] => group.count.as_ref(),
            [only] => only.count.as_ref(),
            _ => None,
        };
        let length = |count: Option<&Formula>| self.length(count?, scope);
        let mut all = match length(group.rows.as_ref()) {
            // "Lines 2 to m + 1."
            Some(
                rows @ Length::Linear {
                    var,
                    times: 1,
                    plus: 1..,
                },
            ) => vec![Some(rows), Some(Length::of(var))],
            Some(Length::Linear { var: 0, .. }) if self.has_tests => vec![None],
            Some(rows @ Length::Fixed(_)) => vec![Some(rows), None],
            Some(rows) => vec![Some(rows)],
            None => vec![None],
        };
        // "n integers" may come one on a line.
        all.extend(length(count).filter(|_| group.rows.is_none()).map(Some));
        if values.is_empty() && group.rows.is_none() && count.is_none() {
            let named = (0..scope.len())
                .filter(|&it| scope[it].is_some())
                .rev()
                .take(3);
            all.extend(named.map(|it| Some(Length::of(it))));
        }
        all
    }

    /// The line as the statement has it, or else what fits the samples.
    fn lines(
        &self,
        at: usize,
        visits: &[Visit],
        scope: &Scope,
        is_repeated: bool,
    ) -> Vec<(Shape, Scope)> {
        let (group, values) = (
            &self.outline.groups[at],
            Vec::from_iter(self.outline.values_in(at)),
        );
        let (mut fields, mut named) = (Vec::new(), scope.clone());
        for &it in &values {
            let value = &self.outline.values[it];
            let count = value
                .count
                .as_ref()
                .filter(|_| !value.is_text && (!is_repeated || group.rows.is_some()));
            match count.map(|count| self.length(count, &named).unwrap_or(Length::Free)) {
                Some(Length::Fixed(count @ 1..=3)) => (0..count).for_each(|_| {
                    fields.push(Field::One);
                    named.push(None);
                }),
                Some(length) => fields.push(Field::Many(length)),
                None => {
                    fields.push(Field::One);
                    named.push(Some(it));
                }
            }
        }
        if let (Some(length), true) = (
            group.count.as_ref().and_then(|it| self.length(it, scope)),
            values.is_empty(),
        ) && !matches!(length, Length::Fixed(..=8))
        {
            fields.push(Field::Many(length));
        }
        let is_list = |it: &&Field| **it != Field::One;
        let lists = fields.iter().filter(is_list).count();
        let is_possible = !fields.is_empty()
            && lists <= 1
            && fields.iter().rev().skip(2).all(|it| *it == Field::One);
        let mut all = Vec::from_iter(is_possible.then(|| (Shape::Line(fields.clone()), named)));
        for others in line_shapes(visits)
            .into_iter()
            .filter(|it| *it != fields && !it.is_empty())
            .take(3)
        {
            let singles = others.iter().filter(|it| **it == Field::One).count();
            let names = values
                .iter()
                .copied()
                .map(Some)
                .chain(std::iter::repeat(None));
            all.push((
                Shape::Line(others),
                scope.iter().copied().chain(names.take(singles)).collect(),
            ));
        }
        all.extend(
            (is_repeated && !visits.is_empty()).then(|| (Shape::Keyed(None), scope.clone())),
        );
        all
    }
}

fn repeat(count: Length, body: Vec<Shape>, is_open: bool) -> Shape {
    Shape::Repeat {
        count,
        sentinel: None,
        body,
        is_open,
    }
}
