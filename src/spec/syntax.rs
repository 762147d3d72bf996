//! The spec's grammar. It knows calls, blocks and expressions, but not what any call means.

use winnow::ascii::{digit1, till_line_ending};
use winnow::combinator::{alt, cut_err, eof, fail, not, opt, peek, preceded, repeat, terminated};
use winnow::error::{ContextError, ErrMode, ParseError};
use winnow::prelude::*;
use winnow::stream::{LocatingSlice, Location, Stream};
use winnow::token::{any, none_of, one_of, take_while};

use super::expr::{Decimal, Expr, Op};
use super::{LARGEST_SPEC, Span, SpecError};

/// These bound the depth of every later walk over the tree.
const DEEPEST: usize = 24;
const MOST_OPERATORS: usize = 200;

pub type Word = (String, Span);
pub type Formula = Expr<Operand>;

/// A call of one of these in an argument is a number, and not an item.
const FUNCTIONS: [&str; 8] = ["min", "max", "not", "len", "sum", "count", "any", "all"];

/// The spans are those of the whole operand.
#[derive(Clone, Debug)]
pub enum Operand {
    Name(Word),
    Text(Word),
    Index(Word, Vec<Formula>, Span),
    Call(Word, Vec<Formula>, Span),
}

#[derive(Debug)]
pub enum Statement {
    Line(Vec<Item>),
    Repeat {
        index: Option<Word>,
        count: Box<Argument>,
        is_distinct: bool,
        body: Vec<Statement>,
    },
    /// Lines in braces, which make one option of an `either`.
    Group(Span, Vec<Statement>),
    Either(Span, Vec<Statement>),
    Require(Formula, Span),
    Sum(Word, Formula, Span),
}

#[derive(Debug)]
pub struct Item {
    pub name: Option<Word>,
    /// A call or a text.
    pub what: Argument,
}

#[derive(Debug)]
pub struct Argument {
    /// The `base` of `base = 0`.
    pub key: Option<Word>,
    /// The `x` of `each(n, x: int(1, 9))`.
    pub name: Option<Word>,
    pub term: Term,
    pub span: Span,
}

#[derive(Debug)]
pub enum Term {
    Formula(Formula),
    Range(Formula, Formula),
    Text(String),
    Call(Word, Vec<Argument>),
}

type Source<'a> = LocatingSlice<&'a str>;
/// The context is what was expected.
type Fault = ErrMode<ContextError<&'static str>>;
type Parsed<T> = Result<T, Fault>;

pub fn parse(text: &str) -> Result<Vec<Statement>, SpecError> {
    check_limits(text)?;
    let end = eof.context("a line such as `n: int(1, 100)`");
    let parsed = terminated(statements, end).parse(Source::new(text));
    parsed.map_err(|fault| explain(text, &fault, "the end of the spec"))
}

/// The condition that fills `text` from `start` on.
pub fn condition(text: &str, start: usize) -> Result<Formula, SpecError> {
    // The limit on operators is for one line, and a condition has only one.
    check_limits(&text[start..])
        .map_err(|fault| SpecError::new(fault.message, &(start..text.len())))?;
    let skip = |source: &mut Source| {
        source.next_slice(start);
        blanks(source)
    };
    let end = expect(eof, "an operator such as `>=` or `==`, or the end");
    let mut whole = preceded(skip, terminated(expect(formula, "a condition"), end));
    (whole.parse(Source::new(text))).map_err(|fault| explain(text, &fault, "the end"))
}

fn explain(
    text: &str,
    fault: &ParseError<Source, ContextError<&'static str>>,
    end: &str,
) -> SpecError {
    let expected = fault.inner().context().next().unwrap_or(&"something else");
    let rest = &text[fault.offset()..];
    let word = rest.find(|c: char| !is_name_part(c)).unwrap_or(rest.len());
    let length = word.max(rest.chars().next().map_or(0, char::len_utf8));
    let found = match &rest[..length] {
        "" => end.to_owned(),
        "\n" | "\r" => "the end of the line".to_owned(),
        found => format!("`{found}`"),
    };
    let span = fault.offset()..fault.offset() + length;
    SpecError::new(format!("expected {expected}, found {found}"), &span)
}

