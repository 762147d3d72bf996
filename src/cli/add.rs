//! `crosscheck add`

use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::prompt::Prompt;
use super::shared::{Output, with_session};
use crate::blob::Blob;
use crate::error::{Error, Result, UnlessCancelled};
use crate::jobs::intake::{self, Draft, TargetProblem};
use crate::problem::{self, Request, Settings, parse_time_limit, read_once};
use crate::report::Reporter;
use crate::results::Status;
use crate::session;
use crate::units::parse_size;

const EXAMPLES: &str = "\
On a terminal it asks for the input and then the answer; Ctrl-D ends each.

Examples:
  crosscheck add two-sum                             paste a sample
  crosscheck add two-sum --from brute.py             a solution gives the answer
  echo 1 2 | crosscheck add two-sum --answer-text 3
  crosscheck add two-sum --name big --answer big.ans < big.txt
  crosscheck add two-sum --separator === < both.txt";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A problem's name, which may be new, or its folder; none means the problem here
    problem: Option<PathBuf>,

    /// What to call the case [default: added-1, added-2, …]
    #[arg(long)]
    name: Option<String>,

    /// Save it under found/, byte for byte, as `stress` saves a counterexample
    #[arg(long, conflicts_with = "name")]
    found: bool,

    /// Take the input from this file, and not from stdin
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,

    /// Take the answer from this file
    #[arg(long, value_name = "FILE", group = "answering")]
    answer: Option<PathBuf>,

    /// The answer itself
    #[arg(
        long,
        value_name = "TEXT",
        group = "answering",
        allow_hyphen_values = true
    )]
    answer_text: Option<String>,

    /// The answer follows the input, after this line
    #[arg(
        long,
        value_name = "LINE",
        group = "answering",
        allow_hyphen_values = true
    )]
    separator: Option<String>,

    /// Run this solution, and take its output as the answer
    #[arg(long, value_name = "SOLUTION", group = "answering")]
    from: Option<String>,

    /// Save the input even if it breaks the problem's spec or validator
    #[arg(long)]
    force: bool,

    /// CPU time for the run of --from, such as 2s or 500ms
    #[arg(long, value_name = "TIME", value_parser = parse_time_limit, requires = "from")]
    time_limit: Option<Duration>,

    /// Memory for the run of --from, such as 256M
    #[arg(long, value_name = "SIZE", value_parser = parse_size, requires = "from")]
    memory_limit: Option<u64>,

    /// Let programs use your files and the network, as you can
    #[arg(long)]
    no_sandbox: bool,

    #[command(flatten)]
    output: Output,
}

pub fn execute(arguments: &Arguments) -> Status {
    let reporter = arguments.output.reporter(false);
    add(arguments, &reporter).unwrap_or_else(|error| reporter.fail(&error))
}

fn add(arguments: &Arguments, reporter: &Reporter) -> Result<Status> {
    let destination = problem::load_target_problem(&Request {
        targets: Vec::from_iter(arguments.problem.clone()),
        overrides: Settings {
            reference: arguments.from.clone(),
            time_limit: arguments.time_limit,
            memory_limit: arguments.memory_limit,
            ..Settings::default()
        },
        flags: Vec::from_iter(arguments.no_sandbox.then(|| "--no-sandbox".to_owned())),
        ..Request::default()
    })?;
    let mut target = TargetProblem::new(
        destination,
        arguments.name.as_deref(),
        arguments.from.is_some(),
    )?;
    target.is_counterexample = arguments.found;
    let Some(draft) = arguments.draft(&target, reporter)? else {
        return Ok(reporter.finish_addition(None));
    };
    let session_settings = session::Settings {
        jobs: Some(1),
        no_sandbox: arguments.no_sandbox,
        ..Default::default()
    };
    with_session(session_settings, reporter, |session| {
        let added = intake::add(session, &target, draft, arguments.force).unless_cancelled()?;
        Ok(reporter.finish_addition(added))
    })
}

impl Arguments {
    /// `None` if the user gave up at a prompt.
    fn draft(&self, target: &TargetProblem, reporter: &Reporter) -> Result<Option<Draft>> {
        let source = self.input.clone().unwrap_or("-".into());
        let is_typed = source == *"-" && std::io::stdin().is_terminal();
        let mut answer = self.given_answer(source == *"-")?;
        let input = if is_typed {
            // Refused later, it would cost the user what was typed.
            target.check_name_early()?;
            let mut prompt = Prompt::open(reporter)?;
            let subject = format!("Input for {}", target.description());
            let Some(input) = prompt.ask(&subject, " (paste it, then press Ctrl-D)")? else {
                return Ok(None);
            };
            let is_settled =
                answer.is_some() || self.separator.is_some() || target.answerer().is_some();
            if !is_settled && !input.is_blank().map_err(Error::machine)? {
                let advice = " (paste it, then press Ctrl-D; Ctrl-D alone for none)";
                let Some(typed) = prompt.ask("Answer", advice)? else {
                    return Ok(None);
                };
                answer = (!typed.is_blank().map_err(Error::machine)?).then_some(typed);
            }
            input
        } else {
            read_once(&source)?
        };
        let is_exact = self.found || target.problem.rule.is_exact();
        Ok(Some(match &self.separator {
            Some(separator) => Draft::split(input, separator, is_exact)?,
            None => Draft::new(input, answer, is_exact)?,
        }))
    }

    fn given_answer(&self, is_stdin_taken: bool) -> Result<Option<Blob>> {
        match (&self.answer, &self.answer_text) {
            (Some(file), _) if file == "-" && is_stdin_taken => {
                let error = Error::new("the input and the answer cannot both be stdin");
                Err(error.help("put a line between them, and name it with --separator"))
            }
            (Some(file), _) => read_once(file)
                .map(Some)
                .map_err(|error| match file.exists() {
                    true => error,
                    false => error.help("--answer takes a file; for the text, use --answer-text"),
                }),
            (_, Some(text)) if text.is_empty() => Ok(Some(Blob::empty())),
            (_, Some(text)) => {
                let line = format!("{}\n", text.strip_suffix('\n').unwrap_or(text));
                Ok(Some(line.into_bytes().into()))
            }
            (None, None) => Ok(None),
        }
    }
}
