//! What each call means: `int`, `grid`, `graph` and the rest.

use std::collections::HashSet;

use super::super::expr::{Expr, Op};
use super::super::syntax::{Argument, Term};
use super::super::tree::{Count, Domain, Graph, GraphRules, Kind, Order, Table};
use super::super::{Span, SpecError};
use super::{Resolved, Resolver, unknown};

const MOST_DIGITS: i128 = 18;
const MOST_SYMBOLS: usize = 20_000;

struct Signature {
    name: &'static str,
    parameters: &'static [&'static str],
    options: &'static [&'static str],
    build: fn(&Call) -> Resolved<Kind>,
}

const fn signature(
    name: &'static str,
    parameters: &'static [&'static str],
    options: &'static [&'static str],
    build: fn(&Call) -> Resolved<Kind>,
) -> Signature {
    Signature {
        name,
        parameters,
        options,
        build,
    }
}

const GRAPH_OPTIONS: &[&str] = &[
    "directed",
    "connected",
    "acyclic",
    "multi",
    "loops",
    "ordered",
    "base",
    "weight",
];

#[rustfmt::skip]
const SIGNATURES: [Signature; 12] = [
    signature("int", &["lo", "hi"], &[], |c| Ok(Kind::Scalar(c.numbers(0, None)?))),
    signature("real", &["lo", "hi"], &["digits"], |c| Ok(Kind::Scalar(c.numbers(0, c.digits()?)?))),
    signature("choice", &[], &[], choice),
    signature("word", &["length", "\"chars\""], &["sorted", "distinct"], |c| c.list(Domain::Symbols(c.symbols(1)?))),
    signature("ints", &["count", "lo", "hi"], &["sorted", "distinct"], |c| c.list(c.numbers(1, None)?)),
    signature("reals", &["count", "lo", "hi"], &["sorted", "distinct", "digits"], |c| c.list(c.numbers(1, c.digits()?)?)),
    signature("perm", &["n"], &["base"], |c| c.vertex_list(Order::Permutation)),
    signature("parents", &["n"], &["base"], |c| c.vertex_list(Order::Parents)),
    signature("grid", &["rows", "cols", "\"chars\""], &["fall", "once"], grid),
    signature("matrix", &["rows", "cols", "lo", "hi"], &["digits"], matrix),
    signature("tree", &["n"], &["ordered", "base", "weight"], tree),
    signature("graph", &["n", "m"], GRAPH_OPTIONS, graph),
];

struct Call<'a> {
    resolver: &'a Resolver,
    span: &'a Span,
    arguments: &'a [Argument],
    /// A bare word has no value.
    options: Vec<(&'a str, Option<&'a Argument>, &'a Span)>,
}

pub(super) fn kind(resolver: &Resolver, item: &Argument) -> Resolved<Kind> {
    let (name, arguments) = match &item.term {
        Term::Text(text) => {
            return Ok(Kind::Scalar(Domain::Words(vec![literal(
                text, &item.span,
            )?])));
        }
        Term::Call(name, arguments) => (name, arguments),
        _ => {
            return Err(SpecError::new(
                "expected an item such as `int(1, 100)`",
                &item.span,
            ));
        }
    };
    let signature =
        (SIGNATURES.iter().find(|signature| signature.name == name.0)).ok_or_else(|| {
            unknown(
                "item",
                name,
                SIGNATURES.iter().map(|s| s.name).chain(["each"]),
            )
        })?;
    let misuse = |span: &Span| {
        let usage = format!("{}({})", signature.name, signature.parameters.join(", "));
        SpecError::new(format!("expected the arguments `{usage}`"), span)
    };
    let needed = if signature.name == "choice" {
        arguments.len()
    } else {
        signature.parameters.len()
    };
    let (given, rest) = arguments
        .split_at_checked(needed)
        .ok_or_else(|| misuse(&item.span))?;
    if let Some(keyed) = given.iter().find(|argument| argument.key.is_some()) {
        return Err(misuse(&keyed.span));
    }
    let mut options: Vec<(&str, _, _)> = Vec::new();
    for argument in rest {
        let (word, value) = match (&argument.key, &argument.term) {
            (Some(key), _) => (key, Some(argument)),
            (None, Term::Formula(Expr::Name(word))) => (word, None),
            _ => return Err(misuse(&argument.span)),
        };
        if !signature.options.contains(&&*word.0) {
            return Err(unknown("option", word, signature.options.iter().copied()));
        }
        if options.iter().any(|(name, ..)| *name == word.0) {
            return Err(SpecError::new("this option is given twice", &word.1));
        }
        options.push((word.0.as_str(), value, &word.1));
    }
    (signature.build)(&Call {
        resolver,
        span: &item.span,
        arguments: given,
        options,
    })
}

