//! Pairs inputs with answers, by their paths alone.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::naming::{self, Role, folder_role, is_near_miss, is_number, name_of};
use crate::error::{Error, Result};
use crate::sys::with_slashes;
use crate::text::show_path;

/// Each `usize` is an index into the paths that were given.
#[derive(Default)]
pub(super) struct Pairing {
    pub pairs: Vec<Pair>,
    /// Answers with no input.
    pub orphans: Vec<usize>,
    /// Files that may have been meant as cases, but may as well be something else.
    pub passed_over: Vec<usize>,
}

pub(super) struct Pair {
    pub name: String,
    pub input: usize,
    pub answer: Option<usize>,
}

/// What it takes for an input to be a case.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Needs {
    Nothing,
    AnAnswer,
    /// An `input.txt` beside a source is a scratch file, and `output.txt` is the last output.
    AnotherName,
}

/// The files of one case share their folder, scheme and stem.
struct CaseFile {
    file: usize,
    role: Role,
    folder: PathBuf,
    /// `None` where the folder gives the role.
    scheme: Option<usize>,
    stem: String,
    name: String,
    needs: Needs,
}

/// If `is_shared`, `root` also holds the user's other files, so a name is weaker evidence.
pub(super) fn pair(root: &Path, files: &[&Path], is_shared: bool) -> Result<Pairing> {
    let under: Vec<&Path> = (files.iter())
        .map(|file| file.strip_prefix(root).unwrap_or(file))
        .collect();
    let role_folders = RoleFolders::among(&under);
    let mut pairing = Pairing::default();
    let mut groups: BTreeMap<_, Vec<CaseFile>> = BTreeMap::new();
    for (file, path) in under.iter().enumerate() {
        match case_file(file, path, &role_folders, is_shared) {
            Some(case_file) => {
                let key = (
                    case_file.folder.clone(),
                    case_file.scheme,
                    case_file.stem.to_lowercase(),
                );
                groups.entry(key).or_default().push(case_file);
            }
            None if is_near_miss(&name_of(path)) => pairing.passed_over.push(file),
            None => {}
        }
    }
    for mut group in groups.into_values() {
        // `A.in` and `a.in` are two cases, and only then does an answer's letter case matter.
        let inputs = group.iter().filter(|it| it.role == Role::Input);
        let is_one_case = BTreeSet::from_iter(inputs.map(|case_file| &case_file.stem)).len() < 2;
        group.sort_by(|a, b| a.stem.cmp(&b.stem));
        for case_files in group.chunk_by(|a, b| is_one_case || a.stem == b.stem) {
            pairing.settle(case_files, files)?;
        }
    }
    pairing.pairs.sort_by(|a, b| a.name.cmp(&b.name));
    if let Some(twins) = pairing.pairs.windows(2).find(|p| p[0].name == p[1].name) {
        return Err(rivals(
            files[twins[0].input],
            files[twins[1].input],
            "input",
        ));
    }
    Ok(pairing)
}

impl Pairing {
    fn settle(&mut self, case_files: &[CaseFile], files: &[&Path]) -> Result<()> {
        let (inputs, answers): (Vec<&CaseFile>, Vec<&CaseFile>) =
            case_files.iter().partition(|it| it.role == Role::Input);
        let counts = |case_file: &&CaseFile| match case_file.needs {
            Needs::Nothing => true,
            Needs::AnAnswer => !inputs.is_empty() && !answers.is_empty(),
            Needs::AnotherName => false,
        };
        let (taken, left): (Vec<&CaseFile>, Vec<&CaseFile>) =
            inputs.iter().copied().partition(counts);
        self.passed_over.extend(left.iter().map(|it| it.file));
        match (&taken[..], &answers[..]) {
            ([], _) => {
                let orphans = answers.iter().filter(|it| it.needs == Needs::Nothing);
                self.orphans.extend(orphans.map(|it| it.file));
            }
            ([a, b, ..], _) => return Err(rivals(files[a.file], files[b.file], "input")),
            (_, [a, b, ..]) => return Err(rivals(files[a.file], files[b.file], "answer")),
            ([input], answer) => self.pairs.push(Pair {
                name: input.name.clone(),
                input: input.file,
                answer: answer.first().map(|it| it.file),
            }),
        }
        Ok(())
    }
}

fn rivals(one: &Path, other: &Path, role: &str) -> Error {
    let (one, other) = (show_path(one), show_path(other));
    Error::new(format!("{one} and {other} are both the {role} of one case"))
        .help("remove or rename one of them")
}

