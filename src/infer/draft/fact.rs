//! One thing that is believed about the input: where it came from, and how it could be looser.

use super::formula::{self, Formula};
use crate::spec::{Decimal, Expr, Op};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    Samples,
    /// The source of the solution with this name.
    Program(String),
    /// How the solution with this name behaved.
    Witness(String),
    Validator,
    Statement,
}

impl Origin {
    pub fn is_certain(&self) -> bool {
        matches!(self, Self::Validator | Self::Statement)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum GuessKind {
    Smaller,
    Zero,
    Negative,
    Larger,
    /// A promise is broken, or a number passes another that bounded it.
    Promise,
    Characters,
}

#[derive(Clone, Debug)]
pub struct Fact<T> {
    /// What is likely.
    pub value: T,
    pub origin: Origin,
    /// The doubtful steps beyond it. Each allows all that those before it allow.
    pub looser: Vec<Step<T>>,
    steps_made: usize,
}

#[derive(Clone, Debug)]
pub struct Step<T> {
    pub value: T,
    pub kind: GuessKind,
    /// How likely the inputs that it adds are to be legal, from 0 to 1.
    pub chance: f32,
    /// It stays the same when other steps come and go.
    pub(super) number: usize,
}

impl<T> Fact<T> {
    pub fn new(value: T, origin: Origin) -> Self {
        Self {
            value,
            origin,
            looser: Vec::new(),
            steps_made: 0,
        }
    }

    pub fn from_samples(value: T) -> Self {
        Self::new(value, Origin::Samples)
    }

    /// Adds a step beyond all the others.
    pub fn allow(&mut self, value: T, kind: GuessKind, chance: f32) {
        self.looser.push(Step {
            value,
            kind,
            chance,
            number: self.steps_made,
        });
        self.steps_made += 1;
    }

    /// Whether evidence from `origin` may change it.
    pub fn yields_to(&self, origin: &Origin) -> bool {
        origin.is_certain() || !self.origin.is_certain()
    }

    /// Replaces the value and drops the steps, unless the fact is certain and `origin` is not.
    pub fn set(&mut self, value: T, origin: Origin) {
        if self.yields_to(&origin) {
            (self.value, self.origin) = (value, origin);
            self.looser.clear();
        }
    }
}

/// What can be done to a fact of any type.
pub(super) trait Settle {
    /// The step becomes likely. With no origin, the fact keeps its own.
    fn confirm(&mut self, number: usize, origin: Option<Origin>);
    /// Drops the step, and those beyond it.
    fn rule_out(&mut self, number: usize, origin: Origin);
}

impl<T: Clone> Settle for Fact<T> {
    fn confirm(&mut self, number: usize, origin: Option<Origin>) {
        if let Some(at) = self.looser.iter().position(|step| step.number == number) {
            self.value = self.looser[at].value.clone();
            self.looser.drain(..=at);
            // That a step is legal says nothing certain about the steps beyond it.
            if let Some(origin) = origin.filter(|it| self.looser.is_empty() || !it.is_certain()) {
                self.origin = origin;
            }
        }
    }

    fn rule_out(&mut self, number: usize, origin: Origin) {
        if let Some(at) = self.looser.iter().position(|step| step.number == number) {
            self.looser.truncate(at);
            if at == 0 && self.yields_to(&origin) {
                self.origin = origin;
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum End {
    Low,
    High,
}

/// The bounds of a number, or of how many there are of something. Both are inclusive.
#[derive(Clone, Debug)]
pub struct Range {
    pub low: Fact<Formula>,
    pub high: Fact<Formula>,
    /// The least and the greatest in the samples. `None` for a count that the layout gives.
    pub seen: Option<(Decimal, Decimal)>,
}

impl Range {
    pub fn new(low: Formula, high: Formula) -> Self {
        Self {
            low: Fact::from_samples(low),
            high: Fact::from_samples(high),
            seen: None,
        }
    }

    pub fn exactly(count: Formula) -> Self {
        Self::new(count.clone(), count)
    }

    /// Its one likely value, if it has only one.
    pub fn exact(&self) -> Option<&Formula> {
        (self.low.value == self.high.value).then_some(&self.low.value)
    }

    pub fn is_guessed(&self) -> bool {
        !(self.low.origin.is_certain() && self.high.origin.is_certain())
    }

    pub fn end(&self, end: End) -> &Fact<Formula> {
        match end {
            End::Low => &self.low,
            End::High => &self.high,
        }
    }

    pub fn end_mut(&mut self, end: End) -> &mut Fact<Formula> {
        match end {
            End::Low => &mut self.low,
            End::High => &mut self.high,
        }
    }

    /// Nothing beyond `limit` is legal, not even as a guess. A limit that the samples pass is ignored.
    pub fn limit(&mut self, end: End, limit: i128, origin: Origin) {
        let (op, limit) = (end.tighter(), Expr::int(limit));
        let tightened = |bound: &Formula| {
            let parts = [formula::parts(bound, op), vec![limit.clone()]].concat();
            formula::tightest(parts, op).unwrap_or_else(|| limit.clone())
        };
        let is_passed = self.seen.is_some_and(|(least, greatest)| {
            let seen = Expr::Constant(if end == End::Low { least } else { greatest });
            tightened(&seen) != seen
        });
        let fact = self.end_mut(end);
        if is_passed || !fact.yields_to(&origin) {
            return;
        }
        let value = tightened(&fact.value);
        if value != fact.value {
            (fact.value, fact.origin) = (value, origin);
        }
        let mut before = fact.value.clone();
        fact.looser.retain_mut(|step| {
            step.value = tightened(&step.value);
            std::mem::replace(&mut before, step.value.clone()) != step.value
        });
    }

    /// Values as far as `reach` are likely. A bound that is another number stays as it is.
    pub fn reach(&mut self, end: End, reach: i128, origin: Origin) {
        let reach = Expr::int(reach);
        let is_within = |bound: &Formula| match end {
            End::Low => formula::is_at_most(&reach, bound),
            End::High => formula::is_at_most(bound, &reach),
        };
        let fact = self.end_mut(end);
        if fact.yields_to(&origin) && is_within(&fact.value) && fact.value != reach {
            fact.looser.retain(|step| !is_within(&step.value));
            fact.value = reach.clone();
            if fact.looser.is_empty() || !origin.is_certain() {
                fact.origin = origin;
            }
        }
    }
}

impl End {
    /// What picks the tighter of two bounds at this end.
    pub fn tighter(self) -> Op {
        match self {
            Self::Low => Op::Max,
            Self::High => Op::Min,
        }
    }
}
