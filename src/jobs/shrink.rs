//! The `shrink` job: from an input that fails to the smallest that fails in the same way.

use std::path::Path;

use super::searching::{self, Options};
use crate::error::{Error, Result};
use crate::judge::{Validity, read_input};
use crate::problem::{Case, Input, Origin, Problem, cases_in_files, remarks_on};
use crate::results::StressReport;
use crate::search::Shrinker;
use crate::session::Session;
use crate::spec::Strictness;
use crate::text::show_path;
use crate::trial::Programs;

pub fn shrink(
    session: &Session,
    problems: Vec<Problem>,
    file: &Path,
    options: &Options,
) -> Result<StressReport> {
    let named = the_one_case(&problems, file)?;
    let input = Input::new(named[0].read_input()?, Origin::File(file.to_owned().into()));
    searching::for_each(session, problems, options, |problem, report| {
        report.warnings.extend(remarks_on(&named, |_| true));
        let has_wrong_ones =
            (problem.solutions.iter()).any(|it| !it.is_meant_right() && !it.is_named);
        searching::choose_solutions(problem, report);
        let _drafts = super::assistant::complete(session, problem, options, report)?;
        let stages = searching::spec_stages(session, problem, options, report)?;
        let stages = stages.ok_or_else(|| Error::new(problem.no_spec_found()))?;
        let loosened = stages.loosened_for(&input.text)?;
        let spec = loosened.as_ref().unwrap_or(stages.surest()).spec();
        if let Err(invalid) = read_input(spec, &input.text, file, Strictness::AnySpacing)? {
            let error = Error::new(invalid.to_string());
            return Err(error
                .help("only an input that keeps to the spec can be shrunk")
                .into());
        }
        let Some(mut programs) =
            searching::programs(session, problem, Some(&stages), options, report)?
        else {
            return Ok(());
        };
        programs.check_if_alone()?;
        if let Validity::Invalid(message) | Validity::Unknown(message) =
            programs.validity(&input, session.cancelled)?
        {
            (report.errors).push(format!("{}: {message}", show_path(file)));
            return Ok(());
        }
        let trial = programs.try_fresh(&programs.runnable, &input, session.cancelled)?;
        let Some(mut shrinker) = Shrinker::new(&programs, trial, options.shrink_time) else {
            if options.may_pass && (programs.runnable.len() > 1 || problem.jury.is_interactive()) {
                (report.inputs, report.sizes.bytes) = (1, Some([input.text.len(); 2]));
            } else {
                (report.errors).push(nothing_to_shrink(&programs, file, has_wrong_ones));
            }
            return Ok(());
        };
        report.inputs = 1;
        if let Err(why) = shrinker.shrink(&stages, options.seed)? {
            (report.warnings).push(format!("the input cannot be shrunk: {why}"));
        }
        searching::report_modes(&programs, report);
        let failure = shrinker.report(
            &options.command(problem, &input.origin),
            &mut report.warnings,
        )?;
        report.failures.push(failure);
        Ok(())
    })
}

fn the_one_case(problems: &[Problem], file: &Path) -> Result<[Case; 1]> {
    if problems.len() > 1 {
        let error = Error::new(format!(
            "cannot tell which problem {} belongs to",
            show_path(file)
        ));
        return Err(error.help("name it first: crosscheck shrink PROBLEM FILE"));
    }
    let is_exact = problems.iter().any(|problem| problem.rule.is_exact());
    cases_in_files(&[file.to_owned()], is_exact)?
        .try_into()
        .map_err(|_| {
            Error::new(format!("{} holds several inputs", show_path(file)))
                .help("name one, as in tests.zip/1.in")
        })
}

fn nothing_to_shrink(programs: &Programs, file: &Path, has_wrong_ones: bool) -> String {
    let hint = match programs.runnable.len() {
        _ if has_wrong_ones => "; a solution that is meant to fail takes part only if -s names it",
        1 if !programs.problem.jury.is_interactive() => {
            "; a wrong answer shows only beside a second solution"
        }
        _ => "",
    };
    let file = show_path(file);
    format!("no solution fails on {file}, so there is nothing to shrink{hint}")
}
