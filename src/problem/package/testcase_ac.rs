//! The problem folders of testcase.ac, in which a file's name says what it is.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use serde::Deserialize;

use super::programs::{source, unknown_language};
use super::tree::Tree;
use super::{Contents, Member, Recipe, Worth};
use crate::build::{Judge, Languages, Source};
use crate::error::{Error, Result};
use crate::problem::expectation::ANY_FAILURE;
use crate::problem::{Case, Content, Demand, Expectation, JuryProgram, Protocol, Solution};
use crate::units::MB;

const METADATA: &str = "metadata.yaml";
/// Where the repository keeps `testlib.h`.
const TESTLIB: &str = "third_party/testlib";
const NO_POINTS: Worth = Worth {
    passed: Some(0.0),
    failed: 0.0,
    most: None,
};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Metadata {
    external_link: String,
    time_limit_ms: Option<u32>,
    memory_limit_mb: Option<u32>,
    is_special_judge: bool,
    output_only: bool,
    /// The language of a file, where its extension does not tell.
    codes: BTreeMap<String, String>,
}

pub(super) fn is_folder(folder: &Path) -> bool {
    let metadata = crate::problem::read_file(&folder.join(METADATA)).ok();
    match metadata.and_then(|file| file.slice(0, 16 << 10).ok()) {
        Some(text) => memchr::memmem::find(&text, b"timeLimitMs").is_some(),
        // The metadata is optional, but a validator is not.
        None if folder.join("validator.cpp").is_file() => {
            let has = |start: &str| {
                let mut files = crate::problem::walk::files_in(folder);
                files.any(|it| {
                    it.file_name()
                        .is_some_and(|it| it.to_string_lossy().starts_with(start))
                })
            };
            has("correct_") && (has("generator_") || has("singlegen_") || has("sample_"))
        }
        None => false,
    }
}

struct Reader<'a> {
    tree: &'a Tree,
    languages: &'a Languages,
    metadata: Metadata,
    judge: Option<&'static Judge>,
}

pub(super) fn read(tree: &Tree, languages: &Languages) -> Result<Contents> {
    let metadata: Metadata = match tree.has(METADATA) {
        true => serde_saphyr::from_str(&tree.text(METADATA)?).map_err(|cause| {
            let (file, cause) = (tree.shown(METADATA), cause.without_snippet());
            Error::new(format!("{file} cannot be read: {cause}")).help("correct the file")
        })?,
        false => Metadata::default(),
    };
    let is_baekjoon = metadata.external_link.contains("acmicpc.net");
    let mut contents = Contents {
        online_judge: true,
        judge: Judge::named("baekjoon").ok().filter(|_| is_baekjoon),
        ..Contents::default()
    };
    let mut headers = tree.root.ancestors().map(|above| above.join(TESTLIB));
    contents
        .include
        .extend(headers.find(|folder| folder.is_dir()));
    let limits = &mut contents.limits;
    let time = metadata.time_limit_ms.filter(|it| *it > 0);
    limits.time = time.map_or(limits.time, |ms| Duration::from_millis(ms.into()));
    let memory = metadata.memory_limit_mb.filter(|it| *it > 0);
    limits.memory = memory.map_or(limits.memory, |size| u64::from(size) * MB);
    let reader = Reader {
        tree,
        languages,
        metadata,
        judge: contents.judge,
    };
    let mut names = Vec::from_iter(tree.top_files().filter(|name| !name.contains(".out")));
    alphanumeric_sort::sort_str_slice(&mut names);
    for name in names {
        reader.add(name, &mut contents)?;
    }
    reader.finish(contents)
}

