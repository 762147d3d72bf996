//! Inputs generated from inferred specs, against a strict reader of each format.
//!
//! A reader holds an input to the structure, signs and promises that its samples show, and not to
//! upper limits, which samples cannot show.

use std::collections::HashSet;

use crate::reader::{Reader, Verdict};
use crate::support::Workspace;
use crate::{
    SPEC, atcoder, baekjoon, codeforces, crosscheck, cses, infer, inputs_in, read, report,
    succeeded, without_line,
};

pub struct Format {
    pub name: &'static str,
    pub size: Size,
    pub samples: &'static [&'static str],
    pub read: fn(&mut Reader) -> Verdict,
}

/// What differs in size between the inputs of a format.
#[derive(Clone, Copy, PartialEq)]
pub enum Size {
    Fixed,
    /// Only the lengths of strings.
    Characters,
    /// Lines or tokens, whose number the input states.
    Counted,
    /// Lines, up to a sentinel or the end of the file.
    OpenLines,
    /// Tokens, up to the end of their line.
    OpenTokens,
}

pub fn measure() {
    let judges = [
        ("baekjoon", baekjoon::FORMATS),
        ("codeforces", codeforces::FORMATS),
        ("atcoder", atcoder::FORMATS),
        ("cses", cses::FORMATS),
    ];
    let (mut passed, mut total) = (0, 0);
    for (judge, formats) in judges {
        for format in formats {
            format.prove_reader();
            let workspace = Workspace::new();
            let verdict = format.check_generated(&workspace);
            let name = format!("{judge}/{}", format.name);
            passed += u32::from(report(&name, &workspace, &verdict));
            total += 1;
        }
    }
    let percent = 100.0 * f64::from(passed) / f64::from(total);
    println!("well formed: {passed} of {total} ({percent:.0}%)");
}

impl Format {
    fn check(&self, input: &str) -> Verdict {
        Reader::check(input, self.read)
    }

    /// The reader must accept each sample, and refuse it with any counted line or token removed.
    fn prove_reader(&self) {
        let name = self.name;
        let refuse =
            |input: String| assert!(self.check(&input).is_err(), "{name} accepts\n{input}");
        for sample in self.samples {
            assert_eq!(self.check(sample), Ok(()), "a sample of {name}");
            let lines: Vec<&str> = sample.lines().collect();
            for (index, line) in lines.iter().enumerate() {
                if self.size != Size::OpenLines {
                    refuse(without_line(&lines, index));
                }
                if self.size != Size::OpenTokens && !line.is_empty() {
                    let mut shortened = lines.clone();
                    shortened[index] = line.rsplit_once(' ').map_or("", |(rest, _)| rest);
                    refuse(shortened.join("\n") + "\n");
                }
            }
        }
    }

    fn check_generated(&self, workspace: &Workspace) -> Verdict {
        for (index, sample) in self.samples.iter().enumerate() {
            workspace.write(&format!("sample/{}.in", index + 1), sample);
        }
        infer(workspace, &inputs_in(&workspace.path("sample")))?;
        let generate = format!("gen --spec {SPEC} --count 60 --seed 1 --out generated");
        succeeded("gen", &crosscheck(workspace, &generate, &[]))?;

        let mut sizes = HashSet::new();
        for path in inputs_in(&workspace.path("generated")) {
            let input = read(&path);
            self.check(&input)
                .map_err(|complaint| format!("{complaint}, in:\n{input}"))?;
            sizes.insert(match self.size {
                Size::Characters => (input.lines().count(), input.len()),
                _ => (input.lines().count(), input.split_whitespace().count()),
            });
        }
        match sizes.len() {
            0 => Err("gen wrote no input".into()),
            1 if self.size != Size::Fixed => Err("every input has the same size".into()),
            _ => Ok(()),
        }
    }
}