fn case_file(
    file: usize,
    path: &Path,
    role_folders: &RoleFolders,
    is_shared: bool,
) -> Option<CaseFile> {
    let (folder, name) = (path.parent()?, name_of(path));
    let parsed = naming::read(&name);
    let is_at_top = is_shared && folder == "";
    let named = |title: &str| with_slashes(&folder.join(title));
    let Some((side, shared_folder)) = role_folders.of(folder) else {
        let parsed = parsed?;
        return Some(CaseFile {
            file,
            role: parsed.role,
            folder: folder.to_owned(),
            scheme: Some(parsed.scheme),
            stem: format!("{}/{}", parsed.stem, parsed.number),
            name: named(parsed.title),
            needs: match parsed.stem {
                _ if parsed.is_sure => Needs::Nothing,
                "" if is_at_top => Needs::AnotherName,
                "" if parsed.role == Role::Input => Needs::AnAnswer,
                _ if is_at_top && parsed.role == Role::Input => Needs::AnAnswer,
                _ => Needs::Nothing,
            },
        });
    };
    let (role, stem, title, is_plain) = match parsed {
        Some(parsed) if side == Role::Input => (parsed.role, parsed.stem, parsed.title, true),
        Some(parsed) => (side, parsed.stem, parsed.title, true),
        None if name.to_ascii_lowercase().starts_with("readme") || name.ends_with('~') => {
            return None;
        }
        None => match name.rsplit_once('.') {
            Some((stem, end)) if !is_number(end) => {
                (side, stem, stem, end.eq_ignore_ascii_case("txt"))
            }
            _ => (side, &*name, &*name, true),
        },
    };
    Some(CaseFile {
        file,
        role,
        folder: shared_folder,
        // Under any other extension, such as `.dat`, both files must have the same name.
        scheme: None,
        stem: if is_plain { stem } else { &name }.to_owned(),
        name: named(title),
        needs: if is_plain {
            Needs::Nothing
        } else {
            Needs::AnAnswer
        },
    })
}

/// The folders that give their files a role, such as `in/` and the `out/` beside it.
struct RoleFolders(BTreeMap<PathBuf, Role>);

impl RoleFolders {
    fn among(files: &[&Path]) -> Self {
        // For each such folder: its role, and whether names in it say "input" and "answer".
        let mut candidates: BTreeMap<&Path, (Role, [bool; 2])> = BTreeMap::new();
        for file in files {
            for folder in file.ancestors().skip(1) {
                if let Some(role) = folder_role(&name_of(folder)) {
                    let (_, named) = candidates.entry(folder).or_insert((role, [false; 2]));
                    if let Some(parsed) = naming::read(&name_of(file)) {
                        named[parsed.role as usize] = true;
                    }
                }
            }
        }
        let inputs = candidates
            .iter()
            .filter(|(_, (role, _))| *role == Role::Input);
        let parents: BTreeSet<_> = inputs.map(|(folder, _)| folder.parent()).collect();
        // An `out/` with both inputs and answers, or with no `in/`, is a folder like any other.
        candidates.retain(|folder, (role, named)| {
            *role == Role::Input || (parents.contains(&folder.parent()) && *named != [true; 2])
        });
        Self(BTreeMap::from_iter(
            (candidates.into_iter()).map(|(folder, (role, _))| (folder.to_owned(), role)),
        ))
    }

    /// The role of the files in `folder`, and a path that it shares with its counterpart.
    fn of(&self, folder: &Path) -> Option<(Role, PathBuf)> {
        folder.ancestors().find_map(|side| {
            let role = *self.0.get(side)?;
            Some((
                role,
                side.with_file_name("*")
                    .join(folder.strip_prefix(side).ok()?),
            ))
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const LAYOUTS: [(&str, &str); 12] = [
        ("#.in", "#.out"),
        ("t#.IN", "T#.ans"),
        ("s#.in.txt", "s#.out.txt"),
        ("input1#.txt", "output1#.txt"),
        ("in2#.txt", "ans2#.txt"),
        ("ts#_input.txt", "ts#_output.txt"),
        ("0#", "0#.a"),
        ("I.#", "O.#"),
        ("in/a#.txt", "out/a#.txt"),
        ("in/deep/b#.in", "out/deep/b#.out"),
        ("input/input#.txt", "output/output#.txt"),
        ("Test#/TASK.INP", "Test#/task.out"),
    ];

    fn paired(files: &[&str]) -> Vec<(String, Option<String>)> {
        let paths: Vec<&Path> = files.iter().map(Path::new).collect();
        let pairs = pair("".as_ref(), &paths, false).unwrap().pairs.into_iter();
        let name = |file: usize| files[file].to_owned();
        let mut pairs: Vec<_> = pairs.map(|p| (name(p.input), p.answer.map(name))).collect();
        pairs.sort();
        pairs
    }

    #[test]
    fn a_folder_with_whole_cases_is_not_the_other_half_of_in() {
        let files = ["in/1.in", "in/1.out", "out/1.in", "out/1.out"];
        let whole = |input: usize| (files[input].to_owned(), Some(files[input + 1].to_owned()));
        assert_eq!(paired(&files), [whole(0), whole(2)]);
    }

    #[test]
    fn inputs_that_differ_in_letter_case_keep_their_own_answers() {
        let wanted = [("B.in".into(), None), ("b.in".into(), Some("b.out".into()))];
        assert_eq!(paired(&["B.in", "b.in", "b.out"]), wanted);
    }

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn any_mix_of_schemes_pairs_each_input_with_its_own_answer(
            cases in prop::collection::btree_map(
                (prop::sample::select(&["", "a/", "b/c/", "t.zip/"][..]), 0..LAYOUTS.len(), 1..4u8),
                any::<bool>(),
                0..24,
            ),
            turn in 0..50usize,
        ) {
            let mut wanted = Vec::new();
            for ((folder, layout, number), has_answer) in cases {
                let path = |form: &str| folder.to_owned() + &form.replace('#', &number.to_string());
                let (input, answer) = LAYOUTS[layout];
                wanted.push((path(input), has_answer.then(|| path(answer))));
            }
            wanted.sort();
            let mut files = vec!["README", "info.txt", "in/README.txt", "in/gen.py", "libx.a"];
            for (input, answer) in &wanted {
                files.push(input);
                files.extend(answer.as_deref());
            }
            let turn = turn % files.len();
            files.rotate_left(turn);
            prop_assert_eq!(paired(&files), wanted);
        }
    }
}
