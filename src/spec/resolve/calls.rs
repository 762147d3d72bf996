//! What each call means: `int`, `grid`, `graph` and the rest.

use std::cell::RefCell;
use std::collections::HashSet;
use std::sync::Arc;

use super::super::expr::{Expr, Op};
use super::super::pattern::Pattern;
use super::super::syntax::{Argument, Operand, Term};
use super::super::tree::{
    Count, Domain, Graph, GraphRules, Kind, MOST_SYMBOLS, Order, Step, Table,
};
use super::super::{Span, SpecError};
use super::{Resolved, Resolver, unknown};

const MOST_DIGITS: i128 = 18;
/// A pattern that is a weight becomes a choice among its texts.
const MOST_WEIGHT_TEXTS: usize = 2000;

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
const SIGNATURES: [Signature; 13] = [
    signature("int", &["lo", "hi"], &["step"], |c| Ok(Kind::Scalar(c.numbers(0, None)?))),
    signature("real", &["lo", "hi"], &["digits"], |c| Ok(Kind::Scalar(c.numbers(0, c.digits()?)?))),
    signature("choice", &[], &[], choice),
    signature("pattern", &["\"form\""], &[], patterned_word),
    signature("word", &["length", "\"chars\""], &["sorted", "descending", "distinct"], |c| c.list(Domain::Symbols(c.symbols(1)?))),
    signature("ints", &["count", "lo", "hi"], &["sorted", "descending", "distinct", "step"], |c| c.list(c.numbers(1, None)?)),
    signature("reals", &["count", "lo", "hi"], &["sorted", "descending", "distinct", "digits"], |c| c.list(c.numbers(1, c.digits()?)?)),
    signature("perm", &["n"], &["base"], |c| c.vertex_list(Order::Permutation)),
    signature("parents", &["n"], &["base"], |c| c.vertex_list(Order::Parents)),
    signature("grid", &["rows", "cols", "\"chars\""], &["fall", "once", "symmetric", "diagonal"], grid),
    signature("matrix", &["rows", "cols", "lo", "hi"], &["digits", "step", "symmetric", "diagonal", "distinct"], matrix),
    signature("tree", &["n"], &["ordered", "base", "weight"], tree),
    signature("graph", &["n", "m"], GRAPH_OPTIONS, graph),
];

struct Call<'a> {
    resolver: RefCell<&'a mut Resolver>,
    /// The form of the word that the call turned out to be.
    pattern: RefCell<Option<Arc<Pattern>>>,
    span: &'a Span,
    arguments: &'a [Argument],
    /// A bare word has no value.
    options: Vec<(&'a str, Option<&'a Argument>, &'a Span)>,
}

