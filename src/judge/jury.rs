//! A problem's checkers, interactor and validators, built, and how they are called.

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use super::protocol::{self, Finding, Matter, Role, Validity};
use crate::blob::Blob;
use crate::build::Program;
use crate::error::Result;
use crate::exec::{Item, Outcome, Peer, Reusable, Runner, Task};
use crate::problem::{CaseOptions, JuryProgram, Problem};
use crate::sync::lock;

pub struct Jury<'a> {
    pub problem: &'a Problem,
    checkers: Vec<Member<'a>>,
    interactor: Option<Member<'a>>,
    checking_time: Mutex<Duration>,
    validators: Vec<Member<'a>>,
    cancelled: &'a (dyn Fn() -> bool + Sync),
}

struct Member<'a> {
    juror: &'a JuryProgram,
    program: Reusable,
}

impl<'a> Jury<'a> {
    /// `programs` are those of `JuryPrograms::all`, in its order.
    pub fn new(
        problem: &'a Problem,
        programs: Vec<Program>,
        cancelled: &'a (dyn Fn() -> bool + Sync),
    ) -> Self {
        let jury = &problem.jury;
        let mut members = jury.all().zip(programs).map(|(juror, program)| Member {
            program: Reusable::new(program, juror.limits),
            juror,
        });
        Self {
            problem,
            checkers: members.by_ref().take(jury.checkers.len()).collect(),
            interactor: jury.interactor.as_ref().and_then(|_| members.next()),
            validators: members.collect(),
            cancelled,
            checking_time: Mutex::default(),
        }
    }

    /// How long the checkers have run, on all workers together.
    pub fn checking_time(&self) -> Duration {
        *lock(&self.checking_time)
    }

    /// The files that went into its programs.
    pub fn files_read(&self) -> Vec<PathBuf> {
        let members = self
            .checkers
            .iter()
            .chain(&self.interactor)
            .chain(&self.validators);
        members
            .flat_map(|it| it.program.program.inputs.clone())
            .collect()
    }

    pub fn has_checker(&self) -> bool {
        !self.checkers.is_empty()
    }

    pub fn is_interactive(&self) -> bool {
        self.interactor.is_some()
    }

    pub fn has_validator(&self) -> bool {
        !self.validators.is_empty()
    }

    /// An input with the problem's own options.
    pub fn matter<'m>(&'m self, input: &'m Blob) -> Matter<'m> {
        let options = &self.problem.jury.options;
        Matter { input, options }
    }

    /// Runs a solution in a fresh process: against the interactor, if there is one.
    /// `None` if it was cancelled.
    pub fn run(
        &self,
        runner: &mut Runner,
        task: Task,
        options: &CaseOptions,
        answer: Option<&Blob>,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<Outcome>> {
        let Some(Member { juror, program }) = &self.interactor else {
            return runner.run(&task, cancelled);
        };
        let matter = Matter {
            input: task.input,
            options,
        };
        let call = protocol::call(Role::Interactor, juror.protocol, matter, answer, None);
        let interactor = call.task(program);
        let peer = Some(Peer {
            task: &interactor,
            accepts_with: protocol::accepting_code(juror.protocol),
        });
        runner.run(&Task { peer, ..task }, cancelled)
    }

    /// What the interactor made of a talk, if that was one.
    pub(super) fn interactors_finding(&self, peer: &Outcome) -> Option<Finding> {
        (self.interactor.as_ref())
            .map(|member| protocol::finding(Role::Interactor, member.juror, peer))
    }

    /// The first objection of any checker, or else the last one's acceptance.
    pub(super) fn check(
        &self,
        runner: &mut Runner,
        matter: Matter,
        answer: &Blob,
        output: &Blob,
    ) -> Result<Finding> {
        let mut finding = Finding::Broken("there is no checker".to_owned());
        for Member { juror, program } in &self.checkers {
            let call = protocol::call(
                Role::Checker,
                juror.protocol,
                matter,
                Some(answer),
                Some(output),
            );
            let Some(outcome) = runner.run(&call.task(program), self.cancelled)? else {
                return Ok(Finding::Broken("interrupted".to_owned()));
            };
            *lock(&self.checking_time) += outcome.wall;
            finding = protocol::finding(Role::Checker, juror, &outcome);
            if !matches!(finding, Finding::Accepted { .. }) {
                break;
            }
        }
        Ok(finding)
    }

    /// One that was cancelled counts as valid: nothing more is run on it.
    pub fn validity(&self, runner: &mut Runner, matter: Matter) -> Result<Validity> {
        let mut found = self.validate(runner, &[matter.input], matter.options)?;
        Ok(found.pop().unwrap_or(Validity::Valid))
    }

    /// One for each input, or fewer if it was cancelled or a validator failed.
    pub fn validate(
        &self,
        runner: &mut Runner,
        inputs: &[&Blob],
        options: &CaseOptions,
    ) -> Result<Vec<Validity>> {
        let mut found: Vec<Validity> = inputs.iter().map(|_| Validity::Valid).collect();
        for Member { juror, program } in &self.validators {
            let arguments = &options.validator_arguments;
            let items = inputs.iter().map(|input| Item { arguments, input });
            let mut queue = program.queue(items.take(found.len()).collect());
            for index in 0..found.len() {
                let outcome = queue.take(runner, self.cancelled)?;
                let validity = outcome.map(|outcome| protocol::validity(juror, &outcome));
                let is_last = matches!(validity, None | Some(Validity::Unknown(_)));
                let kept = index + usize::from(validity.is_some());
                if let Some(validity) =
                    validity.filter(|_| is_last || matches!(found[index], Validity::Valid))
                {
                    found[index] = validity;
                }
                if is_last {
                    found.truncate(kept);
                    break;
                }
            }
        }
        Ok(found)
    }
}
