//! Gives a problem what it lacks for a search, from a language model: a spec, a checker and two
//! brute forces. Files that were saved earlier come first, and need no assistant.

mod command;
mod prompts;
mod vetting;

pub use command::Assistant;

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::searching::Options;
use crate::blob::{Blob, is_taken, save_file};
use crate::build::Source;
use crate::error::{Cancellable, Error, IoContext, Result};
use crate::problem::{ASSISTANT, Input, Problem, Solution, languages_here};
use crate::results::{Assistance, Event, ModelFile, Role, StressProblem};
use crate::session::Session;
use crate::statement::Statement;
use crate::text::{count, lossless, shorten, show_path};
use crate::units::KB;
use command::Reply;
use prompts::{BRUTE_FORCES, CHECKER, SPEC, Wanted};
use vetting::{Vetted, Vetting};

/// The first line of each file. It is a comment in Python and in a spec.
const MARK: &str = "# Written by a language model, through crosscheck. No person has checked it.\n";
const MOST_TRIES: u32 = 3;
/// Of cases that are not named as samples, only the smallest few are shown.
const MOST_SAMPLES: [usize; 2] = [3, 10];
const LARGEST_SAMPLE: u64 = 8 * KB;

/// Holds the files that were not saved, for as long as the problem needs them.
pub struct Drafts(TempDir);

struct Gathering<'a> {
    vetting: Vetting<'a>,
    /// With the statement. It is gone once its command has failed.
    assistant: Option<(&'a Assistant, &'a Statement)>,
    problem_name: &'a str,
    folder: PathBuf,
    drafts: &'a Drafts,
    saves: bool,
    used: Assistance,
    warnings: &'a mut Vec<String>,
}

pub(super) fn complete(
    session: &Session,
    problem: &mut Problem,
    options: &Options,
    report: &mut StressProblem,
) -> Cancellable<Option<Drafts>> {
    let folder = problem.folder.join(ASSISTANT);
    let named = take_marked(problem);
    let statement = problem.statement.as_ref().map(|it| it.statement.clone());
    let assistant = options.assistant.as_ref();
    let is_demanded = assistant.is_some_and(|it| it.is_demanded);
    if is_demanded && statement.is_none() {
        let error = Error::new("the assistant needs the problem's statement");
        return Err(error.help("give it with --statement FILE").into());
    }
    let assistant = assistant.zip(statement.as_ref());
    let has_saved = [&SPEC, &CHECKER, &BRUTE_FORCES[0], &BRUTE_FORCES[1]]
        .iter()
        .any(|it| is_taken(&folder.join(it.name)));
    let has_any = assistant.is_some() || has_saved || !named.is_empty();
    if !has_any || options.ignores_assistant || problem.solutions.is_empty() {
        return Ok(None);
    }
    let samples = samples_of(problem)?;
    if let Some(obstacle) = obstacle(session, problem, &samples) {
        let message = format!("nothing that a model writes can be used: {obstacle}");
        report.unproven(is_demanded).push(message);
        return Ok(None);
    }
    let vetting = Vetting {
        session,
        samples: &samples,
    };
    let allows_several = problem
        .statement
        .as_ref()
        .is_some_and(|it| it.used.any_answer.is_some());
    // That failure needs no model, whose answers may take minutes.
    if let ([only], false) = (&problem.solutions[..], allows_several)
        && vetting.failure_of(problem, only)?.is_some()
    {
        return Ok(None);
    }
    let (drafts, name) = (
        Drafts(TempDir::new().map_err(Error::machine)?),
        problem.name.clone(),
    );
    let mut gathering = Gathering {
        vetting,
        assistant,
        problem_name: &name,
        folder,
        drafts: &drafts,
        saves: options.save,
        used: Assistance::default(),
        warnings: &mut report.warnings,
    };
    // Pasted bounds are the user's own word on the input, and are for an inferred spec.
    if problem.spec.is_none() && problem.generator.is_none() && options.constraints.is_none() {
        gathering.add_spec(problem)?;
    }
    if allows_several {
        gathering.add_checker(problem)?;
    }
    if problem.reference.is_none() && (problem.solutions.len() == 1 || !named.is_empty()) {
        gathering.add_brute_forces(problem, named)?;
    }
    let used = gathering.used;
    if problem.by_model.has_checker {
        (report.statement.iter_mut()).for_each(|it| it.any_answer = None);
    }
    report.assistant = (used.prompts > 0 || !used.rests_on.is_empty()).then_some(used);
    Ok(Some(drafts))
}