impl Call<'_> {
    fn flag(&self, name: &str) -> Resolved<bool> {
        match self.options.iter().find(|option| option.0 == name) {
            Some((_, Some(value), _)) => Err(SpecError::new(
                format!("`{name}` takes no value"),
                &value.span,
            )),
            found => Ok(found.is_some()),
        }
    }

    fn option(&self, name: &str) -> Resolved<Option<&Argument>> {
        match self.options.iter().find(|option| option.0 == name) {
            Some((_, None, span)) => Err(SpecError::new(format!("expected `{name} = …`"), span)),
            found => Ok(found.and_then(|option| option.1)),
        }
    }

    fn small_option(&self, name: &str, most: i128) -> Resolved<Option<i128>> {
        let Some(argument) = self.option(name)? else {
            return Ok(None);
        };
        let value = self
            .resolver
            .value(argument)?
            .eval(&[])
            .and_then(|value| value.whole());
        match value.filter(|value| (0..=most).contains(value)) {
            None => Err(SpecError::new(
                format!("expected a whole number in 0..{most}"),
                &argument.span,
            )),
            value => Ok(value),
        }
    }

    fn digits(&self) -> Resolved<Option<u32>> {
        Ok(Some(
            self.small_option("digits", MOST_DIGITS)?.unwrap_or(6) as u32
        ))
    }

    fn base(&self) -> Resolved<i128> {
        Ok(self.small_option("base", 1)?.unwrap_or(1))
    }

    fn count(&self, index: usize) -> Resolved<Count> {
        self.resolver.count(&self.arguments[index])
    }

    fn numbers(&self, first: usize, digits: Option<u32>) -> Resolved<Domain> {
        let [low, high] =
            [first, first + 1].map(|index| self.resolver.value(&self.arguments[index]));
        let domain = Domain::Numbers {
            low: low?,
            high: high?,
            digits,
        };
        match domain.bounds(&[]) {
            Some(bounds) if bounds.is_empty() => Err(SpecError::new(
                "no value lies between these bounds",
                self.span,
            )),
            _ => Ok(domain),
        }
    }

    fn list(&self, domain: Domain) -> Resolved<Kind> {
        let (sorted, distinct) = (self.flag("sorted")?, self.flag("distinct")?);
        let domain = match domain {
            Domain::Symbols(mut symbols) if sorted => {
                symbols.sort_unstable();
                Domain::Symbols(symbols)
            }
            domain => domain,
        };
        Ok(Kind::List(
            self.count(0)?,
            domain,
            Order::Free { sorted, distinct },
        ))
    }

    fn vertex_list(&self, order: Order) -> Resolved<Kind> {
        let (vertices, base) = (self.count(0)?, self.base()?);
        let fewer = |count: &Expr, by: i128| count.clone().with(Op::Subtract, Expr::int(by));
        let domain = Domain::Numbers {
            low: Expr::int(base),
            high: fewer(vertices.ends()[1], 1 - base),
            digits: None,
        };
        let length = match (order, vertices) {
            (Order::Parents, Count::Exact(n)) => Count::Exact(fewer(&n, 1)),
            (Order::Parents, Count::Range(low, high)) => {
                Count::Range(fewer(&low, 1), fewer(&high, 1))
            }
            (_, vertices) => vertices,
        };
        Ok(Kind::List(length, domain, order))
    }

    fn symbols(&self, index: usize) -> Resolved<Vec<char>> {
        symbols(&self.arguments[index])
    }

    fn graph(&self, edges: Count, rules: GraphRules) -> Resolved<Kind> {
        let weight = self
            .option("weight")?
            .map(|weight| match kind(self.resolver, weight)? {
                Kind::Scalar(domain) => Ok(domain),
                _ => Err(SpecError::new(
                    "expected `int`, `real` or `choice`",
                    &weight.span,
                )),
            });
        Ok(Kind::Graph(Box::new(Graph {
            vertices: self.resolver.value(&self.arguments[0])?,
            edges,
            rules,
            base: self.base()?,
            weight: weight.transpose()?,
        })))
    }
}

fn text(argument: &Argument) -> Resolved<&str> {
    match &argument.term {
        Term::Text(text) => Ok(text),
        _ => Err(SpecError::new(
            "expected a text in double quotes",
            &argument.span,
        )),
    }
}

/// The reader passes over a byte order mark.
fn is_unprintable(character: char) -> bool {
    character.is_control() || character == '\u{feff}'
}

