//! One attempt at one input: a walk over the spec that chooses each value in turn.

mod items;
mod scalars;

use super::cost::{self, Cost};
use super::heavy::{HeavyOptions, SizeLevel};
use super::lists::Style;
use super::numbers::{Flavor, Memory, Place};
use super::plan::{EXTREMES, Extreme, Plan, Strategy};
use super::{AttemptError, TOO_LARGE};
use crate::spec::env::{Env, SeenRounds};
use crate::spec::expr::Decimal;
use crate::spec::random::Random;
use crate::spec::tree::{Block, Bounds, Domain, Kind, Node, Repeat, Requirement, Spec};
use crate::spec::value::{Value, Values};
use crate::spec::{LARGEST_INPUT, Span};

/// How often a round is drawn again before the whole attempt is given up.
const RETRIES: usize = 24;
/// Work that retries may waste, beyond an allowance for each round that succeeds.
const WASTE: u64 = 100_000;

type Drawn<T> = Result<T, AttemptError>;

/// How a later attempt differs from the first, which failed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fallback {
    None,
    /// Uses no style, since a style can contradict a condition, as "all equal" does `a != b`.
    Varied,
    /// Gives every value the same chance, to find a round that is not yet taken.
    Uniform,
    Smallest,
}

/// Where in its range a size falls.
#[derive(Clone, Copy)]
enum SizeChoice {
    Largest,
    Large,
    /// Where a product such as m * (n - m) is largest.
    Half,
    Any,
    AnySize,
    Round,
    Smallest,
    At(SizeLevel),
}

/// The choices that one node keeps throughout one input.
#[derive(Clone)]
struct NodeChoices {
    style: Style,
    size_choice: SizeChoice,
    /// A number in a `repeat` is a column: its values are drawn together, as a list.
    column: Vec<i128>,
    /// For `either`: the weight of each option.
    option_weights: Vec<(u32, usize)>,
}

pub struct Draft<'a> {
    spec: &'a Spec,
    plan: Plan,
    fallback: Fallback,
    random: &'a mut Random,
    env: Env,
    /// Scratch for `cost::least`, which binds names as it looks ahead.
    ahead: Vec<Decimal>,
    extreme: Option<Extreme>,
    /// The style that most nodes follow, so that extremes combine.
    common: Option<Style>,
    heavy: Option<HeavyOptions>,
    node_choices: Vec<Option<NodeChoices>>,
    memory: Memory,
    /// The rounds still to come in the innermost `repeat`, this one included.
    rounds_left: usize,
    /// The atoms that this round's columns must have, by node.
    planned: Vec<(usize, i128)>,
    /// Numbers may reach at least this far, so that there are enough for distinct rounds.
    least_reach: i128,
    /// The bytes so far, by the generous estimate of `cost` and by a true lower bound.
    bytes: i128,
    fewest_bytes: i128,
    pub work: u64,
    waste_left: u64,
}

impl<'a> Draft<'a> {
    pub fn new(spec: &'a Spec, plan: Plan, fallback: Fallback, random: &'a mut Random) -> Self {
        let extreme = match plan.strategy {
            _ if fallback != Fallback::None => None,
            Strategy::Extreme(extreme) => Some(extreme),
            Strategy::Swarm if random.one_in(if plan.is_top() { 5 } else { 25 }) => {
                Some(random.pick(&EXTREMES))
            }
            _ => None,
        };
        let common = match extreme {
            _ if plan.strategy == Strategy::Uniform => Some(Style::PLAIN),
            Some(extreme) => Some(Style::of(extreme)),
            None => random
                .one_in(2)
                .then(|| Style::choose(random, plan.scale())),
        };
        Self {
            spec,
            plan,
            fallback,
            random,
            env: Env::new(spec),
            ahead: Vec::new(),
            extreme,
            common,
            heavy: None,
            node_choices: vec![None; spec.nodes],
            memory: Memory::default(),
            rounds_left: 1,
            planned: Vec::new(),
            least_reach: 0,
            bytes: 0,
            fewest_bytes: 0,
            work: 0,
            waste_left: WASTE,
        }
    }

    pub(super) fn with_heavy(self, heavy: Option<HeavyOptions>) -> Self {
        Self {
            common: heavy.map(|heavy| heavy.style).or(self.common),
            heavy,
            ..self
        }
    }

    /// The size level that limits values, where there are no lengths for it to limit.
    fn level_of_values(&self) -> Option<SizeLevel> {
        let heavy = self.heavy.filter(|heavy| heavy.is_fixed_in_size);
        heavy.map(|heavy| heavy.size_level)
    }