fn check_limits(text: &str) -> Result<(), SpecError> {
    if text.len() > LARGEST_SPEC {
        return Err(SpecError::new("a spec may be at most 64 KB long", &(0..0)));
    }
    let (mut depth, mut operators) = (0usize, 0);
    let (mut in_text, mut in_comment, mut is_escaped) = (false, false, false);
    for (at, character) in text.char_indices() {
        match character {
            '\n' => (in_text, in_comment, is_escaped, operators) = (false, false, false, 0),
            _ if in_comment || std::mem::take(&mut is_escaped) => {}
            '"' => in_text = !in_text,
            _ if in_text => is_escaped = character == '\\',
            '#' => in_comment = true,
            '(' | '{' | '[' => depth += 1,
            ')' | '}' | ']' => depth = depth.saturating_sub(1),
            '+' | '-' | '*' | '/' | '%' | '^' | '<' | '>' | '=' | ',' => operators += 1,
            _ if ["and", "or", "not"]
                .iter()
                .any(|word| text[at..].starts_with(word)) =>
            {
                operators += 1
            }
            _ => {}
        }
        let message = match (depth > DEEPEST, operators > MOST_OPERATORS) {
            (true, _) => format!("brackets may be nested at most {DEEPEST} deep"),
            (_, true) => format!("a line may have at most {MOST_OPERATORS} operators and commas"),
            _ => continue,
        };
        return Err(SpecError::new(message, &(at..at + 1)));
    }
    Ok(())
}

fn statements(source: &mut Source) -> Parsed<Vec<Statement>> {
    let line_end = || alt((one_of(['\n', '\r', '}', '#']).void(), eof.void()));
    let ended = expect(peek(line_end()), "another item, or the end of the line");
    preceded(
        gaps,
        repeat(0.., terminated(statement, (blanks, ended, gaps))),
    )
    .parse_next(source)
}

fn statement(source: &mut Source) -> Parsed<Statement> {
    let start = source.current_token_start();
    if opt(keyword("repeat")).parse_next(source)?.is_some() {
        let index = opt(terminated(word, symbol(":"))).parse_next(source)?;
        let count = Box::new(expect(argument, "a count").parse_next(source)?);
        let option = preceded(symbol(","), expect(keyword("distinct"), "`distinct`"));
        let is_distinct = opt(option).parse_next(source)?.is_some();
        let body = block(source)?;
        Ok(Statement::Repeat {
            index,
            count,
            is_distinct,
            body,
        })
    } else if source.starts_with('{') {
        Ok(Statement::Group(start..start + 1, block(source)?))
    } else if opt(keyword("either")).parse_next(source)?.is_some() {
        Ok(Statement::Either(
            start..start + "either".len(),
            block(source)?,
        ))
    } else if opt(keyword("require")).parse_next(source)?.is_some() {
        let (condition, span) = expect(formula.with_span(), "a condition").parse_next(source)?;
        Ok(Statement::Require(condition, span))
    } else if opt(keyword("sum")).parse_next(source)?.is_some() {
        let name = expect(word, "a name").parse_next(source)?;
        expect(symbol("<="), "`<=`").parse_next(source)?;
        let bound = expect(formula, "a bound").parse_next(source)?;
        Ok(Statement::Sum(
            name,
            bound,
            start..source.previous_token_end(),
        ))
    } else {
        repeat(1.., item).map(Statement::Line).parse_next(source)
    }
}

fn block(source: &mut Source) -> Parsed<Vec<Statement>> {
    expect(symbol("{"), "`{`").parse_next(source)?;
    terminated(statements, expect(symbol("}"), "a line, or `}`")).parse_next(source)
}

fn item(source: &mut Source) -> Parsed<Item> {
    let name = opt(terminated(word, symbol(":"))).parse_next(source)?;
    let mut what = alt((text.map(Term::Text), call)).with_span();
    let (term, span) = match name {
        Some(_) => expect(what, "an item such as `int(1, 100)`").parse_next(source)?,
        None => what.parse_next(source)?,
    };
    let what = Argument {
        key: None,
        name: None,
        term,
        span,
    };
    Ok(Item { name, what })
}

fn call(source: &mut Source) -> Parsed<Term> {
    let name = word(source)?;
    expect(symbol("("), "`(` after an item, or `:` after a name").parse_next(source)?;
    let mut arguments = Vec::new();
    while opt(symbol(")")).parse_next(source)?.is_none() {
        arguments.push(expect(argument, "an argument").parse_next(source)?);
        expect(alt((symbol(","), peek(symbol(")")))), "`,` or `)`").parse_next(source)?;
    }
    Ok(Term::Call(name, arguments))
}

