//! The items of a spec that a constraint can speak of, and where their bounds are written.

use std::convert::Infallible;

use super::super::Span;
use super::super::expr::{Expr, Op};
use super::super::syntax::{self, Argument, Statement, Term};
use super::formula::{self, Formula};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Number,
    List,
    Weight,
    /// Its bounds are those of its length.
    Word,
    /// Vertices or a permutation: the bounds follow from the structure.
    Fixed,
}

/// What a graph's vertices go by; no name in a spec has a space.
pub const VERTEX: &str = "each vertex";

pub struct Item {
    pub name: String,
    pub kind: Kind,
    /// Low, then high.
    pub bounds: [Formula; 2],
    /// The text of the bounds.
    pub span: Span,
    pub digits: u32,
    pub flags: Vec<String>,
    /// The first item that is outside this one's block.
    scope_end: usize,
}

#[derive(Default)]
pub struct Items {
    pub all: Vec<Item>,
    /// Names that say how many there are of something.
    pub counts: Vec<String>,
    /// The names of the rows and columns of each grid and matrix.
    pub boards: Vec<[String; 2]>,
}

impl Items {
    pub fn of(statements: &[Statement]) -> Self {
        let mut items = Self::default();
        items.block(statements);
        items
    }

    pub fn named(&self, name: &str) -> Option<&Item> {
        self.all.iter().find(|item| item.name == name)
    }

    /// The number that `name` stands for in the bounds of item `at`.
    pub fn visible(&self, name: &str, at: usize) -> Option<usize> {
        let is_it =
            |item: &Item| item.name == name && item.kind == Kind::Number && at < item.scope_end;
        self.all[..at].iter().rposition(is_it)
    }

    fn block(&mut self, statements: &[Statement]) {
        let first = self.all.len();
        for statement in statements {
            match statement {
                Statement::Line(line) => {
                    for item in line {
                        self.call(item.name.as_ref().map_or("", |name| &name.0), &item.what);
                    }
                }
                Statement::Repeat { count, body, .. } => {
                    self.count(count);
                    self.block(body);
                }
                Statement::Either(_, options) => options.chunks(1).for_each(|one| self.block(one)),
                Statement::Require(..) | Statement::Sum(..) => {}
            }
        }
        let end = self.all.len();
        for item in &mut self.all[first..] {
            item.scope_end = item.scope_end.min(end);
        }
    }

    fn count(&mut self, argument: &Argument) {
        if let Some(count) = value(argument) {
            self.counts
                .extend(formula::names(&count).into_iter().cloned());
        }
    }

    fn call(&mut self, name: &str, what: &Argument) -> Option<()> {
        let Term::Call((call, _), arguments) = &what.term else {
            return None;
        };
        let option = |key: &str| {
            arguments
                .iter()
                .find(|a| a.key.as_ref().is_some_and(|k| k.0 == key))
        };
        let small = |key| match value(option(key)?)? {
            Expr::Constant(value) => u32::try_from(value.whole()?).ok(),
            _ => None,
        };
        let (kind, counts) = match &**call {
            "int" | "real" => (
                if what.key.is_some() {
                    Kind::Weight
                } else {
                    Kind::Number
                },
                0,
            ),
            "ints" | "reals" => (Kind::List, 1),
            "matrix" | "grid" => (Kind::List, 2),
            "word" => (Kind::Word, 1),
            "perm" | "parents" | "tree" => (Kind::Fixed, 1),
            "graph" => (Kind::Fixed, 2),
            _ => return None,
        };
        let (sizes, rest) = arguments.split_at_checked(counts)?;
        sizes.iter().for_each(|size| self.count(size));
        if let (Kind::List, [rows, columns]) = (kind, sizes)
            && let (Some(Expr::Name(rows)), Some(Expr::Name(columns))) =
                (value(rows), value(columns))
        {
            self.boards.push([rows, columns]);
        }
        let (bounds, span) = match (kind, &arguments.first()?.term) {
            (Kind::Word, Term::Range(low, high)) => {
                ([plain(low), plain(high)], sizes[0].span.clone())
            }
            (Kind::Word, _) => (
                [value(&sizes[0])?, value(&sizes[0])?],
                sizes[0].span.clone(),
            ),
            (Kind::Fixed, _) => {
                let (base, n) = (small("base").unwrap_or(1), value(&sizes[0])?);
                let last = match base {
                    0 => formula::join(n, Op::Subtract, Expr::int(1)),
                    _ => n,
                };
                ([Expr::int(base.into()), last], what.span.clone())
            }
            _ => {
                let (low, high) = (rest.first()?, rest.get(1)?);
                ([value(low)?, value(high)?], low.span.start..high.span.end)
            }
        };
        let is_graph = call == "tree" || call == "graph";
        self.all.push(Item {
            name: if is_graph { VERTEX } else { name }.to_owned(),
            kind,
            bounds,
            span,
            digits: small("digits").unwrap_or(if call.starts_with("real") { 6 } else { 0 }),
            flags: (rest.iter().filter_map(value))
                .map(|flag| formula::show(&flag))
                .collect(),
            scope_end: usize::MAX,
        });
        self.call("weight", option("weight")?)
    }
}

fn value(argument: &Argument) -> Option<Formula> {
    match &argument.term {
        Term::Formula(formula) => Some(plain(formula)),
        _ => None,
    }
}

fn plain(from: &syntax::Formula) -> Formula {
    let Ok(plain) = formula::convert::<_, Infallible>(from, &|word| Ok(Expr::Name(word.0.clone())));
    plain
}