    pub(super) fn input(&mut self) -> Drawn<Values> {
        let mut values = Vec::new();
        let mut ceiling = Cost([i128::MAX; _]);
        ceiling.0[0] = self.plan.allowance();
        self.block(&self.spec.body, ceiling, &mut values)?;
        match self.env.exceeded(self.spec) {
            Some(sum) => Err(attempt_error(
                "no input was found that keeps this sum",
                &self.spec.sums[sum].span,
            )),
            None => Ok(Values(values)),
        }
    }

    /// `ceiling` is what may have been spent, in all, by the end of the block.
    fn block(&mut self, block: &Block, mut ceiling: Cost, values: &mut Vec<Value>) -> Drawn<()> {
        for (index, node) in block.nodes.iter().enumerate() {
            let rest = &block.nodes[index + 1..];
            if std::ptr::eq(block, &self.spec.body) {
                self.apply_sums(node, &mut ceiling);
            }
            if !matches!(node.kind, Kind::Scalar(_)) {
                self.check_requirements(block, Some(node))?;
            }
            values.push(match &node.kind {
                Kind::Scalar(domain) => Value::Scalar(self.scalar(node, domain, rest, ceiling)?),
                Kind::List(count, domain, order) => {
                    let room = self.room_if(count.is_range(), rest, ceiling);
                    Value::List(self.list(node, count, domain, *order, room)?)
                }
                Kind::Table(table) => {
                    let room = self.room(rest, ceiling);
                    Value::Table(self.table(node, table, room)?.into())
                }
                Kind::Graph(graph) => {
                    let room = self.room(rest, ceiling);
                    Value::Graph(self.graph(node, graph, room)?.into())
                }
                Kind::Repeat(repeat) => {
                    let room = self.room(rest, ceiling);
                    Value::Repeat(self.repeat(node, repeat, room)?)
                }
                Kind::Either(options) => self.either(node, options, ceiling)?,
            });
            if let Some(value) = values.last_mut().filter(|_| node.is_recorded) {
                self.work += self.env.adjust(node, value, self.random) as u64;
            }
        }
        self.check_requirements(block, None)
    }

    /// Checks the requirements that are known before `next`, so that nothing large is drawn in vain.
    fn check_requirements(&mut self, block: &Block, next: Option<&Node>) -> Drawn<()> {
        for Requirement {
            condition,
            span,
            known,
        } in &block.requirements
        {
            self.work += condition.size();
            let is_due = next.is_none_or(|next| known.is_before(next));
            if is_due && !condition.holds(&self.env.names) {
                return Err(attempt_error(
                    "no input was found that meets this condition",
                    span,
                ));
            }
        }
        Ok(())
    }

    /// Brings in each sum once the names in its bound are known.
    fn apply_sums(&self, next: &Node, ceiling: &mut Cost) {
        for (sum, room) in self.spec.sums.iter().zip(&mut ceiling.0[1..]) {
            if !sum
                .bound
                .uses(&|slot| !self.spec.names[slot].known.is_before(next))
            {
                *room = self.env.sum_bound(sum).unwrap_or(i128::MAX);
            }
        }
    }

    fn spent(&self) -> Cost {
        let mut spent = Cost::default();
        spent.0[0] = self.bytes;
        spent.0[1..=self.env.totals.len()].copy_from_slice(&self.env.totals);
        spent
    }

    fn least(&mut self, nodes: &[Node]) -> Cost {
        self.work += self.spec.nodes.min(16 * nodes.len()) as u64;
        self.ahead.clone_from(&self.env.names);
        cost::least(self.spec, nodes, &mut self.ahead)
    }

    /// What the current node may take, if the `rest` of its block is to fit.
    fn room(&mut self, rest: &[Node], ceiling: Cost) -> Cost {
        ceiling.minus(self.spent()).minus(self.least(rest))
    }

    fn room_if(&mut self, is_needed: bool, rest: &[Node], ceiling: Cost) -> Cost {
        if is_needed {
            self.room(rest, ceiling)
        } else {
            ceiling
        }
    }

    /// Counts atoms before they are made, so that an enormous item fails at once.
    fn claim(&mut self, node: &Node, atoms: i128, domain: Option<&Domain>) -> Drawn<usize> {
        let (generous, fewest) = match domain {
            Some(domain @ Domain::Symbols(_)) => (cost::atom_bytes(domain, &self.env.names), 1),
            Some(domain) => (
                cost::atom_bytes(domain, &self.env.names),
                2 + i128::from(domain.places()),
            ),
            None => (8, 2),
        };
        self.fewest_bytes = self
            .fewest_bytes
            .saturating_add(atoms.saturating_mul(fewest).max(1));
        if self.fewest_bytes > LARGEST_INPUT as i128 {
            return Err(attempt_error(TOO_LARGE, &node.span));
        }
        self.bytes += atoms * generous;
        self.work += 1 + atoms as u64;
        Ok(atoms as usize)
    }

