//! Matches `-s` and `-c` patterns against names.

use std::path::Path;

use super::{Case, Problem, Solution};
use crate::error::{Error, Result};
use crate::sys::{RealPath, with_slashes};
use crate::text::{list, suggest};

/// Something with a name, and the file behind it.
pub(super) struct Candidate<'a> {
    pub name: &'a str,
    pub path: &'a Path,
}

impl<'a> From<&'a Solution> for Candidate<'a> {
    fn from(solution: &'a Solution) -> Self {
        Self {
            name: &solution.name,
            path: &solution.source.path,
        }
    }
}

impl<'a> From<&'a Case> for Candidate<'a> {
    fn from(case: &'a Case) -> Self {
        Self {
            name: &case.name,
            path: case.input.path(),
        }
    }
}

/// The indices of the candidates that `pattern` matches. A full name matches only itself.
pub(super) fn matching(pattern: &str, candidates: &[Candidate]) -> Vec<usize> {
    let pattern = &*with_slashes(pattern.as_ref());
    if let Some(exact) = candidates.iter().position(|c| c.name == pattern) {
        return vec![exact];
    }
    let glob = glob::Pattern::new(pattern).ok();
    let typed_file = Path::new(pattern).real_path().ok();
    let is_picked = |candidate: &Candidate| {
        let extension = candidate.path.extension().unwrap_or_default();
        let ending = format!(".{}", extension.to_string_lossy());
        let bare = candidate
            .name
            .strip_suffix(&ending)
            .unwrap_or(candidate.name);
        let last = bare.rsplit('/').next().unwrap_or(bare);
        let spellings = [
            bare,
            last,
            &format!("{bare}{ending}"),
            &format!("{last}{ending}"),
            &candidate
                .path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy(),
        ];
        let fits = |name: &&str| *name == pattern || glob.as_ref().is_some_and(|g| g.matches(name));
        spellings.iter().any(fits)
            || (typed_file.is_some() && candidate.path.real_path().ok() == typed_file)
    };
    (0..candidates.len())
        .filter(|&index| is_picked(&candidates[index]))
        .collect()
}

/// The patterns of one flag, remembering which have matched something in any problem.
pub(super) struct Filter<'a> {
    patterns: &'a [String],
    has_matched: Vec<bool>,
    seen: Vec<String>,
}

impl<'a> Filter<'a> {
    pub fn new(patterns: &'a [String]) -> Self {
        Self {
            patterns,
            has_matched: vec![false; patterns.len()],
            seen: Vec::new(),
        }
    }

    /// Applies `-s`. Returns false if no solution of this problem is left.
    pub fn choose_solutions(&mut self, problem: &mut Problem) -> bool {
        let Some(picked) = self.apply(&Vec::from_iter(
            problem.solutions.iter().map(Candidate::from),
        )) else {
            return true;
        };
        for (mut solution, is_picked) in std::mem::take(&mut problem.solutions)
            .into_iter()
            .zip(picked)
        {
            solution.is_named = is_picked;
            match is_picked {
                true => problem.solutions.push(solution),
                false => problem.unselected.push(solution),
            }
        }
        !problem.solutions.is_empty()
    }

    /// Applies `-c`. Returns false if no case of this problem is left.
    pub fn choose_cases(&mut self, problem: &mut Problem) -> bool {
        let candidates = problem.cases.iter().map(Candidate::from);
        let Some(picked) = self.apply(&Vec::from_iter(candidates)) else {
            return true;
        };
        problem.has_all_cases = false;
        let mut picked = picked.into_iter();
        problem.cases.retain(|_| picked.next() == Some(true));
        !problem.cases.is_empty()
    }

    /// For each candidate, whether it is selected; `None` when the flag was not given.
    fn apply(&mut self, candidates: &[Candidate]) -> Option<Vec<bool>> {
        if self.patterns.is_empty() {
            return None;
        }
        self.seen
            .extend(candidates.iter().map(|c| c.name.to_owned()));
        let mut picked = vec![false; candidates.len()];
        for (pattern, has_matched) in self.patterns.iter().zip(&mut self.has_matched) {
            for index in matching(pattern, candidates) {
                (picked[index], *has_matched) = (true, true);
            }
        }
        Some(picked)
    }

    /// A pattern that matched nothing is probably a typo, so it is an error.
    pub fn check(&self, noun: &str) -> Result<()> {
        match self
            .has_matched
            .iter()
            .position(|&has_matched| !has_matched)
        {
            Some(index) => {
                let pattern = &self.patterns[index];
                let error = Error::new(format!("no {noun} matches `{pattern}`"));
                Err(error.help(suggest(pattern, &self.seen)))
            }
            None => Ok(()),
        }
    }
}

impl Problem {
    /// The one case that `name` matches, as for `-c`.
    pub fn case_named(&self, name: &str) -> Result<&Case> {
        let candidates = Vec::from_iter(self.cases.iter().map(Candidate::from));
        let names = |all: &[usize]| Vec::from_iter(all.iter().map(|&it| &self.cases[it].name));
        let mut found = matching(name, &candidates);
        // `1` is quicker to type than `sample-1`.
        if found.is_empty() && name.parse::<u32>().is_ok() {
            found = matching(&format!("*[!0-9]{name}"), &candidates);
        }
        match found[..] {
            [only] => Ok(&self.cases[only]),
            [] => {
                let error =
                    Error::new(format!("`{name}` is no file, and no case of {}", self.name));
                Err(error.help(suggest(
                    name,
                    &Vec::from_iter(candidates.iter().map(|it| it.name)),
                )))
            }
            ref several => {
                let error = Error::new(format!("`{name}` fits several cases"));
                Err(error.help(format!("name one of {}", list(&names(several), 8))))
            }
        }
    }
}
