//! The `listen` job: takes problems from Competitive Companion until it is told to stop.

use std::path::Path;
use std::time::{Duration, Instant};

use super::companion::{Batch, ReceivedProblem};
use super::import::import;
use super::request::Refusal;
use super::server::Server;
use super::template::Template;
use crate::error::{Error, Result};
use crate::problem::WorkspaceRoot;
use crate::results::{Arrival, Heard, Report, Status};
use crate::text::{count, show_path};

/// The extension posts to all of these, so one is enough. Those of popular editors come last.
const PORTS: [u16; 8] = [10043, 10045, 10042, 6174, 4244, 1327, 4243, 27121];
/// The extension never sends a problem again, so the rest of a contest may never come.
const BATCH_TIMEOUT: Duration = Duration::from_secs(30);

pub struct Listening<'a> {
    pub port: Option<u16>,
    /// Stop after one problem, or one whole contest.
    pub once: bool,
    /// The names of the commands, which a problem should not take.
    pub commands: Vec<&'a str>,
    pub template: Option<&'a Path>,
    /// With no template, each problem gets an empty source with this extension.
    pub blank: Option<&'a str>,
    pub emit: &'a dyn Fn(Heard),
    pub cancelled: &'a dyn Fn() -> bool,
}

struct Inbox<'a> {
    listening: &'a Listening<'a>,
    home: WorkspaceRoot,
    template: Option<Template>,
    arrivals: Vec<Arrival>,
    lost: usize,
    /// A repeated refusal is shown once, so that a page that keeps trying cannot fill the terminal.
    last_refusal: String,
    first: Option<BatchProgress>,
}

/// How much of one problem, or one contest, has arrived.
struct BatchProgress {
    batch: Option<String>,
    missing: u64,
    last_heard: Instant,
}

pub fn listen(listening: &Listening) -> Result<Report<Arrival>> {
    let home = WorkspaceRoot::here()?;
    let template = Template::find(listening.template, &home.root)?;
    let blank = listening.blank.filter(|_| template.is_none());
    let empty_source = blank.map(Template::blank).transpose()?;
    let mut server = Server::open(listening.port.as_ref().map_or(&PORTS, std::slice::from_ref))?;
    (listening.emit)(Heard::Listening {
        port: server.port,
        root: &(show_path(&home.cases()) + "/"),
        template: template.as_ref().map(|it| show_path(&it.path)).as_deref(),
        blank,
    });
    let mut inbox = Inbox {
        listening,
        home,
        template: template.or(empty_source),
        arrivals: Vec::new(),
        lost: 0,
        last_refusal: String::new(),
        first: None,
    };
    let is_over = |it: &BatchProgress| it.missing == 0 || it.last_heard.elapsed() > BATCH_TIMEOUT;
    while !(listening.once && inbox.first.as_ref().is_some_and(is_over)) {
        if (listening.cancelled)() {
            return Ok(Report::new(inbox.arrivals, Status::Interrupted, None));
        }
        (server.turn(&mut |request| inbox.take(request)))
            .map_err(|cause| Error::new(format!("cannot go on listening: {cause}")))?;
    }
    let missing = (inbox.first.map_or(0, |it| it.missing)).saturating_add(inbox.lost as u64);
    let error = (missing > 0).then(|| {
        let missing = count(missing, "problem");
        format!("{missing} did not arrive or could not be saved; listen again, and click again")
    });
    Ok(Report::new(inbox.arrivals, Status::Passed, error))
}

impl Inbox<'_> {
    fn take(&mut self, request: Result<&[u8], Refusal>) -> (u16, String) {
        let received = match request.map(ReceivedProblem::read) {
            Ok(Ok(received)) => received,
            Ok(Err(why)) => return self.refuse(400, why),
            Err(Refusal(status, why)) => return self.refuse(status, why.to_owned()),
        };
        self.last_refusal.clear();
        let imported = import(
            &self.home,
            &received,
            &self.listening.commands,
            self.template.as_ref(),
        );
        self.tally(received.batch.as_ref());
        match imported {
            Ok(arrival) => {
                (self.listening.emit)(Heard::Arrived(&arrival));
                self.arrivals.push(arrival);
                (200, "saved".to_owned())
            }
            Err(error) => {
                let (title, why) = (received.title(), error.with_help());
                (self.listening.emit)(Heard::Lost {
                    why: &format!("{title} is not saved: {why}"),
                });
                self.lost += 1;
                (500, "not saved".to_owned())
            }
        }
    }

    fn refuse(&mut self, status: u16, why: String) -> (u16, String) {
        if self.last_refusal != why {
            (self.listening.emit)(Heard::Refused { why: &why });
            self.last_refusal.clone_from(&why);
        }
        (status, why)
    }

    fn tally(&mut self, batch: Option<&Batch>) {
        let id = batch.map(|batch| batch.id.clone());
        let first = self.first.get_or_insert_with(|| BatchProgress {
            batch: id.clone(),
            missing: batch.map_or(1, |batch| batch.size),
            last_heard: Instant::now(),
        });
        if first.batch == id {
            first.missing = first.missing.saturating_sub(1);
            first.last_heard = Instant::now();
        }
    }
}