pub(super) fn kind(
    resolver: &mut Resolver,
    item: &Argument,
) -> Resolved<(Kind, Option<Arc<Pattern>>)> {
    let (name, arguments) = match &item.term {
        Term::Text(text) => {
            let words = vec![literal(text, &item.span)?];
            return Ok((Kind::Scalar(Domain::Words(words)), None));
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
    if let Some((_, span)) = arguments.iter().find_map(|argument| argument.name.as_ref()) {
        return Err(SpecError::new(
            "only the items of a line or of an `each` can have names",
            span,
        ));
    }
    let mut options: Vec<(&str, _, _)> = Vec::new();
    for argument in rest {
        let (word, value) = match (&argument.key, &argument.term) {
            (Some(key), _) => (key, Some(argument)),
            (None, Term::Formula(Expr::Name(Operand::Name(word)))) => (word, None),
            _ => return Err(misuse(&argument.span)),
        };
        if !signature.options.contains(&&*word.0) {
            return Err(unknown("option", word, signature.options.iter().copied()));
        }
        if word.0 != "weight" && options.iter().any(|(name, ..)| *name == word.0) {
            return Err(SpecError::new("this option is given twice", &word.1));
        }
        options.push((word.0.as_str(), value, &word.1));
    }
    let call = Call {
        resolver: RefCell::new(resolver),
        pattern: RefCell::default(),
        span: &item.span,
        arguments: given,
        options,
    };
    Ok(((signature.build)(&call)?, call.pattern.take()))
}

impl Call<'_> {
    fn value(&self, argument: &Argument) -> Resolved<Expr> {
        self.resolver.borrow_mut().value(argument)
    }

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
        self.resolver.borrow_mut().count(&self.arguments[index])
    }

    fn numbers(&self, first: usize, digits: Option<u32>) -> Resolved<Domain> {
        let [low, high] = [first, first + 1].map(|index| self.value(&self.arguments[index]));
        let (low, high) = (low?, high?);
        let domain = Domain::Numbers {
            step: self.step(&low, digits)?,
            low,
            high,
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

    fn step(&self, low: &Expr, digits: Option<u32>) -> Resolved<Option<Box<Step>>> {
        let Some(argument) = self.option("step")? else {
            return Ok(None);
        };
        let size = self
            .value(argument)?
            .eval(&[])
            .and_then(|size| size.whole());
        let origin = low.clone();
        match size.filter(|&size| size > 0 && digits.is_none()) {
            Some(size) => Ok(Some(Box::new(Step { origin, size }))),
            None => Err(SpecError::new(
                "a step is a fixed whole number from 1 up, and is only for integers",
                &argument.span,
            )),
        }
    }

    fn list(&self, domain: Domain) -> Resolved<Kind> {
        let (sorted, distinct) = (self.flag("sorted")?, self.flag("distinct")?);
        let descending = self.flag("descending")?;
        if sorted && descending {
            return Err(SpecError::new(
                "`sorted` means ascending, so it rules out `descending`",
                self.span,
            ));
        }
        let domain = match domain {
            Domain::Symbols(mut symbols) if sorted || descending => {
                symbols.sort_unstable();
                Domain::Symbols(symbols)
            }
            domain => domain,
        };
        Ok(Kind::List(
            self.count(0)?,
            domain,
            Order::Free {
                sorted,
                descending,
                distinct,
            },
        ))
    }

    fn vertex_list(&self, order: Order) -> Resolved<Kind> {
        let (vertices, base) = (self.count(0)?, self.base()?);
        let fewer = |count: &Expr, by: i128| count.clone().with(Op::Subtract, Expr::int(by));
        let domain = Domain::Numbers {
            low: Expr::int(base),
            high: fewer(vertices.ends()[1], 1 - base),
            digits: None,
            step: None,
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
        let weights = self.options.iter().filter(|option| option.0 == "weight");
        let weights = weights.map(|&(_, weight, span)| {
            self.weight(weight.ok_or_else(|| SpecError::new("expected `weight = …`", span))?)
        });
        Ok(Kind::Graph(Box::new(Graph {
            vertices: self.value(&self.arguments[0])?,
            edges,
            rules,
            base: self.base()?,
            weights: weights.collect::<Resolved<_>>()?,
        })))
    }

    fn weight(&self, weight: &Argument) -> Resolved<Domain> {
        let refuse = |message| SpecError::new(message, &weight.span);
        match kind(&mut self.resolver.borrow_mut(), weight)? {
            (Kind::Scalar(domain), _) => Ok(domain),
            (Kind::List(_, Domain::Symbols(symbols), _), Some(pattern)) => {
                let texts = (pattern.lengths().high <= 100)
                    .then(|| pattern.texts(&symbols, MOST_WEIGHT_TEXTS));
                let texts = texts.flatten().ok_or_else(|| {
                    refuse("the pattern of a weight may match at most 2,000 short texts")
                })?;
                let texts = texts.iter().map(|text| literal(text, &weight.span));
                Ok(Domain::Words(texts.collect::<Resolved<_>>()?))
            }
            _ => Err(refuse("expected `int`, `real`, `choice` or `pattern`")),
        }
    }

    fn table(
        &self,
        cells: Domain,
        falls: bool,
        once: Vec<i128>,
        diagonal: Option<i128>,
    ) -> Resolved<Kind> {
        let table = Table {
            rows: self.count(0)?,
            columns: self.count(1)?,
            symmetric: self.flag("symmetric")?,
            distinct: self.flag("distinct")?,
            cells,
            falls,
            once,
            diagonal,
        };
        check_table(&table, self.span)?;
        Ok(Kind::Table(table.into()))
    }
}

pub(super) fn check_table(table: &Table, span: &Span) -> Resolved<()> {
    let is_mirrored = table.symmetric || table.diagonal.is_some();
    let message = if table.distinct && !table.cells.is_numeric() {
        "only the cells of a `matrix` can be distinct"
    } else if is_mirrored && (table.distinct || table.falls || !table.once.is_empty()) {
        "`symmetric` and `diagonal` rule out `distinct`, `fall` and `once`"
    } else {
        return Ok(());
    };
    Err(SpecError::new(message, span))
}

pub(super) fn pattern(
    text: &str,
    symbols: Option<&[char]>,
    span: &Span,
) -> Resolved<(Pattern, Vec<char>)> {
    let (pattern, symbols) =
        Pattern::parse(text, symbols).map_err(|why| SpecError::new(why, span))?;
    match symbols.iter().copied().any(is_unprintable) {
        true => Err(SpecError::new(
            "a pattern may hold only printable characters",
            span,
        )),
        false => Ok((pattern, symbols)),
    }
}

fn patterned_word(call: &Call) -> Resolved<Kind> {
    let form = &call.arguments[0];
    let (pattern, symbols) = pattern(text(form)?, None, &form.span)?;
    let lengths = pattern.lengths();
    call.pattern.replace(Some(Arc::new(pattern)));
    let count = match lengths.low == lengths.high {
        true => Count::Exact(Expr::int(lengths.low)),
        false => Count::Range(Expr::int(lengths.low), Expr::int(lengths.high)),
    };
    Ok(Kind::List(count, Domain::Symbols(symbols), Order::ANY))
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
    symbols_in(text(argument)?, &argument.span)
}

pub(super) fn symbols_in(text: &str, span: &Span) -> Resolved<Vec<char>> {
    let written: Vec<char> = text.chars().collect();
    let refuse = |message: &str| Err(SpecError::new(message, span));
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
    let diagonal = call.option("diagonal")?.map(|argument| {
        let written = symbols(argument)?;
        let atom = cells.iter().position(|&cell| written == [cell]);
        let refusal = || SpecError::new("expected one of the grid's characters", &argument.span);
        atom.map(|atom| atom as i128).ok_or_else(refusal)
    });
    let diagonal = diagonal.transpose()?;
    let once_atoms = (cells.len() as i128..).take(once.len()).collect();
    call.table(
        Domain::Symbols([cells, once].concat()),
        fall.is_some(),
        once_atoms,
        diagonal,
    )
}

fn matrix(call: &Call) -> Resolved<Kind> {
    let digits = call
        .small_option("digits", MOST_DIGITS)?
        .map(|digits| digits as u32);
    let diagonal = call.option("diagonal")?.map(|argument| {
        let value = call.value(argument)?.eval(&[]);
        let [below, above] = [false, true].map(|up| value?.scaled(digits.unwrap_or(0), up));
        let refusal = || {
            SpecError::new(
                "expected a fixed number with the matrix's decimals",
                &argument.span,
            )
        };
        below.filter(|_| below == above).ok_or_else(refusal)
    });
    call.table(
        call.numbers(2, digits)?,
        false,
        Vec::new(),
        diagonal.transpose()?,
    )
}

fn tree(call: &Call) -> Resolved<Kind> {
    let edges = call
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