/// A model's program that is named as a solution must not convict by itself. `--reference` says
/// that the user has checked it.
fn take_marked(problem: &mut Problem) -> Vec<Solution> {
    let is_marked = |it: &Solution| {
        let mut start = [0; MARK.len() - 1];
        let read = fs::File::open(&it.source.path).and_then(|mut file| file.read_exact(&mut start));
        read.is_ok() && MARK.as_bytes().starts_with(&start)
    };
    if problem.reference.is_some() || problem.solutions.iter().all(is_marked) {
        return Vec::new();
    }
    problem
        .solutions
        .extract_if(.., |it| is_marked(it))
        .collect()
}

/// The cases that the model sees, and that its files must pass.
fn samples_of(problem: &Problem) -> Result<Vec<Input>> {
    let mut cases = Vec::from_iter(problem.samples());
    cases.retain(|it| it.has_answer() && it.input.size() <= LARGEST_SAMPLE);
    let has_named = cases.iter().any(|it| it.is_named_sample());
    cases.retain(|it| it.is_named_sample() == has_named);
    if !has_named {
        cases.sort_by_key(|it| it.input.size());
    }
    let cases = cases.into_iter().take(MOST_SAMPLES[usize::from(has_named)]);
    cases.map(Input::of_case).collect()
}

fn obstacle(session: &Session, problem: &Problem, samples: &[Input]) -> Option<&'static str> {
    let statement = problem.statement.as_ref();
    if problem.jury.is_interactive() || statement.is_some_and(|it| it.statement.is_interactive) {
        Some("the problem is interactive")
    } else if !session.machine.guards_files_and_network() {
        Some("it must run in the sandbox, which is off or incomplete; see `crosscheck doctor`")
    } else {
        (samples.is_empty()).then_some("there is no small sample with an answer to try it on")
    }
}

fn python(file: &Path) -> Result<Source> {
    let language = languages_here()?.of(file);
    let language = language.ok_or_else(|| Error::new("no language runs .py files"))?;
    Ok(Source::new(file.to_owned(), language))
}