impl Reader<'_> {
    fn add(&self, name: &str, contents: &mut Contents) -> Result<()> {
        let member = || {
            let (source, time) = (self.tool(name)?, contents.limits.time);
            Ok::<_, Error>(JuryProgram::new(
                name.into(),
                source,
                Protocol::Testlib,
                time,
            ))
        };
        let stem = name.split('.').next().unwrap_or(name);
        if name == "validator.cpp" {
            contents.jury.validators.push(member()?);
        } else if name == "checker.cpp" {
            contents.jury.checkers.push(member()?);
        } else if name.starts_with("correct") || name.starts_with("rejected") {
            self.add_solution(name, contents)?;
        } else if name.starts_with("generator") {
            contents.generators.push(self.tool(name)?);
        } else if name.starts_with("singlegen") {
            let input = Content::Absent(self.tree.root.join(name));
            let generator = Some((self.tool(name)?, Vec::new()));
            self.add_case(name, input, &format!("{name}.out"), generator, contents);
        } else if let Some(input) = self.tree.get(name)
            && (name.starts_with("testcase") || name.contains(".in"))
        {
            let answer = name.replacen(".in", ".out", 1);
            let answer = if answer == name {
                format!("{stem}.out")
            } else {
                answer
            };
            self.add_case(stem, input.clone(), &answer, None, contents);
        }
        Ok(())
    }

    /// C++ is C++23 there, unless the metadata says otherwise.
    fn program(&self, name: &str, judge: Option<&Judge>) -> Result<Option<Source>> {
        let tag = self.metadata.codes.get(name).map_or("", String::as_str);
        let declared = (tag == "pypy3").then_some("pypy");
        let found = source(&self.tree.on_disk(name)?, declared, self.languages)?;
        Ok(found.map(|mut source| {
            if let Some(judge) = judge {
                source.language = source.language.on(judge).into();
            }
            if source.language.name == "cpp" {
                let year = tag
                    .strip_prefix("cpp")
                    .filter(|it| ["14", "17", "20"].contains(it));
                let flag = year.map_or("-std=gnu++2b|-std=gnu++2a".into(), |it| {
                    format!("-std=gnu++{it}")
                });
                source.language = source.language.with_standard(&flag).into();
            }
            source
        }))
    }

    fn tool(&self, name: &str) -> Result<Source> {
        (self.program(name, None)?).ok_or_else(|| unknown_language(&self.tree.shown(name)))
    }

    fn add_solution(&self, name: &str, contents: &mut Contents) -> Result<()> {
        let Some(source) = self.program(name, self.judge)? else {
            contents.unrunnable.push(name.to_owned());
            return Ok(());
        };
        contents.package.submissions.push(Solution {
            name: name.to_owned(),
            source,
            limits: contents.limits,
            // It may take a generator's input to make a rejected solution fail.
            expectation: match name.starts_with("correct") {
                true => Expectation::default(),
                false => Expectation::of(Demand::new(ANY_FAILURE, &[])),
            },
            is_named: false,
        });
        Ok(())
    }

    fn add_case(
        &self,
        name: &str,
        input: Content,
        answer_name: &str,
        generator: Option<(Source, Vec<String>)>,
        Contents { package, .. }: &mut Contents,
    ) {
        let is_taken = package.cases.iter().any(|case| case.name == name);
        let name = match is_taken {
            true => input
                .path()
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into(),
            false => name.to_owned(),
        };
        let answer = self.tree.get(answer_name).cloned();
        let missing = answer.is_none().then(|| self.tree.root.join(answer_name));
        if generator.is_some() || missing.is_some() {
            package.recipes.insert(
                name.clone(),
                Recipe {
                    generator,
                    answer: missing,
                },
            );
        }
        (package.groups.members).push(Member::Case(name.clone(), NO_POINTS));
        package.cases.push(Case::new(name, input, answer));
    }

    fn finish(&self, mut contents: Contents) -> Result<Contents> {
        if self.metadata.output_only {
            let (label, bytes) = (self.tree.root.join("empty.in"), Vec::new().into());
            self.add_case(
                "empty",
                Content::Held { label, bytes },
                "empty.out",
                None,
                &mut contents,
            );
        }
        let package = &mut contents.package;
        package.format = "testcase.ac".to_owned();
        package.has_few_cases = true;
        package.lacks_checker = self.metadata.is_special_judge && contents.jury.checkers.is_empty();
        // The fastest languages make the best reference.
        let right = package.submissions.iter().filter(|it| it.is_meant_right());
        package.main = right
            .min_by_key(|it| it.source.checked().is_none())
            .cloned();
        contents.reference = package.main.as_ref().map(|it| it.name.clone());
        if package.main.is_none() {
            // The cases with no answer are then judged by comparing the solutions.
            package.recipes.values_mut().for_each(|it| it.answer = None);
            let warning =
                "it has no correct_* solution that can be run, so only its answers check yours";
            contents.warnings.push(warning.to_owned());
        }
        Ok(contents)
    }
}
