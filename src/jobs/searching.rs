//! What `stress`, `shrink`, `gen` and `harden` share: their options, their setting-up and their report.

use std::time::Duration;

use crate::error::{Cancellable, Error, Result, UnlessCancelled};
use crate::explain::{self, Ahead, FailedOn, Unexplained};
use crate::infer::{Inferred, Pasted, Stages, Witnesses, narrowed};
use crate::problem::{Origin, Problem, Rerun, Solution, SpecFile, remarks_on};
use crate::results::{Event, Failure, Shard, Status, StressProblem, StressReport, Verdict};
use crate::search::sources::{FromStages, GeneratorProgram, Source};
use crate::search::{Budget, Tally};
use crate::session::Session;
use crate::spec::Narrowing;
use crate::text::{count, grouped, list, show_path};
use crate::trial::{Programs, SearchCommand};

#[derive(Clone, Default)]
pub struct Options {
    pub seed: u64,
    /// The number of the first input.
    pub first: Option<u64>,
    pub count: Option<u64>,
    pub time: Option<Duration>,
    /// Only the inputs that this shard owns are run.
    pub shard: Option<Shard>,
    pub narrowing: Narrowing,
    pub is_uniform: bool,
    /// Pasted from the statement, for an inferred spec.
    pub constraints: Option<Pasted>,
    pub witnesses: Witnesses,
    /// The guesses of an inferred spec are not loosened.
    pub keeps_to_likely: bool,
    /// The first inputs of an inferred spec are those that are nearest to the samples.
    pub starts_near: bool,
    pub assistant: Option<super::assistant::Assistant>,
    /// Not even the files that an assistant wrote earlier are used.
    pub ignores_assistant: bool,
    /// The search has no guided inputs.
    pub no_feedback: bool,
    pub shrink_time: Duration,
    pub save: bool,
    /// Failures are explained, as they are not under `gen`.
    pub explains: bool,
    /// For `shrink`: an input that no longer fails is a success.
    pub may_pass: bool,
    /// The flags that say where inputs come from, for a command that repeats the search.
    pub source_flags: Vec<String>,
}

impl Options {
    pub(super) fn budget(&self) -> Budget {
        Budget {
            first: self.first.unwrap_or(1),
            count: self.count,
            time: self.time,
            shard: self.shard,
            ..Budget::default()
        }
    }

    /// Guided inputs depend on timing, so a search that must be repeatable has none.
    pub(super) fn has_feedback(&self) -> bool {
        let is_repeatable = self.count.is_some() || self.first.is_some() || self.shard.is_some();
        !self.no_feedback && !self.is_uniform && !is_repeatable
    }

    /// The command that finds an input of this origin again.
    pub(super) fn command(&self, problem: &Problem, origin: &Origin) -> SearchCommand {
        let seed = Rerun::flag("--seed", &self.seed.to_string());
        let (verb, own) = match origin {
            Origin::Generated { number, .. } => {
                let one = [
                    Rerun::flag("--from", &number.to_string()),
                    Rerun::flag("--count", "1"),
                ];
                ("stress", [seed, one.concat()].concat())
            }
            Origin::File(file) => ("shrink", vec![show_path(file), "--may-pass".to_owned()]),
            Origin::Case(_) | Origin::Guided | Origin::Unknown => ("stress", seed),
        };
        SearchCommand {
            verb,
            flags: [self.flags(problem), own].concat(),
            saves: self.save,
        }
    }

    /// Those that give a search the same stream of inputs, but for the seed.
    fn flags(&self, problem: &Problem) -> Vec<String> {
        let mut flags = [self.source_flags.clone(), problem.constraints_flag()].concat();
        let is_needed = self.keeps_to_likely && problem.has_inferred_spec();
        flags.extend(is_needed.then(|| "--likely".to_owned()));
        flags
    }

    /// The command that searches again with the user's own solutions, and these flags too.
    fn search_again(&self, problem: &Problem, more: &[String]) -> String {
        let mut flags = [&self.flags(problem), more].concat();
        flags.extend((!self.save).then(|| "--no-save".to_owned()));
        let own = (problem.solutions.iter())
            .filter(|it| !problem.by_model.brute_forces.contains(&it.name));
        let names = Vec::from_iter(own.map(|it| &*it.name));
        problem.rerun.command("stress", &names, &flags)
    }

    /// The command that searches again, and keeps away from a doubtful input.
    fn rule_out(&self, problem: &Problem, failure: &Failure) -> Option<String> {
        let flags = self.flags(problem);
        let against = &failure.flags_against[..];
        if against.is_empty() || flags.windows(against.len()).any(|given| given == against) {
            return None;
        }
        Some(self.search_again(problem, against))
    }
}

