//! All that is known of one run.

use askama::Template;

use super::output_diff::OutputDiff;
use super::text::Text;
use crate::report::tone::Tone;
use crate::results::{Clip, Evidence, Fault, Finder, Speaker, Verdict};
use crate::text::count;

#[derive(Template)]
#[template(path = "panel.html")]
pub struct Panel<'a> {
    pub program: &'a str,
    pub verdict: Verdict,
    pub tone: Tone,
    /// Follows the program's name: "on sample".
    pub place: String,
    pub facts: String,
    pub message: &'a str,
    pub input: Option<Text>,
    pub outputs: OutputDiff,
    pub evidence: Option<&'a Evidence>,
    /// The id of the panel that has the compiler's messages.
    pub complaint: Option<String>,
}

impl<'a> Panel<'a> {
    /// With the diff that the evidence holds, and without the input.
    pub fn of_fault(fault: &'a Fault) -> Self {
        let difference = fault.evidence.difference.as_ref();
        let against = difference.map_or("", |difference| &difference.against);
        Self {
            program: &fault.program,
            verdict: fault.verdict,
            tone: Tone::of(fault.verdict, false),
            place: String::new(),
            facts: String::new(),
            message: &fault.message,
            input: None,
            outputs: OutputDiff::of([(against, None), (&fault.program, None)], difference),
            evidence: Some(&fault.evidence),
            complaint: None,
        }
    }

    /// Whether stderr explains the failure. If so, it is shown before the input and the output.
    fn is_told_by_stderr(&self) -> bool {
        matches!(
            self.verdict,
            Verdict::Je | Verdict::Ce | Verdict::Mle | Verdict::Re
        )
    }
}

/// `None` if there was no input.
pub fn input_of(evidence: &Evidence) -> Option<Text> {
    let text = evidence.input.as_deref();
    let clip = Clip::new(text.unwrap_or_default(), evidence.input_bytes);
    (text.is_some() || clip.bytes > 0).then(|| Text::new("input", &clip))
}

fn untabbed(line: &str) -> String {
    line.replace('\t', "    ")
}
