//! Describes a `repeat`: as a grid, a matrix, a tree, a graph, queries, or just a block.

use std::collections::BTreeMap;

use super::Writer;
use super::column::{Class, Column};
use super::guess::{self, ends, span};
use crate::spec::graph::{Components, Gate};
use crate::spec::infer::shape::{Field, Length, Met, Shape, Var, Visit, bind, line_shapes};
use crate::spec::tree::GraphRules;

/// What it is worth that two columns are the ends of edges.
const EDGES: f32 = 6.0;

/// A block of single lines, split into its occurrences.
struct Rows<'a> {
    visits: &'a [Visit<'a>],
    groups: Vec<&'a [Visit<'a>]>,
}

impl<'a> Rows<'a> {
    fn new(visits: &'a [Visit<'a>], index: Var) -> Self {
        Self {
            visits,
            groups: visits
                .chunk_by(|_, next| next.values[index] != Some(1))
                .collect(),
        }
    }

    fn column(&self, at: usize) -> Column<'a> {
        Column::new(self.visits, |tokens| &tokens[at..=at])
    }
}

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
            Length::Free => {
                let is_steady = self.samples > 1 && seen.0 == seen.1;
                self.bits += if sentinel.is_some() {
                    3.0
                } else {
                    11.0 + if is_steady || !is_all { 6.0 } else { 0.0 }
                };
                let end = if sentinel.is_some() {
                    ""
                } else {
                    ", up to the end of the input"
                };
                self.guesses
                    .push(format!("the count (samples: {}){end}", span(seen)));
                format!("{}..{}", seen.0.min(1), guess::size_limit(seen.1 as i128))
            }
            count => self.length(*count, &met.visits),
        };
        if let Length::Fixed(rows) = *count {
            self.guesses.push(format!("always {rows} lines"));
            // One sample that is a table of numbers, and no square, more likely ends where it likes.
            let first = met.inner.first().and_then(|inner| inner.visits.first());
            let is_table = first.is_some_and(|row| {
                row.tokens.len() > 1
                    && row.tokens.len() as i128 != rows
                    && row.tokens[0].number.is_some()
            });
            self.bits += if is_all && self.samples == 1 && is_table {
                8.0
            } else {
                0.0
            };
        }

        if is_all && count.vars().is_empty() && sentinel.is_none() {
            // A first number that could count lines most likely does.
            let first = met
                .inner
                .first()
                .and_then(|inner| inner.visits.first()?.tokens.first()?.integer());
            self.bits += if seen.1 >= 5
                && first.is_some_and(|first| (2..=seen.1 as i128).contains(&first))
            {
                7.0
            } else {
                0.0
            };
        }

        let outer = (self.scope.len(), self.labels.len(), self.enclosing.len());
        let index = self.declare("i j", true);
        if let ([Shape::Line(fields)], false) = (&body[..], is_open)
            && sentinel.is_none()
            && let Some(item) = self.whole_lines(
                *count,
                &rounds,
                fields,
                &Rows::new(&met.inner[0].visits, outer.0),
            )
        {
            self.scope.truncate(outer.0);
            self.write(&item);
            return Some(());
        }
        self.has_one_round |= is_open;
        let uses_index = self.role(outer.0).is_size;
        self.write(&format!(
            "repeat {}{rounds} {{",
            if uses_index {
                format!("{index}: ")
            } else {
                String::new()
            }
        ));
        self.depth += 1;
        self.enclosing.extend(count.vars().first());
        self.block(body, &met.inner)?;
        self.depth -= 1;
        if let Length::Linear {
            var,
            times: 1,
            plus: 0,
        } = *count
        {
            let is_bare = |shape: &Shape| matches!(shape, Shape::Line(fields) if fields.iter().all(|f| *f == Field::One));
            let has_own_sizes = self.scope[outer.0 + 1..]
                .iter()
                .any(|inner| self.roles[inner.id].is_size);
            let is_query = *body == [Shape::Keyed]
                || (var > 0
                    && (0..var).any(|other| self.role_so_far(other).has_elements)
                    && body.iter().all(is_bare));
            let is_alone = outer.0 == 1 && self.depth == 0;
            let role = self.role_mut(var);
            role.counts_tests = is_alone && has_own_sizes && body.len() > 1;
            role.counts_queries = is_query && !role.has_elements;
            role.has_elements |= !role.counts_tests && !role.counts_queries;
        }
        self.scope.truncate(outer.0);
        self.labels.truncate(outer.1);
        self.enclosing.truncate(outer.2);
        self.write("}");
        if let Some(sentinel) = sentinel {
            self.guesses.push("this line ends the input".to_owned());
            self.write(&guess::quoted(sentinel));
        }
        Some(())
    }

    /// The one item that gives all these lines, if there is one. The loop's index is in scope.
    fn whole_lines(
        &mut self,
        count: Length,
        rounds: &str,
        fields: &[Field],
        rows: &Rows,
    ) -> Option<String> {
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
                let (name, lead) = (
                    self.label("a b c d"),
                    format!("{rounds}, {}, ", self.length(*width, rows.visits)),
                );
                width
                    .vars()
                    .into_iter()
                    .for_each(|var| self.role_mut(var).has_elements = true);
                format!("{name}: {}", self.numbers("matrix", &lead, &name, &column))
            }
            [Field::One, Field::One, rest @ ..]
                if rest.iter().all(|field| *field == Field::One) =>
            {
                return self.edges(count, rounds, rest.len(), rows);
            }
            _ => return None,
        };
        count
            .vars()
            .into_iter()
            .for_each(|var| self.role_mut(var).has_elements = true);
        Some(item)
    }

    fn grid(&mut self, rounds: &str, width: Length, column: &Column, rows: &Rows) -> String {
        let columns = self.explained_length(width, column);
        if matches!(width, Length::Fixed(_)) {
            self.guesses.push(format!("always {columns} columns"));
        }
        self.guesses.push("the characters".to_owned());
        let mut item = format!(
            "grid({rounds}, {columns}, {}",
            guess::alphabet(&column.tokens, true)
        );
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
        if let Some(empty) = guess::falls(&boards) {
            self.guesses.push("a settled board".to_owned());
            item += &format!(", fall = \"{empty}\"");
        } else if let marks = guess::once(&boards)
            && !marks.is_empty()
        {
            self.guesses.push(format!("exactly one of each of {marks}"));
            item += &format!(", once = {}", guess::quoted(&marks));
        }
        item + ")"
    }

    fn edges(
        &mut self,
        count: Length,
        rounds: &str,
        weights: usize,
        rows: &Rows,
    ) -> Option<String> {
        let columns = [rows.column(0), rows.column(1)];
        let base = columns
            .iter()
            .flat_map(Column::integers)
            .min()
            .filter(|&low| low >= 0)?
            .min(1);
        let holds_all = |var: &Var| {
            !self.scope[*var].is_index
                && columns
                    .iter()
                    .all(|column| column.always(*var, |end, size| end - base < size))
        };
        let own = |var: &Var| count == Length::of(*var);
        // The number of vertices mostly stands just before the number of edges.
        let Length::Linear {
            var: counted,
            times: 1,
            ..
        } = count
        else {
            return None;
        };
        let near = [counted.wrapping_sub(1), counted, 0]
            .into_iter()
            .filter(|&var| var < self.scope.len());
        let is_tree_count = count
            == Length::Linear {
                var: counted,
                times: 1,
                plus: -1,
            };
        let vertices = near
            .filter(|var| {
                !own(var) && (!is_tree_count || *var == counted) && !self.role(*var).counts_tests
            })
            .find(holds_all)?;
        let pairs =
            |group: &[Visit]| {
                Vec::from_iter(group.iter().map(|row| {
                    [0, 1].map(|at| (row.tokens[at].integer().unwrap_or(0) - base) as u64)
                }))
            };
        let graphs: Vec<(i128, Vec<[u64; 2]>)> = rows
            .groups
            .iter()
            .map(|group| (group[0].values[vertices].unwrap_or(0), pairs(group)))
            .collect();
        let keeps = |rules: GraphRules| {
            graphs.iter().all(|(_, ends)| {
                let mut gate = Gate::new(rules);
                ends.iter().all(|&ends| gate.admit(ends).is_ok())
            })
        };
        let simple = GraphRules::default();
        let is_tree = is_tree_count
            && keeps(GraphRules {
                acyclic: true,
                ..simple
            });
        let is_ordered = graphs
            .iter()
            .flat_map(|(_, ends)| ends)
            .all(|[from, to]| from <= to);
        let has_loops = !keeps(GraphRules {
            multi: true,
            ..simple
        });
        // After a list of that size, such pairs are ranges or queries on it, unless they span it.
        let is_connected = graphs.iter().all(|(size, ends)| {
            let mut components = Components::default();
            ends.iter()
                .filter(|[from, to]| components.join(*from, *to))
                .count() as i128
                + 1
                >= *size
        });
        let is_coded = columns[0].integers().iter().all(|&code| code <= 2) && weights > 0;
        let is_spanning_tree = is_connected
            && rows.visits.len() >= 4
            && keeps(GraphRules {
                acyclic: true,
                ..simple
            });
        let is_about_a_list = self.role_so_far(vertices).has_elements
            && !is_spanning_tree
            && (is_ordered || has_loops || is_coded || !is_connected);
        let is_queries = is_coded
            && (has_loops || !keeps(simple))
            && rows.visits.len() >= 4
            && graphs.iter().any(|(size, _)| *size > 3);
        if !is_tree
            && (is_tree_count
                || is_queries
                || is_about_a_list
                || (has_loops && is_ordered)
                || weights > 1)
        {
            return None;
        }
        (2..2 + weights).try_for_each(|at| rows.column(at).class().map(drop))?;

        self.bits += 2.0 + 3.0 * (2 + weights) as f32 - EDGES;
        let role = self.role_mut(vertices);
        (role.is_size, role.has_elements, role.least) = (true, true, role.least.max(2));
        let most = guess::size_limit(graphs.iter().map(|(size, _)| *size).max().unwrap_or(0));
        self.role_mut(counted).reach = most;
        let name = self.scope[vertices].name.clone();
        let mut options = Vec::new();
        let directed = GraphRules {
            directed: true,
            loops: true,
            ..simple
        };
        let has_twins = !keeps(directed);
        let mut offer =
            |option: &'static str, holds: bool| options.extend(holds.then_some(option.to_owned()));
        offer(
            "directed",
            !is_tree
                && !keeps(GraphRules {
                    loops: true,
                    ..simple
                })
                && !has_twins,
        );
        offer("connected", !is_tree && is_connected && self.is_bold);
        offer("multi", has_twins);
        offer("loops", has_loops);
        offer(
            "ordered",
            is_ordered && self.is_bold && rows.visits.len() >= 4,
        );
        self.guesses.push(
            if is_tree {
                "a tree"
            } else if has_twins || has_loops {
                "a graph"
            } else {
                "a simple graph"
            }
            .to_owned(),
        );
        self.guesses.extend(
            options
                .iter()
                .filter(|option| ["connected", "ordered"].contains(&option.as_str()))
                .cloned(),
        );
        self.counts_from_zero |= base == 0;
        options.extend((base == 0).then(|| "base = 0".to_owned()));
        let weights: Vec<String> = (2..2 + weights)
            .filter_map(|at| self.anything("weight", &rows.column(at)))
            .collect();
        match &weights[..] {
            [] => {}
            [one] => options.push(format!("weight = {one}")),
            // A tree has room for one weight, so this one is written out: each vertex after its parent.
            several => return Some(self.tree_with_records(&name, base, several)),
        }
        let options: String = options.iter().map(|option| format!(", {option}")).collect();
        Some(if is_tree {
            format!("tree({name}{options})")
        } else {
            format!("graph({name}, {rounds}{options})")
        })
    }

    fn tree_with_records(&mut self, vertices: &str, base: i128, weights: &[String]) -> String {
        let last = if base == 0 {
            format!("{vertices} - 1")
        } else {
            vertices.to_owned()
        };
        self.guesses.retain(|guess| guess.starts_with("weight"));
        self.guesses
            .push("the samples show a tree, which this line cannot promise".to_owned());
        format!(
            "repeat {vertices} - 1 {{ int({base}, {last})  int({base}, {last})  {} }}",
            weights.join("  ")
        )
    }

    /// Lines of several kinds, each known by its first token.
    pub(super) fn either(&mut self, visits: &[Visit]) -> Option<()> {
        let mut kinds: BTreeMap<&str, Vec<Visit>> = BTreeMap::new();
        for visit in visits {
            kinds.entry(visit.tokens[0].text).or_default().push(Visit {
                tokens: &visit.tokens[1..],
                values: visit.values.clone(),
            });
        }
        let keys = Column::new(visits, |tokens| &tokens[..1]);
        let (narrowest, widest) = ends(visits.iter().map(|visit| visit.tokens.len()));
        let (lowest, highest) = ends(keys.integers().into_iter());
        let comes_back = visits.len() > kinds.len();
        let is_believable = match (keys.class()?, narrowest == widest) {
            (Class::Integers, true) => {
                lowest >= 0
                    && highest <= 3
                    && widest >= 2
                    && visits.len() >= 3
                    && comes_back
                    && highest - lowest < kinds.len() as i128
            }
            // Kinds are numbered from 0 or 1, though a sample may lack the first.
            (Class::Integers, false) => (0..=2).contains(&lowest) && highest <= 12,
            (Class::Words, true) => widest >= 2 && comes_back && kinds.len() <= 4,
            (Class::Words, false) => comes_back || kinds.len() <= 5,
            (Class::Reals, _) => false,
        };
        // Lines that start with their own length, or that change only with the sample, are lists.
        let is_length =
            |visit: &Visit| visit.tokens[0].integer() == Some(visit.tokens.len() as i128 - 1);
        let are_lists = (visits.iter().all(is_length) && (lowest, highest) != (1, 2))
            || (narrowest < widest
                && visits.windows(2).all(|pair| {
                    pair[1].values.last() == Some(&Some(1))
                        || pair[0].tokens.len() == pair[1].tokens.len()
                }));
        let is_keyword = |key: &&str| {
            key.len() <= 2 || key.chars().all(|c| c.is_alphanumeric() || "_-".contains(c))
        };
        if !is_believable
            || are_lists
            || !kinds.keys().all(is_keyword)
            || !(2..=12).contains(&kinds.len())
        {
            return None;
        }
        let has_gaps = keys.class() == Some(Class::Integers)
            && (lowest > 1 || highest - lowest >= kinds.len() as i128);
        let mut bits = self.bits
            + match (narrowest == widest, visits.iter().all(is_length)) {
                (true, _) => 1.5 + 3.0 * widest as f32,
                (false, true) => 7.5,
                // Each line's kind has to be told, so that this cannot swallow any lines for nothing.
                (false, false) => {
                    2.5 * (kinds.len() + widest) as f32
                        + visits.len().min(12) as f32
                        + if has_gaps { 10.0 } else { 0.0 }
                }
            };
        self.counts_from_zero |= visits
            .iter()
            .any(|visit| visit.tokens[1..].iter().any(|token| token.text == "0"));
        self.guesses
            .push("there are no other kinds of line".to_owned());
        self.write("either {");
        self.depth += 1;
        self.enclosing.extend(self.enclosing.last().copied());
        for (key, mut visits) in kinds {
            let is_counted = |fields: &Vec<Field>| !fields.contains(&Field::Many(Length::Free));
            let fields = match ends(visits.iter().map(|visit| visit.tokens.len())) {
                (narrowest, widest) if narrowest == widest && widest <= 8 => {
                    vec![Field::One; widest]
                }
                _ => {
                    bits += 12.0;
                    line_shapes(&visits).into_iter().find(is_counted)?
                }
            };
            for visit in &mut visits {
                bind(&fields, visit.tokens, &mut visit.values)?;
            }
            let outer = (self.scope.len(), self.labels.len());
            self.line(Some(key), &fields, &visits)?;
            self.scope.truncate(outer.0);
            self.labels.truncate(outer.1);
        }
        self.enclosing.pop();
        self.depth -= 1;
        self.write("}");
        self.bits = bits;
        Some(())
    }
}
