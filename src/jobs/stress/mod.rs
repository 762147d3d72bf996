//! The `stress` job: the known cases, then a search for a failure, which is shrunk and saved.

mod clean;
mod known_cases;
#[cfg(test)]
mod tests;

use std::time::Duration;

use super::searching::{self, Options};
use crate::error::{Cancellable, Result};
use crate::infer::Stages;
use crate::problem::{Case, Fingerprint, Origin, Problem};
use crate::results::{
    Check, Failure, Legality, Shard, ShardMark, Sizes, StressProblem, StressReport, Verdict,
};
use crate::search::objectives::{find_failure, has_several_answers};
use crate::search::sources::{FromStages, Source};
use crate::search::{Budget, Shrinker, failed_test};
use crate::session::Session;
use crate::spec::Plan;
use crate::text::{count, grouped, show_path};
use crate::trial::{Doubts, Programs, Trial};
use crate::units::show_size;
use known_cases::{KnownCases, first_failing};

const DEFAULT_TIME: Duration = Duration::from_secs(10);
const SEVERAL_ANSWERS: &str = "the solutions differ on nearly every input, with outputs of the \
    same form: if the problem has several right answers, set `checker` (or `compare = \"any-order\"`)";
const SHRUNK_BY_GUESS: &str = "the input was shrunk under a spec that was inferred from the \
    generator's inputs, so it may break a rule that they keep; --shrink-time 1ms shows it as it was printed";

struct Stress<'a> {
    programs: &'a Programs<'a>,
    source: &'a dyn Source,
    /// The spec, which shrinks a generator program's inputs too.
    stages: Option<&'a Stages>,
    options: &'a Options,
    report: &'a mut StressProblem,
    /// The surest thing that a check found, and that is no failure.
    suspicion: Option<Failure>,
}

pub fn stress(
    session: &Session,
    problems: Vec<Problem>,
    options: &Options,
) -> Result<StressReport> {
    let shard = options
        .shard
        .map(|shard| mark(session, &problems, options, shard));
    Ok(StressReport {
        shard: shard.transpose()?,
        ..searching::for_each(session, problems, options, |problem, report| {
            stress_problem(session, problem, options, report)
        })?
    })
}

fn stress_problem(
    session: &Session,
    problem: &mut Problem,
    options: &Options,
    report: &mut StressProblem,
) -> Cancellable<()> {
    if problem.is_dormant && !session.settings.strict {
        (report.warnings).push("passed over: it has no solution or no case yet".to_owned());
        return Ok(());
    }
    searching::choose_solutions(problem, report);
    let _drafts = super::assistant::complete(session, problem, options, report)?;
    let stages = searching::spec_stages(session, problem, options, report)?;
    let (problem, stages) = (&*problem, stages.as_ref());
    let mutated = (!options.is_uniform && problem.generators.is_empty()).then_some(problem);
    let spec = (stages.map(|it| FromStages::new(it, options.seed, mutated))).transpose()?;
    if report.errors.is_empty()
        && let Some(source) = searching::source(session, problem, spec, options, report)?
        && let Some(mut programs) = searching::programs(session, problem, stages, options, report)?
    {
        // An interactor's logs can be alike and all wrong, so those are still checked.
        programs.trusts_equal_outputs = !problem.jury.is_interactive();
        programs.check_if_alone()?;
        let mut stress = Stress {
            programs: &programs,
            source: &*source,
            stages,
            options,
            report,
            suspicion: None,
        };
        let done = stress.run().and_then(|()| stress.name_failed_tests());
        stress.finish();
        searching::report_modes(&programs, report);
        report.generator = source.program();
        return done;
    }
    Ok(())
}

/// Saved counterexamples are no part of it: one shard may save one before another starts.
fn mark(
    session: &Session,
    problems: &[Problem],
    options: &Options,
    shard: Shard,
) -> Result<ShardMark> {
    let stream = (
        options.seed,
        options.first,
        options.count,
        options.is_uniform,
        options.keeps_to_likely,
    );
    let bounds = (options.time, &options.narrowing, &options.constraints);
    let mut fingerprint = Fingerprint::new(("stress", session.settings.strict, stream, bounds));
    for problem in problems {
        fingerprint.add_problem(problem, problem.samples())?;
    }
    let fingerprint = fingerprint.finish();
    Ok(ShardMark { shard, fingerprint })
}

