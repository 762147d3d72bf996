//! What is kept of every run when a report is to show each one.

use serde::{Deserialize, Serialize};

use super::{CaseResult, Evidence};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Details {
    /// Only one result of each case has them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub case: Option<CaseTexts>,
    /// Absent if it is the answer, byte for byte.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output: Option<Clip>,
    /// Without its input.
    pub evidence: Evidence,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseTexts {
    pub input: Clip,
    pub answer: Option<Clip>,
}

/// A text, or its start.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Clip {
    pub text: String,
    /// Of the whole text.
    pub bytes: u64,
    pub is_whole: bool,
}

impl CaseTexts {
    /// `row` holds the results of one case.
    pub fn of(row: &[CaseResult]) -> Option<&Self> {
        row.iter().find_map(|it| it.details.as_ref()?.case.as_ref())
    }
}

impl Clip {
    /// A text up to this size is kept whole: a board of 100 by 100 small numbers is.
    pub const LONGEST: usize = 40 << 10;
    /// Of a longer one, nobody reads more than this.
    pub const START: usize = 2 << 10;

    /// `text` may itself be only the start of the `bytes`.
    pub fn new(text: &str, bytes: u64) -> Self {
        let mut clip = Self {
            text: text.to_owned(),
            bytes,
            is_whole: text.len() as u64 >= bytes,
        };
        if !clip.is_whole || text.len() > Self::LONGEST {
            clip.trim(Self::START);
        }
        clip
    }

    pub fn whole(text: &str) -> Self {
        Self::new(text, text.len() as u64)
    }

    /// Cuts it to `most` bytes, at the end of a line if one is near.
    pub fn trim(&mut self, most: usize) {
        if self.text.len() > most {
            let mut cuts = (0..=most).rev();
            let end = cuts.find(|&at| self.text.is_char_boundary(at)).unwrap_or(0);
            let line_end = self.text[..end].rfind('\n').filter(|at| *at >= end / 2);
            self.text = self.text[..line_end.map_or(end, |at| at + 1)].to_owned();
            self.is_whole = false;
        }
    }
}

impl Details {
    /// The bytes of its texts.
    pub fn size(&self) -> usize {
        let case = self.case.iter();
        let clips = case.flat_map(|case| case.answer.iter().chain([&case.input]));
        let clips = clips.chain(&self.output).map(|clip| clip.text.len());
        let evidence = &self.evidence;
        clips.sum::<usize>()
            + evidence.stderr.len()
            + size_of_difference(evidence)
            + size_of_dialogue(evidence)
    }

    /// Leaves at most `share` bytes each to the input, the answer, the difference and the rest.
    pub fn trim(&mut self, share: usize) {
        if let Some(case) = &mut self.case {
            case.input.trim(share);
            case.answer.iter_mut().for_each(|answer| answer.trim(share));
        }
        (self.output.iter_mut()).for_each(|output| output.trim(share / 2));
        let evidence = &mut self.evidence;
        let mut cuts = evidence.stderr.len().saturating_sub(share / 4)..;
        let start = cuts.find(|&at| evidence.stderr.is_char_boundary(at));
        evidence.stderr = evidence.stderr[start.unwrap_or(0)..].to_owned();
        if size_of_dialogue(evidence) > share / 4 {
            evidence.dialogue = None;
        }
        if size_of_difference(evidence) > share
            && let Some(difference) = &mut evidence.difference
        {
            difference.expected.keep_differing_line();
            difference.actual.keep_differing_line();
        }
        if size_of_difference(evidence) > share {
            evidence.difference = None;
        }
    }
}

fn size_of_difference(evidence: &Evidence) -> usize {
    let differences = evidence.difference.iter();
    let lines = differences.flat_map(|it| it.expected.lines.iter().chain(&it.actual.lines));
    lines.map(String::len).sum()
}

fn size_of_dialogue(evidence: &Evidence) -> usize {
    let said = evidence.dialogue.iter().flatten();
    said.map(|utterance| utterance.text.len()).sum()
}