/// Does `job` on each problem, and gathers the reports.
pub(super) fn for_each(
    session: &Session,
    problems: Vec<Problem>,
    options: &Options,
    job: impl Fn(&mut Problem, &mut StressProblem) -> Cancellable<()>,
) -> Result<StressReport> {
    let mut reports = Vec::new();
    for mut problem in problems {
        let ahead = Ahead::of(session, &problem, options.explains);
        let report = ahead.during(session, || report_on(session, &mut problem, options, &job))?;
        let was_interrupted = report.status == Status::Interrupted;
        reports.push(report);
        if was_interrupted {
            break;
        }
    }
    Ok(StressReport::of_searches(reports))
}

fn report_on(
    session: &Session,
    problem: &mut Problem,
    options: &Options,
    job: impl Fn(&mut Problem, &mut StressProblem) -> Cancellable<()>,
) -> Result<StressProblem> {
    let mut report = StressProblem {
        name: problem.name.clone(),
        seed: options.seed,
        warnings: problem.warnings.clone(),
        statement: problem.statement_use(),
        found_by_name: problem.found_by_name.clone(),
        ..StressProblem::default()
    };
    let notices = report.unproven(session.settings.strict);
    notices.extend(problem.unrunnable.clone());
    notices.extend(problem.package.iter().flat_map(|it| it.unchecked.clone()));
    job(problem, &mut report).unless_cancelled()?;
    report.failures.sort_by_key(Failure::doubtfulness);
    let suspicion = report.alone.iter_mut().flat_map(|it| &mut it.suspicion);
    for failure in report.failures.iter_mut().chain(suspicion) {
        failure.rule_out = options.rule_out(problem, failure);
        if failure.rule_out.is_none() {
            failure.flags_against.clear();
        }
        // `run` knows neither the checks nor a model's programs. A search tries known cases first.
        let needs_search = failure.check.is_some() || problem.by_model.judges();
        if needs_search && (failure.saved.is_some() || failure.case.is_some()) {
            failure.rerun = Some(options.search_again(problem, &[]));
        }
    }
    report.sanitized = explain::sanitized(problem);
    // An inference has told of the samples that it read.
    if report.inferred.is_none() {
        report
            .warnings
            .extend(remarks_on(&problem.cases, |_| false));
    }
    let is_unproven =
        !report.errors.is_empty() || report.failures.iter().any(|f| f.verdict == Verdict::Je);
    report.status = match (session.cancelled)() {
        true => Status::Interrupted,
        false => Status::of(!report.failures.is_empty(), is_unproven),
    };
    (session.emit)(Event::Stressed(&report));
    if options.explains {
        explain::explain(session, problem, to_explain(problem, &mut report.failures));
    }
    Ok(report)
}

fn to_explain<'a>(problem: &'a Problem, failures: &'a mut [Failure]) -> Vec<Unexplained<'a>> {
    let mut all = Vec::new();
    for Failure {
        whole_input,
        faults,
        check,
        ..
    } in failures
    {
        // A checked build has had its say already.
        let faults = faults
            .iter_mut()
            .filter(|it| check.is_none() || it.evidence.explanation.is_some());
        all.extend(faults.filter_map(|fault| {
            Some(Unexplained {
                solution: (problem.solutions.iter()).find(|it| it.name == fault.program)?,
                verdict: fault.verdict,
                input: FailedOn::Text(whole_input.as_ref()?),
                explanation: &mut fault.evidence.explanation,
            })
        }));
    }
    all
}

/// Leaves out the solutions that are meant to fail unless they were named, and brings in others
/// for one that has nothing to be compared with.
pub(super) fn choose_solutions(problem: &mut Problem, report: &mut StressProblem) {
    let has_right_one = problem.solutions.iter().any(Solution::is_meant_right);
    // A folder of wrong solutions, given as the target, is as good as naming each.
    let takes_all = !has_right_one && !problem.unselected.is_empty();
    (problem.solutions)
        .retain(|solution| takes_all || solution.is_named || solution.is_meant_right());
    if (problem.solutions.len() == 1 || takes_all) && !problem.needs_no_answer() {
        let mut others = problem.bring_in(Problem::is_reference);
        if others.is_empty() {
            others = problem.bring_in(|_, solution| solution.is_meant_right());
        }
        if !others.is_empty() {
            (report.warnings).push(format!("brought in {} to compare with", list(&others, 5)));
        }
    }
    if problem.solutions.is_empty() {
        report.errors.push(problem.no_solution_found());
    }
}

/// The problem's spec, narrowed by the flags. One that is inferred is shown before the work starts.
pub(super) fn spec_stages(
    session: &Session,
    problem: &mut Problem,
    options: &Options,
    report: &mut StressProblem,
) -> Result<Option<Stages>> {
    let witnesses = match options.witnesses {
        // The faults of the one solution under test are no signs that an input is illegal.
        Witnesses::Checked if problem.solutions.len() == 1 => Witnesses::None,
        witnesses => witnesses,
    };
    let inferred =
        super::infer::for_problem(session, problem, options.constraints.as_ref(), witnesses)?;
    report.inferred = inferred.as_ref().map(|it| it.inference.clone());
    report.guessed_bounds = (inferred.as_ref()).map_or(Vec::new(), |it| it.draft.bounds());
    if !report.guessed_bounds.is_empty() {
        (report.guessed_bounds).extend(problem.narrowing_with(&options.narrowing).phrases());
    }
    (report.inferred.iter()).for_each(|inference| (session.emit)(Event::Inferred(inference)));
    stages_of(problem, inferred, options)
}