impl Gathering<'_> {
    fn add_spec(&mut self, problem: &mut Problem) -> Cancellable<()> {
        problem.spec = self.obtain(&SPEC, &|vetting, _, file| vetting.spec(file))?;
        problem.by_model.has_spec = problem.spec.is_some();
        (problem.statement.iter_mut()).for_each(|it| it.used.is_outranked = problem.spec.is_some());
        Ok(())
    }

    fn add_checker(&mut self, problem: &mut Problem) -> Cancellable<()> {
        let vet = |vetting: &Vetting, name: &str, file: &Path| {
            vetting.checker(problem, name, python(file)?)
        };
        if let Some(checker) = self.obtain(&CHECKER, &vet)? {
            problem.jury.checkers.push(checker);
            problem.by_model.has_checker = true;
            (problem.statement.iter_mut()).for_each(|it| it.used.any_answer = None);
        }
        Ok(())
    }

    /// `named` are those from the command line, which take the place of saved ones.
    fn add_brute_forces(&mut self, problem: &mut Problem, named: Vec<Solution>) -> Cancellable<()> {
        let (mut pair, known) = (Vec::<Solution>::new(), self.used.rests_on.len());
        let vet = |vetting: &Vetting, name: &str, file: &Path| {
            vetting.brute_force(problem, name, python(file)?)
        };
        for solution in named.iter().take(2) {
            pair.extend(self.saved(Role::BruteForce, &solution.source.path, &vet)?);
        }
        for wanted in &BRUTE_FORCES {
            let file = self.folder.join(wanted.name);
            let is_named =
                |it: &Solution| same_file::is_same_file(&it.source.path, &file).unwrap_or(false);
            if pair.len() < 2 && !named.iter().any(is_named) {
                let Some(solution) = self.obtain(wanted, &vet)? else {
                    break;
                };
                pair.push(solution);
            }
        }
        let [first, second] = &pair[..] else {
            self.used.rests_on.truncate(known);
            let lone = pair.iter().map(|it| {
                format!(
                    "{} was not used, as it takes two brute forces that agree",
                    it.name
                )
            });
            self.warnings.extend(lone);
            return Ok(());
        };
        if first.source.identity()? == second.source.identity()? {
            let names = format!("{} and {}", first.name, second.name);
            (self.warnings).push(format!(
                "{names} are the same program, so their agreement shows little"
            ));
        }
        problem.reference = Some(first.name.clone());
        problem.by_model.brute_forces = vec![first.name.clone(), second.name.clone()];
        problem.solutions.extend(pair);
        Ok(())
    }

    /// The saved file, or else a new one. `vet` gets its name and its path.
    fn obtain<T>(&mut self, wanted: &Wanted, vet: Vet<T>) -> Cancellable<Option<T>> {
        let file = self.folder.join(wanted.name);
        if is_taken(&file) {
            return self.saved(wanted.role, &file, vet);
        }
        let Some((assistant, statement)) = self.assistant else {
            return Ok(None);
        };
        let (session, name) = (self.vetting.session, show_path(&file));
        let first = prompts::first(wanted, statement, &self.sample_texts()?);
        let (mut prompt, mut error) = (first.clone(), String::new());
        for attempt in 1..=MOST_TRIES {
            (session.emit)(Event::Asking {
                problem: self.problem_name,
                file: wanted.name,
                attempt,
            });
            self.used.prompts += 1;
            let text = match assistant.ask(&prompt, session.cancelled)? {
                Reply::Text(answer) => Some(prompts::file_in(&answer, wanted.role)),
                Reply::Useless(why) => {
                    error = why;
                    None
                }
                Reply::Broken(why) => {
                    self.warnings.push(format!("the assistant {why}"));
                    self.assistant = None;
                    return Ok(None);
                }
            };
            if let Some(text) = &text {
                match self.try_out(wanted, text, vet)? {
                    Ok(made) => return Ok(Some(made)),
                    Err(why) => error = why,
                }
            }
            prompt = prompts::again(&first, &text.unwrap_or_default(), &error);
        }
        let (tries, error) = (count(MOST_TRIES, "answer"), first_line(&error));
        (self.warnings).push(format!(
            "the assistant wrote no usable {name} in {tries}: {error}"
        ));
        Ok(None)
    }

    fn saved<T>(&mut self, role: Role, file: &Path, vet: Vet<T>) -> Cancellable<Option<T>> {
        let name = show_path(file);
        let vetted = vet(&self.vetting, &name, file)?;
        match &vetted {
            Ok(_) => self.note(role, name, false, true),
            Err(why) => self.warnings.push(format!(
                "{name} was not used: {}; correct it, or delete it to ask again",
                first_line(why)
            )),
        }
        Ok(vetted.ok())
    }

    /// Vets a new file in a folder of its own, where it can import nothing, and saves it if it passes.
    fn try_out<T>(&mut self, wanted: &Wanted, text: &str, vet: Vet<T>) -> Vetted<T> {
        if text.trim().is_empty() {
            return Ok(Err("the answer is empty".to_owned()));
        }
        let folder = tempfile::tempdir_in(&self.drafts.0)
            .map_err(Error::machine)?
            .keep();
        let (draft, file) = (folder.join(wanted.name), self.folder.join(wanted.name));
        let (name, text) = (show_path(&file), Blob::from(&*format!("{MARK}{text}")));
        save_file(&draft, &text)?;
        let made = vet(&self.vetting, &name, &draft)?;
        if made.is_ok() {
            let save = || {
                fs::create_dir_all(&self.folder).or_cannot("create", &self.folder)?;
                save_file(&file, &text)
            };
            let saved = if self.saves { save() } else { Ok(false) };
            let unsaved = saved
                .as_ref()
                .err()
                .map(|error| format!("{name} was not saved: {error}"));
            self.warnings.extend(unsaved);
            self.note(wanted.role, name, true, saved == Ok(true));
        }
        Ok(made)
    }

    fn note(&mut self, role: Role, file: String, is_new: bool, is_saved: bool) {
        self.used.rests_on.push(ModelFile {
            role,
            file,
            is_new,
            is_saved,
        });
    }

    fn sample_texts(&self) -> Result<Vec<[String; 2]>> {
        let text = |it: &Blob| {
            Ok(lossless(
                &it.slice(0, LARGEST_SAMPLE as usize)
                    .map_err(Error::machine)?,
            ))
        };
        let texts = |it: &Input| {
            Ok([
                text(&it.text)?,
                it.answer_text().map_or(Ok(String::new()), text)?,
            ])
        };
        self.vetting.samples.iter().map(texts).collect()
    }
}

type Vet<'a, T> = &'a dyn Fn(&Vetting, &str, &Path) -> Vetted<T>;

fn first_line(text: &str) -> String {
    shorten(text.lines().next().unwrap_or_default(), 200)
}
