//! The programs that `problem.xml` names. Its binaries are for Windows, so only sources count.

use super::xml::Element;
use crate::build::{Languages, Source};
use crate::error::Result;
use crate::problem::graders::Graders;
use crate::problem::package::programs::{self, unknown_language};
use crate::problem::package::tree::Tree;

/// The start of a source's `type`, and our name for that language. The first match wins.
const TYPES: [(&str, &str); 12] = [
    ("cpp.", "cpp"),
    ("c.", "c"),
    ("python.2", "python2"),
    ("python.pypy2", "python2"),
    ("python.pypy", "pypy"),
    ("python.", "python"),
    ("javascript", "javascript"),
    ("js", "javascript"),
    ("java", "java"),
    ("kotlin", "kotlin"),
    ("rust", "rust"),
    ("go", "go"),
];

/// A language, a part of a source's `type`, and the flags for the version that it names. `$` stands
/// for the end of the type. The first match wins.
const STANDARDS: [(&str, &str, &str); 14] = [
    ("cpp", "++23", "-std=gnu++2b|-std=gnu++2a"),
    ("cpp", "++20", "-std=gnu++2a"),
    ("cpp", "++17", "-std=gnu++17"),
    ("cpp", "++14", "-std=gnu++14"),
    ("cpp", "++11", "-std=gnu++11"),
    ("cpp", ".ms2017", "-std=gnu++17"),
    // These are older still, but a `testlib.h` may need C++11.
    ("cpp", "cpp.g++$", "-std=gnu++11"),
    ("cpp", "cpp.ms$", "-std=gnu++11"),
    ("java", "java8", "-source 8 -Xlint:-options"),
    ("java", "java11", "-source 11 -Xlint:-options"),
    ("rust", "2015", "--edition=2015"),
    ("rust", "2018", "--edition=2018"),
    ("rust", "2021", "--edition=2021"),
    ("rust", "2024", "--edition=2024"),
];

pub(super) struct Assets<'a> {
    pub tree: &'a Tree,
    /// The checker is to get `--testset` and `--group`.
    pub checker_takes_group: bool,
    /// The checker's points are a percentage of the test's, and not the points themselves.
    pub scores_in_percent: bool,
    pub graders: Graders,
    pub languages: &'a Languages,
    executables: Vec<Element<'a>>,
}

impl<'a> Assets<'a> {
    pub fn new(root: Element<'a>, tree: &'a Tree, languages: &'a Languages) -> Result<Self> {
        let mut for_solutions = Vec::new();
        for resource in root.all("files/resources/file") {
            let mut users = resource.all("assets/asset").into_iter();
            let name = resource.required("path")?;
            if users.any(|asset| asset.attribute("name") == Some("solution")) {
                if !tree.has(name) {
                    return Err(resource.blame(tree.missing(name)));
                }
                for_solutions.push(tree.on_disk(name)?);
            } else if tree.has(name) {
                // Programs import these, so a zip's must be there beside them.
                tree.on_disk(name)?;
            }
        }
        let percent = (root.child("judging")?).attribute("treat-points-from-checker-as-percent");
        Ok(Self {
            tree,
            checker_takes_group: false,
            scores_in_percent: percent == Some("true"),
            graders: Graders::of_files(&for_solutions, languages),
            languages,
            executables: root.all("files/executables/executable"),
        })
    }

    /// The path and the source of the program in `owner`, unless its language is unknown.
    pub fn program(&self, owner: Element<'a>) -> Result<(&'a str, Option<Source>)> {
        let element = owner.child("source")?;
        let (name, kind) = (element.required("path")?, element.attribute("type"));
        if !self.tree.has(name) {
            return Err(element.blame(self.tree.missing(name)));
        }
        let known = TYPES
            .iter()
            .find(|(start, _)| kind.is_some_and(|it| it.starts_with(start)));
        let path = self.tree.on_disk(name)?;
        let source = programs::source(&path, known.map(|it| it.1), self.languages)?;
        Ok((name, source.map(|it| in_standard(it, kind.unwrap_or("")))))
    }

    /// A program of the jury's, which may include `testlib.h` from wherever it lies.
    pub fn tool(&self, owner: Element<'a>) -> Result<(&'a str, Source)> {
        let (name, source) = self.program(owner)?;
        let mut source = source.ok_or_else(|| owner.blame(unknown_language(name)))?;
        if !name.starts_with("files/") && self.tree.has("files/testlib.h") {
            let header = self.tree.on_disk("files/testlib.h")?;
            source.include.extend(header.parent().map(Into::into));
        }
        Ok((name, source))
    }

    /// The executable whose file has this stem.
    pub fn executable(&self, stem: &str) -> Option<Element<'a>> {
        self.executables.iter().copied().find(|executable| {
            let path = executable
                .first("source")
                .and_then(|it| it.attribute("path"));
            path.is_some_and(|path| std::path::Path::new(path).file_stem() == Some(stem.as_ref()))
        })
    }
}

fn in_standard(mut source: Source, kind: &str) -> Source {
    let kind = format!("{kind}$");
    let named = (STANDARDS.iter())
        .find(|(language, part, _)| source.language.name == *language && kind.contains(part));
    if let Some((.., flags)) = named {
        source.language = source.language.with_standard(flags).into();
    }
    source
}
