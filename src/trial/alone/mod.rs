//! Looks for faults in a solution that has no other to be compared with. Every run of it that
//! passes gets these checks, so searching, shrinking and replaying need no rules of their own.
//!
//! | what | file |
//! |---|---|
//! | the faults that a checked build finds, less the harmless ones | `checked.rs` |
//! | state that leaks from one test of an input to the next | `tests_apart.rs` |
//! | outputs that depend on the build or on chance | `outputs.rs` |
//! | the signs in a source that such outputs may all be right | `habits.rs` |
//! | whether an input is larger than any that is known to be legal | `extent.rs` |
//! | what a check found, and how it is reported | `finding.rs` |
//! | the inputs to show if nothing is found | `examples.rs` |

mod checked;
mod examples;
mod extent;
mod finding;
mod habits;
mod outputs;
mod tests_apart;

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Duration;

use super::{Programs, Trial};
use crate::blob::Blob;
use crate::build::Dialect;
use crate::error::{Cancellable, Error, IsCancelled};
use crate::exec::{Outcome, Queue, Reusable};
use crate::problem::Input;
use crate::results::{self, Check, Event, Verdict};
use crate::sync::lock;
use crate::text::decode;
use crate::units::{KB, to_ms};
use checked::{Checked, Seen};
use examples::Examples;
use finding::Finding;

/// The samples that show what is harmless, and whether tests stand alone.
const MOST_SAMPLES: usize = 8;
const LARGEST_SAMPLE: u64 = 16 * KB;

pub(super) struct Alone<'a> {
    pub solution: usize,
    checked: Option<Checked<'a>>,
    /// The checked build's outputs are to be the ordinary build's.
    compares_builds: bool,
    /// Two outputs for one input can be held against each other.
    compares_outputs: bool,
    splits_tests: bool,
    /// Why two different outputs might both be right, to follow "the solution".
    pub may_vary: Option<&'static str>,
    /// That of the samples, if nothing else shows the bounds.
    known_extent: Option<extent::Extent>,
    examples: Option<Examples>,
    /// By the digest of the input. Fresh processes have shown each.
    findings: Mutex<HashMap<blake3::Hash, Finding>>,
    /// The most CPU time and memory of one run.
    most_used: Mutex<(Duration, u64)>,
}

impl<'a> Programs<'a> {
    /// If the user has only one solution, each run of it that passes is checked from now on.
    pub fn check_if_alone(&mut self) -> Cancellable<()> {
        let Some(solution) = self
            .only_solution()
            .filter(|_| !self.problem.jury.is_interactive())
        else {
            return Ok(());
        };
        let (session, problem, own) = (self.session, self.problem, self.solution(solution));
        let Some(samples) = self.passed_samples(solution)? else {
            return Ok(());
        };
        let read = |file| Some(decode(&std::fs::read(file).ok()?).into_owned());
        let source = String::from_iter(own.source.files().into_iter().filter_map(read));
        (session.emit)(Event::Building {
            problem: &problem.name,
            programs: 1,
        });
        let (mut checked, examples) = session.in_pool(|| {
            rayon::join(
                || Checked::build(session, problem, own, &source),
                || (self.runnable.len() == 1).then(|| Examples::new(session, problem, own)),
            )
        });
        for trial in samples
            .iter()
            .filter(|it| it.runs[0].ruling.verdict == Verdict::Ac)
        {
            (checked.iter_mut()).try_for_each(|it| it.learn_from_sample(&trial.input.text))?;
        }
        let is_native = self.program(solution).program.dialect == Some(Dialect::Sanitizer);
        let allows_several =
            (problem.statement.as_ref()).is_some_and(|it| it.used.any_answer.is_some());
        let is_guessed = problem.has_inferred_spec()
            && problem.statement.is_none()
            && problem.constraints_flag().is_empty();
        let extents = samples.iter().map(|it| extent::of(&it.input.text));
        self.alone = Some(Alone {
            known_extent: extent::widest(extents).filter(|_| is_guessed),
            solution,
            compares_builds: checked.is_some() && is_native && !habits::knows_its_build(&source),
            compares_outputs: !allows_several,
            splits_tests: !allows_several && self.has_separate_tests(solution, &samples)?,
            may_vary: habits::may_vary(problem, &source),
            checked,
            examples,
            findings: Mutex::default(),
            most_used: Mutex::default(),
        });
        Ok(())
    }

    /// The solution's trials on the small cases that it passes. `None` if it fails a sample, since
    /// that failure is reported at once, and must not wait for more builds.
    fn passed_samples(&self, solution: usize) -> Cancellable<Option<Vec<Trial>>> {
        let mut cases = Vec::from_iter(self.problem.samples());
        let has_named = cases.iter().any(|it| it.is_named_sample());
        cases.retain(|it| it.input.size() <= LARGEST_SAMPLE);
        cases.sort_by_key(|it| !it.is_named_sample());
        let mut trials = Vec::new();
        // A case that cannot be read is reported by whoever needs it.
        for input in cases
            .into_iter()
            .take(MOST_SAMPLES)
            .flat_map(Input::of_case)
        {
            let trial = self.try_fresh(&[solution], &input, self.session.cancelled)?;
            let is_sample = input.answer.is_some()
                && input
                    .case()
                    .is_some_and(|it| it.is_named_sample() == has_named);
            if !trial.has_fault() {
                trials.push(trial);
            } else if self.one_answer(&trial).is_none() {
                return Ok((!is_sample).then_some(trials));
            }
        }
        Ok(Some(trials))
    }

