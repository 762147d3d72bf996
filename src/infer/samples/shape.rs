//! The bare structure of a spec, and what it meets when it is walked over the samples.

use super::sample::{Sample, Token, joined};

/// Of a list, so many tokens are enough to price it.
pub const PRICED_TOKENS: usize = 32;

/// The values in scope, outermost first: one for each single token, and one for each loop's index.
pub type Values = Vec<Option<i128>>;
/// A place in `Values`.
pub type Var = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    Fixed(i128),
    Linear {
        var: Var,
        times: i128,
        plus: i128,
    },
    Product(Var, Var),
    /// The first less the second, plus a constant.
    Difference(Var, Var, i128),
    PowerOfTwo(Var),
    /// Nothing says how many.
    Free,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    One,
    /// At most one in a line.
    Many(Length),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    Line(Vec<Field>),
    /// A line whose first token says what kind it is.
    Keyed(Option<NextList>),
    Repeat {
        /// With a free count, the rounds go on to the end of the input, or to the sentinel.
        count: Length,
        sentinel: Option<String>,
        body: Vec<Shape>,
        /// Its body is still being found, so only its first round is walked.
        is_open: bool,
    },
}

/// Lines of one kind are each followed by a list on a line of its own.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NextList {
    pub key: String,
    /// The place in the first line of the list's length.
    pub count_at: usize,
}

impl Length {
    pub fn of(var: Var) -> Self {
        Self::Linear {
            var,
            times: 1,
            plus: 0,
        }
    }

    pub fn eval(self, values: &[Option<i128>]) -> Option<i128> {
        let value = |var: Var| values[var].filter(|value| (0..1 << 40).contains(value));
        let length = match self {
            Self::Fixed(length) => length,
            Self::Linear { var, times, plus } => value(var)? * times + plus,
            Self::Product(a, b) => value(a)? * value(b)?,
            Self::Difference(a, b, plus) => value(a)? - value(b)? + plus,
            Self::PowerOfTwo(var) => 1 << value(var).filter(|&power| power < 40)?,
            Self::Free => return None,
        };
        (length >= 0).then_some(length)
    }

    pub fn vars(self) -> Vec<Var> {
        match self {
            Self::Linear { var, .. } | Self::PowerOfTwo(var) => vec![var],
            Self::Product(a, b) | Self::Difference(a, b, _) => vec![a, b],
            Self::Fixed(_) | Self::Free => Vec::new(),
        }
    }

    /// Every length that can be made from the last few of `vars` values, the plainest first.
    pub fn all(vars: usize) -> Vec<Self> {
        let near = vars.saturating_sub(10)..vars;
        let mut all = Vec::new();
        for (times, plus) in [
            (1, 0),
            (1, -1),
            (2, 0),
            (1, 1),
            (1, -2),
            (3, 0),
            (2, -1),
            (2, 1),
        ] {
            all.extend(near.clone().map(|var| Self::Linear { var, times, plus }));
        }
        for b in near.clone() {
            all.extend([Self::PowerOfTwo(b), Self::Product(b, b)]);
            for a in near.start..b {
                all.extend([
                    Self::Product(a, b),
                    Self::Difference(a, b, 0),
                    Self::Difference(a, b, 1),
                ]);
            }
        }
        all
    }
}

/// One line of a sample, as a shape met it; or one start of a `repeat`.
#[derive(Clone)]
pub struct Visit<'a> {
    pub tokens: &'a [Token<'a>],
    /// Those of the line itself included.
    pub values: Values,
}

/// What one shape met.
#[derive(Default)]
pub struct Met<'a> {
    pub visits: Vec<Visit<'a>>,
    /// For a `repeat`: its rounds at each visit, and what its body met.
    pub rounds: Vec<usize>,
    pub inner: Vec<Met<'a>>,
}

/// A place in one sample.
#[derive(Clone)]
pub struct Thread<'a> {
    pub sample: &'a Sample<'a>,
    pub line: usize,
    pub values: Values,
    /// It found no first round in an open `repeat`, so it has nothing to say about the body.
    pub is_absent: bool,
}

impl<'a> Thread<'a> {
    /// Past the end, lines are empty: a last empty line is often not saved.
    pub fn tokens(&self) -> &'a [Token<'a>] {
        self.sample.lines.get(self.line).map_or(&[], Vec::as_slice)
    }

    pub fn lines_left(&self) -> usize {
        self.sample.lines.len().saturating_sub(self.line)
    }
}

pub struct Walk {
    /// The visits to keep of each shape.
    pub most_visits: usize,
    /// Lines walked, and tokens kept.
    pub work: usize,
}