impl Stress<'_> {
    fn run(&mut self) -> Cancellable<()> {
        let (programs, options) = (self.programs, self.options);
        let known = KnownCases::of(programs, self.stages, options)?;
        self.report.warnings.extend(known.ruled_out_warning());
        // Only an answer that may be one of several makes a sample's failure doubtful.
        let on_sample = self.replay(&known.samples)?;
        if on_sample.as_ref().is_some_and(|it| it.one_answer.is_none()) {
            return Ok(());
        }
        let replayed = self.replay(&known.found)?.or(on_sample);
        if replayed.as_ref().is_some_and(Doubts::is_sure) && !self.report.failures.is_empty() {
            self.report.inputs = 1;
            return Ok(());
        }
        let budget = Budget {
            // A count alone is met however long it takes.
            time: (options.time).or(options.count.is_none().then_some(DEFAULT_TIME)),
            ..options.budget()
        };
        let mut searched = find_failure(
            programs,
            self.source,
            options.seed,
            budget,
            replayed.as_ref().filter(|it| !it.is_sure()),
            (self.stages).filter(|_| options.has_feedback() && self.source.program().is_none()),
        )?;
        // Once something fails, the search ends early by design.
        searched.tally.made.ran_dry &= searched.failure.is_none() && replayed.is_none();
        let (tried, report) = (&searched.tally.tried, &mut *self.report);
        (report.inputs, report.partial_inputs) = (tried.whole, tried.partial);
        report.guided_inputs = tried.guided;
        // Alone, a solution passes nothing.
        report.exhausted = searched
            .exhausted
            .take()
            .filter(|_| programs.runnable.len() > 1);
        report.seconds = searched.time.as_secs_f64();
        report.sizes = Sizes {
            bytes: tried.bytes,
            named: (self.stages).map_or(Vec::new(), |it| tried.sizes.named(it.surest().spec())),
        };
        searching::report_left_out(programs, self.source, &searched.tally, options, report);
        if let Some((reference, limit)) = programs.reference.zip(searched.reference_limit) {
            report.warnings.push(format!(
                "the reference {} timed out on an input of {}, which is no failure; it kept to sizes that it can do, and {} ran without it",
                programs.name(reference),
                show_size(limit),
                count(tried.partial, "larger input"),
            ));
        }
        report.warnings.append(&mut searched.excuses);
        if let Some((number, doubts)) = &searched.passed_over {
            report.warnings.push(format!(
                "{} fails too, but it is more doubtful: {}",
                number.map_or("a guided input".to_owned(), |it| format!(
                    "input {}",
                    grouped(it)
                )),
                doubts.sentences().join(". Also, ")
            ));
        }
        if let Some(find) = searched.failure.take() {
            let first = find.number;
            self.shrink_and_report(find.trial, Budget { first, ..budget })?;
        }
        let by_seed = options.command(programs.problem, &Origin::Unknown);
        if let Some(unrepeated) = searched
            .unrepeated
            .take()
            .filter(|_| !programs.may_vary_alone())
        {
            let StressProblem {
                failures, warnings, ..
            } = self.report;
            programs.report_unrepeated(unrepeated, &by_seed, failures, warnings)?;
        }
        if self.report.failures.is_empty() {
            self.replay(&known.others)?;
        }
        if !self.report.failures.is_empty() {
            return Ok(());
        }
        if let Some(trial) = programs.repeat_crashes(&mut self.report.warnings)? {
            let failure = programs.report(&trial, None, &by_seed, &mut self.report.warnings)?;
            self.record(failure);
            return Ok(());
        }
        clean::weigh(programs, self.source, searched, options, self.report);
        // A shard has only a part of the inputs: `merge` decides on the sums.
        let lack = (self.report.lack_of_proof()).filter(|_| options.shard.is_none());
        match first_failing(programs, &known.outside_spec)? {
            None => self.report.errors.extend(lack),
            Some(trial) => {
                let file = trial.input.case().map(|case| show_path(case.input.path()));
                let file = file.unwrap_or_default();
                (self.report.warnings).push(format!("the search found nothing new, and the spec does not allow {file}; if it is illegal, delete it"));
                self.report_case(&trial)?;
            }
        }
        Ok(())
    }

    fn name_failed_tests(&mut self) -> Cancellable<()> {
        // A limit is passed by all the tests together.
        let is_of_one = |it: &&mut Failure| it.verdict.has_output() || it.verdict == Verdict::Re;
        let is_unnamed = |it: &&mut Failure| it.check != Some(Check::TestsApart);
        for failure in self
            .report
            .failures
            .iter_mut()
            .filter(is_of_one)
            .filter(is_unnamed)
        {
            if let Some((stages, input)) = self.stages.zip(failure.whole_input.as_ref()) {
                failure.failed_test = failed_test(self.programs, stages, input)?;
            }
        }
        Ok(())
    }

    /// Reports the first of the cases that fails, and gives its doubts.
    fn replay(&mut self, cases: &[&Case]) -> Cancellable<Option<Doubts>> {
        let Some(trial) = first_failing(self.programs, cases)? else {
            return Ok(None);
        };
        self.report_case(&trial)?;
        let cancelled = self.programs.session.cancelled;
        self.programs.doubts(&trial, cancelled).map(Some)
    }

    fn report_case(&mut self, trial: &Trial) -> Result<()> {
        let command = (self.options).command(self.programs.problem, &trial.input.origin);
        let failure = (self.programs).report(trial, None, &command, &mut self.report.warnings)?;
        self.record(failure);
        Ok(())
    }

    fn record(&mut self, failure: Failure) {
        // With no other solution, an output that is not a sample's may be one of several answers.
        let may_be_right = self.programs.runnable.len() == 1
            && self.programs.may_vary_alone()
            && failure.verdict.is_wrong_output()
            && failure.legality == Some(Legality::Doubtful);
        if failure.is_suspicion() || may_be_right {
            let known = self.suspicion.take().into_iter();
            self.suspicion = known.chain([failure]).min_by_key(Failure::doubtfulness);
            return;
        }
        self.report.failures.push(failure);
    }

    /// Writes down what is known only of a solution that is alone, or of a model's brute forces.
    fn finish(self) {
        let (programs, report) = (self.programs, self.report);
        let is_clean = report.failures.is_empty();
        report.alone = programs.report_alone(is_clean, &mut report.warnings);
        if let Some(alone) = &mut report.alone {
            alone.suspicion = self.suspicion.filter(|_| is_clean);
        }
        let [outvoted, undecided] = programs.disputes();
        report.warnings.extend(outvoted);
        report.unproven(is_clean).extend(undecided);
    }

    /// `rest` is the stream from the failing input on.
    fn shrink_and_report(&mut self, trial: Trial, rest: Budget) -> Result<()> {
        let (programs, options, warnings) =
            (self.programs, self.options, &mut self.report.warnings);
        let Some(mut shrinker) = Shrinker::new(programs, trial, options.shrink_time) else {
            return Ok(());
        };
        let may_vary = shrinker.symptom.verdict == Verdict::Differ
            && programs.only_solution().is_none()
            && !programs.problem.jury.has_checker()
            && programs.one_answer(&shrinker.best).is_none();
        if may_vary && rest.first <= Plan::OPENING && has_several_answers(programs, self.source)? {
            warnings.push(SEVERAL_ANSWERS.to_owned());
        }
        let shrunk = (self.stages.map(|it| shrinker.shrink(it, options.seed))).transpose()?;
        if let Some(Err(why)) = &shrunk {
            warnings.push(format!("the failing input cannot be shrunk: {why}"));
        }
        if shrunk != Some(Ok(())) {
            shrinker.try_more_seeds(self.source, rest)?;
        }
        let is_guessed = shrunk.is_none() && shrinker.shrink_like(self.source, options.seed)?;
        let command = options.command(programs.problem, &shrinker.best.input.origin);
        let mut failure = shrinker.report(&command, warnings)?;
        if is_guessed && !programs.problem.jury.has_validator() {
            failure.legality = failure.legality.max(Some(Legality::Likely));
            warnings.push(SHRUNK_BY_GUESS.to_owned());
        }
        self.record(failure);
        Ok(())
    }
}