    /// Turns a pass into a failure, if a check finds a fault.
    pub(super) fn look_closer<O>(
        &self,
        trial: &mut Trial<O>,
        cancelled: IsCancelled,
    ) -> Cancellable<()>
    where
        O: Clone + AsRef<Outcome> + From<Outcome>,
    {
        let Some(alone) = self.alone.as_ref().filter(|_| !trial.has_fault()) else {
            return Ok(());
        };
        let Some(run) = (trial.runs.iter_mut()).find(|it| it.solution == alone.solution) else {
            return Ok(());
        };
        let (input, outcome) = (&trial.input, run.outcome.as_ref());
        let digest = input.text.digest().map_err(Error::machine)?;
        let mut finding = lock(&alone.findings).get(&digest).cloned();
        if finding.is_none() {
            finding = self.find_fault(alone, input, outcome, cancelled)?;
        }
        let Some(finding) = finding else {
            let mut most = lock(&alone.most_used);
            *most = (most.0.max(outcome.cpu), most.1.max(outcome.peak_memory));
            drop(most);
            return (alone.examples.iter())
                .try_for_each(|it| it.offer(self, input, outcome, cancelled));
        };
        (run.outcome, run.ruling) = (finding.outcome.clone().into(), finding.ruling.clone());
        trial.supporters.retain(|&it| it != alone.solution);
        lock(&alone.findings).insert(digest, finding);
        Ok(())
    }

    /// `seen` may be a worker's. What is returned is not.
    fn find_fault(
        &self,
        alone: &Alone,
        input: &Input,
        seen: &Outcome,
        cancelled: IsCancelled,
    ) -> Cancellable<Option<Finding>> {
        let checked = (alone.checked.as_ref()).map(|it| it.run(&input.text, false, cancelled));
        let other_build = match checked.transpose()? {
            Some(Seen::Fault(explanation)) => {
                let outcome = self.run(alone.solution, input, cancelled)?;
                return Ok(Some(Finding::of_checked_build(input, outcome, explanation)));
            }
            Some(Seen::Output(output)) => Some(output).filter(|_| alone.compares_builds),
            Some(Seen::Nothing) | None => None,
        };
        // Outputs that may all be right are shown once, so only a smaller input is of use.
        let is_shown =
            |it: &Finding| it.check != Check::CheckedBuild && it.input_bytes < input.text.len();
        if !alone.compares_outputs
            || (alone.may_vary.is_some() && lock(&alone.findings).values().any(is_shown))
        {
            return Ok(None);
        }
        match self.unsteady_output(alone, input, seen, other_build, cancelled)? {
            None if alone.splits_tests => self.leak(alone.solution, input, seen, cancelled),
            finding => Ok(finding),
        }
    }

    /// The outputs of runs that end well, from a worker where that is safe.
    fn quick_outputs(
        &self,
        program: &Reusable,
        inputs: &[Blob],
        cancelled: IsCancelled,
    ) -> Cancellable<Option<Vec<Blob>>> {
        let mut queue = Queue::new(program, inputs.iter().map(Into::into).collect());
        let mut outputs = Vec::new();
        for _ in inputs {
            let outcome = queue.take(&mut **self.session.runner(), cancelled)?;
            if !outcome.as_ref().is_clean(&program.limits) {
                return Ok(None);
            }
            outputs.push(outcome.as_ref().stdout.clone());
        }
        Ok(Some(outputs))
    }

    /// Whether the solution that is alone may be right to give two outputs for one input.
    pub fn may_vary_alone(&self) -> bool {
        (self.alone.as_ref()).is_some_and(|it| it.may_vary.is_some() || !it.compares_outputs)
    }

    /// What the checks have seen so far. `is_clean` asks for the examples too.
    pub fn report_alone(
        &self,
        is_clean: bool,
        warnings: &mut Vec<String>,
    ) -> Option<results::Alone> {
        let alone = self.alone.as_ref()?;
        let own = self.solution(alone.solution);
        match &alone.checked {
            Some(checked) => warnings.extend(checked.warnings()),
            None if Checked::is_wanted(own) => warnings.push(format!(
                "{} cannot be built checked, so overflows and bad indices go unseen; \
                 install the compiler's sanitizers (libasan and libubsan)",
                own.name
            )),
            None => {}
        }
        let checks = [
            (Check::CheckedBuild, alone.checked.is_some()),
            (
                Check::OtherBuild,
                alone.compares_builds && alone.compares_outputs,
            ),
            (Check::OtherRun, alone.compares_outputs),
            (Check::TestsApart, alone.splits_tests),
        ];
        let (cpu, memory) = *lock(&alone.most_used);
        let mut report = results::Alone {
            solution: own.name.clone(),
            checks: checks.iter().filter(|it| it.1).map(|it| it.0).collect(),
            most_cpu_ms: to_ms(cpu),
            most_memory_kb: memory / KB,
            ..Default::default()
        };
        if let Some(examples) = alone.examples.as_ref().filter(|_| is_clean) {
            (report.examples, report.coverage) =
                examples.choose(&self.program(alone.solution).program);
        }
        Some(report)
    }
}