    fn choices(&mut self, node: &Node) -> &mut NodeChoices {
        use SizeChoice::*;
        let (random, plan) = (&mut *self.random, self.plan);
        // Two lengths at their maximum often make an easy input, so one extreme halves the later
        // one.
        let is_halved =
            self.extreme == Some(Extreme::Lowest) && self.bytes > self.plan.allowance() / 100;
        let is_bound = self.extreme.is_some() || plan.strategy == Strategy::Uniform;
        let largest = self.heavy.map_or(Largest, |heavy| At(heavy.size_level));
        self.node_choices[node.id].get_or_insert_with(|| NodeChoices {
            style: match self.common {
                Some(common) if is_bound || !random.one_in(4) => common,
                _ => Style::choose(random, plan.scale()),
            },
            size_choice: match plan.strategy {
                Strategy::Uniform => Any,
                _ if is_halved => Half,
                _ if is_bound => largest,
                _ if plan.is_top() => random.weighted(&[
                    (Largest, 12),
                    (Half, 2),
                    (Large, 2),
                    (Any, 2),
                    (AnySize, 2),
                    (Round, 2),
                    (Smallest, 1),
                ]),
                _ => random.weighted(&[
                    (Largest, 5),
                    (Large, 6),
                    (Any, 6),
                    (Round, 2),
                    (Smallest, 1),
                ]),
            },
            column: Vec::new(),
            option_weights: (0..node.blocks().len() as u32)
                .map(|option| {
                    (
                        option,
                        if is_bound {
                            1
                        } else {
                            random.pick(&[1, 10, 40, 40, 40])
                        },
                    )
                })
                .collect(),
        })
    }

    fn style(&mut self, node: &Node) -> Style {
        match self.fallback {
            _ if self.plan.strategy == Strategy::Uniform => Style::PLAIN,
            Fallback::None => self.choices(node).style,
            Fallback::Uniform => Style::PLAIN,
            Fallback::Varied => Style {
                flavor: Flavor::Mixed,
                ..Style::PLAIN
            },
            Fallback::Smallest => Style {
                flavor: Flavor::Window {
                    place: Place::Zero,
                    width: 3,
                },
                ..Style::PLAIN
            },
        }
    }

    fn bounds(&self, node: &Node, domain: &Domain) -> Drawn<Bounds> {
        match domain.bounds(&self.env.names) {
            None => Err(attempt_error(
                "these bounds cannot be computed: they pass 128 bits, or divide by zero",
                &node.span,
            )),
            Some(bounds) if bounds.is_empty() => Err(attempt_error(
                "no value lies between these bounds",
                &node.span,
            )),
            Some(bounds) => Ok(bounds),
        }
    }

    /// The part of the bounds that the plan lets numbers reach, and the stored value of the number
    /// 1.
    fn reachable(&self, domain: &Domain, bounds: Bounds, at_least: usize) -> (Bounds, i128) {
        let unit = 10i128.pow(domain.places());
        let reach = self
            .plan
            .magnitude()
            .max(at_least as i128)
            .max(self.least_reach)
            .saturating_mul(unit.max(domain.step()));
        let bounds = match self.level_of_values() {
            Some(size_level) if domain.is_numeric() && at_least == 0 => {
                let upper = Bounds::new(bounds.clamp(0), bounds.high);
                Bounds::new(bounds.low, size_level.within(upper))
            }
            _ => bounds,
        };
        let is_free = !domain.is_numeric() || reach == i128::MAX;
        (
            if is_free {
                bounds
            } else {
                bounds.around(0, reach)
            },
            unit,
        )
    }

