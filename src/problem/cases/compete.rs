//! The tests that cargo-compete keeps for the binary `a` in `testcases/a.yml`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{Case, Content, read_file};
use crate::error::{Error, IoContext, Result};
use crate::text::{decode, show_path};
use crate::units::parse_time;

pub struct Suite {
    pub cases: Vec<Case>,
    pub time_limit: Option<Duration>,
    pub tolerance: Option<f64>,
}

#[derive(Deserialize)]
struct Saved {
    #[serde(rename = "type")]
    kind: String,
    timelimit: Option<String>,
    #[serde(rename = "match")]
    matching: Option<Matching>,
    cases: Option<Vec<Test>>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Matching {
    Text(String),
    Float {
        #[serde(rename = "Float")]
        errors: Errors,
    },
    Checker(IgnoredAny),
}

#[derive(Deserialize)]
struct Errors {
    relative_error: Option<f64>,
    absolute_error: Option<f64>,
}

#[derive(Deserialize)]
struct Test {
    name: Option<String>,
    #[serde(rename = "in")]
    input: String,
    out: Option<String>,
}

/// The file that would hold the tests of a binary of this package.
pub fn suite_of(package: &Path, source: &Path) -> PathBuf {
    let name = source.with_extension("yml");
    package
        .join("testcases")
        .join(name.file_name().unwrap_or_default())
}

impl Suite {
    pub fn read(file: &Path) -> Result<Self> {
        let (shown, bytes) = (show_path(file), read_file(file)?.slice(0, usize::MAX));
        let bytes = bytes.or_cannot("read", file)?;
        let saved: Saved = serde_saphyr::from_str(&decode(&bytes)).map_err(|cause| {
            let cause = cause.without_snippet();
            Error::new(format!("{shown} is not a file of cargo-compete's: {cause}"))
                .help("correct it, or get the tests again")
        })?;
        let unjudged = || {
            Error::new(format!(
                "{shown} is for a problem with an interactor or a checker"
            ))
            .help("its outputs cannot be compared; name other cases with --cases")
        };
        let tolerance = match saved.matching {
            _ if saved.kind != "Batch" => return Err(unjudged()),
            Some(Matching::Float { errors }) => {
                let given = errors
                    .relative_error
                    .into_iter()
                    .chain(errors.absolute_error);
                given.reduce(f64::min)
            }
            Some(Matching::Text(name)) if name != "Checker" => None,
            Some(_) => return Err(unjudged()),
            None => None,
        };
        // It writes a time as "2s 500ms".
        let time = |text: String| text.split_whitespace().map(|it| parse_time(it).ok()).sum();
        let mut cases: Vec<Case> = Vec::new();
        for (test, number) in saved.cases.into_iter().flatten().zip(1_u32..) {
            let name = test
                .name
                .filter(|name| cases.iter().all(|it| it.name != *name));
            let name = name.unwrap_or_else(|| format!("test-{number}"));
            let held = |text: String, extension| Content::Held {
                label: file.join(format!("{number}.{extension}")),
                bytes: text.into_bytes().into(),
            };
            let answer = test.out.map(|text| held(text, "out"));
            cases.push(Case::new(name, held(test.input, "in"), answer));
        }
        Ok(Self {
            cases,
            time_limit: saved.timelimit.and_then(time),
            tolerance,
        })
    }
}