impl Walk {
    /// What the shapes meet, and where each sample then stands. `None` if one does not fit.
    pub fn all<'a>(
        &mut self,
        shapes: &[Shape],
        samples: &'a [Sample<'a>],
    ) -> Option<(Vec<Met<'a>>, Vec<Thread<'a>>)> {
        let mut met = Vec::new();
        let threads = samples.iter().map(|sample| {
            let mut thread = Thread {
                sample,
                line: 0,
                values: Vec::new(),
                is_absent: false,
            };
            self.block(shapes, &mut thread, &mut met).map(|()| thread)
        });
        let threads = threads.collect::<Option<_>>()?;
        Some((met, threads))
    }

    fn block<'a>(
        &mut self,
        shapes: &[Shape],
        thread: &mut Thread<'a>,
        met: &mut Vec<Met<'a>>,
    ) -> Option<()> {
        met.resize_with(shapes.len(), Met::default);
        for (shape, met) in shapes.iter().zip(met) {
            let tokens = thread.tokens();
            self.work += 1;
            match shape {
                Shape::Line(fields) => bind(fields, tokens, &mut thread.values)?,
                Shape::Keyed(_) if tokens.is_empty() => return None,
                Shape::Keyed(_) => {}
                Shape::Repeat { .. } => {
                    self.repeat(shape, thread, met)?;
                    continue;
                }
            }
            if met.visits.len() < self.most_visits {
                self.work += 20 + 3 * tokens.len().min(PRICED_TOKENS);
                met.visits.push(Visit {
                    tokens,
                    values: thread.values.clone(),
                });
            }
            thread.line += 1;
            if let Shape::Keyed(Some(list)) = shape
                && tokens[0].text == list.key
            {
                let next = thread.tokens();
                (tokens.get(list.count_at)?.integer()? == next.len() as i128).then_some(())?;
                met.inner.resize_with(1, Met::default);
                if met.inner[0].visits.len() < self.most_visits {
                    met.inner[0].visits.push(Visit {
                        tokens: next,
                        values: Vec::new(),
                    });
                }
                thread.line += 1;
            }
        }
        Some(())
    }

    fn repeat<'a>(
        &mut self,
        shape: &Shape,
        thread: &mut Thread<'a>,
        met: &mut Met<'a>,
    ) -> Option<()> {
        let Shape::Repeat {
            count,
            sentinel,
            body,
            is_open,
        } = shape
        else {
            return None;
        };
        let wanted = match count {
            Length::Free => usize::MAX,
            count => usize::try_from(count.eval(&thread.values)?)
                .ok()
                .filter(|&n| n <= thread.lines_left() + 1)?,
        };
        let (outer, mut rounds) = (thread.values.len(), 0);
        met.inner.resize_with(body.len(), Met::default);
        let is_at_sentinel = |thread: &Thread| {
            sentinel
                .as_ref()
                .is_some_and(|end| thread.lines_left() == 1 && joined(thread.tokens()) == *end)
        };
        if met.visits.len() < self.most_visits {
            met.visits.push(Visit {
                tokens: &[],
                values: thread.values.clone(),
            });
        }
        while rounds < wanted
            && !(*count == Length::Free && (thread.lines_left() == 0 || is_at_sentinel(thread)))
        {
            rounds += 1;
            let start = thread.line;
            thread.values.push(Some(rounds as i128));
            self.block(body, thread, &mut met.inner)?;
            if *is_open {
                break;
            }
            thread.values.truncate(outer);
            (thread.line > start).then_some(())?;
        }
        met.rounds.resize(met.visits.len(), rounds);
        if *is_open {
            thread.is_absent |= rounds == 0;
        } else if sentinel.is_some() {
            is_at_sentinel(thread).then_some(())?;
            thread.line += 1;
        }
        Some(())
    }
}

/// Checks that the fields take exactly these tokens, and adds the single ones to `values`.
pub fn bind(fields: &[Field], tokens: &[Token], values: &mut Values) -> Option<()> {
    let mut at = 0;
    for field in fields {
        at += match field {
            Field::One => {
                values.push(tokens.get(at)?.integer());
                1
            }
            Field::Many(length) => {
                let rest = (tokens.len() + 1).checked_sub(fields.len())?;
                (*length == Length::Free || length.eval(values)? == rest as i128).then_some(rest)?
            }
        };
    }
    (at == tokens.len()).then_some(())
}

/// Every way to cut these lines into fields. The visits' values are those before the line.
pub fn line_shapes(visits: &[Visit]) -> Vec<Vec<Field>> {
    const MOST_SINGLES: usize = 8;
    let Some(first) = visits.first() else {
        return Vec::new();
    };
    let width = first.tokens.len();
    let mut all = Vec::from_iter((width <= MOST_SINGLES).then(|| vec![Field::One; width]));
    for before in 0..=width.min(4) {
        let mut lengths = Length::all(first.values.len() + before);
        lengths.extend((before <= 1).then_some(Length::Free));
        lengths.extend(
            (before <= 1 && width >= before + 4).then(|| Length::Fixed((width - before) as i128)),
        );
        for length in lengths {
            let fields = [vec![Field::One; before], vec![Field::Many(length)]].concat();
            let with_last = (length != Length::Free).then(|| [&fields[..], &[Field::One]].concat());
            all.extend(std::iter::once(fields).chain(with_last));
        }
    }
    let widest = visits
        .iter()
        .map(|visit| visit.tokens.len())
        .max()
        .unwrap_or(0);
    let mut values = Vec::new();
    all.retain(|fields| {
        // An odd length that is never more than 1 could be anything.
        let is_odd = |field: &Field| matches!(field, Field::Many(length) if !matches!(length, Length::Linear { times: 1, plus: -1 | 0, .. } | Length::Free));
        if widest <= fields.len() && fields.iter().any(is_odd) {
            return false;
        }
        visits.iter().all(|visit| {
            values.clone_from(&visit.values);
            bind(fields, visit.tokens, &mut values).is_some()
        })
    });
    all
}