pub(super) fn stages_of(
    problem: &Problem,
    inferred: Option<Inferred>,
    options: &Options,
) -> Result<Option<Stages>> {
    let Some(file) = &problem.spec else {
        return Ok(None);
    };
    let nearest = (inferred.as_ref().filter(|_| options.starts_near)).and_then(Inferred::nearest);
    let (loosens, is_uniform) = (!options.keeps_to_likely, options.is_uniform);
    let narrowing = problem.narrowing_with(&options.narrowing);
    let narrow = move |file: &SpecFile| narrowed(file, &narrowing, is_uniform);
    let mut stages = Stages::new(file, inferred.map(|it| it.draft), loosens, Box::new(narrow))?;
    nearest.inspect(|draft| stages.start_with(draft));
    Ok(Some(stages))
}

/// The generator program if there is one, or else the spec. With `None`, the report says why not.
pub(super) fn source<'a>(
    session: &'a Session<'a>,
    problem: &Problem,
    spec: Option<FromStages<'a>>,
    options: &Options,
    report: &mut StressProblem,
) -> Cancellable<Option<Box<dyn Source + 'a>>> {
    let Some(program) = problem.generators.first() else {
        report
            .errors
            .extend(spec.is_none().then(|| problem.no_inputs_found()));
        return Ok(spec.map(|spec| Box::new(spec) as _));
    };
    if options.is_uniform || !problem.narrowing_with(&options.narrowing).is_empty() {
        let name = show_path(&program.path);
        let error = Error::new(format!(
            "a group's bounds, --min, --max, --require and --uniform steer a spec, but {name} makes the inputs"
        ));
        return Err(error.help("generate from the spec with --spec FILE").into());
    }
    let built = GeneratorProgram::build(session, problem, options.seed, &mut report.warnings)?;
    let built = built.map_err(|fault| report.failures.push(Failure::without_input(fault)));
    Ok(built.ok().map(|program| Box::new(program) as _))
}

/// `None` if they cannot be used; the report then says why.
pub(super) fn programs<'a>(
    session: &'a Session<'a>,
    problem: &'a Problem,
    stages: Option<&'a Stages>,
    options: &Options,
    report: &mut StressProblem,
) -> Cancellable<Option<Programs<'a>>> {
    let mut programs = Programs::build(session, problem, &mut report.warnings)?;
    programs.excuses_reference = true;
    if let Some(draft) = stages.and_then(Stages::draft) {
        programs.weigh_by(draft, options.witnesses == Witnesses::Any);
        report.witness = programs.witness();
    }
    (report.failures).extend(
        programs
            .build_faults()
            .into_iter()
            .map(Failure::without_input),
    );
    for (name, sentence, is_error) in programs.skipped() {
        report.skipped.push(name);
        report.unproven(is_error).push(sentence);
    }
    if programs.runnable.is_empty() && !problem.solutions.is_empty() && report.failures.is_empty() {
        report.errors.push("no solution can be run".to_owned());
    }
    report.solutions = programs.modes();
    Ok((report.failures.is_empty() && report.errors.is_empty()).then_some(programs))
}

/// Writes down how each solution came to be run.
pub(super) fn report_modes(programs: &Programs, report: &mut StressProblem) {
    report.solutions = programs.modes();
    for &solution in &programs.runnable {
        (report.warnings).extend(programs.file_warning(solution));
        (report.warnings).extend(programs.run_warnings(solution));
    }
}

/// Says which inputs were left out, and why.
pub(super) fn report_left_out(
    programs: &Programs,
    source: &dyn Source,
    Tally { made, tried, .. }: &Tally,
    options: &Options,
    report: &mut StressProblem,
) {
    (report.dropped, report.refused) = (tried.dropped, made.refused);
    let who = programs.who_crashes();
    let kept = tried.whole + tried.partial;
    let (dropped, all) = (grouped(tried.dropped), count(tried.dropped + kept, "input"));
    let news = format!("dropped {dropped} of {all}, on which {who}");
    // A shard has too few to go by: `merge` decides on the sums.
    if let Some(doubt) = report
        .doubt_of_spec(kept)
        .filter(|_| options.shard.is_none())
    {
        report.errors.push(format!("{news}: {doubt}"));
    } else if tried.dropped > 0 {
        (report.warnings).push(format!("{news}: they are probably not legal"));
    }
    report.warnings.extend(source.repetition_warning(made));
    if let Some((number, refusal)) = &made.first_refusal {
        let (refused, all) = (
            grouped(made.refused),
            count(made.distinct, "generated input"),
        );
        (report.unproven(made.refused == made.distinct)).push(format!(
            "left out {refused} of {all} as invalid: on input {number}, {refusal}"
        ));
    }
}
