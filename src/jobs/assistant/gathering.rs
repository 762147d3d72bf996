//! Gets each file: from where it was saved, or by asking until an answer passes.

use std::fs;
use std::path::{Path, PathBuf};

use super::command::{Assistant, Reply};
use super::prompts::{self, BRUTE_FORCES, CHECKER, SPEC, Wanted};
use super::vetting::{Vetted, Vetting};
use super::{Drafts, LARGEST_SAMPLE, MARK};
use crate::blob::{Blob, is_taken, save_file};
use crate::build::Source;
use crate::error::{Cancellable, Error, IoContext, Result};
use crate::problem::{Input, Problem, Solution, languages_here};
use crate::results::{Assistance, Event, ModelFile, Role};
use crate::statement::Statement;
use crate::text::{count, lossless, shorten, show_path};

const MOST_TRIES: u32 = 3;

pub(super) struct Gathering<'a> {
    pub vetting: Vetting<'a>,
    /// With the statement. It is gone once its command has failed.
    pub assistant: Option<(&'a Assistant, &'a Statement)>,
    pub problem_name: &'a str,
    pub folder: PathBuf,
    pub drafts: &'a Drafts,
    pub saves: bool,
    pub used: Assistance,
    pub warnings: &'a mut Vec<String>,
}

fn python(file: &Path) -> Result<Source> {
    let language = languages_here()?.of(file);
    let language = language.ok_or_else(|| Error::new("no language runs .py files"))?;
    Ok(Source::new(file.to_owned(), language))
}

impl Gathering<'_> {
    pub fn add_spec(&mut self, problem: &mut Problem) -> Cancellable<()> {
        problem.spec = self.obtain(&SPEC, &|vetting, _, file| vetting.spec(file))?;
        problem.by_model.has_spec = problem.spec.is_some();
        (problem.statement.iter_mut()).for_each(|it| it.used.is_outranked = problem.spec.is_some());
        Ok(())
    }

    pub fn add_checker(&mut self, problem: &mut Problem) -> Cancellable<()> {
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
    pub fn add_brute_forces(
        &mut self,
        problem: &mut Problem,
        named: Vec<Solution>,
    ) -> Cancellable<()> {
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
