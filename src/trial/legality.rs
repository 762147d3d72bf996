//! Weighs whether an input is legal. An inferred spec is a guess, and so is who is trusted.

use std::collections::HashMap;
use std::sync::Mutex;

use super::{Objection, Programs, Run, Trial, Witness};
use crate::blob::Blob;
use crate::error::{Cancellable, Error, IsCancelled, Result};
use crate::exec::Outcome;
use crate::judge::{Ruling, Validity, breach_of_spec};
use crate::problem::{Input, Rerun, TrustReason, Trusted};
use crate::results::{Legality, Verdict};
use crate::spec::Strictness;
use crate::sync::lock;

/// The chance that an input is legal though a trusted solution misbehaves on it, or though a spec
/// or a validator refuses it.
const SLIM_CHANCE: f32 = 0.01;
/// The same, if the solution only leaves some of the input unread.
const FAIR_CHANCE: f32 = 0.3;

/// The doubtful steps of an inferred spec.
pub trait Guesses: Sync {
    /// The fewest that the input needs, the likeliest first. `None` if all of them are too few.
    fn needed_by(&self, input: &Blob) -> Result<Option<Vec<Assumption>>>;

    /// The statement's promises that were not understood.
    fn unread(&self) -> &[String];

    /// The statement or a validator gave every bound.
    fn are_settled(&self) -> bool;
}

/// Something that must be true for an input to be legal.
#[derive(Clone)]
pub struct Assumption {
    pub sentence: String,
    /// The condition that denies it, if a spec can say that.
    pub require: Option<String>,
    /// From 0 to 1.
    pub chance: f32,
}

/// What speaks against one input.
#[derive(Clone, Default)]
pub struct Doubts {
    /// A validator accepted it, or it is the user's own. Nothing is then assumed.
    is_checked: bool,
    pub guesses: Vec<Assumption>,
    /// Who refuses it: a trusted solution, a validator or a spec.
    pub objection: Option<Assumption>,
    /// The outputs differ, but the statement allows several answers.
    pub one_answer: Option<Assumption>,
}

impl Doubts {
    pub fn legality(&self) -> Legality {
        match (self.is_checked, self.all().next()) {
            (true, None) => Legality::Checked,
            (false, None) => Legality::Likely,
            (_, Some(_)) => Legality::Doubtful,
        }
    }

    pub fn is_sure(&self) -> bool {
        self.legality() != Legality::Doubtful
    }

    /// That the input is legal. It serves only to put inputs in order, and is 1 for a sure one alone.
    pub fn chance(&self) -> f32 {
        let others = self.objection.iter().chain(&self.one_answer);
        self.chance_of_guesses() * others.map(|it| it.chance).product::<f32>()
    }

    pub fn chance_of_guesses(&self) -> f32 {
        self.guesses.iter().map(|it| it.chance.min(0.99)).product()
    }

    pub fn sentences(&self) -> Vec<String> {
        self.all().map(|it| it.sentence.clone()).collect()
    }

    /// The flags that keep a search from the least likely of the guesses.
    pub(super) fn flags_against(&self) -> Vec<String> {
        match self.guesses.iter().rev().find_map(|it| it.require.as_ref()) {
            Some(condition) => Rerun::flag("--require", condition),
            None if self.guesses.is_empty() => Vec::new(),
            None => vec!["--likely".to_owned()],
        }
    }

    fn all(&self) -> impl Iterator<Item = &Assumption> {
        (self.guesses.iter().chain(&self.objection)).chain(&self.one_answer)
    }

    fn refused(refusal: Option<String>) -> Self {
        Self {
            is_checked: refusal.is_none(),
            guesses: Vec::new(),
            one_answer: None,
            objection: refusal.map(|sentence| Assumption {
                sentence,
                require: None,
                chance: SLIM_CHANCE,
            }),
        }
    }
}

/// The solutions whose behaviour is taken as evidence.
pub(super) struct Witnesses<'a> {
    trusted: Trusted,
    /// Only the most trusted is asked.
    first: Witness<'a>,
    /// What it said of each input, as asking takes several runs.
    answers: Mutex<HashMap<blake3::Hash, Option<Objection>>>,
}

