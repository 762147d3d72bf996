//! Follows inputs through the solution's lines, and keeps a few tiny ones for a person to check.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::build::Program;
use crate::error::{Cancellable, Error, IsCancelled};
use crate::exec::{LineFollower, Outcome};
use crate::problem::{Input, Problem, Solution};
use crate::results::{Coverage, Example, Legality, Place};
use crate::session::Session;
use crate::sync::lock;
use crate::text::{lossless, shorten};
use crate::trial::Programs;

const SHOWN: usize = 12;
/// In bytes, unless the problem's smallest case is larger.
const TINY: u64 = 120;
const LONGEST_OUTPUT: u64 = 400;
const MOST_KEPT: usize = 1000;
const MOST_STEPS: u64 = 1 << 30;
/// Following a run takes many times as long, so only runs this quick are followed: any, and tiny ones.
const QUICK: [Duration; 2] = [Duration::from_millis(50), Duration::from_millis(300)];
/// Following may take this long, and after that one part in this many of the time.
const SHARE: (Duration, u32) = (Duration::from_millis(500), 3);

pub(super) struct Examples {
    follower: Option<LineFollower>,
    longest_input: u64,
    started: Instant,
    kept: Mutex<Kept>,
}

#[derive(Default)]
struct Kept {
    /// The best input for each set of lines and each output.
    candidates: BTreeMap<(BTreeSet<u32>, String), Example>,
    reached: BTreeSet<u32>,
    /// Those that a candidate reaches that is not doubtful.
    shown: BTreeSet<u32>,
    followed: u64,
    time: Duration,
}

impl Examples {
    pub fn new(session: &Session, problem: &Problem, solution: &Solution) -> Self {
        let follower =
            session.line_follower(&session.builder, problem, solution, session.cancelled);
        let smallest = problem.samples().map(|it| it.input.size()).min();
        Self {
            follower,
            longest_input: smallest.unwrap_or(0).clamp(TINY, 8 * TINY),
            started: Instant::now(),
            kept: Mutex::default(),
        }
    }

    /// Takes note of a run that passed every check.
    pub fn offer(
        &self,
        programs: &Programs,
        input: &Input,
        outcome: &Outcome,
        cancelled: IsCancelled,
    ) -> Cancellable<()> {
        let is_tiny =
            input.text.len() <= self.longest_input && outcome.stdout.len() <= LONGEST_OUTPUT;
        let is_quick = outcome.cpu <= QUICK[usize::from(is_tiny)];
        let lines = match is_quick {
            true => self.follow(programs.session, input, cancelled)?,
            false => BTreeSet::new(),
        };
        // The user knows the problem's own cases.
        if !is_tiny || input.case().is_some() {
            return Ok(());
        }
        let text = |it: &crate::blob::Blob| {
            it.slice(0, usize::MAX)
                .map(|it| lossless(&it))
                .map_err(Error::machine)
        };
        let key = (lines, text(&outcome.stdout)?);
        let kept = lock(&self.kept);
        let is_wanted = match kept.candidates.get(&key) {
            Some(known) => rank(known) > (false, input.text.len() as usize),
            None => kept.candidates.len() < MOST_KEPT || !key.0.is_subset(&kept.shown),
        };
        drop(kept);
        if is_wanted {
            let example = Example {
                input: text(&input.text)?,
                output: key.1.clone(),
                legality: programs.doubts_of_input(input, cancelled)?.legality(),
            };
            lock(&self.kept).add(key, example);
        }
        Ok(())
    }

    /// The lines that the input reaches. There are none if it was not followed.
    fn follow(
        &self,
        session: &Session,
        input: &Input,
        cancelled: IsCancelled,
    ) -> Cancellable<BTreeSet<u32>> {
        let allowed = SHARE.0 + self.started.elapsed() * session.threads() as u32 / SHARE.1;
        let Some(follower) = (self.follower.as_ref()).filter(|_| lock(&self.kept).time < allowed)
        else {
            return Ok(BTreeSet::new());
        };
        let started = Instant::now();
        let reached =
            follower.lines_run_by(&mut **session.runner(), &input.text, MOST_STEPS, cancelled)?;
        let mut kept = lock(&self.kept);
        kept.time += started.elapsed();
        kept.followed += u64::from(reached.is_some());
        let reached = reached.unwrap_or_default();
        kept.reached.extend(&reached);
        Ok(reached)
    }

