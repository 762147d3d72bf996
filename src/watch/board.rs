//! What is known of each problem from one round to the next.

use std::collections::BTreeMap;
use std::time::SystemTime;

use super::lookout::Lookout;
use super::marks::{Mark, Marks};
use super::survey::Survey;
use crate::results::Status;
use crate::run::Ledger;

#[derive(Default)]
struct Place {
    marks: Marks,
    ledger: Ledger,
    /// `None` until it has been judged as `marks` has it.
    status: Option<Status>,
}

#[derive(Default)]
pub(super) struct Board {
    places: BTreeMap<String, Place>,
}

impl Board {
    /// Makes due whatever has changed, and names the causes.
    pub fn update(&mut self, survey: &Survey, borrowed: &mut Borrowed) -> Vec<String> {
        let mut causes = Vec::new();
        for ((problem, solution), mark) in &mut borrowed.marks {
            let touched = mark.touched();
            if let Some(place) = self.places.get_mut(problem).filter(|_| !touched.is_empty()) {
                place
                    .ledger
                    .strike(|_, name| solution.as_ref().is_none_or(|own| own == name));
                place.status = None;
            }
            *mark = Mark::new((), mark.files().map(Into::into));
            causes.extend(touched);
        }
        if survey.problems.is_err() {
            // Once it is mended, the user wants to see the verdicts again.
            (self.places.values_mut()).for_each(|place| place.status = None);
            return causes;
        }
        let mut earlier = std::mem::take(&mut self.places);
        for (problem, marks) in survey.all() {
            let mut place = earlier.remove(&problem.name).unwrap_or_else(|| Place {
                marks: marks.clone(),
                ..Place::default()
            });
            if place.marks != *marks {
                causes.extend(marks.strike(&place.marks, &mut place.ledger));
                (place.marks, place.status) = (marks.clone(), None);
            }
            self.places.insert(problem.name.clone(), place);
        }
        causes.sort();
        causes.dedup();
        causes
    }

    pub fn due(&mut self, problem: &str) -> Option<&mut Ledger> {
        let place = self.places.get_mut(problem)?;
        place.status.is_none().then_some(&mut place.ledger)
    }

    pub fn settle(&mut self, problem: &str, status: Status) {
        if let Some(place) = self.places.get_mut(problem) {
            place.status = Some(status);
        }
    }

    pub fn failing(&self) -> Vec<String> {
        let places = self.places.iter();
        (places.filter(|(_, place)| place.status != Some(Status::Passed)))
            .map(|(name, _)| name.clone())
            .collect()
    }
}

/// The files that only a compiler can tell a solution needs, such as headers on its search path.
#[derive(Default)]
pub(super) struct Borrowed {
    /// By problem, and by solution unless they are the jury's.
    marks: BTreeMap<(String, Option<String>), Mark>,
}

impl Borrowed {
    pub fn learn(&mut self, problem: &str, ledger: &Ledger, began: SystemTime, lookout: &Lookout) {
        for (solution, files) in ledger.ingredients() {
            let mark = (self.marks.entry((problem.to_owned(), solution.clone()))).or_default();
            mark.follow(files, began);
            lookout.cover(mark.files());
        }
    }

    pub fn has_changed(&self) -> bool {
        self.marks.values().any(|mark| !mark.touched().is_empty())
    }
}