impl<'a> Programs<'a> {
    /// From now on, inputs are weighed against these guesses, and by how a trusted solution behaves.
    /// A solution that is alone is the suspect, unless `trusts_alone`.
    pub fn weigh_by(&mut self, guesses: &'a dyn Guesses, trusts_alone: bool) {
        self.guesses = Some(guesses);
        // Accepted solutions have bugs too, so a validator or the statement outranks them.
        let is_outranked = self.problem.jury.has_validator() || guesses.are_settled();
        let may_trust = (self.runnable.len() > 1 || trusts_alone) && !is_outranked;
        let trusted = self.problem.trusted().filter(|_| may_trust);
        self.witnesses = trusted.map(|trusted| Witnesses {
            first: Witness::new(
                self.session,
                self.problem,
                self.solution(trusted.solutions[0]),
            ),
            trusted,
            answers: Mutex::default(),
        });
    }

    /// Says whose behaviour is taken as evidence, and why.
    pub fn witness(&self) -> Option<String> {
        let Witnesses { trusted, first, .. } = self.witnesses.as_ref()?;
        Some(format!(
            "how {} behaves was taken as evidence of what is legal, as {}",
            first.name(),
            trusted.reason.clause()
        ))
    }

    /// Whether an input from an inferred spec is more likely illegal than a counterexample: the
    /// reference crashes on it, or every one of several solutions does.
    pub fn is_probably_illegal<O: AsRef<Outcome>>(&self, trial: &Trial<O>) -> bool {
        if !(self.problem.has_inferred_spec() || self.problem.by_model.has_spec)
            || trial.input.case().is_some()
            || self.problem.jury.has_validator()
        {
            return false;
        }
        let crashed: Vec<usize> = (trial.runs.iter())
            // A checked build also stops at faults that a legal input meets unharmed.
            .filter(|run| run.ruling.verdict == Verdict::Re && !run.outcome.as_ref().has_finding)
            .map(|run| run.solution)
            .collect();
        self.reference.is_some_and(|it| crashed.contains(&it))
            || (crashed.len() > 1 && crashed.len() == trial.runs.len())
    }

    /// Nobody fails on an input that the user calls illegal, so no search or shrinking ends there.
    pub(super) fn excuse_if_illegal<O: Clone>(&self, trial: &mut Trial<O>) {
        let is_this = |it: &Blob| it.same_bytes(&trial.input.text).is_ok_and(|same| same);
        if trial.has_fault() && self.problem.illegal_inputs.iter().any(is_this) {
            (trial.runs.iter_mut()).for_each(|run| run.ruling = Ruling::new(Verdict::Ran, ""));
            trial.supporters.clear();
        }
    }