    pub fn choose(&self, program: &Program) -> (Vec<Example>, Option<Coverage>) {
        let kept = lock(&self.kept);
        let (examples, covered) = kept.choose();
        let place = |&line: &u32| {
            let file = program.first_file()?;
            let source = shorten(file.line(line)?.trim(), 200);
            // Compilers put their cleaning-up at a closing brace, and some of it is only for exceptions.
            source.contains(char::is_alphanumeric).then(|| Place {
                file: file.shown(),
                line,
                column: None,
                source,
            })
        };
        let follower = self.follower.as_ref().filter(|_| kept.followed > 0);
        let coverage = follower.map(|lines| Coverage {
            inputs: kept.followed,
            unreached: lines
                .all()
                .difference(&kept.reached)
                .filter_map(place)
                .collect(),
            not_in_examples: (kept.reached.difference(&covered).filter_map(place))
                .map(|it| it.line)
                .collect(),
        });
        (examples, coverage)
    }
}

/// The lower is the better.
fn rank(example: &Example) -> (bool, usize) {
    (example.legality == Legality::Doubtful, example.input.len())
}

impl Kept {
    fn add(&mut self, key: (BTreeSet<u32>, String), example: Example) {
        if example.legality != Legality::Doubtful {
            self.shown.extend(&key.0);
        }
        let has_room = self.candidates.len() < 2 * MOST_KEPT;
        if (self.candidates.get(&key)).map_or(has_room, |known| rank(&example) < rank(known)) {
            self.candidates.insert(key, example);
        }
    }

    /// The examples, the shortest first, and the lines that they reach.
    fn choose(&self) -> (Vec<Example>, BTreeSet<u32>) {
        let (mut chosen, mut covered) = (Vec::<(&BTreeSet<u32>, &Example)>::new(), BTreeSet::new());
        while chosen.len() < SHOWN {
            let merit = |&(lines, example): &(&BTreeSet<u32>, &Example)| {
                let (is_doubtful, length) = rank(example);
                let new_lines = lines.difference(&covered).count();
                let has_new_path = !lines.is_empty() && chosen.iter().all(|it| it.0 != lines);
                let has_new_output = chosen.iter().all(|it| it.1.output != example.output);
                // The very shortest inputs are all alike, so each size is shown once at first.
                let has_new_size = chosen.iter().all(|it| it.1.input.len() != length);
                let news = (has_new_path, has_new_output, has_new_size);
                let is_worth_it =
                    new_lines > 0 || (!is_doubtful && (has_new_path || has_new_output));
                is_worth_it.then_some((
                    new_lines > 0,
                    !is_doubtful,
                    new_lines,
                    news,
                    Reverse(length),
                ))
            };
            let candidates = self.candidates.iter().map(|((lines, _), it)| (lines, it));
            let Some(best) = candidates
                .max_by_key(merit)
                .filter(|it| merit(it).is_some())
            else {
                break;
            };
            covered.extend(best.0);
            chosen.push(best);
        }
        chosen.sort_by_key(|it| (rank(it.1), &it.1.input));
        (chosen.into_iter().map(|it| it.1.clone()).collect(), covered)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rare_line_is_shown_among_many_outputs_and_a_doubtful_input_only_for_its_line() {
        let mut kept = Kept::default();
        let mut add = |lines: &[u32], input: &str, legality| {
            let example = Example {
                input: input.to_owned(),
                output: input.to_owned(),
                legality,
            };
            kept.add((lines.iter().copied().collect(), input.to_owned()), example);
        };
        (1..50).for_each(|n| add(&[1, 2], &n.to_string(), Legality::Likely));
        add(&[1, 3], "123456", Legality::Likely);
        add(&[1, 3], "-1", Legality::Doubtful);
        add(&[1, 4], "-22", Legality::Doubtful);
        let (examples, covered) = kept.choose();
        let has = |input| examples.iter().any(|it| it.input == input);
        assert_eq!(
            (examples.len(), Vec::from_iter(covered)),
            (SHOWN, vec![1, 2, 3, 4])
        );
        assert!(has("123456") && has("-22") && !has("-1"));
    }
}
