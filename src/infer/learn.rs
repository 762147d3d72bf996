//! Runs the problem's validator, or else a trusted solution, to correct an inferred spec.

use rayon::prelude::*;

use super::draft::Origin;
use super::probing::{Answer, Prober};
use super::{Inferred, Pasted, infer_if_needed, usable, validator, witness};
use crate::blob::Blob;
use crate::error::{Cancellable, Result, UnlessCancelled};
use crate::judge::{Jury, Validity};
use crate::problem::{Input, Problem};
use crate::session::Session;
use crate::trial::{Opinion, Witness};

/// Which trusted solutions are worth the time that it takes to ask them.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Witnesses {
    None,
    /// Those in a language with a checked build, which also start quickly.
    #[default]
    Checked,
    Any,
}

/// Like `infer_if_needed`, but the problem gets the corrected spec.
pub fn infer_and_learn(
    session: &Session,
    problem: &mut Problem,
    constraints: Option<&Pasted>,
    witnesses: Witnesses,
) -> Result<Option<Inferred>> {
    let mut inferred = infer_if_needed(problem, constraints)?;
    if let Some(inferred) = &mut inferred {
        // After Ctrl-C, the job's next step stops it.
        learn(session, problem, inferred, witnesses).unless_cancelled()?;
        problem.spec = Some(usable(inferred, problem)?);
    }
    Ok(inferred)
}

pub fn learn(
    session: &Session,
    problem: &Problem,
    inferred: &mut Inferred,
    witnesses: Witnesses,
) -> Cancellable<()> {
    if inferred.inference.unexplained.is_some() {
        return Ok(());
    } else if problem.jury.has_validator() {
        from_validator(session, problem, inferred)?;
    } else if witnesses != Witnesses::None {
        from_witness(session, problem, inferred, witnesses)?;
    }
    inferred.inference.spec = inferred.draft.text(&[]);
    Ok(())
}

fn from_validator(
    session: &Session,
    problem: &Problem,
    inferred: &mut Inferred,
) -> Cancellable<()> {
    // The job builds it again, and reports it if that fails.
    let sources = problem.jury.all().map(|member| &member.source);
    let programs =
        sources.map(|source| session.build_quietly(&session.builder, problem, source, source));
    let Some(jury) = (programs.collect::<Option<_>>()).map(|all| Jury::new(problem, all)) else {
        return Ok(());
    };
    let judge = |texts: &[&str]| {
        let inputs = Vec::from_iter(texts.iter().map(|&text| Input::from(Blob::from(text))));
        let runner = &mut **session.runner();
        let said = jury.validate(runner, &Vec::from_iter(&inputs), session.cancelled)?;
        Ok(Vec::from_iter(said.into_iter().map(|it| match it {
            Validity::Valid => Answer::Accepted,
            Validity::Invalid(message) => Answer::Refused(message),
            Validity::Unknown(_) => Answer::Unknown,
        })))
    };
    let prober = &mut Prober::new(
        &judge,
        &inferred.samples,
        validator::BUDGET,
        session.cancelled,
    );
    let names = problem.jury.validators.iter().map(|it| it.name.clone());
    let guessed = inferred.draft.clone();
    match validator::learn(prober, &mut inferred.draft)? {
        true => {
            inferred.inference.validators = names.collect();
            inferred.fallback = validator::fallback(prober, &inferred.draft, &guessed)?;
        }
        false => (inferred.inference.warnings).push(
            "nothing was learnt from the validator, as it does not accept the samples".to_owned(),
        ),
    }
    Ok(())
}

fn from_witness(
    session: &Session,
    problem: &Problem,
    inferred: &mut Inferred,
    witnesses: Witnesses,
) -> Cancellable<()> {
    let trusted = problem
        .trusted()
        .map(|it| &problem.solutions[it.solutions[0]]);
    let Some(solution) =
        trusted.filter(|it| witnesses == Witnesses::Any || it.source.checked().is_some())
    else {
        return Ok(());
    };
    let witness = Witness::new(session, problem, solution);
    if !witness.is_usable() {
        return Ok(());
    }
    let answer = |text: &&str| {
        let input = Blob::from(*text);
        let objection = match witness.quick_opinion(&input, session.cancelled)? {
            Opinion::TooLarge => return Ok(Answer::Unknown),
            Opinion::Objects(objection) => Some(objection),
            Opinion::Accepts => witness.checked_objection(&input, session.cancelled)?,
        };
        Ok(objection.map_or(Answer::Accepted, |it| Answer::Refused(it.to_string())))
    };
    let judge = |texts: &[&str]| {
        let mut answers = Vec::new();
        // A brute force would use its whole time on one input after another.
        for some in texts.chunks(4) {
            if answers.iter().filter(|it| **it == Answer::Unknown).count() < 2 {
                let said = || some.par_iter().map(answer).collect::<Cancellable<Vec<_>>>();
                answers.extend(session.in_pool(said)?);
            }
        }
        Ok(answers)
    };
    let prober = &mut Prober::new(
        &judge,
        &inferred.samples,
        witness::BUDGET,
        session.cancelled,
    );
    let origin = Origin::Witness(witness.name().to_owned());
    witness::learn(prober, &mut inferred.draft, &origin)?;
    let is_narrower = inferred.draft.text(&[]) != inferred.inference.spec;
    if let Some(objection) = prober.simplest_refusal().filter(|_| is_narrower) {
        let name = witness.name();
        (inferred.inference.warnings).push(format!(
            "the spec was narrowed, since on some other inputs {name} {objection}"
        ));
    }
    Ok(())
}