fn argument(source: &mut Source) -> Parsed<Argument> {
    let key = opt(terminated(word, (symbol("="), not("=")))).parse_next(source)?;
    let name = opt(terminated(word, symbol(":"))).parse_next(source)?;
    let is_item = peek((
        word.verify(|(name, _): &Word| !FUNCTIONS.contains(&&**name)),
        "(",
    ));
    let upper = opt(preceded(symbol(".."), expect(formula, "the range's end")));
    let numbers = (formula, upper).map(|(low, high)| match high {
        Some(high) => Term::Range(low, high),
        None => Term::Formula(low),
    });
    let term = alt((text.map(Term::Text), preceded(is_item, call), numbers));
    let (term, span) = term.with_span().parse_next(source)?;
    Ok(Argument {
        key,
        name,
        term,
        span,
    })
}

fn formula(source: &mut Source) -> Parsed<Formula> {
    let conjunction =
        |s: &mut Source| chain(s, negation, |s| keyword("and").value(Op::And).parse_next(s));
    chain(source, conjunction, |s| {
        keyword("or").value(Op::Or).parse_next(s)
    })
}

fn negation(source: &mut Source) -> Parsed<Formula> {
    let nots: usize = repeat(0.., keyword("not")).parse_next(source)?;
    let inner = comparison(source)?;
    Ok((0..nots).fold(inner, |inner, _| inner.negated()))
}

/// `a < b <= c` means both, as it does in a statement.
fn comparison(source: &mut Source) -> Parsed<Formula> {
    let relations = [
        ("<=", Op::AtMost),
        (">=", Op::AtLeast),
        ("==", Op::Equal),
        ("!=", Op::Unequal),
        ("<", Op::Less),
        (">", Op::Greater),
    ];
    let mut left = sum(source)?;
    let mut all: Option<Formula> = None;
    while let Some(op) = opt(|s: &mut Source| operator(s, &relations)).parse_next(source)? {
        let right = expect(sum, "a value").parse_next(source)?;
        // Repeating a side that is itself a chain would double the tree at every level.
        if all.is_some() && (has_comparison(&left) || size(&left) > 2 * MOST_OPERATORS + 1) {
            return expect(fail, "`and` between these comparisons").parse_next(source);
        }
        let pair = std::mem::replace(&mut left, right.clone()).with(op, right);
        all = Some(match all {
            Some(earlier) => earlier.with(Op::And, pair),
            None => pair,
        });
    }
    Ok(all.unwrap_or(left))
}

fn has_comparison(formula: &Formula) -> bool {
    matches!(formula, Expr::Binary(op, sides) if op.is_comparison() || sides.iter().any(has_comparison))
}

fn size(formula: &Formula) -> usize {
    1 + match formula {
        Expr::Binary(_, sides) => sides.iter().map(size).sum(),
        Expr::Name(Operand::Index(_, parts, _) | Operand::Call(_, parts, _)) => {
            parts.iter().map(size).sum()
        }
        _ => 0,
    }
}

fn sum(source: &mut Source) -> Parsed<Formula> {
    const PRODUCTS: [(&str, Op); 3] =
        [("*", Op::Multiply), ("/", Op::Divide), ("%", Op::Remainder)];
    let product = |s: &mut Source| chain(s, signed, |s| operator(s, &PRODUCTS));
    chain(source, product, |s| {
        operator(s, &[("+", Op::Add), ("-", Op::Subtract)])
    })
}

fn signed(source: &mut Source) -> Parsed<Formula> {
    // The magnitude of `i128::MIN` does not fit in an `i128`, so it is parsed with its sign.
    if opt(symbol("-170141183460469231731687303715884105728"))
        .parse_next(source)?
        .is_some()
    {
        return Ok(Expr::int(i128::MIN));
    }
    let minuses: usize = repeat(0.., symbol("-")).parse_next(source)?;
    let mut value = atom(source)?;
    if opt(symbol("^")).parse_next(source)?.is_some() {
        value = value.with(Op::Power, expect(signed, "an exponent").parse_next(source)?);
    }
    Ok(if minuses % 2 == 1 {
        Expr::int(0).with(Op::Subtract, value)
    } else {
        value
    })
}

