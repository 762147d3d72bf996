//! `shrink`: from an input that fails to the reported failure.

use std::path::Path;

use super::failure::{self, Origin};
use super::lineup::{self, Lineup};
use super::reduce::Reducer;
use super::source::generator_of;
use super::{Options, for_each, guess};
use crate::error::{Error, Result};
use crate::judge::{Validity, read_input};
use crate::problem::{Case, Problem, cases_in_files, remarks_on};
use crate::results::StressReport;
use crate::session::Session;
use crate::spec::Strictness;
use crate::text::show_path;

/// Shrinks the input in `file`, which must fail already.
pub fn shrink(
    session: &Session,
    problems: Vec<Problem>,
    file: &Path,
    options: &Options,
) -> Result<StressReport> {
    let named = the_one_case(&problems, file)?;
    let input = named[0].read_input()?;
    for_each(session, problems, options, |problem, report| {
        report.warnings.extend(remarks_on(&named, |_| true));
        guess::prepare(session, problem, options, report)?;
        let spec = problem
            .spec
            .clone()
            .ok_or_else(|| Error::new(problem.no_spec_found()))?;
        let generator = generator_of(&spec, options)?;
        if let Err(invalid) = read_input(&spec.spec, &input, file, Strictness::AnySpacing)? {
            return Err(Error::new(invalid.to_string())
                .help("only an input that keeps to the spec can be shrunk"));
        }
        let has_wrong_ones = problem
            .solutions
            .iter()
            .any(|s| !s.is_meant_right() && !s.is_named);
        lineup::choose(problem, report);
        let Some(lineup) = Lineup::build(session, problem, report)? else {
            return Ok(());
        };
        let validity = (lineup.jury).validity(&mut session.runner(), lineup.jury.matter(&input))?;
        if let Validity::Invalid(message) | Validity::Unknown(message) = validity {
            report
                .errors
                .push(format!("{}: {message}", show_path(file)));
            return Ok(());
        }
        let Some(trial) =
            lineup.try_input(&mut session.runner(), input.clone(), session.cancelled)?
        else {
            return Ok(());
        };
        let Some(mut reducer) = Reducer::new(session, &lineup, trial, options.shrink_time) else {
            if options.may_pass && (lineup.entrants.len() > 1 || lineup.jury.is_interactive()) {
                report.inputs = 1;
                report.sizes.bytes = Some([input.len(); 2]);
            } else {
                report
                    .errors
                    .push(nothing_to_shrink(&lineup, file, has_wrong_ones));
            }
            return Ok(());
        };
        report.inputs = 1;
        if let Err(why) = reducer.shrink(&generator, options.seed)? {
            report
                .warnings
                .push(format!("the input cannot be shrunk: {why}"));
        }
        lineup.account(report);
        failure::report(
            session,
            &lineup,
            options,
            reducer,
            &Origin::File(file),
            report,
        )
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

fn nothing_to_shrink(lineup: &Lineup, file: &Path, has_wrong_ones: bool) -> String {
    let hint = match lineup.entrants.len() {
        _ if has_wrong_ones => "; a solution that is meant to fail takes part only if -s names it",
        1 if !lineup.jury.is_interactive() => {
            "; a wrong answer shows only beside a second solution"
        }
        _ => "",
    };
    let file = show_path(file);
    format!("no solution fails on {file}, so there is nothing to shrink{hint}")
}
