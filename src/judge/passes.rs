//! Multi-pass problems: the solution runs again for as long as its judge writes a next input.

use super::protocol::{self, FEEDBACK, NEXT_INPUT, Role};
use crate::blob::Blob;
use crate::error::{Cancellable, IsCancelled};
use crate::exec::{Ending, Outcome, Peer, Reusable, Runner, Talk, Task};
use crate::problem::{CaseOptions, Input, Passes, Protocol};

pub(super) struct MultiPass<'a> {
    pub passes: Passes,
    pub judge: &'a Reusable,
    pub options: &'a CaseOptions,
    pub input: &'a Input,
}

impl MultiPass<'_> {
    /// The outcome of the last pass, with the most time and memory that any pass took.
    pub fn run(
        &self,
        runner: &mut dyn Runner,
        task: Task,
        cancelled: IsCancelled,
    ) -> Cancellable<Outcome> {
        let mut outcome = self.run_pass(runner, task, &[], cancelled)?;
        outcome.pass = Some(1);
        for pass in 2..=self.passes.most {
            let Some((next, feedback)) = next_pass(&outcome, &task) else {
                break;
            };
            let task = Task {
                input: &next,
                ..task
            };
            let later = self.run_pass(runner, task, &feedback, cancelled)?;
            outcome = Outcome {
                pass: Some(pass),
                cpu: later.cpu.max(outcome.cpu),
                wall: later.wall.max(outcome.wall),
                peak_memory: later.peak_memory.max(outcome.peak_memory),
                ..later
            };
        }
        // A solution that has failed gets no next pass, so asking for one is no fault of the judge's.
        if !outcome.is_clean(task.limits)
            && let Some(talk) = &mut outcome.talk
            && let Some(next) = talk.peer.files.get_mut(NEXT_INPUT)
        {
            *next = None;
        }
        Ok(outcome)
    }

    /// `feedback` is what the judge left in its folder after the pass before.
    fn run_pass(
        &self,
        runner: &mut dyn Runner,
        task: Task,
        feedback: &[(String, Blob)],
        cancelled: IsCancelled,
    ) -> Cancellable<Outcome> {
        let alone = (!self.passes.are_interactive).then(|| runner.run(&task, cancelled));
        let alone = match alone.transpose()? {
            Some(failed) if !failed.is_clean(task.limits) => return Ok(failed),
            alone => alone,
        };
        let mut call = protocol::call(
            Role::Interactor,
            Protocol::Kattis,
            self.options,
            task.input,
            self.input.answer_text(),
            alone.as_ref().map(|it| &it.stdout),
        );
        (call.given).extend(feedback.iter().map(|(name, text)| (&**name, text)));
        let judge = Task {
            wanted_folder: Some(FEEDBACK),
            ..call.task(self.judge)
        };
        let Some(own) = &alone else {
            let peer = Some(Peer {
                task: &judge,
                accepts_with: protocol::accepting_code(Protocol::Kattis),
            });
            return runner.run(&Task { peer, ..task }, cancelled);
        };
        let talk = Talk {
            peer: runner.run(&judge, cancelled)?,
            peer_was_first: false,
            was_stuck: false,
            dialogue: None,
        };
        Ok(Outcome {
            talk: Some(talk.into()),
            ..own.clone()
        })
    }
}

/// Its input, and the rest of the feedback folder.
fn next_pass(outcome: &Outcome, task: &Task) -> Option<(Blob, Vec<(String, Blob)>)> {
    let judge = &outcome.talk.as_ref()?.peer;
    let accepts = Ending::Code(protocol::accepting_code(Protocol::Kattis));
    let next = judge.files.get(NEXT_INPUT)?.clone()?;
    let mut feedback = judge.folder.clone();
    feedback.retain(|(name, _)| name != protocol::KATTIS_FILES[NEXT_INPUT]);
    (judge.ending == Ok(accepts) && outcome.is_clean(task.limits)).then_some((next, feedback))
}