fn atom(source: &mut Source) -> Parsed<Formula> {
    let closing = |expected| expect(symbol(")"), expected);
    let value = || expect(formula, "a value");
    let start = source.current_token_start();
    let Some(name) = opt(word).parse_next(source)? else {
        let bracketed = preceded(symbol("("), terminated(value(), closing("`)`")));
        let text = text.with_span().map(|text| Expr::Name(Operand::Text(text)));
        return alt((number.map(Expr::Constant), bracketed, text)).parse_next(source);
    };
    let op = [("min", Op::Min), ("max", Op::Max)]
        .into_iter()
        .find(|it| it.0 == name.0);
    if opt(symbol("(")).parse_next(source)?.is_some() {
        let first = value().parse_next(source)?;
        let mut rest: Vec<Formula> =
            repeat(0.., preceded(symbol(","), value())).parse_next(source)?;
        closing("`,` or `)`").parse_next(source)?;
        if let Some((_, op)) = op.filter(|_| !rest.is_empty()) {
            return Ok(rest.into_iter().fold(first, |all, next| all.with(op, next)));
        }
        rest.insert(0, first);
        return Ok(Expr::Name(Operand::Call(
            name,
            rest,
            start..source.previous_token_end(),
        )));
    }
    let index = preceded(symbol("["), terminated(value(), expect(symbol("]"), "`]`")));
    let indices: Vec<Formula> = repeat(0.., index).parse_next(source)?;
    Ok(Expr::Name(match indices.is_empty() {
        true => Operand::Name(name),
        false => Operand::Index(name, indices, start..source.previous_token_end()),
    }))
}

fn number(source: &mut Source) -> Parsed<Decimal> {
    let digits = || (digit1, take_while(0.., ('0'..='9', '_'))).take();
    peek(digit1).parse_next(source)?;
    let exponent = preceded(one_of(['e', 'E']), (opt(one_of(['-', '+'])), digit1).take());
    let parts = (digits(), opt(preceded('.', digits())), opt(exponent));
    let value = parts.verify_map(
        |(whole, fraction, exponent): (&str, Option<&str>, Option<&str>)| {
            let fraction = fraction.unwrap_or_default().replace('_', "");
            let units: i128 = (whole.replace('_', "") + &fraction).parse().ok()?;
            let places =
                (fraction.len() as i32).checked_sub(exponent.map_or(Ok(0), str::parse).ok()?)?;
            let units = units.checked_mul(10i128.checked_pow(places.min(0).unsigned_abs())?)?;
            (places <= 30).then_some(Decimal {
                units,
                places: places.max(0) as u32,
            })
        },
    );
    terminated(expect(value, "a number of at most 128 bits"), blanks).parse_next(source)
}

fn text(source: &mut Source) -> Parsed<String> {
    let character = alt((
        preceded('\\', one_of(['"', '\\'])),
        none_of(['"', '\n', '\r']),
    ));
    let closing = expect(symbol("\""), "the closing `\"`");
    preceded('"', terminated(repeat(0.., character), closing)).parse_next(source)
}

fn chain(
    source: &mut Source,
    mut operand: impl FnMut(&mut Source) -> Parsed<Formula>,
    mut joint: impl FnMut(&mut Source) -> Parsed<Op>,
) -> Parsed<Formula> {
    let mut all = operand(source)?;
    while let Some(op) = opt(|s: &mut Source| joint(s)).parse_next(source)? {
        all = all.with(
            op,
            expect(|s: &mut Source| operand(s), "a value").parse_next(source)?,
        );
    }
    Ok(all)
}

fn operator(source: &mut Source, table: &[(&'static str, Op)]) -> Parsed<Op> {
    match table
        .iter()
        .find(|(spelling, _)| source.starts_with(spelling))
    {
        Some(&(spelling, op)) => symbol(spelling).value(op).parse_next(source),
        None => fail.parse_next(source),
    }
}

fn is_name_part(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn word(source: &mut Source) -> Parsed<Word> {
    let name = (
        any.verify(|c: &char| c.is_alphabetic() || *c == '_'),
        take_while(0.., is_name_part),
    );
    terminated(name.take().map(str::to_owned).with_span(), blanks).parse_next(source)
}

/// A keyword that a colon follows is a name after all, as in `sum: int(1, 9)`.
fn keyword<'a>(wanted: &'static str) -> impl Parser<Source<'a>, (), Fault> {
    (
        word.verify(move |(name, _): &Word| name == wanted),
        not(":"),
    )
        .void()
}

fn symbol<'a>(wanted: &'static str) -> impl Parser<Source<'a>, (), Fault> {
    (wanted, blanks).void()
}

fn expect<'a, T>(
    parser: impl Parser<Source<'a>, T, Fault>,
    what: &'static str,
) -> impl Parser<Source<'a>, T, Fault> {
    cut_err(parser).context(what)
}

fn blanks(source: &mut Source) -> Parsed<()> {
    take_while(0.., [' ', '\t', '\u{a0}'])
        .void()
        .parse_next(source)
}

/// Blank lines and comments.
fn gaps(source: &mut Source) -> Parsed<()> {
    let gap = alt((
        one_of(char::is_whitespace).void(),
        ('#', till_line_ending).void(),
    ));
    repeat(0.., gap).parse_next(source)
}