fn literal(text: &str, span: &Span) -> Resolved<String> {
    if text.contains(is_unprintable) {
        return Err(SpecError::new(
            "a literal may hold only printable characters",
            span,
        ));
    }
    if text.split(' ').any(str::is_empty) && !text.is_empty() {
        return Err(SpecError::new(
            "a literal may hold only single spaces, between its words",
            span,
        ));
    }
    Ok(text.to_owned())
}

fn symbols(argument: &Argument) -> Resolved<Vec<char>> {
    let written: Vec<char> = text(argument)?.chars().collect();
    let refuse = |message: &str| Err(SpecError::new(message, &argument.span));
    let (mut symbols, mut seen) = (Vec::new(), HashSet::new());
    let mut rest = &written[..];
    while let Some(&first) = rest.first() {
        let (last, length) = if let [_, '-', last, ..] = *rest {
            (last, 3)
        } else {
            (first, 1)
        };
        if first > last {
            return refuse("a range runs backwards; a `-` is itself only when first or last");
        }
        if symbols.len() + (last as usize - first as usize) >= MOST_SYMBOLS {
            return refuse("a set may have at most 20,000 characters");
        }
        symbols.extend((first..=last).filter(|&symbol| seen.insert(symbol)));
        rest = &rest[length..];
    }
    if symbols.is_empty() || symbols.iter().copied().any(is_unprintable) {
        return refuse("expected some printable characters, such as \"a-z\"");
    }
    Ok(symbols)
}

fn choice(call: &Call) -> Resolved<Kind> {
    let mut words = Vec::new();
    for argument in call.arguments {
        let word = literal(text(argument)?, &argument.span)?;
        if word.is_empty() || words.contains(&word) {
            return Err(SpecError::new(
                "expected a new text that is not empty",
                &argument.span,
            ));
        }
        words.push(word);
    }
    match words.is_empty() {
        true => Err(SpecError::new(
            "expected some texts, as in `choice(\"YES\", \"NO\")`",
            call.span,
        )),
        false => Ok(Kind::Scalar(Domain::Words(words))),
    }
}

fn grid(call: &Call) -> Resolved<Kind> {
    let mut cells = call.symbols(2)?;
    let once = call
        .option("once")?
        .map(symbols)
        .transpose()?
        .unwrap_or_default();
    let fall = call
        .option("fall")?
        .map(|argument| match symbols(argument)?[..] {
            [empty] if !once.contains(&empty) => Ok(empty),
            _ => Err(SpecError::new(
                "expected the one character that means empty",
                &argument.span,
            )),
        });
    let fall = fall.transpose()?;
    // The empty cell comes first, as the simplest, and those that appear once come last.
    cells.retain(|cell| !once.contains(cell));
    if let Some(empty) = fall.or(['.', '0'].into_iter().find(|c| cells.contains(c))) {
        cells.retain(|&cell| cell != empty);
        cells.insert(0, empty);
    }
    if cells.is_empty() {
        return Err(SpecError::new(
            "some character must be free to repeat",
            call.span,
        ));
    }
    Ok(Kind::Table(Box::new(Table {
        rows: call.count(0)?,
        columns: call.count(1)?,
        falls: fall.is_some(),
        once: (cells.len()..cells.len() + once.len())
            .map(|index| index as i128)
            .collect(),
        cells: Domain::Symbols([cells, once].concat()),
    })))
}

fn matrix(call: &Call) -> Resolved<Kind> {
    let digits = call
        .small_option("digits", MOST_DIGITS)?
        .map(|digits| digits as u32);
    Ok(Kind::Table(Box::new(Table {
        rows: call.count(0)?,
        columns: call.count(1)?,
        cells: call.numbers(2, digits)?,
        falls: false,
        once: Vec::new(),
    })))
}

fn tree(call: &Call) -> Resolved<Kind> {
    let edges = call
        .resolver
        .value(&call.arguments[0])?
        .with(Op::Subtract, Expr::int(1));
    let rules = GraphRules {
        connected: true,
        acyclic: true,
        ordered: call.flag("ordered")?,
        ..GraphRules::default()
    };
    call.graph(Count::Exact(edges), rules)
}

fn graph(call: &Call) -> Resolved<Kind> {
    let rules = GraphRules {
        directed: call.flag("directed")?,
        connected: call.flag("connected")?,
        acyclic: call.flag("acyclic")?,
        multi: call.flag("multi")?,
        loops: call.flag("loops")?,
        ordered: call.flag("ordered")?,
    };
    if rules.acyclic && (rules.loops || rules.multi && !rules.directed) {
        let message = "`acyclic` rules out loops, and in an undirected graph `multi` too";
        return Err(SpecError::new(message, call.span));
    }
    call.graph(call.count(1)?, rules)
}
