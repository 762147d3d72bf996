//! A problem's checkers, interactor and validators, built, and how they are called.

use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use super::function;
use super::passes::MultiPass;
use super::protocol::{self, Finding, Role, Validity};
use crate::blob::Blob;
use crate::build::Program;
use crate::error::{Cancellable, IsCancelled};
use crate::exec::{Item, Outcome, Peer, Queue, Reusable, Runner, Task};
use crate::problem::{Input, JuryProgram, Problem};
use crate::sync::lock;

const NONSENSE: &str = "?! -987654321 ?!\n";

pub struct Jury<'a> {
    pub problem: &'a Problem,
    checkers: Vec<Built<'a>>,
    interactor: Option<Built<'a>>,
    validators: Vec<Built<'a>>,
    checking_time: Mutex<Duration>,
    /// A checker that was found by its name has shown that it does not accept everything.
    has_rejected: AtomicBool,
}

type Built<'a> = (&'a JuryProgram, Reusable);

impl<'a> Jury<'a> {
    /// `programs` are those of `JuryPrograms::all`, in its order.
    pub fn new(problem: &'a Problem, programs: Vec<Program>) -> Self {
        let jury = &problem.jury;
        let mut built =
            (jury.all().zip(programs)).map(|(it, program)| (it, Reusable::new(program, it.limits)));
        Self {
            problem,
            checkers: built.by_ref().take(jury.checkers.len()).collect(),
            interactor: jury.interactor.as_ref().and_then(|_| built.next()),
            validators: built.collect(),
            checking_time: Mutex::default(),
            has_rejected: AtomicBool::new(false),
        }
    }

    /// How often a fresh process has shown that a checker's worker cannot be trusted.
    pub fn contradictions(&self) -> u32 {
        self.checkers.iter().map(|it| it.1.contradictions()).sum()
    }

    /// How long the checkers that start anew each time have run, on all threads together.
    pub fn checking_time(&self) -> Duration {
        *lock(&self.checking_time)
    }

    /// The files that went into its programs.
    pub fn files_read(&self) -> Vec<PathBuf> {
        let all = self
            .checkers
            .iter()
            .chain(&self.interactor)
            .chain(&self.validators);
        all.flat_map(|(_, it)| it.program.inputs.clone()).collect()
    }

    /// Runs a solution on the input in a fresh process: against the interactor, if there is one.
    pub fn run(
        &self,
        runner: &mut dyn Runner,
        task: Task,
        input: &Input,
        cancelled: IsCancelled,
    ) -> Cancellable<Outcome> {
        let Some((it, program)) = &self.interactor else {
            return runner.run(&task, cancelled);
        };
        let (options, answer) = (input.options(self.problem), input.answer_text());
        if let Some(passes) = self.problem.jury.passes {
            let passes = MultiPass {
                passes,
                judge: program,
                options,
                input,
            };
            return passes.run(runner, task, cancelled);
        }
        let call = protocol::call(
            Role::Interactor,
            it.protocol,
            options,
            &input.text,
            answer,
            None,
        );
        let interactor = call.task(program);
        let peer = Some(Peer {
            task: &interactor,
            accepts_with: protocol::accepting_code(it.protocol),
        });
        runner.run(&Task { peer, ..task }, cancelled)
    }

    /// What the interactor made of a talk, if that was one.
    pub(super) fn interactors_finding(&self, peer: &Outcome) -> Option<Finding> {
        let jury = &self.problem.jury;
        let role = match jury.passes {
            Some(passes) if !passes.are_interactive => Role::Checker,
            _ => Role::Interactor,
        };
        (self.interactor.as_ref()).map(|(it, _)| protocol::finding(role, it, &jury.options, peer))
    }

    /// The first objection of any checker, or else the last one's acceptance.
    pub(super) fn check(
        &self,
        runner: &mut dyn Runner,
        input: &Input,
        [answer, output]: [&Blob; 2],
        cancelled: IsCancelled,
    ) -> Cancellable<Finding> {
        let mut finding = Finding::Broken("there is no checker".to_owned());
        for checker in &self.checkers {
            finding = self.ask(checker, runner, input, [answer, output], cancelled)?;
            if !matches!(finding, Finding::Accepted { .. }) {
                break;
            }
            // A file of that name may be anything, such as a script that always exits with 0.
            if checker.0.is_found && !self.has_rejected.load(Relaxed) {
                let texts = [answer, &Blob::from(NONSENSE)];
                if let Finding::Accepted { .. } =
                    self.ask(checker, runner, input, texts, cancelled)?
                {
                    return Ok(Finding::Broken(format!(
                        "{} accepts even nonsense, so it may be no checker; if it is one, name it with --checker, and if not, rename it",
                        checker.0.name
                    )));
                }
                self.has_rejected.store(true, Relaxed);
            }
        }
        Ok(finding)
    }

    fn ask(
        &self,
        (it, program): &Built,
        runner: &mut dyn Runner,
        input: &Input,
        [answer, output]: [&Blob; 2],
        cancelled: IsCancelled,
    ) -> Cancellable<Finding> {
        if it.is_function() {
            let texts = [&input.text, output, answer];
            return function::check((it, program), runner, texts, cancelled);
        }
        let options = input.options(self.problem);
        let call = protocol::call(
            Role::Checker,
            it.protocol,
            options,
            &input.text,
            Some(answer),
            Some(output),
        );
        let outcome = runner.run(&call.task(program), cancelled)?;
        *lock(&self.checking_time) += outcome.wall;
        Ok(protocol::finding(Role::Checker, it, options, &outcome))
    }

    pub fn validity(
        &self,
        runner: &mut dyn Runner,
        input: &Input,
        cancelled: IsCancelled,
    ) -> Cancellable<Validity> {
        Ok(self.validate(runner, &[input], cancelled)?.remove(0))
    }

    /// One for each input, up to the first on which a validator itself fails.
    pub fn validate(
        &self,
        runner: &mut dyn Runner,
        inputs: &[&Input],
        cancelled: IsCancelled,
    ) -> Cancellable<Vec<Validity>> {
        let mut found = vec![Validity::Valid; inputs.len()];
        for (it, program) in &self.validators {
            let items = inputs.iter().take(found.len()).map(|input| Item {
                arguments: &input.options(self.problem).validator_arguments,
                input: &input.text,
            });
            let mut queue = Queue::new(program, items.collect());
            for index in 0..found.len() {
                match protocol::validity(it, queue.take(runner, cancelled)?.as_ref()) {
                    unknown @ Validity::Unknown(_) => {
                        found.splice(index.., [unknown]);
                        break;
                    }
                    validity if matches!(found[index], Validity::Valid) => found[index] = validity,
                    _ => {}
                }
            }
        }
        Ok(found)
    }
}