    fn repeat(&mut self, node: &Node, repeat: &Repeat, room: Cost) -> Drawn<Vec<Value>> {
        self.env.start_round(repeat, 0);
        let each = self.least(&repeat.body.nodes);
        let rounds = self.length(node, &repeat.count, each, room, i128::MAX)?;
        // `least` counts generously, but never more than this many times too much.
        if each.times(rounds).0[0] / cost::MOST_GENEROUS > LARGEST_INPUT as i128
            || rounds > LARGEST_INPUT as i128 / 2
        {
            return Err(attempt_error(TOO_LARGE, &node.span));
        }
        let end = self.spent().plus(room);
        // The room is either shared evenly, or the first round may take all of it.
        let is_even = self.extreme.is_some() || !self.random.one_in(3);
        let (outer, mut values) = (self.rounds_left, Vec::new());
        // Growing would leave most of a short list unused, and there may be millions of them.
        values.reserve_exact(rounds.min(4) as usize * repeat.body.nodes.len());
        for inner in &repeat.body.nodes {
            self.node_choices[inner.id]
                .iter_mut()
                .for_each(|choices| choices.column.clear());
        }
        let columns = self.plan_columns(node, repeat, rounds as usize)?;
        let (mut seen, outer_reach) = (SeenRounds::default(), self.least_reach);
        // If nearly every possible round is needed, the last ones take about that many tries.
        let extra_tries = if repeat.distinct.is_empty() {
            0
        } else {
            16 * rounds as usize
        };
        self.waste_left += (extra_tries * (2 + repeat.body.nodes.len())) as u64;
        for round in 0..rounds as usize {
            let (spent, left) = (self.spent(), rounds - round as i128);
            let mut ceiling = end.minus(each.times(left - 1));
            if is_even {
                for part in 0..=self.spec.sums.len() {
                    ceiling.0[part] = spent.0[part]
                        .saturating_add(end.0[part].saturating_sub(spent.0[part]) / left);
                }
            }
            self.rounds_left = left as usize;
            self.env.start_round(repeat, round);

            let outer_planned = self.planned.len();
            self.planned
                .extend(columns.iter().map(|(item, atoms)| (item.id, atoms[round])));
            let drawn = self.retry(&mut values, extra_tries, |draft, values| {
                let start = values.len();
                let drawn = draft.block(&repeat.body, ceiling, values);
                draft.planned.truncate(outer_planned);
                drawn?;
                let why = if repeat.looks_like_its_end(&values[start..]) {
                    "every round looks like the line that ends them"
                } else if seen.admit(repeat, &values[start..]).is_err() {
                    draft.least_reach = outer_reach.max(2 * rounds);
                    "there are too few different rounds for so many distinct ones"
                } else {
                    return Ok(());
                };
                Err(attempt_error(why, &node.span))
            });
            self.least_reach = outer_reach;
            drawn?;
        }
        self.rounds_left = outer;
        if node.is_recorded {
            repeat.sort_rounds(&mut values);
        }
        Ok(values)
    }

    /// Draws the columns that have a rule as whole lists, since single rounds would rarely meet it.
    fn plan_columns<'n>(
        &mut self,
        node: &'n Node,
        repeat: &'n Repeat,
        rounds: usize,
    ) -> Drawn<Vec<(&'n Node, Vec<i128>)>>
    where
        'a: 'n,
    {
        let (spec, mut columns) = (self.spec, Vec::new());
        for (_, item) in repeat.ruled_columns(spec, node) {
            let (domain, is_distinct) = (&item.domains()[0], item.column_order.is_distinct());
            columns.push((item, self.atoms(item, domain, rounds, is_distinct)?));
        }
        if !columns.is_empty() {
            self.work += self.env.adjust_columns(node, &mut columns, self.random) as u64;
        }
        Ok(columns)
    }

    fn either(&mut self, node: &Node, options: &[Block], ceiling: Cost) -> Drawn<Value> {
        let (mut values, mut chosen) = (Vec::new(), 0);
        self.retry(&mut values, 0, |draft, values| {
            chosen = draft.random.below(options.len()) as u32;
            if draft.fallback == Fallback::None {
                let option_weights = std::mem::take(&mut draft.choices(node).option_weights);
                chosen = draft.random.weighted(&option_weights);
                draft.choices(node).option_weights = option_weights;
            }
            draft.block(&options[chosen as usize], ceiling, values)
        })?;
        Ok(Value::Either(chosen, values.into()))
    }

    /// Draws a part again, with no style, until it comes out legal.
    fn retry(
        &mut self,
        values: &mut Vec<Value>,
        extra_tries: usize,
        mut draw: impl FnMut(&mut Self, &mut Vec<Value>) -> Drawn<()>,
    ) -> Drawn<()> {
        let before = (
            self.spent(),
            self.fewest_bytes,
            self.fallback,
            self.rounds_left,
            values.len(),
        );
        let mut tries = 0;
        let result = loop {
            let work = self.work;
            let Err(attempt_error) = draw(self, values) else {
                self.waste_left += 8 * (self.work - work);
                break Ok(());
            };
            tries += 1;
            self.waste_left = self.waste_left.saturating_sub(self.work - work + 1);
            if tries == RETRIES + extra_tries || self.waste_left == 0 {
                break Err(attempt_error);
            }
            let sums = self.env.totals.len();
            self.env.totals.copy_from_slice(&before.0.0[1..=sums]);
            (self.bytes, self.fewest_bytes, self.rounds_left) = (before.0.0[0], before.1, before.3);
            values.truncate(before.4);
            self.fallback = if extra_tries > 0 && tries > 1 && tries % 16 != 0 {
                Fallback::Uniform
            } else if tries % 4 == 0 {
                Fallback::Smallest
            } else {
                Fallback::Varied
            };
        };
        self.fallback = before.2;
        result
    }
}

fn attempt_error(why: &'static str, span: &Span) -> AttemptError {
    AttemptError {
        why,
        span: span.clone(),
    }
}
