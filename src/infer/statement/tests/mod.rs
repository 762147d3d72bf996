mod bounds;
mod layouts;
mod notation;
mod promises;
mod properties;

use super::{Pasted, Reader};
use crate::infer::draft::Draft;
use crate::infer::programs::{self, Sources};
use crate::results::Inference;

/// A count, and a list of that length.
const LIST: &str = "5\n31 7 12 88 7\n";

struct Read {
    draft: Draft,
    inference: Inference,
}

fn pasted(text: &str) -> Pasted {
    Pasted {
        constraints: text.to_owned(),
        ..Pasted::default()
    }
}

/// `samples` has a `|` between two of them.
fn read_pasted(samples: &str, pasted: &Pasted) -> Read {
    let (texts, reader) = (
        Vec::from_iter(samples.split('|')),
        Reader::new(pasted).unwrap(),
    );
    let (found, _) = programs::infer(&texts, &Sources::of_files(&[]), Some(&reader));
    assert_eq!(found.unexplained, None, "{samples}");
    let mut inference = Inference::default();
    let draft = reader.apply(&found.draft, &texts, &mut inference);
    assert!(draft.is_sound(if pasted.subtask.is_some() {
        &[]
    } else {
        &texts
    }));
    Read { draft, inference }
}

fn read(samples: &str, text: &str) -> Read {
    read_pasted(samples, &pasted(text))
}

impl Read {
    /// On one line. A `?` stands for each comment on a guess.
    fn spec(&self) -> String {
        let text = self.draft.text(&[]);
        let lines = text.lines().map(|line| match line.split_once("  # guess") {
            Some((items, _)) => format!("{}?", items.trim()),
            None => line.trim().to_owned(),
        });
        Vec::from_iter(lines).join("; ")
    }
}

/// Each row has the samples, the text, and a part of the spec. All of the text must be understood.
#[track_caller]
fn check(rows: &[(&str, &str, &str)]) {
    let faults = rows.iter().filter_map(|&(samples, text, wanted)| {
        let read = read(samples, text);
        let (spec, unmatched) = (read.spec(), &read.inference.unmatched);
        (!format!("{spec};").contains(wanted) || !unmatched.is_empty())
            .then(|| format!("{text}\n  wanted {wanted}\n  got {spec}\n  {unmatched:?}"))
    });
    let faults = Vec::from_iter(faults);
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