    /// What happens on an input that is probably illegal.
    pub fn who_crashes(&self) -> &'static str {
        match self.reference {
            Some(_) => "the reference crashes",
            None => "every solution crashes",
        }
    }

    /// The solution whose name says that it is a brute force, if its timeout is the only fault.
    pub fn slow_brute_force(&self, trial: &Trial) -> Option<&'a str> {
        let is_excused = |run: &Run| {
            run.ruling.verdict == Verdict::Tle && self.solution(run.solution).sounds_slow()
        };
        let first = trial.faulty().next()?;
        (self.runnable.len() > 1 && trial.faulty().all(is_excused))
            .then(|| self.name(first.solution))
    }

    /// What the input alone shows. No solution is run.
    pub fn doubts_of_input(&self, input: &Input, cancelled: IsCancelled) -> Cancellable<Doubts> {
        let (problem, case) = (self.problem, input.case());
        // A counterexample of an earlier search has passed none of this one's checks.
        let is_replayed = case.is_some_and(|case| case.was_found());
        let refusal = if case.is_some() && !is_replayed {
            None
        } else if problem.jury.has_validator() {
            let validity = is_replayed.then(|| self.validity(input, cancelled));
            match validity.transpose()? {
                None | Some(Validity::Valid) => None,
                Some(Validity::Invalid(message) | Validity::Unknown(message)) => {
                    Some(format!("the validator may be wrong; {message}"))
                }
            }
        } else if let Some(guesses) = self.guesses {
            match guesses.needed_by(&input.text)? {
                Some(guesses) => {
                    return Ok(Doubts {
                        guesses,
                        ..Doubts::default()
                    });
                }
                None => self.refusal_by_spec(&input.text),
            }
        } else if is_replayed && problem.generators.is_empty() {
            self.refusal_by_spec(&input.text)
        } else {
            None
        };
        let mut doubts = Doubts::refused(refusal);
        // A model's spec is one reading of the statement, and no more.
        doubts.is_checked &= !problem.by_model.has_spec
            || problem.jury.has_validator()
            || (case.is_some() && !is_replayed);
        Ok(doubts)
    }

    fn refusal_by_spec(&self, input: &Blob) -> Option<String> {
        let why = breach_of_spec(self.problem, input, Strictness::AnySpacing)
            .unwrap_or_else(|error| Some(error.to_string()))?;
        Some(format!("the spec may be too narrow; {why}"))
    }

    /// All that speaks against the trial's input. It may run a trusted solution several times.
    pub fn doubts(&self, trial: &Trial, cancelled: IsCancelled) -> Cancellable<Doubts> {
        let doubts = self.doubts_of_input(&trial.input, cancelled)?;
        self.with_objection(doubts, trial, cancelled)
    }

    /// The same, for a trial in which the trusted solution may have had no part.
    pub fn doubts_in_full(&self, trial: &Trial, cancelled: IsCancelled) -> Cancellable<Doubts> {
        let lacks = |it: &Witnesses| trial.run_of(it.trusted.solutions[0]).is_none();
        match self.witnesses.as_ref().is_some_and(lacks) {
            true => self.doubts(&self.complete(trial, cancelled)?, cancelled),
            false => self.doubts(trial, cancelled),
        }
    }

    /// Says so if a trusted solution misreads the input or corrupts its memory, and yet ends well.
    /// Only the languages with a checked build hide such faults; in the others it would crash.
    pub fn silent_fault(
        &self,
        input: &Blob,
        cancelled: IsCancelled,
    ) -> Cancellable<Option<String>> {
        let Some(witnesses) = self.witnesses.as_ref().filter(|it| {
            let source = &self.solution(it.trusted.solutions[0]).source;
            it.trusted.reason != TrustReason::Order && source.checked().is_some()
        }) else {
            return Ok(None);
        };
        let objection = (witnesses.ask(input, cancelled)?)
            .filter(|it| matches!(it, Objection::ReadsPastEnd | Objection::TripsChecks(_)));
        Ok(objection.map(|it| format!("{} {it}", witnesses.first.name())))
    }

    /// Adds what a trusted solution shows to the doubts of the input alone.
    pub fn with_objection(
        &self,
        mut doubts: Doubts,
        trial: &Trial,
        cancelled: IsCancelled,
    ) -> Cancellable<Doubts> {
        doubts.one_answer = self.one_answer(trial);
        if doubts.legality() == Legality::Likely {
            doubts.objection = self.beyond_samples(trial);
        }
        let witnesses = (self.witnesses.as_ref()).filter(|_| !doubts.is_checked);
        if let (Some(witnesses), None) = (witnesses, &doubts.objection) {
            let name = witnesses.first.name();
            doubts.objection = witnesses
                .objection(trial, cancelled)?
                .map(|(deed, chance)| Assumption {
                    sentence: format!("{name} has a bug too, since here it {deed}"),
                    require: None,
                    chance,
                });
        }
        Ok(doubts)
    }
}

impl Witnesses<'_> {
    fn ask(&self, input: &Blob, cancelled: IsCancelled) -> Cancellable<Option<Objection>> {
        let digest = input.digest().map_err(Error::machine)?;
        if let Some(known) = lock(&self.answers).get(&digest) {
            return Ok(known.clone());
        }
        let objection = self.first.objection(input, cancelled)?;
        lock(&self.answers).insert(digest, objection.clone());
        Ok(objection)
    }

    /// What the most trusted solution does wrong, and the chance that the input is legal anyway.
    fn objection(
        &self,
        trial: &Trial,
        cancelled: IsCancelled,
    ) -> Cancellable<Option<(String, f32)>> {
        let bad_ending = |run: &Run| match run.ruling.verdict {
            // The user asked for the checks, and wants to hear what they find.
            Verdict::Re if run.outcome.has_finding => None,
            Verdict::Re => Some("crashes"),
            Verdict::Tle => Some("times out"),
            Verdict::Mle | Verdict::Ole => Some("goes over a limit"),
            _ => None,
        };
        // A reference that is missing from the trial was too slow for the input.
        let Some(run) = trial.run_of(self.trusted.solutions[0]) else {
            return Ok(None);
        };
        if let Some(deed) = bad_ending(run) {
            let mut runs = (self.trusted.solutions.iter()).filter_map(|&it| trial.run_of(it));
            let is_unanimous = runs.all(|run| bad_ending(run).is_some());
            return Ok(is_unanimous.then(|| (deed.to_owned(), SLIM_CHANCE)));
        }
        let objection = self.ask(&trial.input.text, cancelled)?;
        Ok(objection.map(|it| match it.is_strong() {
            true => (it.to_string(), SLIM_CHANCE),
            false => (it.to_string(), FAIR_CHANCE),
        }))
    }
}
